package solve

import (
	"slices"

	"toolpact/internal/data/value"
)

// known is what searches of the same schemas need to work out only once.
type known struct {
	guards map[goal]guard
	unions map[goal]union
}

func newKnown() *known { return &known{map[goal]guard{}, map[goal]union{}} }

func (k *known) guard(g goal) guard {
	g.holds = true
	found, isKnown := k.guards[g]
	if !isKnown {
		found = guardOf(g.in, g.node)
		k.guards[g] = found
	}
	return found
}

// union is what spares a search from holding each branch against each other.
type union struct {
	// isAny is set where meeting some branch is enough: in anyOf, and in a oneOf whose branches cannot overlap.
	isAny bool
	// constants is set where the union is only a list of values.
	constants []*value.Value
}

func (k *known) unionOf(g goal, m value.Member) union {
	key := g.part(m.Value, true)
	u, isKnown := k.unions[key]
	if !isKnown {
		u.constants = constantsIn(g, m.Value.Items())
		u.isAny = m.Key == "anyOf" || u.constants != nil || distinguish(g.in, m.Value.Items()) != nil
		k.unions[key] = u
	}
	return u
}

// constantsIn returns the strings or whole numbers that branches list, if that is all that they do and none is listed twice.
func constantsIn(g goal, branches []*value.Value) (constants []*value.Value) {
	seen := map[string]bool{}
	for _, branch := range branches {
		listed, types := listedIn(g.in, branch), branch.Get("type")
		asksMore := func(key string) bool {
			return key != "type" && key != "const" && key != "enum" && g.in.Asserts(branch, key)
		}
		if listed == nil || slices.ContainsFunc(branch.Keys(), asksMore) || branch.Pick("const", "enum").Len() > 1 {
			return nil
		}
		for _, v := range listed {
			spelling := v.String()
			if v.IsInteger() {
				spelling = v.Rat().String()
			}
			if seen[spelling] || v.Kind() != value.String && !v.IsInteger() || types != nil && !slices.ContainsFunc(types.Texts(), v.HasType) {
				return nil
			}
			constants, seen[spelling] = append(constants, v), true
		}
	}
	return slices.Clip(constants)
}

func (k *known) waysToMeet(g goal, m value.Member) (ways choice) {
	if k.unionOf(g, m).isAny {
		return eachAlone(parts(g, m.Value.Items(), true))
	}
	for i := range m.Value.Items() {
		branches := parts(g, m.Value.Items(), false)
		branches[i].holds = true
		ways = append(ways, way{goals: branches})
	}
	return ways
}

func (k *known) waysToMiss(g goal, m value.Member) choice {
	u, branches := k.unionOf(g, m), m.Value.Items()
	if u.constants != nil {
		return choice{{narrow: func(sh *shape) { sh.excluded = push(sh.excluded, u.constants...) }}}
	}
	ways := choice{{goals: parts(g, branches, false)}}
	for i := 0; !u.isAny && i < len(branches); i++ {
		for _, second := range branches[:i] {
			ways = append(ways, way{goals: []goal{g.part(branches[i], true), g.part(second, true)}})
		}
	}
	return ways
}
