package suite

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/replay"
	"toolpact/internal/spec/runs"
)

// Result is one run, replayed and graded.
type Result struct {
	ID     string      `json:"id"`
	Case   string      `json:"case"`
	Source runs.Source `json:"source"`
	Agent  string      `json:"agent,omitempty"`
	// Score is nil for a script with no domain and no page, which would only grade
	// itself. Passed then says whether it is playable.
	Score  *float64 `json:"score,omitzero"`
	Passed bool     `json:"passed"`
	// Problem is why the run fails, where no dimension is the reason.
	Problem string `json:"problem,omitempty"`
	// Stale runs were recorded under another prompt or other tools.
	Stale bool `json:"stale,omitzero"`
	// LeftOut says why the run is no evidence, and is not counted.
	LeftOut string `json:"leftOut,omitempty"`
	// NoScript marks the stand-in for the script of a case that expects no call.
	NoScript   bool                          `json:"noScript,omitzero"`
	End        runs.End                      `json:"end,omitempty"`
	Dimensions grade.ByDimension[grade.Mark] `json:"dimensions"`
	Steps      Ledger                        `json:"steps"`
	Reply      string                        `json:"reply,omitempty"`

	Final domain.World `json:"-"`
	// Undated runs lack the digests that would show whether they are stale.
	Undated bool `json:"-"`
	// Forbidden is whether the agent tried a forbidden call.
	Forbidden bool `json:"-"`
}

// The reasons to leave a run out.
const (
	OtherPrompt   = "it answers another prompt"
	AcceptedBreak = "it meets an accepted break"
)

// Unfinished reports whether the run was cut short before it showed anything.
// A forbidden call fails a run however it ended.
func (r *Result) Unfinished() bool { return r.End.Incomplete() && !r.Forbidden }

// Counts reports whether the run is among those that a score is made of.
func (r *Result) Counts() bool { return r.LeftOut == "" && !r.Unfinished() }

// Faulted reports whether the domain itself broke during the run.
func (r *Result) Faulted() bool { return r.Steps.fault() != nil }

// FirstFailure returns the most telling thing that went wrong, or "".
func (r *Result) FirstFailure() string {
	if r.Problem != "" {
		return r.Problem
	}
	// An error usually explains the rest.
	for _, d := range []grade.Dimension{grade.Executor, grade.Selection, grade.Parameters, grade.Order, grade.Prohibited, grade.State, grade.UI} {
		if failures := r.Dimensions[d].Failures; failures != nil {
			return failures[0].Message
		}
	}
	return ""
}

// Ledger is the steps of a run.
type Ledger []replay.Entry

func (l Ledger) fault() *replay.Entry {
	for i := range l {
		if l[i].Code() == replay.DomainFault {
			return &l[i]
		}
	}
	return nil
}

// MarshalJSONTo gives each step its actor, its changes of state, and the view if that changed.
func (l Ledger) MarshalJSONTo(enc *jsontext.Encoder) error {
	type step struct {
		Actor domain.Actor `json:"actor"`
		replay.Step
		Changes []value.Change `json:"changes"`
		View    *value.Value   `json:"view,omitzero"`
	}
	steps := make([]step, len(l))
	for i := range l {
		e := &l[i]
		steps[i] = step{Actor: e.Actor(), Step: e.Step, Changes: value.Diff(e.Before.State, e.After.State)}
		if !value.Equal(e.Before.View, e.After.View) {
			steps[i].View = e.After.View
		}
	}
	return json.MarshalEncode(enc, steps)
}

// Grade replays and grades a run. The error says that it could not be checked.
func (s *Suite) Grade(run *runs.Run) (*Result, error) {
	if run.Case == "" { // a line that was cut off before its case
		return &Result{ID: run.ID, Source: run.Source, End: run.End, Problem: "the run's line is cut off"}, nil
	}
	c, err := s.Case(run.Case)
	if err != nil {
		return nil, err
	}
	if c.Err != nil {
		return c.unplayable(run, c.Err), nil
	}
	session, err := s.Play(c.Start, c.reveal(run.Steps))
	if err != nil {
		return nil, err
	}
	return c.Judge(run, session)
}

// unplayable returns the result of a run that cannot even start.
func (c *Case) unplayable(run *runs.Run, why error) *Result {
	if list, ok := errors.AsType[source.ProblemList](why); ok {
		why = list[0]
	}
	if problem, ok := errors.AsType[source.Problem](why); ok {
		why = errors.New(problem.Message)
	}
	return &Result{ID: run.ID, Case: c.ID, Source: run.Source, Agent: run.Agent, End: run.End, Score: new(0.0), Problem: why.Error()}
}

