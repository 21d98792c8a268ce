package search

import (
	"context"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/model"
)

// deepest stops a domain with one way forward, whose states only grow, from taking the whole budget to no purpose.
const deepest = 200

// stepper takes single steps on a domain, from any world.
type stepper struct {
	model   *model.Model
	session *executor.Session
}

func newStepper(ctx context.Context, x *executor.Executor) *stepper {
	s := &stepper{model: model.New(x.Contract)}
	s.session, _ = x.Start(ctx, s.model, target.Start{}) // a model always starts
	s.session.Unchecked = true                           // each call is held to its schema once, when it is made
	return s
}

func (s *stepper) goTo(ctx context.Context, w domain.World) {
	_ = s.model.Start(ctx, target.Start{World: w})
	s.session.World, s.session.Ledger = w, s.session.Ledger[:0]
}

// take returns an entry that is good until the next step, or nil if the step could not be checked.
func (s *stepper) take(ctx context.Context, w domain.World, step runs.Step) *runs.Entry {
	s.goTo(ctx, w)
	if _, err := s.session.Take(ctx, step); err != nil {
		return nil
	}
	return &s.session.Ledger[0]
}

// last returns the entry of the last of some steps, or nil.
func (s *stepper) last(ctx context.Context, w domain.World, steps []runs.Step) (e *runs.Entry) {
	for _, step := range steps {
		if e = s.take(ctx, w, step); e == nil {
			return nil
		}
		w = e.After
	}
	return e
}

// offers is true also for a tool whose condition is at fault, since calling it shows the fault.
func (s *stepper) offers(ctx context.Context, w domain.World, tool string) bool {
	s.goTo(ctx, w)
	found, _ := s.model.Find(ctx, tool)
	return found != nil
}

// node is a state, with the way by which it was first reached.
type node struct {
	world domain.World
	// twin is the state of a second domain after the same steps, where two are compared.
	twin   *value.Value
	start  *start
	parent *node
	by     *call
	depth  int
	hash   uint64
	// alike is the next node of the same hash.
	alike *node
	// byEdge is set if an edge value lies on the way. No second one is tried, or the states would multiply.
	byEdge bool
}

// path returns the steps from the start.
func (n *node) path() []runs.Step {
	steps := make([]runs.Step, n.depth, n.depth+1)
	for ; n.parent != nil; n = n.parent {
		steps[n.depth-1] = n.by.step(n.by.args)
	}
	return steps
}

// visitor is what a search is for.
type visitor interface {
	// offer is told whether a tool is on offer in a state, and says whether to call it there.
	offer(n *node, m *move, offered bool) bool
	// step is told of each step. It calls reach for the state that the step leads to, if that is to be searched.
	step(from *node, c *call, e *runs.Entry) (to *node)
}

// explorer goes through a domain's states, breadth first. It keeps at most one state for each step.
type explorer struct {
	*stepper
	ctx         context.Context
	moves       []*move
	ignoresView bool
	fields      fields

	nodes  []*node
	byHash map[uint64]*node
	// queue holds the nodes to expand.
	queue []*node
	steps int
	// skipped is set once any step is left untried.
	skipped bool
	// roundabout is set once states are reached by a script or a revisit, and so perhaps not by the shortest way.
	roundabout bool
	// codes is room for how the calls of one move ended.
	codes []string

	// allRecords asks for the records that the first calls leave out. owed holds where those are still to be tried.
	allRecords bool
	owed       []*revisit
	// whole has read all of the state of wholeOf.
	whole   fields
	wholeOf *node

	// edges, if set, asks for bisection, and for each move's edge values in edgeStates states. probes holds where.
	edges      *edgeMaker
	edgeStates int
	probes     []*revisit
	// atEdge is set while edge values are tried.
	atEdge bool
}

func newExplorer(ctx context.Context, x *executor.Executor, moves []*move) *explorer {
	return &explorer{
		stepper: newStepper(ctx, x), ctx: ctx, moves: moves, byHash: map[uint64]*node{},
		ignoresView: x.Domain.Describe().IgnoresView, whole: fields{isWhole: true},
	}
}

// The places of a node's parts in its hash.
const (
	statePlace = iota + 1
	viewPlace
	twinPlace
)

// root returns the node of a start.
func (x *explorer) root(s *start, twin *value.Value) *node {
	like := &node{}
	if len(x.nodes) > 0 {
		like = x.nodes[0] // with which it shares most of its state
	}
	return x.keep(like, node{world: s.world, twin: twin, start: s})
}

// reach returns the node that a call leads to, and queues it if it is new.
func (x *explorer) reach(from *node, c *call, w domain.World, twin *value.Value) *node {
	if w == from.world && twin == from.twin {
		return from
	}
	return x.keep(from, node{world: w, twin: twin, start: from.start, parent: from, by: c, depth: from.depth + 1, byEdge: from.byEdge || x.atEdge})
}

