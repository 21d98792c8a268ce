package report

import (
	"fmt"
	"strings"

	"toolpact/internal/analysis/check"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/lint"
)

// siteComplaints returns why a site fails its suite, the most telling first.
func siteComplaints(s *check.SiteReport) (reasons []string) {
	if s == nil {
		return nil
	}
	if !s.Drift.Passed {
		reasons = append(reasons, "the site has left its contract: "+diffSummary(s.Drift.Summary))
	}
	if s.Snapshot != nil && !s.Snapshot.Passed {
		reasons = append(reasons, "the site has left its snapshot: "+text.Clip(differenceLine(&s.Snapshot.Differences[0]), 120))
	}
	if s.Eval != nil && !s.Eval.Passed {
		reasons = append(reasons, "on the site, "+evalVerdict(s.Eval))
	}
	if s.Disagreements != nil {
		reasons = append(reasons, "the site leaves its domain in "+text.Count(len(s.Disagreements), "case"))
	}
	if found := s.Departure(); found != nil {
		reasons = append(reasons, "the site leaves its domain in "+text.Count(len(found.Steps), "step"))
	}
	if s.Probe != nil && !s.Probe.Passed {
		reasons = append(reasons, "probing the site, "+probeSummary(s.Probe))
	}
	return reasons
}

func siteCell(s *check.SuiteReport) string {
	switch {
	case s.SiteLeftOut:
		return "left out"
	case s.Site == nil:
		return ""
	}
	parts := []string{"no drift"}
	if s.Site.Drift.Changes != nil {
		parts[0] = text.Count(len(s.Site.Drift.Changes), "change")
	}
	if e := s.Site.Eval; e != nil && e.Summary.Runs > 0 {
		parts = append(parts, "scripts "+passed(e.Summary.Trials))
	}
	if held := s.Site.Snapshot; held != nil {
		parts = append(parts, fmt.Sprintf("snapshot %d/%d", held.Scenarios-held.Failed, held.Scenarios))
	}
	if s.Site.Probe != nil {
		parts = append(parts, reached(s.Site.Probe))
	}
	return strings.Join(parts, ", ")
}

func (d *Doc) site(s *check.SiteReport) {
	d.out.heading(2, "On the site, "+s.Address)
	if s.Drift.Changes == nil {
		d.say(good, "Its tools are the contract's.")
	} else {
		d.say(plain, "From the contract to the site, %s.", diffSummary(s.Drift.Summary))
		d.changes(s.Drift)
	}
	if s.IsOutdated {
		d.say(plain, "If the site is right, toolpact check --update writes its tools to the contract.")
	}
	if s.Clue != "" {
		d.say(warn, "A tool is missing, and %s.", s.Clue)
	}
	if s.Unreached != nil {
		d.say(warn, "Not checked, as nothing came to their route or state: %s. A case can.", text.List(s.Unreached))
	}
	if s.Eval != nil {
		d.eval(s.Eval)
	}
	for _, disagreement := range s.Disagreements {
		d.say(bad, "%s", disagreementLine(disagreement))
	}
	d.siteAgainstDomain(s.Domain)
	if s.Snapshot != nil {
		d.snapshot(s.Snapshot)
	}
	if s.Probe != nil {
		d.out.heading(2, "Probed, "+probeSummary(s.Probe))
		d.probe(s.Probe, false)
		if s.Snapshot != nil && !s.Probe.Passed {
			d.say(plain, "The snapshot does not have these findings. To let them stand, run toolpact check --update.")
		}
	}
}

func disagreementLine(d check.Disagreement) string {
	return fmt.Sprintf("%s, step %d: %s", d.Case, d.Step, d.Message)
}

func siteAnnotations(s *check.SuiteReport) (all []annotation) {
	if s.Site == nil {
		return nil
	}
	all = diffAnnotations(s.Site.Drift)
	for i := range all {
		all[i].message = "on the site, " + all[i].message
	}
	atContract := func(rule, message string) {
		all = append(all, annotation{rule, "The site fails its suite.", lint.Error, s.ID + ": " + message, source.Location{File: s.Contract}})
	}
	if e := s.Site.Eval; e != nil && !e.Passed {
		atContract("site-eval", "on the site, "+evalVerdict(e))
	}
	for _, disagreement := range s.Site.Disagreements {
		atContract("site-disagrees", disagreementLine(disagreement))
	}
	if s.Site.Snapshot != nil {
		all = append(all, snapshotAnnotations(s.Site.Snapshot)...)
	}
	if s.Site.Probe != nil {
		all = append(all, probeAnnotations(s.Site.Probe, false)...)
	}
	return all
}

func siteTests(name string, s *check.SiteReport) (suites []testSuite) {
	if s == nil {
		return nil
	}
	suites = append(suites, diffTests(name+".drift", s.Drift))
	if s.Eval != nil {
		suites = append(suites, evalTests(name+".eval", s.Eval)...)
	}
	if s.Disagreements != nil {
		agreement := testSuite{Name: name + ".domain"}
		for _, disagreement := range s.Disagreements {
			agreement.add(disagreement.Case, disagreementLine(disagreement))
		}
		suites = append(suites, agreement)
	}
	if s.Snapshot != nil {
		suites = append(suites, snapshotTests(name+".snapshot", s.Snapshot))
	}
	if s.Probe != nil {
		suites = append(suites, probeTests(name+".probe", s.Probe))
	}
	return suites
}
