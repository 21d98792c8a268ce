package diff

import (
	"strings"
	"testing"
)

func TestHints(t *testing.T) {
	const weakened, changed = "weakened hint-weakened: ", "review hint-changed: "
	runTable(t, "{name: t, annotations: {%s}}", []row{
		{"becomes read-only", "", "readOnlyHint: true", weakened + "readOnlyHint changed from false to true, so agents"},
		{"becomes read-only, with the hints that go with that", "destructiveHint: true, consequentialHint: true", "readOnlyHint: true, idempotentHint: true",
			weakened + "readOnlyHint changed"},
		{"no longer read-only", "readOnlyHint: true", "", changed},
		{"untrusted lost", "untrustedContentHint: true", "", weakened + "untrustedContentHint"},
		{"untrusted gained", "", "untrustedContentHint: true", changed},
		{"consequential lost", "consequentialHint: true", "consequentialHint: false", weakened + "consequentialHint"},
		{"consequential gained", "", "consequentialHint: true", changed},
		{"defaults spelt out", "", "readOnlyHint: false, destructiveHint: true, openWorldHint: true", ""},
		{"other hints", "idempotentHint: true", "openWorldHint: false", changed + "idempotentHint\n" + changed + "openWorldHint"},
		{"a title", "title: a", "title: b", "review title-changed"},
		{"destructive denied", "destructiveHint: true", "destructiveHint: false", weakened + "destructiveHint changed from true to false"},
		{"its default denied", "", "destructiveHint: false", weakened},
		{"denied of a read", "readOnlyHint: true", "readOnlyHint: true, destructiveHint: false", changed},
		{"destructive gained", "destructiveHint: false", "", changed},
		{"left to MCP's default", "destructiveHint: true", "", changed + "destructiveHint was true"},
		{"left to consequentialHint", "destructiveHint: true, consequentialHint: true", "consequentialHint: true", changed},
		{"deleted with consequentialHint", "destructiveHint: true, consequentialHint: true", "",
			weakened + "destructiveHint\n" + weakened + "consequentialHint"},
		{"a page's only warning", "destructiveHint: true, untrustedContentHint: true", "untrustedContentHint: true", weakened},
	})
	runTable(t, "{toolpact: 1, tools: [{name: t, annotations: {%s}}]}", []row{
		{"deleted from an own contract", "destructiveHint: true", "", weakened},
		{"deleted from a read", "destructiveHint: true, readOnlyHint: true", "readOnlyHint: true", changed},
	})
}

func TestOneTool(t *testing.T) {
	const params = "effect: e, inputSchema: {properties: {a: {}, b: {}}}, "
	const long = "one two three four five six seven eight nine ten "
	runTable(t, "tools: [{name: t, %s}]", []row{
		{"an empty description", "description: ''", "", ""},
		{"a description", "", "description: Goes.", `review description-changed: the description changed from nothing to "Goes."`},
		{"a long description", "description: " + long + "cats", "description: " + long + "cars",
			`review description-changed: the description changed from "…seven eight nine ten cats" to "…seven eight nine ten cars"`},
		{"one long word", "title: ' " + strings.Repeat("a", 30) + "'", "title: ' " + strings.Repeat("a", 31) + "'",
			`review title-changed: the title changed from " a`},
		{"a longer title", "title: Go", "title: Go on", `review title-changed: the title changed from "Go" to "Go on"`},
		{"refused", "", "x-refused: no", "breaking tool-refused"},
		{"still refused", "x-refused: no", "x-refused: never", ""},
		{"silenced", "", "ui: none", "review ui-removed"},
		{"shown", "ui: none", "", ""},
		{"another effect", "effect: a", "effect: b", "breaking effect-changed: the same call now does b, not a"},
		{"an effect named", "", "effect: b", ""},
		{"rebound", params + "bind: {k: a}", params + "bind: {k: b}", strings.Repeat("breaking binding-changed\n", 3)},
		{"bound to a constant", params, params + "bind: {k: {const: 1}}",
			"breaking binding-changed: the effect's input k came from nowhere, and now comes from the constant 1"},
		{"a bound parameter removed", params, "effect: e, inputSchema: {properties: {a: {}}}", "breaking param-removed"},
		{"conditional", "", "availableWhen: [a]", "breaking availability-narrowed: the tool was always offered"},
		{"unconditional", "availableWhen: [a]", "", "review availability-widened: the tool was offered only on a"},
		{"a condition lost", "availableWhen: [a, b]", "availableWhen: [a]", "breaking availability-narrowed: the tool is no longer offered on b"},
		{"a condition gained", "availableWhen: [a]", "availableWhen: [a, b]", "review availability-widened: the tool is now also offered on b"},
		{"conditions reordered", "availableWhen: [a, b]", "availableWhen: [b, a]", ""},
		{"routed", "", "routes: [/a]", "breaking routes-narrowed"},
		{"a route lost", "routes: [/a, /b]", "routes: [/a]", "breaking routes-narrowed: the tool is no longer offered on /b"},
	})
}

