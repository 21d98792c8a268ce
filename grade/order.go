package grade

import (
	"cmp"
	"slices"
	"strconv"
)

// worth ranks pairings: first by required calls paired, then by how many of the
// calls that may not be left over are used.
type worth int64

const oneRequired worth = 1 << 32

func (w worth) required() int { return int(w / oneRequired) }
func (w worth) covered() int  { return int(w % oneRequired) }

// placement is a way to lay a node on the calls from some start up to end.
type placement struct {
	end   int
	worth worth
	pairs *trail
}

// trail records which leaf took which call, as a tree that placements share.
type trail struct {
	leaf, call int
	a, b       *trail // if set, this only joins them
}

func join(a, b *trail) *trail {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &trail{a: a, b: b}
}

func (t *trail) enter(m matching) {
	if t != nil && t.a == nil {
		m.pair(t.leaf, t.call)
	} else if t != nil {
		t.a.enter(m)
		t.b.enter(m)
	}
}

// The widths of the search through an unordered group that holds groups. The
// narrow one finds nearly every pairing; the wide one, used only when the
// verdict depends on it, holds every subset of 16 groups.
const (
	narrowSearch = 8
	wideSearch   = 13_000
	// maxExpansions ends a wide search that would take more than a second or so.
	maxExpansions = 1_000_000
)

// orderSearch finds the best pairing that keeps the plan's order. Any call may
// be passed over and any leaf left out, at a loss of worth.
type orderSearch struct {
	*pairer
	width      int
	expansions int
	// cutShort is set if a search dropped a state that could still have been perfect.
	cutShort bool
	memo     [][]placement // by node and start
}

func (p *pairer) searchOrder(width int) (best placement, cutShort bool) {
	s := orderSearch{pairer: p, width: width, memo: make([][]placement, p.plan.nodes*(len(p.calls)+1))}
	return last(s.place(p.plan.root, 0)), s.cutShort
}

func last(frontier []placement) placement { return frontier[len(frontier)-1] }

// place returns the placements of n that no other beats: each ends later than
// the one before, and is worth more. The first takes no call.
func (s *orderSearch) place(n *Node, start int) []placement {
	slot := &s.memo[n.id*(len(s.calls)+1)+start]
	if *slot != nil {
		return *slot
	}
	var frontier []placement
	switch {
	case n.Call != nil:
		frontier = s.placeLeaf(n, start)
	case !n.Unordered || len(n.Children) < 2:
		frontier = s.placeInOrder(n, start)
	case n.isFlat():
		frontier = s.placeLeaves(n, start)
	default:
		frontier = s.placeGroups(n, start)
	}
	if n.Optional { // whole or not at all, and it earns only the calls that it covers
		whole := []placement{{end: start}}
		for _, p := range frontier {
			if p.worth.required() == n.required {
				whole = append(whole, placement{p.end, p.worth % oneRequired, p.pairs})
			}
		}
		frontier = unbeaten(whole)
	}
	*slot = frontier
	return frontier
}

func unbeaten(placements []placement) []placement {
	slices.SortStableFunc(placements, func(a, b placement) int { return cmp.Or(a.end-b.end, cmp.Compare(b.worth, a.worth)) })
	kept := placements[:1]
	for _, p := range placements[1:] {
		if p.worth > last(kept).worth {
			kept = append(kept, p)
		}
	}
	return kept
}

func (s *orderSearch) placeLeaf(n *Node, start int) []placement {
	frontier := append(make([]placement, 0, 2), placement{end: start})
	for call := start; call < len(s.calls) && last(frontier).worth.covered() == 0; call++ {
		if w := oneRequired + s.coverage(call); s.fits(n.first, call) && w > last(frontier).worth {
			frontier = append(frontier, placement{call + 1, w, &trail{leaf: n.first, call: call}})
		}
	}
	return frontier
}

func (s *orderSearch) placeInOrder(n *Node, start int) []placement {
	frontier := []placement{{end: start}}
	for _, child := range n.Children {
		longer := make([]placement, 0, 2*len(frontier))
		for _, before := range frontier {
			for _, p := range s.place(child, before.end) {
				longer = append(longer, placement{p.end, before.worth + p.worth, join(before.pairs, p.pairs)})
			}
		}
		frontier = unbeaten(longer)
	}
	return frontier
}

