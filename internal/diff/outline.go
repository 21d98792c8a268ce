package diff

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/schema"
	"toolpact/internal/value"
)

// outlineWalk compares what two schemas say of each parameter, through references and unions.
type outlineWalk struct {
	*toolDiff
	seen map[[2]*value.Value]bool
	// breaks is set if some call is known to fail, and explained once a parameter was added or removed.
	breaks, explained bool
}

func (w *outlineWalk) compare(path value.Path, was, is []*value.Value) {
	oldFacets, newFacets := w.old.Schema.Facets(was...), w.new.Schema.Facets(is...)
	if len(oldFacets) == 0 || len(newFacets) == 0 && w.breaks {
		return
	}
	// A recursive model comes back to a pair that it has been at.
	visit := [2]*value.Value{oldFacets[0], cmp.Or(newFacets...)}
	if w.seen[visit] {
		return
	}
	w.seen[visit] = true
	first := len(w.changes)
	w.compareFacets(path, oldFacets, newFacets)
	if len(w.changes) > first || w.breaks {
		return
	}
	// The union as a whole says the same, yet something may have moved between its branches.
	oldBranches, newBranches := branchesOf(oldFacets), branchesOf(newFacets)
	for _, facet := range oldFacets {
		if tag := tagOf(facet); tag != "" && newBranches[tag] != nil {
			w.compareFacets(path, slices.Concat(oldBranches[tag], oldBranches[""]), slices.Concat(newBranches[tag], newBranches[""]))
			delete(newBranches, tag)
		}
	}
}

func branchesOf(facets []*value.Value) map[string][]*value.Value {
	branches := map[string][]*value.Value{}
	for _, facet := range facets {
		branches[tagOf(facet)] = append(branches[tagOf(facet)], facet)
	}
	return branches
}

// tagOf returns the constant that tells a branch of a union from the others, or "".
func tagOf(facet *value.Value) string {
	for _, m := range append([]value.Member{{Value: facet}}, facet.Get("properties").Members()...) {
		if listed := m.Value.Get("enum"); listed.Len() == 1 {
			return m.Key + listed.Index(0).String()
		} else if constant := m.Value.Get("const"); constant != nil {
			return m.Key + constant.String()
		}
	}
	return ""
}

func (w *outlineWalk) compareFacets(path value.Path, was, is []*value.Value) {
	name := cmp.Or(path.String(), "the input")
	for _, note := range []string{"description", "title", "default", "examples", "deprecated"} {
		w.wording(note+"-changed", "the "+note+" of "+name, said(was, note), said(is, note))
	}
	oldProperties, newProperties := schema.PropertiesOf(was), schema.PropertiesOf(is)
	for _, key := range oldProperties.Keys() {
		if newProperties.Get(key) != nil {
			w.compare(path.To(key), below(was, "properties", key), below(is, "properties", key))
		} else if !schema.TakesUnlisted(is, key) {
			w.removed(path.To(key))
		}
	}
	for _, m := range newProperties.Members() {
		if oldProperties.Get(m.Key) == nil && !w.mentions(path.To(m.Key)) {
			w.explained = true
			w.add("param-added", Safe, nil, m.Value, "the parameter %s is new", path.To(m.Key)).Wording = true
		}
	}
	w.compare(path.To("[]"), append(below(was, "prefixItems"), below(was, "items")...), append(below(is, "prefixItems"), below(is, "items")...))
	w.compare(path.To("*"), below(was, "additionalProperties"), below(is, "additionalProperties"))
}

// removed reports a parameter that is no longer listed. Where the schema is
// open no call is refused, but the page would silently ignore it.
func (w *outlineWalk) removed(path value.Path) {
	w.explained = true
	if !w.mentions(path) {
		w.add("param-removed", Breaking, value.Str(path.String()), nil, "the parameter %s is no longer listed, so the page would ignore it", path)
	}
}

// mentions reports whether a witness already speaks of the parameter.
func (w *outlineWalk) mentions(path value.Path) bool {
	return slices.ContainsFunc(w.changes, func(c Change) bool {
		return c.Witness != nil && strings.Contains(c.Message, " "+strings.ReplaceAll(path.String(), "[]", "[0]")+" is ")
	})
}

// said returns what the facets give for a keyword: the one value, or a list of the different ones.
func said(facets []*value.Value, keyword string) *value.Value {
	var values []*value.Value
	for _, facet := range facets {
		if v := facet.Get(keyword); v != nil && !value.Contains(values, v) {
			values = append(values, v)
		}
	}
	switch len(values) {
	case 0:
		return nil
	case 1:
		return values[0]
	}
	slices.SortFunc(values, func(a, b *value.Value) int { return strings.Compare(a.String(), b.String()) })
	return value.List(values...)
}

func below(facets []*value.Value, path ...string) (nodes []*value.Value) {
	for _, facet := range facets {
		nodes = append(nodes, facet.At(path...).AsList()...)
	}
	return nodes
}
