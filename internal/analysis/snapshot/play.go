// Package snapshot records what a site does in some short scenarios, and holds the site to that later.
package snapshot

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"toolpact/domain"
	"toolpact/internal/analysis/explore"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/internal/spec/snapfile"
	"toolpact/internal/target"
)

// Player plays scenarios on a site.
type Player struct {
	Site  *config.Site
	Visit target.Visit
	// Scripts are the cases' own.
	Scripts []Script
	// SignIn holds the secrets that toolpact signs in with.
	SignIn secret.Set
	// Now is the real time.
	Now func() time.Time
	// Progress is called after each step.
	Progress func()
}

// playing is one scenario as it is played.
type playing struct {
	*Player
	timing
	scenario *snapfile.Scenario
	steps    []runs.Step
	session  *executor.Session
	tidier   tidier
	results  map[string]*value.Value
}

// played is how a scenario went. It has only the steps that could be taken, and halt says why the next could not.
type played struct {
	snapfile.Scenario
	halt     string
	haltKind Kind
	secrets  secret.Set
}

// play takes a scenario's steps, or for a case those of its script. The error says that the site could not be asked.
func (p *Player) play(ctx context.Context, s *snapfile.Scenario, when timing) (*played, error) {
	return p.playTo(ctx, s, when, len(s.Steps))
}

// photograph returns a JPEG of the page after some of a scenario's steps, or nil.
func (p *Player) photograph(ctx context.Context, s *snapfile.Scenario, steps int) []byte {
	if !p.Site.Pictures {
		return nil
	}
	got, err := p.playTo(ctx, s, timing{}, steps)
	if err != nil {
		return nil // a report can do without
	}
	return target.Photograph(ctx, p.Visit, got.secrets)
}

func (p *Player) playTo(ctx context.Context, s *snapfile.Scenario, when timing, steps int) (_ *played, err error) {
	planned := s.Steps
	if s.Case != "" {
		planned, when.argDays = p.script(s.Case).Steps, 0
	} else if page, isPage := p.Visit.(target.Inspector); isPage { // toolpact picked these calls
		if err := page.Guard(ctx, true); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, page.Guard(ctx, false)) }()
	}
	g := playing{Player: p, timing: when, scenario: s, tidier: p.tidier(), results: map[string]*value.Value{}}
	result := &played{Scenario: *s, haltKind: Unplayed}
	result.Steps = nil
	start := target.Start{Route: s.URL, World: domain.World{Now: s.Now.Add(when.ahead).Format(time.RFC3339)}}
	if g.session, err = new(executor.Executor).Start(ctx, p.Visit, start); errors.Is(err, target.ErrNoPage) && s.URL != "" {
		result.halt = "there is no page at " + s.URL
		return result, nil
	} else if err != nil {
		return nil, err
	}
	result.Page = g.page(ctx)
	for _, step := range planned {
		g.steps = append(g.steps, step.Step)
	}
	for i := range min(len(planned), steps) {
		if s.Case == "" && !g.may(ctx, planned[i].Step) {
			result.haltKind = NotAllowed
			result.halt = "the step was not taken, as site.calls for this address is " + string(p.Site.AllowedCalls()) +
				"; allow more there, if its data can be lost"
			break
		}
		if result.halt = g.take(ctx, planned, i); result.halt != "" {
			break
		}
		step := s.Steps[i]
		step.Page = g.page(ctx)
		result.Steps = append(result.Steps, step)
	}
	g.finish(result)
	return result, ctx.Err()
}

func (p *Player) tidier() tidier {
	t := tidier{secrets: slices.Clip(p.SignIn)}
	if address, err := url.Parse(p.Site.Address); err == nil && source.IsURL(p.Site.Address) && address.Port() != "" {
		t.host = address.Host
	}
	return t
}

