package report

import (
	"toolpact/internal/analysis/adopt"
	"toolpact/internal/analysis/snapshot"
	"toolpact/internal/data/text"
	"toolpact/lint"
)

// Adopted is the view of a site that has just been given a gate, with what the linter says of its tools.
func Adopted(address string, r *adopt.Result, linted *lint.Report) View {
	return View{describe: func(d *Doc) {
		steps := 0
		for _, s := range r.Snapshot.Scenarios {
			steps += len(s.Steps)
		}
		uncovered := snapshot.Uncovered(r.Snapshot, r.Tools)
		d.out.heading(1, address)
		d.say(plain, "The contract has %s. The snapshot holds %s in %s.",
			text.Count(len(r.Tools.Tools), "tool"), text.Count(steps, "step"), text.Count(len(r.Snapshot.Scenarios), "scenario"))
		d.out.heading(2, "Probed, "+probeSummary(r.Probe))
		d.probe(r.Probe, false)
		if uncovered != nil {
			d.say(warn, "The snapshot has no call that succeeds of %s. To cover a tool that exploring cannot reach, "+
				"list a case whose script calls it, and run toolpact check --update.", text.List(uncovered))
		}
		if r.Unsteady != nil {
			d.say(warn, "These steps did not go the same way each time, so their scenarios end before them: %s.", text.List(r.Unsteady))
		}
		if r.Snapshot.ShapesOnly {
			d.say(warn, shapesOnly)
		}
		if loud(linted, d.Verbose) != nil {
			d.out.heading(2, "Lint, "+lintSummary(linted))
			d.lint(linted)
		}
		if r.Snapshot.Findings != nil || !linted.Passed {
			d.say(plain, "What was found today is let stand, so that check fails only on what is new.")
		}
	}}
}
