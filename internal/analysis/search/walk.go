package search

import (
	"slices"

	"toolpact/internal/spec/runs"
)

// What a plan may cost on a site, in calls.
const (
	startCost = 10
	// mostCost is for the goals. Steps that show nothing new are added only up to spareCost.
	mostCost, spareCost = 900, 450
	longestSequence     = 60
)

// position is a state, with the last move that changed anything or was the person's.
type position struct {
	*node
	after *move
}

func (p position) take(e *edge) position {
	if e.code == "" && (e.to != e.from || e.tool == nil) {
		return position{e.to, e.move}
	}
	return position{e.to, p.after}
}

// pairKey is the goal of taking a move, with its outcome, after another.
func pairKey(after *move, e *edge) goalKey {
	return goalKey{rank: pairs, move: e.move, after: after, detail: e.code}
}

// walker strings the goals into few sequences, since a fresh start costs as much as many calls.
type walker struct {
	*graph
	plan *Plan
	at   position
	cost int
}

func (g *graph) walk() *Plan {
	for _, e := range g.all {
		after := position{node: e.from}.take(e)
		for _, next := range g.edges[e.to] {
			if after.after != nil && !next.isSlow() {
				g.goal(pairKey(after.after, next))
			}
		}
	}
	w := &walker{graph: g, plan: &Plan{graph: g, Behaviours: len(g.goals)}}
	for wanted := outcomes; wanted <= rest; wanted++ {
		limit := mostCost
		if wanted == rest {
			limit = spareCost
		}
		for w.cost < limit && g.ctx.Err() == nil {
			if !w.advance(wanted) {
				break
			}
		}
	}
	return w.plan
}

// advance goes to the nearest step that shows something wanted, and reports whether there was one.
func (w *walker) advance(wanted rank) bool {
	var way []*edge
	if last := len(w.plan.Sequences) - 1; last >= 0 && len(w.plan.Sequences[last]) < longestSequence {
		way = w.wayTo(w.at, wanted, startCost)
	}
	if way == nil {
		w.at = position{node: w.nodes[0]}
		if way = w.wayTo(w.at, wanted, deepest); way == nil {
			return false
		}
		w.plan.Sequences, w.cost = append(w.plan.Sequences, []runs.Step{}), w.cost+startCost
	}
	sequence := &w.plan.Sequences[len(w.plan.Sequences)-1]
	for _, e := range way {
		for _, shown := range append(slices.Clip(e.goals), w.goals[pairKey(w.at.after, e)]) {
			if shown != nil && !shown.met {
				shown.met = true
				w.plan.Covered++
			}
		}
		e.taken, w.at = true, w.at.take(e)
		*sequence = append(*sequence, e.step(e.args))
		w.cost++
	}
	return true
}

func (w *walker) shows(at position, e *edge, wanted rank) bool {
	isWanted := func(g *goal) bool { return g != nil && !g.met && g.rank <= wanted }
	return wanted == rest && !e.taken && !e.isSlow() || slices.ContainsFunc(e.goals, isWanted) ||
		wanted >= pairs && isWanted(w.goals[pairKey(at.after, e)])
}

// wayTo returns the fewest steps, and no more than most, whose last shows something wanted.
func (w *walker) wayTo(from position, wanted rank, most int) []*edge {
	type trail struct {
		position
		way []*edge
	}
	seen := map[position]bool{from: true}
	for queue := []trail{{position: from}}; len(queue) > 0 && len(queue[0].way) < most; queue = queue[1:] {
		t := queue[0]
		var leaving *edge
		for _, e := range w.edges[t.node] {
			if shows := w.shows(t.position, e, wanted); shows && e.to == e.from {
				return append(t.way, e) // these first, as there may be no way back
			} else if shows && leaving == nil {
				leaving = e
			}
			if next := t.take(e); !seen[next] && w.edges[e.to] != nil {
				seen[next] = true
				queue = append(queue, trail{next, append(slices.Clip(t.way), e)})
			}
		}
		if leaving != nil {
			return append(t.way, leaving)
		}
	}
	return nil
}
