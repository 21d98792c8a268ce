package explore

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"toolpact/domain"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/answer"
)

// Run is one scenario as it is played.
type Run struct {
	// Scenario is the steps so far, less those that only peeked.
	Scenario
	// At is the route now, and Offered the tools.
	At      string
	Offered []*contract.Tool
	// Broken is set if the page did not load, or has stopped answering.
	Broken bool
	// IsSpoilt is set once a write has taken input that its schema refuses.
	IsSpoilt bool

	x       *Explorer
	session *executor.Session
	known   *invent.Known
	renames renames
	// pristine is set until a step may have changed something.
	pristine bool
	// answered holds the reads that have been made since anything else happened, the latest first.
	answered []Step
}

// unbound checks steps against the site's own declarations alone.
var unbound = &executor.Executor{}

// Start begins a run afresh.
func (x *Explorer) Start(route string, manner target.Manner) *Run {
	r := &Run{Scenario: Scenario{Route: route}, x: x, known: &invent.Known{}, renames: renames{}, pristine: true, Broken: true}
	if x.Err() != nil {
		return r
	}
	x.spent += costOfStart
	r.Behave(manner)
	var err error
	r.session, err = unbound.Start(x.ctx, x.visit, target.Start{Route: route, World: domain.World{Now: x.Now.UTC().Format(time.RFC3339)}})
	if err != nil && (route == "" || slices.Contains(x.Site.Routes, route)) {
		x.err = err
	}
	if r.Broken = err != nil; !r.Broken {
		r.look()
		r.noteRefused(r.Scenario)
	}
	return r
}

// Play takes a scenario's steps in a new run.
func (x *Explorer) Play(s Scenario) *Run {
	r := x.Start(s.Route, target.Manner{})
	for _, step := range s.Steps {
		r.Take(step)
	}
	return r
}

// Photograph returns a JPEG of the page as the latest run has left it, or nil.
func (x *Explorer) Photograph() []byte { return target.Photograph(x.ctx, x.visit, nil) }

// Behave sets the manner of the run's next steps.
func (r *Run) Behave(manner target.Manner) {
	if r.x.Page != nil {
		r.x.Page.Behave(manner)
	}
}

func (r *Run) look() {
	r.Offered, _ = r.x.visit.Tools(r.x.ctx) // a server that has died has none
	r.Offered = slices.SortedStableFunc(slices.Values(r.Offered), func(a, b *contract.Tool) int { return strings.Compare(a.Name, b.Name) })
	r.At = r.x.visit.Route()
	r.x.note(r.Offered)
}

// Refused returns why the browser has refused each registration that still stands.
func (r *Run) Refused() map[string]string {
	if r.x.Page == nil || r.Broken {
		return nil
	}
	return r.x.Page.Refused()
}

func (r *Run) noteRefused(way Scenario) {
	refused := r.Refused()
	for _, tool := range slices.Sorted(maps.Keys(refused)) {
		if !slices.ContainsFunc(r.x.Refusals, func(known Refusal) bool { return known.Tool == tool }) {
			r.x.Refusals = append(r.x.Refusals, Refusal{tool, refused[tool], way})
		}
	}
}

// Secrets returns the session's cookies and tokens.
func (r *Run) Secrets() (secrets map[string]string) {
	if r.x.Page != nil && !r.Broken {
		secrets, _ = r.x.Page.Secrets(r.x.ctx) // a page that does not answer gave no result either
	}
	return secrets
}

// Held counts what a hasty start or step holds back.
func (r *Run) Held() int {
	if r.x.Page == nil || r.Broken {
		return 0
	}
	trace, _ := r.x.Page.Trace(r.x.ctx)
	return trace.Held
}

// Offers returns the tool of that name as it is declared now, or nil.
func (r *Run) Offers(name string) *contract.Tool {
	if i := slices.IndexFunc(r.Offered, func(t *contract.Tool) bool { return t.Name == name }); i >= 0 && !r.Broken {
		return r.Offered[i]
	}
	return nil
}

// Situation names the route and the tools on offer.
func (r *Run) Situation() string { return r.x.situationOf(r.At, r.Offered) }

// Inventor makes values from what this run has seen, and then from what any run sees at its start.
func (r *Run) Inventor() invent.Inventor {
	return invent.Inventor{Known: r.known.Then(r.x.common), Today: r.x.Now.UTC(), Seed: r.x.Seed}
}

// Rename returns arguments of an earlier run with the ids that this one has in their place.
func (r *Run) Rename(args *value.Value) *value.Value { return r.renames.apply(args) }

// Take takes a step, as part of the scenario.
func (r *Run) Take(step Step) Step {
	taken := r.Peek(step)
	r.Steps = append(slices.Clip(r.Steps), taken)
	return taken
}

