package runs

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// Entry is one line of a run's ledger: a step, and what the executor made of it.
type Entry struct {
	Step
	Number int // in the ledger, from 1
	Effect string
	Input  *value.Value // Args, under the effect's names
	Read   bool
	Silent bool
	// Undeclared are the arguments that the tool does not list, and so ignores.
	Undeclared []value.Path
	Agreement  Agreement
	// Before and After lack what the target cannot observe.
	Before, After domain.World
}

// Agreement says how a recorded outcome stands to the domain's.
type Agreement int8

// The agreements. A step with no recorded outcome, or that the contract refuses, is not compared.
const (
	NotCompared Agreement = iota
	Agrees
	Differs
)

// Changed reports whether the step changed the state.
func (e *Entry) Changed() bool { return !value.Equal(e.Before.State, e.After.State) }

// RefusedByContract reports whether the call was turned away before anything answered it.
func (e *Entry) RefusedByContract() bool {
	return slices.Contains([]string{UnknownTool, ToolUnavailable, PersonOnly, domain.InvalidInput}, e.Code())
}

// Ending is what a live site showed at the end of a run, beside its page assertions.
type Ending struct {
	State *value.Value `json:"state,omitzero"`
	Route string       `json:"route,omitempty"`
	Tools []string     `json:"tools"`
}
