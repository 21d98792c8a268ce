package diff

import (
	"fmt"
	"testing"
)

func failing(r *Report) (count int) {
	for _, c := range r.Changes {
		if c.Fails {
			count++
		}
	}
	return count
}

// Each row accepts the first change from was to is. The entry is then tried on the change from was to later.
func TestAnEntryCoversOneBreak(t *testing.T) {
	input := func(properties, rest string) string {
		return fmt.Sprintf("{name: t, inputSchema: {properties: {%s}, %s}}", properties, rest)
	}
	output := func(properties string) string { return "{name: t, outputSchema: {properties: {" + properties + "}}}" }
	pets := func(cat, dog string) string {
		return input("x: {oneOf: [{properties: {is: {const: cat}, "+cat+"}}, {properties: {is: {const: dog}, "+dog+"}}]}", "")
	}
	const nine, five, closed = "a: {maximum: 9}, b: {maximum: 9}", "a: {maximum: 5}, b: {maximum: 9}", "additionalProperties: false"
	const ref, def = "a: {not: {$ref: '#/$defs/n'}}", "$defs: {n: {type: integer, minimum: %d}}"
	const pages = "[{name: t, routes: [/a], annotations: {readOnlyHint: %t}}, {name: t, routes: [/b], annotations: {readOnlyHint: %t}}]"
	const bound = "{name: t, effect: e, bind: {k: {const: '%0200d'}}}"
	for _, c := range []struct {
		name, was, is, later string
		failing              int
	}{
		{"unrelated edits", input(nine, ""), input(five, ""), input("a: {maximum: 5, title: A}, b: {maximum: 99}, c: {}", ""), 0},
		{"a second break", input(nine, ""), input(five, ""), input("a: {maximum: 5}, b: {maximum: 5}", ""), 1},
		{"narrowed further", input(nine, ""), input(five, ""), input("a: {maximum: 4}, b: {maximum: 9}", ""), 1},
		{"closed, and a new parameter", input(nine, ""), input(nine, closed), input(nine+", c: {}", closed), 0},
		{"closed, and a parameter lost", input(nine, ""), input(nine, closed), input("a: {maximum: 9}", closed), 1},
		{"another required", input(nine, ""), input(nine, "required: [a]"), input(nine, "required: [a, b]"), 1},
		{"behind a reference", input(ref, fmt.Sprintf(def, 9)), input(ref, fmt.Sprintf(def, 5)), input(ref, fmt.Sprintf(def, 4)), 1},
		{"another branch", pets("n: {}, m: {}", "n: {}"), pets("m: {}", "n: {}"), pets("n: {}, m: {}", ""), 1},
		{"another page", fmt.Sprintf(pages, false, false), fmt.Sprintf(pages, true, false), fmt.Sprintf(pages, true, true), 1},
		{"another long constant", fmt.Sprintf(bound, 1), fmt.Sprintf(bound, 2), fmt.Sprintf(bound, 3), 1},
		{"a result's new field", output("a: {}, b: {}"), output("b: {}"), output("b: {}, c: {}"), 0},
		{"a result's second field", output("a: {}, b: {}"), output("b: {}"), output(""), 1},
		{"a result widened further", output("a: {enum: [x]}"), output("a: {enum: [x, y]}"), output("a: {enum: [x, y, z]}"), 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			first := between(t, c.was, c.is).Changes[0]
			entry := Acceptance{Tool: first.Tool, Kind: first.Kind, From: first.From, Reason: "meant"}
			if r := between(t, c.was, c.is, entry); !first.Fails || !r.Passed {
				t.Errorf("the entry does not accept its own change: %+v", r.Changes)
			}
			if r := between(t, c.was, c.later, entry); failing(r) != c.failing {
				t.Errorf("want %d failing: %+v", c.failing, r.Changes)
			}
			for _, other := range []Acceptance{{Tool: "u", Kind: entry.Kind, From: entry.From, Reason: "x"}, {Tool: entry.Tool, Kind: "other", From: entry.From, Reason: "x"}} {
				if between(t, c.was, c.is, other).Passed {
					t.Errorf("%+v accepts the change", other)
				}
			}
		})
	}
}

