package weaken

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/snapshot"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/snapfile"
)

// Snapshot reports what a snapshot no longer holds of today's tools, and lists for review what it holds otherwise.
func Snapshot(id string, at source.Location, was, is *snapfile.File, tools *contract.Contract) (changes []diff.Change) {
	f := findings{subject: id, at: at}
	if is.ShapesOnly && !was.ShapesOnly {
		f.add(snapshotLowered, value.Str("shapesOnly"), value.True, "the snapshot now holds only the shapes of results")
	}
	changes = slices.Concat(f.changes, lostCoverage(at, snapshot.Coverage(was.Scenarios, tools), snapshot.Coverage(is.Scenarios, tools)))
	for _, known := range is.Findings {
		if f := (findings{subject: known.Tool, at: at}); !slices.Contains(was.Findings, known) {
			f.add(snapshotLowered, nil, value.From(known), "the snapshot now lets a finding stand: %s", strings.TrimSpace(known.Rule+" "+known.At))
			changes = append(changes, f.changes...)
		}
	}
	for _, revision := range snapshot.Revisions(was, is, tools) {
		f, kind := findings{subject: revision.Tool, at: cmp.Or(revision.Location, at)}, snapshotChanged
		if revision.IsLooser {
			kind = snapshotLowered
		}
		f.add(kind, value.List(value.Str(revision.Message), revision.Old.Or(value.Nil)), revision.New, "in the snapshot, %s", revision.Message)
		changes = append(changes, f.changes...)
	}
	return changes
}

// lostCoverage counts the kinds of refusal, since one that is worded anew is not lost.
func lostCoverage(at source.Location, was, is map[snapshot.Point]bool) (changes []diff.Change) {
	lost, refusals := map[string][]string{}, map[string]int{}
	for point := range is {
		if point.IsRefusal && !was[point] {
			refusals[point.Tool]++
		}
	}
	for _, point := range slices.SortedFunc(maps.Keys(was), func(a, b snapshot.Point) int { return strings.Compare(a.What, b.What) }) {
		switch {
		case is[point]:
		case point.IsRefusal && refusals[point.Tool] > 0:
			refusals[point.Tool]--
		case point.IsRefusal:
			lost[point.Tool] = append(lost[point.Tool], "the refusal "+text.Brief(value.Str(point.What)))
		default:
			lost[point.Tool] = append(lost[point.Tool], point.What)
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(lost)) {
		f := findings{subject: tool, at: at}
		f.add(snapshotLowered, value.Strings(lost[tool]), nil, "the snapshot no longer holds %s", text.Clip(strings.Join(lost[tool], "; "), 300))
		changes = append(changes, f.changes...)
	}
	return changes
}
