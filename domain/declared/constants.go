package declared

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// constants are what the domain's tests name. Any input may come to stand in the state, and be held against them there.
type constants struct {
	domain.Clues
	sizes []int
}

// Constants returns what the tests hold the state against, and the numbers that they hold a size against.
func (m *model) Constants() (clues domain.Clues, sizes []int) {
	return m.constants.Clues, m.constants.sizes
}

// note takes a relation, and what it mentions.
func (c *constants) note(relation ast.Expr, m mentions) {
	if name := relation.AsCall().FunctionName(); name == operators.Index || name == "get" {
		return // a key is no limit
	}
	isOfSize := false
	ast.PostOrderVisit(relation, ast.NewExprVisitor(func(e ast.Expr) {
		isOfSize = isOfSize || e.Kind() == ast.CallKind && e.AsCall().FunctionName() == "size"
	}))
	for _, v := range m.Values {
		if isOfSize && v.IsInteger() && !slices.Contains(c.sizes, v.Int()) {
			c.sizes = append(c.sizes, v.Int())
		}
		if m.inputs == nil && !value.Contains(c.Values, v) {
			c.Values = append(c.Values, v)
		}
	}
	for _, field := range m.Fields {
		if m.inputs == nil && m.Values == nil && !slices.Contains(c.Fields, field) {
			c.Fields = append(c.Fields, field)
		}
	}
}
