package check

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/weaken"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/gitrev"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// comparison holds one suite against what it was.
type comparison struct {
	*revision
	old, today *config.Suite
	// loaded is today's suite, and oldSuite the revision's, or nil if that has no cases that load.
	loaded, oldSuite *suite.Suite
	at               source.Location
	gate             diff.Options
	report           *SuiteReport
}

func (r *revision) compare(ctx context.Context, now *config.Project, s *config.Suite, loaded *suite.Suite, report *SuiteReport) error {
	if r == nil {
		return nil
	}
	c := comparison{revision: r, old: r.was[s], today: s, loaded: loaded, at: s.Location, report: report}
	switch {
	case c.old == nil:
		report.Note = "new since " + r.name + ", so there is nothing to compare with"
		return nil
	case source.IsAddress(c.old.Contract) && source.IsAddress(s.Contract):
		return source.Problem{Location: s.Location, Message: "a live page has no history to compare with; capture it to a file, and list that as the contract"}
	}
	before := loaded.Contract
	if source.IsAddress(c.old.Contract) {
		report.Note = "the contract at " + r.name + " is a live page, which has no history"
	} else {
		var err error
		if before, err = (load.Loader{Store: r.store}).Contract(c.old.Contract, c.old.Domain); err != nil {
			return r.wrap(err)
		}
	}
	report.Diff, c.gate = r.diff(now, s.ID, s.Accept, before, loaded.Contract)
	return errors.Join(c.settings(), c.behaviour(ctx, before), c.cases(ctx, before))
}

// diff compares two contracts under the stricter of the two versions' thresholds,
// unless the lowering itself is accepted. No threshold lets a lowering through.
func (r *revision) diff(now *config.Project, id string, accept []diff.Acceptance, before, after *contract.Contract) (*diff.Report, diff.Options) {
	var lowering []diff.Change
	if r.then.File != nil {
		lowering = weaken.FailOn(id, now.File.Locate(now.File.Root.KeyPos("diff")), diff.Threshold(r.then.DiffFailOn), diff.Threshold(now.DiffFailOn))
	}
	always := diff.Options{FailOn: "weakened", Accept: accept}
	trial := &diff.Report{Passed: true}
	trial.Add(slices.Clone(lowering), always)
	gate := diff.Options{FailOn: diff.Threshold(now.DiffFailOn), Accept: accept}
	if !trial.Passed {
		gate.FailOn = diff.Threshold(r.then.DiffFailOn)
	}
	report := diff.Contracts(before, after, gate)
	report.Add(lowering, always)
	return report, gate
}

func (c *comparison) weakened(changes []diff.Change) { c.report.Diff.Add(changes, c.gate) }

func (c *comparison) settings() error {
	if c.old.ID == "" {
		return nil // no suite listed the contract, so there was no bar
	}
	is, err := config.WithBaseline(c.now, c.today.Lint)
	was, _ := config.WithBaseline(c.store, c.old.Lint) // one that does not load let nothing stand
	c.weakened(weaken.Lint(c.today.ID, c.at, was, is))
	if c.old.Runs != nil || c.old.Gate.RequireFreshRuns {
		c.weakened(weaken.Gate(c.today.ID, c.at, c.old.Gate, c.today.Gate))
	}
	c.weakened(weaken.Site(c.at, c.old, c.today))
	return err
}

func (c *comparison) cases(ctx context.Context, before *contract.Contract) error {
	if c.old.Cases == nil {
		return nil
	}
	written, err := load.Loader{Store: c.store}.Cases(c.old.Cases)
	if errors.Is(err, gitrev.ErrOutside) {
		return c.wrap(err)
	} else if err != nil {
		// A change that mends a broken suite must be able to land. The diff still gates it.
		c.report.Note = "cases are not compared, because they do not load at " + c.name
		return nil
	}
	oldBar := c.loaded.With(written)
	lost, err := weaken.Cases(oldBar.Cases, c.loaded.Cases, c.loaded.Contract, c.report.Diff.Changes, c.at)
	if err != nil {
		return err
	}
	c.weakened(lost)
	if c.today.Cases == nil {
		return nil
	}
	// A large state, or runs, may be kept outside the repository.
	if c.oldSuite, err = suite.LoadFor(load.Loader{Store: c.store.OrDisk()}, before, c.old.Spec); err != nil {
		c.report.Note = "scores are not compared, because the suite does not load at " + c.name
		return nil
	}
	return c.scores(ctx)
}

func (c *comparison) scores(ctx context.Context) error {
	store := c.store.OrDisk()
	oldLint, _ := config.WithBaseline(store, c.old.Lint) // without its baseline, the count is only higher
	in := compare.Input{
		Old:  compare.Side{Suite: c.oldSuite, Store: store, Lint: lint.Run(lint.Subject{Contract: c.oldSuite.Contract, Config: oldLint}).Counts},
		New:  compare.Side{Suite: c.loaded, Store: c.now, Lint: c.report.Lint.Counts},
		Diff: c.report.Diff, SharedStore: store, Accepted: c.today.Accept,
	}
	oldRuns := c.old.Runs
	then, err := c.census(ctx, store, oldRuns, c.oldSuite)
	if err != nil {
		c.report.Note = "runs are not compared, because they do not load at " + c.name
		oldRuns, then = nil, nil
	}
	today, err := c.census(ctx, c.now, c.today.Runs, c.loaded)
	if err != nil {
		return err
	}
	c.weakened(weaken.Runs(c.at, turnover(then, today)))
	if oldRuns != nil && c.today.Runs != nil && !maps.Equal(then, today) {
		in.Old.Runs, in.New.Runs = oldRuns, c.today.Runs
	}
	met := acceptedBreaks(c.report.Diff)
	in.Shared = oldRuns
	in.Replays = func(run *runs.Run, now *suite.Result) bool {
		kept := c.today.Runs == nil || today[fingerprint(run)].copies > 0
		return kept && now.LeftOut == "" && !met.Excuse(now, run)
	}
	c.report.Compare, err = compare.Run(ctx, in)
	return err
}

func acceptedBreaks(changes *diff.Report) (breaks eval.Breaks) {
	for i := range changes.Changes {
		if c := &changes.Changes[i]; c.Accepted != "" {
			breaks = append(breaks, diff.Acceptance{Tool: c.Tool, Kind: c.Kind})
		}
	}
	return breaks
}

// removed reports each suite that is gone, with what became of its contract.
func (r *revision) removed(now *config.Project) (reports []*SuiteReport, err error) {
	if r == nil {
		return nil, nil
	}
	for _, old := range r.gone() {
		before := &contract.Contract{File: &source.File{Path: old.Contract}}
		after := before
		if !source.IsAddress(old.Contract) {
			if before, err = (load.Loader{Store: r.store}).Contract(old.Contract, old.Domain); err != nil {
				return nil, r.wrap(err)
			}
			if kept, err := (load.Loader{Store: r.now}).Contract(old.Contract, ""); err == nil {
				after = kept
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		changes, gate := r.diff(now, old.ID, now.Accept, before, after)
		changes.Add(weaken.SuiteRemoved(old.ID, now.File.Locate(now.File.Root.KeyPos("suites"))), gate)
		reports = append(reports, &SuiteReport{ID: old.ID, Contract: source.Redacted(old.Contract), Note: "removed since " + r.name, Diff: changes})
	}
	return reports, nil
}
