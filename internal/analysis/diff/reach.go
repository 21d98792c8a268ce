package diff

import (
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/contract"
)

// reach compares who can set the tool off: an agent without a person, and other origins.
func (d *toolDiff) reach() {
	d.form()
	was, is := d.old.Node.Get("exposedTo"), d.new.Node.Get("exposedTo")
	if gained := lacks(d.new.ExposedTo, d.old.ExposedTo); len(gained) > 0 {
		d.add("exposure-widened", Review, was, is, "the tool can now also be called from %s", text.List(gained)).Weakened = true
	}
	if lost := lacks(d.old.ExposedTo, d.new.ExposedTo); len(lost) > 0 {
		d.add("exposure-narrowed", Breaking, was, is, "the tool can no longer be called from %s", text.List(lost))
	}
}

func (d *toolDiff) form() {
	add := func(kind string, level Level, message string) *Change {
		return d.add(kind, level, d.old.Node.Get("form"), d.new.Node.Get("form"), "%s", message)
	}
	switch was, is := d.old.Form, d.new.Form; {
	case was == is, d.mayHaveBeenAForm():
	case was == contract.ManualForm && is == contract.AutoForm:
		add("form-unattended", Review, "the form now submits itself, so no person sees it first").Weakened = true
	case was == contract.ManualForm:
		add("form-unattended", Review, "the form is now a script tool, so no person submits it").Weakened = true
	case is == contract.ManualForm:
		add("form-waits", Breaking, "a call now waits for a person to submit the form")
	case is == contract.AutoForm:
		add("form-changed", Review, "the tool is now a form that submits itself, so the browser checks its arguments")
	default:
		add("form-changed", Review, "the form is now a script tool, so the browser no longer checks its arguments")
	}
}

// mayHaveBeenAForm reports whether a form is held against a contract that does not say which of its tools are forms.
func (d *toolDiff) mayHaveBeenAForm() bool {
	if d.new.Form == "" || d.old.Form != "" || d.before.IsLive() || d.before.Whole {
		return false
	}
	return !slices.ContainsFunc(d.before.Tools, func(t *contract.Tool) bool { return t.Form != "" })
}

// enforced returns what calls were and are held to. They are
// fresh copies, so that thousands of compiled schemas do not stay in memory.
func (d *toolDiff) enforced() (was, is *schema.Schema) {
	was, is = schema.New(d.old.Rules().Root), schema.New(d.new.Rules().Root)
	if d.mayHaveBeenAForm() {
		was = contract.FormRules(was)
	}
	return was, is
}
