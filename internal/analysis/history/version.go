package history

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"toolpact/internal/analysis/check"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/weaken"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/gitrev"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// version is the suite in one store.
type version struct {
	Revision
	settings *config.Suite
	contract *contract.Contract
	// loaded is nil where the cases do not load.
	loaded *suite.Suite
	// isAbsent is set where the store has no such contract.
	isAbsent bool
	// paths are those that were asked for, and digest identifies what came of them.
	paths  []string
	digest string
}

func scoreIn(ctx context.Context, store source.Store, settingsPath string, later *config.Suite) *version {
	v := &version{settings: listedIn(store, settingsPath, later)}
	files := &noting{Store: store, asked: map[string]bool{}}
	if err := v.score(ctx, files); err != nil {
		v.Problem, _, _ = strings.Cut(err.Error(), "\n")
	}
	v.paths = slices.Sorted(maps.Keys(files.asked))
	digest := sha256.New()
	for _, path := range v.paths {
		if file, err := store.Open(path); err == nil {
			content, _ := io.ReadAll(io.LimitReader(file, source.MaxFileSize)) // a folder has none
			_ = file.Close()
			// A checkout may have other line ends than its commit.
			_, _ = io.WriteString(digest, strings.ReplaceAll(string(content), "\r\n", "\n"))
		}
	}
	v.digest = fmt.Sprintf("%x %v %s", digest.Sum(nil), v.settings.Accept, value.From(v.Revision))
	if later.ID != "" {
		v.paths = append(v.paths, settingsPath)
	}
	return v
}

// listedIn returns what a store's settings say of a suite: by its id, else by its contract. Where they do not list it, it stays as it is.
func listedIn(store source.Store, settingsPath string, later *config.Suite) *config.Suite {
	if later.ID == "" {
		return later
	}
	project, err := config.Load(store, settingsPath)
	if err != nil {
		return later
	} else if s := project.Suite(later.ID); s != nil {
		return s
	} else if s := project.SuiteOf(later.Contract); s.ID != "" {
		return s
	}
	return later
}

func (v *version) score(ctx context.Context, files *noting) (err error) {
	s, loader := v.settings, load.Loader{Store: files}
	spec, recorded := s.Spec, files.present(s.Runs)
	spec.Cases = files.present(s.Cases)
	if v.contract, err = loader.Contract(s.Contract, s.Domain); err != nil {
		v.contract, v.isAbsent = nil, errors.Is(err, fs.ErrNotExist) && files.present([]string{s.Contract}) == nil
		return err
	}
	settings, baselineErr := config.WithBaseline(files, s.Lint)
	subject := lint.Subject{Contract: v.contract, Config: settings}
	loaded, err := suite.LoadFor(loader, v.contract, spec)
	if err == nil {
		v.loaded, subject.ResultSizes = loaded, check.ResultSizes(loaded)
	}
	v.Tools, v.Lint = len(v.contract.Tools), &lint.Run(subject).Counts
	if err != nil || loaded.Cases == nil {
		return errors.Join(err, baselineErr)
	}
	play := func(c *suite.Case) (*suite.Result, error) {
		result, _ := c.TryScript() // one that cannot be played has failed
		return result, nil
	}
	scripts, scriptsErr := eval.Run(ctx, loaded, eval.Options{Script: play})
	v.Scripts = totals(scripts, runs.Script)
	if recorded != nil {
		var graded *eval.Report
		graded, err = eval.Run(ctx, loaded, eval.Options{Store: files, Runs: recorded, Accepted: eval.Breaks{Accepted: s.Accept}})
		if v.Agent = totals(graded, runs.Agent); err == nil {
			v.Stale = graded.Summary.Stale
		}
	}
	return errors.Join(scriptsErr, err, baselineErr)
}

func (v *version) changesSince(before *version) *diff.Summary {
	gate := diff.Options{Accept: v.settings.Accept}
	changes := diff.Contracts(before.contract, v.contract, gate)
	if before.loaded != nil && v.loaded != nil {
		lost, _ := weaken.Cases(v.loaded.With(before.loaded.Written()).Cases, v.loaded.Cases, v.contract, changes.Changes, source.Location{})
		changes.Add(lost, gate) // a pattern that is too slow has failed its case already
	}
	return &changes.Summary
}

func totals(r *eval.Report, of runs.Source) *eval.Totals {
	if r == nil || r.Of(of) == nil || r.Of(of).Runs == 0 {
		return nil
	}
	return &r.Of(of).Totals
}

func (v *version) pathsIn(store *gitrev.Store) (spelt []string) {
	for _, path := range v.paths {
		if inside := store.Spelt(path); inside != "" {
			spelt = append(spelt, inside)
		}
	}
	return spelt
}

// noting is a store that notes each path that it is asked for, there or not.
type noting struct {
	source.Store
	asked map[string]bool
}

func (n *noting) Open(path string) (io.ReadCloser, error) {
	n.asked[path] = true
	return n.Store.Open(path)
}

// present returns those of some files and folders that are there. An early revision may have had no cases or runs.
func (n *noting) present(paths []string) (found []string) {
	for _, path := range paths {
		if file, err := n.Open(path); err == nil {
			_ = file.Close()
			found = append(found, path)
		} else if _, err := n.ReadDir(path); err == nil {
			found = append(found, path)
		}
	}
	return found
}
