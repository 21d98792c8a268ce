package solve

import (
	"fmt"
	"math/rand/v2"
	"slices"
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
		`"multipleOf":` + g.pick("0.5", "2", "3"), `"format":` + g.pick(`"date"`, `"hostname"`, `"uri-reference"`), `"uniqueItems":true`,
		g.pick(`"minLength":`, `"maxLength":`, `"minItems":`, `"maxItems":`, `"minProperties":`, `"maxProperties":`) + g.pick("0", "1", "2"),
		`"pattern":` + g.pick(`"^a"`, `"b"`, `"^[a-z]+$"`, `"\\d$"`, `"^(?!a)"`, `"^(?=.*b)a"`, `"a(?!b)"`, `"^(?!a)b|1"`),
		`"required":` + g.pick(`["a"]`, `["b"]`, `["a","b"]`), `"dependentRequired":{"a":["b"]}`,
	}
	if depth == 0 || g.IntN(2) == 0 {
		return g.pick(leaves...)
	}
	one, two := g.schema(depth-1).String(), g.schema(depth-1).String()
	return g.pick(
		g.pick(`"allOf"`, `"anyOf"`, `"oneOf"`, `"prefixItems"`)+":["+one+","+two+"]",
		g.pick(`"not":`, `"items":`, `"contains":`, `"additionalProperties":`, `"propertyNames":`, `"unevaluatedProperties":`)+one,
		`"properties":{"a":`+one+`,"b":`+two+"}", `"additionalProperties":false`, `"unevaluatedProperties":false`,
		`"patternProperties":{`+g.pick(`"^b":`, `"^[ac]$":`)+one+"}", `"oneOf":[{"const":"a"},{"const":`+g.scalar()+"}]",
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
	if decided < pairs*97/100 {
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
	closed := func(open string) string { return strings.TrimSuffix(open, "}") + `,"unevaluatedProperties":false}` }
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
		{"decimal dropped", `{"type":"string","pattern":"^(?!^[-+.]*$)[+-]?0*\\d*\\.?\\d*$"}`, `{"type":"number"}`, `"111"`},
		{"password rule eased", `{"type":"string","pattern":"^(?=.*\\d)(?=.*[A-Z]).{4,}$"}`, `{"pattern":"^(?=.*\\d).{3,}$"}`, ""},
		{"length added to a format", `{"type":"string","format":"date"}`, `{"maxLength":10}`, ""},
		{"short length added to a format", `{"type":"string","format":"ipv4"}`, `{"maxLength":14}`, `"111.111.111.111"`},
		{"format widened", `{"type":"string","format":"uri"}`, `{"format":"iri-reference"}`, ""},
		{"names limited", `{"type":"object"}`, `{"propertyNames":{"maxLength":5}}`, `{"example":"example"}`},
		{"names widened", `{"type":"object","propertyNames":{"pattern":"^[a-z]+$"}}`, `{"propertyNames":{"pattern":"^\\w+$"}}`, ""},
		{"patterned keys counted", `{"type":"object","patternProperties":{"^x_":{"const":1}},"additionalProperties":false}`, `{"maxProperties":1}`, `{"x_a":1,"x_b":1}`},
		{"listed keys counted", `{"type":"object","properties":{"a":{}},"additionalProperties":false}`, `{"maxProperties":1}`, ""},
		{"closed another way", `{"type":"object","allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"properties":{"a":{}},"additionalProperties":false}`, ""},
		{"date's shape to a date", `{"type":"string","pattern":"^\\d{4}-\\d\\d-\\d\\d$"}`, `{"format":"date"}`, `"9999-99-99"`},
		{"long limit added to a format", `{"type":"string","format":"uri"}`, `{"maxLength":2048}`, `"https://example.com/` + strings.Repeat("a", 2029) + `"`},
		{"closed union widened", closed(union(`,"minimum":1`)), closed(union("")), ""},
		{"record gains a field", `{"type":"object","properties":{"a":{}},"unevaluatedProperties":{"const":1}}`, `{"properties":{"b":{"const":2}}}`, `{"b":1}`},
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

// What is proved of a format rests on its grammars bounding what the validator takes.
func TestGrammarsBoundTheirFormats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("019afzTZPDW+-.:/@%#?{}[] ~_é\n")
	for name, format := range schema.Formats() {
		s := ask("format", value.Str(name), true).in
		if !accepts(t, s, value.Str(format.Example)) || accepts(t, s, value.Str(noFormat)) {
			t.Errorf("format %s: the validator must take %q and refuse nonsense", name, format.Example)
		}
		for range 3000 {
			changed := []rune(format.Example)
			for range 1 + random.IntN(2) {
				at := random.IntN(len(changed))
				changed = slices.Replace(changed, at, at+random.IntN(2), letters[random.IntN(len(letters))])
			}
			text := string(changed[:len(changed)-random.IntN(2)])
			if is := accepts(t, s, value.Str(text)); is && !schema.Whole(format.All).MatchString(text) || !is && schema.Whole(format.Some).MatchString(text) {
				t.Fatalf("format %s: the validator says %t of %q", name, is, text)
			}
		}
	}
}
