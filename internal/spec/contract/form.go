package contract

import (
	"slices"
	"strings"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// FormRules returns what a browser enforces of a form, given the schema that it
// declares. It refuses other arguments, turns each scalar into the text of a
// field, and checks a field that is not required only if it is filled.
func FormRules(declared *schema.Schema) *schema.Schema {
	root := declared.Root
	if root.Kind() != value.Object {
		return declared
	}
	required := root.Get("required").Texts()
	fields := slices.Clone(root.Get("properties").Members())
	for i, field := range fields {
		fields[i].Value = fieldRules(field.Value, slices.Contains(required, field.Key))
	}
	return schema.New(root.With("properties", value.Obj(fields...)).With("additionalProperties", value.Of(false)))
}

var (
	numberField   = value.MustParse(`{"type": ["number", "string"], "pattern": "^-?(?:\\d+|\\d*\\.\\d+)(?:[eE][-+]?\\d+)?$"}`)
	checkbox      = value.MustParse(`{"type": ["boolean", "integer", "string"], "pattern": "^(?:[01]|[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])$"}`)
	tickedBox     = value.MustParse(`{"pattern": "^(?:1|[Tt][Rr][Uu][Ee])$", "not": {"enum": [false, 0]}}`)
	optionalDate  = value.MustParse(`{"anyOf": [{"format": "date"}, {"const": ""}]}`)
	anyScalar     = value.Strings([]string{"string", "number", "boolean"})
	textOrANumber = value.Strings([]string{"string", "number"})
)

func fieldRules(field *value.Value, isRequired bool) *value.Value {
	if field.Get("enum").Kind() == value.Array {
		return choiceRules(field, isRequired)
	}
	switch field.Get("type").Str() {
	case "string":
		return textRules(field, isRequired)
	case "number":
		return field.Merge(numberField)
	case "boolean":
		if isRequired {
			return field.Merge(checkbox).Merge(tickedBox)
		}
		return field.Merge(checkbox)
	case "array":
		return field.With("items", fieldRules(field.Get("items"), false))
	}
	return field
}

// choiceRules are those of a select or a group of radio buttons, whose anyOf only gives each option a title.
func choiceRules(field *value.Value, isRequired bool) *value.Value {
	var options, coerced []*value.Value
	for _, option := range field.Get("enum").Items() {
		if isRequired && value.Equal(option, value.Str("")) {
			continue
		}
		options = append(options, option)
		spelt, _ := value.ParseJSON(option.Str())
		if kind := spelt.Kind(); (kind == value.Number || kind == value.Bool) && spelt.String() == option.Str() {
			coerced = append(coerced, spelt)
		}
	}
	if options == nil {
		return value.Of(false)
	}
	return field.Without("type", "anyOf").With("enum", value.List(append(options, coerced...)...))
}

func textRules(field *value.Value, isRequired bool) *value.Value {
	whole := func(source string) *value.Value {
		if isRequired {
			return value.Str("^(?:" + source + ")$")
		}
		return value.Str("^(?:" + source + ")?$")
	}
	attribute, format := field.Get("pattern").Str(), field.Get("format").Str()
	field = field.Without("pattern")
	if isRequired && field.Get("minLength") == nil {
		field = field.With("minLength", value.Int(1))
	}
	switch source, isValid := pattern.FromHTML(attribute); {
	case strings.HasPrefix(format, "^"): // a time, a month, a week or a colour
		return field.Without("format").With("pattern", whole(format))
	case format == "date" && !isRequired:
		return field.Without("format").Merge(optionalDate)
	case format == "date":
		return field
	case attribute != "" && isValid:
		return field.With("type", textOrANumber).With("pattern", whole(source))
	}
	return field.With("type", anyScalar)
}
