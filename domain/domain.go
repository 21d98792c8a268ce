// Package domain says what a domain is: a deterministic model of a page, with
// a finite set of effects that are the only way to change its state.
//
// Domains are pure. They do no I/O, read no clock and draw no random numbers.
package domain

import (
	"fmt"
	"slices"
	"sync"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Domain is a description and a reducer. It must be safe for concurrent use.
type Domain interface {
	Describe() *Description
	// Start returns the world that a run begins in. A nil state and an empty
	// clock stand for the domain's own.
	Start(state *value.Value, now string) (World, error)
	// Holds tests one of the described conditions.
	Holds(condition string, w World) (bool, error)
	// Apply runs one of the described effects. The error is a *Refusal, or else a
	// fault of the domain itself, which no run may pass with.
	Apply(w World, action Action) (Outcome, error)
}

// World is all that a page holds and shows at one moment.
type World struct {
	State *value.Value
	View  *value.Value
	Now   string
}

// Actor is who takes a step. The entry point fixes it; no input can name it.
type Actor string

// The actors.
const (
	Agent  Actor = "agent"
	Person Actor = "person"
)

// Action asks for an effect.
type Action struct {
	Actor  Actor
	Effect *Effect
	Input  *value.Value
}

// Outcome is what an effect leaves and answers.
type Outcome struct {
	World
	Result *value.Value
}

// Description is a domain as data, for lint, surface, diff and audit.
type Description struct {
	Name       string
	Effects    []*Effect
	Conditions []Condition
	Invariants []Invariant
	// Limits are the numbers that the domain's tests hold the state against.
	Limits []*value.Value
	// IgnoresView is set where nothing reads the view, so that worlds with one state are alike.
	IgnoresView bool

	indexOnce sync.Once
	byName    map[string]*Effect
}

// Condition is a named test of the world.
type Condition struct {
	Name string
	// Phase marks the conditions of which exactly one holds at any time.
	Phase bool
}

// Class says what an effect does to the state.
type Class string

// The classes. A terminal effect is a write that cannot be undone.
const (
	Read     Class = "read"
	Write    Class = "write"
	Terminal Class = "terminal"
)

// Access says who may ask for an effect.
type Access int

// The kinds of access.
const (
	AgentOnly Access = iota
	PersonOnly
	// Proposed effects apply when a person asks. An agent's call only stages a proposal.
	Proposed
)

// Effect is one thing that a page can do.
type Effect struct {
	Name    string
	Summary string
	Class   Class
	Access  Access
	Inputs  []Input
	// When lists the conditions of which one must hold. Empty is always.
	When []string
	// Untrusted results hold text that users or third parties wrote.
	Untrusted bool
	// Closed effects refuse an input that they do not know. Others never see one.
	Closed bool
	// Clues are by the input's name. A domain need give none.
	Clues map[string]Clues
}

// Input is one named input of an effect.
type Input struct {
	Name     string
	Type     string // a JSON Schema type, or "" for any
	Required bool
	Values   []*value.Value // the fixed set, if there is one
	Default  *value.Value
	// Version marks the input that guards against a write based on a stale read.
	Version bool
	// Schema is the input's JSON Schema, if it has one.
	Schema *value.Value
}

// Effect returns the effect of that name, or nil. Effects must not change after its first use.
func (d *Description) Effect(name string) *Effect {
	d.indexOnce.Do(func() {
		d.byName = make(map[string]*Effect, len(d.Effects))
		for _, e := range d.Effects {
			d.byName[e.Name] = e
		}
	})
	return d.byName[name]
}

// EffectNames returns the effects that actor may ask for.
func (d *Description) EffectNames(actor Actor) (names []string) {
	for _, e := range d.Effects {
		if e.Allows(actor) {
			names = append(names, e.Name)
		}
	}
	return names
}

// ConditionNames returns the name of each condition.
func (d *Description) ConditionNames() (names []string) {
	for _, c := range d.Conditions {
		names = append(names, c.Name)
	}
	return names
}

// Allows reports whether actor may ask for e.
func (e *Effect) Allows(actor Actor) bool {
	return e.Access == Proposed || (e.Access == PersonOnly) == (actor == Person)
}

// Input returns the input of that name, or nil.
func (e *Effect) Input(name string) *Input {
	for i := range e.Inputs {
		if e.Inputs[i].Name == name {
			return &e.Inputs[i]
		}
	}
	return nil
}

// InputNames returns the name of each input.
func (e *Effect) InputNames() (names []string) {
	for _, input := range e.Inputs {
		names = append(names, input.Name)
	}
	return names
}

// WithDefaults returns input with the default of each missing member.
func (e *Effect) WithDefaults(input *value.Value) *value.Value {
	for _, declared := range e.Inputs {
		if declared.Default != nil && input.Get(declared.Name) == nil {
			input = input.With(declared.Name, declared.Default)
		}
	}
	return input
}

// CheckInput refuses input that lacks a required member, or has one of the
// wrong type or outside its set. A contract's schema may be laxer than this.
func (e *Effect) CheckInput(input *value.Value) error {
	for _, declared := range e.Inputs {
		switch v := input.Get(declared.Name); {
		case v == nil && declared.Required:
			return Invalid("%s is required", declared.Name)
		case v == nil:
		case declared.Type != "" && !v.HasType(declared.Type):
			return Invalid("%s must be of type %s, not %s", declared.Name, declared.Type, text.Brief(v))
		case declared.Values != nil && !value.Contains(declared.Values, v):
			return Invalid("%s must be one of %s, not %s", declared.Name, text.List(value.List(declared.Values...).Texts()), text.Brief(v))
		}
	}
	return nil
}

// Refusal is an error that an agent can act on. A refused step changes nothing.
type Refusal struct {
	Code     string `json:"code"`
	Message  string `json:"message"`
	Recovery string `json:"recovery"`
}

func (r *Refusal) Error() string { return r.Code + ": " + r.Message }

// Codes that the executor and several domains share.
const (
	InvalidInput = "INVALID_INPUT"
	InvalidPhase = "INVALID_PHASE"
	NotFound     = "NOT_FOUND"
)

// Refuse returns a Refusal with a formatted message.
func Refuse(code, recovery, format string, args ...any) *Refusal {
	return &Refusal{code, fmt.Sprintf(format, args...), recovery}
}

// Invalid refuses an input.
func Invalid(format string, args ...any) *Refusal {
	return Refuse(InvalidInput, "Correct the input and call again.", format, args...)
}

// fewIDs is the most that a refusal lists. More are a database, whose other records are not the agent's to learn of.
const fewIDs = 20

// Missing refuses an id that names no record, and lists those that do, if they are few.
func Missing(noun, id string, valid []string) *Refusal {
	if len(valid) > fewIDs {
		return Refuse(NotFound, "Check the id, or look it up first.", "there is no %s %q", noun, text.Clip(id, 100))
	} else if len(valid) == 0 {
		return Refuse(NotFound, "Do without it, or create one first.", "there is no %s %q, nor any other", noun, text.Clip(id, 100))
	}
	return Refuse(NotFound, "Call again with a valid id.", "there is no %s %q; the valid ids are %s", noun, text.Clip(id, 100), text.List(valid))
}

// Narrator is a Domain that can tell a step to someone who is not a programmer.
type Narrator interface {
	// Narrate tells of a step that succeeded.
	Narrate(effect string, after Outcome) []Passage
}

// Passage is a sentence, and perhaps a table whose first row is its header.
type Passage struct {
	Text  string     `json:"text"`
	Table [][]string `json:"table,omitempty"`
}

// InputsOf describes the properties of an object's JSON Schema as inputs.
func InputsOf(object *value.Value) (inputs []Input) {
	for _, p := range object.Get("properties").Members() {
		inputs = append(inputs, Input{
			Name: p.Key, Type: p.Value.Get("type").Str(), Values: p.Value.Get("enum").Items(), Default: p.Value.Get("default"),
			Required: slices.Contains(object.Get("required").Texts(), p.Key), Schema: p.Value,
		})
	}
	return inputs
}

// Validate is CheckInput for a domain whose inputs have a JSON Schema.
func Validate(s *schema.Schema, input *value.Value) error {
	violations, err := s.Validate(input)
	if violations != nil {
		return Invalid("%s", schema.Explain(violations))
	}
	return err
}
