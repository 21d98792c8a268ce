// Package check runs all that toolpact.yaml lists.
package check

import (
	"context"
	"errors"
	"unicode/utf8"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/snapfile"
	"toolpact/internal/target"
	"toolpact/lint"
)

// Report is the outcome of a check.
type Report struct {
	Passed bool `json:"passed"`
	// Against is the git revision, if there is one.
	Against string         `json:"against,omitempty"`
	Suites  []*SuiteReport `json:"suites"`
}

// SuiteReport is the outcome for one suite. A part that did not run is nil.
type SuiteReport struct {
	ID       string          `json:"id"`
	Contract string          `json:"contract"`
	Passed   bool            `json:"passed"`
	Note     string          `json:"note,omitempty"`
	Lint     *lint.Report    `json:"lint,omitzero"`
	Eval     *eval.Report    `json:"eval,omitzero"`
	Diff     *diff.Report    `json:"diff,omitzero"`
	Compare  *compare.Report `json:"compare,omitzero"`
	Site     *SiteReport     `json:"site,omitzero"`
	// Domain is what a short search of the domain found.
	Domain *finding.Report `json:"domain,omitzero"`
	// DomainCaveat says why the old and the new domain were not compared to the end.
	DomainCaveat string `json:"domainCaveat,omitempty"`
	// SiteLeftOut is set where the suite has a site, and the check was offline.
	SiteLeftOut bool `json:"siteLeftOut,omitzero"`
}

// Close releases the report's temporary files.
func (r *Report) Close() {
	for _, s := range r.Suites {
		s.Eval.Close()
		if s.Site != nil {
			s.Site.Eval.Close()
		}
	}
}

// Options are the settings of one check.
type Options struct {
	Loader load.Loader
	// Against is a git revision to compare with, or "".
	Against  string
	Detail   eval.Detail
	Progress func()
	// Site returns the settings to open a listed site with.
	Site func(listed *config.Site) (*config.Site, error)
	// SignIn returns the secrets that the sites are opened with.
	SignIn func() secret.Set
	// OpenSite brings a suite's site up. If it is nil, sites are left out.
	OpenSite func(context.Context, *config.Site) (target.Site, error)
}

// Run lints and evaluates every suite, holds it against its site, and compares it with the revision.
func Run(ctx context.Context, c *config.Project, opts Options) (*Report, error) {
	if c.Suites == nil {
		return nil, c.File.Problem(c.File.Root.KeyPos("suites"), `there is nothing to check; list a contract under "suites"`)
	}
	base, err := baseAt(c, opts)
	if err != nil {
		return nil, err
	}
	report := &Report{Passed: true, Against: opts.Against}
	var problems []error
	for _, s := range c.Suites {
		one := &suiteCheck{project: c, settings: s, base: base, opts: opts, report: &SuiteReport{ID: s.ID, Contract: source.Redacted(s.Contract)}}
		report.Suites = append(report.Suites, one.report)
		problems = append(problems, one.run(ctx))
	}
	removed, err := base.removed(c)
	if err = errors.Join(append(problems, err)...); err != nil {
		report.Close()
		return nil, err
	}
	for i, s := range c.Suites {
		report.Suites[i].Lint.Add(s.Lint, s.Lint.UnusedIgnores(true))
	}
	report.Suites = append(report.Suites, removed...)
	for _, s := range report.Suites {
		s.Passed = (s.Lint == nil || s.Lint.Passed) && (s.Eval == nil || s.Eval.Passed) && (s.Diff == nil || s.Diff.Passed) &&
			(s.Compare == nil || s.Compare.Verdict != compare.Regressed) && (s.Site == nil || s.Site.Passed)
		s.Passed = s.Passed && (s.Domain == nil || s.Domain.Passed)
		report.Passed = report.Passed && s.Passed
	}
	return report, nil
}

// suiteCheck is the check of one suite.
type suiteCheck struct {
	project  *config.Project
	settings *config.Suite
	base     *revision
	opts     Options
	lint     lint.Config
	loaded   *suite.Suite
	// snapshot is nil where the suite has none.
	snapshot *snapfile.File
	// onSite holds the tools as the site declares them.
	onSite []*contract.Tool
	report *SuiteReport
}

func (c *suiteCheck) run(ctx context.Context) error {
	if err := c.loadAndLint(); err != nil {
		return err
	}
	if err := c.base.compare(ctx, c.project, c.settings, c.loaded, c.snapshot, c.report); err != nil {
		return err
	}
	if err := c.searchDomain(ctx); err != nil {
		return err
	}
	isLive := c.settings.Site != nil && c.opts.OpenSite != nil
	c.report.SiteLeftOut = c.settings.Site != nil && !isLive
	err := c.evaluate(ctx, isLive)
	if err == nil && isLive {
		err = c.checkSite(ctx)
	}
	if err == nil && c.settings.Site != nil {
		c.pointAtSource()
	}
	return err
}

func (c *suiteCheck) loadAndLint() (err error) {
	if c.lint, err = config.WithBaseline(c.opts.Loader.Store, c.settings.Lint); err != nil {
		return err
	}
	tools, err := c.opts.Loader.Contract(c.settings.Contract, c.settings.Domain)
	if err != nil {
		return err
	}
	if c.loaded, err = suite.LoadFor(c.opts.Loader, tools, c.settings.Spec); err != nil {
		return err
	}
	if c.settings.Snapshot != "" {
		if c.snapshot, err = snapfile.Load(c.opts.Loader.Store, c.settings.Snapshot); err != nil {
			return err
		}
	}
	c.report.Lint = lint.Run(lint.Subject{Contract: tools, Config: c.lint, ResultSizes: ResultSizes(c.loaded), IsProbed: c.settings.Live})
	return nil
}

// evaluate plays the scripts offline, and grades the recorded runs.
func (c *suiteCheck) evaluate(ctx context.Context, isLive bool) (err error) {
	s := c.settings
	if s.Cases == nil {
		return nil
	}
	// Where the change is what broke a case, that is the gate's finding, not a usage error.
	explained := c.report.Compare != nil && c.report.Compare.Verdict == compare.Regressed
	script := (*suite.Case).PlayScript
	if explained {
		script = func(c *suite.Case) (*suite.Result, error) {
			result, _ := c.TryScript()
			return result, nil
		}
	} else if err := c.loaded.Err(); err != nil {
		return err
	}
	if isLive && c.loaded.Domain == nil && s.Runs == nil && !s.Gate.RequireFreshRuns {
		return nil // the site says all that this could
	}
	c.report.Eval, err = eval.Run(ctx, c.loaded, eval.Options{
		Script: script, Store: c.opts.Loader.Store, Runs: s.Runs, Whole: true, Gate: s.Gate, Accepted: c.base.breaks(s),
		Detail: c.opts.Detail, Progress: c.opts.Progress, CheckedElsewhere: s.Site != nil,
	})
	return err
}

// ResultSizes returns the longest result, in characters, that each tool gives in the cases' scripts.
func ResultSizes(s *suite.Suite) map[string]int {
	sizes := map[string]int{}
	for _, c := range s.Cases {
		result, _ := c.TryScript()
		for i := range result.Steps {
			if e := &result.Steps[i]; e.Result != nil {
				sizes[e.Tool] = max(sizes[e.Tool], utf8.RuneCountInString(e.Result.Text()))
			}
		}
	}
	return sizes
}
