// Package schema reads the JSON Schemas of tools: it walks them, finds their
// faults and validates arguments against them.
package schema

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/value"
)

// Schema is one schema document. It is safe for concurrent use.
type Schema struct {
	Root  *value.Value
	Draft Draft

	compiler  compiler
	indexOnce sync.Once
	pointers  map[*value.Value]value.Path
	named     map[string]*value.Value // by $id and by #anchor
	nestedIDs bool
}

// New returns the schema that root spells. The work of compiling is put off until it is needed.
func New(root *value.Value) *Schema {
	draft, _ := draftOf(root)
	return &Schema{Root: root, Draft: draft}
}

// Node is a schema or subschema, and the way to it.
type Node struct {
	*value.Value
	Parent  *Node
	Keyword string // the keyword of Parent that holds it
	Name    string // its key or index under Keyword, where that holds several
}

// Walk calls visit for the root and for every subschema as written, parents first.
func (s *Schema) Walk(visit func(*Node)) { walk(&Node{Value: s.Root}, visit) }

func walk(n *Node, visit func(*Node)) {
	visit(n)
	n.children(func(child *Node) { walk(child, visit) })
}

func (n *Node) children(visit func(*Node)) {
	for _, m := range n.Members() {
		if m.Value.Kind() < value.Array && m.Value.Kind() != value.Bool {
			continue
		}
		switch form := keywords[m.Key].form; {
		case form == aSchema, form == schemaOrList && m.Value.Kind() != value.Array:
			visit(&Node{m.Value, n, m.Key, ""})
		case form == schemaList, form == schemaOrList:
			for i, item := range m.Value.Items() {
				visit(&Node{item, n, m.Key, strconv.Itoa(i)})
			}
		case form == schemasByName, form == schemasOrNamesBy:
			for _, entry := range m.Value.Members() {
				if form == schemasByName || entry.Value.Kind() != value.Array {
					visit(&Node{entry.Value, n, m.Key, entry.Key})
				}
			}
		}
	}
}

// Rewrite returns the root with change applied to every subschema, innermost first.
func (s *Schema) Rewrite(change func(*value.Value) *value.Value) *value.Value {
	return rewrite(s.Root, change)
}

// RewritePart is Schema.Rewrite for one subschema.
func RewritePart(node *value.Value, change func(*value.Value) *value.Value) *value.Value {
	return rewrite(node, change)
}

func rewrite(node *value.Value, change func(*value.Value) *value.Value) *value.Value {
	if node.Kind() != value.Object {
		return node
	}
	groups := map[string][]value.Member{}
	(&Node{Value: node}).children(func(child *Node) {
		if rewritten := rewrite(child.Value, change); node.Get(child.Keyword) == child.Value {
			node = node.With(child.Keyword, rewritten)
		} else {
			groups[child.Keyword] = append(groups[child.Keyword], value.Field(child.Name, rewritten))
		}
	})
	for keyword, members := range groups {
		group := node.Get(keyword).Merge(value.Obj(members...))
		if node.Get(keyword).Kind() == value.Array {
			items := make([]*value.Value, len(members))
			for i, m := range members {
				items[i] = m.Value
			}
			group = value.List(items...)
		}
		node = node.With(keyword, group)
	}
	return change(node)
}

// InPlace reports whether n applies to the same value as its parent, as the branches of anyOf do.
func (n *Node) InPlace() bool { return keywords[n.Keyword].inPlace }

// IsProperty reports whether n describes a named parameter, at any depth.
func (n *Node) IsProperty() bool { return n.Keyword == "properties" }

// Param names the parameter that n is about, such as flights[].date. It is "" at the root.
func (n *Node) Param() string { return n.paramPath().String() }

func (n *Node) paramPath() value.Path {
	switch n.Keyword {
	case "":
		return nil
	case "properties", "$defs", "definitions":
		return n.Parent.paramPath().To(n.Name)
	case "items", "prefixItems":
		return n.Parent.paramPath().To("[]")
	}
	return n.Parent.paramPath()
}

// Depth counts the objects and arrays that hold n's value.
func (n *Node) Depth() int { return len(n.paramPath()) }

