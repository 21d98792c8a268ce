package declared

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// maxCost bounds the work of one call, in CEL's units: about one for each operation.
const maxCost = 2_000_000

// baseEnv is made on first use, so that a contract with no declared domain does not pay for it.
var baseEnv = sync.OnceValue(func() *cel.Env {
	options := []cel.EnvOption{cel.CrossTypeNumericComparisons(true), cel.OptionalTypes(), ext.Strings(), ext.Lists()}
	for _, f := range functions {
		options = append(options, f.declaration())
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		panic(err)
	}
	return env
})

// expression is compiled CEL.
type expression struct {
	text    string
	where   source.Location
	program cel.Program
	checked *cel.Ast
	watched func() watched
}

// snippet is an expression's text, and where it stands in the file.
type snippet struct {
	text string
	pos  value.Pos
}

// whole returns the expression that is all of v. Wrapping it in ${ } is harmless.
func whole(v *value.Value) snippet { return unwrapped(snippet{v.Text(), v.Pos()}) }

func unwrapped(s snippet) snippet {
	if parts, err := split(strings.TrimSpace(s.text)); err == nil && len(parts) == 1 && parts[0].isExpression {
		s.text = parts[0].text
	}
	s.text = strings.TrimSpace(s.text)
	return s
}

// at returns the place of the character at offset. In text that is folded or escaped, that is its start.
func (c *compiler) at(s snippet, offset int) value.Pos {
	start := max(int(s.pos)-1, 0)
	nearby := c.File.Text[start:min(start+len(s.text)+2000, len(c.File.Text))]
	if i := strings.Index(nearby, s.text); i >= 0 {
		runes := []rune(s.text)
		return s.pos + value.Pos(i+len(string(runes[:min(max(offset, 0), len(runes))])))
	}
	return s.pos
}

func (c *compiler) parse(s snippet) *cel.Ast {
	parsed, issues := baseEnv().Parse(s.text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		c.Add(c.at(s, first.Location.Column()), "%s, in %s%s", strings.TrimPrefix(text.Clip(first.Message, 90), "Syntax error: "), quoted(s.text), syntaxAdvice(s.text))
		return nil
	}
	return parsed
}

func quoted(expression string) string {
	return "`" + text.Clip(strings.Join(strings.Fields(expression), " "), 120) + "`"
}

// syntaxAdvice helps with the JavaScript habits that CEL does not share.
func syntaxAdvice(expression string) string {
	for _, habit := range [][2]string{
		{"===", "write == or !="}, {"!==", "write == or !="}, {".reduce(", foreignFunctions["reduce"]}, {"=>", "write list.map(x, x.price), with no arrow"},
		{"??", "write get(object, 'key', fallback)"}, {"?.", "write has(a.b), or get(a, 'b')"}, {" and ", "write &&"}, {" or ", "write ||"},
		{"${", "an expression needs no ${ } inside it"}, {" = ", "compare with =="},
	} {
		if strings.Contains(expression, habit[0]) {
			return "; " + habit[1]
		}
	}
	return ""
}

// compile returns nil after adding a problem.
func (c *compiler) compile(s snippet, scope *scope) *expression { return c.compileAs(s, scope, false) }

// condition compiles an expression that must be true or false. It is nil for an absent one.
func (c *compiler) condition(v *value.Value, scope *scope) *expression {
	if v == nil {
		return nil
	}
	return c.compileAs(whole(v), scope, true)
}

func (c *compiler) compileAs(s snippet, scope *scope, isTest bool) *expression {
	parsed := c.parse(s)
	if parsed == nil || !c.checkNames(s, parsed.NativeRep(), scope) {
		return nil
	}
	c.noteClues(parsed.NativeRep().Expr())
	rewrite(parsed.NativeRep(), scope)
	env := scope.env()
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		c.Add(c.at(s, first.Location.Column()), "%s, in %s", first.Message, quoted(s.text))
		return nil
	}
	if kind := checked.OutputType().Kind(); isTest && kind != types.BoolKind && kind != types.DynKind {
		c.Add(c.at(s, 0), "%s must be true or false, and is of type %s; compare it with something", quoted(s.text), checked.OutputType())
		return nil
	}
	program, err := env.Program(checked, cel.CostLimit(maxCost), cel.CostTracking(costs{}))
	if err != nil {
		c.Add(c.at(s, 0), "%v, in %s", err, quoted(s.text))
		return nil
	}
	e := &expression{text: s.text, where: c.File.Locate(c.at(s, 0)), program: program, checked: checked}
	e.watched = sync.OnceValue(func() watched { return watch(e, env) })
	c.description.IgnoresView = c.description.IgnoresView && !e.reads("view")
	return e
}

