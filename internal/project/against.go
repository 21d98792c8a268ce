package project

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"toolpact/internal/compare"
	"toolpact/internal/contract"
	"toolpact/internal/diff"
	"toolpact/internal/gitrev"
	"toolpact/internal/load"
	"toolpact/internal/runs"
	"toolpact/internal/source"
	"toolpact/internal/suite"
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
	}
	return r, r.wrap(err)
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
		Diff: report.Diff, SharedStore: r.now, FreshOnly: true,
	}
	switch same, err := r.sameRuns(old.Runs, s.Runs); {
	case err != nil:
		return err
	case old.Runs != nil && s.Runs != nil && !same:
		in.Old.Runs, in.New.Runs = old.Runs, s.Runs
	case report.Diff.Summary.Accepted > 0:
		// Old runs are expected to fail on a break that was intended.
	case same:
		in.Shared = s.Runs
	case old.Runs != nil:
		in.Shared, in.SharedStore = old.Runs, r.store
	}
	report.Compare, err = compare.Run(in)
	return err
}

// sameRuns reports whether the runs are those of the revision, wherever their files have moved.
func (r *revision) sameRuns(then, now []string) (bool, error) {
	before, oldErr := fingerprints(r.store, then)
	after, newErr := fingerprints(r.now, now)
	return slices.Equal(before, after), errors.Join(r.wrap(oldErr), newErr)
}

func fingerprints(store source.Store, paths []string) (sums []string, err error) {
	files, err := source.Expand(store, paths, runs.IsRunsFile)
	for _, path := range files {
		file, err := store.Open(path)
		if err != nil {
			return nil, source.Unreadable(path, err)
		}
		hash := sha256.New()
		_, err = io.Copy(withoutCR{hash}, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, source.Unreadable(path, err)
		}
		sums = append(sums, string(hash.Sum(nil)))
	}
	slices.Sort(sums)
	return sums, err
}

// withoutCR hides the line ends that git changes on checkout.
type withoutCR struct{ io.Writer }

func (w withoutCR) Write(p []byte) (int, error) {
	_, err := w.Writer.Write(bytes.ReplaceAll(p, []byte("\r"), nil))
	return len(p), err
}

// removed reports each suite that is gone as the loss of all its tools, unless
// another suite now has its contract.
func (r *revision) removed(now *Config) (reports []*SuiteReport, err error) {
	if r == nil {
		return nil, nil
	}
	for _, old := range r.config.Suites {
		if now.Suite(old.ID) != nil || now.SuiteOf(old.Contract).ID != "" || source.IsURL(old.Contract) {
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
