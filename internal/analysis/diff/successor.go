package diff

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// renamed holds a new effect to the safeguards of a lost one whose work it does, where no tool leads from one to the other.
func (d *domainDiff) renamed(was *domain.Effect) {
	is := d.successor(was)
	if is == nil {
		return
	}
	isRebound := slices.ContainsFunc(d.pairs, func(p pair) bool {
		return p.old != nil && p.new != nil && p.old.Effect == was.Name && p.new.Effect == is.Name
	})
	if !isRebound {
		d.replaced(was, is, "the effect")
	}
}

// successor returns the new effect that has the steps of a lost one, or else changes most of the same places.
func (d *domainDiff) successor(was *domain.Effect) (best *domain.Effect) {
	oldSteps := d.was.stepsOf(was.Name)
	places, most := changedBy(oldSteps), 0
	for _, is := range d.after.Domain.Describe().Effects {
		if d.before.Domain.Describe().Effect(is.Name) != nil {
			continue
		}
		steps := d.is.stepsOf(is.Name)
		if steps.Len() > 0 && value.Equal(steps, oldSteps) {
			return is
		}
		if shared := len(places) - len(lacks(places, changedBy(steps))); shared > most {
			best, most = is, shared
		}
	}
	return best
}

func (w *written) stepsOf(effect string) *value.Value {
	if w == nil {
		return nil
	}
	for _, p := range w.parts {
		if p.Kind == domain.StepsPart && p.Effect == effect {
			return p.Value
		}
	}
	return nil
}

// changedBy returns the places that steps change, and the routines that they run.
func changedBy(steps *value.Value) (places []string) {
	for _, step := range steps.Items() {
		for _, change := range step.Pick("set", "add", "append", "merge").Members() {
			places = append(places, change.Value.Keys()...)
		}
		places = slices.Concat(places, step.Get("remove").Texts(), step.Get("do").Texts(), changedBy(step.Get("steps")))
	}
	return places
}