func (x *explorer) keep(like *node, n node) *node {
	n.hash = like.hash + hashChange(mix(statePlace), like.world.State, n.world.State) + hashChange(mix(twinPlace), like.twin, n.twin)
	if !x.ignoresView {
		n.hash += hashChange(mix(viewPlace), like.world.View, n.world.View)
	}
	n.alike = x.byHash[n.hash]
	for known := n.alike; known != nil; known = known.alike {
		if known.world.Now == n.world.Now && value.Equal(known.world.State, n.world.State) && value.Equal(known.twin, n.twin) &&
			(x.ignoresView || value.Equal(known.world.View, n.world.View)) {
			return known
		}
	}
	kept := new(n)
	x.byHash[n.hash] = kept
	x.nodes = append(x.nodes, kept)
	x.queue = append(x.queue, kept)
	return kept
}

// explore searches from the roots. If most of the budget does not bring that to an end,
// a share goes to the revisits, and the rest first to the states along the cases' scripts, which are deeper than it came.
func (x *explorer) explore(v visitor, roots []*node, budget int) {
	x.expandQueue(v, budget*2/3)
	if len(x.queue) > 0 || x.skipped {
		const share = 12
		x.revisitAll(v, &x.probes, (*revisit).probe, x.steps+budget/share)
		x.revisitAll(v, &x.owed, (*revisit).otherRecords, x.steps+budget/share)
		x.followScripts(v, roots, budget)
	}
	for before := -1; x.steps > before; {
		before = x.steps
		x.expandQueue(v, budget)
		x.revisitAll(v, &x.probes, (*revisit).probe, budget)
		x.revisitAll(v, &x.owed, (*revisit).otherRecords, budget)
	}
}

// followScripts puts the states along the scripts at the head of the queue.
func (x *explorer) followScripts(v visitor, roots []*node, budget int) {
	waiting := x.queue
	x.queue = nil
	for _, root := range roots {
		for _, script := range root.start.scripts {
			x.follow(v, root, script, budget)
		}
	}
	x.queue = append(x.queue, waiting...)
}

func (x *explorer) isComplete() bool {
	return len(x.queue)+len(x.owed)+len(x.probes) == 0 && !x.skipped
}

func (x *explorer) expandQueue(v visitor, budget int) {
	for len(x.queue) > 0 && x.ctx.Err() == nil {
		if n := x.queue[0]; n.depth >= deepest {
			x.skipped = true
		} else if !x.expand(v, n, budget) {
			return
		}
		x.queue = x.queue[1:]
	}
}

// expand tries every call in a state, and reports whether the budget was enough.
func (x *explorer) expand(v visitor, n *node, budget int) bool {
	isRead := false
	for _, m := range x.moves {
		if m.tool != nil && !v.offer(n, m, x.offers(x.ctx, n.world, m.tool.Name)) {
			continue
		}
		if m.drawing != nil && !isRead {
			x.fields.read(n.world.State)
			isRead = true
		}
		list := m.callsIn(&x.fields)
		x.codes = x.codes[:0]
		for _, c := range list.calls {
			if x.steps >= budget {
				return false
			}
			_, code := x.try(v, n, c)
			x.codes = append(x.codes, code)
		}
		x.noteFurther(n, m, list, x.codes)
	}
	return true
}

func (x *explorer) try(v visitor, from *node, c *call) (to *node, code string) {
	x.steps++
	e := x.take(x.ctx, from.world, c.step(c.args))
	if e == nil {
		x.skipped = true
		return nil, runs.DomainFault
	}
	code = e.Code()
	return v.step(from, c, e), code
}

func (x *explorer) follow(v visitor, n *node, script []runs.Step, budget int) {
	for _, step := range script {
		i := slices.IndexFunc(x.moves, func(m *move) bool { return m.takes(step) })
		if n == nil || x.steps >= budget {
			return
		} else if i < 0 {
			continue
		}
		m := x.moves[i]
		if c := m.callWith(step.Args); c != nil && (m.tool == nil || v.offer(n, m, x.offers(x.ctx, n.world, step.Tool))) {
			x.roundabout = true
			n, _ = x.try(v, n, c)
		}
	}
}

// Shrink drops each step before the last that is not needed for shows to hold. It asks at most tries times.
func Shrink(steps []runs.Step, tries int, shows func([]runs.Step) bool) []runs.Step {
	for size := max(len(steps)/2, 1); size > 0; size /= 2 {
		for end := len(steps) - 1; end >= size && tries > 0; end -= size {
			tries--
			if shorter := slices.Concat(steps[:end-size], steps[end:]); shows(shorter) {
				steps = shorter
			}
		}
	}
	return steps
}
