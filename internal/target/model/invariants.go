package model

import (
	"fmt"

	"toolpact/domain"
	"toolpact/internal/spec/runs"
)

// Transition returns what an invariant sees of a step.
func Transition(e *runs.Entry) domain.Transition {
	return domain.Transition{Before: e.Before.State, State: e.After.State, Actor: e.Actor(), Now: e.After.Now}
}

// Breach says which step of a run on the model is the first to break an invariant, or "".
func Breach(d domain.Domain, ledger []runs.Entry) string {
	invariants := d.Describe().Invariants
	var last domain.Transition
	for i := 0; i < len(ledger) && invariants != nil; i++ {
		e := &ledger[i]
		t := Transition(e)
		if t == last || e.IsByHand() || e.Error != nil && t.State == t.Before {
			continue
		}
		for j := range invariants {
			invariant := &invariants[j]
			if invariant.OfState && t.State == last.State {
				continue
			}
			if holds, err := invariant.Test(t); err != nil {
				return fmt.Sprintf("the domain broke at step %d: %v", e.Number, err)
			} else if !holds {
				return fmt.Sprintf("step %d, %s, breaks the invariant %s", e.Number, e.Name(), invariant.Name)
			}
		}
		last = t
	}
	return ""
}