// rewrite makes CEL behave as JSON users expect: one kind of number, any two
// values comparable, maps in key order, and null for an input that was left out.
func rewrite(tree *ast.AST, scope *scope) {
	factory, lastID := ast.NewExprFactory(), ast.MaxID(tree)
	newID := func() int64 { lastID++; return lastID }
	wrap := func(function string, e ast.Expr) ast.Expr { return factory.NewCall(newID(), function, e) }
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.SelectKind:
			if s := e.AsSelect(); !s.IsTestOnly() && s.Operand().AsIdent() == "input" && slices.Contains(scope.optionalInputs(), s.FieldName()) {
				e.SetKindCase(factory.NewCall(e.ID(), orNull, s.Operand(), factory.NewLiteral(newID(), types.String(s.FieldName()))))
			}
		case ast.ComprehensionKind:
			if c := e.AsComprehension(); c.IterRange().Kind() != ast.ListKind {
				e.SetKindCase(factory.NewComprehension(e.ID(), wrap(inKeyOrder, c.IterRange()), c.IterVar(), c.AccuVar(), c.AccuInit(), c.LoopCondition(), c.LoopStep(), c.Result()))
			}
		case ast.CallKind:
			name, args := e.AsCall().FunctionName(), slices.Clone(e.AsCall().Args())
			// A macro's accumulator grows in place, which only CEL's own operators can do.
			if slices.ContainsFunc(args, func(arg ast.Expr) bool { return strings.HasPrefix(arg.AsIdent(), "@") }) {
				return
			}
			if standIn, ok := standIns[name]; ok {
				if e.AsCall().IsMemberFunction() {
					args = slices.Insert(args, 0, e.AsCall().Target())
				}
				e.SetKindCase(factory.NewCall(e.ID(), standIn, args...))
			} else if name == operators.Index && args[0].AsIdent() == "input" && len(scope.optionalInputs()) > 0 {
				e.SetKindCase(factory.NewCall(e.ID(), orNull, args...))
			} else if name == operators.Equals || name == operators.NotEquals || name == operators.Conditional || name == operators.In {
				args[len(args)-1], args[len(args)-2] = wrap("dyn", args[len(args)-1]), wrap("dyn", args[len(args)-2])
				e.SetKindCase(factory.NewCall(e.ID(), name, args...))
			}
		}
	}))
}

// fault is an error of the domain itself, found while it runs.
func (e *expression) fault(format string, args ...any) error {
	return fmt.Errorf("%s: %s, in %s", e.where, fmt.Sprintf(format, args...), quoted(e.text))
}

func (e *expression) evaluate(r *run) (ref.Val, error) {
	val, details, err := e.program.Eval(r)
	if cost := details.ActualCost(); cost != nil {
		r.cost += *cost + 1
	}
	if r.cost > maxCost {
		return nil, e.overCost()
	} else if err != nil {
		return nil, e.fault("%s", strings.ReplaceAll(err.Error(), "no such overload", "a value has the wrong type for this operation"))
	}
	if r.readings != nil {
		e.watched().read(r)
	}
	return val, nil
}

func (e *expression) value(r *run) (*value.Value, error) {
	val, err := e.evaluate(r)
	if err != nil {
		return nil, err
	}
	v, err := fromCEL(val)
	if err != nil {
		return nil, e.fault("%v", err)
	}
	// Values share their parts, so one that doubles at each step is cheap until it is written out.
	r.charge(v)
	if r.cost > maxCost {
		return nil, e.overCost()
	}
	return v, nil
}

func (e *expression) overCost() error {
	return e.fault("stopped at the cost limit of %s steps", text.Number(maxCost))
}

// holds is true for a nil expression, which stands for no condition.
func (e *expression) holds(r *run) (bool, error) {
	if e == nil {
		return true, nil
	}
	val, err := e.evaluate(r)
	if err == nil && val.Type() != types.BoolType {
		err = e.fault("expected true or false, not %s", typeName(val))
	}
	return val == types.True, err
}
