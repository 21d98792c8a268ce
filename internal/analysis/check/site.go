package check

import (
	"context"
	"slices"

	"toolpact/domain"
	"toolpact/internal/analysis/agree"
	"toolpact/internal/analysis/capture"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/analysis/snapshot"
	"toolpact/internal/analysis/tour"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/target"
	"toolpact/lint"
)

// SiteReport is what came of holding a suite against its site.
type SiteReport struct {
	Address string `json:"address"`
	Passed  bool   `json:"passed"`
	// Drift is how the site's tools differ from the contract's.
	Drift *diff.Report `json:"drift"`
	// IsOutdated is set where the contract itself differs, and not only a tool that is registered again.
	IsOutdated bool `json:"-"`
	// Unreached names the contract's tools whose route or state nothing came to.
	Unreached []string `json:"unreached"`
	// Clue may explain a tool that is gone.
	Clue string `json:"clue,omitempty"`
	// Eval is of the cases' scripts, played on the site.
	Eval *eval.Report `json:"eval,omitzero"`
	// Disagreements are where a script goes otherwise on the site than on the domain.
	Disagreements []Disagreement `json:"disagreements"`
	// Domain is of the calls that toolpact picked, played on the site and on the domain.
	Domain *agree.Report `json:"domain,omitzero"`
	// Snapshot is how the site keeps to what it did.
	Snapshot *snapshot.Report `json:"snapshot,omitzero"`
	// Probe is what was found with no case written.
	Probe *finding.Report `json:"probe,omitzero"`
}

// Disagreement is the first step of a case at which the site leaves its domain.
type Disagreement struct {
	Case    string `json:"case"`
	Step    int    `json:"step"`
	Message string `json:"message"`
}

// siteCheck holds one suite against its site.
type siteCheck struct {
	*suiteCheck
	site   *config.Site
	visit  target.Visit
	result *SiteReport
	// due names the tools that the scripts call, or that the domain offers along them.
	due   map[string]bool
	seeds []explore.Scenario
}

func (c *suiteCheck) checkSite(ctx context.Context) error {
	site, err := c.opts.Site(c.settings.Site)
	if err != nil {
		return err
	}
	opened, err := c.opts.OpenSite(ctx, site)
	if err != nil {
		return err
	}
	defer opened.Close()
	s := &siteCheck{suiteCheck: c, site: site, result: &SiteReport{Address: source.Redacted(site.Address)}, due: map[string]bool{}}
	c.report.Site = s.result
	if s.visit, err = opened.Open(ctx); err != nil {
		return err
	}
	defer s.visit.Close()
	missing, err := tour.Routes(ctx, s.visit, site, c.loaded.Contract)
	if err != nil {
		return err
	}
	if err := s.playCases(ctx); err != nil {
		return err
	}
	if err := s.playDomain(ctx); err != nil {
		return err
	}
	if err := s.replaySnapshot(ctx); err != nil {
		return err
	}
	if err := s.probeSite(ctx); err != nil {
		return err
	}
	if err := s.drift(opened.Sightings(), missing); err != nil {
		return err
	}
	r := s.result
	r.Passed = r.Drift.Passed && (r.Eval == nil || r.Eval.Passed) && r.Disagreements == nil && r.Departure() == nil &&
		(r.Snapshot == nil || r.Snapshot.Passed) && (r.Probe == nil || r.Probe.Passed)
	return nil
}

func (s *siteCheck) playCases(ctx context.Context) (err error) {
	if s.loaded.Cases == nil {
		return nil
	}
	play := func(c *suite.Case) (*suite.Result, error) {
		if c.Err != nil {
			failed, _ := c.TryScript() // the offline part has reported it
			return failed, nil
		}
		result, err := c.PlayOn(ctx, s.visit)
		if err == nil {
			s.holdAgainstDomain(c, result)
			s.seeds = append(s.seeds, tour.Seeds(c, result)...)
		}
		return result, err
	}
	offline := s.report.Eval
	s.result.Eval, err = eval.Run(ctx, s.loaded, eval.Options{
		Script: play, Detail: s.opts.Detail, Progress: s.opts.Progress, CheckedElsewhere: offline != nil && offline.Summary.Runs > 0,
	})
	return err
}

