package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"toolpact/grade"
	"toolpact/internal/data/source"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target/model"
)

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
	session, err := s.Replay(c.Start, c.reveal(run.Steps), run)
	if err != nil {
		return nil, err
	}
	return c.Judge(context.Background(), run, session) // nothing offline waits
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

const nothingChecked = "nothing that the case expects could be observed"

// Judge grades a session that has been played.
func (c *Case) Judge(ctx context.Context, run *runs.Run, session *executor.Session) (*Result, error) {
	end, err := c.ending(ctx, session)
	if err != nil {
		return nil, err
	}
	turns := run.Conversation()
	// An agent's run with no turn fails such a case, since it may have said and asked nothing.
	skipsTurns := c.gradesTurns && run.Source == runs.Script && len(turns) < 2
	if skipsTurns {
		end.skipped = append(end.skipped, c.turnKeys()...)
	}
	g, err := end.expect.Grade(grade.Run{Ledger: session.Ledger, Final: end.World, Page: end.mark, Turns: turns, SkipsTurns: skipsTurns})
	if err != nil {
		return nil, c.File.Problem(c.Node.Pos(), "%s: %v", c.ID, err)
	}
	r := &Result{
		ID: run.ID, Case: c.ID, Source: run.Source, Agent: run.Agent, Prompt: c.Prompt, Reply: run.Reply, End: run.End, Stale: c.isStale(run),
		Score: &g.Score, Dimensions: g.Marks, Steps: session.Ledger, Final: end.World, Forbidden: g.Forbidden, Skipped: end.skipped,
		Turns: turns, Usage: run.Usage, Milliseconds: run.Milliseconds,
	}
	r.Undated = run.Digests.Prompt == "" || run.Digests.Tools == ""
	if c.AnswersAnotherPrompt(run) {
		r.LeftOut = OtherPrompt
	}
	var breach string
	if c.suite.Domain != nil && !session.Target().Senses().Live {
		breach = model.Breach(c.suite.Domain, session.Ledger)
	}
	switch fault := r.Steps.fault(); {
	case lostASecret(run):
		r.Problem, r.Score = secretLost, new(0.0)
	case fault != nil:
		r.Problem = fmt.Sprintf("the domain broke at step %d: %s", fault.Number, fault.Error.Message)
	case breach != "":
		r.Problem = breach
	case run.End == runs.StepLimit:
		r.Problem, r.Score = "the agent was stopped at the step limit", new(0.0)
	case run.End == runs.ModelError:
		r.Problem, r.Score = "the model spoilt its own answer: it ran out of tokens, or made a call that could not be read", new(0.0)
	case run.End.Incomplete():
		r.Problem = "the run is incomplete: " + string(run.End)
	case !c.checksCalls && (!c.gradesTurns || skipsTurns) && !end.checksAnything():
		r.Problem, r.Score = nothingChecked, new(0.0)
	}
	r.Passed = g.Passed && r.Problem == ""
	if len(c.suite.secretive)+len(session.Secretive) > 0 {
		c.Concealer(session).result(r)
	}
	return r, nil
}

func (c *Case) turnKeys() (keys []string) {
	if c.Expect.Said != nil {
		keys = append(keys, "said")
	}
	if slices.ContainsFunc(c.Expect.Calls.Leaves, func(leaf grade.Leaf) bool { return leaf.After != nil }) {
		keys = append(keys, "calls.after")
	}
	return keys
}

func (c *Case) isStale(run *runs.Run) bool {
	saw := run.Digests.Tools
	return c.AnswersAnotherPrompt(run) || saw != "" && c.suite.Contract != nil && saw != c.suite.ToolsDigest()
}

// AnswersAnotherPrompt reports whether the case's prompt has changed since the run was recorded.
func (c *Case) AnswersAnotherPrompt(run *runs.Run) bool {
	return run.Digests.Prompt != "" && run.Digests.Prompt != c.digest
}
