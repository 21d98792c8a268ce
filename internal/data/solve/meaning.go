package solve

import (
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// meanings spells subschemas without what only describes, and with all that they refer to. Two that are
// spelt alike, under one draft, accept the same values.
type meanings struct {
	in      *schema.Schema
	results bool
	bared   map[*value.Value]*value.Value
}

func (m meanings) of(node *value.Value) *value.Value {
	own := m.bare(node)
	if !schema.HasRef(own) {
		return own
	}
	var targets []value.Member
	seen := map[string]bool{}
	var follow func(*value.Value)
	follow = func(from *value.Value) {
		schema.New(from).Walk(func(n *schema.Node) {
			ref := n.Get("$ref").Str()
			if n.Get("$dynamicRef") != nil && !seen["$dynamicRef"] { // it may lead anywhere
				seen["$dynamicRef"] = true
				targets = append(targets, value.Field("$dynamicRef", m.in.Root))
			}
			if ref != "" && !seen[ref] {
				seen[ref] = true
				target := m.bare(m.in.Resolve(ref))
				targets = append(targets, value.Field(ref, target))
				follow(target)
			}
		})
	}
	follow(own)
	return value.List(own, value.Obj(targets...))
}

func (m meanings) ofEach(nodes []*value.Value) *value.Value {
	var all []*value.Value
	for _, node := range nodes {
		all = append(all, m.of(node))
	}
	return value.List(all...)
}

func (m meanings) bare(node *value.Value) *value.Value {
	if m.bared[node] == nil {
		m.bared[node] = schema.RewritePart(node, func(node *value.Value) *value.Value {
			if m.results {
				node = opened(node)
			}
			return node.Without("description", "title", "$comment", "default", "examples", "deprecated", "$defs", "definitions")
		})
	}
	return m.bared[node]
}

// opened lets an object have further fields. Branches that differed only in refusing each other's
// fields then overlap, so oneOf becomes anyOf.
func opened(node *value.Value) *value.Value {
	for _, key := range []string{"additionalProperties", "unevaluatedProperties"} {
		if node.Get(key).IsFalse() {
			node = node.Without(key)
		}
	}
	if branches := node.Get("oneOf"); branches != nil && node.Get("anyOf") == nil {
		node = node.Without("oneOf").With("anyOf", branches)
	}
	if ref := node.Get("$ref").Str(); strings.Contains(ref, "/oneOf/") {
		node = node.With("$ref", value.Str(strings.ReplaceAll(ref, "/oneOf/", "/anyOf/")))
	}
	return node
}
