package solve

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// generator writes schemas and values from the same few parts, so that they often meet.
type generator struct{ *rand.Rand }

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) scalar() string {
	return g.pick("null", "true", "false", "0", "1", "2", "3", "-1", "1.5", "6", `""`, `"a"`, `"ab"`, `"b1"`, `"2027-01-15"`)
}

func (g generator) value(depth int) string {
	var parts []string
	switch kind := g.IntN(4); {
	case depth == 0 || kind < 2:
		return g.scalar()
	case kind == 2:
		for range g.IntN(4) {
			parts = append(parts, g.value(depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for _, key := range []string{"a", "b", "c"} {
		if g.IntN(2) == 0 {
			parts = append(parts, fmt.Sprintf("%q:%s", key, g.value(depth-1)))
		}
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func (g generator) schema(depth int) *value.Value {
	s := value.EmptyObject
	for range 1 + g.IntN(3) {
		s = s.Merge(value.MustParse("{" + g.keyword(depth) + "}"))
	}
	return s
}

func (g generator) keyword(depth int) string {
	leaves := []string{
		`"type":` + g.pick(`"string"`, `"integer"`, `"number"`, `"object"`, `"array"`, `["string","null"]`, `"boolean"`),
		`"enum":[` + g.scalar() + `,"z"]`, `"const":` + g.scalar(),
		g.pick(`"minimum":`, `"maximum":`, `"exclusiveMinimum":`, `"exclusiveMaximum":`) + g.pick("0", "1", "1.5", "3"),
		`"multipleOf":` + g.pick("0.5", "2", "3"), `"format":"date"`, `"uniqueItems":true`,
		g.pick(`"minLength":`, `"maxLength":`, `"minItems":`, `"maxItems":`, `"minProperties":`, `"maxProperties":`) + g.pick("0", "1", "2"),
		`"pattern":` + g.pick(`"^a"`, `"b"`, `"^[a-z]+$"`, `"\\d$"`, `"^(?!a)"`),
		`"required":` + g.pick(`["a"]`, `["b"]`, `["a","b"]`), `"dependentRequired":{"a":["b"]}`,
	}
	if depth == 0 || g.IntN(2) == 0 {
		return g.pick(leaves...)
	}
	one, two := g.schema(depth-1).String(), g.schema(depth-1).String()
	return g.pick(
		g.pick(`"allOf"`, `"anyOf"`, `"oneOf"`, `"prefixItems"`)+":["+one+","+two+"]",
		g.pick(`"not":`, `"items":`, `"contains":`, `"additionalProperties":`, `"propertyNames":`)+one,
		`"properties":{"a":`+one+`,"b":`+two+"}", `"additionalProperties":false`, `"patternProperties":{"^b":`+one+"}",
		`"if":`+one+g.pick(`,"then":`, `,"else":`)+two, `"items":{"$ref":"#/properties/x"}`, `"dependentSchemas":{"a":`+one+"}")
}

func tool(x *value.Value) *schema.Schema {
	return schema.New(value.MustParse(`{"type":"object","required":["x"],"properties":{"x":` + x.String() + "}}"))
}

func accepts(t *testing.T, s *schema.Schema, v *value.Value) bool {
	t.Helper()
	violations, err := s.Validate(v)
	if err != nil {
		t.Fatalf("%s: %v", s.Root, err)
	}
	return violations == nil
}

// checkPair holds one search to the validator, and reports whether it was decided.
func checkPair(t *testing.T, seed uint64) bool {
	t.Helper()
	g := generator{rand.New(rand.NewPCG(seed, 1))}
	x := g.schema(2)
	y := g.schema(2)
	if g.IntN(3) > 0 {
		y = x.Without(x.Keys()[0]).Merge(g.schema(1).Pick(x.Keys()...))
	}
	before, after := tool(x), tool(y)
	witness, answer := newSolver(nil).solve([]goal{{before, before.Root, true}, {after, after.Root, false}})
	if answer == Found && (!accepts(t, before, witness) || accepts(t, after, witness)) {
		t.Fatalf("seed %d: %s is no witness\nbefore %s\nafter  %s", seed, witness, x, y)
	}
	for i := 0; answer == None && i < 150; i++ {
		if call := value.MustParse(`{"x":` + g.value(2) + "}"); accepts(t, before, call) && !accepts(t, after, call) {
			t.Fatalf("seed %d: called safe, but %s breaks\nbefore %s\nafter  %s", seed, call, x, y)
		}
	}
	return answer != Undecided
}

func TestAnswersAgreeWithTheValidator(t *testing.T) {
	const pairs = 1500
	decided := 0
	for seed := range uint64(pairs) {
		if checkPair(t, seed) {
			decided++
		}
	}
	if decided < pairs*9/10 {
		t.Errorf("decided only %d of %d pairs", decided, pairs)
	}
}

func FuzzAnswersAgreeWithTheValidator(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(func(t *testing.T, seed uint64) { checkPair(t, seed) })
}

func TestBrokenCalls(t *testing.T) {
	variant := func(tag, extra string) string {
		return `{"type":"object","required":["kind"],"properties":{"kind":{"const":"` + tag + `"},"n":{"type":"integer"` + extra + `},"s":{"type":"string"}}}`
	}
	union := func(last string) string {
		var branches []string
		for _, tag := range strings.Fields("a b c d e f g h") {
			branches = append(branches, variant(tag, ""))
		}
		return `{"oneOf":[` + strings.Join(branches, ",") + "," + variant("z", last) + "]}"
	}
	tree := func(limit string) string {
		return `{"type":"object","properties":{"name":{"type":"string","maxLength":` + limit + `},"kids":{"type":"array","items":{"$ref":"#/properties/x"}}}}`
	}
	for _, c := range []struct{ name, before, after, want string }{
		{"same integers", `{"type":"integer","minimum":1}`, `{"type":"integer","exclusiveMinimum":0}`, ""},
		{"number to integer", `{"type":"number"}`, `{"type":"integer"}`, "1.5"},
		{"range to list", `{"type":"integer","minimum":1,"maximum":3}`, `{"enum":[3,2,1]}`, ""},
		{"range split in two", `{"type":"number"}`, `{"anyOf":[{"maximum":0},{"minimum":0}]}`, ""},
		{"pattern widened", `{"type":"string","pattern":"^[a-z]+$"}`, `{"pattern":"^[a-z/]+$"}`, ""},
		{"pattern narrowed", `{"type":"string","pattern":"^T-\\d+$"}`, `{"pattern":"^T-\\d{1,3}$"}`, `"T-1111"`},
		{"pattern implies length", `{"type":"string","pattern":"^[A-Z]{3}$"}`, `{"maxLength":3}`, ""},
		{"format added", `{"type":"string"}`, `{"format":"date"}`, `"example"`},
		{"optional key added", `{"type":"object","properties":{"a":{}}}`, `{"properties":{"a":{},"b":{"type":"null"}}}`, ""},
		{"object closed", `{"type":"object"}`, `{"additionalProperties":false}`, `{"extra":"example"}`},
		{"union widened", union(`,"minimum":1`), union(""), ""},
		{"union narrowed", union(""), union(`,"minimum":1`), `{"kind":"z","n":0}`},
		{"recursion widened", tree("3"), tree("4"), ""},
		{"recursion narrowed", tree("4"), tree("3"), `{"name":"exam"}`},
		{"items made unique", `{"type":"array","items":{"type":"boolean"}}`, `{"uniqueItems":true}`, "[true,true]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, b := range BrokenCalls(tool(value.MustParse(c.before)), tool(value.MustParse(c.after))) {
				got = append(got, b.Witness.Get("x").String())
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got the witnesses %q, want %q", got, c.want)
			}
		})
	}
}

func TestFormatExamplesAreAssertedAndValid(t *testing.T) {
	for format, example := range formatExamples {
		s := ask("format", value.Str(format), true).in
		if !accepts(t, s, value.Str(example)) || accepts(t, s, value.Str(noFormat)) {
			t.Errorf("format %s: the validator must take %q and refuse nonsense", format, example)
		}
	}
}
