package declared

import (
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// scope is the names that an expression can use, innermost first.
type scope struct {
	outer *scope
	name  string
	// isPlace is set for the state and for records in it, which steps can change.
	isPlace bool
	// isVariable is set for a name that let or collect gave, and a later one assigns to.
	isVariable bool
	outline
	optional []string // the fields of "input" that a call may leave out

	declared *cel.Env
}

// outline is what is known of a value before anything runs.
type outline struct {
	// samples are such values in the starting state.
	samples []*value.Value
	// complete is set where the samples show every field that there can be.
	complete bool
}

// maxSamples is enough records to know a collection's fields.
const maxSamples = 200

func (o outline) field(name string) (inner outline) {
	for _, sample := range o.samples {
		if v := sample.Get(name); v != nil {
			inner.samples = append(inner.samples, v)
		}
	}
	return inner
}

func (o outline) element() (inner outline) {
	for _, sample := range o.samples {
		for i := 0; i < sample.Len() && len(inner.samples) < maxSamples; i++ {
			if members := sample.Members(); members != nil {
				inner.samples = append(inner.samples, members[i].Value)
			} else {
				inner.samples = append(inner.samples, sample.Index(i))
			}
		}
	}
	return inner
}

func (o outline) fields() []string {
	names := map[string]bool{}
	for _, sample := range o.samples {
		for _, m := range sample.Members() {
			names[m.Key] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (s *scope) with(name string, isPlace bool, o outline) *scope {
	return &scope{outer: s, name: name, isPlace: isPlace, outline: o}
}

func (s *scope) find(name string) *scope {
	for s != nil && s.name != name {
		s = s.outer
	}
	return s
}

func (s *scope) names() (names []string) {
	for ; s != nil; s = s.outer {
		names = append(names, s.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *scope) optionalInputs() []string {
	if input := s.find("input"); input != nil {
		return input.optional
	}
	return nil
}

func (s *scope) env() *cel.Env {
	if s.declared == nil {
		var variables []cel.EnvOption
		for _, name := range s.names() {
			variables = append(variables, cel.Variable(name, cel.DynType))
		}
		s.declared, _ = baseEnv().Extend(variables...) // the names are distinct identifiers
	}
	return s.declared
}

// celNames are the identifiers that CEL itself defines.
var celNames = strings.Fields("int uint double bool string bytes list map type null_type dyn optional lists strings")

var foreignFunctions = map[string]string{
	"includes": "write x in list, or text.contains(part)", "some": "write list.exists(x, test)", "every": "write list.all(x, test)",
	"toLowerCase": "write text.lowerAscii()", "toUpperCase": "write text.upperAscii()", "len": "write size(x)",
	"reduce": "write sum(list.map(x, number)), runningSum(list) or fromEntries(pairs)", "find": "use a find step", "push": "use an append step",
	"toFixed": "write round(x, digits)", "Number": "write double(text)", "parseFloat": "write double(text)", "parseInt": "write int(text)",
}

var foreignNames = map[string]string{"undefined": "write null", "Math": "round, abs, floor, ceil, min and max need no prefix", "Object": "keys, values and fromEntries need no prefix"}

// nameChecker finds misspelt names, fields and functions, with a suggestion for each.
type nameChecker struct {
	*compiler
	snippet
	tree  *ast.AST
	sound bool
}

func (c *compiler) checkNames(s snippet, tree *ast.AST, scope *scope) bool {
	k := nameChecker{c, s, tree, true}
	k.visit(tree.Expr(), scope)
	return k.sound
}

func (k *nameChecker) complain(e ast.Expr, format string, args ...any) {
	offsets, _ := k.tree.SourceInfo().GetOffsetRange(e.ID())
	k.Add(k.at(k.snippet, int(offsets.Start)), format, args...)
	k.sound = false
}

func (k *nameChecker) visit(e ast.Expr, scope *scope) outline {
	switch e.Kind() {
	case ast.IdentKind:
		if known := scope.find(e.AsIdent()); known != nil {
			return known.outline
		} else if e.AsIdent() == "now" {
			k.complain(e, `the domain has no clock; give it one with "now"`)
		} else if !slices.Contains(celNames, e.AsIdent()) {
			k.complain(e, "unknown name %q; %s", e.AsIdent(), scope.suggest(e.AsIdent()))
		}
	case ast.SelectKind:
		return k.field(e, scope)
	case ast.CallKind:
		return k.call(e, scope)
	case ast.ComprehensionKind:
		c := e.AsComprehension()
		over, item := k.visit(c.IterRange(), scope), outline{}
		if len(over.samples) > 0 && over.samples[0].Kind() == value.Array {
			item = over.element()
		}
		inner := scope.with(c.AccuVar(), false, outline{}).with(c.IterVar(), false, item)
		k.visit(c.AccuInit(), scope)
		k.visit(c.LoopStep(), inner)
		k.visit(c.Result(), inner)
	case ast.ListKind:
		for _, item := range e.AsList().Elements() {
			k.visit(item, scope)
		}
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			if key := entry.AsMapEntry().Key(); key.Kind() == ast.IdentKind && scope.find(key.AsIdent()) == nil {
				k.complain(key, "in an expression, a key needs quotes: '%s'", key.AsIdent())
			} else {
				k.visit(key, scope)
			}
			k.visit(entry.AsMapEntry().Value(), scope)
		}
	}
	return outline{}
}

func (s *scope) suggest(name string) string {
	if advice, ok := foreignNames[name]; ok {
		return advice
	}
	for _, holder := range []string{"input", "state"} {
		if known := s.find(holder); known != nil && slices.Contains(known.fields(), name) {
			return "did you mean " + holder + "." + name + "?"
		}
	}
	return text.Suggest(name, slices.DeleteFunc(s.names(), func(n string) bool { return n[0] == '@' })) + " (text needs quotes)"
}

func (k *nameChecker) field(e ast.Expr, scope *scope) outline {
	name, holder := e.AsSelect().FieldName(), k.visit(e.AsSelect().Operand(), scope)
	inner := holder.field(name)
	if inner.samples != nil {
		return inner
	}
	switch dashed := slices.IndexFunc(holder.fields(), func(field string) bool { return strings.HasPrefix(field, name+"-") }); {
	case holder.complete && dashed >= 0:
		k.complain(e, "a field with a dash is written ['%s']", holder.fields()[dashed])
	case holder.complete:
		k.complain(e, "%s has no field %q; %s", e.AsSelect().Operand().AsIdent(), name, text.Suggest(name, holder.fields()))
	case name == "length" && len(holder.samples) > 0 && holder.samples[0].Kind() != value.Object:
		k.complain(e, "there is no .length; write size(x)")
	case !e.AsSelect().IsTestOnly() && text.Closest(name, holder.fields()) != "":
		// Records may gain fields, so only a near miss is a mistake.
		k.complain(e, "no such record has a field %q; did you mean %q? If not, write ['%s']", name, text.Closest(name, holder.fields()), name)
	}
	return inner
}

func (k *nameChecker) call(e ast.Expr, scope *scope) outline {
	call := e.AsCall()
	name := call.FunctionName()
	if call.IsMemberFunction() {
		k.visit(call.Target(), scope)
	}
	var args []outline
	for _, arg := range call.Args() {
		args = append(args, k.visit(arg, scope))
	}
	switch known := baseEnv().Functions(); {
	case name == operators.Index:
		return args[0].element()
	case name == "values" && len(args) == 1:
		return outline{samples: []*value.Value{value.List(args[0].element().samples...)}}
	case known[name] != nil || call.IsMemberFunction() && known[call.Target().AsIdent()+"."+name] != nil:
	case foreignFunctions[name] != "":
		k.complain(e, "there is no function %s; %s", name, foreignFunctions[name])
	default:
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(n string) bool { return strings.ContainsAny(n, "@_.") })
		k.complain(e, "there is no function %s; %s", name, text.Suggest(name, append(names, "filter", "map", "exists", "all", "has")))
	}
	return outline{}
}
