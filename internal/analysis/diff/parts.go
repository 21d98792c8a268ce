package diff

import (
	"cmp"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

type partKey struct {
	kind         domain.PartKind
	effect, name string
}

func keyOf(p domain.Part) partKey { return partKey{p.Kind, p.Effect, p.Name} }

func (k partKey) String() string {
	name := "the " + string(k.kind)
	if k.name != "" {
		name += " " + k.name
	}
	if k.effect != "" {
		name += " of the effect " + k.effect
	}
	return name
}

// parts compares two written domains. An effect that only one of them has is told as a whole.
func (d *domainDiff) parts() {
	old, updated := map[partKey]domain.Part{}, map[partKey]domain.Part{}
	for _, p := range d.was.parts {
		old[keyOf(p)] = p
	}
	for _, p := range d.is.parts {
		updated[keyOf(p)] = p
	}
	told := map[partKey]bool{}
	for _, p := range slices.Concat(d.is.parts, d.was.parts) {
		key := keyOf(p)
		inBoth := p.Effect == "" || d.was.declares(p.Effect) && d.is.declares(p.Effect)
		if inBoth && !told[key] && !value.Equal(old[key].Value, updated[key].Value) {
			told[key] = true
			d.part(key, old[key], updated[key])
		}
	}
}

func (d *domainDiff) part(key partKey, was, is domain.Part) {
	var news string
	var changed *value.Value
	switch {
	case was.Value == nil:
		news = "is new"
	case is.Value == nil:
		news = "is gone"
	case key.kind == domain.StepsPart || key.kind == domain.GuardPart || key.kind == domain.RoutinePart:
		news, changed = changeOfSteps(was.Value.Items(), is.Value.Items())
	default:
		news, changed = changeOfData(was.Value, is.Value)
	}
	at := d.locatePart(key, cmp.Or(changed.Pos(), is.Pos))
	kind := domainChanged
	// Nothing proves that a rewritten invariant still forbids all that it did.
	weakened := key.kind == domain.InvariantPart && was.Value != nil
	if weakened {
		kind = invariantWeakened
	}
	d.add(kind, at, value.List(value.Str(key.String()), was.Value), is.Value, "%s %s", key, news).Weakened = weakened
}

// sections are the keys of a domain's file that hold several parts.
var sections = map[domain.PartKind]string{
	domain.StatePart: "state", domain.ViewPart: "view", domain.PhasePart: "phases", domain.ConditionPart: "conditions",
	domain.GuardPart: "guards", domain.RoutinePart: "routines", domain.InputPart: "inputs",
	domain.InvariantPart: "invariants",
}

func (d *domainDiff) locatePart(key partKey, pos value.Pos) source.Location {
	inOtherFile := key.kind == domain.StatePart && d.is.file.Root.Get("state").Kind() == value.String
	switch {
	case pos != 0 && !inOtherFile:
		return d.is.file.Locate(pos)
	case key.effect != "":
		return d.inDomain("effects", key.effect, sections[key.kind])
	}
	return d.inDomain(sections[key.kind])
}

// changeOfData describes the first difference, and returns what stands there now.
func changeOfData(was, is *value.Value) (news string, changed *value.Value) {
	differences := value.Diff(was, is)
	first := differences[0]
	news = "changed"
	if len(first.Path) > 0 {
		news += " at " + first.Path.String()
	}
	before, after := contrast(first.Old, first.New)
	news += " from " + before + " to " + after
	if len(differences) > 1 {
		news += ", and in " + text.Count(len(differences)-1, "more place")
	}
	return news, first.New
}

// changeOfSteps describes what lies between the steps that both lists start and end with.
func changeOfSteps(was, is []*value.Value) (news string, changed *value.Value) {
	number := 1
	for len(was) > 0 && len(is) > 0 && value.Equal(was[0], is[0]) {
		was, is = was[1:], is[1:]
		number++
	}
	for len(was) > 0 && len(is) > 0 && value.Equal(was[len(was)-1], is[len(is)-1]) {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	switch {
	case len(is) == 0:
		return fmt.Sprintf("lost %s at step %d: %s", text.Count(len(was), "step"), number, spellSteps(was)), nil
	case len(was) == 0:
		return fmt.Sprintf("gained %s at step %d: %s", text.Count(len(is), "step"), number, spellSteps(is)), is[0]
	}
	return fmt.Sprintf("changed at step %d from %s to %s", number, spellSteps(was), spellSteps(is)), is[0]
}

func spellSteps(steps []*value.Value) string {
	const width = 160
	return text.Clip(text.List(value.List(steps...).Texts()), width)
}
