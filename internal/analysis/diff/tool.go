package diff

import (
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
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
		d.routes()
	}
	d.hints()
	d.reach()
	for _, key := range []string{"description", "title"} {
		d.wording(key+"-changed", "the "+key, d.old.Node.Get(key), d.new.Node.Get(key))
	}
	d.outputs()
	if d.new.Silent && !d.old.Silent && !d.before.IsLive() {
		d.add("ui-removed", Review, nil, d.new.Node.Get("ui"), "the page no longer shows what the tool changes")
	}
}

// oldCall returns any call that the old tool accepts, or nil.
func (d *toolDiff) oldCall() *value.Value {
	call, _ := solve.ExampleCall(schema.New(d.old.Rules().Root))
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
