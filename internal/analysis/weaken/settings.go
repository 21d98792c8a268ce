package weaken

import (
	"cmp"
	"slices"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/lint"
)

// FailOn reports a diff threshold that lets more through.
func FailOn(id string, at source.Location, was, is diff.Threshold) []diff.Change {
	f := findings{subject: id, at: at}
	if is.LaxerThan(was) {
		before, after := value.Str(string(was.OrDefault())), value.Str(string(is.OrDefault()))
		f.add(failOnLowered, before, after, "diff.failOn went from %s to %s", before.Str(), after.Str())
	}
	return f.changes
}

// Gate reports each minimum that agent runs no longer have to reach.
func Gate(id string, at source.Location, was, is config.Gate) []diff.Change {
	f := findings{subject: id, at: at}
	lowered := func(key string, before, after float64) {
		if after < before {
			f.add(gateLowered, value.List(value.Str(key), value.Float(before)), value.Float(after), "%s went from %g to %g", key, before, after)
		}
	}
	if is.HasMinimum() { // with none, every run must pass
		lowered("minPassRate", passRateOf(was), passRateOf(is))
		lowered("minScore", orZero(was.MinScore), orZero(is.MinScore))
	}
	if was.RequireFreshRuns && !is.RequireFreshRuns {
		f.add(gateLowered, value.Str("requireFreshRuns"), nil, "fresh runs are no longer required")
	}
	return f.changes
}

func passRateOf(g config.Gate) float64 {
	if !g.HasMinimum() {
		return 1
	}
	return orZero(g.MinPassRate)
}

func orZero(minimum *float64) float64 {
	if minimum == nil {
		return 0
	}
	return *minimum
}

// Lint reports each setting under which the linter says less.
func Lint(id string, at source.Location, was, is lint.Config) []diff.Change {
	f := findings{subject: id, at: at}
	for _, lowered := range is.LoweredFrom(was) {
		kind := lintLowered
		if lowered.HasReason {
			kind = lintIgnored
		}
		f.add(kind, value.Str(lowered.Before), value.Str(lowered.After), "%s", lowered.Message)
	}
	return f.changes
}

// Site reports each way in which less of a suite's site is checked.
func Site(at source.Location, before, after *config.Suite) []diff.Change {
	f := findings{subject: after.ID, at: at}
	was, is := before.Site, after.Site
	lowered := func(key, message string) {
		f.add(siteLowered, value.List(value.Str(key), was.Node.Get(key)), is.Node.Get(key), "%s", message)
	}
	if was == nil {
		return nil
	} else if is == nil {
		f.add(siteLowered, value.Str("site"), nil, "the site is no longer checked")
		return f.changes
	}
	if was.Probe && !is.Probe {
		lowered("probe", "the site is no longer probed")
	}
	if is.AllowedCalls().IsBelow(was.AllowedCalls()) {
		lowered("calls", "fewer of the site's tools may be called")
	}
	if was.State != "" && is.State == "" {
		lowered("state", "the site's state is no longer observed")
	}
	if slices.ContainsFunc(was.Routes, func(route string) bool { return !slices.Contains(is.Routes, route) }) {
		lowered("routes", "a route is no longer visited")
	}
	for _, key := range []string{"url", "start", "reset"} {
		if !value.Equal(was.Node.Get(key), is.Node.Get(key)) {
			f.add(siteChanged, value.List(value.Str(key), was.Node.Get(key).Or(value.Nil)), is.Node.Get(key),
				"the site's %s changed; see that it still serves this change's app", key)
		}
	}
	if before.Snapshot != "" && after.Snapshot == "" {
		f.add(siteLowered, value.Str("snapshot"), nil, "the site is no longer held to a snapshot")
	}
	for _, entry := range is.Node.Get("changing").Items() {
		if before.Snapshot != "" && !value.Contains(was.Node.Get("changing").Items(), entry) {
			f.add(siteLowered, value.Str("changing"), entry, "the snapshot no longer holds %s of %s",
				cmp.Or(entry.Get("path").Str(), "the result"), entry.Get("tool").Str())
		}
	}
	if !value.Equal(was.Node.Get("failure"), is.Node.Get("failure")) {
		lowered("failure", "other results now count as failures")
	}
	return f.changes
}

// State lists for review a change to the state that a suite's cases start from.
func State(id string, at source.Location, was, is *value.Value) []diff.Change {
	f := findings{subject: id, at: at}
	if !value.Equal(was, is) {
		f.add(caseChanged, was, is, "the state that the suite's cases start from changed")
	}
	return f.changes
}
