package report

import (
	"fmt"
	"strings"

	"toolpact/grade"
	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/text"
)

// Compare is the view of a comparison of two versions.
func Compare(r *compare.Report) View {
	return View{
		json: asJSON(r),
		describe: func(d *Doc) {
			d.out.verdict(r.Passed, compareSummary(r), func() {
				d.say(plain, "Contract: %s.", diffSummary(r.Diff))
				d.compare(r)
			})
		},
		tests: func() []testSuite { return []testSuite{compareTests("compare", r)} },
	}
}

func compareSummary(r *compare.Report) string { return string(r.Verdict) + ": " + r.Reason }

// moved shows a figure once if it stayed, and as a move if not.
func moved(before, after string) string {
	if before == after {
		return after
	}
	return before + " → " + after
}

func (d *Doc) compare(r *compare.Report) {
	d.say(plain, "Lint: errors %s, warnings %s.", moved(text.Number(r.OldLint.Errors), text.Number(r.NewLint.Errors)),
		moved(text.Number(r.OldLint.Warnings), text.Number(r.NewLint.Warnings)))
	for _, e := range r.Evidence {
		d.evidence(e)
	}
	for _, list := range []struct {
		label string
		ids   []string
	}{{"Added cases", r.AddedCases}, {"Removed cases", r.RemovedCases}, {"Record again", r.RecordAgain}} {
		if list.ids != nil {
			d.say(warn, "%s: %s.", list.label, text.List(list.ids))
		}
	}
}

var methodTitles = map[compare.Method]string{
	compare.Scripts: "The cases' scripts", compare.Replay: "The same %s runs, replayed on both", compare.Recordings: "Each version's own %s runs",
}

func (d *Doc) evidence(e *compare.Evidence) {
	title := methodTitles[e.Method]
	if e.Method != compare.Scripts {
		title = fmt.Sprintf(title, e.Source)
	}
	d.out.heading(2, title+", old → new")
	rows := [][]string{{"case", "passed", "score"}}
	for dimension := range grade.Dimensions {
		rows[0] = append(rows[0], dimension.String())
	}
	row := func(name string, before, after eval.Totals) {
		cells := []string{text.Clip(name, 40), moved(passed(before.Trials), passed(after.Trials)), moved(score(before.Score), score(after.Score))}
		for i := range after.Dimensions {
			cells = append(cells, moved(share(before.Dimensions[i]), share(after.Dimensions[i])))
		}
		rows = append(rows, cells)
	}
	cases := e.Cases[:d.shown(len(e.Cases), casesShown)]
	for _, c := range cases {
		row(c.ID, c.Old, c.New)
	}
	row("all", e.Old.Totals, e.New.Totals)
	d.out.table(rows)
	d.more(len(e.Cases), casesShown, "case")
	if max(len(e.Old.PassK), len(e.New.PassK)) > 1 {
		d.out.item(0, plain, "old: "+passK(e.Old.PassK))
		d.out.item(0, plain, "new: "+passK(e.New.PassK))
	}
	for _, c := range cases {
		if !c.Dropped() {
			continue
		}
		d.out.item(0, bad, c.ID+" dropped: "+text.Clip(strings.TrimPrefix(c.Failure, c.ID+": "), 300))
		for _, cause := range c.Causes[:d.shown(len(c.Causes), 3)] {
			d.out.item(1, plain, "changed: "+cause)
		}
	}
}

func compareTests(name string, r *compare.Report) testSuite {
	suite := testSuite{Name: name}
	if !r.Passed {
		suite.add(string(r.Verdict), r.Reason)
	} else {
		suite.add(string(r.Verdict))
	}
	return suite
}