// placeLeaves grows a bipartite matching one call at a time.
func (s *orderSearch) placeLeaves(n *Node, start int) []placement {
	frontier := []placement{{end: start}}
	leaves := s.plan.Leaves[n.first:n.last]
	m := newMatching(len(s.calls), len(leaves)) // calls on the left
	fits := func(call, leaf int) bool { return s.fits(n.first+leaf, call) }
	fitsNeeded := func(call, leaf int) bool { return leaves[leaf].needed && fits(call, leaf) }
	// A matching of needed leaves alone says when one more of them can be had.
	onlyNeeded := newMatching(len(s.calls), len(leaves))
	var w worth
	for call := start; call < len(s.calls); call++ {
		if s.mustPair[call] && m.claim(call, fits, func(other int) bool { return !s.mustPair[other] }) {
			w++
		}
		if onlyNeeded.claim(call, fitsNeeded, nil) {
			w += oneRequired
			for leaf, partner := range onlyNeeded.right {
				if partner != unpaired && m.right[leaf] == unpaired {
					m.flipped().claim(leaf, func(leaf, other int) bool { return start <= other && other <= call && fits(other, leaf) },
						func(leaf int) bool { return onlyNeeded.right[leaf] == unpaired })
				}
			}
		}
		if w > last(frontier).worth {
			var pairs *trail
			for leaf, partner := range m.right {
				if partner != unpaired {
					pairs = join(pairs, &trail{leaf: n.first + leaf, call: partner})
				}
			}
			frontier = append(frontier, placement{call + 1, w, pairs})
		}
	}
	return frontier
}

// partial is some of an unordered group's children, laid one after another.
type partial struct {
	placement
	used string // a byte for each child
	loss worth  // what no continuation can win back
}

// placeGroups sweeps the calls from left to right, keeping at each the best sets of children that end there.
func (s *orderSearch) placeGroups(n *Node, start int) []placement {
	twins := s.twins(n.Children)
	ending := make([][]partial, len(s.calls)+1)
	ending[start] = []partial{{placement: placement{end: start}, used: string(make([]byte, len(n.Children)))}}
	bestFor := map[string]worth{}
	frontier := []placement{{end: start}}
	var due worth // calls so far that may not be left over
	for at := start; at <= len(s.calls); at++ {
		for _, state := range s.survivors(n, ending[at], due, bestFor) {
			frontier = append(frontier, state.placement)
			for _, next := range s.extensions(n, state, twins) {
				ending[next.end] = append(ending[next.end], next)
			}
		}
		ending[at] = nil
		if at < len(s.calls) {
			due += s.coverage(at)
		}
	}
	return unbeaten(frontier)
}

func (s *orderSearch) survivors(n *Node, states []partial, due worth, bestFor map[string]worth) []partial {
	slices.SortStableFunc(states, func(a, b partial) int { return cmp.Compare(b.worth, a.worth) })
	kept := states[:0]
	for _, state := range states {
		if earlier, seen := bestFor[state.used]; seen && earlier >= state.worth {
			continue
		}
		bestFor[state.used] = state.worth
		reachable := state.worth
		for i, child := range n.Children {
			if state.used[i] == 0 {
				reachable += worth(last(s.place(child, state.end)).worth.required()) * oneRequired
			}
		}
		state.loss = worth(n.required)*oneRequired + due - reachable
		kept = append(kept, state)
	}
	slices.SortStableFunc(kept, func(a, b partial) int { return cmp.Compare(a.loss, b.loss) })
	width := s.width
	if s.width == wideSearch { // only a perfect pairing is of interest
		width = min(width, max(maxExpansions-s.expansions, narrowSearch))
		kept = slices.DeleteFunc(kept, func(state partial) bool { return state.loss > 0 })
	}
	if len(kept) > width {
		s.cutShort, kept = s.cutShort || kept[width].loss == 0, kept[:width]
	}
	return kept
}

func (s *orderSearch) extensions(n *Node, state partial, twins []int) (next []partial) {
	type move struct {
		child int
		placement
	}
	var moves []move
	for i, child := range n.Children {
		if state.used[i] == 0 && (twins[i] == unpaired || state.used[twins[i]] != 0) {
			for _, p := range s.place(child, state.end)[1:] {
				if s.width == narrowSearch || child.Optional || p.worth.required() == child.required {
					moves = append(moves, move{i, p})
				}
			}
		}
	}
	if limit := 2 * s.width; len(moves) > limit {
		slices.SortStableFunc(moves, func(a, b move) int { return a.end - b.end })
		s.cutShort, moves = true, moves[:limit]
	}
	s.expansions += len(moves)
	for _, m := range moves {
		used := state.used[:m.child] + "\x01" + state.used[m.child+1:]
		next = append(next, partial{placement: placement{m.end, state.worth + m.worth, join(state.pairs, m.pairs)}, used: used})
	}
	return next
}

// twins returns for each node the last earlier one that fits the same calls in
// the same way. Taking twins in file order loses nothing, and spares their permutations.
func (s *orderSearch) twins(nodes []*Node) []int {
	twins, latest := make([]int, len(nodes)), map[string]int{}
	for i, n := range nodes {
		signature := string(s.appendSignature(nil, n))
		twins[i] = latest[signature] - 1
		latest[signature] = i + 1
	}
	return twins
}

func (s *orderSearch) appendSignature(out []byte, n *Node) []byte {
	out = strconv.AppendBool(strconv.AppendBool(append(out, '('), n.Unordered), n.Optional)
	for call := 0; n.Call != nil && call < len(s.calls); call++ {
		if s.fits(n.first, call) {
			out = strconv.AppendInt(append(out, ' '), int64(call), 10)
		}
	}
	for _, child := range n.Children {
		out = s.appendSignature(out, child)
	}
	return append(out, ')')
}
