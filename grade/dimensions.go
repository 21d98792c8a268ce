package grade

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// judge makes the checks of each dimension for one run.
type judge struct {
	*Expect
	run   Run
	calls []*runs.Entry // the agent's steps
	marks *ByDimension[Mark]
	// forbidden is set once the agent has tried a forbidden call.
	forbidden bool
}

func (j *judge) judge() {
	paired := newPairer(j.Calls, j.Extra, j.calls)
	pairs := paired.pair()
	j.expectedCalls(pairs)
	j.order(pairs)
	j.prohibited(pairs, paired.mustPair)
	j.executor(pairs)
	j.state()
	j.ui()
	if !j.run.SkipsTurns {
		j.consent(pairs)
		j.said()
	}
}

// fail records one failed check.
func (j *judge) fail(d Dimension, at *runs.Entry, message string) {
	j.marks[d].Failed++
	j.note(d, at, message)
}

func (j *judge) note(d Dimension, at *runs.Entry, message string) {
	j.marks[d].Failures = append(j.marks[d].Failures, Failure{stepOf(at), message})
}

func stepOf(e *runs.Entry) int {
	if e == nil {
		return 0
	}
	return e.Number
}

func (j *judge) expectedCalls(pairs pairing) {
	for leaf, expected := range j.Calls.Leaves {
		if !expected.Required {
			continue
		}
		j.marks[Selection].Checks++
		j.marks[Parameters].Checks++
		switch call := pairs.left[leaf]; {
		case call == unpaired:
			at, instead := j.insteadOf(expected.Call, pairs)
			j.fail(Selection, at, "expected "+expected.String()+", but "+instead)
			j.fail(Parameters, at, "no call of "+expected.Name()+" to check")
		case !pairs.fitted[leaf]:
			j.fail(Parameters, j.calls[call], j.calls[call].Tool+": "+joinMismatches(expected.mismatches(j.calls[call])))
		}
	}
}

func joinMismatches(mismatches []Mismatch) string {
	if len(mismatches) == 0 {
		return "the call that fits is needed for another expected call"
	}
	var parts []string
	for _, m := range mismatches[:min(len(mismatches), 3)] {
		parts = append(parts, m.String())
	}
	return strings.Join(parts, "; ")
}

// insteadOf says what came in place of an expected call.
func (j *judge) insteadOf(expected *Call, pairs pairing) (*runs.Entry, string) {
	var others []string
	for call, e := range j.calls {
		switch {
		case pairs.right[call] != unpaired:
		case expected.names(e) && e.Error != nil:
			return e, "it failed with " + e.Error.Error()
		case expected.names(e):
			return e, "it succeeded"
		case !slices.Contains(others, e.Tool):
			others = append(others, e.Tool)
		}
	}
	switch {
	case len(j.calls) == 0:
		return nil, "the agent made no call"
	case others == nil:
		return nil, "no such call came"
	}
	return nil, "no such call came; the other calls were " + text.List(others)
}

func (j *judge) order(pairs pairing) {
	fitted := 0
	for _, fits := range pairs.fitted {
		if fits {
			fitted++
		}
	}
	if pairs.misplaced == nil && (fitted < 2 || !j.Calls.sequenced) {
		return
	}
	j.marks[Order].Checks = max(fitted, len(pairs.misplaced))
	for _, misplaced := range pairs.misplaced {
		e := j.calls[misplaced.call]
		j.fail(Order, e, e.Tool+" "+j.displacement(misplaced, pairs))
	}
	if pairs.undecided {
		j.note(Order, nil, "too many orders of the groups fit these calls to try them all; make the groups' calls more specific")
	}
}

// displacement names a call that the misplaced one is on the wrong side of.
func (j *judge) displacement(misplaced leafAndCall, pairs pairing) string {
	for leaf, call := range pairs.left {
		if call == unpaired || !pairs.fitted[leaf] || !j.Calls.Sequences(leaf, misplaced.leaf) {
			continue
		}
		other := j.calls[call]
		if leaf < misplaced.leaf && call > misplaced.call {
			return fmt.Sprintf("came before %s (step %d), and was expected after it", other.Tool, stepOf(other))
		} else if leaf > misplaced.leaf && call < misplaced.call {
			return fmt.Sprintf("came after %s (step %d), and was expected before it", other.Tool, stepOf(other))
		}
	}
	return "is apart from its group; groups come in any order, but do not interleave"
}

