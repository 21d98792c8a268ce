package diff

import (
	"slices"
	"strings"

	"toolpact/internal/contract"
	"toolpact/internal/schema"
	"toolpact/internal/solve"
	"toolpact/internal/text"
	"toolpact/internal/value"
)

func (d *toolDiff) compare() {
	switch {
	case d.old == nil:
		d.add("tool-added", Safe, nil, d.new.Node.Get("name"), "the tool is new").Wording = true
		return
	case d.new == nil:
		d.add("tool-removed", Breaking, d.old.Node.Get("name"), nil, "the tool is gone").Witness = d.oldCall()
		return
	case d.old.Name != d.new.Name:
		c := d.add("tool-renamed", Breaking, d.old.Node.Get("name"), d.new.Node.Get("name"), "the tool is now called %s", d.new.Name)
		c.Witness, c.Wording = d.oldCall(), true
	}
	d.schemas()
	if refusal := d.new.Node.Get(contract.RefusedKey); refusal != nil && d.old.Node.Get(contract.RefusedKey) == nil {
		d.add("tool-refused", Breaking, nil, refusal, "the browser refuses to register the tool: %s", refusal.Str()).Witness = d.oldCall()
	}
	if !d.before.IsLive() && !d.after.IsLive() { // a page does not show its bindings
		d.effect()
		d.narrowing("availability", "availableWhen", d.old.AvailableWhen, d.new.AvailableWhen)
		d.narrowing("routes", "routes", d.old.Routes, d.new.Routes)
	}
	d.hints()
	for _, key := range []string{"description", "title"} {
		d.wording(key+"-changed", "the "+key, d.old.Node.Get(key), d.new.Node.Get(key))
	}
	if was, is := d.old.Node.Get("outputSchema").Or(nil), d.new.Node.Get("outputSchema").Or(nil); !value.Equal(was, is) {
		d.add("output-changed", Review, was, is, "the output schema changed")
	}
	if d.new.Silent && !d.old.Silent && !d.before.IsLive() {
		d.add("ui-removed", Review, nil, d.new.Node.Get("ui"), "the page no longer shows what the tool changes")
	}
}

// oldCall returns any call that the old tool accepts, or nil.
func (d *toolDiff) oldCall() *value.Value {
	call, _ := solve.ExampleCall(schema.New(d.old.Schema.Root))
	return call
}

func (d *toolDiff) wording(kind, what string, was, is *value.Value) {
	if value.Equal(was, is) || was.Str() == "" && is.Str() == "" && (was.Kind() == value.String || is.Kind() == value.String) {
		return
	}
	before, after := contrast(was, is)
	d.add(kind, Review, was, is, "%s changed from %s to %s", what, before, after).Wording = true
}

// contrast shortens two values to the part where they begin to differ.
func contrast(was, is *value.Value) (before, after string) {
	const context, width = 20, 100
	a, b, same := was.Str(), is.Str(), 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := strings.LastIndex(a[:max(same-context, 0)], " ")
	show := func(v *value.Value) string {
		switch {
		case v == nil:
			return "nothing"
		case v.Kind() != value.String:
			return text.Brief(v)
		case cut > 0:
			return `"…` + text.Clip(v.Str()[cut+1:], width) + `"`
		}
		return `"` + text.Clip(v.Str(), width) + `"`
	}
	return show(was), show(is)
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
	now := d.after.Supplies(d.new)
	for _, was := range d.before.Supplies(d.old) {
		var is contract.Binding
		if i := slices.IndexFunc(now, func(b contract.Binding) bool { return b.Input == was.Input }); i >= 0 {
			is = now[i]
		}
		// A parameter that is gone has a change of its own.
		stillSent := was.From == nil && is.From == nil || was.From != nil && d.new.SchemaAt(was.From) != nil
		if stillSent && (!slices.Equal(was.From, is.From) || !value.Equal(was.Const, is.Const)) {
			d.add("binding-changed", Breaking, value.Str(was.Input+origin(was)), value.Str(origin(is)),
				"the effect's input %s came from %s, and now comes from %s", was.Input, origin(was), origin(is))
		}
	}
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

// narrowing compares two lists of where a tool is offered. No list is everywhere.
func (d *toolDiff) narrowing(kind, key string, was, is []string) {
	lacks := func(from, in []string) []string {
		return slices.DeleteFunc(slices.Clone(from), func(name string) bool { return slices.Contains(in, name) })
	}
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

// mcpDefaults are the hints that MCP takes as true where they are absent.
var mcpDefaults = []string{"destructiveHint", "openWorldHint"}

func (d *toolDiff) hints() {
	was, is := d.old.Annotations(), d.new.Annotations()
	for _, name := range was.Merge(is).Keys() {
		if name == "title" {
			d.wording("title-changed", "the title", was.Get(name), is.Get(name))
			continue
		}
		truth := func(t *contract.Tool) bool {
			return t.Hint(name) || t.Annotations().Get(name) == nil && slices.Contains(mcpDefaults, name)
		}
		before, after := truth(d.old), truth(d.new)
		if before == after {
			continue
		}
		c := d.add("hint-changed", Review, value.Str(name), is.Get(name), "%s changed from %t to %t", name, before, after)
		if c.Wording = true; name == contract.ReadOnlyHint && after || (name == contract.UntrustedHint || name == contract.ConsequentialHint) && !after {
			c.Kind, c.Weakened, c.Message = "hint-weakened", true, c.Message+", so agents will take less care"
		}
	}
}
