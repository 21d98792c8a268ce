package solve

import (
	"cmp"
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// Break is one rule of a schema that values of another fail, or may fail.
type Break struct {
	// Path leads to the value that the rule is about. Any item is "[]", and any other key "*".
	Path value.Path
	// Witness fails the rule, with these Violations. It is nil where the search was undecided.
	Witness    *value.Value
	Violations []schema.Violation
	// Dropped is set where the rule is that a result's field is still listed.
	Dropped bool
	// Held and Asked are what the two schemas say on this point and nothing else, to identify the break.
	Held, Asked *value.Value
	// Pos is the place in the new schema.
	Pos value.Pos
}

// BrokenCalls returns each rule of the new input schema that refuses a call which the old one accepts.
// Calls use only keys that the old schema declares or invites, except to show that an object was closed.
func BrokenCalls(old, updated *schema.Schema) []Break {
	return newSplitter(old, updated, false).breaks(objects)
}

// BrokenResults returns each promise of the old output schema that a result of the new one may break.
// That an object has no further fields is no promise.
func BrokenResults(old, updated *schema.Schema) []Break {
	return newSplitter(updated, schema.New(old.Rewrite(opened)), true).breaks(everyKind)
}

func (s *splitter) breaks(top kinds) (found []Break) {
	roots := []*value.Value{s.giver.Root}
	s.split(s.taker.Root, place{sure: roots, possible: roots, guard: anyValue})
	provable := trusted(None, s.giver, s.taker) == None
	broken := map[visit]bool{}
	for _, r := range s.compiled() {
		if broken[r.repeats] {
			continue
		}
		b, answer := s.try(r, top)
		if answer == Found || answer == Undecided && provable {
			found = append(found, b)
			for _, v := range r.at.within {
				broken[v] = true
			}
		}
	}
	if !provable {
		found = append(found, Break{Held: s.held.of(s.giver.Root), Asked: s.asked.of(s.taker.Root)})
	}
	return found
}

// compiled gives each rule its goal, and puts last those that only repeat a recursive model.
func (s *splitter) compiled() []rule {
	var first, last []rule
	// References need the document that they point into, so such rules share a copy of it.
	var referring []*value.Value
	shared := schema.New(s.taker.Root)
	for _, r := range s.rules {
		node := schema.RewritePart(r.at.wrap(r.node), detached)
		if schema.HasRef(node) {
			referring = append(referring, node)
			r.goal = goal{shared, node, false}
		} else {
			alone := schema.New(node.Merge(s.taker.Root.Pick("$schema")))
			if node.IsFalse() {
				alone = schema.New(node)
			}
			r.goal = goal{alone, alone.Root, false}
		}
		if r.repeats == (visit{}) {
			first = append(first, r)
		} else {
			last = append(last, r)
		}
	}
	shared.Root = shared.Root.With("x-toolpact-rules", value.List(referring...))
	return slices.Concat(first, last)
}

// detached makes a subschema fit to stand beside the one that it was copied from.
func detached(node *value.Value) *value.Value {
	return schema.DistinctEnum(node.Without("$id", "$anchor", "$dynamicAnchor", "$defs", "definitions", "$schema"))
}

func (s *splitter) try(r rule, top kinds) (Break, Answer) {
	searcher := newSolver(s.giver)
	searcher.known = s.known
	witness, answer := searcher.search(shape{kinds: top}, []goal{{s.giver, s.giver.Root, true}, r.goal}, nil)
	if answer == None {
		return Break{}, None
	}
	b := Break{Path: r.at.path, Dropped: r.dropped, Pos: r.pos}
	b.Held = s.held.ofEach(r.held)
	b.Asked = value.List(value.Strings(r.at.trail), s.asked.of(r.node))
	if s.results {
		b.Pos = cmp.Or(r.at.possible...).Pos()
	}
	if answer == Undecided {
		return b, Undecided
	}
	// The rule was cut out of its schema, so the whole has the last word.
	if ofWhole, _ := s.taker.Validate(witness); ofWhole == nil && !r.dropped {
		return b, Undecided
	}
	b.Witness = witness
	b.Violations, _ = r.goal.in.ValidatePart(r.goal.node, witness) // the search has checked it
	if r.unlisted {
		b.Violations = []schema.Violation{schema.Unlisted(b.Violations[0].Path)}
	}
	return b, Found
}
