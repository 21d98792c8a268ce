package diff

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/contract"
	"toolpact/internal/text"
	"toolpact/internal/value"
)

// authority reports an effect that needed a person, and that an agent's call now reaches.
func (d *toolDiff) authority() {
	if d.new == nil || d.before.Domain == nil {
		return
	}
	was, is := d.before.EffectOf(d.new), d.after.EffectOf(d.new)
	if was == nil || is == nil || was.Access == is.Access || was.Access == domain.AgentOnly || is.Access == domain.PersonOnly {
		return
	}
	change := "only a person could %s, and now an agent's call does it"
	if is.Access == domain.Proposed {
		change = "only a person could ask to %s, and now an agent may propose it"
	} else if was.Access == domain.Proposed {
		change = "%s waited for a person's approval, and now applies at once"
	}
	d.add("authority-weakened", Review, value.Str(is.Name), value.Str(change), change, is.Name).Weakened = true
}

func (d *toolDiff) effect() {
	// With no domain and no effect of its own, a tool's effect is only its name.
	named := func(c *contract.Contract, t *contract.Tool) bool {
		return c.Domain != nil || t.Node.Get("effect") != nil
	}
	if d.old.Effect != d.new.Effect && named(d.before, d.old) && named(d.after, d.new) {
		d.add("effect-changed", Breaking, value.Str(d.old.Effect), d.new.Node.Get("effect").Or(d.new.Node.Get("name")),
			"the same call now does %s, not %s", d.new.Effect, d.old.Effect)
		return
	}
	if !named(d.before, d.old) || !named(d.after, d.new) {
		return
	}
	before, now := d.before.Supplies(d.old), d.after.Supplies(d.new)
	var seen []string
	for _, b := range slices.Concat(before, now) {
		if effect := d.before.EffectOf(d.old); slices.Contains(seen, b.Input) || effect != nil && effect.Input(b.Input) == nil {
			continue
		}
		seen = append(seen, b.Input)
		was, is := bindingOf(before, b.Input), bindingOf(now, b.Input)
		// A parameter that is gone, or newly required, has a change of its own.
		gone := was.From != nil && d.new.SchemaAt(was.From) == nil
		required := is.From != nil && d.old.SchemaAt(is.From) == nil && slices.Contains(d.new.Schema.Root.Get("required").Texts(), is.From[0])
		then, later := d.inOldCalls(was, d.before.EffectOf(d.old)), d.inOldCalls(is, d.after.EffectOf(d.new))
		// A default that the domain changes is no change of binding.
		unbound := was.From == nil && was.Const == nil && is.From == nil && is.Const == nil
		if !gone && !required && !unbound && (!slices.Equal(then.From, later.From) || !value.Equal(then.Const, later.Const)) {
			d.add("binding-changed", Breaking, value.Str(b.Input+origin(was)), value.Str(origin(is)),
				"the effect's input %s came from %s, and now comes from %s", b.Input, origin(was), origin(is))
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

func lacks(from, in []string) []string {
	return slices.DeleteFunc(slices.Clone(from), func(name string) bool { return slices.Contains(in, name) })
}

// routes leaves out a route that only moves between tools of one name.
func (d *toolDiff) routes() {
	was, is := d.old.Routes, d.new.Routes
	if was != nil && is != nil && !slices.Equal(was, is) {
		was, is = slices.Concat(was, servedBy(d.before, d.old.Name, is)), slices.Concat(is, servedBy(d.after, d.new.Name, was))
	}
	d.narrowing("routes", "routes", was, is)
}

// servedBy returns those of the routes that have a tool of this name.
func servedBy(c *contract.Contract, name string, routes []string) []string {
	unserved := routes
	for _, t := range c.Tools {
		if t.Name == name {
			unserved = lacks(unserved, t.Routes)
		}
	}
	return lacks(routes, unserved)
}

// narrowing compares two lists of where a tool is offered. No list is everywhere.
func (d *toolDiff) narrowing(kind, key string, was, is []string) {
	add := func(suffix string, level Level, format string, names []string) {
		d.add(kind+suffix, level, d.old.Node.Get(key), d.new.Node.Get(key), format, text.List(names))
	}
	switch lost, gained := lacks(was, is), lacks(is, was); {
	case was == nil && is != nil && (key == "routes" || !d.coversEveryPhase(is)):
		add("-narrowed", Breaking, "the tool was always offered, and now only on %s", is)
	case is == nil && was != nil:
		add("-widened", Review, "the tool was offered only on %s, and now always", was)
	case len(lost) > 0 && (key == "routes" || !d.coversEveryPhase(is)):
		add("-narrowed", Breaking, "the tool is no longer offered on %s", lost)
	case len(gained) > 0 && was != nil:
		add("-widened", Review, "the tool is now also offered on %s", gained)
	}
}

func (d *toolDiff) coversEveryPhase(conditions []string) bool {
	phases := 0
	if d.after.Domain != nil {
		for _, c := range d.after.Domain.Describe().Conditions {
			if c.Phase && !slices.Contains(conditions, c.Name) {
				return false
			} else if c.Phase {
				phases++
			}
		}
	}
	return phases > 0
}
