package schema

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Fault is a mistake that makes a schema unusable.
type Fault struct {
	Pos     value.Pos
	Message string
}

func (f *Fault) Error() string { return f.Message }

func faultAt(v *value.Value, format string, args ...any) *Fault {
	return &Fault{v.Pos(), fmt.Sprintf(format, args...)}
}

// FormFaults returns what the metaschema would refuse in n's own keywords. It
// is many times faster than the metaschema, and says what to write instead.
func (s *Schema) FormFaults(n *Node) []*Fault {
	if !isSchema(n.Value) {
		if _, isKeyword := keywords[n.Name]; isKeyword && n.IsProperty() {
			return []*Fault{faultAt(n.Value, "%q is inside \"properties\", so it names a parameter; move it out, beside \"properties\"", n.Name)}
		}
		return []*Fault{faultAt(n.Value, "a schema must be an object, not %s; write {\"type\": ...}", n.Kind().Noun())}
	}
	var faults []*Fault
	for _, m := range n.Members() {
		if k, known := keywords[m.Key]; known && k.since <= s.Draft {
			if wanted := s.wants(m.Key, k.form, m.Value); wanted != "" {
				faults = append(faults, faultAt(m.Value, "%q is %s; %s", m.Key, text.Brief(m.Value), wanted))
			}
		}
	}
	return faults
}

func isSchema(v *value.Value) bool { return v.Kind() == value.Object || v.Kind() == value.Bool }

// wants says what a keyword's value should be, or "" if v will do.
func (s *Schema) wants(name string, f form, v *value.Value) string {
	unless := func(fits bool, wanted string) string {
		if fits {
			return ""
		}
		return wanted
	}
	switch f {
	case aString:
		return unless(v.Kind() == value.String, "it must be a string")
	case aBool:
		return unless(v.Kind() == value.Bool, "it must be true or false")
	case aNumber:
		return unless(v.Kind() == value.Number || s.Draft == Draft4 && v.Kind() == value.Bool, "it must be a number")
	case aPositive:
		return unless(v.Float() > 0, "it must be a number above 0")
	case aCount:
		return unless(v.IsInteger() && v.Float() >= 0, "it must be a whole number, 0 or more")
	case aList:
		return unless(v.Kind() == value.Array, "it must be a list")
	case nameList:
		if v.Kind() == value.Bool {
			return "it must be a list of names, on the object that holds the parameters"
		}
		return unless(isNameList(v), "it must be a list of names, each once")
	case namesByName:
		return unless(allMembers(v, isNameList), "it must map each name to a list of names")
	case typeNames:
		return wantsTypes(v)
	case schemaList:
		return unless(len(v.Items()) > 0, "it must be a list of one or more schemas")
	case schemasByName:
		return unless(v.Kind() == value.Object, "it must be an object that maps names to schemas")
	case schemasOrNamesBy:
		return unless(allMembers(v, func(v *value.Value) bool { return v.Kind() != value.Array || isNameList(v) }),
			"it must map each name to a schema or a list of names")
	case schemaOrList:
		if v.Kind() == value.Array {
			return unless(s.Draft < Draft2020 && v.Len() > 0, `in JSON Schema 2020-12 it is one schema; use "prefixItems" for a tuple`)
		}
		fallthrough
	case aSchema:
		// Walk visits a list here, and reports it as a node. 2020-12 has no additionalItems.
		return unless(isSchema(v) || v.Kind() == value.Array || name == "additionalItems" && s.Draft == Draft2020, "it must be a schema")
	}
	return ""
}

func allMembers(v *value.Value, fits func(*value.Value) bool) bool {
	return v.Kind() == value.Object && !slices.ContainsFunc(v.Members(), func(m value.Member) bool { return !fits(m.Value) })
}

func isNameList(v *value.Value) bool {
	seen := make(map[string]bool, min(v.Len(), 8))
	for _, item := range v.Items() {
		if item.Kind() != value.String || seen[item.Str()] {
			return false
		}
		seen[item.Str()] = true
	}
	return v.Kind() == value.Array
}

var typeAliases = map[string]string{
	"int": "integer", "long": "integer", "float": "number", "double": "number", "bool": "boolean",
	"str": "string", "text": "string", "dict": "object", "map": "object", "list": "array",
}

// IntendedType returns the type that a misspelt name stands for, or "".
func IntendedType(name string) string {
	if alias, ok := typeAliases[strings.ToLower(name)]; ok {
		return alias
	} else if meansList(name) {
		return ""
	}
	return text.Closest(name, Types)
}

// meansList knows string[], strings, string|null and the like, which are near a type and mean another.
func meansList(name string) bool {
	return strings.HasSuffix(name, "s") || strings.ContainsFunc(name, func(r rune) bool { return strings.ContainsRune("[]<>?|*", r) })
}

