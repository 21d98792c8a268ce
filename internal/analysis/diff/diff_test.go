package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolpact/internal/data/source"
	"toolpact/internal/spec/contract"
)

func parseContract(path, content string) (*contract.Contract, error) {
	f, err := source.Parse(path, content)
	if err != nil {
		return nil, err
	}
	return contract.Read(f)
}

func read(t *testing.T, content string) *contract.Contract {
	t.Helper()
	c, err := parseContract("tools.yaml", content)
	if err != nil {
		t.Fatalf("%s: %v", content, err)
	}
	return c
}

func between(t *testing.T, was, is string, accept ...Acceptance) *Report {
	t.Helper()
	return Contracts(read(t, was), read(t, is), Options{Accept: accept})
}

// line spells a change as the tables do.
func line(c Change) string {
	level := string(c.Level)
	if c.Weakened {
		level = "weakened"
	}
	return fmt.Sprintf("%s %s: %s", level, c.Kind, c.Message)
}

// expect checks that the changes are just those wanted, each given by the start of its line.
// One that ends in $ is the whole line.
func expect(t *testing.T, r *Report, want ...string) {
	t.Helper()
	var got []string
	for _, c := range r.Changes {
		got = append(got, line(c)+"$")
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// row is a case of a table: two versions, and their changes a line each.
type row struct{ name, was, is, want string }

func (r row) lines() []string {
	return strings.FieldsFunc(r.want, func(c rune) bool { return c == '\n' || c == '\t' })
}

// runTable puts each version into the layout, at its %s.
func runTable(t *testing.T, layout string, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			expect(t, between(t, fmt.Sprintf(layout, r.was), fmt.Sprintf(layout, r.is)), r.lines()...)
		})
	}
}

func TestThresholds(t *testing.T) {
	changes := map[string]Change{
		"breaking": {Level: Breaking}, "unknown": {Level: Unknown}, "weakened": {Level: Review, Weakened: true},
		"review": {Level: Review}, "safe": {Level: Safe},
	}
	for failOn, failing := range map[Threshold]string{
		"never": "", "breaking": "breaking", "unknown": "breaking unknown", "weakened": "breaking unknown weakened",
		"": "breaking unknown weakened", "review": "breaking unknown weakened review",
	} {
		for name, c := range changes {
			r := &Report{Passed: true}
			r.Add([]Change{c, {Level: Safe}}, Options{FailOn: failOn})
			if want := strings.Contains(failing, name); r.Passed == want || r.Changes[0].Fails != want {
				t.Errorf("failing on %q, a change that is %s: passed is %t", failOn, name, r.Passed)
			}
		}
	}
}

func TestAReportCountsAndPutsTheWorstFirst(t *testing.T) {
	r := &Report{Passed: true}
	r.Add([]Change{{Level: Safe}, {Level: Review, Weakened: true}, {Level: Unknown}}, Options{})
	r.Add([]Change{{Level: Review}, {Level: Breaking, Tool: "t", Kind: "k", From: "d1"}},
		Options{Accept: []Acceptance{{Tool: "t", Kind: "k", From: "d1", Reason: "meant"}}})
	expect(t, r, "breaking", "unknown", "weakened", "review", "safe")
	if want := (Summary{Breaking: 1, Unknown: 1, Review: 2, Safe: 1, Weakened: 1, Accepted: 1}); r.Summary != want || r.Passed {
		t.Errorf("got %+v, passed: %t", r.Summary, r.Passed)
	}
}

func TestChangesPointAtTheirLine(t *testing.T) {
	r := between(t, `{name: t, inputSchema: {properties: {a: {}, b: {pattern: "^(a)\\1"}}}, outputSchema: {properties: {n: {type: integer}}}}`, `
name: t
description: New.
inputSchema:
  properties:
    a: {type: string}
    b: {pattern: "^(a)\\1?"}
outputSchema:
  properties:
    n: {type: number}`)
	got := map[string]int{}
	for _, c := range r.Changes {
		got[c.Kind] = c.Line
	}
	want := map[string]int{"description-changed": 3, "schema-narrowed": 6, "schema-undecided": 7, "output-widened": 10}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// checkWitnesses holds each witness of a schema's break to the validator, and returns how many there were.
func checkWitnesses(t *testing.T, was, is string) (witnesses int) {
	t.Helper()
	before, oldErr := parseContract("tools.yaml", "name: t\ninputSchema: "+was)
	after, newErr := parseContract("tools.yaml", "name: t\ninputSchema: "+is)
	if oldErr != nil || newErr != nil || len(before.Tools) != 1 || len(after.Tools) != 1 {
		return 0
	}
	for _, c := range Contracts(before, after, Options{}).Changes {
		needsOne := slices.Contains([]string{schemaNarrowed, paramRequired, objectClosed}, c.Kind)
		if !needsOne && (c.Kind != paramRemoved || c.Witness == nil) {
			continue
		}
		oldViolations, _ := before.Tools[0].Schema.Validate(c.Witness)
		newViolations, _ := after.Tools[0].Schema.Validate(c.Witness)
		if c.Witness == nil || oldViolations != nil || newViolations == nil {
			t.Errorf("%s is no witness of: %s", c.Witness, c.Message)
		}
		witnesses++
	}
	return witnesses
}

func FuzzEveryWitnessIsTrue(f *testing.F) {
	breaking := map[string]string{
		`{properties: {a: {type: integer, maximum: 9}, b: {items: {enum: [x, y]}, uniqueItems: true}}, required: [a]}`:   `{properties: {a: {maximum: 5}, b: {items: {const: x}}}}`,
		`{properties: {a: {$ref: "#/$defs/a"}}, $defs: {a: {properties: {next: {$ref: "#/$defs/a"}, z: {default: 1}}}}}`: `{properties: {a: {required: [z]}}}`,
		`{oneOf: [{properties: {k: {const: 1}, a: {pattern: "^a+$"}}}, {allOf: [{properties: {k: {enum: [2, 3]}}}]}]}`:   `{additionalProperties: false}`,
	}
	for was, is := range breaking {
		f.Add(was, is)
		f.Add(is, was)
	}
	f.Fuzz(func(t *testing.T, was, is string) {
		if checkWitnesses(t, was, is) == 0 && is != "" && breaking[was] == is {
			t.Error("a known break has no witness")
		}
	})
}
