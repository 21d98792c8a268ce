package report

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/data/text"
)

const (
	fewCases    = 5
	movedShown  = 10
	causesShown = 8
)

// Compare is the view of a comparison of two versions.
func Compare(r *compare.Report) View {
	return View{
		json:   asJSON(r),
		isPage: true,
		describe: func(d *Doc) {
			d.out.verdict(r.Passed, compareSummary(r), func() {
				d.causes(r)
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
	d.conceal(r.Secrets)
	d.say(plain, "Lint: errors %s, warnings %s.", moved(text.Number(r.OldLint.Errors), text.Number(r.NewLint.Errors)),
		moved(text.Number(r.OldLint.Warnings), text.Number(r.NewLint.Warnings)))
	d.say(plain, "%s", costChange(r))
	d.otherAgents(r.Agents)
	for _, e := range r.Evidence {
		d.evidence(r, e)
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

func (d *Doc) evidence(r *compare.Report, e *compare.Evidence) {
	title := methodTitles[e.Method]
	if e.Method != compare.Scripts {
		title = fmt.Sprintf(title, e.Source)
	}
	d.out.heading(2, title+", old → new")
	var traces []trace
	for _, pair := range e.Pairs {
		traces = append(traces, trace{pair.Old, pair.New, r.OldDomain, r.NewDomain})
	}
	runsOf := anchorsOf(traces)
	var rows []scoreRow
	for _, c := range e.Cases {
		// Among many cases, those that stayed would bury those that moved.
		if d.isFull() || len(e.Cases) <= fewCases || !slices.Equal(figures(c.Old), figures(c.New)) {
			rows = append(rows, scoreRow{c.ID, &c.Old, c.New, runsOf(c.ID)})
		}
	}
	d.matrix(append(slices.Clip(rows[:d.shown(len(rows), movedShown)]), scoreRow{name: "all", was: &e.Old.Totals, is: e.New.Totals}))
	d.more(len(rows), movedShown, "case")
	if stayed := len(e.Cases) - len(rows); stayed > 0 {
		d.say(faint, "Unchanged: %s.", text.Count(stayed, "case"))
	}
	if max(len(e.Old.PassK), len(e.New.PassK)) > 1 {
		d.out.item(0, plain, "old: "+passK(e.Old.PassK))
		d.out.item(0, plain, "new: "+passK(e.New.PassK))
	}
	d.recordedCosts(e)
	d.traces(traces)
}

// causes says why cases do worse, each cause once.
func (d *Doc) causes(r *compare.Report) {
	for _, cause := range r.Causes[:d.shown(len(r.Causes), causesShown)] {
		cases := text.Count(len(cause.Cases), "case")
		switch {
		case cause.Changes == nil:
			d.say(bad, "Worse in %s, and no change to the contract explains it:", cases)
		case cause.Exact:
			d.say(bad, "Worse in %s, because of this:", cases)
		default:
			d.say(bad, "Worse as recorded in %s, which may come of this:", cases)
		}
		for _, change := range cause.Changes[:d.shown(len(cause.Changes), 3)] {
			d.out.item(0, plain, "changed: "+text.Clip(change, 300))
		}
		if hidden := len(cause.Changes) - d.shown(len(cause.Changes), 3); hidden > 0 {
			d.out.item(0, faint, "and "+text.Count(hidden, "more change"))
		}
		if len(cause.Cases) > 1 {
			d.out.item(0, plain, "cases: "+text.List(cause.Cases))
		}
		d.out.item(0, plain, cause.Cases[0]+" dropped: "+text.Clip(strings.TrimPrefix(cause.Failure, cause.Cases[0]+": "), 300))
	}
	d.more(len(r.Causes), causesShown, "cause")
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
