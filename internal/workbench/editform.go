package workbench

import (
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	g "maragu.dev/gomponents"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/report/draw"
)

//go:embed forms.yaml
var formsFile string

var forms = sync.OnceValue(func() *value.Value {
	f, err := source.Parse("forms.yaml", formsFile)
	if err != nil {
		panic(err)
	}
	return f.Root
})

// editor maps a tool or a case to the fields of a form, and back.
type editor struct {
	schema *value.Value
	// read returns the form's value for a node, which may be nil.
	read func(node *value.Value) *value.Value
	// write returns the node with one field set. The field's value is nil where it is empty.
	write func(node *value.Value, field string, typed *value.Value) (*value.Value, error)
}

func (v *version) editorOf(p part, name string) editor {
	if p == aTool {
		return v.toolEditor(name)
	}
	file, _ := v.find(aCase, name)
	if file == nil {
		file, _, _ = v.last(aCase) // saving says that there is none
	}
	return caseEditor(file == nil || file.Root.Kind() == value.Object)
}

// editIn reads a form. Only the fields that the person changed are written, and none that was changed outside meanwhile.
func (v *version) editIn(body *value.Value) (e edit, err error) {
	e.part, e.name = part(body.Get("part").Str()), body.Get("name").Str()
	if _, e.was = v.find(e.part, e.name); e.name != "" && e.was == nil {
		return e, fmt.Errorf("the %s %s is gone from its file, so nothing was written", e.part, e.name)
	} else if body.Get("remove").IsTrue() {
		return e, nil
	}
	form := v.editorOf(e.part, e.name)
	initial, typed, now := body.Get("initial"), body.Get("value"), form.read(e.was)
	e.is = e.was.Or(value.EmptyObject)
	for _, field := range form.schema.Get("properties").Keys() {
		if value.Equal(typed.Get(field), initial.Get(field)) || value.Equal(typed.Get(field), now.Get(field)) {
			continue
		} else if !value.Equal(initial.Get(field), now.Get(field)) {
			return e, fmt.Errorf("%s: %w; copy what you typed, and discard the rest", field, errChangedOutside)
		}
		if e.is, err = form.write(e.is, field, typed.Get(field)); err != nil {
			return e, err
		}
	}
	return e, nil
}

// asYAML is the text of a box, or nil for nothing.
func asYAML(v *value.Value) *value.Value {
	if v == nil {
		return nil
	}
	return value.Str(strings.TrimSpace(source.BlockYAML(v)))
}

func fromYAML(field string, typed *value.Value) (*value.Value, error) {
	if strings.TrimSpace(typed.Str()) == "" {
		return nil, nil
	}
	f, err := source.Parse(field+".yaml", typed.Str())
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), field+".yaml", field))
	}
	return f.Root, nil
}

// others is the box for the keys of a node that have no field of their own.
func others(node *value.Value, own ...string) *value.Value {
	if rest := node.Without(own...); rest.Len() > 0 {
		return asYAML(rest)
	}
	return nil
}

// withOthers replaces those keys, and keeps the places of the ones that stay.
func withOthers(node, typed *value.Value, own ...string) (*value.Value, error) {
	rest, err := fromYAML("other keys", typed)
	if err != nil {
		return nil, err
	} else if rest != nil && rest.Kind() != value.Object {
		return nil, errors.New("other keys: write them as key: value, one a line")
	}
	return node.Without(node.Without(own...).Without(rest.Keys()...).Keys()...).Merge(rest), nil
}

func caseEditor(isOwnFormat bool) editor {
	if !isOwnFormat {
		return editor{
			schema: forms().Get("foreignCase"),
			read:   func(node *value.Value) *value.Value { return value.Obj(value.Field("more", others(node))) },
			write: func(node *value.Value, _ string, typed *value.Value) (*value.Value, error) {
				return withOthers(node, typed)
			},
		}
	}
	own := []string{"id", "prompt", "mustPass", "script", "expect"}
	read := func(node *value.Value) *value.Value {
		return node.Pick("id", "prompt").Merge(value.Obj(
			value.Field("mustPass", value.Of(node.Get("mustPass").IsTrue())), value.Field("script", asYAML(node.Get("script"))),
			value.Field("expect", asYAML(node.Get("expect"))), value.Field("more", others(node, own...))))
	}
	write := func(node *value.Value, field string, typed *value.Value) (_ *value.Value, err error) {
		switch field {
		case "more":
			return withOthers(node, typed, own...)
		case "script", "expect":
			typed, err = fromYAML(field, typed)
		}
		return node.With(field, typed), err
	}
	return editor{forms().Get("case"), read, write}
}

func (v *version) drawEditor(p part, name string) g.Node {
	_, node := v.find(p, name)
	if name != "" && node == nil {
		return problem(fmt.Errorf("there is no %s %s", p, name))
	}
	form, list := v.editorOf(p, name), url.Values{"view": {string(p) + "s"}}
	body := fields("part", string(p)).Merge(fields("name", name))
	save := control{
		id: fmt.Sprint("edit-", p, "-", name), label: "Save", route: "save", body: body, isMain: true,
		schema: form.schema, initial: form.read(node), preview: "preview", then: list,
	}
	if node == nil {
		return panel("editor", "A new "+string(p), save.form())
	}
	remove := control{id: "remove", label: "Remove this " + string(p), route: "save", body: body.With("remove", value.True), then: list}
	remove.ask = "Remove " + name + " from its file? You can undo that."
	return panel("editor", name, save.form(), draw.El("hr"), remove.button())
}
