package contract

import (
	"testing"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// The verdicts are those of Chromium 156.
func TestAFormIsHeldToWhatItsBrowserEnforces(t *testing.T) {
	for _, row := range []struct{ field, required, takes, refuses string }{
		{`{"type":"string"}`, ``, `["", "a", 3, true]`, `[null, [], {}]`},
		{`{"type":"string"}`, `"x"`, `["a", 0]`, `[""]`},
		{`{"type":"string","pattern":"[0-9]{5}"}`, ``, `["", "12345", 12345]`, `["123456", true]`},
		{`{"type":"string","pattern":"[0-9]{5}"}`, `"x"`, `["12345"]`, `[""]`},
		{`{"type":"string","pattern":"[\\p{L}--[a-z]]+"}`, ``, `["ÉA"]`, `["Éa"]`},
		{`{"type":"string","pattern":"[a-z-]+"}`, ``, `["42"]`, `[]`},
		{`{"type":"string","format":"^([01][0-9]|2[0-3]):[0-5][0-9]$"}`, ``, `["", "18:30"]`, `["6pm", 6]`},
		{`{"type":"string","format":"date"}`, ``, `["", "2027-01-02"]`, `["soon", 3]`},
		{`{"type":"string","format":"date"}`, `"x"`, `["2027-01-02"]`, `["", "soon"]`},
		{`{"type":"number","minimum":1,"maximum":5,"multipleOf":1}`, ``, `[3, "3"]`, `["", " 3", "a", 9, 1.5, true]`},
		{`{"type":"boolean"}`, ``, `[false, "TRUE", "0", 3]`, `["", "a", "3", 1.5]`},
		{`{"type":"boolean"}`, `"x"`, `[true, "1", 3]`, `[false, "false", 0]`},
		{`{"type":"string","anyOf":[{"const":"3"},{"const":""}],"enum":["3",""]}`, `"x"`, `["3", 3]`, `["", "a"]`},
		{`{"type":"string","anyOf":[],"enum":[]}`, ``, `[]`, `["", "a"]`},
		{`{"type":"array","items":{"type":"string","enum":["3","a"]},"uniqueItems":true}`, ``, `[[], [3]]`, `["a", ["a","a"]]`},
	} {
		declared := value.MustParse(`{"properties":{"x":` + row.field + `},"required":[` + row.required + `]}`)
		tool := ToolOf(value.MustParse(`{"name":"t","form":"autosubmit"}`).With("inputSchema", declared))
		expect := func(args *value.Value, fits bool) {
			if violations, err := tool.Rules().Validate(args); err != nil || (violations == nil) != fits {
				t.Errorf("%s on %s: got %v, %v", args, declared, violations, err)
			}
		}
		for _, given := range value.MustParse(row.takes).Items() {
			args := value.Obj(value.Field("x", given))
			expect(args, true)
			expect(args.With("extra", given), false)
		}
		for _, given := range value.MustParse(row.refuses).Items() {
			expect(value.Obj(value.Field("x", given)), false)
		}
		if tool.Declaration().Get("inputSchema") != declared {
			t.Error("the declaration has changed")
		}
	}
}

func TestFormAndExposedToAreChecked(t *testing.T) {
	for members, isValid := range map[string]bool{
		"form: manual": true, "form: auto": false, "exposedTo: ['https://a.test', 'http://localhost:1']": true,
		"exposedTo: 'https://a.test'": false, "exposedTo: ['http://a.test']": false, "exposedTo: ['*']": false,
		"exposedTo: ['*'], x-refused: SecurityError": true,
	} {
		f, err := source.Parse("c.yaml", "{toolpact: 1, tools: [{name: t, "+members+"}]}")
		if err == nil {
			_, err = Read(f)
		}
		if (err == nil) != isValid {
			t.Errorf("%s: got %v", members, err)
		}
	}
}