func (g *playing) page(ctx context.Context) snapfile.Page {
	tools, _ := g.Visit.Tools(ctx) // a server that has died has none
	page := snapfile.Page{Route: "server", Tools: target.Names(tools)}
	if g.Visit.Senses().Route {
		page.Route = g.Visit.Route()
	}
	return page
}

// take says why a step could not be taken, or "".
func (g *playing) take(ctx context.Context, planned []snapfile.Step, i int) (halt string) {
	g.Progress()
	step := planned[i].Step
	step.Args = cases.Substitute(g.asGiven(step.Args), func(reference *value.Value) *value.Value {
		found, missing := cases.Follow(reference, g.results)
		if missing != nil {
			halt = "an earlier result no longer has its argument, " + reference.Get("$from").Str()
		}
		return found
	})
	if halt != "" {
		return halt
	}
	g.noteSecretArgs(ctx, step)
	g.session.Unchecked = planned[i].Invalid
	if _, err := g.session.Take(ctx, step, runs.DialogsAfter(g.steps, i)...); err != nil {
		return g.tidier.text(err.Error())
	}
	for j := range g.session.Ledger { // a form's result comes with a later step
		if name := planned[j].As; name != "" {
			g.results[name] = g.session.Ledger[j].Answer()
		}
	}
	g.noteSessionSecrets(ctx, &g.session.Ledger[i].Step)
	return ""
}

// may reports whether toolpact may take a step unasked. The file may be older than a tool's hints, or be played on another host.
func (g *playing) may(ctx context.Context, step runs.Step) bool {
	if step.Tool == "" {
		return explore.MayTake(g.Site, step)
	}
	tool, _ := g.Visit.Find(ctx, step.Tool) // the call itself will fail
	return tool == nil || g.Site.MayCall(tool)
}

func (g *playing) asGiven(args *value.Value) *value.Value {
	return value.MapScalars(withDatesMoved(args, g.argDays), func(scalar *value.Value) *value.Value {
		if !strings.Contains(scalar.Str(), siteMark) {
			return scalar
		}
		return value.Str(strings.ReplaceAll(scalar.Str(), siteMark, g.tidier.host))
	})
}

func (g *playing) noteSecretArgs(ctx context.Context, step runs.Step) {
	if g.scenario.Case == "" {
		return // toolpact's own values are no secret
	}
	tools, _ := g.Visit.Tools(ctx)
	if step.Person == runs.Fill {
		field, _ := g.Visit.Observe(ctx, []string{step.Args.Get("selector").Str()}) // the step itself will fail
		if field.Page.At("0", "attributes", "type").Str() == "password" {
			g.tidier.secrets = g.tidier.secrets.Add(step.Args.Get("value"))
		}
	}
	for _, spot := range secretArgs(step, tools) {
		g.tidier.secrets = g.tidier.secrets.Add(spot.Value)
	}
}

func (g *playing) noteSessionSecrets(ctx context.Context, step *runs.Step) {
	page, isPage := g.Visit.(target.Inspector)
	if !isPage || !target.LongToken().MatchString(saidIn(step).String()+g.Visit.Route()) {
		return
	}
	secrets, _ := page.Secrets(ctx) // a page that does not answer gave no result either
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		g.tidier.secrets = g.tidier.secrets.Add(value.Str(secrets[name]))
	}
}

// finish gives the steps what they said, now that every form has answered and every secret is known.
func (g *playing) finish(result *played) {
	for i := range result.Steps {
		result.Steps[i].Said = saidIn(&g.session.Ledger[i].Step)
		g.tidier.secrets = slices.Concat(g.tidier.secrets, secretsIn(result.Steps[i].Said))
	}
	result.Page.Route, result.secrets = g.tidier.text(result.Page.Route), g.tidier.secrets
	for i := range result.Steps {
		step := &result.Steps[i]
		step.Said, step.Page.Route = g.tidier.tidy(step.Said), g.tidier.text(step.Page.Route)
	}
}
