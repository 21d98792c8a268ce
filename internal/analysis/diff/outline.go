package diff

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
)

// outlineWalk compares what two schemas say of each parameter, through references and unions.
type outlineWalk struct {
	*toolDiff
	seen map[visit]bool
	gone map[value.Member]bool
	// refuses is set where some call fails, or may.
	refuses bool
	// refusedKeys are the parameters that a witness shows to be needed, or no longer allowed.
	refusedKeys map[string]bool
	// explained is set once a parameter was added or removed.
	explained bool
	// Within one branch of a union, only what the union as a whole hid is news.
	inBranch, skipNotes bool
	// inSecret is set within a value that the new schema marks as secret.
	inSecret bool
	// tags tell which branches the walk is in.
	tags []*value.Value
}

// visit is a pair of facet lists. A recursive model comes back to one that it has been at.
type visit struct {
	was, is            *value.Value
	oldCount, newCount int
}

func (w *outlineWalk) compare(path value.Path, was, is []*value.Value) {
	oldFacets, newFacets := w.old.Schema.Facets(was...), w.new.Schema.Facets(is...)
	at := visit{cmp.Or(oldFacets...), cmp.Or(newFacets...), len(oldFacets), len(newFacets)}
	if oldFacets == nil || newFacets == nil && w.refuses || w.seen[at] {
		return
	}
	w.seen[at] = true
	first := len(w.changes)
	w.compareFacets(path, oldFacets, newFacets)
	if len(oldFacets) > 1 {
		reworded := slices.ContainsFunc(w.changes[first:], func(c Change) bool { return c.Level == Review })
		w.compareBranches(path, was, is, reworded)
	}
}

// compareBranches holds each branch of a tagged union against those that can take its calls.
func (w *outlineWalk) compareBranches(path value.Path, was, is []*value.Value, reworded bool) {
	inBranch, skipNotes, outerTags := w.inBranch, w.skipNotes, w.tags
	defer func() { w.inBranch, w.skipNotes, w.tags = inBranch, skipNotes, outerTags }()
	newBranches := w.new.Schema.Branches(is...)
	newTags := make([]schema.Tags, len(newBranches))
	for i, branch := range newBranches {
		newTags[i] = w.new.Schema.TagsOf(branch...)
	}
	for _, branch := range w.old.Schema.Branches(was...) {
		tags := w.old.Schema.TagsOf(branch...)
		var heirs [][]*value.Value
		for i, other := range newBranches {
			if !tags.Exclude(newTags[i]) {
				heirs = append(heirs, other)
			}
		}
		if len(tags) > 0 && len(heirs) > 0 && len(heirs) < len(newBranches) {
			w.inBranch, w.skipNotes = true, skipNotes || reworded || len(heirs) > 1
			w.tags = append(slices.Clip(outerTags), value.From(tags))
			w.compareFacets(path, branch, slices.Concat(heirs...))
		}
	}
}

func (w *outlineWalk) compareNotes(name string, was, is []*value.Value) {
	for _, note := range []string{"description", "title", "default", "examples", "deprecated"} {
		w.wording(note+"-changed", "the "+note+" of "+name, said(was, note), said(is, note))
	}
}

func (w *outlineWalk) compareFacets(path value.Path, was, is []*value.Value) {
	defer func(outer bool) { w.inSecret = outer }(w.inSecret)
	w.inSecret = w.inSecret || secret.Marked(is)
	if secret.Marked(was) && !w.inSecret && !w.inBranch {
		w.explained = true
		c := w.add("secret-weakened", Review, value.Str(path.String()), nil,
			"%s is no longer marked as secret, so runs and reports will show it", cmp.Or(path.String(), "the input"))
		c.Weakened = true
	}
	if !w.skipNotes {
		w.compareNotes(cmp.Or(path.String(), "the input"), was, is)
	}
	oldProperties, newProperties := schema.PropertiesOf(was), schema.PropertiesOf(is)
	for _, key := range oldProperties.Keys() {
		if newProperties.Get(key) != nil {
			w.compare(path.To(key), below(was, "properties", key), below(is, "properties", key))
		} else if !schema.TakesUnlisted(is, key) {
			w.removed(path.To(key), value.Field(key, oldProperties.Get(key)))
		}
	}
	for _, m := range newProperties.Members() {
		if oldProperties.Get(m.Key) == nil && !w.inBranch && !w.mentions(path.To(m.Key)) {
			w.explained = true
			w.add("param-added", Safe, nil, m.Value, "the parameter %s is new", path.To(m.Key)).Wording = true
		}
	}
	w.compare(path.To("[]"), append(below(was, "prefixItems"), below(was, "items")...), append(below(is, "prefixItems"), below(is, "items")...))
	w.compare(path.To("*"), below(was, "additionalProperties"), below(is, "additionalProperties"))
}

// removed reports a parameter that is no longer listed. Where the schema is
// open no call is refused, but the page would silently ignore it.
func (w *outlineWalk) removed(path value.Path, property value.Member) {
	if w.gone[property] { // a definition that is used in several places
		return
	}
	w.gone[property], w.explained = true, true
	if w.mentions(path) {
		return
	}
	c := w.add(paramRemoved, Breaking, value.Str(path.String()), nil,
		"the parameter %s is no longer listed, so the page would ignore it", path)
	if w.inBranch {
		c.refine(w.tags...)
	}
}

// asInWitness spells "any item" and "any key" as a witness has them.
var asInWitness = strings.NewReplacer("[]", "[0]", "*", solve.FreshKey)

// mentions reports whether a witness already speaks of the parameter.
func (w *outlineWalk) mentions(path value.Path) bool {
	return w.refusedKeys[asInWitness.Replace(path.String())]
}

// noteRefusals keeps the parameters that violations are about, where it is the key that is at fault.
func (w *outlineWalk) noteRefusals(violations []schema.Violation) {
	for _, v := range violations {
		if v.Reason != schema.BadValue {
			w.refusedKeys[v.Path.String()] = true
		}
		w.noteRefusals(v.Causes)
	}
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
