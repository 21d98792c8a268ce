package diff

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

func (d *toolDiff) effect() {
	// With no domain and no effect of its own, a tool's effect is only its name.
	named := func(c *contract.Contract, t *contract.Tool) bool {
		return c.Domain != nil || t.Node.Get("effect") != nil
	}
	switch {
	case !named(d.before, d.old) || !named(d.after, d.new):
	case d.old.Effect != d.new.Effect:
		d.add("effect-changed", Breaking, value.Str(d.old.Effect), d.new.Node.Get("effect").Or(d.new.Node.Get("name")),
			"the same call now does %s, not %s", d.new.Effect, d.old.Effect)
	default:
		d.bindings()
	}
}

func (d *toolDiff) bindings() {
	oldEffect, newEffect := d.before.EffectOf(d.old), d.after.EffectOf(d.new)
	before, now := d.before.Supplies(d.old), d.after.Supplies(d.new)
	var seen []string
	for _, b := range slices.Concat(before, now) {
		if slices.Contains(seen, b.Input) || oldEffect != nil && oldEffect.Input(b.Input) == nil {
			continue
		}
		seen = append(seen, b.Input)
		was, is := bindingOf(before, b.Input), bindingOf(now, b.Input)
		// A parameter that is gone, or newly required, has a change of its own.
		gone := was.From != nil && d.new.SchemaAt(was.From) == nil
		required := is.From != nil && d.old.SchemaAt(is.From) == nil && slices.Contains(d.new.Schema.Root.Get("required").Texts(), is.From[0])
		then, later := d.inOldCalls(was, oldEffect), d.inOldCalls(is, newEffect)
		// A default that the domain changes is no change of binding.
		unbound := was.From == nil && was.Const == nil && is.From == nil && is.Const == nil
		if !gone && !required && !unbound && (!slices.Equal(then.From, later.From) || !value.Equal(then.Const, later.Const)) {
			c := d.add("binding-changed", Breaking, value.Str(b.Input+origin(was)), value.Str(origin(is)),
				"the effect's input %s came from %s, and now comes from %s", b.Input, origin(was), origin(is))
			if is.Const != nil { // origin cuts a long one short
				c.refine(is.Const)
			}
		}
	}
}

func bindingOf(bindings []contract.Binding, input string) contract.Binding {
	if i := slices.IndexFunc(bindings, func(b contract.Binding) bool { return b.Input == input }); i >= 0 {
		return bindings[i]
	}
	return contract.Binding{Input: input}
}

// inOldCalls returns what a binding amounts to in calls of the old tool, which send no new parameter.
func (d *toolDiff) inOldCalls(b contract.Binding, effect *domain.Effect) contract.Binding {
	if b.Const != nil || b.From != nil && d.old.SchemaAt(b.From) != nil {
		return b
	} else if effect == nil || effect.Input(b.Input) == nil {
		return contract.Binding{}
	}
	return contract.Binding{Const: effect.Input(b.Input).Default}
}

func origin(b contract.Binding) string {
	switch {
	case b.From != nil:
		return "the parameter " + b.From.String()
	case b.Const != nil:
		return "the constant " + text.Brief(b.Const)
	}
	return "nowhere"
}
