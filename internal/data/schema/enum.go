package schema

import (
	"slices"

	"toolpact/internal/data/value"
)

// withDistinctEnums returns the root with no value twice in an enum. A repeat means nothing, and Chromium
// writes one for a <select> with two options of one value, but the older metaschemas refuse it.
func (s *Schema) withDistinctEnums() *value.Value {
	repeats := false
	s.Walk(func(n *Node) { repeats = repeats || DistinctEnum(n.Value) != n.Value })
	if !repeats {
		return s.Root
	}
	return s.Rewrite(DistinctEnum)
}

// DistinctEnum returns node with each value of its own enum once.
func DistinctEnum(node *value.Value) *value.Value {
	type likeness struct {
		text   string
		number float64
	}
	listed := node.Get("enum").Items()
	seen := map[likeness][]*value.Value{}
	distinct := slices.DeleteFunc(slices.Clone(listed), func(v *value.Value) bool {
		key := likeness{v.Str(), v.Float()}
		if value.Contains(seen[key], v) {
			return true
		}
		seen[key] = append(seen[key], v)
		return false
	})
	if len(distinct) == len(listed) {
		return node
	}
	return node.With("enum", value.List(distinct...))
}
