package lint_test

import (
	"strings"
	"testing"

	"toolpact/lint"
)

func TestAFormGetsOnlyAdviceThatItCanFollow(t *testing.T) {
	const form = `name: book_table
description: Books a table at the bistro, and charges the card.
inputSchema:
  type: object
  properties:
    set: {type: string, pattern: '[\p{L}--[a-z]]+'}
    time: {type: string, format: '^[0-2][0-9]:[0-5][0-9]$'}
    slot: {type: string, anyOf: [], enum: []}
    seat: {type: string, anyOf: [{const: ''}, {const: ''}, {const: x}], enum: ['', '', x]}
form: `
	for kind, want := range map[string][]string{
		"manual":     {"tooltitle", "toolparamdescription"},
		"autosubmit": {"remove toolautosubmit", "tooltitle", "toolparamdescription"},
	} {
		report, err := run(form+kind, lint.Config{})
		if err != nil || len(report.Findings) != len(want) {
			t.Fatalf("%s: got %v, %v", kind, report, err)
		}
		for i, f := range report.Findings {
			if !strings.Contains(f.Message, want[i]) {
				t.Errorf("%s: got %s, want %s", kind, f.Message, want[i])
			}
		}
	}
}

func TestRulesOfOnePageKnowPatterns(t *testing.T) {
	for route, shares := range map[string]bool{"/hotel/1": true, "/room/1": false} {
		if fires(t, "name-duplicate", "[{name: a, routes: ['/hotel/:id']}, {name: a, routes: ["+route+"]}]") != shares {
			t.Errorf("name-duplicate is wrong on %s", route)
		}
		many := strings.Repeat("- {name: a, routes: ['/hotel/:id']}\n", 40) + "- {name: b, routes: [" + route + "]}"
		if fires(t, "too-many-tools", many) != shares {
			t.Errorf("too-many-tools is wrong on %s", route)
		}
	}
}
