package schema

import "toolpact/internal/data/value"

// Below returns the subschemas that some facets give to one key or index of a container.
func Below(facets []*value.Value, container *value.Value, token string) (nodes []*value.Value) {
	for _, facet := range facets {
		node := facet.At("properties", token).Or(facet.Get("additionalProperties"))
		if container.Kind() == value.Array {
			node = facet.At("prefixItems", token).Or(facet.Get("items"))
		}
		if node.Kind() == value.Array { // a tuple of draft 7
			node = node.At(token)
		}
		if node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
