package workbench

import (
	"cmp"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

var editedHints = []string{contract.ReadOnlyHint, contract.UntrustedHint, contract.ConsequentialHint}

// toolForm edits a tool in its file's own dialect.
type toolForm struct{ schemaKey string }

func (v *version) toolEditor(name string) editor {
	like := cmp.Or(v.Contract.Tool(name), v.Contract.Tools[0])
	form, schema := toolForm{cmp.Or(like.SchemaKey, v.Contract.Tools[0].SchemaKey, "inputSchema")}, forms().Get("tool")
	properties := schema.Get("properties")
	if like.Dialect != contract.WebMCP {
		properties = properties.Without("title", "hints")
	}
	if like.Node.Get(form.schemaKey).Kind() == value.String {
		properties = properties.Without("parameters")
	}
	if v.Domain == nil {
		properties = properties.Without("effect", "availableWhen")
	} else {
		described := v.Domain.Describe()
		properties = properties.Set(value.Path{"effect", "enum"}, value.Strings(described.EffectNames(domain.Agent))).
			Set(value.Path{"availableWhen", "items", "enum"}, value.Strings(described.ConditionNames()))
		if described.Conditions == nil {
			properties = properties.Without("availableWhen")
		}
	}
	return editor{schema.With("properties", properties), form.read, form.write}
}

func (f toolForm) read(node *value.Value) *value.Value {
	hints := value.EmptyObject
	for _, hint := range editedHints {
		hints = hints.With(hint, value.Of((&contract.Tool{Node: node}).Hint(hint)))
	}
	typed := node.Pick("name", "title", "description", "effect").With("hints", hints)
	if when := node.Get("availableWhen"); when != nil {
		typed = typed.With("availableWhen", value.List(when.AsList()...))
	}
	schema := node.Get(f.schemaKey)
	var rows []*value.Value
	for _, m := range schema.Get("properties").Members() {
		rows = append(rows, parameterRow(m, slices.Contains(schema.Get("required").Texts(), m.Key)))
	}
	if rows != nil {
		typed = typed.With("parameters", value.List(rows...))
	}
	return typed
}

// ownKeywords returns those of a parameter that have a field. The others are shown as YAML.
func ownKeywords(parameter *value.Value) (own []string) {
	types := forms().At("tool", "properties", "parameters", "items", "properties", "type", "enum").Items()
	if kind := parameter.Get("type"); kind == nil || value.Contains(types, kind) {
		own = append(own, "type")
	}
	if !slices.ContainsFunc(parameter.Get("enum").AsList(), func(v *value.Value) bool { return v.Str() == "" }) {
		own = append(own, "enum")
	}
	return append(own, "description")
}

func parameterRow(m value.Member, isRequired bool) *value.Value {
	own := m.Value.Pick(ownKeywords(m.Value)...)
	return value.Obj(
		value.Field("was", value.Str(m.Key)), value.Field("name", value.Str(m.Key)), value.Field("type", own.Get("type")),
		value.Field("description", own.Get("description")), value.Field("required", value.Of(isRequired)),
		value.Field("allowed", own.Get("enum")), value.Field("more", others(m.Value, ownKeywords(m.Value)...)))
}

func (f toolForm) write(node *value.Value, field string, typed *value.Value) (*value.Value, error) {
	switch field {
	case "hints":
		for _, hint := range editedHints {
			if wanted := typed.Get(hint); wanted.IsTrue() != (&contract.Tool{Node: node}).Hint(hint) {
				node = node.Set(value.Path{"annotations", hint}, wanted)
			}
		}
		return node, nil
	case "parameters":
		schema, err := withParameters(node.Get(f.schemaKey).Or(noInputs), typed.Items())
		return node.With(f.schemaKey, schema), err
	}
	return node.With(field, typed), nil
}

func withParameters(schema *value.Value, rows []*value.Value) (*value.Value, error) {
	old := schema.Get("properties")
	var properties []value.Member
	required := schema.Get("required").Texts()
	isRequired := map[string]bool{}
	for _, row := range rows {
		name, was := row.Get("name").Str(), row.Get("was").Str()
		if _, isTaken := isRequired[name]; isTaken || name == "" {
			return nil, fmt.Errorf("each parameter needs a name of its own, which %q is not", name)
		}
		parameter, err := parameterOf(old.Get(was), row)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		properties, isRequired[name] = append(properties, value.Field(name, parameter)), row.Get("required").IsTrue()
		if isRequired[name] && !slices.Contains(required, name) {
			required = append(required, name)
		}
	}
	// A name that has no property is the linter's to find, so it stays.
	required = slices.DeleteFunc(required, func(name string) bool {
		wanted, isParameter := isRequired[name]
		return !wanted && (isParameter || old.Get(name) != nil)
	})
	schema = schema.With("properties", value.Obj(properties...))
	if len(required) == 0 && schema.Get("required") == nil {
		return schema, nil
	}
	return schema.With("required", value.Strings(required)), nil
}

func parameterOf(old, row *value.Value) (parameter *value.Value, err error) {
	was := parameterRow(value.Member{Value: old}, false)
	isChanged := func(field string) bool { return !value.Equal(was.Get(field), row.Get(field)) }
	parameter = old.Or(value.EmptyObject)
	for _, field := range []string{"type", "description"} {
		if isChanged(field) {
			parameter = parameter.With(field, row.Get(field))
		}
	}
	if isChanged("more") {
		own := ownKeywords(parameter)
		if parameter, err = withOthers(parameter, row.Get("more"), own...); err != nil {
			return nil, err
		}
	}
	if !isChanged("allowed") {
		return parameter, nil
	}
	return parameter.With("enum", value.MapScalars(row.Get("allowed"), func(allowed *value.Value) *value.Value {
		if number, _ := value.ParseJSON(allowed.Str()); number.HasType(row.Get("type").Str()) && number.Kind() != value.String {
			return number
		}
		return allowed
	})), nil
}
