// Package history scores a suite at each git revision that changed it.
package history

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/source"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/gitrev"
	"toolpact/lint"
)

// Options say which suite to follow, and how far.
type Options struct {
	// Suite is today's. If it has an ID, each revision's own Settings say what it was there.
	Suite    *config.Suite
	Settings string
	// From is the newest revision, or "" for the work tree.
	From  string
	Limit int
	Disk  source.Store
	// Progress is called after each revision.
	Progress func()
}

// Report is a suite's history.
type Report struct {
	Suite string `json:"suite"`
	// Revisions come oldest first.
	Revisions []*Revision `json:"revisions"`
	// Caveats say what was left out.
	Caveats []string `json:"caveats"`
}

// Revision is the suite as one commit left it. The work tree has no commit.
type Revision struct {
	gitrev.Commit
	// Problem says why a part of it could not be scored.
	Problem string `json:"problem,omitempty"`
	Tools   int    `json:"tools"`
	// Lint is nil where the contract does not load.
	Lint *lint.Counts `json:"lint,omitzero"`
	// Diff is from the last revision whose contract loads. It counts cases that ask less too.
	Diff    *diff.Summary `json:"diff,omitzero"`
	Scripts *eval.Totals  `json:"scripts,omitzero"`
	Agent   *eval.Totals  `json:"agent,omitzero"`
	// Stale counts the recorded runs that saw other tools or another prompt.
	Stale int `json:"stale"`
}

// Run walks back from the newest revision. Each is read with the files that it names itself, so it follows a file that has moved.
func Run(ctx context.Context, opts Options) (*Report, error) {
	if source.IsAddress(opts.Suite.Contract) {
		return nil, errors.New("a live page has no history; capture it to a file, and commit that")
	}
	repository, err := gitrev.Find(filepath.Dir(opts.Suite.Contract))
	if err != nil {
		return nil, fmt.Errorf("history needs git and a repository: %w", err)
	}
	w := walk{Options: opts, repository: repository}
	if err := w.back(ctx); err != nil {
		return nil, err
	}
	return w.report(), nil
}

type walk struct {
	Options
	repository gitrev.Repository
	// versions come newest first.
	versions []*version
}

func (w *walk) back(ctx context.Context) error {
	from := w.From
	if from == "" {
		w.add(scoreIn(ctx, w.Disk, w.Settings, w.Suite))
		from = "HEAD"
	}
	commit, err := w.repository.Resolve(from)
	if err != nil && w.From == "" {
		return errors.New("the repository has no commit yet, so there is no history")
	} else if err != nil {
		return err
	}
	// One more than the limit shows what the oldest changed.
	for later := w.Suite; commit != "" && len(w.versions) <= w.Limit && ctx.Err() == nil; {
		store, err := w.repository.At(commit)
		if err != nil {
			return err
		}
		v := scoreIn(ctx, store.OrDisk(), w.Settings, later)
		if v.isAbsent {
			break
		}
		changed, err := w.repository.Log(commit, 1, v.pathsIn(store))
		if err != nil || changed == nil {
			return err
		}
		v.Commit, commit, later = changed[0], changed[0].Parent, v.settings
		w.add(v)
	}
	if !slices.ContainsFunc(w.versions, func(v *version) bool { return v.ID != "" }) && ctx.Err() == nil {
		return fmt.Errorf("%s does not hold %s, so there is no history; commit it first", from, w.Suite.Contract)
	}
	return ctx.Err()
}

// add lets an older version stand for a newer one that changed nothing of this suite.
func (w *walk) add(v *version) {
	if last := len(w.versions) - 1; last >= 0 && w.versions[last].digest == v.digest {
		w.versions = w.versions[:last]
	}
	w.versions = append(w.versions, v)
	w.Progress()
}

func (w *walk) report() *Report {
	r := &Report{Suite: w.Suite.ID}
	if r.Suite == "" {
		r.Suite = w.Suite.Contract
	}
	var before *version
	for _, v := range slices.Backward(w.versions) {
		if v.contract != nil && before != nil {
			v.Diff = v.changesSince(before)
		}
		if v.contract != nil {
			before = v
		}
		r.Revisions = append(r.Revisions, &v.Revision)
	}
	if len(r.Revisions) > w.Limit {
		r.Revisions = r.Revisions[1:]
		r.Caveats = append(r.Caveats, "There are earlier revisions; --limit shows more")
	} else if w.repository.IsShallow() {
		r.Caveats = append(r.Caveats, "This clone is shallow, so it may lack earlier revisions; check out with fetch-depth: 0")
	}
	if w.Suite.Live {
		r.Caveats = append(r.Caveats, "The site is left out: an old revision's commands are never run")
	}
	return r
}
