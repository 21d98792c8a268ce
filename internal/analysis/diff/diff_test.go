package diff

import (
	"testing"

	"toolpact/internal/data/source"
	"toolpact/internal/spec/contract"
)

func toolWith(inputSchema string) *contract.Contract {
	f, err := source.Parse("tools.yaml", "name: t\ninputSchema: "+inputSchema)
	if err != nil {
		return nil
	}
	c, err := contract.Read(f)
	if err != nil || len(c.Tools) != 1 {
		return nil
	}
	return c
}

func FuzzEveryWitnessIsTrue(f *testing.F) {
	seeds := []string{
		`{properties: {a: {type: integer, maximum: 9}, b: {items: {enum: [x, y]}, uniqueItems: true}}, required: [a]}`,
		`{properties: {a: {$ref: "#/$defs/a"}}, $defs: {a: {properties: {next: {$ref: "#/$defs/a"}, z: {default: 1}}}}}`,
		`{oneOf: [{properties: {k: {const: 1}, a: {pattern: "^a+$"}}}, {allOf: [{properties: {k: {enum: [2, 3]}}}], additionalProperties: false}]}`,
	}
	for i, seed := range seeds {
		f.Add(seed, seeds[(i+1)%len(seeds)])
	}
	f.Fuzz(func(t *testing.T, was, is string) {
		before, after := toolWith(was), toolWith(is)
		if before == nil || after == nil {
			return
		}
		for _, c := range Contracts(before, after, Options{}).Changes {
			if c.Witness == nil || c.NewTool != "" || c.Kind == "tool-removed" || c.Kind == "tool-refused" {
				continue
			}
			oldViolations, _ := before.Tools[0].Schema.Validate(c.Witness)
			if newViolations, _ := after.Tools[0].Schema.Validate(c.Witness); oldViolations != nil || newViolations == nil {
				t.Errorf("%s is no witness of: %s", c.Witness, c.Message)
			}
		}
	})
}
