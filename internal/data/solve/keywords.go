package solve

import (
	"math"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// takeIn narrows sh by a goal that holds, and returns the goals and choices
// that follow from it. A keyword left out here only leaves the shape wider.
func (s *solver) takeIn(g goal, sh *shape) (goals []goal, choices []choice) {
	if g.node.IsFalse() {
		sh.kinds = 0
	}
	for _, m := range g.node.Members() {
		if !g.in.Asserts(g.node, m.Key) {
			continue
		}
		if limit, ok := limits[m.Key]; ok {
			limit.keep(sh, m.Value)
		}
		switch v := m.Value; m.Key {
		case "type":
			sh.kinds &= kindsOf(v)
		case "enum":
			sh.listed = append([]*value.Value{}, v.Items()...)
		case "const":
			sh.listed = []*value.Value{v}
		case "format":
			if isAsserted(v) {
				sh.formats = push(sh.formats, v.Str())
			}
		case "required":
			sh.present = push(sh.present, v.Texts()...)
		case "uniqueItems":
			sh.unique = sh.unique || v.IsTrue()
		case "prefixItems", "items", "additionalItems":
			sh.items = push(sh.items, itemRules(g, m.Key)...)
		case "contains":
			if g.node.Get("minContains") == nil {
				sh.someItems = push(sh.someItems, itemRule{0, math.MaxInt, g.part(v, true)})
			}
		case "$ref":
			if target := g.in.Resolve(v.Str()); target != nil {
				goals = append(goals, g.part(target, true))
			}
		case "allOf":
			goals = append(goals, parts(g, v.Items(), true)...)
		case "not":
			goals = append(goals, g.part(v, false))
		case "anyOf", "oneOf":
			if constants := s.unionOf(g, m).constants; constants != nil {
				sh.listed = constants
			} else {
				choices = append(choices, s.waysToMeet(g, m))
			}
		case "if":
			choices = append(choices, conditional(g, true))
		case "dependentRequired", "dependentSchemas", "dependencies":
			for _, entry := range v.Members() {
				choices = append(choices, choice{
					{narrow: func(sh *shape) { sh.absent = push(sh.absent, entry.Key) }},
					withKey(entry.Key, dependent(g, entry.Value, true)),
				})
			}
		}
	}
	return goals, choices
}

// waysToBreak lists every way in which a value of the shape could fail g. A
// keyword with no case here gets a way that narrows nothing.
func (s *solver) waysToBreak(g goal, known shape) (ways choice) {
	if g.node.IsFalse() {
		return choice{{}}
	}
	only := func(kind kinds, narrow func(*shape)) {
		ways = append(ways, way{narrow: func(sh *shape) { sh.kinds &= kind; narrow(sh) }})
	}
	for _, m := range g.node.Members() {
		if !g.in.Asserts(g.node, m.Key) || known.impliesKeyword(g, m.Key) {
			continue
		}
		switch v := m.Value; m.Key {
		case "then", "else": // with "if"
		case "type":
			only(^kindsOf(v), func(*shape) {})
		case "enum":
			only(everyKind, func(sh *shape) { sh.excluded = push(sh.excluded, v.Items()...) })
		case "const":
			only(everyKind, func(sh *shape) { sh.excluded = push(sh.excluded, v) })
		case "format":
			if isAsserted(v) {
				only(texts, func(sh *shape) { sh.otherFormats = push(sh.otherFormats, v.Str()) })
			}
		case "required":
			present := setOf(known.present)
			for _, key := range v.Texts() {
				if !present[key] {
					only(objects, func(sh *shape) { sh.absent = push(sh.absent, key) })
				}
			}
		case "uniqueItems":
			if v.IsTrue() {
				only(arrays, func(sh *shape) { sh.repeated = true; sh.count.atLeast(2) })
			}
		case "prefixItems", "items", "additionalItems":
			for _, rule := range itemRules(g, m.Key) {
				rule.goal.holds = false
				only(arrays, func(sh *shape) { sh.someItems = push(sh.someItems, rule) })
			}
		case "contains":
			only(arrays, func(sh *shape) {
				if g.node.Get("minContains") == nil {
					sh.items = push(sh.items, itemRule{0, math.MaxInt, g.part(v, false)})
				}
			})
		case "properties":
			for _, p := range v.Members() {
				if (shape{goals: known.goalsFor(p.Key)}).implies(g.part(p.Value, false)) {
					continue
				}
				only(objects, func(sh *shape) {
					sh.present, sh.keys = push(sh.present, p.Key), push(sh.keys, keyRule{p.Key, g.part(p.Value, false)})
				})
			}
		case "additionalProperties", "patternProperties", "propertyNames", unevaluated:
			ways = append(ways, waysToBreakKeys(g, m)...)
		default:
			if limit, ok := limits[m.Key]; ok {
				only(limit.kind, func(sh *shape) { limit.breach(sh, v) })
			} else {
				ways = append(ways, s.waysToBreakLogic(g, m)...)
			}
		}
	}
	return ways
}

func (s *solver) waysToBreakLogic(g goal, m value.Member) (ways choice) {
	switch v := m.Value; m.Key {
	case "$ref":
		if target := g.in.Resolve(v.Str()); target != nil {
			return choice{{goals: []goal{g.part(target, false)}}}
		}
	case "allOf":
		return eachAlone(parts(g, v.Items(), false))
	case "not":
		return choice{{goals: []goal{g.part(v, true)}}}
	case "anyOf", "oneOf":
		return s.waysToMiss(g, m)
	case "if":
		return conditional(g, false)
	case "dependentRequired", "dependentSchemas", "dependencies":
		for _, entry := range v.Members() {
			ways = append(ways, withKey(entry.Key, dependent(g, entry.Value, false)))
		}
		return ways
	}
	return choice{{}}
}

func parts(g goal, nodes []*value.Value, holds bool) []goal {
	goals := make([]goal, len(nodes))
	for i, node := range nodes {
		goals[i] = g.part(node, holds)
	}
	return goals
}

func eachAlone(goals []goal) choice {
	ways := make(choice, len(goals))
	for i := range goals {
		ways[i].goals = goals[i : i+1]
	}
	return ways
}

func conditional(g goal, holds bool) choice {
	test := g.node.Get("if")
	return choice{
		{goals: []goal{g.part(test, false), g.part(g.node.Get("else").Or(value.True), holds)}},
		{goals: []goal{g.part(test, true), g.part(g.node.Get("then").Or(value.True), holds)}},
	}
}

func dependent(g goal, consequence *value.Value, holds bool) goal {
	if consequence.Kind() == value.Array {
		return ask("required", consequence, holds)
	}
	return g.part(consequence, holds)
}

func withKey(key string, g goal) way {
	return way{func(sh *shape) { sh.kinds &= objects; sh.present = push(sh.present, key) }, []goal{g}}
}

// itemRules reads one of the keywords that give items their schemas, in either draft's spelling.
func itemRules(g goal, name string) (rules []itemRule) {
	tupleKeyword, restKeyword := "prefixItems", "items"
	if g.in.Draft < schema.Draft2020 && g.node.Get("items").Kind() == value.Array {
		tupleKeyword, restKeyword = "items", "additionalItems"
	}
	var tuple []*value.Value
	if g.in.Asserts(g.node, tupleKeyword) {
		tuple = g.node.Get(tupleKeyword).Items()
	}
	switch name {
	case tupleKeyword:
		for i, node := range tuple {
			rules = append(rules, itemRule{i, i + 1, g.part(node, true)})
		}
	case restKeyword:
		rules = append(rules, itemRule{len(tuple), math.MaxInt, g.part(g.node.Get(name), true)})
	}
	return rules
}

// limit is a keyword that bounds values of one type: how to keep it, and how to breach it.
type limit struct {
	kind         kinds
	keep, breach func(*shape, *value.Value)
}

var limits = map[string]limit{
	"minimum":          {numbers, floor(false), ceiling(true)},
	"exclusiveMinimum": {numbers, floor(true), ceiling(false)},
	"maximum":          {numbers, ceiling(false), floor(true)},
	"exclusiveMaximum": {numbers, ceiling(true), floor(false)},
	"multipleOf": {numbers,
		func(sh *shape, v *value.Value) { sh.multiples = push(sh.multiples, v.Rat()) },
		func(sh *shape, v *value.Value) { sh.offStride = push(sh.offStride, v.Rat()) }},
	"pattern": {texts,
		func(sh *shape, v *value.Value) { sh.match = pushPattern(sh.match, v.Str()) },
		func(sh *shape, v *value.Value) { sh.avoid = pushPattern(sh.avoid, v.Str()) }},
	"minLength": fewest(texts), "maxLength": most(texts),
	"minItems": fewest(arrays), "maxItems": most(arrays),
	"minProperties": fewest(objects), "maxProperties": most(objects),
}

func floor(open bool) func(*shape, *value.Value) {
	return func(sh *shape, v *value.Value) { sh.low.tighten(v.Rat(), open, 1) }
}

func ceiling(open bool) func(*shape, *value.Value) {
	return func(sh *shape, v *value.Value) { sh.high.tighten(v.Rat(), open, -1) }
}

func fewest(kind kinds) limit {
	return limit{kind,
		func(sh *shape, v *value.Value) { sh.span(kind).atLeast(v.Int()) },
		func(sh *shape, v *value.Value) { sh.span(kind).atMost(v.Int() - 1) }}
}

func most(kind kinds) limit {
	return limit{kind,
		func(sh *shape, v *value.Value) { sh.span(kind).atMost(v.Int()) },
		func(sh *shape, v *value.Value) { sh.span(kind).atLeast(v.Int() + 1) }}
}

func (sh *shape) span(kind kinds) *span {
	switch kind {
	case texts:
		return &sh.length
	case arrays:
		return &sh.count
	}
	return &sh.size
}

func pushPattern(patterns []*pattern.Pattern, source string) []*pattern.Pattern {
	if p, err := pattern.Compile(source); err == nil {
		return push(patterns, p)
	}
	return patterns
}
