// Package config reads toolpact.yaml.
package config

import (
	"os"
	"path/filepath"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/format"
	"toolpact/internal/spec/load"
	"toolpact/lint"
)

// FileName is the name of a project's settings.
const FileName = "toolpact.yaml"

// FileNames are the names that the settings are found by.
var FileNames = []string{FileName, "toolpact.yml"}

// Project is a project's settings. The zero Project is that of no project.
type Project struct {
	File       *source.File
	Lint       lint.Config
	DiffFailOn string
	// Accept holds the intended breaks of every suite, and of those that are gone.
	Accept []Acceptance
	Suites []*Suite
}

// Suite is one contract with its cases and runs. Its paths are ready to open.
type Suite struct {
	ID string
	// Location is where the settings list it.
	Location source.Location
	load.Spec
	Runs   []string
	Lint   lint.Config
	Gate   Gate
	Accept []Acceptance
	// Site is nil where the suite is checked offline.
	Site *Site
	// Snapshot is the path of the site's, or "".
	Snapshot string
}

// Gate says what the runs must reach. With no minimum, every run must pass.
type Gate struct {
	MinPassRate      *float64 `json:"minPassRate"`
	MinScore         *float64 `json:"minScore"`
	RequireFreshRuns bool     `json:"requireFreshRuns"`
	// ForScripts lets the minimums apply to scripts, where there are no agent runs.
	ForScripts bool `json:"-"`
}

// HasMinimum reports whether the gate lets some runs fail.
func (g Gate) HasMinimum() bool { return g.MinPassRate != nil || g.MinScore != nil }

// Acceptance lets one intended change through, and no later one.
type Acceptance struct{ Tool, Kind, From, Reason string }

// Find returns the settings of the current folder or the nearest above it,
// within its repository, or "".
func Find() string {
	for folder := "."; ; folder = filepath.Join(folder, "..") {
		for _, name := range FileNames {
			if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
				return filepath.Join(folder, name)
			}
		}
		absolute, err := filepath.Abs(folder)
		if _, gitErr := os.Stat(filepath.Join(folder, ".git")); gitErr == nil || err != nil || absolute == filepath.Dir(absolute) {
			return ""
		}
	}
}

// Load reads a project's settings.
func Load(store source.Store, path string) (*Project, error) {
	f, err := source.Load(store, path)
	if err != nil {
		return nil, err
	}
	problems := f.Problems()
	// The schema cannot know the rules' names, so its problems and these come together.
	if err := problems.Include(format.Config.Check(f)); err != nil {
		return nil, err
	}
	c := &Project{File: f, Lint: lint.Config{}.With(f.Root.Get("lint"), problems), DiffFailOn: f.Root.At("diff", "failOn").Str()}
	c.Accept = acceptances(f.Root.At("diff", "accept"), problems)
	for _, node := range f.Root.Get("suites").Items() {
		s := readSuite(f, node)
		s.Accept = append(acceptances(node.Get("accept"), problems), c.Accept...)
		s.Lint = c.Lint.With(node.Get("lint"), problems)
		s.Site = readSite(node.Get("site"), problems)
		s.Live = s.Site != nil
		if s.Live && s.Lint.Targets == nil {
			s.Lint.Targets = s.Site.LintTargets()
		}
		if s.ID != "" && c.Suite(s.ID) != nil {
			problems.Add(node.Get("id").Pos(), "the id %q is taken by an earlier suite", s.ID)
		}
		if s.Snapshot != "" && s.Site == nil {
			problems.Add(node.KeyPos("snapshot"), `a snapshot cannot be replayed without a "site"`)
		}
		if s.Cases == nil && s.Runs != nil {
			problems.Add(node.KeyPos("runs"), `runs cannot be graded without "cases"`)
		}
		c.Suites = append(c.Suites, s)
	}
	return c, problems.Err()
}

func readSuite(f *source.File, node *value.Value) *Suite {
	paths := func(key string) (resolved []string) {
		for _, path := range node.Get(key).Texts() {
			resolved = append(resolved, f.Resolve(path))
		}
		return resolved
	}
	s := &Suite{ID: node.Get("id").Str(), Location: f.Locate(node.Pos()), Runs: paths("runs")}
	s.Spec = load.Spec{Contract: f.Resolve(node.Get("contract").Str()), Domain: node.Get("domain").Str(), Cases: paths("cases")}
	if source.IsDocument(s.Domain) {
		s.Domain = f.Resolve(s.Domain)
	}
	if state := paths("state"); state != nil {
		s.State = state[0]
	}
	if snapshot := paths("snapshot"); snapshot != nil {
		s.Snapshot = snapshot[0]
	}
	s.Gate, _ = value.To[Gate](node.Get("gate")) // the schema reports a wrong shape
	return s
}

func acceptances(list *value.Value, problems *source.Problems) (all []Acceptance) {
	for _, entry := range list.Items() {
		if reason := entry.Get("reason"); reason.Str() == "WHY" { // as diff prints it
			problems.Add(reason.Pos(), "replace WHY with the reason for this break")
		}
		all = append(all, Acceptance{
			Tool: entry.Get("tool").Str(), Kind: entry.Get("kind").Str(), From: entry.Get("from").Text(), Reason: entry.Get("reason").Str(),
		})
	}
	return all
}

// Suite returns the suite of that id, or nil.
func (c *Project) Suite(id string) *Suite {
	for _, s := range c.Suites {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// SuiteOf returns the first suite whose contract is at path. Where there is
// none, it returns one with the project's own settings.
func (c *Project) SuiteOf(path string) *Suite {
	for _, s := range c.Suites {
		if path != "" && SamePath(s.Contract, path) {
			return s
		}
	}
	return &Suite{Lint: c.Lint, Accept: c.Accept}
}

// SamePath reports whether two paths name one place.
func SamePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

// WithBaseline returns config with the baseline that it names loaded.
func WithBaseline(store source.Store, config lint.Config) (lint.Config, error) {
	if config.BaselinePath == "" {
		return config, nil
	}
	f, err := source.Load(store, config.BaselinePath)
	if err == nil {
		config.Baseline, err = lint.ReadBaseline(f)
	}
	return config, err
}