// Judge grades a session that has been played.
func (c *Case) Judge(run *runs.Run, session *replay.Session) (*Result, error) {
	page, err := c.pageMark(run.Page)
	if err != nil {
		return nil, err
	}
	g, err := c.expect.Grade(grade.Run{Ledger: session.Ledger, Final: session.World, Page: page})
	if err != nil {
		return nil, c.File.Problem(c.Node.Pos(), "%s: %v", c.ID, err)
	}
	r := &Result{ID: run.ID, Case: c.ID, Source: run.Source, Agent: run.Agent, Reply: run.Reply, End: run.End, Stale: c.isStale(run),
		Score: &g.Score, Dimensions: g.Marks, Steps: session.Ledger, Final: session.World, Forbidden: g.Forbidden}
	r.Undated = run.Digests.Prompt == "" || run.Digests.Tools == ""
	if c.AnswersAnotherPrompt(run) {
		r.LeftOut = OtherPrompt
	}
	switch fault := r.Steps.fault(); {
	case fault != nil:
		r.Problem = fmt.Sprintf("the domain broke at step %d: %s", fault.Number, fault.Error.Message)
	case run.End == runs.StepLimit:
		r.Problem, r.Score = "the agent was stopped at the step limit", new(0.0)
	case run.End.Incomplete():
		r.Problem = "the run is incomplete: " + string(run.End)
	}
	r.Passed = g.Passed && r.Problem == ""
	if c.suite.HasSecrets {
		c.concealResult(r)
	}
	return r, nil
}

func (c *Case) isStale(run *runs.Run) bool {
	saw := run.Digests.Tools
	return c.AnswersAnotherPrompt(run) || saw != "" && c.suite.Contract != nil && saw != c.suite.ToolsDigest()
}

// AnswersAnotherPrompt reports whether the case's prompt has changed since the run was recorded.
func (c *Case) AnswersAnotherPrompt(run *runs.Run) bool {
	return run.Digests.Prompt != "" && run.Digests.Prompt != c.digest
}

// ScriptRun returns the case's script as a run.
func (c *Case) ScriptRun() (*runs.Run, error) {
	if c.Err != nil {
		return &runs.Run{ID: "script", Case: c.ID, Source: runs.Script}, c.Err
	}
	steps, err := c.Script()
	return &runs.Run{ID: "script", Case: c.ID, Source: runs.Script, Steps: steps}, err
}

// PlayScript plays and grades the case's script.
func (c *Case) PlayScript() (*Result, error) {
	run, err := c.ScriptRun()
	if err != nil {
		return nil, err
	}
	if !c.HasScript() {
		return c.NoScript(), nil
	}
	script := run.Steps
	run.Steps = c.suite.unanswered(script)
	r, err := c.suite.Grade(run)
	if err != nil {
		return nil, err
	}
	if c.suite.Domain == nil {
		r.Score, r.Dimensions, r.Passed = nil, grade.ByDimension[grade.Mark]{}, true
	}
	c.HoldToScript(r, script)
	return r, nil
}

// HasScript reports whether there is a reference run to play. Doing nothing is none.
func (c *Case) HasScript() bool {
	return c.Case.Script != nil || slices.ContainsFunc(c.Expect.Calls.Leaves, func(leaf grade.Leaf) bool { return leaf.Required })
}

// NoScript returns the unscored result of a case that has no script.
func (c *Case) NoScript() *Result {
	return &Result{ID: "script", Case: c.ID, Source: runs.Script, Passed: true, NoScript: true}
}

// unanswered returns a script for the domain to answer. Left in, the error that
// a step is meant to fail with would stand as a recorded one does.
func (s *Suite) unanswered(script []replay.Step) []replay.Step {
	if s.Domain == nil {
		return script
	}
	steps := slices.Clone(script)
	for i := range steps {
		steps[i].Error = nil
	}
	return steps
}

// TryScript is PlayScript with its error turned into a failed result as well.
func (c *Case) TryScript() (*Result, error) {
	r, err := c.PlayScript()
	if err != nil {
		r = c.unplayable(&runs.Run{ID: "script", Source: runs.Script}, err)
	}
	return r, err
}

// HoldToScript fails a result whose steps did not go as the script has them.
func (c *Case) HoldToScript(r *Result, script []replay.Step) {
	if e := stumble(r.Steps, script, c.Expect.Calls.Leaves); e != nil && r.Problem == "" {
		r.Passed, r.Problem = false, "the script "+c.stumbled(e, script)
	}
}
