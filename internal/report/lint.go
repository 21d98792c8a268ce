package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/lint"
)

const findingsShown = 100

// Lint is the view of a lint report.
func Lint(r *lint.Report) View {
	return View{
		json:        asJSON(r),
		describe:    func(d *Doc) { d.out.verdict(r.Passed, lintSummary(r), func() { d.lint(r); d.lintNotes(r) }) },
		annotations: func(verbose bool) []annotation { return lintAnnotations(r, verbose) },
		tests:       func() []testSuite { return []testSuite{lintTests("lint", r)} },
	}
}

func about(f *lint.Finding) string {
	if f.Tool == "" {
		return f.Said()
	}
	return text.Clip(f.Tool, 60) + ": " + f.Said()
}

func lintSummary(r *lint.Report) string {
	return text.Count(r.Tools, "tool") + ": " + findingCounts(r.Counts, r.Ignored, r.Baselined)
}

func findingCounts(r lint.Counts, ignored, baselined int) string {
	parts := []string{text.Count(r.Errors, "error"), text.Count(r.Warnings, "warning")}
	for _, extra := range []struct {
		count int
		label string
	}{{r.Infos, "info"}, {ignored, "ignored"}, {baselined, "in the baseline"}} {
		if extra.count > 0 {
			parts = append(parts, text.Number(extra.count)+" "+extra.label)
		}
	}
	return strings.Join(parts, ", ")
}

func loud(r *lint.Report, verbose bool) (findings []lint.Finding) {
	for i := range r.Findings {
		if verbose || r.Findings[i].Loud() {
			findings = append(findings, r.Findings[i])
		}
	}
	return findings
}

func (d *Doc) lint(r *lint.Report) {
	findings := loud(r, d.Verbose)
	shown := d.shown(len(findings), findingsShown)
	if shown == len(findings) {
		d.out.findings(findings)
		return
	}
	counts := map[string]int{}
	var errors, rest []lint.Finding
	for _, f := range findings {
		counts[f.Rule]++
		if f.Severity == lint.Error && len(errors) < shown {
			errors = append(errors, f)
		} else if f.Severity != lint.Error && len(rest) < shown {
			rest = append(rest, f)
		}
	}
	d.out.findings(append(errors, rest...)[:shown])
	rows := [][]string{{"rule", "findings"}}
	for _, rule := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
		rows = append(rows, []string{rule, text.Number(counts[rule])})
	}
	d.out.table(rows)
	d.more(len(findings), findingsShown, "finding")
}

func (d *Doc) lintNotes(r *lint.Report) {
	for _, note := range r.Notes {
		files := note.Files[0]
		if len(note.Files) > 1 {
			files = text.Count(len(note.Files), "file")
		}
		d.say(faint, "%s (%s).", note.Message, files)
	}
}

func lintAnnotations(r *lint.Report, verbose bool) (all []annotation) {
	for _, f := range loud(r, verbose) {
		rule, _ := lint.Find(f.Rule)
		all = append(all, annotation{f.Rule, rule.Summary, f.Severity, about(&f), f.Location})
	}
	return all
}

func lintTests(name string, r *lint.Report) testSuite {
	suite := testSuite{Name: name}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Fails {
			suite.add(f.Rule+" at "+f.Location.String(), about(f))
		}
	}
	if r.Passed {
		suite.add(text.Count(r.Tools, "tool"))
	}
	return suite
}