func (s *Schema) index() {
	s.indexOnce.Do(func() {
		s.pointers, s.named = map[*value.Value]value.Path{}, map[string]*value.Value{}
		s.Walk(func(n *Node) {
			for _, key := range []string{"$anchor", "$dynamicAnchor"} {
				if anchor := n.Get(key).Str(); anchor != "" {
					s.named["#"+anchor] = n.Value
				}
			}
			if id := strings.TrimSuffix(n.Get("$id").Str(), "#"); id != "" {
				s.named[id] = n.Value
				s.nestedIDs = s.nestedIDs || n.Parent != nil && id[0] != '#'
			}
		})
		s.indexPointers(s.Root, nil)
	})
}

// indexPointers covers every object, since a $ref may lead where no keyword does.
func (s *Schema) indexPointers(v *value.Value, path value.Path) {
	if v.Kind() == value.Object {
		s.pointers[v] = path
	}
	for _, m := range v.Members() {
		s.indexPointers(m.Value, path.To(m.Key))
	}
	for i, item := range v.Items() {
		s.indexPointers(item, path.To(strconv.Itoa(i)))
	}
}

// HasNestedIDs reports whether a subschema's $id changes what the references below it mean.
// Resolve does not follow that; the validator does.
func (s *Schema) HasNestedIDs() bool {
	s.index()
	return s.nestedIDs
}

// Resolve returns what a $ref names within this document, or nil.
func (s *Schema) Resolve(ref string) *value.Value {
	document, fragment, _ := strings.Cut(ref, "#")
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	base := s.Root
	if document != "" {
		s.index()
		base = s.named[document]
	}
	if base == nil || fragment == "" || fragment[0] == '/' {
		return base.At(value.ParsePointer(fragment)...)
	}
	s.index()
	return s.named["#"+fragment]
}

// Facets returns the given nodes and every subschema that may apply to the
// same value, through $ref and combinators. It leaves out "not".
func (s *Schema) Facets(nodes ...*value.Value) []*value.Value {
	var facets []*value.Value
	var add func(*value.Value)
	add = func(node *value.Value) {
		if node.Kind() != value.Object || slices.Contains(facets, node) {
			return
		}
		facets = append(facets, node)
		add(s.target(node))
		for _, m := range node.Members() {
			switch k := keywords[m.Key]; {
			case !k.inPlace || m.Key == "not":
			case k.form == schemaList || k.form == aSchema:
				for _, child := range m.Value.AsList() {
					add(child)
				}
			default:
				for _, entry := range m.Value.Members() {
					add(entry.Value)
				}
			}
		}
	}
	for _, node := range nodes {
		add(node)
	}
	return facets
}

// Properties returns the properties that any facet of nodes declares, each once.
func (s *Schema) Properties(nodes ...*value.Value) *value.Value {
	return PropertiesOf(s.Facets(nodes...))
}

// PropertiesOf is Properties for facets that are at hand.
func PropertiesOf(facets []*value.Value) (properties *value.Value) {
	for _, facet := range facets {
		if own := facet.Get("properties"); properties == nil {
			properties = own
		} else if own != nil {
			properties = properties.Merge(own.Without(properties.Keys()...))
		}
	}
	return properties
}

// TakesUnlisted reports whether the facets give a schema to a key that they do not list, as a map does.
func TakesUnlisted(facets []*value.Value, key string) bool {
	return slices.ContainsFunc(facets, func(facet *value.Value) bool {
		return facet.Get("additionalProperties").Len() > 0 || slices.ContainsFunc(facet.Get("patternProperties").Members(), func(m value.Member) bool {
			defer pattern.Recover(new(error)) // the validator reports a pattern that runs away
			p, err := pattern.Compile(m.Key)
			return err == nil && !m.Value.IsFalse() && p.MatchString(key)
		})
	})
}

// HasRef reports whether a reference occurs anywhere in v.
func HasRef(v *value.Value) bool {
	return slices.ContainsFunc(v.Items(), HasRef) || slices.ContainsFunc(v.Members(), func(m value.Member) bool {
		return m.Key == "$ref" || m.Key == "$dynamicRef" || m.Key == "$recursiveRef" || HasRef(m.Value)
	})
}
