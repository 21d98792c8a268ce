package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolpact/internal/analysis/finding"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// Probe is the view of what probing a site or a domain found.
func Probe(r *finding.Report) View {
	return View{
		json:        asJSON(r),
		isPage:      true,
		describe:    func(d *Doc) { d.out.verdict(r.Passed, probeSummary(r), func() { d.probe(r, true) }) },
		annotations: func(verbose bool) []annotation { return probeAnnotations(r, verbose) },
		tests:       func() []testSuite { return []testSuite{probeTests("probe", r)} },
	}
}

func reached(r *finding.Report) string {
	count := 0
	for _, t := range r.Tools {
		if t.Succeeded > 0 {
			count++
		}
	}
	return text.Number(count) + " of " + text.Count(len(r.Tools), "tool") + " reached"
}

func probeSummary(r *finding.Report) string {
	return reached(r) + ": " + findingCounts(r.Counts, r.Ignored, r.Baselined)
}

func (d *Doc) probe(r *finding.Report, withTools bool) {
	if withTools || d.Verbose {
		rows := [][]string{{"tool", "calls", "succeeded"}}
		for _, t := range r.Tools[:d.shown(len(r.Tools), findingsShown)] {
			rows = append(rows, []string{text.Clip(t.Name, 60), text.Number(t.Calls), text.Number(t.Succeeded)})
		}
		d.out.table(rows)
		d.more(len(r.Tools), findingsShown, "tool")
	}
	if r.Search != nil {
		d.search(r.Search)
	}
	for _, t := range r.Tools[:d.shown(len(r.Tools), findingsShown)] {
		if t.Untested != "" {
			d.out.item(0, warn, "untested: "+t.Name+": "+t.Untested)
		}
	}
	for _, caveat := range r.Caveats {
		d.say(warn, "%s.", caveat)
	}
	for i := range r.Findings[:d.shown(len(r.Findings), findingsShown)] {
		if f := &r.Findings[i]; d.Verbose || f.Severity != lint.Info || f.Fails {
			d.entry(f.Tool+" "+f.Rule, f.Fails, func() { d.finding(f) })
		}
	}
	d.more(len(r.Findings), findingsShown, "finding")
}

func (d *Doc) search(s *finding.Search) {
	extent := "The search was cut off, so further states were not seen"
	if s.Complete {
		extent = "That is every state that the values tried lead to"
	}
	d.say(plain, "Searched %s, up to %s deep. %s.", text.Count(s.States, "state"), text.Count(s.Depth, "step"), extent)
	if !d.Verbose {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		d.out.item(0, faint, name+" with "+clipped(value.List(s.Values[name]...)))
	}
}

func findingLine(f *finding.Finding) string {
	if f.Tool == "" {
		return f.Message
	}
	return text.Clip(f.Tool, 60) + ": " + f.Message
}

func (d *Doc) finding(f *finding.Finding) {
	d.say(severityTones[f.Severity], "%s: %s [%s]", f.Severity, findingLine(f), f.Rule)
	d.shownSteps(f.Route, f.Steps)
	if f.File != "" {
		d.out.item(0, faint, "at "+f.Location.String())
	}
	d.out.item(0, faint, prose(f.Advice))
	d.picture(f.Picture)
}

// shownSteps lists the steps that show something, with how the last one ended.
func (d *Doc) shownSteps(route string, steps []runs.Step) {
	if route != "" {
		d.out.item(0, plain, "on "+route)
	}
	for i, step := range steps {
		line := fmt.Sprintf("step %d: %s", i+1, stepLine(step))
		if i == len(steps)-1 && (step.Error != nil || step.Result != nil) {
			line += " → " + clipped(step.Answer())
		}
		d.out.item(0, plain, line)
	}
}

func stepLine(step runs.Step) string {
	switch {
	case step.IsByHand():
		return "the person: " + clipped(cases.Written(step))
	case step.Person != "":
		return "the person: " + step.Person + " " + clipped(step.Args)
	}
	return step.Tool + " " + clipped(step.Args)
}

func findingWithSteps(f *finding.Finding) string {
	var steps []string
	for _, step := range f.Steps {
		steps = append(steps, stepLine(step))
	}
	if steps == nil {
		return findingLine(f)
	}
	return findingLine(f) + "; shown by " + strings.Join(steps, ", then ")
}

func probeAnnotations(r *finding.Report, verbose bool) (all []annotation) {
	for i := range r.Findings {
		if f := &r.Findings[i]; verbose || f.Severity != lint.Info || f.Fails {
			rule, _ := lint.Find(f.Rule)
			all = append(all, annotation{f.Rule, rule.Summary, f.Severity, findingWithSteps(f), f.Location})
		}
	}
	return all
}

func probeTests(name string, r *finding.Report) testSuite {
	suite := testSuite{Name: name}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Fails {
			suite.add(strings.TrimSpace(f.Rule+" in "+f.Tool+" "+f.Subject), findingWithSteps(f))
		}
	}
	if r.Passed {
		suite.add(reached(r))
	}
	return suite
}
