package solve

import (
	"fmt"
	"slices"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

const unevaluated = "unevaluatedProperties"

// strayRule asks for some key, not known by name, that fails what a schema says of such keys.
type strayRule struct {
	// The key is none of spared's, and fits the patterns and the goals for its name.
	spared       *value.Value
	match, avoid []*pattern.Pattern
	name         []goal
	// goal is for its value.
	goal goal
}

// waysToBreakKeys is waysToBreak for the keywords about keys that a schema does not list.
func waysToBreakKeys(g goal, m value.Member) (ways choice) {
	add := func(rule strayRule) {
		ways = append(ways, way{narrow: func(sh *shape) { sh.kinds &= objects; sh.strays = push(sh.strays, rule) }})
	}
	switch m.Key {
	case "additionalProperties":
		add(strayRule{spared: g.node.Get("properties"), avoid: patternsOf(g), goal: g.part(m.Value, false)})
	case "patternProperties":
		for _, p := range patternsOf(g) {
			add(strayRule{match: []*pattern.Pattern{p}, goal: g.part(m.Value.Get(p.String()), false)})
		}
	case "propertyNames":
		add(strayRule{name: []goal{g.part(m.Value, false)}, goal: g.part(value.True, true)})
	case unevaluated:
		always := conjuncts(g.in, g.node)
		rule := strayRule{spared: schema.PropertiesOf(always), goal: g.part(m.Value, false)}
		for _, facet := range always {
			if rule.avoid = push(rule.avoid, patternsOf(g.part(facet, true))...); facet.Get("additionalProperties") != nil {
				return nil
			}
		}
		add(rule)
	}
	return ways
}

// mayEvaluate reports whether anything beside a schema's unevaluatedProperties could take the key.
func mayEvaluate(g goal, key string) bool {
	return slices.ContainsFunc(g.in.Facets(g.node), func(facet *value.Value) bool {
		return facet.Get("properties").Get(key) != nil || matchesPattern(g.part(facet, true), key) ||
			facet.Pick("additionalProperties", "$dynamicRef", "$recursiveRef").Len() > 0 || facet != g.node && facet.Get(unevaluated) != nil
	})
}

// placeKey turns "some other key" into each key that could differ from the rest.
func (s *solver) placeKey(sh shape) (*value.Value, Answer) {
	rule, mentioned := sh.strays[0], sh.mentioned()
	for _, later := range sh.strays[1:] {
		mentioned = append(mentioned, later.spared.Keys()...)
	}
	others, failing := s.otherKeys(sh, rule, push(mentioned, rule.spared.Keys()...))
	if slices.ContainsFunc(sh.strays[1:], func(later strayRule) bool { return later.name != nil }) {
		failing = Undecided // one key might meet both rules, and the keys tried were not chosen for that
	}
	v, answer := firstOf(push(mentioned, others...), func(key string) (*value.Value, Answer) {
		if !rule.covers(key) {
			return nil, None
		}
		placed := sh
		placed.strays, placed.present, placed.keys = sh.strays[1:], push(sh.present, key), push(sh.keys, keyRule{key, rule.goal})
		placed.undeclared = push(sh.undeclared, key)
		return s.buildObject(placed)
	})
	if answer == Found {
		return v, Found
	}
	return nil, max(answer, failing)
}

func (r strayRule) covers(key string) bool {
	_, answer := shape{goals: r.name}.confirm(true, value.Str(key))
	return answer != None && r.spared.Get(key) == nil && pattern.Query{Match: r.match, Avoid: r.avoid}.Fits(key)
}

// FreshKey is the key that a value has where any will do.
const FreshKey = "extra"

// mostPatterns bounds the patterns whose every combination is tried.
const mostPatterns = 5

// otherKeys returns keys that a rule covers and that are not taken: one for each combination of the patterns that matter.
// The answer is None if there is no other kind of key.
func (s *solver) otherKeys(sh shape, rule strayRule, taken []string) (keys []string, rest Answer) {
	patterns := sh.keyPatterns()
	if rest = None; len(patterns) > mostPatterns {
		patterns, rest = patterns[:mostPatterns], Undecided
	}
	fresh, isTaken := FreshKey, setOf(taken)
	for i := 2; isTaken[fresh]; i++ {
		fresh = fmt.Sprint(FreshKey, i)
	}
	var untaken []goal
	if len(taken) > 0 {
		untaken = []goal{ask("enum", value.Strings(taken), false)}
	}
	for combination := range 1 << len(patterns) {
		name := shape{kinds: texts, match: rule.match, avoid: rule.avoid}.fresh()
		for i, p := range patterns {
			if combination>>i&1 == 1 {
				name.match = push(name.match, p)
			} else {
				name.avoid = push(name.avoid, p)
			}
		}
		goals := push(sh.nameGoals(), rule.name...)
		key, answer := shape{goals: goals}.confirm(false, value.Str(fresh))
		if answer != Found || !name.query(false).Fits(fresh) {
			key, answer = s.expand(name, slices.Concat(goals, name.patternGoals(), untaken), nil)
		}
		if answer == Found {
			keys = append(keys, key.Str())
		} else {
			rest = max(rest, answer)
		}
	}
	return keys, rest
}

// keyPatterns returns the patterns by which the shape treats keys differently.
func (sh shape) keyPatterns() (patterns []*pattern.Pattern) {
	var all []*pattern.Pattern
	for _, g := range sh.goals {
		for _, facet := range reachOf(g) {
			all = append(all, patternsOf(g.part(facet, true))...)
		}
	}
	for _, rule := range sh.strays {
		all = slices.Concat(all, rule.match, rule.avoid)
	}
	for _, p := range all {
		if !slices.Contains(patterns, p) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// reachOf returns the subschemas whose keys and patterns decide what a goal asks of a key.
func reachOf(g goal) []*value.Value {
	switch {
	case !g.holds:
		return nil
	case g.node.Get(unevaluated) != nil:
		return g.in.Facets(g.node)
	}
	return []*value.Value{g.node}
}

// nameGoals returns what every key must meet.
func (sh shape) nameGoals() (goals []goal) {
	for _, g := range sh.goals {
		if names := asserted(g.in, g.node, "propertyNames"); names != nil && g.holds {
			goals = append(goals, g.part(names, true))
		}
	}
	return goals
}

// patternGoals spells the shape's patterns as goals, so that a string is confirmed against them.
func (sh shape) patternGoals() (goals []goal) {
	for i, p := range slices.Concat(sh.match, sh.avoid) {
		goals = append(goals, ask("pattern", value.Str(p.String()), i < len(sh.match)))
	}
	return goals
}
