package check

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/gitrev"
	"toolpact/internal/spec/load"
)

// revision is the project as it was at a git revision. A nil one compares nothing.
type revision struct {
	name  string
	store *gitrev.Store
	then  *config.Project
	now   source.Store
	// keep is how many runs a comparison keeps to show.
	keep int
	// was holds what each of today's suites is compared with, if anything.
	was map[*config.Suite]*config.Suite
	// loadedAs holds that suite once it has been loaded.
	loadedAs map[*config.Suite]*suite.Suite
	// moved holds, for each of the revision's suites, the cases that have gone to another, and which that is.
	moved map[*config.Suite]map[string]*config.Suite
}

func baseAt(c *config.Project, opts Options) (*revision, error) {
	if opts.Against == "" {
		return nil, nil
	}
	store, err := gitrev.Open(filepath.Dir(c.File.Path), opts.Against)
	if err != nil {
		return nil, err
	}
	r := &revision{name: opts.Against, store: store, now: opts.Loader.Store, keep: opts.Detail.Runs, was: map[*config.Suite]*config.Suite{}}
	if r.then, err = r.settings(c); err != nil {
		return nil, r.wrap(err)
	}
	r.loadedAs = map[*config.Suite]*suite.Suite{}
	r.pairSuites(c)
	r.findMoves(c)
	return r, nil
}

// settings returns what today's settings were. If they have moved, they are the likeliest of those that are gone.
func (r *revision) settings(now *config.Project) (*config.Project, error) {
	if r.store.Has(now.File.Path) {
		return config.Load(r.store, now.File.Path)
	}
	best, bestLikeness := &config.Project{}, -1
	for _, path := range r.store.Named(append([]string{filepath.Base(now.File.Path)}, config.FileNames...)...) {
		if _, err := os.Stat(path); err == nil {
			continue
		}
		moved, err := config.Load(r.store, path)
		if err != nil {
			continue // then it gated nothing
		}
		likeness := 0
		for _, old := range moved.Suites {
			for _, s := range now.Suites {
				likeness += r.likeness(old, s)
			}
		}
		if likeness > bestLikeness {
			best, bestLikeness = moved, likeness
		}
	}
	return best, nil
}

// likeness counts the names that two suites share: their own, and their tools'.
func (r *revision) likeness(old, s *config.Suite) (shared int) {
	if old.ID == s.ID {
		shared++
	}
	before, oldErr := load.Loader{Store: r.store}.Contract(old.Contract, old.Domain)
	after, err := load.Loader{Store: r.now}.Contract(s.Contract, s.Domain)
	if oldErr != nil || err != nil {
		return shared
	}
	for _, t := range before.Tools {
		if after.Tool(t.Name) != nil {
			shared++
		}
	}
	return shared
}

// pairSuites finds what each suite was: the one of its id, else of its contract's
// path, else with the most of its tools. A contract that was there before any suite listed it counts too.
func (r *revision) pairSuites(now *config.Project) {
	unpaired := slices.Clone(r.then.Suites)
	pairBy := func(worth func(old, s *config.Suite) int) {
		for _, s := range now.Suites {
			if r.was[s] != nil || len(unpaired) == 0 {
				continue
			}
			best := slices.MaxFunc(unpaired, func(a, b *config.Suite) int { return worth(a, s) - worth(b, s) })
			if worth(best, s) > 0 {
				r.was[s] = best
				unpaired = slices.DeleteFunc(unpaired, func(old *config.Suite) bool { return old == best })
			}
		}
	}
	pairIf := func(same func(old, s *config.Suite) bool) {
		pairBy(func(old, s *config.Suite) int {
			if same(old, s) {
				return 1
			}
			return 0
		})
	}
	pairIf(func(old, s *config.Suite) bool { return old.ID == s.ID })
	pairIf(func(old, s *config.Suite) bool { return config.SamePath(old.Contract, s.Contract) })
	pairBy(r.likeness)
	for _, s := range now.Suites {
		if r.was[s] == nil && (source.IsAddress(s.Contract) || r.store.Has(s.Contract)) {
			r.was[s] = &config.Suite{Spec: load.Spec{Contract: s.Contract, Domain: s.Domain}, Lint: s.Lint}
		}
		if old := r.was[s]; old != nil && old.ID == "" && source.IsDocument(old.Domain) && !r.store.Has(old.Domain) {
			old.Domain = ""
		}
	}
}

// gone returns the suites that none of today's carries on.
func (r *revision) gone() []*config.Suite {
	heirs := slices.Collect(maps.Values(r.was))
	return slices.DeleteFunc(slices.Clone(r.then.Suites), func(old *config.Suite) bool { return slices.Contains(heirs, old) })
}

func (r *revision) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("at %s:\n%w", r.name, err)
}
