package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// The timers that are waited for: those due within these times of a load, and of a step.
const (
	horizonOfLoad = 5 * time.Second
	horizonOfStep = time.Second
)

const (
	// A page that never rests is taken as it is after this many looks, or this long.
	mostLooks     = 300
	longestSettle = 20 * time.Second
)

// view is how a page stands once it has come to rest.
type view struct {
	url   string
	tools []found
	// filled and submitted count what agents' calls have done to forms in this document.
	filled, submitted int
	supported, busy   bool
}

// found is a tool that a frame registers, or tried to, in the form of a contract's.
type found struct {
	declaration *value.Value
	frame       frame
}

// settle waits until the page has nothing left to do: no load, request or render, and no timer within the horizon or an earlier one.
func (t *tab) settle(ctx context.Context, horizon time.Duration) (v view, err error) {
	deadline, goOn := time.Now().Add(longestSettle), false
	for looks := 0; ; looks++ {
		if !t.await(ctx, time.Until(deadline), func() bool { return !t.loading }) && ctx.Err() == nil {
			// An image may hold the load back. Only a page that does not answer at all is given up.
			t.update(func() { t.loading = false })
		}
		t.await(ctx, longestRequest, t.isQuiet)
		var before activity
		t.read(func() { before = t.activity() })
		v, err = t.look(ctx, goOn, horizon)
		horizon = 0
		var isStill bool
		t.read(func() { isStill = t.activity() == before && !t.loading && t.isQuiet() })
		isLate := looks >= mostLooks || time.Now().After(deadline)
		switch {
		case ctx.Err() != nil || errors.Is(err, errFrozen) || t.top.session.ctx.Err() != nil:
			return v, cmp.Or(ctx.Err(), err)
		case isLate, err == nil && isStill && !v.busy:
			return v, err
		}
		goOn = err == nil && isStill // any other error is of a document that was being left
	}
}

// activity changes whenever the page starts something that the hook cannot see.
type activity struct{ documents, requests, frames int }

func (t *tab) activity() activity {
	return activity{t.documents, len(t.traffic.made), len(t.frames) + len(t.foreign)}
}

// look asks each frame how it stands. With goOn, each first goes on to its next timer.
func (t *tab) look(ctx context.Context, goOn bool, horizon time.Duration) (view, error) {
	seen, err := t.top.ask(ctx, "look", value.Of(goOn), value.Int(horizon.Milliseconds()))
	if err != nil {
		if errors.Is(err, errFrozen) {
			t.spoilt.Store(true)
		}
		return view{}, err
	}
	v := view{url: seen.Get("url").Str(), supported: seen.Get("supported").IsTrue(), busy: t.attachForeign(ctx)}
	v.filled, v.submitted = seen.At("forms", "filled").Int(), seen.At("forms", "submitted").Int()
	v.add(t.top, seen)
	var frames []frame
	t.read(func() { frames = slices.Clone(t.frames) })
	for _, f := range frames {
		if f.session != t.top.session {
			_ = tell(ctx, f.session, runtime.Evaluate, runtime.EvaluateParams{Expression: hookSettings{Late: true}.script(), UniqueContextID: f.script})
		}
		seen, _ := f.ask(ctx, "look", value.Of(goOn), value.Int(horizon.Milliseconds())) // a frame that is going away has no tools
		v.add(f, seen)
	}
	return v, nil
}

var browserMembers = []string{"name", "title", "description", "inputSchema", "outputSchema", "annotations"}

func (v *view) add(f frame, seen *value.Value) {
	v.busy = v.busy || seen.Get("busy").IsTrue()
	for _, entry := range seen.Get("tools").Items() {
		written := entry.Get("tool")
		declaration := written.Pick(browserMembers...).Merge(entry.Pick("form", "exposedTo"))
		if dropped := written.Without(browserMembers...); dropped.Len() > 0 {
			declaration = declaration.With(contract.DroppedKey, dropped)
		}
		v.tools = append(v.tools, found{declaration.With(contract.RefusedKey, entry.Get("refused")), f})
	}
}

// find returns the tool of that name that an agent can call, or nil.
func (v *view) find(name string) *found {
	for _, tool := range v.tools {
		if tool.declaration.Get("name").Text() == name && tool.declaration.Get(contract.RefusedKey) == nil {
			return &tool
		}
	}
	return nil
}
