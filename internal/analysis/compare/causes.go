package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolpact/grade"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// Cause is some changes to the contract, and the cases that do worse with them.
type Cause struct {
	// Changes is empty where no change bears on the cases.
	Changes []string `json:"changes"`
	Cases   []string `json:"cases"`
	// Failure is what goes wrong in the first case.
	Failure string `json:"failure"`
	// Exact is set if the same calls end otherwise, and not only some recordings.
	Exact bool `json:"exact"`
}

// groupCauses tells each cause once, with the one that most cases have first.
func (c *comparison) groupCauses() {
	byKey, placed := map[string]*Cause{}, map[string]bool{}
	for _, e := range c.Evidence {
		for _, compared := range e.Cases {
			if compared.Failure == "" || placed[compared.ID] {
				continue
			}
			placed[compared.ID] = true
			isExact := e.Method != Recordings
			key := fmt.Sprint(isExact, cmp.Or(strings.Join(compared.Causes, "\n"), compared.Failure))
			if byKey[key] == nil {
				byKey[key] = &Cause{Changes: compared.Causes, Failure: compared.Failure, Exact: isExact}
				c.Causes = append(c.Causes, byKey[key])
			}
			byKey[key].Cases = append(byKey[key].Cases, compared.ID)
		}
	}
	slices.SortStableFunc(c.Causes, func(a, b *Cause) int { return len(b.Cases) - len(a.Cases) })
}

// departure is where a run goes otherwise under the new version.
type departure struct {
	failure string
	// tools are the old and the new name of the first call that ends otherwise, if one does.
	tools []string
	// refusal is why the contract turns that call away, if it does.
	refusal string
}

func departureOf(was, is *suite.Result) *departure {
	d := &departure{failure: is.Problem}
	failedBefore := func(step int) bool { return step > 0 && step <= len(was.Steps) && was.Steps[step-1].Error != nil }
	for i := 0; i < min(len(was.Steps), len(is.Steps)) && d.tools == nil; i++ {
		before, after := &was.Steps[i], &is.Steps[i]
		if !endsOtherwise(before, after) {
			continue
		}
		if d.tools = []string{before.Name(), after.Name()}; after.RefusedByContract() || after.Code() == runs.InvalidOutput {
			d.refusal = after.Error.Message
		} else if after.Undeclared != nil {
			d.refusal = after.Undeclared[0].String()
		}
	}
	for _, dimension := range suite.MostTelling {
		for _, f := range is.Dimensions[dimension].Failures {
			isOld := slices.Contains(was.Dimensions[dimension].Failures, f) || dimension == grade.Executor && failedBefore(f.Step)
			if d.failure == "" && !isOld {
				d.failure = f.Message
			}
		}
	}
	return d
}

func endsOtherwise(before, after *runs.Entry) bool {
	if before.Error != nil || after.Error != nil {
		return (before.Error == nil) != (after.Error == nil)
	}
	return len(before.Undeclared) != len(after.Undeclared) || !value.Equal(before.Result, after.Result) ||
		!value.Equal(before.After.State, after.After.State) || !value.Equal(before.After.View, after.After.View)
}

// newFailure returns the commonest failure that the old version's runs do not have. A call's error fails no run by itself, so it comes last.
func newFailure(was, now *eval.CaseSummary) string {
	var ofACall string
	for _, f := range now.Failures {
		switch {
		case slices.ContainsFunc(was.Failures, func(old *eval.Failure) bool { return old.Message == f.Message }):
		case f.Dimension != grade.Executor.String():
			return f.Message
		case ofACall == "":
			ofACall = f.Message
		}
	}
	return cmp.Or(ofACall, "it fails more often, in the ways that it did before")
}

// narrowed returns the changes that pass a test, or all where none does.
func narrowed(changes []*diff.Change, isLikelier func(*diff.Change) bool) []*diff.Change {
	if likelier := slices.DeleteFunc(slices.Clone(changes), func(change *diff.Change) bool { return !isLikelier(change) }); len(likelier) > 0 {
		return likelier
	}
	return changes
}

func mentions(message, name string) bool {
	return name != "" && slices.Contains(strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(` :,;"`, r) }), name)
}

// causes returns the changes that may be why a case dropped.
func (s *sheet) causes(c *Case, at *departure) (lines []string) {
	suspects := s.suspects(c.ID, at)
	if at == nil || at.tools == nil {
		suspects = narrowed(suspects, func(change *diff.Change) bool {
			return mentions(c.Failure, change.Tool) || mentions(c.Failure, change.Effect)
		})
	} else if subject, _, _ := strings.Cut(at.refusal, " "); subject != "" { // a refusal starts with the parameter
		suspects = narrowed(suspects, func(change *diff.Change) bool { return mentions(change.Message, subject) })
	} else {
		effect := s.effectOf(at.tools[1])
		suspects = narrowed(suspects, func(change *diff.Change) bool {
			return change.Tool != diff.DomainTool || mentions(change.Message, effect)
		})
	}
	for _, change := range suspects {
		lines = append(lines, change.Tool+": "+change.Message)
	}
	return lines
}

func (s *sheet) effectOf(name string) string {
	if t := s.Input.New.Suite.Contract.Tool(name); t != nil {
		return t.Effect
	}
	return name
}

// reroutes are the changes after which a call is still taken, and ends otherwise.
var reroutes = []string{"effect-changed", "binding-changed", "default-changed", "ui-removed"}

// suspects returns the changes that can bear on a case. Wording can only in a recording, and a stricter schema only where it refuses a call.
func (s *sheet) suspects(id string, at *departure) (found []*diff.Change) {
	for i := range s.Input.Diff.Changes {
		change := &s.Input.Diff.Changes[i]
		isOfDomain, isBreak := change.Tool == diff.DomainTool, change.Level == diff.Breaking || change.Level == diff.Unknown
		isRerouted := slices.Contains(reroutes, change.Kind) || s.Input.New.Suite.Domain == nil && change.Kind == "hint-changed"
		var bears bool
		switch {
		case s.Method == Recordings:
			bears = (isBreak || isRerouted || change.Wording) && s.uses(id, change) && !s.failedBefore[[2]string{id, change.Tool}]
		case at == nil || at.tools == nil:
			bears = isOfDomain || (isBreak || isRerouted) && s.uses(id, change)
		case isOfDomain:
			bears = at.refusal == "" || change.Steps != nil
		case slices.Contains(at.tools, change.Tool) || slices.Contains(at.tools, change.NewTool):
			bears = isRerouted || isBreak && at.refusal != ""
		}
		if bears {
			found = append(found, change)
		}
	}
	return found
}

func (c *comparison) uses(id string, change *diff.Change) bool {
	written, _ := c.New.Suite.Case(id)
	names := func(call *grade.Call) bool {
		return call.Tool == change.Tool || call.Tool != "" && call.Tool == change.NewTool || call.Effect == change.Effect
	}
	return c.tools[id][change.Tool] || c.tools[id][change.NewTool] || slices.ContainsFunc(written.Expect.Forbid, names) ||
		slices.ContainsFunc(written.Expect.Calls.Leaves, func(leaf grade.Leaf) bool { return names(leaf.Call) })
}
