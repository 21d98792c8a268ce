package page

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Page is a visit to a site. It keeps one tab, which is wiped between runs, since that is far quicker than a new one.
type Page struct {
	site *Site
	tab  *tab
	view view
	// offered are the view's tools that an agent can call.
	offered []*contract.Tool
	// background holds what the page throws by itself, which no call is blamed for.
	background map[string]bool
	firstError string
	// guarded is set while toolpact picks the calls.
	guarded bool
	manner  target.Manner
	// called is the frame of the last call.
	called frame
	// pending holds the calls that wait for a person, by their numbers.
	pending map[int]*invocation
}

// Senses implements target.Target.
func (p *Page) Senses() target.Senses {
	return target.Senses{State: p.site.settings.State != "", Tools: true, Route: true, Page: true, Live: true}
}

// Close implements target.Visit.
func (p *Page) Close() {
	if p.tab != nil {
		p.tab.close()
		p.tab = nil
	}
}

// Route implements target.Visit.
func (p *Page) Route() string { return routeOf(p.view.url) }

// Tab returns the context of the page's tab, for chromedp's actions.
func (p *Page) Tab() context.Context { return p.tab.top.session.ctx }

// Start implements target.Target.
func (p *Page) Start(ctx context.Context, start target.Start) error {
	address, err := p.site.resolve(start.Route)
	if err != nil {
		return err
	}
	if err = p.open(ctx, address, start); err == nil {
		err = p.arrive(ctx, address)
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s: %w", source.Redacted(address.String()), err)
	}
	return err
}

// open begins to load a page in a tab that holds nothing of an earlier run.
func (p *Page) open(ctx context.Context, address *url.URL, start target.Start) (err error) {
	if p.tab != nil && (p.tab.spoilt.Load() || p.tab.wipe(ctx) != nil) {
		p.Close()
	}
	if p.tab == nil {
		if p.tab, err = p.site.newTab(ctx); err != nil {
			return err
		} else if err = p.tab.wipe(ctx); err != nil {
			return err
		}
	}
	if err := p.site.reset(ctx); err != nil {
		return err
	}
	if err := p.tab.install(ctx, hookSettings{
		Now: start.World.Now, Guarded: p.guarded, Hasty: p.manner.Hasty,
		WritableHosts: p.site.gate.writable, LocalStorage: p.site.signIn.localStorage(p.site.base),
	}); err != nil {
		return err
	}
	p.view, p.background, p.firstError, p.pending = view{}, map[string]bool{}, "", map[int]*invocation{}
	p.called = frame{}
	p.tab.update(func() { p.tab.thrown, p.tab.traffic.made, p.tab.answers = nil, nil, map[string]*value.Value{} })
	answer, err := p.tab.navigate(ctx, address.String())
	if answer != nil && (answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden) {
		return fmt.Errorf("%w; %s", err, howToSignIn)
	} else if answer != nil && (answer.Status == http.StatusNotFound || answer.Status == http.StatusGone) {
		return fmt.Errorf("%w, so %w", err, target.ErrNoPage)
	}
	return err
}

func routeOf(address string) string { return contract.RouteOf(source.Redacted(address)) }

// takeThrown returns what the page has thrown since it was last asked.
func (p *Page) takeThrown() (thrown []string) {
	p.tab.read(func() { thrown, p.tab.thrown = p.tab.thrown, nil })
	if p.firstError == "" && thrown != nil {
		p.firstError = firstLine(thrown[0])
	}
	return thrown
}

func (p *Page) noteBackground() {
	for _, thrown := range p.takeThrown() {
		p.background[thrownAt(thrown)] = true
	}
}

// thrownAt returns an error's message and the place that threw it, since the same words come from many.
func thrownAt(thrown string) string {
	message, stack, _ := strings.Cut(thrown, "\n    at ")
	place, _, _ := strings.Cut(stack, "\n")
	return message + place
}