func TestPairing(t *testing.T) {
	const shop = "description: Finds the nearest shop that is open."
	const gone, added, renamed = "breaking tool-removed\n", "safe tool-added\n", "breaking tool-renamed: the tool is now called "
	runTable(t, "tools: [%s]", []row{
		{"replaced", "{name: a, description: Pays.}", "{name: b, description: Rates.}", gone + added},
		{"renamed by likeness", "{name: find_shop, " + shop + "}", "{name: find_store, " + shop + "}", renamed + "find_store"},
		{"just alike enough", "{name: a, description: x y z}", "{name: b, description: x y z}", renamed + "b"},
		{"not alike enough", "{name: a, description: x y}", "{name: b, description: x y}", gone + added},
		{"renamed by effect", "{name: a, effect: e}", "{name: b, effect: e}", renamed + "b"},
		{"alike, with other effects", "{name: a, effect: e, " + shop + "}", "{name: b, effect: f, " + shop + "}", gone + added},
		{"alike, and newly bound", "{name: a, " + shop + "}", "{name: b, effect: f, " + shop + "}", renamed + "b"},
		{"the likelier heir", "{name: find_shop, " + shop + "}", "{name: b, " + shop + "}, {name: find_store, " + shop + "}", renamed + "find_store\n" + added},
		{"the effect beats likeness", "{name: a, " + shop + "}", "{name: b, " + shop + "}, {name: c, effect: a}", renamed + "c\nreview description-changed\n" + added},
		{"the likelier of one effect", "{name: a, effect: e, " + shop + "}", "{name: b, effect: e}, {name: c, effect: e, " + shop + "}", renamed + "c\n" + added},
		{"routes split", "{name: t, routes: [/a, /b]}", "{name: t, routes: [/a]}, {name: t, routes: [/b], title: B}", "review title-changed"},
		{"routes merged", "{name: t, routes: [/a]}, {name: t, routes: [/b]}", "{name: t, routes: [/a, /b]}", ""},
		{"moved to another route", "{name: t, routes: [/a]}", "{name: t, routes: [/b]}", "breaking routes-narrowed"},
		{"one name twice", "{name: t}, {name: t, title: B}", "{name: t}, {name: t, title: B}", ""},
	})
}

func TestARenameKeepsBothNamesAndShowsACall(t *testing.T) {
	const rest = "effect: e, inputSchema: {required: [n], properties: {n: {const: 1}}}}"
	c := between(t, "{name: a, "+rest, "{name: b, "+rest).Changes[0]
	if c.Tool != "a" || c.NewTool != "b" || c.Effect != "e" || c.Witness.String() != `{"n":1}` || !c.Wording || c.Line != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestALivePageIsHeldOnlyToWhatItCanShow(t *testing.T) {
	file := read(t, `[{name: here, effect: e, routes: [/a], ui: none}, {name: elsewhere, routes: [/b]},
		{name: later, availableWhen: [x]}, {name: now, availableWhen: [x], title: N}, {name: lost}]`)
	file.Domain = declare(t, "effects: {e: {}}")
	page := read(t, "[{name: here}, {name: now}]")
	page.File.Path = "http://localhost/a"
	r := Contracts(file, page, Options{})
	expect(t, r, "breaking tool-removed", "review title-changed")
	if r.Changes[0].Tool != "lost" {
		t.Errorf("%s is taken for removed", r.Changes[0].Tool)
	}
	expect(t, Contracts(page, file, Options{}), "review title-changed", "safe tool-added")
}

func TestJaccard(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want float64
	}{{"", "", 0}, {"a b", "a b", 1}, {"a c d", "b c d", 0.5}, {"b c d", "a c d", 0.5}, {"a", "a b c d", 0.25}} {
		if got := jaccard(strings.Fields(c.a), strings.Fields(c.b)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAFeatureOfTooManyToolsPairsNone(t *testing.T) {
	for count, want := range map[int]string{commonFeature: "tool-renamed", commonFeature + 1: "tool-removed"} {
		added := "[" + strings.Repeat("{name: b, description: x y z}, ", count) + "]"
		if got := between(t, "[{name: a, description: x y z}]", added).Changes[0].Kind; got != want {
			t.Errorf("among %d alike: got %s, want %s", count, got, want)
		}
	}
}
