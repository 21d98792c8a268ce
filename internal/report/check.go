package report

import (
	"slices"
	"strings"

	"toolpact/internal/analysis/check"
	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/lint"
)

// Check is the view of a whole project's check.
func Check(r *check.Report) View {
	return View{
		json:        asJSON(r),
		isPage:      true,
		describe:    func(d *Doc) { d.out.verdict(r.Passed, checkVerdict(r), func() { d.check(r) }) },
		annotations: func(verbose bool) []annotation { return checkAnnotations(r, verbose) },
		tests:       func() []testSuite { return checkTests(r) },
	}
}

// complaints returns why a suite fails, the most telling first.
func complaints(s *check.SuiteReport) (reasons []string) {
	reasons = append(siteComplaints(s.Site), domainComplaints(s)...)
	if s.Diff != nil && !s.Diff.Passed {
		reasons = append(reasons, diffSummary(s.Diff.Summary))
	}
	if s.Compare != nil && s.Compare.Verdict == compare.Regressed {
		reasons = append(reasons, s.Compare.Reason)
	}
	if s.Lint != nil && !s.Lint.Passed {
		reasons = append(reasons, lintSummary(s.Lint))
	}
	if s.Eval != nil {
		reasons = append(reasons, s.Eval.Reasons...)
	}
	return reasons
}

func checkVerdict(r *check.Report) string {
	var failing []string
	for _, s := range r.Suites {
		if !s.Passed {
			failing = append(failing, s.ID+" ("+complaints(s)[0]+")")
		}
	}
	if failing != nil {
		return text.List(failing)
	}
	verdict := text.Count(len(r.Suites), "suite")
	if r.Against != "" {
		verdict += ", against " + r.Against
	}
	if slices.ContainsFunc(r.Suites, func(s *check.SuiteReport) bool { return s.SiteLeftOut }) {
		verdict += ", with the site left out"
	}
	return verdict
}

// eventful reports whether a suite has more to say than its row of the overview.
func eventful(s *check.SuiteReport) bool {
	if !s.Passed || s.Site != nil || s.SiteLeftOut || s.Note != "" || s.Lint.Errors+s.Lint.Warnings > 0 || s.Diff != nil && s.Diff.Changes != nil {
		return true
	}
	if c := s.Compare; c != nil && (c.Verdict != compare.Unchanged || c.AddedCases != nil || c.RemovedCases != nil) {
		return true
	}
	return s.Eval != nil && (s.Eval.Summary.Passed < s.Eval.Summary.Runs || s.Eval.Summary.Stale+s.Eval.Summary.Incomplete+s.Eval.Summary.Outcomes.Differ > 0)
}

func (d *Doc) check(r *check.Report) {
	d.overview(r)
	d.cutOffSearches(r)
	for _, wantPassed := range []bool{false, true} {
		for _, s := range r.Suites {
			if s.Passed == wantPassed && (d.isFull() || eventful(s) || hasDomainNews(s) || len(r.Suites) == 1 && r.Against == "") {
				d.suite(s)
			}
		}
	}
}

func (d *Doc) overview(r *check.Report) {
	rows := [][]string{{"suite", "gate", "tools", "lint", "scripts", "agent runs"}}
	if r.Against != "" {
		rows[0] = append(rows[0], "contract", "scores")
	}
	for _, s := range r.Suites {
		row := []string{s.ID, passFail(s.Passed), "", "", "", "", "", ""}
		if l := s.Lint; l != nil {
			row[2], row[3] = text.Number(l.Tools), "clean"
			if l.Errors+l.Warnings > 0 {
				row[3] = text.Count(l.Errors, "error") + ", " + text.Count(l.Warnings, "warning")
			}
		}
		for i := 0; s.Eval != nil && i < len(s.Eval.Sources); i++ {
			sum, column := s.Eval.Sources[i], 5
			if sum.Source == "script" {
				column = 4
			}
			switch {
			case sum.Runs > 0:
				row[column] = passed(sum.Trials) + ", score " + score(sum.Score)
			case sum.Stale > 0:
				row[column] = text.Number(sum.Stale) + " stale"
			case column == 4:
				row[column] = text.Number(sum.Playable) + " playable"
			}
		}
		if s.Diff != nil {
			_, row[6], _ = strings.Cut(diffSummary(s.Diff.Summary), ": ")
			if s.Diff.Changes == nil {
				row[6] = "no change"
			}
		}
		if s.Compare != nil {
			row[7] = string(s.Compare.Verdict)
		}
		rows = append(rows, row[:len(rows[0])])
	}
	if slices.ContainsFunc(r.Suites, func(s *check.SuiteReport) bool { return s.Site != nil || s.SiteLeftOut }) {
		rows[0] = append(rows[0], "site")
		for i, s := range r.Suites {
			rows[i+1] = append(rows[i+1], siteCell(s))
		}
	}
	d.out.table(rows)
}

