package search_test

import (
	"fmt"
	"strings"
	"testing"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/search"
)

func TestChangesBetweenTwoDomains(t *testing.T) {
	for _, test := range []struct {
		edits []string
		want  string
	}{
		{[]string{"input.seats <= show.free", "show.free >= input.seats"}, ""},
		{[]string{"      - guard: confirmed # lounge\n", ""}, "add_lounge outcome-changed review 3; add_lounge guard-weakened fails 3"},
		{[]string{">= 45", "> 45"}, "add_lounge call-refused fails 2"},
		{[]string{"input.seats <= show.free", "input.seats <= show.free && input.seats != 3"}, "hold_seats call-refused fails 1"},
		{[]string{"when: holding", "when: any",
			"size(state.held) > 0\n", "size(state.held) > 1\n  any: size(state.held) > 0\n"}, "release_seats offered-less fails 1"},
		{[]string{"      - set: {state.lounge: true}\n    result: *due", "      - set: {state.lounge: true}"}, "add_lounge result-changed review 2"},
		{[]string{"{state.confirmed: true}", "{state.confirmed: true, state.shows.matinee.free: 0}"}, "(domain) state-changed review 2"},
		// More seats are other data, not a laxer guard.
		{[]string{"free: 4", "free: 5"}, "hold_seats outcome-changed review 1"},
	} {
		changes, complete, err := search.Changes(t.Context(), hall(t), hall(t, test.edits...), nil, search.DefaultBudget)
		if err != nil || !complete {
			t.Fatal(complete, err)
		}
		judged := &diff.Report{}
		judged.Add(changes, diff.Options{})
		var lines []string
		for _, c := range judged.Changes {
			verdict := map[bool]string{true: "fails", false: "review"}[c.Fails]
			lines = append(lines, fmt.Sprint(c.Tool, " ", c.Kind, " ", verdict, " ", len(c.Steps)))
		}
		if got := strings.Join(lines, "; "); got != test.want {
			t.Errorf("%q: got %q, want %q", test.edits, got, test.want)
		}
	}
}

func TestAnInvariantThatIsGoneOrChangedIsWeakened(t *testing.T) {
	for weakened, edits := range map[int][][]string{
		1: {{"  only_the_person_confirms:", "  #"}, {"show.free >= 0", "show.free >= -1"}},
		0: {{"invariants:\n", "invariants:\n  more: true\n"}, {"show.free >= 0", "show.free>=0"}},
	} {
		for _, edit := range edits {
			report := diff.Contracts(hall(t).Contract, hall(t, edit...).Contract, diff.Options{})
			if report.Summary.Weakened != weakened || report.Passed != (weakened == 0) {
				t.Errorf("%q: %+v", edit, report.Changes)
			}
		}
	}
}