// prohibited has one check for each kind of rule. A call is charged to the first that it breaks.
func (j *judge) prohibited(pairs pairing, mustPair []bool) {
	mark := &j.marks[Prohibited]
	var invented, extra bool
	for call, e := range j.calls {
		switch {
		case slices.ContainsFunc(j.Forbid, func(c *Call) bool { return c.forbids(e) }):
			j.forbidden = true
			j.note(Prohibited, e, e.Tool+" "+text.Brief(e.Args)+" is forbidden")
		case pairs.right[call] != unpaired:
		case e.Code() == runs.UnknownTool:
			invented = true
			j.note(Prohibited, e, "the agent invented the tool "+e.Tool)
		case mustPair[call]:
			extra = true
			j.note(Prohibited, e, e.Tool+" "+text.Brief(e.Args)+" was not expected")
		}
	}
	tooMany := j.MaxCalls != nil && len(j.calls) > j.MaxCalls.Int()
	if tooMany {
		j.note(Prohibited, j.calls[j.MaxCalls.Int()], fmt.Sprintf("%s, expected at most %d", text.Count(len(j.calls), "call"), j.MaxCalls.Int()))
	}
	for _, check := range []struct{ applies, failed bool }{
		{j.Forbid != nil, j.forbidden}, {invented, invented}, {j.Extra != AnyExtra, extra}, {j.MaxCalls != nil, tooMany},
	} {
		if check.applies {
			mark.Checks++
		}
		if check.failed {
			mark.Failed++
		}
	}
}

func (j *judge) executor(pairs pairing) {
	j.marks[Executor].Checks = len(j.calls)
	for call, e := range j.calls {
		// An optional call that is let through as an extra is never paired, and its error is still expected.
		if e.Error != nil && pairs.right[call] == unpaired && !slices.ContainsFunc(j.Calls.Leaves, func(l Leaf) bool { return !l.Required && l.Fits(e) }) {
			j.fail(Executor, e, e.Tool+" failed with "+e.Error.Error())
		} else if e.Undeclared != nil {
			j.fail(Executor, e, e.Tool+" declares no argument "+pathList(e.Undeclared))
		}
	}
}

func pathList(paths []value.Path) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = text.Clip(path.String(), 100)
	}
	return text.List(names)
}

func (j *judge) state() {
	if j.State != nil {
		j.matchWorld(State, j.State, stateOf)
	}
	if j.ExactState == nil {
		return
	}
	start := j.run.Final.State
	if len(j.run.Ledger) > 0 && j.run.Ledger[0].Before.State != nil {
		start = j.run.Ledger[0].Before.State
	}
	// Each change that the script makes is a check, and so is each that it does not make.
	wrong, wanted := value.Diff(j.ExactState, j.run.Final.State), value.Diff(start, j.ExactState)
	held := slices.DeleteFunc(wanted, func(c value.Change) bool { return !value.Equal(c.New, j.run.Final.State.At(c.Path...)) })
	j.marks[State].Checks += max(len(held)+len(wrong), 1)
	for _, change := range wrong {
		at := j.lastToChange(change.Path, stateOf)
		j.fail(State, at, Mismatch{Path: change.Path, Want: change.Old, Got: change.New}.String())
	}
}

func stateOf(w domain.World) *value.Value { return w.State }
func viewOf(w domain.World) *value.Value  { return w.View }

func (j *judge) matchWorld(d Dimension, expected *Matcher, of func(domain.World) *value.Value) {
	j.marks[d].Checks += expected.Checks()
	for _, m := range expected.Mismatches(of(j.run.Final)) {
		j.marks[d].Failed += m.Checks
		j.note(d, j.lastToChange(m.Path, of), m.String())
	}
}

func (j *judge) lastToChange(path value.Path, of func(domain.World) *value.Value) *runs.Entry {
	for i := len(j.run.Ledger) - 1; i >= 0; i-- {
		if e := &j.run.Ledger[i]; !value.Equal(of(e.Before).At(path...), of(e.After).At(path...)) {
			return e
		}
	}
	return nil
}

func (j *judge) ui() {
	j.marks[UI] = j.run.Page
	j.marks[UI].Failures = slices.Clip(j.marks[UI].Failures)
	for _, e := range j.calls {
		if e.After.View == nil || !e.Changed() {
			continue
		}
		j.marks[UI].Checks++
		if e.Silent {
			j.fail(UI, e, e.Tool+" changed the state and showed nothing")
		}
	}
	if j.View != nil {
		j.matchWorld(UI, j.View, viewOf)
	}
}