// Peek takes a step that the scenario can do without.
func (r *Run) Peek(planned Step) Step {
	x := r.x
	step := Step{Step: planned.Bare(), Invalid: planned.Invalid, Route: r.At, Offered: r.Offered}
	step.Args = r.Rename(step.Args)
	declared := r.Offers(step.Tool)
	// The same name may stand for a riskier tool here.
	if r.Broken || x.Err() != nil || step.Tool != "" && (declared == nil || !x.May(declared)) {
		step.Outcome = runs.Failure(domain.Refuse(runs.ToolUnavailable, "", "%s is not on offer", step.Name()))
		return step
	}
	r.x.noteIDs(declared, step.Args)
	before, route := r.Situation(), x.Generalised(r.At)
	r.perform(&step)
	step.noteDeclined(declared)
	r.noteRefused(r.With(step))
	r.renames.learn(planned.Answer(), step.Answer())
	if step.Tool == "" {
		r.answered = nil
		return step
	}
	t := x.Tool(step.Tool)
	isWrite := !t.Reads()
	x.mayKeepState = x.mayKeepState || isWrite && (x.Page == nil || len(step.Trace.Requests) > 0 || step.Trace.Sent)
	r.pristine = r.pristine && (!isWrite || t.Navigates() || !step.Succeeded())
	t.Moves = t.Moves || step.Succeeded() && r.Situation() != before && (!isWrite || x.Generalised(r.At) != route)
	if r.answered = slices.Insert(r.answered, 0, step); !x.surveys(t) {
		r.answered = nil
	}
	r.learn(func(k *invent.Known) { k.Learn(step.Step, isWrite) })
	t.count(&step)
	if step.Code() == runs.Timeout {
		t.Hangs = append(t.Hangs, r.With(step))
	}
	if x.Watch != nil {
		x.Watch(r, &step)
	}
	r.IsSpoilt = r.IsSpoilt || step.Invalid && step.Succeeded() && isWrite
	return step
}

func (r *Run) learn(from func(*invent.Known)) {
	from(r.known)
	if r.pristine && r.x.ways == nil {
		from(r.x.common)
	}
}

const keptFrom = "it was kept from writing or going to "

func (t *Tool) count(step *Step) {
	t.Calls++
	switch {
	case step.Invalid:
	case len(step.Trace.Blocked) > 0:
		t.refusals[keptFrom+step.Trace.Blocked[0]]++
	case step.Succeeded():
		t.Succeeded++
	default:
		t.refusals[Steady(step.Error.Error())]++
	}
}

func (r *Run) perform(step *Step) {
	x := r.x
	x.spent++
	if x.Progress != nil {
		x.Progress()
	}
	r.session.Unchecked = step.Invalid
	e, err := r.session.Take(x.ctx, step.Step)
	// A form that waits is the person's to send, unless the user has allowed every call.
	if err == nil && e.Pending && x.Site.AllowedCalls() == config.AllCalls {
		var clicked runs.Entry
		clicked, err = r.session.Take(x.ctx, submission(step.Tool))
		e, step.Submitted = r.session.Ledger[e.Number-1], clicked.Error == nil
		if e.Pending && step.Submitted {
			e.Outcome = answer.Failed("the form did not take these values")
		}
	}
	if step.Outcome = e.Outcome; errors.Is(err, target.ErrTooLarge) {
		x.err = cmp.Or(x.err, err)
	}
	if err == nil && x.Page != nil {
		step.Trace, err = x.Page.Trace(x.ctx)
	}
	if err != nil {
		r.Broken = true
		if step.Error == nil {
			step.Outcome = answer.Failed("%v", err)
		}
		return
	}
	for _, host := range step.Trace.Blocked {
		x.Blocked[host] = true
	}
	r.look()
	step.Route, step.Offered = r.At, r.Offered
}

// Inspect tells what the page holds. A server, or a page that does not answer, holds nothing.
func (r *Run) Inspect() (seen target.Inspection) {
	if r.x.Page != nil && !r.Broken {
		seen, _ = r.x.Page.Inspect(r.x.ctx)
	}
	return seen
}

// Pass lets some time go by on the page.
func (r *Run) Pass(duration time.Duration) {
	if r.x.Page != nil && !r.Broken && duration > 0 {
		r.answered = nil
		if r.Broken = r.x.Page.Pass(r.x.ctx, duration) != nil; !r.Broken {
			r.look()
		}
	}
}

// Together makes calls at once. It is for pages.
func (r *Run) Together(steps ...Step) []runs.Outcome {
	var calls []runs.Step
	for _, step := range steps {
		if declared := r.Offers(step.Tool); declared == nil || !r.x.May(declared) {
			return nil
		}
		calls = append(calls, runs.Step{Tool: step.Tool, Args: r.Rename(step.Args)})
	}
	r.answered = nil
	outcomes, err := r.x.Page.Together(r.x.ctx, calls)
	if r.Broken = err != nil; r.Broken {
		return nil
	}
	r.look()
	return outcomes
}

// Fit looks for a call of a tool that succeeds, and takes it. Of those that are refused, only the ones that taught it something are kept.
func (r *Run) Fit(name string, further, tries int) (step Step, ok bool) {
	declared := r.Offers(name)
	if declared == nil {
		return step, false
	}
	attempts := r.Inventor().Attempts(declared, further)
	var refusals []Step
	for range tries {
		attempts.Inventor = r.Inventor()
		args := attempts.Next(step.Error)
		if args == nil || r.Offers(name) == nil || len(r.x.Tool(name).Hangs) >= mostHangs {
			break
		}
		if step = r.Peek(Call(name, args)); step.Succeeded() {
			r.Steps = slices.Concat(r.Steps, slices.DeleteFunc(refusals, func(refusal Step) bool { return !teaches(refusal, args) }), []Step{step})
			return step, true
		}
		refusals = append(refusals, step)
	}
	return step, false
}

// mostHangs is how often a tool may fail to answer before it is left alone, since each costs a wait.
const mostHangs = 3

// teaches reports whether a refusal is where an argument that differs from run to run came from.
func teaches(refusal Step, args *value.Value) (does bool) {
	value.WalkScalars(args, func(path value.Path, given *value.Value) {
		isNews := !value.Equal(refusal.Args.At(path...), given) && strings.Contains(refusal.Error.Message, given.Text())
		does = does || isNews && Steady(given.Text()) != given.Text()
	})
	return does
}
