package declared

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

var (
	orderings = []string{operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals}
	// relations are the functions that hold one value against another.
	relations = append([]string{
		operators.Equals, operators.NotEquals, operators.In, operators.Index, "get", "contains", "startsWith", "endsWith",
	}, orderings...)
)

// mentions are what a part of an expression names.
type mentions struct {
	inputs []string
	domain.Clues
}

func mentionsIn(trees ...ast.Expr) (m mentions) {
	visit := ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.SelectKind:
			if s := e.AsSelect(); s.Operand().AsIdent() == "input" {
				m.inputs = append(m.inputs, s.FieldName())
			} else {
				m.Fields = append(m.Fields, s.FieldName())
			}
		case ast.CallKind:
			call := e.AsCall()
			if call.FunctionName() == operators.Index && call.Args()[0].AsIdent() == "input" && call.Args()[1].Kind() == ast.LiteralKind {
				m.inputs = append(m.inputs, keyText(call.Args()[1].AsLiteral()))
			}
		case ast.LiteralKind:
			if v, err := fromCEL(e.AsLiteral()); err == nil && (v.Kind() == value.Number || v.Kind() == value.String) {
				m.Values = append(m.Values, v)
			}
		}
	})
	for _, tree := range trees {
		ast.PostOrderVisit(tree, visit)
	}
	return m
}

// noteClues keeps what an expression holds the inputs of the effect at hand against.
func (c *compiler) noteClues(tree ast.Expr) {
	ast.PostOrderVisit(tree, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.CallKind || !slices.Contains(relations, e.AsCall().FunctionName()) {
			return
		}
		m := mentionsIn(e)
		c.addClues(m)
		c.constants.note(e, m)
		if m.inputs != nil || !slices.Contains(orderings, e.AsCall().FunctionName()) {
			return
		}
		for _, v := range m.Values {
			if v.Kind() == value.Number && !value.Contains(c.description.Limits, v) {
				c.description.Limits = append(c.description.Limits, v)
			}
		}
	}))
}

// noteLookup keeps the collection in which a find step looks an input up.
func (c *compiler) noteLookup(find *value.Value) {
	id, idIssues := baseEnv().Parse(whole(find.Get("id")).text)
	in, inIssues := baseEnv().Parse(whole(find.Get("in")).text)
	if idIssues.Err() != nil || inIssues.Err() != nil {
		return // compiling them says why
	}
	if collection := in.NativeRep().Expr(); collection.Kind() == ast.SelectKind {
		m := mentionsIn(id.NativeRep().Expr())
		m.Fields = []string{collection.AsSelect().FieldName()}
		c.addClues(m)
	}
}

func (c *compiler) addClues(m mentions) {
	if c.clues == nil {
		return // no effect is at hand
	}
	for _, input := range m.inputs {
		known := c.clues[input]
		known.Fields = append(known.Fields, m.Fields...)
		known.Values = append(known.Values, m.Values...)
		c.clues[input] = known
	}
}

// reads reports whether the expression uses a name.
func (e *expression) reads(name string) (found bool) {
	ast.PostOrderVisit(e.checked.NativeRep().Expr(), ast.NewExprVisitor(func(part ast.Expr) {
		found = found || part.Kind() == ast.IdentKind && part.AsIdent() == name
	}))
	return found
}
