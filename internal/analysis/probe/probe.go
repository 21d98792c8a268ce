// Package probe finds the faults of a site with no case written.
//
// To add a check, write one Check value beside its kin and list it in Checks.
// Its Bad and Good scripts are its tests and its documentation.
package probe

import (
	"context"
	"maps"
	"slices"
	"strings"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/data/text"
	"toolpact/internal/target"
	"toolpact/lint"
)

// Check is one kind of fault. It sets one or more of the three functions.
type Check struct {
	lint.Rule
	// NeedsPage checks are not run on a server.
	NeedsPage bool
	// Step says what is wrong with one call, by itself, or "". It sees every call that is made.
	Step func(p *prober, t *explore.Tool, step *explore.Step) string
	// Tool and Site make experiments of their own, and hand what they suspect to prove.
	Tool func(p *prober, t *explore.Tool)
	Site func(p *prober)
}

// Checks lists every check. Where two could tell of one cause, the earlier does.
var Checks = []*Check{
	toolRefused, callCrashes, callHangs, formUnanswered, toolNotReady,
	resultLost, resultBreaksSchema, resultHuge, textGarbled, secretInResult, argumentIsMarkup,
	readSendsWrite, readChangesState, failureHidden, readIsStale, readIsCached, writeDoesNothing, refusalChangesState, changeNotShown,
	paramIgnored, optionalDemanded, invalidAccepted, callsRace, toolsDependOnPath,
}

// Rules returns the checks as rules, for settings and documentation.
func Rules() (rules []*lint.Rule) {
	for _, c := range Checks {
		rules = append(rules, &c.Rule)
	}
	return rules
}

// Options are the settings of a probe.
type Options struct {
	explore.Options
	Lint lint.Config
}

// Result is what a probe found, and how far it came.
type Result struct {
	// Found is yet to be judged by the settings.
	Found    []finding.Finding
	Explorer *explore.Explorer
}

type prober struct {
	*explore.Explorer
	settings lint.Config
	// check is the one at work.
	check *Check
	found []finding.Finding
	// suspects holds, for each check and tool, the first calls that looked wrong.
	suspects map[*Check]map[string][]explore.Scenario
	// senders holds the tools during whose calls each request was made, and framed those in whose stacks each place is.
	senders, framed map[string]map[string]bool
	// These two are of the step at hand: the session's secrets, and whether forbidden input has gone in before it.
	secrets      map[string]string
	afterInvalid bool
}

// Run explores a site and proves what is wrong with it. The caller closes the result's explorer.
func Run(ctx context.Context, visit target.Visit, opts Options) *Result {
	p := &prober{settings: opts.Lint, suspects: map[*Check]map[string][]explore.Scenario{}, senders: map[string]map[string]bool{}}
	p.framed = map[string]map[string]bool{}
	opts.Watch = p.watch
	p.Explorer = explore.New(ctx, visit, opts.Options)
	p.Explore()
	p.Watch = nil
	for _, c := range Checks {
		if p.check = c; p.runs(c) {
			p.run(c)
		}
	}
	return &Result{p.found, p.Explorer}
}

func (p *prober) runs(c *Check) bool {
	return p.settings.Level(&c.Rule) != lint.Off && (!c.NeedsPage || p.Page != nil)
}

// mostSuspects is how many calls are kept for one check and tool, in case the first does not show it again.
const mostSuspects = 3

func (p *prober) watch(r *explore.Run, step *explore.Step) {
	for _, request := range step.Trace.Requests {
		note(p.senders, request.Method+request.Path, step.Tool)
	}
	for _, frame := range stackFrame().FindAllString(step.Trace.Stack, -1) {
		note(p.framed, frame, step.Tool)
	}
	p.noteSecrets(r, step)
	for _, c := range Checks {
		if p.check = c; c.Step == nil || !p.runs(c) || len(p.suspects[c][step.Tool]) >= mostSuspects || c.Step(p, p.Tool(step.Tool), step) == "" {
			continue
		}
		if p.suspects[c] == nil {
			p.suspects[c] = map[string][]explore.Scenario{}
		}
		p.suspects[c][step.Tool] = append(p.suspects[c][step.Tool], r.With(*step))
	}
}

func note(tools map[string]map[string]bool, key, tool string) {
	if tools[key] == nil {
		tools[key] = map[string]bool{}
	}
	tools[key][tool] = true
}

func (p *prober) run(c *Check) {
	for _, t := range slices.Clone(p.Tools) {
		suspects := p.suspects[c][t.Name]
		slices.SortStableFunc(suspects, func(a, b explore.Scenario) int { return len(a.Steps) - len(b.Steps) })
		for _, s := range suspects {
			p.prove(proof{tool: t, scenario: s, shows: func(s explore.Scenario) string {
				r := p.Play(s.Lead(1))
				if c == readSendsWrite {
					r.Pass(aWhile) // an earlier write may save late
				}
				step := r.Take(*s.Last())
				p.noteSecrets(r, &step)
				return c.Step(p, t, &step)
			}})
		}
		if c.Tool != nil && p.May(t.Tool) {
			c.Tool(p, t)
		}
	}
	if c.Site != nil {
		c.Site(p)
	}
}

// Report judges the findings by the settings, and says how far each tool was reached.
func (r *Result) Report(settings lint.Config) *finding.Report {
	x, report := r.Explorer, &finding.Report{}
	for _, t := range x.Tools {
		report.Tools = append(report.Tools, finding.Tool{Name: t.Name, Calls: t.Calls, Succeeded: t.Succeeded, Untested: x.Untested(t)})
	}
	slices.SortFunc(report.Tools, func(a, b finding.Tool) int { return strings.Compare(a.Name, b.Name) })
	if x.WasCutOff {
		report.Caveats = append(report.Caveats, "The budget ran out, so not every variation was tried; --budget allows more")
	}
	if len(x.Blocked) > 0 {
		report.Caveats = append(report.Caveats, "The page was kept from writing or going to "+text.List(slices.Sorted(maps.Keys(x.Blocked)))+
			", and those calls were not judged; list a host under site.hosts to allow it")
	}
	if x.KeepsState {
		report.Caveats = append(report.Caveats, "What the calls wrote outlived a fresh start, so less could be proved; give the site a reset command")
	}
	report.Judge(r.Found, settings)
	return report
}
