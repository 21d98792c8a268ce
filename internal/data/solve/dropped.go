package solve

import (
	"cmp"
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// A result that loses an optional field still fits the old schema, and yet callers no longer get the field.

// isDropped reports whether the new output schema, which says f of some object, no longer lists a field.
func (s *splitter) isDropped(f facets, key string) bool {
	return s.results && !slices.ContainsFunc(f.possible, func(facet *value.Value) bool {
		listed := facet.Get("properties").Get(key)
		return listed != nil && !listed.IsFalse()
	})
}

// askStillListed adds a rule that any such object without the field breaks.
func (s *splitter) askStillListed(key string, at place) {
	r := requiring(key, at, 0)
	r.at.trail = push(at.trail, "lists")
	r.dropped = true
	s.rules = append(s.rules, r)
}

// isOnlyNull reports whether a part of the result that could be null, or something, is now never anything.
func (s *splitter) isOnlyNull(node *value.Value, at place) bool {
	if !s.results {
		return false
	}
	could := guardOf(s.taker, node).kinds & at.guard.kinds
	return could&nulls != 0 && could != nulls && s.facetsAt(at.only(everyKind&^nulls)).empty
}

// askStillGiven adds a rule that null breaks.
func (s *splitter) askStillGiven(at place) {
	s.rules = append(s.rules, rule{at: at, node: keyword("not", keyword("type", value.Str("null"))), dropped: true})
}

// findDropped looks for dropped fields in the branches of a union that cannot be split.
func (s *splitter) findDropped(nodes []*value.Value, at place) {
	asked := s.taker.Facets(nodes...)
	v := visit{asked: cmp.Or(asked...)}
	s.visits[v]++
	if asked == nil || slices.Contains(at.within, v) || s.visits[v] > mostVisits {
		return
	}
	at.within = push(at.within, v)
	if f := s.facetsAt(at.only(objects)); !f.empty {
		for _, key := range schema.PropertiesOf(asked).Keys() {
			if s.isDropped(f, key) {
				s.askStillListed(key, at)
				continue
			}
			var inner []*value.Value
			for _, facet := range asked {
				inner = append(inner, facet.At("properties", key))
			}
			s.findDropped(inner, s.atKey(at, f, key))
		}
	}
	if f := s.facetsAt(at.only(arrays)); !f.empty {
		for _, items := range allItemRules(s.taker, asked...) {
			s.findDropped([]*value.Value{items.goal.node}, s.atItems(at, f, items))
		}
	}
}
