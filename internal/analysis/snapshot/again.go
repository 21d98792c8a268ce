package snapshot

import (
	"cmp"
	"slices"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// twice returns a write that belongs to a record's own page, or that leads away: made once, and then again by way of another record.
// It is nil for any other tool, whose bench has made it twice already.
func (d drafter) twice(b *explore.Bench) *draft {
	t := b.Tool
	if t.Reads() || t.Navigates() || d.KeepsState {
		return nil
	}
	if len(b.Way.Steps) == 0 || !t.Moves && !contract.IsPattern(d.Generalised(b.Way.Last().Route)) {
		return nil
	}
	base := asPlanned(firstValid(b))
	home := explore.Step{Step: runs.Step{Person: runs.Goto, Args: value.Obj(value.Field("url", value.Str(cmp.Or(b.Way.Route, d.Situations[0].Route))))}}
	// A page that is loaded anew may forget what was done, so that comes second.
	for _, back := range [][]explore.Step{nil, {home}} {
		second := d.leading(explore.Scenario{Steps: slices.Concat(back, d.toAnotherRecord(b.Way).Steps)})
		made := d.leading(b.Lead)
		made.add(needed, base)
		made.Scenario, made.roles = made.With(second.Steps...), slices.Concat(made.roles, second.roles)
		made.add(needed, base)
		if r := d.Play(made.Scenario); r.Last().Code() != runs.ToolUnavailable {
			made.endWithReads(r)
			return made
		}
	}
	return nil
}

// onOlderRecord returns a call on a record that an earlier write made, after that write has made another. It is nil for any other tool.
func (d drafter) onOlderRecord(b *explore.Bench) *draft {
	if d.KeepsState || !slices.ContainsFunc(invent.Slots(b.Tool.Tool), (*invent.Slot).IsID) {
		return nil
	}
	for _, step := range slices.Backward(b.Way.Steps) {
		if write := d.Tool(step.Tool); write != nil && step.Succeeded() && !write.Reads() && !write.Navigates() {
			made, base := d.leading(b.Lead), asPlanned(firstValid(b))
			made.add(needed, explore.Call(write.Name, richer(write, step.Args, 1)), base)
			made.add(needed, d.readsAfter(b, base)...)
			return made
		}
	}
	return nil
}

// toAnotherRecord returns a way whose last step leads to another page of the same kind, if one is known.
func (d drafter) toAnotherRecord(way explore.Scenario) explore.Scenario {
	last, lead := *way.Last(), way.Lead(1)
	isSibling := func(route string) bool {
		return route != last.Route && d.Generalised(route) == d.Generalised(last.Route)
	}
	if t := d.Tool(last.Tool); t != nil && len(t.Benches) > 0 {
		for _, trial := range t.Benches[0].Trials {
			if trial.Kind == invent.Other && trial.Step().Succeeded() && isSibling(trial.Step().Route) {
				return lead.With(asPlanned(trial))
			}
		}
	} else if t == nil {
		for _, link := range d.Play(lead).Inspect().Links {
			if click := explore.Follow(link); isSibling(contract.RouteOf(link.URL)) && explore.MayTake(d.Site, click.Step) {
				return lead.With(click)
			}
		}
	}
	return way
}

// endWithReads adds the reads of the page that a run of the draft has come to.
func (d *draft) endWithReads(r *explore.Run) {
	r.Survey()
	d.roles = append(d.roles, slices.Repeat([]role{needed}, len(r.Steps)-len(d.Steps))...)
	d.Scenario = r.Scenario
}

// mostPairs bounds the calls that give a read two of its filters at once.
const mostPairs = 8

// pairs returns calls of a read with two parameters that each narrowed its answer, since one may be lost beside the other.
func pairs(b *explore.Bench) (calls []explore.Step) {
	var narrowing []*explore.Trial
	whole := len(firstValid(b).Step().Answer().String())
	for _, trial := range b.Trials {
		size := len(trial.Step().Answer().String())
		if trial.Slot == nil || trial.Value == nil || trial.Kind >= invent.Unknown || !trial.Step().Succeeded() || size >= whole {
			continue
		}
		// Of each parameter, the value that leaves the most.
		i := slices.IndexFunc(narrowing, func(other *explore.Trial) bool { return other.Slot.Name() == trial.Slot.Name() })
		if i < 0 {
			narrowing = append(narrowing, trial)
		} else if size > len(narrowing[i].Step().Answer().String()) {
			narrowing[i] = trial
		}
	}
	for i, first := range narrowing {
		for _, second := range narrowing[i+1:] {
			if args := second.Slot.Put(first.Args, second.Value); len(calls) < mostPairs && invent.Fits(b.Tool.Tool, args) {
				calls = append(calls, explore.Call(b.Tool.Name, args))
			}
		}
	}
	return calls
}
