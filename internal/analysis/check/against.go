package check

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/weaken"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/gitrev"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/snapfile"
)

// comparison holds one suite against what it was.
type comparison struct {
	*revision
	old, today *config.Suite
	// loaded is today's suite, and oldSuite the revision's, or nil if that has no cases that load.
	loaded, oldSuite *suite.Suite
	// oldBar is the revision's cases under today's contract and domain.
	oldBar *suite.Suite
	at     source.Location
	gate   diff.Options
	report *SuiteReport
}

func (r *revision) compare(ctx context.Context, now *config.Project, s *config.Suite, loaded *suite.Suite, held *snapfile.File, report *SuiteReport) error {
	if r == nil {
		return nil
	}
	c := comparison{revision: r, old: r.was[s], today: s, loaded: loaded, at: s.Location, report: report}
	switch {
	case c.old == nil && len(r.donors(s)) > 0:
		report.Diff, c.gate = r.diff(now, s.ID, s.Accept, loaded.Contract, loaded.Contract)
		return c.movedIn(ctx)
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
	return errors.Join(c.settings(before), c.snapshot(held), c.behaviour(ctx, before), c.cases(ctx, before), c.movedIn(ctx))
}

// movedIn holds the cases that came from other suites to the bar that they had there.
func (c *comparison) movedIn(ctx context.Context) error {
	for _, donor := range c.donors(c.today) {
		c.old = donor
		before, err := load.Loader{Store: c.store}.Contract(c.old.Contract, c.old.Domain)
		if err != nil {
			continue // that suite's own comparison says so
		}
		own := c.report.Compare
		c.gates()
		if err := c.cases(ctx, before); err != nil {
			return err
		}
		if own != nil && c.report.Compare.Verdict != compare.Regressed {
			c.report.Compare = own
		}
	}
	return nil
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

func (c *comparison) settings(before *contract.Contract) error {
	if c.old.ID == "" {
		return nil // no suite listed the contract, so there was no bar
	}
	is, err := config.WithBaseline(c.now, c.today.Lint)
	was, _ := config.WithBaseline(c.store, c.old.Lint) // one that does not load let nothing stand
	c.weakened(weaken.Lint(c.today.ID, c.at, was.For(before), is.For(c.loaded.Contract)))
	c.gates()
	return err
}

func (c *comparison) snapshot(is *snapfile.File) error {
	if c.old.Snapshot == "" || is == nil {
		return nil
	}
	was, err := snapfile.Load(c.store, c.old.Snapshot)
	if errors.Is(err, gitrev.ErrOutside) {
		return c.wrap(err)
	} else if err != nil {
		c.report.Note = "the snapshot is not compared, because it does not load at " + c.name
		return nil
	}
	c.weakened(weaken.Snapshot(c.today.ID, source.Location{File: c.today.Snapshot}, was, is, c.loaded.Contract))
	return nil
}

func (c *comparison) gates() {
	if c.old.Runs != nil || c.old.Gate.RequireFreshRuns {
		c.weakened(weaken.Gate(c.today.ID, c.at, c.old.Gate, c.today.Gate))
	}
	c.weakened(weaken.Site(c.at, c.old, c.today))
}

func (c *comparison) cases(ctx context.Context, before *contract.Contract) error {
	if c.old.Cases == nil {
		return nil
	}
	written, err := load.Loader{Store: c.store}.Cases(c.old.Cases)
	if errors.Is(err, gitrev.ErrOutside) {
		return c.wrap(err)
	} else if err != nil {
		written = loadableCases(c.store, c.old.Cases)
		c.report.Note = "some cases are not compared, because they do not load at " + c.name
	}
	written = slices.DeleteFunc(written, func(old *cases.Case) bool { return !c.answersFor(old.ID) })
	c.oldBar = c.loaded.With(written)
	lost, err := weaken.Cases(c.oldBar.Cases, c.loaded.Cases, c.loaded.Contract, c.report.Diff.Changes, c.at)
	if err != nil {
		return err
	}
	c.weakened(lost)
	if c.today.Cases == nil || len(written) == 0 {
		return nil
	}
	// A large state, or runs, may be kept outside the repository.
	bare, err := suite.LoadFor(load.Loader{Store: c.store.OrDisk()}, before, load.Spec{State: c.old.State, Live: c.old.Live})
	if err != nil {
		c.report.Note = "scores are not compared, because the suite does not load at " + c.name
		_, err = c.evidence(ctx, c.oldBar)
		return err
	}
	c.weakened(weaken.State(c.today.ID, c.at, bare.GivenState(), c.loaded.GivenState()))
	c.oldSuite = bare.With(written)
	if c.was[c.today] == c.old {
		c.loadedAs[c.today] = c.oldSuite
	}
	return c.scores(ctx)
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
