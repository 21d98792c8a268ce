package explore

import (
	"slices"
	"strings"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
)

// Bench is a state in which a tool works, and the variations that were tried from it.
type Bench struct {
	Tool *Tool
	// Way leads to the state, and Lead is that with a call of each read.
	Way, Lead Scenario
	Reads     []Step
	// Base is a call that works there.
	Base   Step
	Trials []*Trial
}

// Trial is one variation as it went.
type Trial struct {
	invent.Variation
	// Scenario ends with the call.
	Scenario
	// Fresh is set if no write came between the bench's lead and the call.
	Fresh bool
	// For a read, Before is nil and After has only the page.
	Before, After *Picture
}

// Step returns the trial's call.
func (t *Trial) Step() *Step { return t.Last() }

// vary sets up a tool's benches, and tries its variations on them.
func (x *Explorer) vary(t *Tool) {
	t.Benches = []*Bench{}
	b := x.shortestBench(t)
	if b == nil {
		return
	}
	t.Benches = append(t.Benches, b.Bench)
	b.tryAll(b.variations)
	if !t.Reads() {
		b.repeat()
	}
	if t.richest == nil || x.richness(*t.richest) <= x.richness(b.Way) {
		return
	}
	if rich := x.benchAt(t, *t.richest); rich != nil {
		t.Benches = append(t.Benches, rich.Bench)
		// A write is also tried on one record that is not the newest, while that is still there.
		if i := slices.IndexFunc(rich.variations, func(v invent.Variation) bool { return v.Kind == invent.Other && v.Slot.IsID() }); i >= 0 && !t.Reads() {
			rich.tryAll(rich.variations[i : i+1])
		}
		rich.tryAll(slices.DeleteFunc(rich.variations, func(v invent.Variation) bool {
			return !v.IsValid() || !t.Reads() && v.Kind != invent.Base && v.Kind != invent.Fullest
		}))
	}
}

// shortestBench tries the ways that other tools have, and else shrinks the tool's own.
func (x *Explorer) shortestBench(t *Tool) *workbench {
	lead := t.first.Lead(1)
	if len(x.writesIn(lead)) == 0 && !slices.ContainsFunc(lead.Steps, func(s Step) bool { return s.Tool == "" || !x.surveys(x.Tool(s.Tool)) }) {
		lead.Steps = nil
	}
	for _, way := range x.ways {
		isOffered := len(way.Steps) == 0 || slices.ContainsFunc(way.Last().Offered, func(d *contract.Tool) bool { return d.Name == t.Name })
		if !isOffered || len(way.Steps) > len(lead.Steps) || len(way.Steps) == 0 && !x.isOfferedAtStart(t, way.Route) {
			continue
		}
		if b := x.benchAt(t, way); b != nil {
			return b
		}
	}
	shortest := x.Shrink(*t.first, 1, func(s Scenario) bool { return x.Play(s).Last().Succeeded() })
	way := x.Play(shortest.Lead(1)).Scenario
	x.ways = append(x.ways, way)
	slices.SortStableFunc(x.ways, func(a, b Scenario) int { return len(a.Steps) - len(b.Steps) })
	x.learnNoise(way)
	if b := x.benchAt(t, way); b != nil {
		return b
	}
	// What worked once is not found again from here, so it is taken as it was.
	r := x.Play(shortest.Lead(1))
	b := x.newBench(t, way, r)
	return b.withBase(r, r.Take(*shortest.Last()))
}

func (x *Explorer) isOfferedAtStart(t *Tool, route string) bool {
	return slices.ContainsFunc(x.Situations, func(s *Situation) bool {
		return len(s.Way.Steps) == 0 && s.Way.Route == route && slices.Contains(strings.Fields(s.Name), t.Name)
	})
}

// workbench is a bench while its variations are tried.
type workbench struct {
	*Bench
	x          *Explorer
	variations []invent.Variation
	inventor   invent.Inventor
	// run is nil where the next trial needs a fresh start, and isFresh is set until it has had a write.
	run     *Run
	isFresh bool
	place   string
}

