package search_test

import (
	"fmt"
	"strings"
	"testing"

	"toolpact/internal/analysis/search"
)

// storing is a domain whose one effect keeps its input, if a guard lets it.
func storing(start, input, guard, invariant string) string {
	return fmt.Sprintf(`now: 2030-06-10
state: {kept: %s, owner: Bo}
invariants: {sound: %q}
effects: {keep: {inputs: {v: %s}, steps: [{require: %q}, {set: {state.kept: "${input.v}"}}]}}`, start, invariant, input, guard)
}

func TestEdgeValuesBreakAnInvariant(t *testing.T) {
	const small, words = "{type: integer, minimum: 0, maximum: 150}", "{type: array, items: {type: string}}"
	for name, c := range map[string]struct{ start, input, guard, invariant string }{
		"empty text":          {"a", "string", "true", "size(state.kept) > 0"},
		"blank text":          {"a", "string", "input.v != ''", "state.kept.trim() != ''"},
		"one too long":        {"a", "string", "size(input.v) < 14", "size(state.kept) < 13"},
		"a named text":        {"a", "string", "true", "!(state.kept in ['root', 'staff'])"},
		"another field":       {"a", "string", "true", "state.kept != state.owner"},
		"a long list":         {"[]", words, "true", "size(state.kept) <= 5"},
		"a named date":        {"x", "{type: string, format: date}", "true", "state.kept != '2030-12-25'"},
		"the day before":      {"'2030-06-10'", "string", "isDate(input.v) && input.v > '2030-02-27'", "state.kept >= '2030-03-01'"},
		"a computed date":     {"'2030-06-10'", "{type: string, format: date}", "input.v <= addDays(now, 45)", "state.kept < addDays(now, 45)"},
		"the minute after":    {"'09:00'", "string", "size(input.v) == 5 && input.v < '17:32'", "state.kept <= '17:30'"},
		"a fraction":          {"1", "number", "true", "round(state.kept) == state.kept"},
		"less than a cent":    {"1", "number", "true", "round(state.kept, 2) == state.kept"},
		"between two limits":  {"1", "number", "input.v * 3 <= 10", "state.kept * 3 < 9.9"},
		"a named number":      {"1", "integer", "true", "state.kept != 77"},
		"within a range":      {"1", small, "true", "state.kept * state.kept != 1369"},
		"where a guard turns": {"1", "integer", "input.v * 7 <= 7000", "state.kept * 7 < 6999"},
		"beyond each limit":   {"1", "integer", "input.v / 50 <= 90", "state.kept / 50 < 90"},
		"in steps of five":    {"5", "{type: integer, multipleOf: 5}", "input.v * 3 <= 1000", "state.kept * 3 < 990"},
	} {
		report := run(t, example(t, storing(c.start, c.input, c.guard, c.invariant)), search.DefaultBudget)
		if got := summary(report); got != "invariant-broken sound in 1" || !report.Search.Complete {
			t.Errorf("%s: got %q; complete: %v", name, got, report.Search.Complete)
		}
	}
}

func TestTheSearchGoesOnFromAnEdgeValue(t *testing.T) {
	const written = `state: {draft: a, title: a}
invariants: {sound: "state.title != 'untitled'"}
effects:
  write: {inputs: {v: string}, steps: {set: {state.draft: "${input.v}"}}}
  publish: {steps: {set: {state.title: "${state.draft}"}}}`
	if got := summary(run(t, example(t, written), 1500)); got != "invariant-broken sound in 2" {
		t.Errorf("got %q", got)
	}
}

// rooms is a domain with count records, of which only one, two thirds along, must not be opened.
func rooms(count int, id, input, lookup string) string {
	var records []string
	for i := range count {
		records = append(records, fmt.Sprintf("{id: "+id+", locked: %v}", 1000+7*i, i == count*2/3))
	}
	return fmt.Sprintf(`state: {alarm: false, ticks: 0, rooms: [%s]}
invariants: {sound: "!state.alarm"}
effects:
  open: {inputs: %s, steps: [{find: room, in: state.rooms, id: %q}, {set: {state.alarm: "${room.locked}"}}]}`,
		strings.Join(records, ", "), input, lookup)
}

func TestEveryRecordIsTried(t *testing.T) {
	const list = "{room_ids: {type: array, minItems: 1, maxItems: 1, items: {type: string}}}"
	for name, c := range map[string]struct {
		written  string
		complete bool
	}{
		"by text":         {rooms(300, "r%d", "{which: string}", "input.which"), true},
		"by number":       {rooms(40, "%d", "{room_id: integer}", "input.room_id"), true},
		"within a list":   {rooms(15, "r%d", list, "input.room_ids[0]"), true},
		"among no limits": {rooms(40, "r%d", "{which: string}", "input.which") + "\n  tick: {steps: {add: {state.ticks: 1}}}", false},
	} {
		report := run(t, example(t, c.written), 3000)
		if got := summary(report); got != "invariant-broken sound in 1" || report.Search.Complete != c.complete {
			t.Errorf("%s: got %q; complete: %v", name, got, report.Search.Complete)
		}
	}
}

func TestRecordsLeftOutAreTold(t *testing.T) {
	report := run(t, example(t, rooms(300, "r%d", "{which: string}", "input.which")), 100)
	if caveats := strings.Join(report.Caveats, "; "); report.Search.Complete || !strings.Contains(caveats, "Not every record was tried") {
		t.Errorf("complete: %v, with %q", report.Search.Complete, caveats)
	}
}
