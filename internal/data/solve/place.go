package solve

import (
	"fmt"
	"math"
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// place is a spot within a value, as the splitter walks two schemas side by side.
type place struct {
	path value.Path
	// trail is path, with the branches taken on the way.
	trail []string
	// wrappers turn a rule about this spot into one about the whole value, innermost last.
	wrappers []func(*value.Value) *value.Value
	// sure are the giver's subschemas that a value here meets, and possible those that it may be held to.
	sure, possible []*value.Value
	guard          guard
	within         []visit
}

func (p place) wrap(node *value.Value) *value.Value {
	for _, wrapper := range slices.Backward(p.wrappers) {
		node = wrapper(node)
	}
	return node
}

// below starts a place one step inside p, of which the giver says nothing yet.
func (p place) below(token, step string, wrapper func(*value.Value) *value.Value) place {
	return place{
		path: p.path.To(token), trail: push(p.trail, step), wrappers: push(p.wrappers, wrapper),
		guard: anyValue, within: p.within,
	}
}

// only limits p to values of some types.
func (p place) only(k kinds) place {
	p.guard.kinds &= k
	return p
}

// inBranch limits p to the values that a union's branch is for.
func (p place) inBranch(g guard) place {
	test := g.schema()
	p.guard = p.guard.and(g)
	p.trail = push(p.trail, "if "+test.String())
	p.wrappers = push(p.wrappers, func(node *value.Value) *value.Value {
		return value.Obj(value.Field("if", test), value.Field("then", node))
	})
	return p
}

// facets is what the giver says of a place, through references and the branches that its guard leaves.
type facets struct {
	sure, possible []*value.Value
	// empty is set where the giver has no such value.
	empty bool
}

func (s *splitter) facetsAt(p place) (f facets) {
	open := func(node *value.Value, keyword string) []*value.Value {
		return slices.DeleteFunc(slices.Clone(asserted(s.giver, node, keyword).Items()), func(branch *value.Value) bool {
			return s.giverGuard(branch).excludes(p.guard)
		})
	}
	f.sure = reach(p.sure, func(node *value.Value) []*value.Value {
		f.empty = f.empty || node.IsFalse() || s.giverGuard(node).excludes(p.guard)
		next := alwaysWith(s.giver, node)
		for _, keyword := range []string{"anyOf", "oneOf"} {
			branches := open(node, keyword)
			if len(branches) == 1 {
				next = push(next, branches[0])
			}
			f.empty = f.empty || len(branches) == 0 && asserted(s.giver, node, keyword) != nil
		}
		return next
	})
	f.possible = reach(p.possible, func(node *value.Value) []*value.Value {
		conditional := s.giver.Facets(node.Pick("if", "then", "else", "dependentSchemas", "dependencies"))
		if len(conditional) > 0 {
			conditional = conditional[1:] // the first is the pick itself
		}
		return slices.Concat(alwaysWith(s.giver, node), open(node, "anyOf"), open(node, "oneOf"), conditional)
	})
	return f
}

func (s *splitter) giverGuard(node *value.Value) guard {
	return s.known.guard(goal{s.giver, node, true})
}

// atKey returns the place of one key's value, in an object of which the giver says f.
func (s *splitter) atKey(p place, f facets, key string) place {
	inner := p.below(key, "key "+key, func(node *value.Value) *value.Value {
		return value.Obj(value.Field("properties", value.Obj(value.Field(key, node))))
	})
	schemasOf := func(holders []*value.Value) (nodes []*value.Value) {
		for _, holder := range holders {
			if listed := asserted(s.giver, holder, "properties").Get(key); listed != nil {
				nodes = append(nodes, listed)
			} else {
				nodes = append(nodes, s.restOf(holder)...)
			}
		}
		return nodes
	}
	inner.sure, inner.possible = schemasOf(f.sure), schemasOf(f.possible)
	return inner
}

// restOf returns the giver's schema for every key that holder does not list, if there is just one.
func (s *splitter) restOf(holder *value.Value) []*value.Value {
	if holder.Get("patternProperties") != nil {
		return nil
	}
	return asserted(s.giver, holder, "additionalProperties").AsList()
}

// atOtherKeys returns the place of the values whose keys are neither listed nor matched by a pattern.
func (s *splitter) atOtherKeys(p place, f facets, listed, patterns []string) place {
	anything := func(keys []string) *value.Value {
		var members []value.Member
		for _, key := range keys {
			members = append(members, value.Field(key, value.EmptyObject))
		}
		return value.Obj(members...)
	}
	step := fmt.Sprintf("keys other than %q", slices.Sorted(slices.Values(patterns)))
	inner := p.below("*", step, func(node *value.Value) *value.Value {
		return value.Obj(value.Field("properties", anything(listed)), value.Field("patternProperties", anything(patterns)),
			value.Field("additionalProperties", node))
	})
	for _, holder := range f.sure {
		// A key that no pattern of the taker matches is matched by none of the giver's, if it has no others.
		own := holder.Get("patternProperties").Keys()
		if !slices.ContainsFunc(own, func(source string) bool { return !slices.Contains(patterns, source) }) {
			inner.sure = append(inner.sure, asserted(s.giver, holder, "additionalProperties").AsList()...)
		}
	}
	for _, holder := range f.possible {
		inner.possible = append(inner.possible, holder.Get("additionalProperties").AsList()...)
	}
	return inner
}

var itemKeywords = []string{"prefixItems", "items", "additionalItems"}

func allItemRules(s *schema.Schema, holders ...*value.Value) (rules []itemRule) {
	for _, holder := range holders {
		for _, keyword := range itemKeywords {
			if asserted(s, holder, keyword) != nil {
				rules = append(rules, itemRules(goal{s, holder, true}, keyword)...)
			}
		}
	}
	return rules
}

// atItems returns the place of the items that one of the taker's rules is about.
func (s *splitter) atItems(p place, f facets, items itemRule) place {
	tupleKeyword, restKeyword := "prefixItems", "items"
	if s.taker.Draft < schema.Draft2020 {
		tupleKeyword, restKeyword = "items", "additionalItems"
	}
	isRest := items.to == math.MaxInt
	inner := p.below("[]", fmt.Sprint("items ", items.from, isRest), func(node *value.Value) *value.Value {
		skipped := slices.Repeat([]*value.Value{value.EmptyObject}, items.from)
		switch {
		case !isRest:
			return value.Obj(value.Field(tupleKeyword, value.List(append(skipped, node)...)))
		case items.from == 0:
			return value.Obj(value.Field("items", node))
		}
		return value.Obj(value.Field(tupleKeyword, value.List(skipped...)), value.Field(restKeyword, node))
	})
	for _, given := range allItemRules(s.giver, f.sure...) {
		if given.from <= items.from && items.to <= given.to {
			inner.sure = append(inner.sure, given.goal.node)
		}
	}
	for _, given := range allItemRules(s.giver, f.possible...) {
		if given.from < items.to && items.from < given.to {
			inner.possible = append(inner.possible, given.goal.node)
		}
	}
	return inner
}
