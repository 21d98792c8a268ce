package report

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/lint"
)

const changesListed = 40

// Diff is the view of a contract diff.
func Diff(r *diff.Report) View {
	return View{
		json:        asJSON(r),
		describe:    func(d *Doc) { d.out.verdict(r.Passed, diffSummary(r.Summary), func() { d.diff(r) }) },
		annotations: func(bool) []annotation { return diffAnnotations(r) },
		tests:       func() []testSuite { return []testSuite{diffTests("diff", r)} },
	}
}

func diffSummary(s diff.Summary) string {
	var parts []string
	for _, part := range []struct {
		count int
		label string
	}{{s.Breaking, "breaking"}, {s.Unknown, "unknown"}, {s.Review, "to review"}, {s.Safe, "safe"}} {
		if part.count > 0 {
			parts = append(parts, text.Number(part.count)+" "+part.label)
		}
	}
	if parts == nil {
		return "no change to the contract"
	}
	summary := text.Count(s.Breaking+s.Unknown+s.Review+s.Safe, "change") + ": " + strings.Join(parts, ", ")
	if s.Weakened > 0 {
		summary += "; of these, " + text.Number(s.Weakened) + " weakening a safeguard"
	}
	if s.Accepted > 0 {
		summary += "; " + text.Number(s.Accepted) + " accepted"
	}
	return summary
}

var levelTones = map[diff.Level]tone{diff.Breaking: bad, diff.Unknown: bad, diff.Review: warn, diff.Safe: good}

func (d *Doc) diff(r *diff.Report) {
	if accept := d.changes(r); accept != nil {
		d.out.fold("If this is intended, add it to the suite in toolpact.yaml", func() { d.out.code("yaml", "accept:\n"+strings.Join(accept, "\n")) })
	}
}

// changes lists a report's changes, and returns the entries that would accept those that fail.
func (d *Doc) changes(r *diff.Report) (accept []string) {
	changes := slices.Clone(r.Changes)
	slices.SortStableFunc(changes, func(a, b diff.Change) int { return strings.Compare(passFail(!a.Fails), passFail(!b.Fails)) })
	for _, c := range changes[:d.shown(len(changes), changesListed)] {
		d.entry(c.Tool+" "+c.Kind, c.Fails, func() { d.change(&c) })
		entry := fmt.Sprintf("  - {tool: %s, kind: %s, from: %s, reason: WHY}", value.Str(c.Tool), c.Kind, c.From)
		if c.Fails && !slices.Contains(accept, entry) {
			accept = append(accept, entry)
		}
	}
	d.more(len(changes), changesListed, "change")
	return accept
}

func (d *Doc) change(c *diff.Change) {
	d.out.item(0, levelTones[c.Level], fmt.Sprintf("%s: %s: %s", c.Level, c.Tool, c.Message))
	if c.Witness != nil {
		d.out.item(1, plain, "a call that the old schema accepts and that fails now: "+c.Tool+" "+clipped(c.Witness))
	}
	d.stepsUnder(c.Steps)
	if c.Accepted != "" {
		d.out.item(1, faint, "accepted: "+c.Accepted)
	}
}

func changeLine(c *diff.Change) string {
	if c.Witness == nil {
		return withSteps(c.Tool+": "+c.Message, c.Steps)
	}
	return c.Tool + ": " + c.Message + "; the old schema accepts this call: " + clipped(c.Witness)
}

func diffAnnotations(r *diff.Report) (all []annotation) {
	for i := range r.Changes {
		c, severity := &r.Changes[i], lint.Warning
		if c.Fails {
			severity = lint.Error
		}
		if c.Level != diff.Safe && c.Accepted == "" {
			all = append(all, annotation{c.Kind, "A change to the contract.", severity, changeLine(c), c.Location})
		}
	}
	return all
}

func diffTests(name string, r *diff.Report) testSuite {
	suite := testSuite{Name: name}
	for i := range r.Changes {
		if c := &r.Changes[i]; c.Fails {
			suite.add(c.Kind+" in "+c.Tool, changeLine(c))
		}
	}
	if r.Passed {
		suite.add(diffSummary(r.Summary))
	}
	return suite
}
