package search

import (
	"cmp"
	"slices"

	"toolpact/internal/data/value"
)

// point is a number or a date in a call. Those of one line differ in nothing else.
type point struct {
	place
	line int
	at   float64
}

// points are worked out once, since a call is in many lists.
func (c *call) points() []point {
	if c.isMapped {
		return c.mapped
	}
	c.isMapped = true
	c.places(func(p place) {
		if at, ok := onScale(p.held); ok && !p.exhaustive && !p.isNumberedID && p.branches == nil {
			key := p.setting()
			if c.lines[key] == 0 {
				c.lines[key] = len(c.lines) + 1
			}
			c.mapped = append(c.mapped, point{p, c.lines[key], at})
		}
	})
	return c.mapped
}

// end is a point, with the index of its call.
type end struct {
	*point
	call int
}

// gap is two calls of a line with untried values between them.
type gap struct{ low, high end }

func gapsIn(calls []*call, fine bool) (gaps []gap) {
	ends := make([]end, 0, len(calls))
	for i, c := range calls {
		for j := range c.points() {
			ends = append(ends, end{&c.mapped[j], i})
		}
	}
	slices.SortFunc(ends, func(a, b end) int { return cmp.Or(a.line-b.line, cmp.Compare(a.at, b.at), a.call-b.call) })
	for i := 1; i < len(ends); i++ {
		low, high := ends[i-1], ends[i]
		if low.line == high.line && low.held.Kind() == high.held.Kind() && low.between(low.held, high.held, fine) != nil {
			gaps = append(gaps, gap{low, high})
		}
	}
	return gaps
}

// turns reports whether the calls on the two sides of any gap ended differently.
func (l *callList) turns(codes []string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return code != codes[0] }) &&
		slices.ContainsFunc(l.gaps(), func(g gap) bool { return codes[g.low.call] != codes[g.high.call] })
}

// bisect tries the values on both sides of each point at which the outcome changes.
func (r *revisit) bisect(gaps []gap, fine bool) {
	for _, g := range gaps {
		r.halve(g.low.place, g.low.held, g.high.held, r.codes[g.low.call], r.codes[g.high.call], fine)
	}
}

func (r *revisit) halve(p place, low, high *value.Value, lowCode, highCode string, fine bool) {
	if lowCode == highCode {
		return
	}
	middle := p.between(low, high, fine)
	if middle == nil {
		return
	}
	if code, ok := r.try(p.with(middle)); ok {
		r.halve(p, low, middle, lowCode, code, fine)
		r.halve(p, middle, high, code, highCode, fine)
	}
}
