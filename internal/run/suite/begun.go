package suite

import (
	"context"
	"errors"
	"fmt"

	"toolpact/internal/run/executor"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Begun is a run whose setup has been played, for an agent or a person to carry on.
type Begun struct {
	*executor.Session
	player *player
}

// Begin starts a run of the case on a target.
func (c *Case) Begin(ctx context.Context, on target.Target) (Begun, error) {
	p, err := c.begin(ctx, on)
	if err != nil {
		return Begun{}, c.located(err)
	}
	return Begun{p.Session, p}, nil
}

// Progress returns how many of the script's steps the run has taken, by whatever means, and how many there are.
func (b Begun) Progress() (done, total int) {
	plan, _ := b.player.c.script() // a script that cannot be written has no steps
	for i := range b.Ledger {
		e := &b.Ledger[i]
		if done < len(plan) && e.Name() == plan[done].Name() && (e.Error == nil || e.Code() == plan[done].Code()) {
			b.player.name(plan[done].as, e)
			done++
		}
	}
	return done, len(plan)
}

// TurnsDue returns what the script has said after as many of its steps as the run has taken.
func (b Begun) TurnsDue() (due []runs.Turn) {
	done, _ := b.Progress()
	for _, turn := range b.player.c.Turns {
		if turn.AfterStep == done {
			due = append(due, turn)
		}
	}
	return due
}

// Next returns the script's next step, with the answers to its dialogs. Its Error is the one that it is meant to fail with.
func (b Begun) Next(ctx context.Context) (step runs.Step, dialogs []runs.Step, err error) {
	plan, _ := b.player.c.script()
	done, total := b.Progress()
	if done == total {
		return step, nil, errors.New("the script has no more steps")
	}
	step = plan[done].Step
	if step.Args, err = b.player.argsOf(ctx, plan[done]); err != nil {
		return step, nil, fmt.Errorf("%s %w", step.Name(), err)
	}
	return step, runs.DialogsAfter(stepsOf(plan), done), nil
}
