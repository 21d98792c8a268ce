package weaken

import (
	"maps"
	"slices"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Turnover counts the recorded runs of one case that a change takes away and brings. Only runs that would count are in it.
type Turnover struct {
	Lost, LostStale, Gained int
	// LostDigest identifies the lost runs, so that an acceptance covers no others.
	LostDigest string
}

// Runs reports each case whose evidence shrank. Stale runs may give way to any number of new ones.
func Runs(at source.Location, byCase map[string]Turnover) (changes []diff.Change) {
	for _, id := range slices.Sorted(maps.Keys(byCase)) {
		t := byCase[id]
		if t.Gained >= t.Lost || t.Gained > 0 && t.Gained >= t.Lost-t.LostStale {
			continue
		}
		f := findings{subject: id, at: at}
		f.add(runsRemoved, value.Str(t.LostDigest), value.Int(t.Gained),
			"the case lost %s, and gained %d", text.Count(t.Lost, "recorded run"), t.Gained)
		changes = append(changes, f.changes...)
	}
	return changes
}