func (s *siteCheck) holdAgainstDomain(c *suite.Case, onSite *suite.Result) {
	for i := range onSite.Steps {
		s.due[onSite.Steps[i].Tool] = true
	}
	if s.loaded.Domain == nil || onSite.Unplayed != "" {
		return
	}
	modelled, _ := c.TryScript() // the offline part has reported any error
	for i := range min(len(modelled.Steps), len(onSite.Steps)) {
		if onSite.Steps[i].IsByHand() {
			return // the model knows nothing of what that did
		}
		s.noteOffers(modelled.Steps[i].Before, modelled.Steps[i].After)
		if message := agree.Step(&modelled.Steps[i], &onSite.Steps[i], "the domain", "the site"); message != "" {
			s.result.Disagreements = append(s.result.Disagreements, Disagreement{c.ID, i + 1, message})
			return
		}
	}
}

func (s *siteCheck) noteOffers(worlds ...domain.World) {
	tools := s.loaded.Contract
	for _, world := range worlds {
		holds := func(condition string) bool {
			holds, _ := tools.Domain.Holds(condition, world) // a broken condition fails the scripts
			return holds
		}
		for _, t := range tools.Tools {
			s.due[t.Name] = s.due[t.Name] || tools.Offers(t, holds)
		}
	}
}

// drift diffs and lints the contract as the site has it.
func (s *siteCheck) drift(sightings []target.Sighting, missing []string) error {
	promised := s.loaded.Contract
	versions := capture.Versions(capture.Input{Sightings: sightings, Missing: missing, Earlier: promised, Routes: s.site.Routes, Due: s.due})
	captured := versions[0]
	s.result.Unreached = captured.Unreached
	if captured.Gone != nil {
		s.result.Clue = captured.Clue
	}
	actual, err := captured.Contract(s.result.Address, promised)
	if err != nil {
		return err
	}
	s.onSite = actual.Tools
	gate := diff.Options{FailOn: diff.Threshold(s.project.DiffFailOn), Accept: s.settings.Accept}
	s.result.Drift = diff.Contracts(promised, actual, gate)
	s.result.IsOutdated = s.result.Drift.Changes != nil
	for _, later := range versions[1:] {
		if err := s.driftLater(later, gate); err != nil {
			return err
		}
	}
	for i := range s.result.Drift.Changes {
		change := &s.result.Drift.Changes[i]
		change.Location = source.Location{File: promised.File.Path}
		if t := promised.Tool(change.Tool); t != nil {
			change.Location = promised.File.Locate(t.Node.Pos())
		}
	}
	if s.result.Drift.Changes != nil || len(actual.Tools) != len(promised.Tools) {
		s.report.Lint.Add(s.lint, newFindings(lint.Run(lint.Subject{Contract: actual, Config: s.lint}), s.report.Lint))
	}
	return nil
}

// driftLater adds what a tool's later declaration changes. Its words may follow the page's state, so those are told once.
func (s *siteCheck) driftLater(later capture.Result, gate diff.Options) error {
	actual, err := later.Contract(s.result.Address, s.loaded.Contract)
	if err != nil {
		return err
	}
	for _, change := range diff.Contracts(s.loaded.Contract, actual, gate).Changes {
		isTold := slices.ContainsFunc(s.result.Drift.Changes, func(told diff.Change) bool {
			return told.Tool == change.Tool && told.Kind == change.Kind && (told.From == change.From || change.Wording)
		})
		if !isTold {
			change.Message = "when it is registered again, " + change.Message
			s.result.Drift.Add([]diff.Change{change}, gate)
		}
	}
	return nil
}

func newFindings(onSite, inContract *lint.Report) []lint.Finding {
	type key struct{ rule, tool, message string }
	known := map[key]bool{}
	for _, f := range inContract.Findings {
		known[key{f.Rule, f.Tool, f.Message}] = true
	}
	return slices.DeleteFunc(onSite.Findings, func(f lint.Finding) bool { return known[key{f.Rule, f.Tool, f.Message}] })
}