func (d *Doc) suite(s *check.SuiteReport) {
	d.out.heading(1, s.ID+": "+s.Contract)
	if s.Note != "" {
		d.say(plain, "Note: %s.", s.Note)
	}
	if s.Compare != nil {
		d.causes(s.Compare)
	}
	if s.SiteLeftOut {
		d.say(warn, "The site was left out, so nothing here shows that it keeps to the contract.")
	} else if s.Site != nil {
		d.site(s.Site)
	}
	if s.Diff != nil && s.Diff.Changes != nil {
		d.out.heading(2, diffSummary(s.Diff.Summary))
		d.diff(s.Diff)
	}
	d.domain(s)
	if s.Lint != nil && loud(s.Lint, d.Verbose) != nil {
		d.out.heading(2, "Lint, "+lintSummary(s.Lint))
		d.lint(s.Lint)
		d.lintNotes(s.Lint)
	}
	if s.Compare != nil {
		d.out.heading(2, "Scores: "+compareSummary(s.Compare))
		if costsMore(s.Compare) && d.page == nil {
			d.say(warn, "%s", costChange(s.Compare))
		}
		comparison := *s.Compare
		if s.Eval != nil && s.Eval.Summary.RecordAgain != nil {
			comparison.RecordAgain = nil // the list of stale cases follows, and holds these
		}
		if d.page != nil {
			d.compare(&comparison)
		} else {
			d.out.fold("Side by side", func() { d.compare(&comparison) })
		}
	}
	if s.Eval != nil && (d.isFull() || s.Compare == nil || !s.Eval.Passed && !isExplained(s)) {
		d.eval(s.Eval)
	} else if s.Eval != nil {
		d.caveats(s.Eval.Summary)
	}
	for i := 0; s.Eval != nil && i < len(s.Eval.Reasons); i++ {
		d.say(bad, "The gate does not hold: %s.", s.Eval.Reasons[i])
	}
}

// isExplained reports whether each case that fails has a cause that has been told.
func isExplained(s *check.SuiteReport) bool {
	told := map[string]bool{}
	for _, cause := range s.Compare.Causes {
		for _, id := range cause.Cases {
			told[id] = true
		}
	}
	for _, summary := range s.Eval.Sources {
		if slices.ContainsFunc(summary.Cases, func(c *eval.CaseSummary) bool { return (c.Runs == 0 || c.Passed < c.Runs) && !told[c.ID] }) {
			return false
		}
	}
	return len(told) > 0
}

func checkAnnotations(r *check.Report, verbose bool) (all []annotation) {
	for _, s := range r.Suites {
		atContract := func(rule, message string) {
			all = append(all, annotation{rule, "The suite's scores fail the gate.", lint.Error, s.ID + ": " + message, source.Location{File: s.Contract}})
		}
		if s.Diff != nil {
			all = append(all, diffAnnotations(s.Diff)...)
		}
		all = append(all, siteAnnotations(s)...)
		all = append(all, domainAnnotations(s, verbose)...)
		if s.Lint != nil {
			all = append(all, lintAnnotations(s.Lint, verbose)...)
		}
		if s.Eval != nil && !s.Eval.Passed {
			atContract("eval", evalVerdict(s.Eval))
		}
		if s.Compare != nil && s.Compare.Verdict == compare.Regressed {
			atContract("compare", s.Compare.Reason)
		}
	}
	return all
}

func checkTests(r *check.Report) (suites []testSuite) {
	for _, s := range r.Suites {
		if s.Lint != nil {
			suites = append(suites, lintTests(s.ID+".lint", s.Lint))
		}
		if s.Eval != nil {
			suites = append(suites, evalTests(s.ID+".eval", s.Eval)...)
		}
		if s.Diff != nil {
			suites = append(suites, diffTests(s.ID+".diff", s.Diff))
		}
		suites = append(suites, siteTests(s.ID+".site", s.Site)...)
		suites = append(suites, domainTests(s)...)
		if s.Compare != nil {
			suites = append(suites, compareTests(s.ID+".compare", s.Compare))
		}
	}
	return suites
}
