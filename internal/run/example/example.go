// Package example makes up arguments that fit what a case expects.
package example

import (
	"errors"
	"regexp"
	"slices"

	"toolpact/grade"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Args returns arguments that fit an expectation and, where they can, a tool's schema, which may be nil.
func Args(spec *value.Value, tool *schema.Schema) (*value.Value, error) {
	wanted := schema.New(schemaFor(spec).With("type", value.Str("object")))
	if tool != nil {
		if args, answer := solve.Example(tool, tool.Root, wanted); answer == solve.Found {
			return args, nil
		}
	}
	// Playing it will say what the schema has against these arguments.
	if args, answer := solve.Example(wanted, wanted.Root); answer == solve.Found {
		return args, nil
	}
	return nil, errors.New("no value was found that fits its arguments")
}

var (
	leadingFlags = text.Regexp(`^\(\?[a-z]+\)`)
	comparisons  = map[string]string{"$gt": "exclusiveMinimum", "$gte": "minimum", "$lt": "exclusiveMaximum", "$lte": "maximum"}
)

// schemaFor returns a schema whose values fit an expectation.
func schemaFor(spec *value.Value) *value.Value {
	var parts []value.Member
	switch {
	case grade.IsOperators(spec):
		var all []*value.Value
		for _, op := range spec.Members() {
			all = append(all, schemaForOperator(op.Key, op.Value))
		}
		return value.Obj(value.Field("allOf", value.List(all...)))
	case spec.Kind() == value.Object:
		var required []string
		for _, m := range spec.Members() {
			if m.Value.Get("$absent").IsTrue() {
				parts = append(parts, value.Field(m.Key, value.False))
			} else {
				parts, required = append(parts, value.Field(m.Key, schemaFor(m.Value))), append(required, m.Key)
			}
		}
		return typed("object", "properties", value.Obj(parts...)).With("required", value.Strings(required))
	case spec.Kind() == value.Array && spec.Len() > 0:
		size := value.Int(spec.Len())
		return typed("array", "prefixItems", schemasFor(spec)).With("minItems", size).With("maxItems", size)
	}
	return value.Obj(value.Field("const", spec))
}

func schemasFor(list *value.Value) *value.Value {
	items := slices.Clone(list.Items())
	for i, item := range items {
		items[i] = schemaFor(item)
	}
	return value.List(items...)
}

func typed(kind, keyword string, operand *value.Value) *value.Value {
	return value.Obj(value.Field("type", value.Str(kind)), value.Field(keyword, operand))
}

func schemaForOperator(name string, operand *value.Value) *value.Value {
	switch name {
	case "$eq":
		return value.Obj(value.Field("const", operand))
	case "$in":
		return value.Obj(value.Field("anyOf", schemasFor(operand).Append(value.False)))
	case "$not":
		return value.Obj(value.Field("not", schemaFor(operand)))
	case "$type":
		return value.Obj(value.Field("type", value.Str(operand.Text())))
	case "$pattern":
		return typed("string", "pattern", value.Str(leadingFlags().ReplaceAllString(operand.Str(), "")))
	case "$contains":
		return typed("string", "pattern", value.Str(regexp.QuoteMeta(operand.Text()))).With("examples", value.List(value.Str(operand.Text())))
	case "$some":
		return typed("array", "contains", schemaFor(operand))
	case "$every":
		return typed("array", "items", schemaFor(operand))
	case "$unordered":
		return schemaFor(operand)
	case "$length":
		lengths := schema.New(schemaFor(operand).With("type", value.Str("integer")).With("minimum", value.Int(0)))
		size, _ := solve.Example(lengths, lengths.Root)
		return typed("array", "minItems", size).With("maxItems", size)
	}
	if keyword, ok := comparisons[name]; ok {
		return typed("number", keyword, grade.Bound(operand))
	}
	return value.True
}
