// Package audit tests the cases: it spoils each script in many ways, and lists
// the spoilt runs that end differently and still pass.
package audit

import (
	"errors"
	"fmt"
	"slices"

	"toolpact/internal/data/parallel"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/replay"
	"toolpact/internal/run/suite"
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
}

// Survivor is a spoilt run that no check caught.
type Survivor struct {
	Case string `json:"case"`
	Kind string `json:"kind"`
	// Message says how the script was spoilt, Outcome what came of it, and Check what would catch it.
	Message string        `json:"message"`
	Outcome string        `json:"outcome"`
	Check   string        `json:"check"`
	Steps   []replay.Step `json:"steps"`
}

type audited struct {
	Case
	survivors []Survivor
	err       error
}

// Run audits every case of a suite, which must have a contract.
func Run(s *suite.Suite) (*Report, error) {
	r := &Report{}
	var problems []error
	known := strays(s)
	for _, a := range parallel.Map(s.Cases, func(c *suite.Case) audited { return auditCase(s, c, known) }) {
		r.Cases, r.Survivors, problems = append(r.Cases, a.Case), append(r.Survivors, a.survivors...), append(problems, a.err)
	}
	r.Passed = r.Survivors == nil
	return r, errors.Join(problems...)
}

func auditCase(s *suite.Suite, c *suite.Case, known []replay.Step) (a audited) {
	a.ID = c.ID
	reference, err := playReference(s, c)
	if err == nil && !reference.Passed {
		err = c.File.Problem(c.Node.Pos(), "%s: its own script fails, so there is nothing to audit: %s", c.ID, reference.FirstFailure())
	}
	a.err = err
	if err != nil {
		return a
	}
	script, _ := c.Script()
	sp := spoiler{suite: s, Case: c, script: script, reference: reference, known: known}
	for _, m := range sp.mutants() {
		result, err := s.Grade(&runs.Run{Case: c.ID, Source: runs.Script, Steps: m.steps})
		a.err = err
		if err != nil {
			return a
		}
		switch outcome, stateCheck := difference(reference, result); {
		case outcome == "":
			a.Harmless++
		case !result.Passed:
			a.Caught++
		default:
			a.Survived++
			a.survivors = append(a.survivors, Survivor{c.ID, m.kind, m.message, outcome, m.check + stateCheck, m.steps})
		}
	}
	return a
}

// playReference grades the script as its spoilt copies will be. With no domain
// nothing answers them, so an expected result cannot be what catches one.
func playReference(s *suite.Suite, c *suite.Case) (*suite.Result, error) {
	reference, err := c.PlayScript()
	if err != nil || s.Domain != nil || !reference.Passed {
		return reference, err
	}
	for _, leaf := range c.Expect.Calls.Leaves {
		leaf.Result = nil
	}
	script, _ := c.ScriptRun()
	return s.Grade(script)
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

func isWrite(e *replay.Entry) bool { return e.Tool != "" && !e.Read && e.Error == nil }
