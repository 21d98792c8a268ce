package explore

import (
	"slices"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

const mostMoves = 5

// MovesAfter returns steps that lead from the end of a scenario to other pages, each as it went: links, and tools that navigate.
func (x *Explorer) MovesAfter(s Scenario) (moves []Step) {
	r := x.Play(s)
	from := r.Inspect()
	var candidates []Step
	for _, link := range from.Links {
		if route := contract.Generalised(contract.RouteOf(link.URL)); mayFollow(link) && route != contract.Generalised(r.At) &&
			!slices.ContainsFunc(candidates, func(c Step) bool { return contract.Generalised(c.Route) == route }) {
			click := Follow(link)
			click.Route = contract.RouteOf(link.URL)
			candidates = append(candidates, click)
		}
	}
	moves = candidates[:min(len(candidates), mostMoves)]
	for _, declared := range r.Offered {
		t := x.Tool(declared.Name)
		if onlyMoves := t.Navigates() || t.Moves && t.Reads(); len(t.Benches) == 0 || !onlyMoves {
			continue
		}
		for _, trial := range t.Benches[0].Trials {
			step := *trial.Step()
			isNew := !slices.ContainsFunc(moves, func(m Step) bool {
				return m.Tool == step.Tool && contract.Generalised(m.Route) == contract.Generalised(step.Route)
			})
			if trial.IsValid() && step.Succeeded() && isNew && len(moves) < 2*mostMoves {
				moves = append(moves, step)
			}
		}
	}
	return moves
}

// OthersAfter returns a call of some other tools that are on offer at the end of a scenario, which may show what it has stored.
func (x *Explorer) OthersAfter(s Scenario) (calls []Step) {
	for _, declared := range s.Last().Offered {
		if t := x.Tool(declared.Name); t.Name != s.Last().Tool && len(t.Benches) > 0 && !t.Removes() && !t.Moves && !t.Changes() {
			calls = append(calls, t.Benches[0].Base)
		}
	}
	return calls
}

// Redraws returns steps that may make the page at the end of a scenario draw itself again: a reload, and other writes.
func (x *Explorer) Redraws(s Scenario) []Step {
	r := x.Play(s)
	steps := []Step{{Step: runs.Step{Person: runs.Goto, Args: value.Obj(value.Field("url", value.Str(r.Inspect().URL)))}}}
	for _, declared := range r.Offered {
		if t := x.Tool(declared.Name); len(steps) < 3 && t.Name != s.Last().Tool && t.Changes() && !t.Moves && !t.Removes() && !t.Navigates() && len(t.Benches) > 0 {
			steps = append(steps, t.Benches[0].Base)
		}
	}
	return steps
}
