package solve

import (
	"slices"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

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
	members, answer := s.fill(sh, members)
	if answer != Found {
		return nil, answer
	}
	return sh.confirm(false, value.Obj(members...))
}

// mostAdded is how many made-up keys an object is given, to reach its least size.
const mostAdded = 1000

// fill adds members until there are enough: listed ones first, then others.
func (s *solver) fill(sh shape, members []value.Member) ([]value.Member, Answer) {
	if len(members) >= sh.size.least {
		return members, Found
	}
	failing, taken, mentioned := None, setOf(sh.present), sh.mentioned()
	add := func(key string) bool {
		v, answer := s.solve(sh.goalsFor(key))
		if answer == Found {
			members = append(members, value.Field(key, v))
		} else {
			failing = max(failing, answer)
		}
		return answer == Found
	}
	for _, key := range mentioned {
		if len(members) < sh.size.least && !taken[key] && !slices.Contains(sh.absent, key) && s.mayUse(sh, key) {
			add(key)
		}
	}
	for len(members) < sh.size.least {
		others, answer := s.otherKeys(sh, strayRule{}, mentioned)
		if sh.size.least > mostAdded {
			return nil, Undecided
		} else if !slices.ContainsFunc(others, add) {
			return nil, max(failing, answer)
		}
		mentioned = append(mentioned, members[len(members)-1].Key)
	}
	return members, Found
}

func patternsOf(g goal) (patterns []*pattern.Pattern) {
	for _, source := range g.node.Get("patternProperties").Keys() {
		patterns = pushPattern(patterns, source)
	}
	return patterns
}

// mentioned returns the keys that the shape treats differently from an arbitrary one.
func (sh shape) mentioned() []string {
	var keys, listed []string
	for _, g := range sh.goals {
		for _, facet := range reachOf(g) {
			listed = append(listed, facet.Get("properties").Keys()...)
		}
	}
	seen := map[string]bool{}
	for _, key := range slices.Concat(listed, sh.present, sh.absent) {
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
		if rest := asserted(g.in, g.node, unevaluated); rest != nil && !mayEvaluate(g, key) {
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
	if _, answer := (shape{goals: sh.nameGoals()}).confirm(true, value.Str(key)); answer == None {
		return false
	} else if s.caller == nil || slices.Contains(sh.undeclared, key) {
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
	rest := facet.Get("additionalProperties").Or(facet.Get(unevaluated))
	return rest != nil && !rest.IsFalse() || schema.TakesUnlisted([]*value.Value{facet}, key)
}

// names reports whether a schema speaks of the key, or needs more keys than it lists.
func names(facet *value.Value, key string) bool {
	needs := func(m value.Member) bool { return m.Key == key || slices.Contains(m.Value.Texts(), key) }
	return facet.Get("properties").Get(key) != nil || slices.Contains(facet.Get("required").Texts(), key) ||
		slices.ContainsFunc(facet.Get("dependentRequired").Members(), needs) || slices.ContainsFunc(facet.Get("dependencies").Members(), needs) ||
		facet.Get("minProperties").Int() > facet.Get("properties").Len()
}
