package domain

import (
	"slices"
	"strings"
	"testing"

	"toolpact/internal/data/value"
)

func TestARefusalListsIDsOnlyWhileTheyAreFew(t *testing.T) {
	for count, isListed := range map[int]bool{fewIDs: true, fewIDs + 1: false} {
		if message := Missing("user", "x", slices.Repeat([]string{"ada"}, count)).Message; strings.Contains(message, "ada") != isListed {
			t.Errorf("of %d: %s", count, message)
		}
	}
}

func TestDifferencesFollowRecordsByTheirIDs(t *testing.T) {
	before := value.MustParse(`{"notes": [{"id": "n1", "text": "one"}, {"id": "n2", "text": "two"}], "tags": ["a"]}`)
	after := value.MustParse(`{"notes": [{"id": "n2", "text": "too"}], "tags": ["a", "b"]}`)
	var got []string
	for _, b := range Differences(before, after) {
		got = append(got, b.Text+": "+b.Old+" → "+b.New)
	}
	want := "Notes › n1: id: n1, text: one → ; Notes › n2 › Text: two → too; Tags › item 2:  → b"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}
