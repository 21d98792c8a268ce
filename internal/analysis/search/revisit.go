package search

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

const (
	// A move's edge values are tried in one state for each stepsPerEdgeState of the budget, and in one at least.
	stepsPerEdgeState, mostEdgeStates = 5000, 32
	// mostSettings is how many settings of the other arguments an edge value is tried in.
	mostSettings = 4
)

// revisit is a move in a state, with further values to try there. It waits, so that those do not crowd out the first values.
type revisit struct {
	x    *explorer
	node *node
	move *move
	// calls have been made, and ended with codes. The first of them are the list's.
	list  *callList
	calls []*call
	codes []string
	// withEdges asks for the edge values, and not only for bisection.
	withEdges bool

	// The rest is for the time of the visit.
	visitor visitor
	index   map[*call]int
	budget  int
	isCut   bool
}

// edgeUse counts the states in which a move gets its edge values: where a call succeeded, and where none did.
type edgeUse struct{ open, refused int }

// noteFurther queues what the first calls of a move in a state leave to be tried.
func (x *explorer) noteFurther(n *node, m *move, list *callList, codes []string) {
	later := func(withEdges bool) *revisit {
		return &revisit{x: x, node: n, move: m, list: list, calls: slices.Clip(list.calls), codes: slices.Clone(codes), withEdges: withEdges}
	}
	if len(codes) == 0 {
		return
	}
	if x.allRecords && m.leavesRecords(list) {
		x.owed = append(x.owed, later(false))
	}
	if x.edges == nil || m.exhaustive || m.effect.Class == domain.Read {
		return
	}
	used := &m.edgeUse.refused
	if slices.Contains(codes, "") {
		used = &m.edgeUse.open
	}
	if !n.byEdge && *used < x.edgeStates {
		*used++
		x.probes = append(x.probes, later(true))
	} else if list.turns(codes) {
		x.probes = append(x.probes, later(false))
	}
}

// revisitAll does the work of each revisit of a queue. One that the budget cuts short stays, and goes on where it stopped.
func (x *explorer) revisitAll(v visitor, queue *[]*revisit, work func(*revisit), budget int) {
	for len(*queue) > 0 && x.steps < budget && x.ctx.Err() == nil {
		r := (*queue)[0]
		r.visitor, r.budget, r.isCut, r.index = v, budget, false, map[*call]int{}
		for i, c := range r.calls {
			r.index[c] = i
		}
		x.roundabout = true
		if work(r); r.isCut {
			return
		}
		(*queue)[0], *queue = nil, (*queue)[1:]
	}
}

// try returns how a call ends, and false if it does not fit or the budget is spent.
func (r *revisit) try(args *value.Value) (code string, ok bool) {
	if r.isCut {
		return "", false
	}
	c := r.move.callWith(args)
	if c == nil {
		return "", false
	} else if i, known := r.index[c]; known {
		return r.codes[i], true
	} else if r.isCut = r.x.steps >= r.budget || r.x.ctx.Err() != nil; r.isCut {
		return "", false
	}
	_, code = r.x.try(r.visitor, r.node, c)
	r.index[c], r.calls, r.codes = len(r.calls), append(r.calls, c), append(r.codes, code)
	return code, true
}

// probe bisects where an outcome changes, and tries the edge values.
func (r *revisit) probe() {
	r.x.fields.read(r.node.world.State)
	for _, s := range r.move.drawing {
		s.draw(&r.x.fields)
	}
	r.bisect(r.list.gaps(), false)
	if !r.withEdges {
		return
	}
	r.x.atEdge = true
	defer func() { r.x.atEdge = false }()
	// A call that succeeds shows that its other arguments get past the guards.
	var passing []*call
	for i, c := range r.list.calls {
		if r.codes[i] == "" {
			passing = append(passing, c)
		}
	}
	r.move.root.each(func(s *slot) {
		if r.isCut {
			return
		}
		values := r.x.edges.values(s, &r.x.fields, r.node.world.Now)
		if values == nil {
			return
		}
		places := placesOf(s, passing)
		if places == nil {
			places = placesOf(s, r.list.calls)
		}
		count := min(len(places), mostSettings)
		for i := range count {
			for _, v := range values {
				r.try(places[i*len(places)/count].with(v))
			}
		}
	})
	if !r.isCut {
		r.bisect(gapsIn(r.calls, true), true)
	}
}
