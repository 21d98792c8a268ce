package domain

import (
	"fmt"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Invariant is a named test that must hold after every step that succeeds.
type Invariant struct {
	Name  string
	Holds func(Transition) (bool, error)
	// OfState is set where the test reads neither Before nor Actor, so that once for each state is enough.
	OfState bool
	// Location is where a file declares it.
	Location source.Location
}

// Transition is what an invariant sees of a step.
type Transition struct {
	Before, State *value.Value
	Actor         Actor
	Now           string
}

// Test reports whether the invariant holds. The error is a fault of the domain.
func (i *Invariant) Test(t Transition) (bool, error) {
	holds, err := i.Holds(t)
	if err != nil {
		return false, fmt.Errorf("the invariant %s cannot be tested: %w", i.Name, err)
	}
	return holds, nil
}

// PersonsOwn returns the invariant that no call of an agent changes these fields of the state.
func PersonsOwn(name string, fields ...string) Invariant {
	return Invariant{Name: name, Holds: func(t Transition) (bool, error) {
		return t.Actor == Person || value.Equal(t.Before.Pick(fields...), t.State.Pick(fields...)), nil
	}}
}
