package report

import (
	"fmt"

	"toolpact/internal/analysis/agree"
	"toolpact/internal/analysis/check"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// domainComplaints returns why the search of a suite's domain fails it.
func domainComplaints(s *check.SuiteReport) []string {
	if s.Domain == nil || s.Domain.Passed {
		return nil
	}
	return []string{"in the domain, " + findingCounts(s.Domain.Counts, s.Domain.Ignored, s.Domain.Baselined)}
}

func hasDomainNews(s *check.SuiteReport) bool {
	return s.DomainCaveat != "" || s.Domain != nil && s.Domain.Errors+s.Domain.Warnings > 0
}

// cutOffSearches says so under the overview, since a suite that passes may have no section of its own.
func (d *Doc) cutOffSearches(r *check.Report) {
	var ids []string
	for _, s := range r.Suites {
		if s.Domain != nil && !s.Domain.Search.Complete {
			ids = append(ids, s.ID)
		}
	}
	if ids != nil {
		d.say(faint, "The search of the domain was cut off for %s; toolpact probe CONTRACT goes further.", text.List(ids))
	}
}

func (d *Doc) domain(s *check.SuiteReport) {
	if s.DomainCaveat != "" {
		d.say(warn, "%s.", s.DomainCaveat)
	}
	if s.Domain == nil || s.Domain.Findings == nil && !d.Verbose {
		return
	}
	d.out.heading(2, "The domain, "+probeSummary(s.Domain))
	d.probe(s.Domain, false)
}

func (d *Doc) siteAgainstDomain(r *agree.Report) {
	switch {
	case r == nil:
		return
	case r.Disagreement != nil:
		d.say(bad, "The site leaves its domain: %s.", r.Disagreement.Message)
		d.shownSteps("", r.Disagreement.Steps)
	case r.Steps == 0:
		d.say(warn, "No step could be taken to hold it to its domain.")
	default:
		d.say(good, "It agrees with its domain on %s in %s, chosen to show %s of the %s found there.",
			text.Count(r.Steps, "step"), text.Count(r.Sequences, "sequence"), text.Number(r.Covered), text.Count(r.Behaviours, "behaviour"))
	}
	for _, omitted := range r.LeftOut[:d.shown(len(r.LeftOut), findingsShown)] {
		d.out.item(0, warn, "not held to the domain: "+omitted.Name+": "+omitted.Reason)
	}
	d.more(len(r.LeftOut), findingsShown, "omission")
	for _, caveat := range r.Caveats {
		d.out.item(0, warn, caveat)
	}
}

// withSteps is a message on one line with the steps that show it.
func withSteps(message string, steps []runs.Step) string {
	return findingWithSteps(&finding.Finding{Message: message, Steps: steps})
}

// stepsUnder lists steps below an item.
func (d *Doc) stepsUnder(steps []runs.Step) {
	for i, step := range steps {
		d.out.item(1, plain, fmt.Sprintf("step %d: %s", i+1, stepLine(step)))
	}
}

func domainAnnotations(s *check.SuiteReport, verbose bool) (all []annotation) {
	if s.Domain != nil {
		all = probeAnnotations(s.Domain, verbose)
	}
	if found := s.Site.Departure(); found != nil {
		message := s.ID + ": " + withSteps(found.Message, found.Steps)
		all = append(all, annotation{"site-disagrees", "The site fails its suite.", lint.Error, message, source.Location{File: s.Contract}})
	}
	return all
}

func domainTests(s *check.SuiteReport) (suites []testSuite) {
	if s.Domain != nil && !s.Domain.Passed {
		suites = append(suites, probeTests(s.ID+".domain", s.Domain))
	}
	if found := s.Site.Departure(); found != nil {
		agreement := testSuite{Name: s.ID + ".site.search"}
		agreement.add("the site keeps to its domain", withSteps(found.Message, found.Steps))
		suites = append(suites, agreement)
	}
	return suites
}