func (x *Explorer) newBench(t *Tool, way Scenario, r *Run) *workbench {
	b := &workbench{Bench: &Bench{Tool: t, Way: way, Reads: r.Survey()}, x: x, place: r.Situation()}
	b.Lead, b.inventor = r.Scenario, r.Inventor()
	return b
}

func (x *Explorer) benchAt(t *Tool, way Scenario) *workbench {
	r := x.Play(way)
	if r.Offers(t.Name) == nil {
		return nil
	}
	b := x.newBench(t, r.Scenario, r)
	base, _ := r.Fit(t.Name, 0, fitTries)
	return b.withBase(r, base)
}

func (b *workbench) withBase(r *Run, base Step) *workbench {
	if base.Tool == "" || !base.Succeeded() {
		return nil
	}
	b.Lead, b.Base = r.Lead(1), Call(base.Tool, base.Args)
	declared := b.Tool.Tool
	if n := len(b.Lead.Steps); n > 0 {
		if i := slices.IndexFunc(b.Lead.Last().Offered, func(d *contract.Tool) bool { return d.Name == declared.Name }); i >= 0 {
			declared = b.Lead.Last().Offered[i] // its schema may follow the state
		}
	}
	b.variations = b.inventor.Variations(declared, base.Args)
	if b.x.surveys(b.Tool) {
		b.run, b.isFresh = r, true
		r.Scenario = b.Lead
	}
	return b
}

func (b *workbench) tryAll(variations []invent.Variation) {
	for _, v := range variations {
		// A form's own checks come first, and those of a form that waits are the person's business.
		if b.x.IsSpent() || len(b.Tool.Hangs) >= mostHangs || !v.IsValid() && b.Tool.IsForm() {
			continue
		}
		// What an earlier write has used up must not hide what this variation does.
		if trial := b.try(v); !trial.Step().Succeeded() && !trial.Fresh && v.Kind != invent.Unknown {
			b.run = nil
			b.try(v)
		}
	}
}

// repeat makes one call again and again, and then calls for other records, to meet a limit.
func (b *workbench) repeat() {
	b.run = nil
	for range 3 {
		if b.x.IsSpent() || len(b.Tool.Hangs) >= mostHangs || !b.try(invent.Variation{Args: b.Base.Args}).Step().Succeeded() || b.run == nil {
			break
		}
	}
	if b.run == nil || b.Base.Args.Len() == 0 {
		return
	}
	b.run = nil
	for further := 0; further < 6 && !b.x.IsSpent() && b.Tool.Hangs == nil; further++ {
		if args := b.inventor.Attempts(b.Tool.Tool, further).Next(nil); args != nil {
			b.try(invent.Variation{Kind: invent.Other, Args: args})
		}
	}
}

func (b *workbench) try(v invent.Variation) *Trial {
	if b.run == nil || b.run.Broken {
		b.run, b.isFresh = b.x.Play(b.Lead), true
	}
	r, trial := b.run, &Trial{Variation: v, Fresh: b.isFresh}
	b.Trials = append(b.Trials, trial)
	call := Call(b.Tool.Name, v.Args)
	call.Invalid = !v.IsValid()
	var reads []Step
	if !b.Tool.Reads() {
		reads = b.x.Focused(b.Reads, call)
		trial.Before = r.Before(reads)
	}
	r.Behave(target.Manner{Watch: v.Kind == invent.Base || v.Kind == invent.Fullest})
	step := r.Peek(call)
	r.Behave(target.Manner{})
	trial.Scenario = r.With(step)
	trial.After = r.Look(reads)
	if step.Succeeded() && !b.Tool.Reads() {
		r.Scenario, b.isFresh = trial.Scenario, false
	}
	if b.x.situation(r.Situation()) == nil && !r.Broken && v.IsValid() && len(b.x.queue) < mostRoutes {
		b.x.queue = append(b.x.queue, trial.Scenario)
	}
	// A forbidden value that was taken may have spoilt the state, and one that a form refused is still in its field.
	isSpoilt := step.Succeeded() && !v.IsValid() || !step.Succeeded() && b.Tool.IsForm() || b.Tool.Moves && r.Situation() != b.place
	if r.Offers(b.Tool.Name) == nil || isSpoilt && !b.Tool.Reads() {
		b.run = nil
	}
	return trial
}
