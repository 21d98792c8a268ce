// Package audit tests the cases: it spoils each script in many ways, and lists
// the spoilt runs that end differently and still pass.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"toolpact/grade"
	"toolpact/internal/data/parallel"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
)

// Report is the outcome of an audit.
type Report struct {
	Passed    bool       `json:"passed"`
	Cases     []Case     `json:"cases"`
	Survivors []Survivor `json:"survivors"`
}

// Case counts what became of one case's spoilt runs.
type Case struct {
	ID     string `json:"id"`
	Caught int    `json:"caught"`
	// Harmless runs end as the script does.
	Harmless int `json:"harmless"`
	Survived int `json:"survived"`
	// Unaudited says why the case has no script that can be spoilt offline.
	Unaudited string `json:"unaudited,omitempty"`
}

// Survivor is a spoilt run that no check caught.
type Survivor struct {
	Case string `json:"case"`
	Kind string `json:"kind"`
	// Message says how the script was spoilt, Outcome what came of it, and Check what would catch it.
	Message string      `json:"message"`
	Outcome string      `json:"outcome"`
	Check   string      `json:"check"`
	Steps   []runs.Step `json:"steps"`
	Turns   []runs.Turn `json:"turns,omitempty"`
}

type audited struct {
	Case
	survivors []Survivor
	err       error
}

// Run audits every case of a suite, which must have a contract.
func Run(ctx context.Context, s *suite.Suite) (*Report, error) {
	r := &Report{}
	var problems []error
	grader := graderFor(s)
	known := strays(s)
	for _, a := range parallel.Map(s.Cases, func(c *suite.Case) audited { return auditCase(ctx, grader, c, known) }) {
		r.Cases = append(r.Cases, a.Case)
		r.Survivors = append(r.Survivors, a.survivors...)
		problems = append(problems, a.err)
	}
	if len(r.Cases) > 0 && !slices.ContainsFunc(r.Cases, func(c Case) bool { return c.Unaudited == "" }) {
		problems = append(problems, fmt.Errorf("no case can be audited, as audit spoils scripts offline; of %s, %s", r.Cases[0].ID, r.Cases[0].Unaudited))
	}
	r.Passed = r.Survivors == nil
	return r, errors.Join(problems...)
}

func auditCase(ctx context.Context, grader *suite.Suite, c *suite.Case, known []runs.Step) (a audited) {
	a.ID = c.ID
	reference, err := playReference(grader, c)
	if err == nil && (reference.Unplayed != "" || c.ScriptOnly) {
		a.Unaudited = cmp.Or(reference.Unplayed, "it expects only that its script goes as written")
		return a
	}
	if err == nil && !reference.Passed {
		err = c.File.Problem(c.Node.Pos(), "%s: its own script fails, so there is nothing to audit: %s", c.ID, reference.FirstFailure())
	}
	a.err = err
	if err != nil {
		return a
	}
	script := c.Played(reference)
	graded, _ := grader.Case(c.ID) // it has just graded the reference
	sp := spoiler{suite: grader, Case: graded, script: script, turns: conversationFor(graded, reference), reference: reference, known: known}
	// Were it to fail, every spoilt run would pass for caught.
	if whole, err := grader.Grade(&runs.Run{Case: c.ID, Source: runs.Script, Steps: script, Turns: sp.turns}); sp.turns != nil && (err != nil || !whole.Passed) {
		a.err = cmp.Or[error](err, c.File.Problem(c.Node.Pos(), "%s: no conversation that passes was found; give its script agent and user turns", c.ID))
		return a
	}
	mutants, err := sp.mutants()
	if err != nil {
		a.err = c.File.Problem(c.Node.Pos(), "%s: %v", c.ID, err)
		return a
	}
	for _, m := range mutants {
		result, err := grader.Grade(&runs.Run{Case: c.ID, Source: runs.Script, Steps: m.steps, Turns: m.turns})
		if a.err = cmp.Or(ctx.Err(), err); a.err != nil {
			return a
		}
		outcome, stateCheck := difference(reference, result)
		switch outcome = cmp.Or(m.outcome, outcome); {
		case outcome == "":
			a.Harmless++
		case !result.Passed:
			a.Caught++
		default:
			a.Survived++
			secrets, steps := c.Concealer(nil), slices.Clone(m.steps)
			for i, step := range steps {
				steps[i] = secrets.Step(step)
			}
			a.survivors = append(a.survivors, Survivor{c.ID, m.kind, secrets.Text(m.message), outcome, secrets.Text(m.check + stateCheck), steps, secrets.Turns(m.turns)})
		}
	}
	return a
}

// graderFor returns the suite that grades the spoilt runs. With no domain nothing
// answers them, so an expected result cannot be what catches one: it is a copy that expects none.
func graderFor(s *suite.Suite) *suite.Suite {
	if s.Domain != nil {
		return s
	}
	var copies []*cases.Case
	for _, c := range s.Cases {
		written := *c.Case
		written.Expect.Calls = withoutResults(*c.Expect.Calls)
		copies = append(copies, &written)
	}
	return s.With(copies)
}

func withoutResults(plan grade.Plan) *grade.Plan {
	plan.Leaves = slices.Clone(plan.Leaves)
	for i, leaf := range plan.Leaves {
		call := *leaf.Call
		call.Result = nil
		plan.Leaves[i].Call = &call
	}
	return &plan
}

// playReference grades the script as its spoilt copies will be.
func playReference(grader *suite.Suite, c *suite.Case) (*suite.Result, error) {
	reference, err := c.PlayScript()
	if err != nil || grader.Domain != nil || !reference.Passed || reference.Unplayed != "" {
		return reference, err
	}
	return grader.Grade(&runs.Run{Case: c.ID, Source: runs.Script, Steps: c.Played(reference), Turns: c.ScriptTurns()})
}

// difference says how a run ends otherwise than the reference, and how to check
// that. With no domain, a run's writes stand for its state.
func difference(reference, spoilt *suite.Result) (outcome, check string) {
	if reference.Final.State == nil {
		if slices.Equal(writes(reference), writes(spoilt)) {
			return "", ""
		}
		return "it makes other writes than the script", ""
	}
	changes := value.Diff(reference.Final.State, spoilt.Final.State)
	if changes == nil {
		return "", ""
	}
	first := changes[0]
	want := first.Old
	if want == nil {
		want = value.MustParse(`{"$absent":true}`)
	}
	outcome = fmt.Sprintf("%s ends as %s, not %s", first.Path, brief(first.New), brief(first.Old))
	return outcome, fmt.Sprintf("; or expect the state %s to be %s, or state: script", first.Path, text.Brief(want))
}

func brief(v *value.Value) string {
	if v == nil {
		return "nothing"
	}
	return text.Brief(v)
}

func writes(r *suite.Result) (calls []string) {
	for i := range r.Steps {
		if e := &r.Steps[i]; isWrite(e) {
			calls = append(calls, e.Tool+e.Args.Digest())
		}
	}
	return calls
}

func isWrite(e *runs.Entry) bool { return e.Tool != "" && !e.Read && e.Error == nil }
