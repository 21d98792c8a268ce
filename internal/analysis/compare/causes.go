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
			if !compared.Dropped() || placed[compared.ID] {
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
	// cleared are the tools whose every call failed before too.
	cleared map[string]bool
}

func departureOf(was, is *suite.Result) *departure {
	d := &departure{failure: is.Problem, cleared: map[string]bool{}}
	failedBefore := func(step int) bool { return step > 0 && step <= len(was.Steps) && was.Steps[step-1].Error != nil }
	for i := range min(len(was.Steps), len(is.Steps)) {
		before, after := &was.Steps[i], &is.Steps[i]
		isCleared, isKnown := d.cleared[before.Tool]
		d.cleared[before.Tool] = (isCleared || !isKnown) && before.Error != nil && after.Error != nil
		if d.tools == nil && endsOtherwise(before, after) {
			d.tools = []string{before.Name(), after.Name()}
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

// causes returns the changes that may be why a case dropped. For exact evidence, wording cannot be one.
func (c *comparison) causes(id string, method Method, at *departure) []string {
	var onTheWay, atTheCall []string
	for i := range c.Input.Diff.Changes {
		change := &c.Input.Diff.Changes[i]
		isExact := change.Level == diff.Breaking || change.Level == diff.Unknown || change.Kind == "ui-removed" ||
			c.New.Suite.Domain == nil && change.Kind == "hint-changed"
		if !isExact && (method != Recordings || !change.Wording) || !c.uses(id, change) || at != nil && at.cleared[change.Tool] {
			continue
		}
		line := change.Tool + ": " + change.Message
		onTheWay = append(onTheWay, line)
		if at != nil && (slices.Contains(at.tools, change.Tool) || slices.Contains(at.tools, change.NewTool)) {
			atTheCall = append(atTheCall, line)
		}
	}
	if atTheCall != nil {
		return atTheCall
	}
	return onTheWay
}

func (c *comparison) uses(id string, change *diff.Change) bool {
	written, _ := c.New.Suite.Case(id)
	names := func(call *grade.Call) bool {
		return call.Tool == change.Tool || call.Tool != "" && call.Tool == change.NewTool || call.Effect == change.Effect
	}
	return c.tools[id][change.Tool] || c.tools[id][change.NewTool] || slices.ContainsFunc(written.Expect.Forbid, names) ||
		slices.ContainsFunc(written.Expect.Calls.Leaves, func(leaf grade.Leaf) bool { return names(leaf.Call) })
}
