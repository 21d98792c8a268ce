// Package workbench serves a page on loopback, for designing a contract and for
// live evals with a browser's agent. It is in one mode at a time, and only the
// person switches.
package workbench

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/live"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/lint"
)

// Options says what to show and where to record.
type Options struct {
	Loader load.Loader
	Spec   load.Spec
	// Lint reads the linter's settings, which are watched like the other files.
	Lint func(source.Store) (lint.Config, error)
	// Against is another version of the contract, or "".
	Against string
	// Case, if set, starts a live eval at once.
	Case string
	// Save records a run. If it is nil, runs are not kept.
	Save func(runs.Run) error
	// Draft, if set, is given the run under way after each of its steps.
	Draft func(runs.Run)
	Agent string
	// Site returns what answers a suite's calls. That is nil where its domain or its cases' mocks do.
	Site func(*suite.Suite) (target.Target, error)
}

// Workbench is the state behind the page.
type Workbench struct {
	opts Options
	// token proves that a request comes from the person. It travels in the
	// fragment of the URL that the terminal shows, and in no response.
	token string

	mutex  sync.Mutex
	files  watched
	design *design
	trial  *trial // nil in design mode
	// epoch counts the changes of mode, so that a late call cannot land in the next run.
	epoch   int
	version int
	changed chan struct{} // closed, and replaced, at each new version
}

// New loads the files. Once it is serving, their problems show on the page instead.
func New(opts Options) (*Workbench, error) {
	w := &Workbench{opts: opts, token: rand.Text(), changed: make(chan struct{})}
	if w.files, w.design = w.load(); w.design.open == nil {
		return nil, w.design.err
	} else if opts.Case == "" {
		return w, nil
	}
	return w, w.switchTo(opts.Case)
}

func (w *Workbench) load() (watched, *design) {
	files, loader := watched{w.opts.Loader.Store, map[string]string{}}, w.opts.Loader
	loader.Store = files
	return files, loadDesign(loader, w.opts)
}

func (w *Workbench) publish() {
	close(w.changed)
	w.version, w.changed = w.version+1, make(chan struct{})
}

func (w *Workbench) watch(ctx context.Context) {
	for ticker := time.NewTicker(200 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if w.files.changed() { // only this goroutine touches files
			files, design := w.load()
			w.mutex.Lock()
			w.files, w.design = files, design
			w.publish()
			w.mutex.Unlock()
		}
	}
}

// switchTo starts a live eval of a case, or, for no case, returns to design.
func (w *Workbench) switchTo(caseID string) error {
	var next *trial
	if caseID != "" {
		var err error
		if next, err = w.newTrial(caseID); err != nil {
			return err
		}
	}
	if err := w.finish(runs.Interrupted); err != nil {
		return err
	}
	w.trial, w.epoch = next, w.epoch+1
	return nil
}

func (w *Workbench) newTrial(caseID string) (*trial, error) {
	if w.design.open == nil {
		return nil, w.design.err
	}
	c, err := w.design.open.Case(caseID)
	if err != nil {
		return nil, err
	} else if c.Err != nil {
		return nil, c.Err
	}
	next := &trial{suite: w.design.open.Suite}
	site, err := w.opts.Site(next.suite)
	if err == nil && site != nil {
		err = w.finish(runs.Interrupted) // while the site still stands as that run left it
	}
	if err != nil {
		return nil, err
	}
	if next.Session, err = live.Start(unhurried, next.suite, c, site); err != nil {
		return nil, err
	}
	// Nobody sees the site's page, so the case's own entries play the person there.
	next.Draft, next.Unattended = w.opts.Draft, site != nil
	next.Credit(runs.Agent, w.opts.Agent)
	return next, nil
}

// finish records the run at hand. One that is left before any step was never a run.
func (w *Workbench) finish(end runs.End) error {
	if w.trial == nil || w.trial.finished {
		return nil
	}
	if w.trial.Unattended && end == runs.Done {
		w.trial.LastWord(unhurried)
	}
	run, lookErr := w.trial.Finish(unhurried, end, "")
	if w.opts.Save != nil && (end == runs.Done || run.Steps != nil) {
		if err := w.opts.Save(run); err != nil {
			return err
		}
	}
	w.trial.finished = true
	return lookErr
}

var errNoRun = errors.New("no run is under way")

func (w *Workbench) running() bool { return w.trial != nil && !w.trial.finished }

// snapshot is all that the page shows. It holds one mode's data, never both.
type snapshot struct {
	Version int            `json:"version"`
	Epoch   int            `json:"epoch"`
	Saving  bool           `json:"saving"`
	Tools   []*value.Value `json:"tools"`
	Design  *value.Value   `json:"design,omitzero"`
	Live    *trialView     `json:"live,omitzero"`
}

func (w *Workbench) snapshot() snapshot {
	s := snapshot{Version: w.version, Epoch: w.epoch, Saving: w.opts.Save != nil}
	if w.trial == nil {
		s.Tools, s.Design = ownTools().Contract.Declarations().Items(), w.design.view
		return s
	}
	s.Live = new(w.trial.describe())
	if w.running() {
		s.Tools, _ = w.trial.Tools(unhurried) // a site that has failed offers none
	}
	return s
}
