// Package eval grades many runs, sums them up and applies the gate.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
)

// Options says what to grade and what to keep.
type Options struct {
	// Script plays one case's script. Nil plays none.
	Script func(*suite.Case) (*suite.Result, error)
	Store  source.Store
	Runs   []string
	Gate   config.Gate
	// Whole is set where Runs are all that the suite has, so that a mustPass case needs one of them.
	Whole bool
	// Only, if set, names the cases whose runs are graded.
	Only []string
	// CheckedElsewhere lets a suite pass of which nothing can be played here.
	CheckedElsewhere bool
	// MustPlay fails a mustPass case whose script is not played.
	MustPlay bool
	// Accepted are the intended breaks.
	Accepted Breaks
	Detail   Detail
	// Progress, if set, is called after each run.
	Progress func()
}

// Report is the outcome of grading a suite's runs.
type Report struct {
	Passed bool `json:"passed"`
	// Reasons says why the gate does not hold.
	Reasons []string `json:"reasons"`
	// Summary is that of the agent runs, or of the scripts where there are none.
	Summary *Summary        `json:"summary"`
	Sources []*Summary      `json:"sources"`
	Agents  []*AgentSummary `json:"agents"`
	// ContractTokens estimates what the tools add to each request. It is given beside agent runs.
	ContractTokens int    `json:"contractTokens,omitzero"`
	Runs           *Spool `json:"runs"`

	Kept   Kept          `json:"-"`
	Domain domain.Domain `json:"-"`
	// Secrets are what a report that draws the kept runs must hide.
	Secrets secret.Set `json:"-"`
}

// Close releases the report's temporary file.
func (r *Report) Close() {
	if r != nil {
		r.Runs.close()
	}
}

type graded struct {
	*suite.Result
	json []byte
}

// Run grades the scripts and the runs files.
func Run(ctx context.Context, s *suite.Suite, opts Options) (*Report, error) {
	report := &Report{Runs: &Spool{}, Domain: s.Domain}
	if opts.Detail.Runs > 0 {
		report.Secrets = s.Secrets()
	}
	tallies := map[runs.Source]*Tally{runs.Agent: NewTally(runs.Agent, s), runs.Script: NewTally(runs.Script, s)}
	finish := func(r *suite.Result, err error) (graded, error) {
		if err != nil || !opts.Detail.JSON {
			return graded{Result: r}, err
		}
		line, err := encode(r)
		return graded{r, line}, err
	}
	collect := func(g graded) {
		if g.Result == nil {
			return
		}
		tallies[g.Source].Add(g.Result)
		report.Runs.add(g.json)
		report.Kept.Add(g.Result, opts.Detail.Runs)
		if opts.Progress != nil {
			opts.Progress()
		}
	}

	var problems []error
	var unplayed reasons
	if opts.Script != nil {
		for _, c := range s.Cases {
			g, err := finish(opts.Script(c))
			problems = append(problems, err)
			collect(g)
			if opts.MustPlay && c.MustPass && g.Result != nil && g.Unplayed != "" {
				unplayed.add("%s must pass, and is not played: %s", c.ID, g.Unplayed)
			}
			if ctx.Err() != nil {
				break
			}
		}
	}
	gradeRun := func(run *runs.Run) (graded, error) {
		if opts.Only != nil && run.Case != "" && !slices.Contains(opts.Only, run.Case) {
			return graded{}, nil
		}
		return finish(opts.Accepted.Grade(s, run))
	}
	recorded := coverage{}
	files := runs.Files{Store: opts.Store, Paths: opts.Runs, KeepValues: opts.Detail.Runs > 0}
	problems = append(problems, runs.Each(ctx, files, gradeRun, func(g graded) {
		recorded.add(g.Result)
		collect(g)
	}))
	if err := cmp.Or(ctx.Err(), errors.Join(append(problems, report.Runs.err)...)); err != nil {
		report.Close()
		return nil, err
	}

	for _, source := range []runs.Source{runs.Agent, runs.Script} {
		if t := tallies[source]; t.seen > 0 {
			report.Sources = append(report.Sources, t.Summary())
		}
	}
	if report.Sources == nil {
		return nil, fmt.Errorf("no run of %s in %s", text.List(opts.Only), text.List(opts.Runs))
	}
	report.Summary, report.Agents = report.Sources[0], report.Sources[0].Agents
	if report.Agents != nil && s.Contract != nil {
		report.ContractTokens = s.Contract.Tokens()
	}
	report.Reasons = append(judge(opts.Gate, report), unplayed...)
	if s := report.Summary; s.Unplayed > 0 && s.Runs+s.Playable+s.Unplayable == 0 && !opts.CheckedElsewhere {
		report.Reasons = append(report.Reasons, "nothing was checked: no case has a script that can be played here; add one, or record runs")
	}
	if opts.Runs != nil {
		report.Reasons = append(report.Reasons, recorded.gaps(s, opts.Whole)...)
	}
	report.Passed = report.Reasons == nil
	return report, nil
}

// Of returns the summary of one source, or nil.
func (r *Report) Of(source runs.Source) *Summary {
	for _, s := range r.Sources {
		if s.Source == source {
			return s
		}
	}
	return nil
}
