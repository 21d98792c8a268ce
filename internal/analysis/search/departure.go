package search

import (
	"cmp"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// departure says how a step goes otherwise than it did. Its Kind is "" if it does not.
func departure(was, is *runs.Entry) diff.Change {
	change := func(kind string, level diff.Level, format string, args ...any) diff.Change {
		return diff.Change{Kind: kind, Level: level, Message: fmt.Sprintf(format, args...)}
	}
	wasBroken := was.Code() == runs.DomainFault || was.Code() == runs.InvalidOutput
	switch {
	case was.Error != nil && is.Error == nil && !wasBroken:
		c := change("guard-weakened", diff.Review, "a call that was refused with %s now succeeds", was.Code())
		c.Weakened = true
		return c
	case was.Error == nil && is.Error != nil:
		return change("call-refused", diff.Breaking, "a call that succeeded now fails with %s", is.Code())
	case was.Code() != is.Code():
		return change(outcomeChanged, diff.Review, "a call that ended with %s now ends with %s", was.Code(), cmp.Or(is.Code(), "success"))
	case was.Error != nil:
		return diff.Change{}
	case !value.Equal(was.Result, is.Result):
		return change("result-changed", diff.Review, "the result%s", contrast(value.Diff(was.Result, is.Result)[0]))
	}
	// The two states may have differed before, so only what this step wrote counts.
	for _, written := range slices.Concat(value.Diff(was.Before.State, was.After.State), value.Diff(is.Before.State, is.After.State)) {
		c := value.Change{Path: written.Path, Old: was.After.State.At(written.Path...), New: is.After.State.At(written.Path...)}
		if !value.Equal(c.Old, c.New) && value.Equal(was.Before.State.At(c.Path...), is.Before.State.At(c.Path...)) {
			return change("state-changed", diff.Review, "afterwards, the state%s", contrast(c))
		}
	}
	return diff.Change{}
}

const outcomeChanged = "outcome-changed"

func contrast(c value.Change) string {
	brief := func(v *value.Value) string {
		if v == nil {
			return "missing"
		}
		return text.Brief(v)
	}
	place := ""
	if len(c.Path) > 0 {
		place = "'s " + c.Path.String()
	}
	return fmt.Sprintf("%s was %s, and is now %s", place, brief(c.Old), brief(c.New))
}

func (v *versions) addStep(c diff.Change, key difference, from *node, was, is *runs.Entry) {
	steps := append(from.path(), was.Bare())
	// Where the old rules do the same on the new starting state, it is the data that changed, as diff has told.
	if twin := v.twinStarts[from.start]; twin.Now != from.start.world.Now || !value.Equal(twin.State, from.start.world.State) {
		if again := v.replay.last(v.ctx, twin, steps); again != nil && departure(again, is).Kind == "" {
			if was.Code() == is.Code() {
				return
			}
			c.Kind, c.Level, c.Weakened = outcomeChanged, diff.Review, false
			c.Message += ", because the starting state or the clock changed"
			key.kind = c.Kind
		}
	}
	steps[len(steps)-1].Outcome = is.Outcome
	v.add(c, key, from, steps)
}

func (v *versions) add(c diff.Change, key difference, from *node, steps []runs.Step) {
	if v.seen[key] {
		return
	}
	v.seen[key] = true
	m, partner := key.move, v.partners[key.move]
	c.Tool, c.Effect, c.Steps = m.name(), m.effect.Name, AllShown(v.old.Contract, steps)
	if m.tool == nil {
		c.Tool, c.Message = diff.DomainTool, m.label()+": "+c.Message
	} else if partner.name() != m.name() {
		c.NewTool = partner.name()
	}
	var bare []*value.Value
	for _, step := range c.Steps {
		bare = append(bare, value.List(value.Str(step.Name()), step.Args))
	}
	c.From = diff.Digest(c.Kind, value.List(bare...), value.List(value.Str(c.Message), v.newRules(partner.effect.Name)))
	if len(steps) == 0 {
		c.Message += ", at the start"
	}
	c.Message += from.start.from()
	if c.Location = locate(v.updated.Domain, "effects", partner.effect.Name); c.File == "" {
		c.File = v.updated.Contract.File.Path
	}
	v.changes = append(v.changes, c)
}

// newRules returns the parts that have changed and could bear on an effect. With those in
// its digest, an accepted change does not cover a further one that the same steps show.
func (v *versions) newRules(effect string) *value.Value {
	var old, updated []domain.Part
	if written, ok := v.old.Domain.(domain.Written); ok {
		old = written.Parts()
	}
	if written, ok := v.updated.Domain.(domain.Written); ok {
		updated = written.Parts()
	}
	shared := []domain.PartKind{domain.GuardPart, domain.RoutinePart, domain.ConditionPart, domain.PhasePart}
	rules := value.EmptyObject
	for _, p := range updated {
		isOld := slices.ContainsFunc(old, func(was domain.Part) bool {
			return was.Kind == p.Kind && was.Effect == p.Effect && was.Name == p.Name && value.Equal(was.Value, p.Value)
		})
		if !isOld && (p.Effect == effect && p.Kind != domain.DescriptionPart || slices.Contains(shared, p.Kind)) {
			rules = rules.With(string(p.Kind)+" "+p.Name, p.Value)
		}
	}
	return rules
}
