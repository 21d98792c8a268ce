package declared

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// place is a spot in the state, such as state.cart[input.sku].quantity.
type place struct {
	text  string
	where source.Location
	root  string
	keys  []template
	// top is the field of the state that it lies in, where the text says so.
	top string
	outline
}

// tryPlace returns nil if s is an expression and no place.
func (c *compiler) tryPlace(s snippet, scope *scope) *place {
	parsed, issues := baseEnv().Parse(s.text)
	if issues.Err() != nil {
		return nil
	}
	tree := parsed.NativeRep()
	p := &place{text: s.text, where: c.File.Locate(c.at(s, 0))}
	var hops []ast.Expr
	e := tree.Expr()
	for e.Kind() == ast.SelectKind || e.Kind() == ast.CallKind && e.AsCall().FunctionName() == operators.Index {
		hops = append(hops, e)
		if e.Kind() == ast.SelectKind {
			e = e.AsSelect().Operand()
		} else {
			e = e.AsCall().Args()[0]
		}
	}
	root := scope.find(e.AsIdent())
	if root == nil || !root.isPlace {
		return nil
	}
	checker := nameChecker{c, s, tree, true}
	p.root, p.outline = root.name, checker.visit(tree.Expr(), scope)
	for _, hop := range slices.Backward(hops) {
		if hop.Kind() == ast.SelectKind {
			p.keys = append(p.keys, constant(value.Str(hop.AsSelect().FieldName())))
		} else if compute := c.keyTemplate(literalText(hop.AsCall().Args()[1]), s.pos, scope); compute != nil {
			p.keys = append(p.keys, compute)
		} else if key, err := parser.Unparse(hop.AsCall().Args()[1], tree.SourceInfo()); err != nil {
			c.Add(s.pos, "this key is too intricate for a place; give it a name with let")
		} else if checker.sound {
			p.keys = append(p.keys, c.compile(snippet{key, s.pos}, scope).value)
		}
	}
	if len(hops) > 0 && root.name == "state" {
		p.top = hops[len(hops)-1].AsSelect().FieldName()
	}
	return p
}

// literalText returns the text of a string literal, and "" for any other expression.
func literalText(e ast.Expr) string {
	literal, _ := e.AsLiteral().(types.String)
	return string(literal)
}

// target compiles a place that a step changes.
func (c *compiler) target(s snippet, scope *scope) *place {
	s = unwrapped(s)
	switch p := c.tryPlace(s, scope); {
	case p == nil && strings.Contains(s.text, "${"):
		c.Add(s.pos, "a place is an expression already, so it takes no ${ }; write a key as in state.orders[input.id]")
	case p == nil && slices.Contains(scope.find("state").fields(), s.text):
		c.Add(s.pos, "%s is no place in the state; did you mean state.%s?", quoted(s.text), s.text)
	case p == nil:
		c.Add(s.pos, "%s is no place in the state; start with state, or with a name that find or each gave to a part of it", quoted(s.text))
	case p.root == "state" && p.top == "":
		c.Add(s.pos, "name a field of the state, as in state.cart")
	case slices.Contains(c.reserved, p.top):
		c.Add(s.pos, "state.%s is kept by the approval actions, and no step may change it", p.top)
	default:
		return p
	}
	return nil
}

func (p *place) fault(format string, args ...any) error {
	return fmt.Errorf("%s: %s, in %s", p.where, fmt.Sprintf(format, args...), quoted(p.text))
}

// locate returns the place's path. All but its last step must exist, so that a
// wrong id cannot make half a record.
func (p *place) locate(r *run) (path value.Path, err error) {
	if b := r.lookup(p.root); b != nil {
		path = b.path
		if path == nil {
			return nil, p.fault("%s is no longer in the state", p.root)
		}
	}
	for _, next := range p.keys {
		key, err := next(r)
		switch holder := r.State.At(path...); {
		case err != nil:
			return nil, err
		case holder.Kind() < value.Array:
			return nil, p.fault("state.%s is %s, and has no parts", path, holder.Kind().Noun())
		case key.Kind() != value.String && key.Kind() != value.Number, holder.Kind() == value.Array && holder.At(key.Text()) == nil:
			return nil, p.fault("state.%s has no place %s", path, text.Brief(key))
		}
		path = path.To(key.Text())
	}
	return path, nil
}

// collection is what find and each go through: a place, whose records can then be changed, or any value.
type collection struct {
	*place
	computed *expression
}

func (c *compiler) collection(step *value.Value, scope *scope) (collection, outline) {
	if step.Get("in") == nil {
		c.Add(step.Pos(), `this step needs "in", the list or object to look in`)
		return collection{}, outline{}
	}
	if p := c.tryPlace(whole(step.Get("in")), scope); p != nil {
		return collection{place: p}, p.element()
	}
	return collection{computed: c.compile(whole(step.Get("in")), scope)}, outline{}
}

// entry is one record of a collection.
type entry struct {
	key    string
	record *value.Value
}

// open returns the collection's value and path. The path is nil outside the state.
func (c collection) open(r *run) (v *value.Value, path value.Path, err error) {
	var fault func(string, ...any) error
	if c.place == nil {
		v, err = c.computed.value(r)
		fault = c.computed.fault
	} else {
		path, err = c.locate(r)
		v, fault = r.State.At(path...), c.fault
	}
	if err == nil && v.Kind() < value.Array {
		err = fault("expected a list or an object, not %s", v.Kind().Noun())
	}
	return v, path, err
}

// entries returns a list's items in order, or an object's in key order.
func entries(v *value.Value) (all []entry) {
	for i, item := range v.Items() {
		all = append(all, entry{fmt.Sprint(i), item})
	}
	for _, m := range sorted(v.Members()) {
		all = append(all, entry{m.Key, m.Value})
	}
	return all
}

func (e entry) bind(r *run, name string, holder value.Path) *binding {
	if holder == nil {
		return r.bind(name, e.record, nil)
	}
	return r.bind(name, e.record, holder.To(e.key))
}
