package check

import (
	"context"
	"maps"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/weaken"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// breaks returns those that a suite accepts.
func (r *revision) breaks(s *config.Suite) eval.Breaks {
	if r == nil {
		return eval.Breaks{Accepted: s.Accept}
	}
	return eval.Breaks{Accepted: s.Accept, Before: r.loadedAs[s]}
}

// scores plays the scripts and the recorded runs under both versions.
func (c *comparison) scores(ctx context.Context) error {
	e, err := c.evidence(ctx, c.oldSuite)
	if err != nil {
		return err
	}
	oldLint, _ := config.WithBaseline(c.store.OrDisk(), c.old.Lint) // without its baseline, the count is only higher
	oldCounts := lint.Run(lint.Subject{Contract: c.oldSuite.Contract, Config: oldLint}).Counts
	in := compare.Input{
		Old:  compare.Side{Suite: c.oldSuite, Store: e.oldStore, Lint: oldCounts},
		New:  compare.Side{Suite: c.loaded, Store: c.now, Lint: c.report.Lint.Counts},
		Diff: c.report.Diff, Accepted: c.breaks(c.today),
		Shared: e.oldRuns, SharedStore: e.oldStore, Replays: c.replayer(e).pick, Keep: c.keep,
	}
	if e.oldRuns != nil && c.today.Runs != nil && !maps.Equal(e.then, e.today) {
		in.Old.Runs, in.New.Runs = e.oldRuns, c.today.Runs
	}
	c.report.Compare, err = compare.Run(ctx, in)
	return err
}

// replayer decides what each of the revision's runs is held to today.
type replayer struct {
	*comparison
	evidence evidence
	// met are the breaks that this very change makes and accepts, and loosened the cases.
	met      eval.Breaks
	loosened map[string]bool
}

func (c *comparison) replayer(e evidence) *replayer {
	p := &replayer{comparison: c, evidence: e, met: eval.Breaks{Before: c.oldSuite}, loosened: map[string]bool{}}
	for i := range c.report.Diff.Changes {
		change := &c.report.Diff.Changes[i]
		if weaken.IsAcceptedLoosening(change) {
			p.loosened[change.Tool] = true
		} else if change.Accepted != "" {
			p.met.Accepted = append(p.met.Accepted, diff.Acceptance{Tool: change.Tool, Kind: change.Kind})
		}
	}
	return p
}

func (p *replayer) pick(run *runs.Run, was, is *suite.Result) (_ *suite.Result, err error) {
	switch {
	case is.LeftOut == "" && p.today.Runs != nil && p.evidence.today[fingerprint(run)].copies == 0:
		return nil, nil // its loss is told as a weaker suite
	case is.LeftOut == "":
	case !was.Passed || was.LeftOut != "" || p.loosened[run.Case]:
		return nil, nil
	default:
		// The prompt has changed, which must not hide what else has: the run is held to the case that it answered.
		if answered, _ := p.oldBar.Case(run.Case); answered.Err != nil {
			return nil, nil // it names what the contract has lost, and the diff tells that
		}
		if is, err = p.oldBar.Grade(run); err != nil {
			return nil, err
		}
	}
	return p.met.Unexcused(run, was, is)
}
