// Package executor is the one path that every step takes, whether it comes from a
// script, a recording or a live agent, and whichever target answers it.
package executor

import (
	"context"
	"errors"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/model"
	"toolpact/internal/target/recording"
)

// Executor checks steps against one contract. It is safe for concurrent use.
type Executor struct {
	// Contract is nil where there is none; the target's own declarations then stand in.
	Contract *contract.Contract
	// Domain is the contract's, or nil.
	Domain domain.Domain
	tools  map[string]*boundTool
}

// New returns the executor for c, which may be nil, or says why c's tools cannot reach their effects.
func New(c *contract.Contract) (*Executor, error) {
	if c == nil {
		return &Executor{}, nil
	}
	x := &Executor{Contract: c, Domain: c.Domain, tools: make(map[string]*boundTool, len(c.Tools))}
	problems := c.File.Problems()
	for _, t := range c.Tools {
		for _, mismatch := range c.Mismatches(t) {
			problems.Add(mismatch.Pos, "%s: %s", t.Name, mismatch.Message)
		}
		if c.Tool(t.Name) == t {
			x.tools[t.Name] = bind(c, t)
		}
	}
	return x, problems.Err()
}

// Offline returns the target that needs no site: the domain, or else the recorded run, which may be nil.
func (x *Executor) Offline(run *runs.Run) target.Target {
	if x.Domain != nil {
		return model.New(x.Contract)
	}
	return &recording.Recording{Contract: x.Contract, Run: run}
}

// call checks an agent's step, hands it on, and holds the result to the output schema.
func (s *Session) call(ctx context.Context, e *runs.Entry, dialogs []runs.Step) error {
	x := s.executor
	request := target.Request{Step: e.Step, Number: e.Number, Dialogs: dialogs}
	bound := x.tools[e.Tool]
	if x.Contract != nil && bound == nil {
		return refuse(e, domain.Refuse(runs.UnknownTool, "Call one of the tools on offer.", "there is no tool %q", text.Clip(e.Tool, 100)))
	} else if bound != nil {
		e.Effect, e.Read, e.Input = bound.Effect, bound.read, bound.input(runs.Readable(e.Args))
		request.Effect, request.Input, request.Silent = bound.effect, e.Input, bound.Silent
	}
	if x.Domain != nil && bound.effect == nil {
		return refuse(e, domain.Refuse(runs.PersonOnly, "Ask the person to do it.", "only a person may %s", bound.Effect))
	}
	offered, err := s.target.Find(ctx, e.Tool)
	if err != nil {
		return err
	} else if offered == nil {
		return refuse(e, unavailable(e.Tool, bound))
	}
	declared := s.declarations(bound, offered)
	if bound == nil {
		e.Read = offered.Hint(contract.ReadOnlyHint)
	}
	if err := s.checkInput(e, declared); err != nil {
		return s.refuseOrFail(e, err)
	}
	if err := s.hand(ctx, e, request); err != nil {
		return err
	}
	e.Silent = request.Silent && e.Error == nil
	if e.Pending && s.live {
		s.waiting[e.Number] = declared
	}
	return s.checkOutput(e, declared)
}

func unavailable(name string, bound *boundTool) *domain.Refusal {
	why := ""
	if bound != nil && bound.AvailableWhen != nil {
		why = "; it needs " + text.List(bound.AvailableWhen)
	}
	return domain.Refuse(runs.ToolUnavailable, "List the tools again, and call one that is on offer.", "%s is not offered now%s", text.Clip(name, 100), why)
}

// declarations returns what a call must fit: the contract's tool, and a live target's own.
func (s *Session) declarations(bound *boundTool, offered *contract.Tool) []*contract.Tool {
	switch {
	case bound == nil && !s.live:
		return nil
	case bound == nil:
		return []*contract.Tool{offered}
	case !s.live:
		return bound.alone
	case bound.Routes != nil && len(s.executor.Contract.Tools) > len(s.executor.tools):
		return []*contract.Tool{offered} // pages have tools of one name, and only the page knows which this is
	}
	return []*contract.Tool{bound.Tool, offered}
}

// act checks a person's step, and hands it on.
func (s *Session) act(ctx context.Context, e *runs.Entry, dialogs []runs.Step) error {
	e.Effect = e.Person
	request := target.Request{Step: e.Step, Number: e.Number, Dialogs: dialogs}
	if d := s.executor.Domain; d != nil && !e.IsByHand() {
		request.Effect = d.Describe().Effect(e.Person)
		if request.Effect == nil || !request.Effect.Allows(domain.Person) {
			return refuse(e, domain.Refuse(runs.UnknownAction, "Take one of the person's actions.", "a person has no action %q; %s",
				e.Person, text.Suggest(e.Person, d.Describe().EffectNames(domain.Person))))
		} else if e.Args.Kind() != value.Object {
			return refuse(e, notAnObject(e.Args))
		}
		request.Input = request.Effect.WithDefaults(e.Args)
	}
	return s.hand(ctx, e, request)
}

func (s *Session) hand(ctx context.Context, e *runs.Entry, request target.Request) error {
	reply, err := s.target.Take(ctx, request)
	if err != nil {
		return err
	}
	e.Outcome, e.After, e.Agreement = reply.Outcome, reply.World, reply.Agreement
	s.World = reply.World
	for number, outcome := range reply.Settled {
		if declared, waits := s.waiting[number]; waits {
			delete(s.waiting, number)
			s.Ledger[number-1].Outcome = outcome
			err = errors.Join(err, s.checkOutput(&s.Ledger[number-1], declared))
		}
	}
	return err
}

func refuse(e *runs.Entry, refusal *domain.Refusal) error {
	e.Outcome = runs.Outcome{Error: refusal}
	return nil
}

func (s *Session) refuseOrFail(e *runs.Entry, err error) error {
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return refuse(e, refusal)
	}
	return err
}
