package declared

import "toolpact/internal/data/value"

// A let gives a name until the end of its block, and never assigns to an outer one. This file refuses the
// domains that read as if it did, and leaves alone those that only use one name for two things.

// usage is how the steps compiled so far have treated a name.
type usage struct {
	// given is where a let or collect gave the name, and calls how many guards and routines deep that was.
	given value.Pos
	calls int
	reads int
	// hidings counts the lets of this name in blocks that have ended. The last is at hiddenAt.
	hidings  int
	hiddenAt value.Pos
	// lostAt is such a let, if it seems meant to outlast its block.
	lostAt value.Pos
}

// declareValue adds a name that let or collect gives.
func (c *compiler) declareValue(outer *scope, m value.Member) *scope {
	s := c.declare(outer, m.Key, m.KeyPos, false, outline{})
	if s != outer {
		s.given, s.calls = m.KeyPos, len(c.calls)
	}
	return s
}

func (c *compiler) noteRead(s *scope) {
	s.reads++
	if s.lostAt != 0 {
		c.Add(s.lostAt, "this %s ends with its block, and later steps still see the earlier one; "+
			"choose the value in one let, as in ${test ? a : b}, or pick another name", s.name)
		s.lostAt = 0
	}
}

// endBlock ends the names of a step with an if, or of a group of steps.
func (c *compiler) endBlock(inner, outer *scope) {
	// A routine's own working names are no attempt to change its caller's.
	endNames(inner, outer, func(s *scope) bool { return s.reads == 0 || s.calls == len(c.calls) })
}

// endTurn ends the names of a loop's body. atStart is from before the body was compiled.
func (c *compiler) endTurn(inner, outer *scope, atStart map[*scope]usage) {
	endNames(inner, outer, func(s *scope) bool { return s.reads == 0 })
	for s := outer; s != nil; s = s.outer {
		if s.hidings > atStart[s].hidings && s.reads > atStart[s].reads {
			c.Add(s.hiddenAt, "this %s does not reach the next turn, which still sees the earlier one; "+
				"gather the values with collect and work from that list, or pick another name", s.name)
			s.lostAt = 0
		}
	}
}

func endNames(inner, outer *scope, isLost func(*scope) bool) {
	for s := inner; s != outer; s = s.outer {
		hidden := outer.find(s.name)
		if s.given == 0 || hidden == nil {
			continue
		}
		hidden.hidings++
		hidden.hiddenAt = s.given
		if isLost(s) {
			hidden.lostAt = s.given
		}
	}
}

func usagesOf(s *scope) map[*scope]usage {
	usages := map[*scope]usage{}
	for ; s != nil; s = s.outer {
		usages[s] = s.usage
	}
	return usages
}
