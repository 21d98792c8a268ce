package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"toolpact/internal/data/value"
)

func TestValidate(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	for _, c := range [][3]string{
		{`{"required":["b","a"],"additionalProperties":false}`, `{"z":1}`, "a is required; b is required; z is not a known parameter"},
		{`{"prefixItems":[{"type":"string"}],"items":false}`, `[1]`, "[0] must be of type string, not 1"},
		{`{` + draft7 + `"items":[{"enum":["a","b"]}]}`, `["c"]`, `[0] must be one of a, b, not "c"`},
		{`{` + draft7 + `"$ref":"#/definitions/a","maximum":1,"definitions":{"a":{}}}`, `2`, ""},
		{`{"$ref":"#/$defs/a","maximum":1.5,"$defs":{"a":{}}}`, `2`, "the input must be at most 1.5, not 2"},
		{`{"enum":["s","m","s"]}`, `"s"`, ""},
		{`{` + draft7 + `"items":{"enum":[1,1.0,"1",null,null]}}`, `[2]`, "[0] must be one of 1, 1, null, not 2"},
		{`{"multipleOf":0.01}`, `19.99`, ""},
		{`{"format":"date"}`, `"2027-02-30"`, `the input must have the format date, not "2027-02-30"`},
		{`{"$schema":"https://example.com/mine","properties":{"kids":{"items":{"$ref":"#"}}}}`, `{"kids":[{}]}`, ""},
	} {
		if violations, err := New(value.MustParse(c[0])).Validate(value.MustParse(c[1])); err != nil || Explain(violations) != c[2] {
			t.Errorf("%s on %s: got %q, %v", c[0], c[1], Explain(violations), err)
		}
	}
}

func TestSchemasThatCannotCheck(t *testing.T) {
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, `"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]},`, i, i+1)
	}
	for root, want := range map[string]string{
		`{"$ref":"#"}`: "back to itself", `{"$ref":"file:///open.json"}`: "outside the schema", `{"$ref":"other.json#/a"}`: "outside the schema",
		`{"properties":{"a":{"$id":"https://example.com/a","$ref":"file:///open.json"}}}`: "open.json",
		`{"$ref":"#/$defs/d0","$defs":{` + doubling.String() + `"d40":{}}}`:               "expand to more than",
		`{"items":[{}]}`: "prefixItems", `{"pattern":"("}`: "does not compile",
	} {
		if _, err := New(value.MustParse(root)).Validate(value.EmptyObject); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", root, err, want)
		}
	}
}

// Lint calls its findings certain, so FormFaults must refuse just what the metaschema does.
func TestFormFaultsAgreeWithTheMetaschema(t *testing.T) {
	metaschema := jsonschema.NewCompiler().MustCompile("https://json-schema.org/draft/2020-12/schema")
	operands := strings.Fields(`null true 0 2 -1 1.5 "string" [] ["string"] ["string","string"] [1] [{}] {} {"a":{}} {"a":["b"]} {"a":1}`)
	for _, keyword := range Keywords() {
		// The first is for metaschemas, and the second is no keyword of 2020-12.
		for i := 0; i < len(operands) && keyword != "$vocabulary" && keyword != "additionalItems"; i++ {
			s, faulty := New(value.MustParse(fmt.Sprintf(`{%q:%s}`, keyword, operands[i]))), false
			s.Walk(func(n *Node) { faulty = faulty || s.FormFaults(n) != nil })
			if refused := metaschema.Validate(s.Root.Any()) != nil; refused != faulty {
				t.Errorf("%s: the metaschema refuses it: %t", s.Root, refused)
			}
		}
	}
}
