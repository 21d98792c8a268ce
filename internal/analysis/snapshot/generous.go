package snapshot

import (
	"slices"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
)

// generous returns a tool's call after the longest way to it, in which each write has larger and other values than exploring gave it.
// Fees, discounts and limits seldom show on the least. It is nil if no write has such values.
func (d drafter) generous(t *explore.Tool, b *explore.Bench) *draft {
	if d.KeepsState {
		return nil
	}
	made, turns, isRicher := d.leading(b.Lead), map[string]int{}, false
	for i := range made.Steps {
		step := &made.Steps[i]
		if write := d.Tool(step.Tool); write != nil && !write.Reads() && !write.Navigates() && step.Succeeded() {
			args := richer(write, step.Args, turns[write.Name])
			isRicher, step.Args = isRicher || !value.Equal(args, step.Args), args
			turns[write.Name]++
		}
	}
	if !isRicher {
		return nil
	}
	for _, trial := range b.Trials {
		// A read is asked in each way again, since only now do the records differ.
		if isVaried := t.Reads() && trial.IsValid() && trial.Kind < invent.Unknown; isVaried || trial == firstValid(b) {
			made.add(needed, asPlanned(trial))
		}
	}
	made.add(needed, d.readsAfter(b, *made.Last())...)
	return made
}

// richer gives each number, choice and optional parameter of a call the last value that worked for it, and in a later turn the one before.
func richer(t *explore.Tool, args *value.Value, turn int) *value.Value {
	if len(t.Benches) == 0 {
		return args
	}
	for _, slot := range invent.Slots(t.Tool) {
		if slot.IsID() || !slot.IsNumber() && !slot.Optional && slot.Choices() == nil && !slot.IsDate() {
			continue
		}
		var worked []*value.Value
		for _, trial := range t.Benches[0].Trials {
			given := trial.Args.At(slot.Path...)
			if given != nil && trial.Kind < invent.Unknown && trial.Step().Succeeded() && len(given.Text()) <= longestRich && !value.Contains(worked, given) {
				worked = append(worked, given)
			}
		}
		if slot.IsNumber() {
			slices.SortFunc(worked, value.CompareNumbers)
		}
		if len(worked) > 0 {
			if with := slot.Put(args, worked[max(len(worked)-1-turn, 0)]); invent.Fits(t.Tool, with) {
				args = with
			}
		}
	}
	return args
}

// longestRich keeps a text that only meets a bound from filling each later result.
const longestRich = 40