// The entries are as the first release printed them. Never work them out anew.
func TestStoredEntriesAcceptWhatTheyDid(t *testing.T) {
	for _, c := range []struct{ was, is, further, kind, from string }{
		{
			`{name: t, inputSchema: {properties: {a: {enum: [x, y, z]}}}}`,
			`{name: t, inputSchema: {properties: {a: {enum: [x, y]}}}}`,
			`{name: t, inputSchema: {properties: {a: {enum: [x]}}}}`,
			"schema-narrowed", "d5454fd0cef3",
		},
		{
			`{name: t, inputSchema: {properties: {a: {}}, required: [a], additionalProperties: false}}`,
			`{name: t, inputSchema: {properties: {b: {}}, required: [b], additionalProperties: false}}`,
			`{name: t, inputSchema: {properties: {c: {}}, required: [c], additionalProperties: false}}`,
			"param-removed", "d28fa947d89e",
		},
		{
			`{name: t, inputSchema: {properties: {a: {anyOf: [{type: object, required: []}, {type: string}]}}}}`,
			`{name: t, inputSchema: {properties: {a: {anyOf: [{type: object, required: [n]}, {type: string}]}}}}`,
			`{name: t, inputSchema: {properties: {a: {anyOf: [{type: object, required: [m]}, {type: string}]}}}}`,
			"schema-narrowed", "d2bd75351928",
		},
		{
			`{name: t, inputSchema: {properties: {a: {pattern: "^(a)\\1"}}}}`,
			`{name: t, inputSchema: {properties: {a: {pattern: "^(a)\\1?"}}}}`,
			`{name: t, inputSchema: {properties: {a: {pattern: "^(a)\\1*"}}}}`,
			"schema-undecided", "df20e55f87a5",
		},
		{
			`{name: t, outputSchema: {required: [a, b]}}`,
			`{name: t, outputSchema: {required: [a]}}`,
			`{name: t, outputSchema: {required: []}}`,
			"output-changed", "de3149cc6815",
		},
		{
			`{name: t, annotations: {destructiveHint: true}}`,
			`{name: t, annotations: {destructiveHint: false}}`,
			`{name: t, annotations: {destructiveHint: false, readOnlyHint: true}}`,
			"hint-changed", "d12b3a7cf0fb",
		},
	} {
		entry := Acceptance{Tool: "t", Kind: c.kind, From: c.from, Reason: "meant"}
		if r := between(t, c.was, c.is, entry); !r.Passed || r.Summary.Accepted == 0 {
			t.Errorf("%s no longer accepts %s: %+v", c.from, c.is, r.Changes)
		}
		if between(t, c.was, c.further, entry).Passed {
			t.Errorf("%s accepts %s", c.from, c.further)
		}
		entry.Kind = "tool-removed"
		if between(t, c.was, c.is, entry).Passed {
			t.Errorf("%s accepts %s under another kind", c.from, c.is)
		}
	}
}

func TestAStoredEntryDoesNotCoverWhatItsBreakHid(t *testing.T) {
	const tool = `{name: t, inputSchema: {properties: {a: {maximum: %d}, b: {pattern: "%s"}}}}`
	r := between(t, fmt.Sprintf(tool, 9, `^(a)\\1`), fmt.Sprintf(tool, 5, `^(a)\\1?`), Acceptance{Tool: "t", Kind: schemaNarrowed, From: "d2f33ff72be1", Reason: "meant"})
	if r.Changes[0].Fails || !r.Changes[1].Fails {
		t.Errorf("got %+v", r.Changes)
	}
}

func TestAnEntryOutlivesANewRoute(t *testing.T) {
	from := func(routes string) string {
		return between(t, "[{name: t, routes: ["+routes+"]}, {name: u}]", "[{name: u}]").Changes[0].From
	}
	if from("/a") != from("/a, /b") {
		t.Error("the digest of a tool with no namesake depends on its routes")
	}
}
