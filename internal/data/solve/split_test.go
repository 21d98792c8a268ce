package solve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"toolpact/internal/data/value"
)

// structured returns two schemas of one outline, which differ at some of its leaves.
func (g generator) structured(depth int) (was, is string) {
	if depth == 0 {
		was = g.schema(1).String()
		return was, g.pick(was, g.schema(1).String())
	}
	outlines := []string{
		`{"anyOf":[{"type":"object","properties":{"a":%s}},{"type":"array","items":%s},{"type":"null"}]}`,
		`{"type":"object","oneOf":[{"type":"object","required":["a"],"properties":{"a":{"const":1},"b":%s}},` +
			`{"type":"object","required":["a"],"properties":{"a":{"enum":[0,2]},"b":%s}}]}`,
		`{"properties":{"a":%s},"additionalProperties":%s}`, `{"properties":{"a":%s,"b":%s},"additionalProperties":false}`,
		`{"patternProperties":{"^b":%s},"additionalProperties":%s}`,
		`{"allOf":[{"properties":{"a":%s}}],"properties":{"b":%s},"unevaluatedProperties":false}`,
		`{"properties":{"a":%s},"unevaluatedProperties":%s}`,
		`{"prefixItems":[%s],"items":%s}`, `{"allOf":[%s,%s]}`, `{"anyOf":[%s,%s]}`,
	}
	outline := g.pick(outlines...)
	firstWas, firstIs := g.structured(depth - 1)
	secondWas, secondIs := g.structured(g.IntN(depth))
	return fmt.Sprintf(outline, firstWas, secondWas), fmt.Sprintf(g.pick(outline, outline, g.pick(outlines...)), firstIs, secondIs)
}

// Of the values that the old schema accepts, the rules must refuse just those that the new one does.
func TestRulesMeanWhatTheSchemaDoes(t *testing.T) {
	refusals := 0
	for seed := range uint64(400) {
		g := generator{rand.New(rand.NewPCG(seed, 2))}
		was, is := g.structured(1 + g.IntN(2))
		before, after := tool(value.MustParse(was)), tool(value.MustParse(is))
		s := newSplitter(before, after, false)
		roots := []*value.Value{before.Root}
		s.split(after.Root, place{sure: roots, possible: roots, guard: anyValue})
		rules := s.compiled()
		for range 100 {
			call := value.MustParse(`{"x":` + g.value(3) + "}")
			if !accepts(t, before, call) {
				continue
			}
			refused := slices.ContainsFunc(rules, func(r rule) bool {
				violations, err := r.goal.in.ValidatePart(r.goal.node, call)
				if err != nil {
					t.Fatalf("seed %d: %s: %v", seed, r.goal.node, err)
				}
				return violations != nil
			})
			if refused == accepts(t, after, call) {
				t.Fatalf("seed %d: the rules refuse %s: %t\nbefore %s\nafter  %s", seed, call, refused, was, is)
			}
			if refused {
				refusals++
			}
		}
	}
	if refusals < 1000 {
		t.Errorf("only %d values were refused, which shows too little", refusals)
	}
}
