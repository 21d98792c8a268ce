// Package explore walks a site with no case written: it finds a way to each tool, and tries variations of a call that works.
package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
)

// Options are the settings of an exploration.
type Options struct {
	Site *config.Site
	// Seeds are further places to start from, such as the ends of the cases' scripts.
	Seeds []Scenario
	Seed  uint64
	// Budget is the most steps to take. A fresh start counts as several.
	Budget int
	// Now is the time at which the page's clock starts.
	Now time.Time
	// Watch, if set, sees each call that is made, with the run before it.
	Watch func(*Run, *Step)
	// Progress, if set, is called after each step.
	Progress func()
}

const (
	defaultBudget = 6000
	costOfStart   = 10
)

// Explorer walks one site. It is for one goroutine. Once it has met an error it does nothing more, and Err has that.
type Explorer struct {
	Options
	// Page is nil where the site is no page.
	Page target.Inspector
	// Tools holds each tool that was seen, in the order of that.
	Tools []*Tool
	// Situations holds the shortest way to each route and set of tools.
	Situations []*Situation
	// Blocked holds the hosts that the page was kept from writing to.
	Blocked map[string]bool
	// Refusals holds the first sight of each registration that the browser refused.
	Refusals []Refusal
	// WasCutOff is set if the budget ended the exploration, and KeepsState if a write outlived a fresh start.
	WasCutOff, KeepsState bool

	ctx    context.Context
	visit  target.Visit
	spent  int
	err    error
	byName map[string]*Tool
	// common holds what the site shows before anything is changed.
	common *invent.Known
	noise  map[string]bool
	queue  []Scenario
	// ways are the shortest known scenarios from which some tool works.
	ways []Scenario
	// followed counts the times that links to each route were taken.
	followed map[string]int
	// mayKeepState is set once a write has had to do with a server.
	mayKeepState bool
	// ids holds the values that were passed as ids.
	ids map[string]bool
}

// Refusal is a tool that the browser did not register, with the way to see that.
type Refusal struct {
	Tool, Why string
	Way       Scenario
}

// Tool is a tool, and what has come of calling it.
type Tool struct {
	*contract.Tool
	Calls, Succeeded int
	// Benches holds its variations: from the shortest way to it, and then from the fullest state.
	Benches []*Bench
	// Hangs holds scenarios whose last call did not answer.
	Hangs []Scenario
	// Refusal ends with the first call that was refused, where none that was tried with it worked.
	Refusal *Scenario
	// Moves is set once a call of it has led to another route, or for a read to other tools.
	Moves bool

	refusals map[string]int
	foraged  bool
	// leadsTo holds the route that each of its fixed values has led to.
	leadsTo map[int]string
	slots   []*invent.Slot
	// first ends with its first call that succeeded, and richest is where it was on offer after the most writes.
	first, richest *Scenario
}

// New returns an explorer that picks the calls on a visit, until Close.
func New(ctx context.Context, visit target.Visit, opts Options) *Explorer {
	opts.Budget = cmp.Or(opts.Budget, defaultBudget)
	x := &Explorer{
		Options: opts, Blocked: map[string]bool{}, ctx: ctx, visit: visit,
		byName: map[string]*Tool{}, common: &invent.Known{}, noise: map[string]bool{}, followed: map[string]int{}, ids: map[string]bool{},
	}
	if page, ok := visit.(target.Inspector); ok {
		x.Page, x.err = page, page.Guard(ctx, true)
	}
	return x
}

// Close gives the visit back, and returns the explorer's error.
func (x *Explorer) Close() error {
	if x.Page != nil && x.err == nil {
		x.Page.Behave(target.Manner{})
		x.err = x.Page.Guard(x.ctx, false)
	}
	return x.Err()
}

// Err returns what stopped the explorer, if anything has.
func (x *Explorer) Err() error { return cmp.Or(x.ctx.Err(), x.err) }

// IsSpent reports whether exploring must stop. Scenarios can still be played.
func (x *Explorer) IsSpent() bool { return x.spent >= x.Budget || x.Err() != nil }

// First returns the scenario that ends with its first call that succeeded, or nil.
func (t *Tool) First() *Scenario { return t.first }

// Is reports whether a declaration is of this tool.
func (t *Tool) Is(declared *contract.Tool) bool { return declared.Name == t.Name }

// Tool returns the tool of that name, or nil.
func (x *Explorer) Tool(name string) *Tool { return x.byName[name] }

// Explore finds a way to each tool that may be called, and tries its variations. Those may bring further tools.
func (x *Explorer) Explore() {
	x.queue = []Scenario{{}}
	for _, route := range x.Site.Routes {
		if !contract.IsPattern(route) {
			x.queue = append(x.queue, Scenario{Route: route})
		}
	}
	x.queue = append(x.queue, x.Seeds...)
	for len(x.queue) > 0 && !x.IsSpent() {
		x.reach()
		for i := 0; i < len(x.Tools); i++ { // the list may grow
			if t := x.Tools[i]; t.first != nil && t.Benches == nil && !x.IsSpent() {
				x.vary(t)
			}
		}
	}
	x.WasCutOff = x.IsSpent()
	x.KeepsState = x.mayKeepState && slices.ContainsFunc(x.Situations, x.hasChanged)
}

// mostTools bounds the tools on offer at once. Each is tried from several fresh starts, and each start lists them all.
const mostTools = 500

func (x *Explorer) note(offered []*contract.Tool) {
	if len(offered) > mostTools {
		x.err = cmp.Or(x.err, fmt.Errorf("%s are on offer at once, and exploring takes at most %d; offer fewer, or use capture and cases with probe: false",
			text.Count(len(offered), "tool"), mostTools))
	}
	for _, t := range offered {
		if x.byName[t.Name] == nil {
			x.byName[t.Name] = &Tool{Tool: t, slots: invent.Slots(t), refusals: map[string]int{}, leadsTo: map[int]string{}}
			x.Tools = append(x.Tools, x.byName[t.Name])
		}
	}
}

// Untested says why no call of a tool has succeeded, or "".
func (x *Explorer) Untested(t *Tool) string {
	switch {
	case t.Succeeded > 0:
		return ""
	case !x.May(t.Tool) && x.Site.AllowedCalls() == config.ReadCalls:
		return "not called, as it is not marked read-only; --calls write allows more"
	case !x.May(t.Tool):
		return "not called, as it is consequential or destructive; --calls all allows it"
	case t.Calls == 0 && x.IsSpent():
		return "not called before the budget ran out"
	case t.Calls == 0:
		return "not called, as no arguments were found that its schema takes"
	}
	commonest := slices.MaxFunc(slices.Sorted(maps.Keys(t.refusals)), func(a, b string) int { return t.refusals[a] - t.refusals[b] })
	if strings.HasPrefix(commonest, keptFrom) {
		return commonest + "; list that under site.hosts to allow it"
	}
	return "refused each time, mostly with " + text.Clip(commonest, 200)
}
