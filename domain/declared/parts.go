package declared

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/parser"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

func (m *model) Source() (*source.File, *value.Value) { return m.file, m.state }

func (m *model) Parts() []domain.Part {
	root := m.file.Root
	var parts partList
	parts.one(domain.NamePart, root, "name", asWritten)
	parts.one(domain.DescriptionPart, root, "description", plainProse)
	parts.one(domain.ClockPart, root, "now", asWritten)
	parts.each(domain.StatePart, m.state, asWritten)
	parts.each(domain.ViewPart, root.Get("view"), asWritten)
	parts.each(domain.PhasePart, root.Get("phases"), plainExpression)
	parts.each(domain.ConditionPart, root.Get("conditions"), plainExpression)
	parts.each(domain.InvariantPart, root.Get("invariants"), plainExpression)
	parts.each(domain.GuardPart, root.Get("guards"), plainSteps)
	parts.each(domain.RoutinePart, root.Get("routines"), plainSteps)
	for _, e := range root.Get("effects").Members() {
		parts.effect = e.Key
		parts.one(domain.DescriptionPart, e.Value, "description", plainProse)
		parts.each(domain.InputPart, e.Value.Get("inputs"), plainInput)
		parts.add(domain.StepsPart, "", plainSteps(e.Value.Get("steps")), e.Value.KeyPos("steps"))
		parts.add(domain.ResultPart, "", plainData(e.Value.Get("result").Or(defaultResult)), e.Value.KeyPos("result"))
		parts.each(domain.ViewPart, e.Value.Get("view"), plainData)
	}
	return parts.all
}

type partList struct {
	all    []domain.Part
	effect string
}

// respelling returns the one spelling of a value that several mean.
type respelling func(*value.Value) *value.Value

func (l *partList) add(kind domain.PartKind, name string, v *value.Value, pos value.Pos) {
	l.all = append(l.all, domain.Part{Kind: kind, Effect: l.effect, Name: name, Value: v, Pos: pos})
}

func (l *partList) one(kind domain.PartKind, holder *value.Value, key string, plain respelling) {
	if v := holder.Get(key); v != nil {
		l.add(kind, "", plain(v), holder.KeyPos(key))
	}
}

func (l *partList) each(kind domain.PartKind, section *value.Value, plain respelling) {
	for _, m := range section.Members() {
		l.add(kind, m.Key, plain(m.Value), m.KeyPos)
	}
}

func asWritten(v *value.Value) *value.Value { return v }

func textAt(text string, pos value.Pos) *value.Value {
	return new(value.Builder).Scalar(value.String, text, pos)
}

func plainProse(v *value.Value) *value.Value {
	return textAt(strings.Join(strings.Fields(v.Str()), " "), v.Pos())
}

func plainInput(v *value.Value) *value.Value {
	property, optional := inputSchema(v)
	if optional {
		return property.With("optional", value.True)
	}
	return property
}

func plainSteps(list *value.Value) *value.Value {
	var steps []*value.Value
	for _, node := range list.AsList() {
		var members []value.Member
		for _, m := range node.Members() {
			if !strings.HasPrefix(m.Key, "x-") {
				members = append(members, value.Field(m.Key, plainOperand(m)))
			}
		}
		step, _ := new(value.Builder).Object(members, node.Pos()) // the keys were distinct already
		steps = append(steps, step)
	}
	return value.List(steps...)
}

func plainOperand(m value.Member) *value.Value {
	switch m.Key {
	case "if", "require", "in", "id", "where":
		return plainExpression(m.Value)
	case "guard", "do", "remove":
		return value.List(m.Value.AsList()...)
	case "steps":
		return plainSteps(m.Value)
	}
	return plainData(m.Value)
}

func plainExpression(v *value.Value) *value.Value { return textAt(formatted(whole(v).text), v.Pos()) }

// plainData respells the expressions within data.
func plainData(data *value.Value) *value.Value {
	if data.Kind() == value.String {
		return plainText(data)
	}
	for _, m := range data.Members() {
		data = data.With(m.Key, plainData(m.Value))
	}
	for i, item := range data.Items() {
		data = data.Set(value.Path{strconv.Itoa(i)}, plainData(item))
	}
	return data
}

func plainText(v *value.Value) *value.Value {
	pieces, _ := split(v.Str()) // the domain has loaded
	var text strings.Builder
	for _, piece := range pieces {
		if piece.isExpression {
			piece.text = "${" + formatted(piece.text) + "}"
		}
		text.WriteString(piece.text)
	}
	return textAt(text.String(), v.Pos())
}

// formattingEnv keeps macros as they were written, which printing an expression needs.
var formattingEnv = sync.OnceValue(func() *cel.Env {
	env, _ := baseEnv().Extend(cel.EnableMacroCallTracking()) // the option cannot fail
	return env
})

// formatted prints an expression with CEL's own spacing and quotes, and no comments.
func formatted(expression string) string {
	parsed, issues := formattingEnv().Parse(expression)
	if issues.Err() != nil {
		return expression
	}
	tree := parsed.NativeRep()
	printed, err := parser.Unparse(tree.Expr(), tree.SourceInfo(), parser.WrapOnColumn(math.MaxInt32))
	if err != nil {
		return expression
	}
	return printed
}
