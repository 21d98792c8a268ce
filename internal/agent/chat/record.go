package chat

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"toolpact/internal/run/live"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Recorder makes runs of a suite's cases.
type Recorder struct {
	Client *Client
	Suite  *suite.Suite
	// Site, if set, answers the calls.
	Site   target.Site
	System string
	// MaxSteps bounds the calls of one run.
	MaxSteps, Trials, Concurrency int
	// Save is called for each run as it ends, one at a time. Why is set where the endpoint failed.
	Save func(run runs.Run, why error) error
	// Draft, if set, is given each run under way after each of its calls.
	Draft func(runs.Run)
}

// Record runs every trial. It stops early if ctx ends, or on an error that the other trials would meet too.
func (r *Recorder) Record(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var mutex sync.Mutex
	var workers sync.WaitGroup
	var fatal error
	todo := make(chan *suite.Case)
	for range r.Concurrency {
		workers.Go(func() {
			for c := range todo {
				run, why, err := r.trial(ctx, c)
				mutex.Lock()
				if run != nil {
					err = errors.Join(err, r.Save(*run, why))
				}
				if errors.Is(why, errHopeless) {
					err = errors.Join(err, why)
				}
				if err != nil {
					fatal = cmp.Or(fatal, err)
					stop()
				}
				mutex.Unlock()
			}
		})
	}
	// Trial by trial, so that a recording that is stopped early still covers the cases evenly.
	for i := 0; i < r.Trials*len(r.Suite.Cases) && ctx.Err() == nil; i++ {
		todo <- r.Suite.Cases[i%len(r.Suite.Cases)]
	}
	close(todo)
	workers.Wait()
	return fatal
}

// trial makes one run. The first error is the endpoint's, and the second toolpact's own.
func (r *Recorder) trial(ctx context.Context, c *suite.Case) (_ *runs.Run, endpointErr, err error) {
	if ctx.Err() != nil {
		return nil, nil, nil
	}
	var on target.Target
	if r.Site != nil {
		visit, err := r.Site.Open(ctx)
		if err != nil {
			return nil, nil, err
		}
		defer visit.Close()
		on = visit
	}
	talk := conversation{Recorder: r}
	if talk.session, err = live.Start(ctx, r.Suite, c, on); err != nil {
		return nil, nil, err
	}
	talk.session.Unattended = true
	talk.session.Draft = r.Draft
	talk.session.Credit(runs.Agent, r.Client.Model)
	started := time.Now()
	end := talk.hold(ctx)
	took := time.Since(started)
	run, err := talk.session.Finish(ctx, end)
	run.Usage, run.Milliseconds = talk.usage, float64(max(took.Milliseconds(), 1))
	if end == runs.Interrupted && run.Steps == nil {
		return nil, nil, talk.fault
	}
	return &run, talk.endpointErr, errors.Join(err, talk.fault)
}
