// Package solve finds a value that some JSON Schemas accept and others refuse,
// or proves that there is none.
//
// It is a tableau search. Each keyword, held or broken, narrows a shape, and a
// value is then built to the shape. Shapes may be wider than the schemas, never
// narrower, so "none" is sound; and the validator confirms each value found.
package solve

import (
	"fmt"
	"slices"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// Answer says how a search ended.
type Answer = pattern.Answer

// The answers.
const (
	Found     = pattern.Found
	None      = pattern.None
	Undecided = pattern.Undecided
)

// maxSteps bounds one search, which is exponential at worst.
const maxSteps = 50_000

// fewValues is how many listed values are simply tried, with no search.
const fewValues = 100

// goal asks that a value be accepted, or refused, by one subschema.
type goal struct {
	in    *schema.Schema
	node  *value.Value
	holds bool
}

func (g goal) part(node *value.Value, holds bool) goal { return goal{g.in, node, holds} }

// ask returns a goal for a schema made on the spot.
func ask(keyword string, operand *value.Value, holds bool) goal {
	s := schema.New(value.Obj(value.Field(keyword, operand)))
	return goal{s, s.Root, holds}
}

type solver struct {
	steps int
	// caller, if set, limits objects to the keys that it declares.
	caller *schema.Schema
	open   map[string]bool
	*known
}

func newSolver(caller *schema.Schema) *solver {
	return &solver{caller: caller, open: map[string]bool{}, known: newKnown()}
}

// Example returns a small, plain value that node of s accepts, along with any further schemas.
func Example(s *schema.Schema, node *value.Value, also ...*schema.Schema) (*value.Value, Answer) {
	goals := []goal{{s, node, true}}
	for _, other := range also {
		goals = append(goals, goal{other, other.Root, true})
	}
	v, answer := newSolver(nil).search(shape{kinds: everyKind}, goals, nil)
	return v, trusted(answer, s)
}

// ExampleCall is Example for a tool's arguments, which are always an object.
func ExampleCall(s *schema.Schema) (*value.Value, Answer) {
	v, answer := newSolver(nil).search(shape{kinds: objects}, []goal{{s, s.Root, true}}, nil)
	return v, trusted(answer, s)
}

// trusted withdraws a proof that rests on a reading of the schemas that may not be the validator's.
func trusted(answer Answer, schemas ...*schema.Schema) Answer {
	for _, s := range schemas {
		if answer == None && (s.Draft != schema.Draft7 && s.Draft != schema.Draft2020 || s.HasNestedIDs()) {
			return Undecided
		}
	}
	return answer
}

func (s *solver) search(start shape, goals []goal, choices []choice) (v *value.Value, answer Answer) {
	answer = Undecided // stands if a pattern runs away
	defer pattern.Recover(new(error))
	return s.expand(start.fresh(), goals, choices)
}

func (s *solver) solve(goals []goal) (*value.Value, Answer) {
	// A smallest value never holds a part with the same goals as itself, so a
	// recursive schema needs no second turn.
	keys := make([]string, len(goals))
	for i, g := range goals {
		keys[i] = fmt.Sprintf("%p%t", g.node, g.holds)
	}
	slices.Sort(keys)
	key := fmt.Sprint(slices.Compact(keys))
	if s.open[key] {
		return nil, None
	}
	s.open[key] = true
	defer delete(s.open, key)
	return s.expand(shape{kinds: everyKind}.fresh(), goals, nil)
}

// way is one alternative: a narrower shape, and more goals for the same value.
type way struct {
	narrow func(*shape)
	goals  []goal
}

// choice is met by any one of its ways.
type choice []way

// expand takes in the goals that hold, then the choices, and last the goals
// that fail, when most is known.
func (s *solver) expand(sh shape, pending []goal, choices []choice) (*value.Value, Answer) {
	s.steps++
	if s.steps > maxSteps {
		return nil, Undecided
	}
	var failing []goal
	for pending = slices.Clip(pending); len(pending) > 0; pending = pending[1:] {
		switch g := pending[0]; {
		case slices.Contains(sh.goals, g):
		case !g.holds && isImplication(g):
			sh.goals, pending = push(sh.goals, g), push(pending, g.part(g.node.Get("if"), true), g.part(g.node.Get("then"), false))
		case !g.holds:
			failing = append(failing, g)
		case s.guard(g).excludes(sh.guard()):
			return nil, None
		default:
			sh.goals, sh.tags = push(sh.goals, g), sh.guard().and(s.guard(g)).tags
			more, forks := s.takeIn(g, &sh)
			pending, choices = push(pending, more...), push(choices, forks...)
		}
	}
	failing = slices.DeleteFunc(failing, func(g goal) bool { return s.guard(g).excludes(sh.guard()) }) // those fail anyway
	switch {
	case sh.kinds == 0 || slices.ContainsFunc(failing, sh.implies):
		return nil, None
	case sh.listed != nil && (len(choices) > 0 || len(failing) != 1 || len(sh.listed) < fewValues):
		sh.goals = push(sh.goals, failing...)
		return s.build(sh)
	case len(choices) > 0:
		return s.branch(sh, choices[0], failing, choices[1:])
	case len(failing) == 0:
		return s.build(sh)
	}
	g, ways := failing[0], choice{{}}
	if len(failing) == 1 || !s.excludes(sh, g) {
		ways = s.waysToBreak(g, sh)
	}
	sh.goals = push(sh.goals, g)
	return s.branch(sh, ways, failing[1:], nil)
}

// isImplication reports whether a schema only says that one thing follows from another, so that there is one way to fail it.
func isImplication(g goal) bool {
	return g.node.Len() == 2 && asserted(g.in, g.node, "if") != nil && g.node.Get("then") != nil
}

func (s *solver) branch(sh shape, ways choice, pending []goal, choices []choice) (*value.Value, Answer) {
	return firstOf(ways, func(w way) (*value.Value, Answer) {
		narrowed := sh
		if w.narrow != nil {
			w.narrow(&narrowed)
		}
		return s.expand(narrowed, slices.Concat(w.goals, pending), choices)
	})
}

// excludes reports whether every value of the shape fails g anyway. That spares
// trying each way to break each branch of a tagged union.
func (s *solver) excludes(sh shape, g goal) bool {
	sh.goals = slices.DeleteFunc(slices.Clone(sh.goals), func(g goal) bool { return !g.holds })
	_, answer := s.expand(sh, []goal{g.part(g.node, true)}, nil)
	return answer == None
}

// firstOf returns the first value found. It answers None only if every try does.
func firstOf[T any](options []T, try func(T) (*value.Value, Answer)) (*value.Value, Answer) {
	overall := None
	for _, option := range options {
		switch v, answer := try(option); answer {
		case Found:
			return v, Found
		case Undecided:
			overall = Undecided
		}
	}
	return nil, overall
}

// push appends without writing to an array that another branch shares.
func push[T any](list []T, more ...T) []T { return append(slices.Clip(list), more...) }
