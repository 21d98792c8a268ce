package explore

import (
	"slices"

	"toolpact/internal/data/value"
)

// firstPicture pictures what the reads of a situation returned before exploring wrote anything there.
func (s *Situation) firstPicture() *Picture {
	p := NewPicture()
	for _, read := range s.firstReads {
		p.AddAnswer(read)
	}
	return p
}

// hasChanged reports whether a situation's reads, after a fresh start, return something else than they did at first.
func (x *Explorer) hasChanged(s *Situation) bool {
	if len(s.firstReads) == 0 {
		return false
	}
	now := x.Play(s.Way).Read(s.firstReads)
	if len(x.Changes(s.firstPicture(), now, nil)) == 0 {
		return false
	}
	control := x.Changes(now, x.Play(s.Way).Read(s.firstReads), nil)
	return len(x.Changes(s.firstPicture(), now, control)) > 0
}

// WasThereAtFirst reports whether some read showed a value when it was first made.
func (x *Explorer) WasThereAtFirst(v *value.Value) bool {
	return slices.ContainsFunc(x.Situations, func(s *Situation) bool { return s.firstPicture().Holds(v) })
}
