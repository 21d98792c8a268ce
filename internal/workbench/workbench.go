// Package workbench serves a page on loopback, for designing a contract and for
// live evals with a browser's agent. It is in one mode at a time, and only the
// person switches. The page is drawn here; its scripts send commands and make forms.
package workbench

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Options says what to show and where to record.
type Options struct {
	Loader load.Loader
	Spec   load.Spec
	// Settings reads what the project says of the suite, which is watched like the other files.
	Settings func(source.Store) (*config.Suite, error)
	// Against is another version of the contract, or "".
	Against string
	// Case, if set, starts a live eval at once.
	Case string
	// Save records a run in the file Out. If it is nil, runs are not kept.
	Save func(runs.Run) error
	Out  string
	// Draft, if set, is given the run under way after each of its steps.
	Draft func(runs.Run)
	Agent string
	// Site returns what answers a suite's calls. That is nil where its domain or its cases' mocks do.
	Site func(*suite.Suite) (target.Target, error)
}

// Workbench is the state behind the page.
type Workbench struct {
	opts Options
	pass pass

	mutex sync.Mutex
	files *watched
	// design is of the files as they are, and against names the version that it is compared with.
	design  *design
	against otherName
	edits   edits
	trial   *trial // nil in design mode
	// left says what became of the run that the person last left.
	left string
	// farewell is set once the server is stopping.
	farewell string

	// epoch is new at each change of mode, so that a late call cannot land in the next run.
	epoch string
	// turn counts the person's commands, so that one that is sent twice is taken once.
	turn    int
	version int
	changed chan struct{} // closed, and replaced, at each new version
}

// New loads the files. Once it is serving, their problems show on the page instead.
func New(opts Options) (*Workbench, error) {
	w := &Workbench{opts: opts, epoch: rand.Text(), against: otherName{name: opts.Against, mayBeLive: true}, changed: make(chan struct{})}
	if w.reload(); w.design.open == nil {
		return nil, w.design.err
	} else if opts.Case == "" {
		return w, nil
	}
	return w, w.switchTo(opts.Case)
}

func (w *Workbench) reload() {
	w.files = &watched{Store: w.opts.Loader.Store, stamps: map[string]string{}}
	w.design = loadDesign(w.files, w.opts, w.against)
}

// catchUp reloads the files if any has changed.
func (w *Workbench) catchUp() {
	if w.files.changed() {
		w.reload()
		w.publish()
	}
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
		w.mutex.Lock()
		if w.trial == nil { // a run keeps the suite that it began with
			w.catchUp()
		}
		w.mutex.Unlock()
	}
}

// switchTo starts a live eval of a case, or, for no case, returns to design.
func (w *Workbench) switchTo(caseID string) error {
	wasRunning := w.running()
	var next *trial
	if w.catchUp(); caseID != "" {
		var err error
		if next, err = w.newTrial(caseID); err != nil {
			return err
		}
	}
	if err := w.finish(runs.Interrupted); err != nil {
		return err
	}
	if w.left = ""; wasRunning {
		w.left = w.trial.kept
	}
	w.trial, w.epoch = next, rand.Text()
	w.catchUp() // the runs file may have grown
	return nil
}

var errNoRun = errors.New("no run is under way")

func (w *Workbench) running() bool { return w.trial != nil && !w.trial.finished }

// stop records any run under way, and says what is kept and what is not.
func (w *Workbench) stop() (kept string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var sentences []string
	if w.running() {
		err = w.finish(runs.Interrupted)
		sentences = append(sentences, w.trial.kept)
	}
	if err != nil {
		sentences = append(sentences, "The terminal says what went wrong.")
	}
	if staged := len(w.edits.staged); staged > 0 {
		sentences = append(sentences, "Not kept: "+text.Count(staged, "staged edit")+".")
	}
	kept = strings.TrimSpace(strings.Join(sentences, " "))
	w.farewell = strings.TrimSpace("toolpact serve has stopped. " + kept)
	w.publish()
	return kept, err
}

// ifLost is what the page says if the server goes without a word.
func (w *Workbench) ifLost() string {
	const lost = "toolpact serve does not answer. "
	switch {
	case w.farewell != "":
		return w.farewell
	case !w.running():
		return lost + "All that you saved is kept; staged edits are not."
	case w.opts.Save == nil:
		return lost + "This run is not kept, as it had no --out."
	}
	return lost + "Each step so far is kept beside " + w.opts.Out + ", as an interrupted run."
}

// tools returns those that the page offers an agent now.
func (w *Workbench) tools() []*value.Value {
	if w.farewell != "" || w.trial != nil && w.trial.finished {
		return nil
	} else if w.trial == nil {
		return ownTools().Contract.Declarations().Items()
	}
	tools, _ := w.trial.Tools(unhurried) // a site that has failed offers none
	return tools
}