// sight notes the tools of the view.
func (p *Page) sight(ctx context.Context) {
	s := target.Sighting{Route: routeOf(p.view.url)}
	for _, tool := range p.view.tools {
		s.Tools = append(s.Tools, tool.declaration)
	}
	if p.firstError != "" {
		s.Clue = "it threw " + p.firstError
	}
	if s.Tools == nil && len(p.site.Lookout.Sightings()) == 0 {
		if old, _ := p.tab.top.ask(ctx, "usesOldAPI"); old.IsTrue() {
			s.Clue = "it uses only navigator.modelContext, which browsers have dropped; use document.modelContext"
		}
	}
	if !p.isOn(p.site.base) {
		p.offered = nil // another site's tools are not the user's to call
		return
	}
	p.offered = p.site.Note(s)
}

// refresh lets the page come to rest, and notes its tools.
func (p *Page) refresh(ctx context.Context) (err error) {
	if p.view, err = p.tab.settle(ctx, 0); err == nil {
		p.sight(ctx)
	}
	return err
}

// Tools implements target.Target.
func (p *Page) Tools(context.Context) ([]*contract.Tool, error) { return p.offered, nil }

// A page may bring a tool by a way that the hook cannot see, such as a slow poll.
const (
	longestWaitForTool = 3 * time.Second
	waitBetweenLooks   = 25 * time.Millisecond
)

func (p *Page) patience() time.Duration {
	if p.guarded {
		return 0
	}
	return min(longestWaitForTool, p.site.settings.CallTimeout)
}

// Find implements target.Target.
func (p *Page) Find(ctx context.Context, name string) (tool *contract.Tool, err error) {
	err = p.keepTrying(ctx, p.patience(), func() (bool, error) {
		i := slices.IndexFunc(p.offered, func(t *contract.Tool) bool { return t.Node.Get("name").Text() == name })
		if i >= 0 {
			tool = p.offered[i]
		}
		return i >= 0, nil
	})
	return tool, err
}

// keepTrying tries something until it works, or the limit has passed.
func (p *Page) keepTrying(ctx context.Context, limit time.Duration, try func() (bool, error)) error {
	for deadline := time.Now().Add(limit); ; {
		if worked, err := try(); worked || err != nil || !time.Now().Before(deadline) {
			return err
		}
		p.tab.await(ctx, waitBetweenLooks, func() bool { return false })
		if err := p.refresh(ctx); err != nil {
			return err
		}
	}
}

// Observe implements target.Target.
func (p *Page) Observe(ctx context.Context, selectors []string) (seen target.Observation, err error) {
	if err = p.refresh(ctx); err != nil {
		return seen, err
	}
	if seen.Route = routeOf(p.view.url); !p.isOn(p.site.base) {
		seen.Route = source.Redacted(p.view.url) // no route of the site fits it
	}
	if seen.State, err = p.state(ctx); err != nil || selectors == nil {
		return seen, err
	}
	seen.Page, err = p.tab.top.ask(ctx, "observe", value.Strings(selectors))
	return seen, err
}

func (p *Page) state(ctx context.Context) (*value.Value, error) {
	expression := p.site.settings.State
	if expression == "" {
		return nil, nil
	}
	state, err := p.tab.top.evaluate(ctx, expression)
	if _, threw := errors.AsType[scriptError](err); threw {
		return nil, fmt.Errorf("the site's state, %s, cannot be read on %s: %w", expression, routeOf(p.view.url), err)
	}
	return state.Or(value.Nil), err
}

// Take implements target.Target.
func (p *Page) Take(ctx context.Context, request target.Request) (reply target.Reply, err error) {
	if request.Tool != "" {
		reply.Outcome, err = p.call(ctx, request)
	} else {
		reply.Outcome, err = p.act(ctx, request)
	}
	if err != nil {
		return reply, err
	}
	if reply.Settled, err = p.settlePending(ctx, request); err != nil {
		return reply, err
	}
	reply.World.State, err = p.state(ctx)
	return reply, err
}

// beginStep marks off what the page does from here on as the step's.
func (p *Page) beginStep(ctx context.Context, answers []runs.Step) error {
	p.noteBackground()
	p.tab.update(func() { p.tab.traffic.made, p.tab.status, p.tab.dialogs = nil, nil, dialogs{ready: answers} })
	p.called = frame{}
	manner := value.Obj(value.Field("watch", value.Of(p.manner.Watch)), value.Field("hasty", value.Of(p.manner.Hasty)))
	_, err := p.tab.top.ask(ctx, "expect", value.Int(horizonOfStep.Milliseconds()), manner)
	return err
}
