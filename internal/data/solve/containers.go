package solve

import (
	"fmt"
	"math"
	"slices"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

func (s *solver) buildArray(sh shape) (*value.Value, Answer) {
	switch {
	case sh.count.least > sh.count.most || sh.unique && sh.repeated:
		return nil, None
	case len(sh.someItems) > 0:
		return s.placeItem(sh)
	case sh.count.least > longestBuilt:
		return nil, Undecided
	}
	var items []*value.Value
	for i := range sh.count.least {
		if !sh.unique && i > sh.lastDistinctIndex() || sh.repeated && i == 1 {
			items = append(items, items[i-1])
			continue
		}
		var goals []goal
		for _, rule := range sh.items {
			if rule.from <= i && i < rule.to {
				goals = append(goals, rule.goal)
			}
		}
		item, answer := s.solve(goals)
		if answer == Found && sh.unique && value.Contains(items, item) {
			item, answer = s.another(goals, item, items)
		}
		if answer != Found {
			return nil, answer
		}
		items = append(items, item)
	}
	if v, answer := sh.confirm(false, value.List(items...)); answer == Found || len(items) > 0 || sh.count.most == 0 {
		return v, answer
	}
	sh.count.atLeast(1)
	return onlyFound(s.buildArray(sh))
}

// another returns a value that meets the goals as like does, and is none of those taken.
// It proves nothing, since those were only one choice of many.
func (s *solver) another(goals []goal, like *value.Value, taken []*value.Value) (*value.Value, Answer) {
	numbered := []*value.Value{value.Str(fmt.Sprint(like.Str(), len(taken)+1)), value.Str(fmt.Sprint(len(taken) + 1)), value.Int(like.Int() + len(taken))}
	numbered = slices.DeleteFunc(numbered, func(v *value.Value) bool { return v.Kind() != like.Kind() || value.Contains(taken, v) })
	s.steps += len(taken) / 1000
	if v, answer := (shape{goals: goals}).confirm(false, numbered...); answer == Found {
		return v, Found
	}
	s.steps += len(taken) * len(taken) / 8 // each candidate is held against each of them
	return onlyFound(s.solve(push(goals, ask("enum", value.List(taken...), false))))
}

// onlyFound is for a search of a part of the possibilities, which can prove nothing.
func onlyFound(v *value.Value, answer Answer) (*value.Value, Answer) {
	if answer != Found {
		return nil, Undecided
	}
	return v, Found
}

// lastDistinctIndex is the index from which all items have the same rules.
func (sh shape) lastDistinctIndex() (last int) {
	for _, rule := range slices.Concat(sh.items, sh.someItems) {
		last = max(last, rule.from)
		if rule.to != math.MaxInt {
			last = max(last, rule.to)
		}
	}
	return last
}

// placeItem turns "some item" into "the item at this index", for each index that could differ.
func (s *solver) placeItem(sh shape) (*value.Value, Answer) {
	rule := sh.someItems[0]
	var indexes []int
	for i := rule.from; i < rule.to && i < sh.lastDistinctIndex()+len(sh.someItems); i++ {
		indexes = append(indexes, i)
	}
	return firstOf(indexes, func(i int) (*value.Value, Answer) {
		placed := sh
		placed.someItems, placed.items = sh.someItems[1:], push(sh.items, itemRule{i, i + 1, rule.goal})
		placed.count.atLeast(i + 1)
		return s.buildArray(placed)
	})
}

func (s *solver) buildObject(sh shape) (*value.Value, Answer) {
	var keys []string
	taken := map[string]bool{}
	for _, key := range sh.present {
		if slices.Contains(sh.absent, key) || !s.mayUse(sh, key) {
			return nil, None
		} else if !taken[key] {
			keys, taken[key] = append(keys, key), true
		}
	}
	if max(len(keys), sh.size.least) > sh.size.most {
		return nil, None
	} else if len(sh.strays) > 0 {
		return s.placeKey(sh)
	}
	// The keys with a goal of their own are the likeliest to prove the shape empty.
	members, overall := make([]value.Member, len(keys)), Found
	for _, constrained := range []bool{true, false} {
		for i, key := range keys {
			if slices.ContainsFunc(sh.keys, func(rule keyRule) bool { return rule.key == key }) != constrained {
				continue
			}
			v, answer := s.solve(sh.goalsFor(key))
			if answer == None {
				return nil, None
			}
			members[i], overall = value.Field(key, v), max(overall, answer)
		}
	}
	if overall != Found {
		return nil, overall
	}
	for _, key := range append(sh.mentioned(), freshKeys(min(sh.size.least, 1000))...) {
		if len(members) < sh.size.least && !taken[key] && !slices.Contains(sh.absent, key) && s.mayUse(sh, key) {
			if v, answer := s.solve(sh.goalsFor(key)); answer == Found {
				taken[key], members = true, append(members, value.Field(key, v))
			}
		}
	}
	return sh.confirm(false, value.Obj(members...))
}

// placeKey turns "some other key" into each key that could differ from the rest.
func (s *solver) placeKey(sh shape) (*value.Value, Answer) {
	rule, exhaustive := sh.strays[0], true
	mentioned := sh.mentioned()
	used := setOf(append(rule.owner.node.Get("properties").Keys(), mentioned...))
	fresh := slices.DeleteFunc(freshKeys(len(used)+1), func(key string) bool { return used[key] })[0]
	keys := push(mentioned, fresh)
	var query pattern.Query
	query.MinLength, query.MaxLength = 1, -1
	if rule.matches != nil {
		query.Match = []*pattern.Pattern{rule.matches}
	} else {
		query.Avoid = patternsOf(rule.owner)
	}
	// With patterns about, one fresh key does not stand for all others.
	for _, g := range push(sh.goals, rule.owner) {
		for _, p := range patternsOf(g) {
			narrower := query
			narrower.Match = push(query.Match, p)
			if key, answer := pattern.Find(narrower); answer == Found {
				keys = append(keys, key)
			}
			exhaustive = false
		}
	}
	v, answer := firstOf(keys, func(key string) (*value.Value, Answer) {
		if !rule.covers(key) {
			return nil, None
		}
		placed := sh
		placed.strays, placed.present, placed.keys = sh.strays[1:], push(sh.present, key), push(sh.keys, keyRule{key, rule.goal})
		placed.undeclared = push(sh.undeclared, key)
		return s.buildObject(placed)
	})
	if !exhaustive {
		return onlyFound(v, answer)
	}
	return v, answer
}

func (r strayRule) covers(key string) bool {
	if r.matches != nil {
		return r.matches.MatchString(key)
	}
	return r.owner.node.Get("properties").Get(key) == nil &&
		!slices.ContainsFunc(patternsOf(r.owner), func(p *pattern.Pattern) bool { return p.MatchString(key) })
}

// FreshKey is the key that a value has where any will do.
const FreshKey = "extra"

func freshKeys(count int) []string {
	keys := []string{FreshKey}
	for i := 2; i <= count; i++ {
		keys = append(keys, fmt.Sprint(FreshKey, i))
	}
	return keys
}

func patternsOf(g goal) (patterns []*pattern.Pattern) {
	for _, source := range g.node.Get("patternProperties").Keys() {
		patterns = pushPattern(patterns, source)
	}
	return patterns
}

// mentioned returns the keys that the shape treats differently from an arbitrary one.
func (sh shape) mentioned() []string {
	var keys []string
	for _, g := range sh.goals {
		if g.holds {
			keys = append(keys, g.node.Get("properties").Keys()...)
		}
	}
	seen := setOf(keys)
	for _, key := range slices.Concat(sh.present, sh.absent) {
		if !seen[key] {
			keys, seen[key] = append(keys, key), true
		}
	}
	return keys
}

func (sh shape) goalsFor(key string) (goals []goal) {
	for _, g := range sh.goals {
		if !g.holds || !g.in.Asserts(g.node, "properties") {
			continue
		}
		before := len(goals)
		if node := g.node.Get("properties").Get(key); node != nil {
			goals = append(goals, g.part(node, true))
		}
		for _, p := range patternsOf(g) {
			if p.MatchString(key) {
				goals = append(goals, g.part(g.node.Get("patternProperties").Get(p.String()), true))
			}
		}
		if rest := g.node.Get("additionalProperties"); rest != nil && len(goals) == before {
			goals = append(goals, g.part(rest, true))
		}
	}
	for _, rule := range sh.keys {
		if rule.key == key {
			goals = append(goals, rule.goal)
		}
	}
	return goals
}

// mayUse reports whether a call could have the key: the caller's schema must name
// it, or be a record, whose keys are the caller's to choose.
func (s *solver) mayUse(sh shape, key string) bool {
	if s.caller == nil || slices.Contains(sh.undeclared, key) {
		return true
	}
	var taken, all []*value.Value
	for _, g := range sh.goals {
		if g.in == s.caller && g.holds {
			taken = append(taken, g.node)
		}
		if g.in == s.caller {
			all = append(all, g.node)
		}
	}
	// An object that lists no keys is a record, except at the top, where it is a tool with no parameters.
	if !slices.ContainsFunc(taken, listsKeys) && !slices.Contains(taken, s.caller.Root) {
		return true
	}
	// A key of another branch of a tagged union is not this call's.
	return slices.ContainsFunc(s.caller.Facets(all...), func(facet *value.Value) bool {
		return (names(facet, key) || invitesUnlisted(facet, key)) &&
			(slices.Contains(taken, facet) || !s.caller.TagsOf(facet).Exclude(s.caller.TagsOf(taken...)))
	})
}

func listsKeys(facet *value.Value) bool {
	return facet.Get("properties").Len() > 0 || facet.Get("patternProperties").Len() > 0
}

// invitesUnlisted reports whether a schema says that the key is welcome, and does not just fail to refuse it.
func invitesUnlisted(facet *value.Value, key string) bool {
	rest := facet.Get("additionalProperties")
	return rest != nil && !rest.IsFalse() || schema.TakesUnlisted([]*value.Value{facet}, key)
}

// names reports whether a schema speaks of the key, or needs more keys than it lists.
func names(facet *value.Value, key string) bool {
	needs := func(m value.Member) bool { return m.Key == key || slices.Contains(m.Value.Texts(), key) }
	return facet.Get("properties").Get(key) != nil || slices.Contains(facet.Get("required").Texts(), key) ||
		slices.ContainsFunc(facet.Get("dependentRequired").Members(), needs) || slices.ContainsFunc(facet.Get("dependencies").Members(), needs) ||
		facet.Get("minProperties").Int() > facet.Get("properties").Len()
}
