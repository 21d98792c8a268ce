// Package try takes a few steps, or works out an expression, with no case written.
package try

import (
	"context"

	"toolpact/domain/declared"
	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Options say what to try.
type Options struct {
	// From is the case whose state and setup to start from, or nil.
	From *suite.Case
	On   target.Target
	// Steps name a tool, or else an effect or an action of the person's.
	Steps []runs.Step
	// Expression is worked out after the steps, and sees the last one's input.
	Expression string
}

// Report is how it went.
type Report struct {
	// Passed is set if no step failed.
	Passed bool         `json:"passed"`
	Steps  suite.Ledger `json:"steps"`
	Value  *value.Value `json:"value,omitzero"`
}

// Run tries the steps in turn.
func Run(ctx context.Context, s *suite.Suite, opts Options) (*Report, error) {
	session, err := start(ctx, s, opts)
	if err != nil {
		return nil, err
	}
	r := &Report{Passed: true}
	var input *value.Value
	for _, step := range opts.Steps {
		e, err := session.Take(ctx, resolved(s, step))
		if err != nil {
			return nil, err
		}
		r.Passed, input = r.Passed && e.Error == nil, e.Input
	}
	r.Steps = session.Ledger
	if opts.Expression != "" {
		r.Value, err = declared.Evaluate(opts.Expression, session.World, input)
	}
	return r, err
}

func start(ctx context.Context, s *suite.Suite, opts Options) (*executor.Session, error) {
	if opts.From == nil {
		return s.Start(ctx, opts.On, target.Start{World: s.Initial})
	}
	begun, err := opts.From.Begin(ctx, opts.On)
	return begun.Session, err
}

// resolved leaves a name that is nothing as it is, for the executor to refuse.
func resolved(s *suite.Suite, step runs.Step) runs.Step {
	if step.Tool == "" || s.Contract == nil || s.Contract.Tool(step.Tool) != nil {
		return step
	} else if call, err := s.CallFor(step.Tool, step.Args); err == nil {
		return call
	}
	return step
}
