package live

import (
	"context"
	"slices"

	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
)

// person is what a case's person has still to do in an unattended run, and has said.
type person struct {
	waiting []cases.Cue
	said    []string
	// fault is why one of their steps could not be taken.
	fault error
}

// dialogs returns the answers that are next in line, for a dialog that the coming step may open.
func (p *person) dialogs() (answers []runs.Step) {
	for _, cue := range p.waiting {
		if cue.Do != runs.Dialog {
			break
		}
		answers = append(answers, runs.Step{Person: cue.Do, Args: cue.Args})
	}
	return answers
}

// playCues lets the person do what is due. A cue with no condition is due when the agent's turn is over.
func (s *Session) playCues(ctx context.Context, turnOver bool) {
	p := &s.person
	for s.Unattended && p.fault == nil {
		i := slices.IndexFunc(p.waiting, func(cue cases.Cue) bool {
			if cue.When == "" || s.suite.Domain == nil || s.steps.World.State == nil {
				return turnOver
			}
			holds, _ := s.suite.Domain.Holds(cue.When, s.steps.World) // a broken condition never holds
			return holds
		})
		if i < 0 {
			return
		}
		cue := p.waiting[i]
		p.waiting = slices.Delete(p.waiting, i, i+1)
		if cue.Do != "" {
			_, p.fault = s.take(ctx, runs.Step{Person: cue.Do, Args: cue.Args}, p.dialogs())
		}
		if cue.Say != "" {
			s.say(runs.ByUser, cue.Say)
			p.said, turnOver = append(p.said, cue.Say), false // it is the agent's turn again
		}
	}
}

// Hear returns what the person has said since it was last called.
func (s *Session) Hear(ctx context.Context, turnOver bool) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.playCues(ctx, turnOver && s.person.said == nil)
	said := s.person.said
	s.person.said = nil
	return said
}
