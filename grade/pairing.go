package grade

import (
	"slices"

	"toolpact/internal/spec/runs"
)

// pairer pairs the leaves of a plan with the calls of one run.
type pairer struct {
	plan     *Plan
	calls    []*runs.Entry
	mustPair []bool // calls that the case does not let through as extras
	verdicts []verdict
}

type verdict int8

const (
	untried verdict = iota
	fitting
	notFitting
)

func newPairer(plan *Plan, extra Extra, calls []*runs.Entry) *pairer {
	p := &pairer{plan, calls, make([]bool, len(calls)), make([]verdict, len(plan.Leaves)*len(calls))}
	for i, e := range calls {
		p.mustPair[i] = extra == NoExtra || extra == ExtraReads && !e.Read && e.Error == nil
	}
	return p
}

func (p *pairer) fits(leaf, call int) bool {
	v := &p.verdicts[leaf*len(p.calls)+call]
	if *v == untried {
		*v = notFitting
		if p.plan.Leaves[leaf].Fits(p.calls[call]) {
			*v = fitting
		}
	}
	return *v == fitting
}

func (p *pairer) coverage(call int) worth {
	if p.mustPair[call] {
		return 1
	}
	return 0
}

func (p *pairer) isOptional(leaf int) bool { return !p.plan.Leaves[leaf].Required }
func (p *pairer) isSpare(call int) bool    { return !p.mustPair[call] }

// pairing is the best account of a run's calls. Leaves are on its left.
type pairing struct {
	matching
	// fitted says for each leaf whether a call fits it in full. Its partner may otherwise only have its name.
	fitted []bool
	// misplaced lists the pairs that fit, but not in the stated order.
	misplaced []leafAndCall
	// undecided is set if the search for an order was too large to finish.
	undecided bool
}

type leafAndCall struct{ leaf, call int }

// pair works in three stages, so that each mistake is charged once: the best
// pairing in order, then calls that fit out of order, then calls that only have the right name.
func (p *pairer) pair() pairing {
	result := pairing{matching: p.inFileOrder(), fitted: make([]bool, len(p.plan.Leaves))}
	inOrder := p.worthOf(result.matching)
	if inOrder < p.perfect() {
		// If setting order aside gains nothing, no search can.
		if p.worthOf(p.extend(result.clone())) > inOrder {
			p.searchAndExtend(&result)
		}
	}
	for leaf, call := range result.left {
		result.fitted[leaf] = call != unpaired
	}
	p.pairByName(result)
	return result
}

// inFileOrder gives each required leaf the next call that fits it, which settles most runs.
func (p *pairer) inFileOrder() matching {
	m, next := newMatching(len(p.plan.Leaves), len(p.calls)), 0
	for leaf := range p.plan.Leaves {
		for call := next; call < len(p.calls) && !p.isOptional(leaf); call++ {
			if p.fits(leaf, call) {
				m.pair(leaf, call)
				next = call + 1
				break
			}
		}
	}
	return m
}

func (p *pairer) searchAndExtend(result *pairing) {
	best, cutShort := p.searchOrder(narrowSearch)
	ordered, free := p.settle(best)
	if cutShort && best.worth < p.perfect() && p.worthOf(free) == p.perfect() {
		best, result.undecided = p.searchOrder(wideSearch)
		if best.worth == p.perfect() {
			ordered, free = p.settle(best)
			result.undecided = false
		}
	}
	result.matching = free
	for leaf, call := range free.left {
		if call != unpaired && ordered.left[leaf] == unpaired {
			result.misplaced = append(result.misplaced, leafAndCall{leaf, call})
		}
	}
}

func (p *pairer) settle(best placement) (ordered, free matching) {
	ordered = newMatching(len(p.plan.Leaves), len(p.calls))
	best.pairs.enter(ordered)
	return ordered, p.extend(ordered.clone())
}

// extend makes m as good as it can be when order is set aside.
func (p *pairer) extend(m matching) matching {
	for leaf, call := range m.left {
		if call == unpaired && !p.isOptional(leaf) {
			m.claim(leaf, p.fits, p.isOptional)
		}
	}
	usable := p.usableLeaves()
	for call, leaf := range m.right {
		if leaf == unpaired && p.mustPair[call] {
			m.flipped().claim(call, func(call, leaf int) bool { return usable(leaf) && p.fits(leaf, call) }, p.isSpare)
		}
	}
	return m
}

// usableLeaves rules out the leaves of an optional group that the run cannot
// complete. A call of one is then an extra, not a call out of order.
func (p *pairer) usableLeaves() func(leaf int) bool {
	var impossible []*Node
	for _, group := range p.plan.optionals {
		leaves := p.plan.Leaves[group.first:group.last]
		if largestMatching(len(leaves), len(p.calls), func(i, call int) bool { return leaves[i].needed && p.fits(group.first+i, call) }) < group.required {
			impossible = append(impossible, group)
		}
	}
	return func(leaf int) bool {
		return !slices.ContainsFunc(impossible, func(group *Node) bool { return group.first <= leaf && leaf < group.last })
	}
}

// pairByName gives each required leaf that nothing fits the most alike spare call of its tool.
func (p *pairer) pairByName(result pairing) {
	selects := func(leaf, call int) bool { return p.plan.Leaves[leaf].selects(p.calls[call]) }
	for leaf, expected := range p.plan.Leaves {
		if result.fitted[leaf] || !expected.Required {
			continue
		}
		closest, fewest := unpaired, 0
		for call, holder := range result.right {
			if holder != unpaired || !selects(leaf, call) {
				continue
			}
			wrong := 0
			if closest != unpaired { // most leaves have one candidate, and need no count
				if fewest == 0 {
					fewest = len(expected.mismatches(p.calls[closest]))
				}
				wrong = len(expected.mismatches(p.calls[call]))
			}
			if closest == unpaired || wrong < fewest {
				closest, fewest = call, wrong
			}
		}
		if closest != unpaired {
			result.pair(leaf, closest)
		} else {
			result.claim(leaf, selects, p.isOptional)
		}
	}
}

func (c *Call) mismatches(e *runs.Entry) []Mismatch {
	return c.Result.mismatches(c.Args.Mismatches(c.argsOf(e)), []string{"result"}, c.resultOf(e))
}

func (p *pairer) worthOf(m matching) (w worth) {
	for leaf, call := range m.left {
		if call != unpaired {
			w += p.coverage(call)
			if !p.isOptional(leaf) {
				w += oneRequired
			}
		}
	}
	return w
}

func (p *pairer) perfect() worth {
	w := worth(p.plan.root.required) * oneRequired
	for call := range p.calls {
		w += p.coverage(call)
	}
	return w
}

func (m matching) clone() matching {
	return matching{slices.Clone(m.left), slices.Clone(m.right), m.visited}
}
