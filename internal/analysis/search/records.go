package search

import (
	"slices"

	"toolpact/internal/data/value"
)

// picksRecords is false for an amount, which the state's numbers only suggest values for.
func (s *slot) picksRecords() bool { return !s.isNumber || s.isNumberedID }

// leavesRecords reports whether the state that was last drawn from may have a record that no call of the list names.
func (m *move) leavesRecords(list *callList) bool {
	return list.dropsDrawn || slices.ContainsFunc(m.drawing, func(s *slot) bool { return s.isShort && s.picksRecords() })
}

// dropsDrawn reports whether calls lack a value that was drawn, as they do where a list or an object has too many.
func (m *move) dropsDrawn(calls []*call) bool {
	return slices.ContainsFunc(m.drawing, func(s *slot) bool {
		if !s.picksRecords() || slices.Contains(m.root.properties, s) {
			return false
		}
		held := heldBy(s, calls)
		return slices.ContainsFunc(s.drawn, func(v *value.Value) bool { return !held[v.String()] })
	})
}

// drawAll is draw with no bound.
func (s *slot) drawAll(f *fields) {
	s.drawn = nil
	seen := map[string]bool{}
	take := func(name string) {
		for _, v := range f.byStem[name] {
			if key := v.String(); !seen[key] && s.accepts(v) {
				seen[key], s.drawn = true, append(s.drawn, v)
			}
		}
	}
	for _, name := range s.compared {
		take(name)
	}
	for i := 0; i < len(s.named) && s.drawn == nil; i++ {
		take(s.named[i])
	}
}

// otherRecords tries each record that the first calls left out, with all that the others were tried with.
func (r *revisit) otherRecords() {
	if r.x.wholeOf != r.node {
		r.x.whole.read(r.node.world.State)
		r.x.wholeOf = r.node
	}
	slots := slices.DeleteFunc(slices.Clone(r.move.drawing), func(s *slot) bool { return !s.picksRecords() })
	for _, s := range slots {
		s.drawAll(&r.x.whole)
	}
	for _, s := range slots {
		held, places := heldBy(s, r.list.calls), placesOf(s, r.calls)
		for _, v := range s.drawn {
			if r.isCut {
				return
			} else if held[v.String()] {
				continue
			}
			for _, p := range places {
				r.try(p.with(v))
			}
		}
	}
	if r.x.edges != nil && !r.isCut {
		r.bisect(gapsIn(r.calls, false), false)
	}
}

// withRecordsLeft returns the moves that were not tried with every record of a state that was searched.
func (x *explorer) withRecordsLeft() (labels []string) {
	for _, m := range x.moves {
		if slices.ContainsFunc(x.owed, func(r *revisit) bool { return r.move == m }) {
			labels = append(labels, m.label())
		}
	}
	return labels
}
