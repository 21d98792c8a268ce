// Package declared reads a domain that a user has written as YAML, with CEL for its expressions.
package declared

import (
	"cmp"
	"errors"
	"fmt"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// model is a declared domain, compiled.
type model struct {
	constants   constants
	description domain.Description
	start       domain.World
	conditions  map[string]*expression
	effects     map[string]*effect
	file        *source.File
	// state is the starting state as it was written, without the collections of the approval actions.
	state *value.Value
	// takesProposals is set where some effect needs approval.
	takesProposals bool
	// show is nil where the domain declares no view of its own.
	show drawing
}

type effect struct {
	*domain.Effect
	// complete describes the inputs when the effect applies. For a proposal, Effect has no defaults yet.
	complete domain.Effect
	inputs   *schema.Schema
	// apply checks nothing of the input or the phase.
	apply func(*run) (result *value.Value, err error)
}

func (m *model) Describe() *domain.Description { return &m.description }

// Start replaces each top-level field of the declared state that the given one has.
func (m *model) Start(state *value.Value, now string) (domain.World, error) {
	w := m.start
	if now != "" {
		w.Now = now
	}
	for _, field := range state.Members() {
		if w.State.Get(field.Key) == nil && text.Closest(field.Key, w.State.Keys()) != "" {
			return w, fmt.Errorf("the domain's state has no field %q; %s", field.Key, text.Suggest(field.Key, w.State.Keys()))
		}
	}
	w.State = w.State.Merge(state)
	return w, m.checkOnePhase(w)
}

func (m *model) checkOnePhase(w domain.World) error {
	var phases, holding []string
	for _, condition := range m.description.Conditions {
		if !condition.Phase {
			continue
		}
		phases = append(phases, condition.Name)
		if holds, err := m.Holds(condition.Name, w); err != nil {
			return err
		} else if holds {
			holding = append(holding, condition.Name)
		}
	}
	if phases == nil || len(holding) == 1 {
		return nil
	}
	return fmt.Errorf(`exactly one phase must hold, and these do: %s; mend "phases", or move those that overlap to "conditions"`, cmp.Or(text.List(holding), "none"))
}

func (m *model) Holds(condition string, w domain.World) (bool, error) {
	holds, err := m.conditions[condition].holds(&run{World: w})
	if err != nil {
		return false, fmt.Errorf("the condition %s: %w", condition, err)
	}
	return holds, nil
}

func (m *model) Apply(w domain.World, action domain.Action) (domain.Outcome, error) {
	r := &run{World: w, input: action.Input, actor: action.Actor}
	result, err := m.take(action.Effect, r)
	if err == nil && r.State != w.State {
		err = m.checkOnePhase(r.World)
	}
	if _, refused := errors.AsType[*domain.Refusal](err); err != nil && !refused {
		err = fmt.Errorf("the effect %s: %w", action.Effect.Name, err)
	}
	return domain.Outcome{World: r.World, Result: result}, err
}

func (m *model) take(described *domain.Effect, r *run) (*value.Value, error) {
	e := m.effects[described.Name]
	if e.Access == domain.Proposed {
		return m.request(e, r)
	}
	return m.commit(e, r)
}

// commit runs an effect: its phase, its inputs, its guards, and then its changes.
func (m *model) commit(e *effect, r *run) (*value.Value, error) {
	if err := m.checkPhase(e, r.World); err != nil {
		return nil, err
	}
	r.input = e.complete.WithDefaults(r.input)
	if !plainlyFits(e.Inputs, r.input) {
		if err := domain.Validate(e.inputs, r.input); err != nil {
			return nil, err
		}
	}
	return e.apply(r)
}

func (m *model) checkPhase(e *effect, w domain.World) error {
	for _, condition := range e.When {
		if holds, err := m.Holds(condition, w); holds || err != nil {
			return err
		}
	}
	if e.When == nil {
		return nil
	}
	return domain.Refuse(domain.InvalidPhase, "Wait until that holds, or tell the person.", "%s is not allowed now; it needs %s", e.Name, text.List(e.When))
}
