package workbench

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/report/draw"
)

// choice draws an action that the domain offers on a card.
func (s *scene) choice(c domain.Choice) g.Node {
	e := s.suite.Domain.Describe().Effect(c.Action)
	if !s.allows(e) {
		return nil
	}
	s.onCards[c.Action] = true
	id := "do-" + c.Action
	value.WalkScalars(c.Args, func(path value.Path, v *value.Value) {
		if input := e.Input(path[0]); len(path) == 1 && input != nil && !input.Version {
			id += "-" + v.Text()
		}
	})
	for s.drawn[id] { // two cards may offer the same
		id += "+"
	}
	s.drawn[id] = true
	ctl := control{
		id: id, label: cmp.Or(c.Label, domain.Label(c.Action)), route: "person", body: fields("action", c.Action).With("args", c.Args),
		schema: without(inputsOf(e), c.Args), initial: c.Suggested, isMain: !slices.Contains([]string{"reject", "cancel"}, c.Action),
	}
	ctl.ask = lastQuestion(e, ctl.label)
	if _, canTell := s.suite.Domain.(domain.Narrator); canTell {
		ctl.preview = "foresee"
	}
	if ctl.schema.Get("properties").Len() == 0 {
		return ctl.button()
	}
	return ctl.form()
}

// action draws an action that no card offers.
func (s *scene) action(e *domain.Effect) g.Node {
	ctl := control{id: "do-" + e.Name, label: domain.Label(e.Name), route: "person", body: fields("action", e.Name), schema: inputsOf(e), preview: "foresee"}
	ctl.ask = lastQuestion(e, ctl.label)
	if e.Inputs == nil {
		return ctl.button()
	}
	for _, input := range e.Inputs {
		if ids := idsFor(input.Name, e.Clues[input.Name], s.result.Final.State); ids != nil {
			ctl.schema = ctl.schema.Set(value.Path{"properties", input.Name, "examples"}, value.Strings(ids))
		}
	}
	return draw.Fold("Fill in", ctl.form())
}

func lastQuestion(e *domain.Effect, label string) string {
	if e.Class != domain.Terminal {
		return ""
	}
	return label + "? This cannot be undone."
}

func inputsOf(e *domain.Effect) *value.Value {
	var properties []value.Member
	var required []string
	for _, input := range e.Inputs {
		property := input.Schema
		if property == nil {
			property = value.Obj(value.Field("type", value.Str(input.Type)), value.Field("default", input.Default))
		}
		if input.Values != nil {
			property = property.With("enum", value.List(input.Values...))
		}
		properties = append(properties, value.Field(input.Name, property))
		if input.Required && e.Access != domain.Proposed { // the person may start that, and leave the rest to the agent
			required = append(required, input.Name)
		}
	}
	return noInputs.With("properties", value.Obj(properties...)).With("required", value.Strings(required))
}

// without returns a schema less the properties that are fixed.
func without(schema, fixed *value.Value) *value.Value {
	for _, m := range fixed.Members() {
		path := value.Path{"properties", m.Key}
		rest := without(schema.At(path...), m.Value)
		if m.Value.Kind() != value.Object || rest.Get("properties").Len() == 0 {
			rest = nil
		}
		if schema.At(path...) != nil {
			schema = schema.Set(path, rest)
		}
	}
	return schema
}

// idsFor returns the ids in the state that an input may name.
func idsFor(input string, clues domain.Clues, state *value.Value) (ids []string) {
	const most = 200
	for _, m := range state.Members() {
		if !slices.Contains(clues.Fields, m.Key) && strings.TrimSuffix(m.Key, "s")+"Id" != input {
			continue
		}
		ids = append(ids, m.Value.Keys()...)
		for _, record := range m.Value.Items() {
			if id := record.Get("id"); id != nil {
				ids = append(ids, id.Text())
			}
		}
	}
	return ids[:min(len(ids), most)]
}
