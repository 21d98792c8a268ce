package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/source"
	"toolpact/internal/run/replay"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/gitrev"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// revision is the project as it was at a git revision. A nil one compares nothing.
type revision struct {
	name   string
	store  *gitrev.Store
	loader load.Loader
	config *Config
	now    source.Store
}

func (c *Config) baseAt(opts Options) (*revision, error) {
	if opts.Against == "" {
		return nil, nil
	}
	store, err := gitrev.Open(filepath.Dir(c.File.Path), opts.Against)
	if err != nil {
		return nil, err
	}
	r := &revision{name: opts.Against, store: store, loader: load.Loader{Store: store}, config: &Config{}, now: opts.Loader.Store}
	if store.Has(c.File.Path) {
		r.config, err = Load(store, c.File.Path)
		return r, r.wrap(err)
	}
	// The settings may have moved: those are the ones that are gone, and share a suite with today's.
	for _, path := range store.Named(fileNames...) {
		moved, err := Load(store, path)
		if _, gone := os.Stat(path); gone != nil && err == nil && slices.ContainsFunc(c.Suites, func(s *Suite) bool { return moved.Suite(s.ID) != nil }) {
			r.config = moved
		}
	}
	return r, nil
}

func (r *revision) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("at %s:\n%w", r.name, err)
}

// counterpart returns what a suite was: the one of its id, or else of its
// contract's path. A contract that was there before any suite listed it counts too.
func (r *revision) counterpart(now *Config, s *Suite) *Suite {
	if old := r.config.Suite(s.ID); old != nil {
		return old
	} else if old := r.config.SuiteOf(s.Contract); old.ID != "" && now.Suite(old.ID) == nil {
		return old
	} else if r.store.Has(s.Contract) {
		return &Suite{Spec: load.Spec{Contract: s.Contract}, Lint: s.Lint}
	}
	return nil
}

func (r *revision) compare(now *Config, s *Suite, loaded *suite.Suite, report *SuiteReport) error {
	if r == nil {
		return nil
	}
	old := r.counterpart(now, s)
	switch {
	case old == nil:
		report.Note = "new since " + r.name + ", so there is nothing to compare with"
		return nil
	case source.IsURL(old.Contract):
		report.Note = "the contract at " + r.name + " is a live page, which has no history; capture it to a file to gate its changes"
		return nil
	}
	before, err := r.loader.Contract(old.Contract, old.Domain)
	if err != nil {
		return r.wrap(err)
	}
	report.Diff = diff.Contracts(before, loaded.Contract, diff.Options{FailOn: now.DiffFailOn, Accept: s.Accept})
	if old.Cases == nil || s.Cases == nil {
		return nil
	}
	oldSuite, err := r.loader.SuiteFor(before, old.Spec)
	if err != nil {
		// A change that mends a broken suite must be able to land. The diff still gates it.
		report.Note = "scores are not compared, because the suite does not load at " + r.name
		return nil
	}
	oldLint, _ := WithBaseline(r.store, old.Lint) // without its baseline, the count is only higher
	in := compare.Input{
		Old:  compare.Side{Suite: oldSuite, Store: r.store, Lint: lint.Run(lint.Subject{Contract: before, Config: oldLint}).Counts},
		New:  compare.Side{Suite: loaded, Store: r.now, Lint: report.Lint.Counts},
		Diff: report.Diff, SharedStore: r.store, FreshOnly: true,
	}
	then, err := fingerprints(r.store, old.Runs, oldSuite)
	if err != nil {
		report.Note, old = "runs are not compared, because they do not load at "+r.name, &Suite{}
	}
	today, err := fingerprints(r.now, s.Runs, loaded)
	if err != nil {
		return err
	}
	if old.Runs != nil && s.Runs != nil && !maps.Equal(then, today) {
		in.Old.Runs, in.New.Runs = old.Runs, s.Runs
	}
	in.Shared, in.Replays = old.Runs, func(run *runs.Run) bool {
		c, err := loaded.Case(run.Case)
		kept := s.Runs == nil || today[fingerprint(run)] > 0
		// One that answers another prompt, or meets an intended break, is expected to fail.
		return kept && err == nil && !c.AnswersAnotherPrompt(run) && !meetsAccepted(run, report.Diff)
	}
	report.Compare, err = compare.Run(in)
	return err
}

func meetsAccepted(run *runs.Run, changes *diff.Report) bool {
	return changes.Summary.Accepted > 0 && slices.ContainsFunc(changes.Changes, func(c diff.Change) bool {
		return c.Accepted != "" && slices.ContainsFunc(run.Steps, func(step replay.Step) bool { return step.Tool == c.Tool })
	})
}

type runPrint [sha256.Size]byte

func fingerprint(run *runs.Run) runPrint { return sha256.Sum256(run.Line()) }

// fingerprints counts the runs of some files, however those are named or laid out.
func fingerprints(store source.Store, paths []string, of *suite.Suite) (map[runPrint]int, error) {
	counts := map[runPrint]int{}
	return counts, runs.Each(runs.Files{Store: store, Paths: paths}, func(run *runs.Run) (runPrint, error) {
		_, err := of.Case(run.Case)
		return fingerprint(run), err
	}, func(sum runPrint) { counts[sum]++ })
}

// inherited reports whether one of today's suites is compared with old's contract.
func (r *revision) inherited(now *Config, old *Suite) bool {
	heir := now.SuiteOf(old.Contract)
	was := r.counterpart(now, heir)
	return heir.ID != "" && was != nil && was.Contract == old.Contract
}

// removed reports each suite that is gone as the loss of all its tools, unless
// another suite now has its contract.
func (r *revision) removed(now *Config) (reports []*SuiteReport, err error) {
	if r == nil {
		return nil, nil
	}
	for _, old := range r.config.Suites {
		if now.Suite(old.ID) != nil || r.inherited(now, old) || source.IsURL(old.Contract) {
			continue
		}
		before, err := r.loader.Contract(old.Contract, old.Domain)
		if err != nil {
			return nil, r.wrap(err)
		}
		after, err := load.Loader{Store: r.now}.Contract(old.Contract, "")
		if errors.Is(err, fs.ErrNotExist) {
			after = &contract.Contract{File: &source.File{Path: old.Contract}}
		} else if err != nil {
			return nil, err
		}
		reports = append(reports, &SuiteReport{ID: old.ID, Contract: old.Contract, Note: "removed since " + r.name,
			Diff: diff.Contracts(before, after, diff.Options{FailOn: now.DiffFailOn, Accept: now.Accept})})
	}
	return reports, nil
}
