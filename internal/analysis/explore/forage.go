package explore

import (
	"slices"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
)

// forage tries terms on a search, and has those that find the most come first from then on.
// A search that finds nothing still succeeds, but it gives no id to go on with, and its filters nothing to act on.
func (v *visit) forage(t *Tool) {
	i := slices.IndexFunc(t.slots, func(s *invent.Slot) bool { return !s.Optional && s.TakesTerms() })
	if i < 0 || t.foraged {
		return
	}
	t.foraged = true
	slot, inventor := t.slots[i], v.current().Inventor()
	base := inventor.Attempts(t.Tool, 0).Next(nil)
	if base == nil {
		return
	}
	type harvest struct {
		term *value.Value
		size int
	}
	var harvests []harvest
	barren := v.yield(t, slot.Put(base, value.Str(invent.UnknownText)))
	for _, term := range inventor.Terms(slot) {
		// An answer may repeat the term, which is no find.
		if size := v.yield(t, slot.Put(base, term)) - 3*len(term.Str()); size > barren {
			harvests = append(harvests, harvest{term, size})
		}
	}
	slices.SortStableFunc(harvests, func(a, b harvest) int { return b.size - a.size })
	var terms []*value.Value
	if len(harvests) > 0 {
		// The widest, and two that leave something out.
		for _, at := range slices.Compact([]int{0, len(harvests) / 2, len(harvests) - 1}) {
			terms = append(terms, harvests[at].term)
		}
	}
	v.x.common.Favour(slot, terms)
	v.run = nil
}

// yield makes a call, and measures what it shows: its answer, and the page that it leads to.
func (v *visit) yield(t *Tool, args *value.Value) (size int) {
	if v.run != nil && v.run.Offers(t.Name) == nil {
		v.run = nil
	}
	if v.x.IsSpent() || len(t.Hangs) >= mostHangs || !invent.Fits(t.Tool, args) {
		return 0
	}
	r := v.current()
	step := r.Peek(Call(t.Name, args))
	if !step.Succeeded() {
		return 0
	}
	size = len(step.Answer().String())
	if t.Moves {
		for _, line := range r.Inspect().Text {
			size += len(line)
		}
	}
	return size
}
