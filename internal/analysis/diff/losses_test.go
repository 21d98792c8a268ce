package diff

import (
	"strings"
	"testing"
)

// failingKinds returns the kinds of the changes that fail the gate.
func failingKinds(r *Report) string {
	var kinds []string
	for i := range r.Changes {
		if r.Changes[i].Fails {
			kinds = append(kinds, r.Changes[i].Kind)
		}
	}
	return strings.Join(kinds, " ")
}

func TestLossesThatNoValidatorSees(t *testing.T) {
	const record = "{type: object, properties: {a: {type: string}}}"
	for _, row := range [][4]string{
		{"inputSchema", "{writeOnly: true}", "{}", "secret-weakened"},
		{"inputSchema", "{items: {format: password}}", "{items: {}}", "secret-weakened"},
		{"inputSchema", "{format: password}", "{writeOnly: true}", ""},
		{"inputSchema", "{properties: {a: {writeOnly: true}}}", "{writeOnly: true, properties: {a: {}}}", ""},
		{"outputSchema", "{type: string}", "{type: string, nullable: true}", "output-widened"},
		{"outputSchema", "{type: [string, 'null']}", "{type: string, nullable: true}", ""},
		{"outputSchema", "{anyOf: [" + record + ", {type: 'null'}]}", "{type: 'null'}", "output-field-removed"},
		{"outputSchema", "{type: [string, 'null']}", "{const: null}", "output-field-removed"},
		{"outputSchema", "{anyOf: [" + record + ", {type: 'null'}]}", record, ""},
	} {
		tool := func(x string) string { return "{name: t, " + row[0] + ": {type: object, properties: {x: " + x + "}}}" }
		if got := failingKinds(Contracts(read(t, tool(row[1])), read(t, tool(row[2])), Options{})); got != row[3] {
			t.Errorf("%s to %s: got %q, want %q", row[1], row[2], got, row[3])
		}
	}
}

func TestARenamedEffectKeepsItsSafeguards(t *testing.T) {
	const promote = "steps: {set: {state.admin: true}}"
	with := func(effect string) string {
		return "{state: {admin: false, n: 0}, effects: {look: {}, " + effect + "}}"
	}
	before := modelled(t, "{name: look}", declare(t, with("old: {by: person, class: terminal, "+promote+"}")))
	for effect, want := range map[string]string{
		promote:                  "authority-weakened effect-weakened",
		"by: person, " + promote: "effect-weakened",
		"by: person, class: terminal, " + promote:                          "",
		"class: terminal, steps: [{add: {state.n: 1}}, {" + promote + "}]": "authority-weakened",
		"steps: {add: {state.n: 1}}":                                       "",
	} {
		after := modelled(t, "{name: look}", declare(t, with("new: {"+effect+"}")))
		if got := failingKinds(Contracts(before, after, Options{})); got != want {
			t.Errorf("%s: got %q, want %q", effect, got, want)
		}
	}
}

func TestARoutesQueryIsNotShown(t *testing.T) {
	r := Contracts(read(t, "{name: t, routes: ['/a?token=hush', /b]}"), read(t, "{name: t, routes: [/b]}"), Options{})
	expect(t, r, "breaking routes-narrowed: the tool is no longer offered on /a?token=...$")
}
