package report

import (
	"fmt"
	"strconv"
	"strings"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/runs"
)

const (
	casesShown    = 20
	failuresShown = 5
	fewestAlike   = 3
)

// Eval is the view of an eval report.
func Eval(r *eval.Report) View {
	return View{
		json:     asJSON(r),
		isPage:   true,
		describe: func(d *Doc) { d.out.verdict(r.Passed, evalVerdict(r), func() { d.eval(r) }) },
		tests:    func() []testSuite { return evalTests("eval", r) },
	}
}

func evalVerdict(r *eval.Report) string {
	if !r.Passed {
		return strings.Join(r.Reasons, "; ")
	}
	var parts []string
	for _, s := range r.Sources {
		parts = append(parts, tally(s))
	}
	return strings.Join(parts, "; ")
}

func tally(s *eval.Summary) string {
	if s.Runs == 0 && s.Playable+s.Unplayable > 0 {
		return fmt.Sprintf("%d of %s playable, with no score: that takes a domain or a live page", s.Playable, text.Count(s.Playable+s.Unplayable, "script"))
	}
	return fmt.Sprintf("%s of %s passed", text.Number(s.Passed), text.Count(s.Runs, string(s.Source)+" run"))
}

func score(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

func share(f *float64) string {
	if f == nil {
		return "n/a"
	}
	return strconv.Itoa(int(*f))
}

func passed(t grade.Trials) string { return text.Number(t.Passed) + "/" + text.Number(t.Runs) }

func passK(values []float64) string {
	var parts []string
	for k, p := range values[:min(len(values), 5)] {
		parts = append(parts, fmt.Sprintf("pass^%d %.3f", k+1, p))
	}
	return strings.Join(parts, ", ")
}

func (d *Doc) eval(r *eval.Report) {
	d.conceal(r.Secrets)
	narrator, _ := r.Domain.(domain.Narrator)
	traces := map[runs.Source][]trace{}
	for _, result := range r.Kept.Results {
		traces[result.Source] = append(traces[result.Source], trace{is: result, newDomain: r.Domain})
		if d.Verbose && d.page == nil {
			d.run(result, narrator)
		}
	}
	for _, s := range r.Sources {
		d.summary(s, anchorsOf(traces[s.Source]))
		d.agents(s, r.ContractTokens)
		d.traces(traces[s.Source])
	}
	if d.page != nil && r.Kept.Results != nil && r.Kept.Offered() > len(r.Kept.Results) {
		d.say(faint, "%s not shown; --verbose shows all.", text.Count(r.Kept.Offered()-len(r.Kept.Results), "more run"))
	}
}

func (d *Doc) summary(s *eval.Summary, runsOf func(caseID string) anchor) {
	cases := s.Cases[:d.shown(len(s.Cases), casesShown)]
	if s.Runs > 0 {
		headline := fmt.Sprintf("%s, mean score %s", tally(s), score(s.Score))
		if len(s.PassK) > 1 {
			headline += " (" + passK(s.PassK) + ")"
		}
		d.out.heading(2, headline)
		var rows []scoreRow
		for _, c := range cases {
			rows = append(rows, scoreRow{name: c.ID, is: c.Totals, runs: runsOf(c.ID)})
		}
		if len(s.Cases) > 1 {
			rows = append(rows, scoreRow{name: "all", is: s.Totals})
		}
		d.matrix(rows)
	}
	d.failures(s.Cases, len(cases))
	d.more(len(s.Cases), casesShown, "case")
	d.caveats(s)
}

// failures lists what goes wrong in the first of some cases. Where several have the same commonest failure, that is told once.
func (d *Doc) failures(all []*eval.CaseSummary, count int) {
	alike := map[string][]string{}
	for _, c := range all {
		if c.Failures != nil {
			alike[c.Failures[0].Message] = append(alike[c.Failures[0].Message], c.ID)
		}
	}
	for _, c := range all[:count] {
		if c.Failures == nil {
			continue
		}
		ids := alike[c.Failures[0].Message]
		if d.isFull() || len(ids) < fewestAlike {
			d.entry(c.ID, c.Passed < c.Runs, func() { d.failuresOf(c) })
		} else if ids[0] == c.ID {
			d.say(warn, "%s: %s", text.Count(len(ids), "case"), text.List(ids))
			d.out.item(0, plain, failureLine(c.Failures[0]))
		}
	}
}

func (d *Doc) failuresOf(c *eval.CaseSummary) {
	d.out.line(warn, c.ID)
	shown := len(c.Failures)
	if !d.Verbose {
		shown = min(shown, failuresShown)
	}
	for _, f := range c.Failures[:shown] {
		d.out.item(0, plain, failureLine(f))
	}
	if shown < len(c.Failures) {
		d.out.item(0, faint, "and other failures; --verbose lists them")
	}
}

func failureLine(f *eval.Failure) string {
	where := "run " + f.Run
	if f.Step > 0 {
		where += ", step " + strconv.Itoa(f.Step)
	}
	if f.Count > 1 {
		where += ", and " + text.Count(f.Count-1, "more time")
	}
	return strings.TrimPrefix(f.Dimension+": ", ": ") + text.Clip(f.Message, 400) + " (" + where + ")"
}

func (d *Doc) caveats(s *eval.Summary) {
	if s.Incomplete > 0 {
		d.say(warn, "Not counted: %s, interrupted or ended by an endpoint error.", text.Count(s.Incomplete, "run"))
	}
	if s.LeftOut > 0 {
		d.say(warn, "Left out: %s, recorded under another prompt or before an accepted break.", text.Count(s.LeftOut, "run"))
	}
	if s.Stale > s.LeftOut {
		d.say(warn, "Replayed and counted: %s, recorded under other tools.", text.Count(s.Stale-s.LeftOut, "stale run"))
	}
	for _, caveat := range s.Caveats[:d.shown(len(s.Caveats), casesShown)] {
		d.say(warn, "%s.", caveat)
	}
	d.more(len(s.Caveats), casesShown, "caveat")
	if o := s.Outcomes; o.Differ > 0 {
		d.say(warn, "The domain differs from %s of %s, first at %s.", text.Number(o.Differ), text.Count(o.Compared, "recorded outcome"), o.First)
	}
	if s.RecordAgain != nil {
		d.say(warn, "Record again: %s.", text.List(s.RecordAgain))
	}
	if s.CasesWithoutRuns != nil && s.Source == runs.Agent {
		d.say(faint, "No agent run of: %s.", text.List(s.CasesWithoutRuns))
	}
}

// evalTests has a test for each case. One fails only if the gate does.
func evalTests(name string, r *eval.Report) (suites []testSuite) {
	for _, s := range r.Sources {
		suite := testSuite{Name: name + "." + string(s.Source)}
		for _, c := range s.Cases {
			var reasons []string
			for i := 0; !r.Passed && (c.Passed < c.Runs || c.Runs == 0) && i < len(c.Failures); i++ {
				reasons = append(reasons, failureLine(c.Failures[i]))
			}
			suite.add(c.ID, reasons...)
		}
		suites = append(suites, suite)
	}
	gate := testSuite{Name: name}
	gate.add("gate", r.Reasons...)
	return append(suites, gate)
}
