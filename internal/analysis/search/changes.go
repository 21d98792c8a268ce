package search

import (
	"context"
	"slices"

	"toolpact/domain"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// Changes takes the same steps on two versions of a domain, and returns each way in which they differ.
// told are the changes that the two contracts show by themselves, which are not told again.
func Changes(
	ctx context.Context, old, updated *suite.Suite, told []diff.Change, budget int,
) (_ []diff.Change, complete bool, _ error) {
	v := &versions{
		old: old, updated: updated, told: told, partners: map[*move]*move{}, seen: map[difference]bool{},
		second: newStepper(ctx, updated.Executor), replay: newStepper(ctx, old.Executor), twinStarts: map[*start]domain.World{},
	}
	starts := bothStarts(old, updated)
	v.explorer = newExplorer(ctx, old.Executor, v.pair(movesOf(old.Contract, starts), movesOf(updated.Contract, starts)))
	v.allRecords = true
	var roots []*node
	for _, s := range starts {
		if twin, err := updated.WorldOf(s.written.Get("state"), s.written.Get("now").Str()); err == nil {
			v.twinStarts[s] = twin
			roots = append(roots, v.root(s, v.packed(twin)))
		}
	}
	v.explore(v, roots, budget)
	return v.changes, v.isComplete(), ctx.Err()
}

// bothStarts returns the starts of both versions' cases, as the old domain has them.
func bothStarts(old, updated *suite.Suite) []*start {
	starts := startsOf(old)
	for _, s := range startsOf(updated) {
		var err error
		if i := slices.IndexFunc(starts, func(known *start) bool { return value.Equal(known.written, s.written) }); i >= 0 {
			starts[i].scripts = append(starts[i].scripts, s.scripts...)
		} else if s.world, err = old.WorldOf(s.written.Get("state"), s.written.Get("now").Str()); err == nil {
			starts = append(starts, s)
		}
	}
	return starts
}

// versions is the visitor that repeats each step of the old domain on the new one.
type versions struct {
	*explorer
	old, updated   *suite.Suite
	second, replay *stepper
	twinStarts     map[*start]domain.World
	// partners holds the new version of each move.
	partners map[*move]*move
	told     []diff.Change
	seen     map[difference]bool
	changes  []diff.Change
}

// difference is told once, with its shortest steps.
type difference struct {
	*move
	kind, codes string
}

// pair returns the moves that both versions have. They take the values of both, where both schemas allow them.
func (v *versions) pair(old, updated []*move) (shared []*move) {
	for _, m := range old {
		step := m.step(nil)
		for i := range v.told {
			if c := &v.told[i]; c.Tool == step.Tool && c.NewTool != "" {
				step.Tool = c.NewTool
				break
			}
		}
		i := slices.IndexFunc(updated, func(other *move) bool { return other.takes(step) })
		if i < 0 {
			continue
		}
		partner := updated[i]
		v.partners[m], shared = partner, append(shared, m)
		if m.tool != nil { // diff tells of a tool's schema, and of no action's
			m.allows = func(args *value.Value) bool { return partner.callWith(args) != nil }
		}
		m.learnFrom(partner)
	}
	return shared
}

// learnFrom adds the values at which another version's guards turn.
func (m *move) learnFrom(other *move) {
	for _, theirs := range other.root.properties {
		i := slices.IndexFunc(m.root.properties, func(s *slot) bool { return s.name == theirs.name })
		if i < 0 {
			continue
		}
		s := m.root.properties[i]
		s.fixed = s.add(s.fixed, len(s.fixed)+mostFixed, theirs.fixed...)
		s.compared = append(s.compared, theirs.compared...)
		if s.compared != nil && !slices.Contains(m.drawing, s) {
			m.drawing = append(m.drawing, s)
		}
	}
}

// packed returns what counts of the new domain's world, as a node keeps it.
func (v *versions) packed(w domain.World) *value.Value {
	if v.updated.Domain.Describe().IgnoresView {
		return value.List(w.State)
	}
	return value.List(w.State, w.View)
}

func (v *versions) twinOf(n *node) domain.World {
	w := v.twinStarts[n.start]
	w.State, w.View = n.twin.Index(0), n.twin.Index(1).Or(w.View)
	return w
}

func (v *versions) offer(n *node, m *move, offered bool) bool {
	partner := v.partners[m]
	isOffered := v.second.offers(v.ctx, v.twinOf(n), partner.name())
	if offered == isOffered {
		return offered
	}
	c := diff.Change{Kind: "offered-more", Level: diff.Review, Message: "it is offered where it was not"}
	if offered {
		c = diff.Change{Kind: "offered-less", Level: diff.Breaking, Message: "it is no longer offered where it was"}
	}
	isTold := !slices.Equal(m.tool.AvailableWhen, partner.tool.AvailableWhen) && (!offered || v.isToldBreaking(m))
	if !isTold {
		v.add(c, difference{m, c.Kind, ""}, n, n.path())
	}
	return false
}

func (v *versions) isToldBreaking(m *move) bool {
	return slices.ContainsFunc(v.told, func(c diff.Change) bool {
		return c.Tool == m.name() && c.Kind == "availability-narrowed"
	})
}

func (v *versions) step(from *node, c *call, was *runs.Entry) *node {
	partner := v.partners[c.move]
	is := v.second.take(v.ctx, v.twinOf(from), partner.step(c.args))
	if is == nil {
		v.skipped = true
		return nil
	}
	// A "when" that has gained a condition is told as a weakened effect.
	isTold := was.Code() == domain.InvalidPhase && is.Error == nil && !slices.Equal(c.effect.When, partner.effect.When) &&
		slices.ContainsFunc(v.told, func(c diff.Change) bool { return c.Kind == "effect-weakened" })
	if change := departure(was, is); change.Kind != "" && !isTold {
		key := difference{c.move, change.Kind, was.Code() + " " + is.Code()}
		if !v.seen[key] {
			v.addStep(change, key, from, was, is)
		}
	}
	switch {
	case (was.Error == nil) != (is.Error == nil):
		return nil // all that follows would differ for this one reason
	case was.Error != nil:
		return from
	}
	return v.reach(from, c, was.After, v.packed(is.After))
}
