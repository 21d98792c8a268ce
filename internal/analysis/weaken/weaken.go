// Package weaken finds where a suite asks less than it did. A change must not
// lower the bar that it is judged by, so each such place needs an acceptance.
package weaken

import (
	"fmt"
	"slices"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// The kinds of change. All but the last four weaken the suite.
const (
	suiteRemoved    = "suite-removed"
	caseRemoved     = "case-removed"
	caseLoosened    = "case-loosened"
	runsRemoved     = "runs-removed"
	gateLowered     = "gate-lowered"
	lintLowered     = "lint-lowered"
	failOnLowered   = "fail-on-lowered"
	siteLowered     = "site-lowered"
	snapshotLowered = "snapshot-lowered"
	snapshotChanged = "snapshot-changed"
	siteChanged     = "site-changed"
	caseChanged     = "case-changed"
	lintIgnored     = "lint-ignored"
)

// findings collects the changes to one subject: a case or a suite, which stands where an acceptance names a tool.
type findings struct {
	subject string
	at      source.Location
	changes []diff.Change
}

func (f *findings) add(kind string, was, is *value.Value, format string, args ...any) {
	change := diff.Change{
		Tool: f.subject, Kind: kind, Level: diff.Review, Message: fmt.Sprintf(format, args...),
		Weakened: !slices.Contains([]string{snapshotChanged, siteChanged, caseChanged, lintIgnored}, kind), From: diff.Digest(kind, was, is), Location: f.at,
	}
	if !slices.ContainsFunc(f.changes, func(c diff.Change) bool { return c.From == change.From }) {
		f.changes = append(f.changes, change)
	}
}

// SuiteRemoved is the loss of a whole suite.
func SuiteRemoved(id string, at source.Location) []diff.Change {
	f := findings{subject: id, at: at}
	f.add(suiteRemoved, value.Str(id), nil, "the suite is no longer checked")
	return f.changes
}

// IsAcceptedLoosening reports whether a change lets a case ask less, or something else, on purpose.
func IsAcceptedLoosening(c *diff.Change) bool { return c.Kind == caseLoosened && c.Accepted != "" }