func wantsTypes(v *value.Value) string {
	if slices.Contains(Types, v.Str()) {
		return ""
	}
	if v.Kind() == value.Null || slices.ContainsFunc(v.Items(), func(item *value.Value) bool { return !item.IsSet() }) {
		return `write "null" in quotes`
	}
	if v.Kind() != value.String && (!isNameList(v) || v.Len() == 0) {
		return "it must be a type name, or a list of different ones"
	}
	for _, name := range v.Texts() {
		if slices.Contains(Types, name) {
			continue
		}
		if intended := IntendedType(name); intended != "" {
			return fmt.Sprintf("did you mean %q?", intended)
		} else if meansList(name) {
			return `a list is "type": "array" with "items", and a choice is a list of types`
		}
		return text.Suggest(name, Types)
	}
	return ""
}

// PatternFaults returns n's patterns that ECMAScript cannot compile.
func PatternFaults(n *Node) []*Fault {
	var faults []*Fault
	check := func(source string, pos value.Pos) {
		if _, err := pattern.Compile(source); err != nil {
			faults = append(faults, &Fault{pos, fmt.Sprintf("the pattern %q does not compile: %v", text.Clip(source, 80), err)})
		}
	}
	if p := n.Get("pattern"); p.Kind() == value.String {
		check(p.Str(), p.Pos())
	}
	for _, m := range n.Get("patternProperties").Members() {
		check(m.Key, m.KeyPos)
	}
	return faults
}

// RefFault returns what is wrong with n's $ref, or nil.
func (s *Schema) RefFault(n *Node) *Fault {
	ref := n.Get("$ref")
	if ref.Kind() != value.String || s.HasNestedIDs() {
		return nil
	}
	target := s.Resolve(ref.Str())
	switch {
	case target == nil && !strings.HasPrefix(ref.Str(), "#"):
		return faultAt(ref, "$ref %s points outside the schema, where no agent can follow; copy its target into \"$defs\"", ref)
	case target == nil:
		var defined []string
		for _, holder := range []string{"$defs", "definitions"} {
			for _, name := range s.Root.Get(holder).Keys() {
				defined = append(defined, "#"+value.Path{holder, name}.Pointer())
			}
		}
		return faultAt(ref, "$ref %s points to nothing; %s", ref, text.Suggest(ref.Str(), defined))
	case !isSchema(target):
		return faultAt(ref, "$ref %s points to %s, not to a schema", ref, target.Kind().Noun())
	case s.reaches(target, n.Value, map[*value.Value]bool{}):
		return faultAt(ref, "$ref %s leads back to itself without going into a property or an item, so no value can be checked", ref)
	}
	return nil
}

// reaches reports whether checking a value against from checks that same value against goal.
func (s *Schema) reaches(from, goal *value.Value, seen map[*value.Value]bool) bool {
	if from == nil || from == goal || seen[from] {
		return from == goal
	}
	seen[from] = true
	found := false
	s.sameValueSteps(from, func(next *value.Value) { found = found || s.reaches(next, goal, seen) })
	return found
}

func (s *Schema) sameValueSteps(node *value.Value, visit func(*value.Value)) {
	if ref := node.Get("$ref"); ref != nil {
		visit(s.Resolve(ref.Str()))
	}
	(&Node{Value: node}).children(func(child *Node) {
		if child.InPlace() {
			visit(child.Value)
		}
	})
}

// maxExpanded bounds a schema's size with its references written out. The
// validator has no limit of its own, and a few references can double 40 times.
const maxExpanded = 100_000

// SizeFault reports a schema whose references make it too large to check.
func (s *Schema) SizeFault() *Fault {
	if !HasRef(s.Root) {
		return nil
	}
	sizes := map[*value.Value]int{}
	var size func(node *value.Value) int
	size = func(node *value.Value) int {
		if known, ok := sizes[node]; ok {
			return known
		}
		sizes[node] = 1 // a recursive model counts once
		total := 1
		for _, key := range []string{"$ref", "$dynamicRef"} {
			if ref := node.Get(key); ref != nil {
				total += size(s.Resolve(ref.Str()))
			}
		}
		// Branches all meet the same value; each part of it meets only a few of the other subschemas.
		largestPart := 0
		(&Node{Value: node}).children(func(child *Node) {
			if child.InPlace() {
				total = min(total+size(child.Value), maxExpanded+1)
			} else {
				largestPart = max(largestPart, size(child.Value))
			}
		})
		sizes[node] = min(total+largestPart, maxExpanded+1)
		return sizes[node]
	}
	if size(s.Root) > maxExpanded {
		return faultAt(s.Root, "its references expand to more than %s subschemas; use fewer", text.Number(maxExpanded))
	}
	return nil
}

// firstFault returns any fault of the whole document, or nil.
func (s *Schema) firstFault() *Fault {
	var faults []*Fault
	s.Walk(func(n *Node) {
		if faults == nil {
			faults = append(s.FormFaults(n), PatternFaults(n)...)
			if fault := s.RefFault(n); fault != nil {
				faults = append(faults, fault)
			}
		}
	})
	if faults != nil {
		return faults[0]
	}
	return s.SizeFault()
}
