package schema

import (
	"slices"

	"toolpact/internal/data/value"
)

// mostBranches bounds the product of nested unions.
const mostBranches = 1000

// Branches returns, for each way through the unions of some node, the facets
// that then apply. It returns nil where there are too many.
func (s *Schema) Branches(nodes ...*value.Value) (branches [][]*value.Value) {
	var expand func(taken, pending []*value.Value)
	expand = func(taken, pending []*value.Value) {
		for ; len(pending) > 0 && len(branches) <= mostBranches; pending = pending[1:] {
			node := pending[0]
			if node.Kind() != value.Object || slices.Contains(taken, node) {
				continue
			}
			taken = append(slices.Clip(taken), node)
			pending = slices.Concat(pending, node.Get("allOf").Items(), []*value.Value{s.target(node), node.Get("then"), node.Get("else")})
			if options := node.Get("oneOf").Or(node.Get("anyOf")).Items(); options != nil {
				for _, option := range options {
					expand(taken, append([]*value.Value{option}, pending[1:]...))
				}
				return
			}
		}
		branches = append(branches, taken)
	}
	for _, node := range nodes {
		expand(nil, []*value.Value{node})
	}
	if len(branches) > mostBranches {
		return nil
	}
	return branches
}

func (s *Schema) target(node *value.Value) *value.Value {
	if ref := node.Get("$ref"); ref != nil {
		return s.Resolve(ref.Str())
	}
	return nil
}

// Tags are the values that a branch lists for its properties, and under "" for itself.
type Tags map[string][]*value.Value

// TagsOf returns the tags of facets that apply together.
func (s *Schema) TagsOf(facets ...*value.Value) Tags {
	tags := Tags{}
	for _, facet := range facets {
		for _, m := range append([]value.Member{{Value: facet}}, facet.Get("properties").Members()...) {
			for _, node := range []*value.Value{m.Value, s.target(m.Value)} {
				listed := node.Get("enum").Items()
				if constant := node.Get("const"); constant != nil {
					listed = []*value.Value{constant}
				}
				if listed != nil && (tags[m.Key] == nil || len(listed) < len(tags[m.Key])) {
					tags[m.Key] = listed
				}
			}
		}
	}
	return tags
}

// Exclude reports whether some tag tells the two branches apart.
func (t Tags) Exclude(other Tags) bool {
	for key, listed := range t {
		if other[key] != nil && !slices.ContainsFunc(listed, func(v *value.Value) bool { return value.Contains(other[key], v) }) {
			return true
		}
	}
	return false
}
