package contract

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Binding says where one input of an effect comes from: a place in the
// arguments, or a constant.
type Binding struct {
	Input string
	From  value.Path
	Const *value.Value
}

// readBinding reads the members that tie a tool to a domain. In other people's
// files, a member of the same name and another shape is theirs, and ignored.
func (r reader) readBinding(t *Tool) {
	wants := func(v *value.Value, fits bool, what string) bool {
		if v != nil && !fits && r.Own {
			r.problems.Add(v.Pos(), "expected %s, not %s", what, text.Brief(v))
		}
		return v != nil && fits
	}
	t.Effect = t.Name
	if effect := t.Node.Get("effect"); wants(effect, effect.Str() != "", "the name of an effect") {
		t.Effect = effect.Str()
	}
	if when := t.Node.Get("availableWhen"); wants(when, isNames(when), "a list of one or more conditions") {
		t.AvailableWhen = when.Texts()
	}
	if routes := t.Node.Get("routes"); wants(routes, isNames(routes), "a list of one or more routes") {
		t.Routes = routes.Texts()
	}
	ui := t.Node.Get("ui")
	t.Silent = wants(ui, ui.Str() == "none", `"none", or no "ui" key`)
	bind := t.Node.Get("bind")
	wants(bind, bind.Kind() == value.Object, "an object that maps the effect's inputs to parameters")
	for _, m := range bind.Members() {
		binding := Binding{Input: m.Key, Const: m.Value.Get("const")}
		if from := m.Value.Str(); strings.HasPrefix(from, "/") {
			binding.From = value.ParsePointer(from)
		} else if from != "" {
			binding.From = value.Path{from}
		}
		if wants(m.Value, binding.From != nil || binding.Const != nil && m.Value.Len() == 1, "a parameter, a /json/pointer or {const: ...}") {
			t.Bindings = append(t.Bindings, binding)
		}
	}
}

func isNames(v *value.Value) bool {
	names := v.AsList()
	return len(names) > 0 && !slices.ContainsFunc(names, func(name *value.Value) bool { return name.Str() == "" })
}

// Supplies returns a binding for each input that a call of t can give its
// effect. An input with no binding of its own takes the parameter of its name,
// provided that the tool lists it: a page ignores what it does not know.
func (c *Contract) Supplies(t *Tool) []Binding {
	params := t.Params()
	inputs := params.Keys()
	effect := c.EffectOf(t)
	if effect != nil {
		inputs = effect.InputNames()
	}
	supplied := slices.Clone(t.Bindings)
	for _, input := range inputs {
		taken := slices.ContainsFunc(t.Bindings, func(b Binding) bool {
			return b.Input == input || effect == nil && slices.Equal(b.From, value.Path{input})
		})
		if !taken && (params.Get(input) != nil || params == nil) {
			supplied = append(supplied, Binding{Input: input, From: value.Path{input}})
		}
	}
	return supplied
}

// SchemaAt returns the schema of the argument that path leads to, or nil if the tool declares none.
func (t *Tool) SchemaAt(path value.Path) *value.Value {
	node := t.Schema.Root
	for _, key := range path {
		node = t.Schema.Properties(node).Get(key).Or(node.Get("items"))
	}
	return node
}

// Mismatch is a place where a tool names something that its schema or domain lacks.
type Mismatch struct {
	Pos     value.Pos
	Message string
}

// Mismatches returns what keeps a call of t from reaching its effect.
func (c *Contract) Mismatches(t *Tool) (found []Mismatch) {
	add := func(pos value.Pos, format string, args ...any) {
		found = append(found, Mismatch{pos, fmt.Sprintf(format, args...)})
	}
	bind := t.Node.Get("bind")
	for _, b := range t.Bindings {
		if params := t.Params(); b.From != nil && params != nil && params.Get(b.From[0]) == nil {
			add(bind.Get(b.Input).Pos(), "the tool has no parameter %q; %s", b.From[0], text.Suggest(b.From[0], params.Keys()))
		}
	}
	if c.Domain == nil {
		return found
	}
	described := c.Domain.Describe()
	for _, condition := range t.Node.Get("availableWhen").AsList() {
		if names := described.ConditionNames(); !slices.Contains(names, condition.Str()) {
			add(condition.Pos(), "the domain has no condition %s; %s", condition, text.Suggest(condition.Str(), names))
		}
	}
	effect := described.Effect(t.Effect)
	if effect == nil {
		add(t.Node.Get("effect").Or(t.Node.Get("name")).Or(t.Node).Pos(), "the domain has no effect %q; set \"effect\": %s",
			t.Effect, text.Suggest(t.Effect, described.EffectNames(domain.Agent)))
		return found
	}
	for _, b := range t.Bindings {
		if effect.Input(b.Input) == nil {
			add(bind.KeyPos(b.Input), "the effect %s has no input %q; %s", effect.Name, b.Input, text.Suggest(b.Input, effect.InputNames()))
		}
	}
	return found
}
