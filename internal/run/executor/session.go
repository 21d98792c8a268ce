package executor

import (
	"context"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Session is one run on one target, and the ledger of how it went. It is for one goroutine at a time.
type Session struct {
	// World is what the target showed after the last step.
	World  domain.World
	Ledger []runs.Entry
	// Unchecked lets through the arguments that a schema refuses, to see what the target makes of them.
	Unchecked bool
	// Impatient sessions are graded as the target stands, with no wait for what a case expects.
	Impatient bool
	// Secretive holds the tools that a live target declares with secret arguments.
	Secretive map[string]*contract.Tool

	executor *Executor
	target   target.Target
	live     bool
	// waiting holds, by their numbers, the calls whose forms are still to be submitted.
	waiting map[int][]*contract.Tool
}

// Start begins a run afresh.
func (x *Executor) Start(ctx context.Context, on target.Target, start target.Start) (*Session, error) {
	s := &Session{World: start.World, executor: x, target: on, live: on.Senses().Live}
	if err := on.Start(ctx, start); err != nil || !s.live {
		return s, err
	}
	s.Secretive, s.waiting = map[string]*contract.Tool{}, map[int][]*contract.Tool{}
	seen, err := on.Observe(ctx, nil)
	s.World = seen.World
	return s, err
}

// Target returns what answers the session's steps.
func (s *Session) Target() target.Target { return s.target }

// Forget empties the ledger, so that the steps so far are not graded.
func (s *Session) Forget() {
	s.Ledger = nil
	clear(s.waiting)
}

// Call takes an agent's step. Nothing in it can lead to a person's action.
// The error says that the call could not be checked or made; its entry is in the ledger all the same.
func (s *Session) Call(ctx context.Context, step runs.Step) (runs.Entry, error) {
	step.Person = ""
	return s.Take(ctx, step)
}

// Take takes one step, of either actor, with the answers to any dialogs that it opens.
func (s *Session) Take(ctx context.Context, step runs.Step, dialogs ...runs.Step) (runs.Entry, error) {
	err := s.take(ctx, step, dialogs)
	return s.Ledger[len(s.Ledger)-1], err
}

func (s *Session) take(ctx context.Context, step runs.Step, dialogs []runs.Step) error {
	step.Args = step.Args.Or(value.EmptyObject)
	s.Ledger = append(s.Ledger, runs.Entry{Step: step, Number: len(s.Ledger) + 1, Effect: step.Tool, Input: step.Args, Before: s.World, After: s.World})
	e := &s.Ledger[len(s.Ledger)-1]
	if step.Actor() == domain.Person {
		return s.act(ctx, e, dialogs)
	}
	return s.call(ctx, e, dialogs)
}

// Play takes the steps in turn.
func (s *Session) Play(ctx context.Context, steps []runs.Step) error {
	s.Ledger = slices.Grow(s.Ledger, len(steps))
	for i, step := range steps {
		if err := s.take(ctx, step, runs.DialogsAfter(steps, i)); err != nil {
			return err
		}
	}
	return nil
}

// Replay plays steps offline from a world. The run, which may be nil, is where they were recorded.
func (x *Executor) Replay(start domain.World, steps []runs.Step, run *runs.Run) (*Session, error) {
	ctx := context.Background() // nothing offline waits
	s, err := x.Start(ctx, x.Offline(run), target.Start{World: start})
	if err != nil {
		return nil, err
	}
	return s, s.Play(ctx, steps)
}
