package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/analysis/snapshot"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/lint"
)

const differencesShown = 12

func snapshotSummary(r *snapshot.Report) string {
	if r.Passed {
		return "it does as in its snapshot: " + text.Count(r.Scenarios, "scenario") + ", " + text.Count(r.Steps, "step")
	}
	return "it has left its snapshot in " + text.Count(len(r.Differences), "way")
}

func differenceLine(d *snapshot.Difference) string {
	if d.Tool == "" || d.Kind == snapshot.ToolGone || d.Kind == snapshot.ToolOffered {
		return d.Message + ", in the scenario for " + d.Scenario
	}
	return text.Clip(d.Tool, 60) + ": " + d.Message
}

const shapesOnly = "Writes outlive a fresh start, so the snapshot holds only outcomes and the shapes of results. " +
	"Give the site a reset command, and run toolpact check --update."

func (d *Doc) snapshot(r *snapshot.Report) {
	d.out.heading(2, "Replayed, "+snapshotSummary(r))
	for i := range r.Differences[:d.shown(len(r.Differences), differencesShown)] {
		found := &r.Differences[i]
		d.entry(found.Tool+" "+found.Scenario, true, func() { d.difference(found) })
	}
	d.more(len(r.Differences), differencesShown, "difference")
	if slices.ContainsFunc(r.Differences, func(d snapshot.Difference) bool { return d.Kind != snapshot.NotAllowed }) {
		d.say(plain, "If the site is right, run toolpact check --update, and commit what it writes.")
	}
	if r.Uncovered != nil {
		d.say(warn, "The snapshot has no call that succeeds of %s. toolpact check --update adds what exploring or a case's script comes to.", text.List(r.Uncovered))
	}
	if r.ShapesOnly {
		d.say(warn, shapesOnly)
	}
}

func (d *Doc) difference(found *snapshot.Difference) {
	d.say(bad, "%s", differenceLine(found))
	d.shownSteps(found.Route, found.Steps)
	if found.Location != found.Held {
		d.out.item(0, faint, "declared at "+found.Location.String())
	}
	d.out.item(0, faint, "at "+found.Held.String())
	if found.Varies {
		entry := "tool: " + value.Str(found.Tool).String()
		if found.Path != "" {
			entry += ", path: " + value.Str(found.Path).String()
		}
		d.out.item(0, faint, fmt.Sprintf("It differs from run to run. If it is live data, list {%s} under site.changing.", entry))
	}
	d.picture(found.Picture)
}

func snapshotAnnotations(r *snapshot.Report) (all []annotation) {
	for i := range r.Differences {
		d := &r.Differences[i]
		all = append(all, annotation{"snapshot-" + string(d.Kind), "The site has left its snapshot.", lint.Error, withSteps(differenceLine(d), d.Steps), d.Location})
	}
	return all
}

func snapshotTests(name string, r *snapshot.Report) testSuite {
	suite := testSuite{Name: name}
	for i := range r.Differences {
		d := &r.Differences[i]
		suite.add(strings.TrimSpace(fmt.Sprint(d.Kind, " in ", cmp.Or(d.Tool, d.Scenario), " ", d.Path)), withSteps(differenceLine(d), d.Steps))
	}
	if r.Passed {
		suite.add(snapshotSummary(r))
	}
	return suite
}
