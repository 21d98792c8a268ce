package search

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// coverBudget is the steps of the search that a plan is made from.
const coverBudget = 20_000

// Plan is a set of sequences, each for a fresh start, that shows what a domain does.
type Plan struct {
	Sequences [][]runs.Step
	// Covered counts the behaviours that the sequences show, of Behaviours that the search met.
	Covered, Behaviours int
	graph               *graph
}

// Scope says which steps a plan may take.
type Scope struct {
	// Allows is asked of each tool and action, with no arguments, and then of each call.
	Allows func(runs.Step) bool
	// RefusedActions lets in a person's actions that the domain refuses. Only a state can show what came of them.
	RefusedActions bool
}

// Cover returns sequences from the suite's own start that cover each call's outcomes, each way in which an effect
// changes the state, both sides of each test as near as they come to where it turns, and each move after each change.
func Cover(ctx context.Context, s *suite.Suite, scope Scope) (*Plan, error) {
	starts := startsOf(s)
	moves := slices.DeleteFunc(movesOf(s.Contract, starts), func(m *move) bool { return !scope.Allows(m.step(nil)) })
	for _, m := range moves {
		m.allows = func(args *value.Value) bool { return scope.Allows(m.step(args)) }
	}
	g := &graph{
		explorer: newExplorer(ctx, s.Executor, moves), scope: scope,
		edges: map[*node][]*edge{}, goals: map[goalKey]*goal{}, nearest: map[goalKey]float64{},
	}
	g.watcher, _ = s.Domain.(domain.Watcher)
	g.explore(g, []*node{g.root(starts[0], nil)}, coverBudget)
	g.addTurningPoints()
	return g.walk(), ctx.Err()
}

// graph is the visitor that keeps each step, with what it shows.
type graph struct {
	*explorer
	scope   Scope
	watcher domain.Watcher
	edges   map[*node][]*edge
	// all holds the edges in the order of the search, so the shallowest come first.
	all   []*edge
	goals map[goalKey]*goal
	// nearest holds, for each side of each test, how near any step came to where it turns.
	nearest map[goalKey]float64
}

type edge struct {
	*call
	from, to *node
	code     string
	readings []domain.Reading
	goals    []*goal
	taken    bool
}

// rank orders the goals, for when a plan cannot afford them all.
type rank int

const (
	outcomes rank = iota // each outcome, change and turning point
	pairs                // each move after each change
	inputs               // each call's own outcomes
	rest                 // every other step of the graph
)

type goalKey struct {
	rank
	move, after *move
	call        *call
	detail      string
	side        int
}

// goal is one behaviour, which any of several edges shows.
type goal struct {
	rank
	met bool
}

func (g *graph) goal(key goalKey) *goal {
	if g.goals[key] == nil {
		g.goals[key] = &goal{rank: key.rank}
	}
	return g.goals[key]
}

func (*graph) offer(_ *node, _ *move, offered bool) bool { return offered }

func (g *graph) step(from *node, c *call, e *runs.Entry) *node {
	code := e.Code()
	if code == runs.DomainFault || code == runs.InvalidOutput {
		return nil // the domain's own fault, which Run tells
	}
	// A page has no control for a record that is not there, and waits long for one.
	if c.tool == nil && code != "" && (!g.scope.RefusedActions || code == domain.NotFound || code == domain.InvalidInput) {
		return from
	}
	step := &edge{call: c, from: from, to: g.reach(from, c, e.After, nil), code: code}
	step.goals = []*goal{g.goal(goalKey{move: c.move, detail: code + shapeOfChange(e)})}
	if !step.isSlow() {
		step.goals = append(step.goals, g.goal(goalKey{rank: inputs, call: c, detail: code}))
	}
	if g.watcher != nil && !step.isSlow() {
		input := e.Input
		if c.tool == nil {
			input = c.effect.WithDefaults(input)
		}
		step.readings = g.watcher.Watch(from.world, domain.Action{Actor: e.Actor(), Effect: c.effect, Input: input})
	}
	for _, r := range step.readings {
		key := goalKey{move: c.move, detail: r.Test, side: r.Side}
		if nearest, known := g.nearest[key]; !known || r.Distance < nearest {
			g.nearest[key] = r.Distance
		}
	}
	g.edges[from], g.all = append(g.edges[from], step), append(g.all, step)
	return step.to
}

// isSlow is true of a person's action that is refused: the page is given seconds to enable its control.
func (e *edge) isSlow() bool { return e.tool == nil && e.code != "" }

// shapeOfChange says which fields a step added to, changed or removed from, but not which records.
func shapeOfChange(e *runs.Entry) string {
	var parts []string
	for _, c := range value.Diff(e.Before.State, e.After.State) {
		field := c.Path[0]
		if len(c.Path) > 2 && c.Old != nil && c.New != nil {
			field += "." + c.Path[2]
		}
		parts = append(parts, fmt.Sprint(" ", field, c.Old == nil, c.New == nil))
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), "")
}

func (g *graph) addTurningPoints() {
	for _, e := range g.all {
		for _, r := range e.readings {
			if key := (goalKey{move: e.move, detail: r.Test, side: r.Side}); r.Distance == g.nearest[key] {
				e.goals = append(e.goals, g.goal(key))
			}
		}
		e.readings = nil
	}
}

// Shorter returns sequences of the graph, shortest first, that may show what the last of some steps showed:
// the direct way to that very step, and the shallowest steps of the same move that end alike.
func (p *Plan) Shorter(steps []runs.Step) (candidates [][]runs.Step) {
	const mostAlike = 6
	g, at := p.graph, p.graph.nodes[0]
	var last *edge
	for _, step := range steps {
		i := slices.IndexFunc(g.edges[at], func(e *edge) bool { return e.takes(step) && value.Equal(e.args, step.Args) })
		if i < 0 {
			return nil
		}
		last = g.edges[at][i]
		at = last.to
	}
	if last == nil {
		return nil
	}
	for _, e := range g.all {
		if e.move == last.move && e.code == last.code && e.from.depth < last.from.depth && len(candidates) < mostAlike {
			candidates = append(candidates, append(e.from.path(), e.step(e.args)))
		}
	}
	candidates = append(candidates, append(last.from.path(), last.step(last.args)))
	return slices.DeleteFunc(candidates, func(c []runs.Step) bool { return len(c) >= len(steps) })
}
