package project

import (
	"errors"
	"unicode/utf8"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/load"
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
}

// Close releases the report's temporary files.
func (r *Report) Close() {
	for _, s := range r.Suites {
		s.Eval.Close()
	}
}

// Options are the settings of one check.
type Options struct {
	Loader load.Loader
	// Against is a git revision to compare with, or "".
	Against  string
	Detail   eval.Detail
	Progress func()
}

// Check lints and evaluates every suite, and compares each with the revision.
func (c *Config) Check(opts Options) (*Report, error) {
	if c.Suites == nil {
		return nil, c.File.Problem(c.File.Root.KeyPos("suites"), `there is nothing to check; list a contract under "suites"`)
	}
	base, err := c.baseAt(opts)
	if err != nil {
		return nil, err
	}
	report := &Report{Passed: true, Against: opts.Against}
	var problems []error
	for _, s := range c.Suites {
		result, err := c.checkSuite(s, base, opts)
		report.Suites, problems = append(report.Suites, result), append(problems, err)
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
			(s.Compare == nil || s.Compare.Verdict != compare.Regressed)
		report.Passed = report.Passed && s.Passed
	}
	return report, nil
}

func (c *Config) checkSuite(s *Suite, base *revision, opts Options) (*SuiteReport, error) {
	report := &SuiteReport{ID: s.ID, Contract: source.Redacted(s.Contract)}
	settings, err := WithBaseline(opts.Loader.Store, s.Lint)
	if err != nil {
		return report, err
	}
	tools, err := opts.Loader.Contract(s.Contract, s.Domain)
	if err != nil {
		return report, err
	}
	subject := lint.Subject{Contract: tools, Config: settings}
	loaded, err := opts.Loader.SuiteFor(tools, s.Spec)
	if err == nil {
		subject.ResultSizes = ResultSizes(loaded)
	}
	report.Lint = lint.Run(subject)
	if err != nil {
		return report, err
	}
	if err := base.compare(c, s, loaded, report); err != nil || s.Cases == nil {
		return report, err
	}
	// Where the change is what broke a case, that is the gate's finding, not a usage error.
	explained := report.Compare != nil && report.Compare.Verdict == compare.Regressed
	script := (*suite.Case).PlayScript
	if explained {
		script = func(c *suite.Case) (*suite.Result, error) {
			result, _ := c.TryScript()
			return result, nil
		}
	} else if err := loaded.Err(); err != nil {
		return report, err
	}
	report.Eval, err = eval.Run(loaded, eval.Options{
		Script: script, Store: opts.Loader.Store, Runs: s.Runs, Gate: s.Gate, Accepted: s.Accept, Detail: opts.Detail, Progress: opts.Progress,
	})
	return report, err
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
