package diff

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/schema"
	"toolpact/internal/solve"
	"toolpact/internal/value"
)

func (d *toolDiff) schemas() {
	was, is := d.old.Schema, d.new.Schema
	if value.Equal(was.Root, is.Root) {
		return
	}
	first := len(d.changes)
	oldRules, newRules := rulesOf(was), rulesOf(is)
	if !value.Equal(oldRules, newRules) {
		d.acceptance(oldRules, newRules)
	}
	breaks := len(d.changes) > first
	w := outlineWalk{toolDiff: d, seen: map[[2]*value.Value]bool{}}
	w.compare(nil, []*value.Value{was.Root}, []*value.Value{is.Root})
	if !breaks && !w.explained && !value.Equal(oldRules, newRules) {
		d.add("schema-compatible", Safe, oldRules, newRules, "the schema changed, and still accepts every call that it did").pos = is.Root.Pos()
	}
}

// rulesOf returns a schema without the keywords that only describe.
func rulesOf(s *schema.Schema) *value.Value {
	return s.Rewrite(func(node *value.Value) *value.Value {
		return node.Without("description", "title", "default", "examples", "$comment", "deprecated")
	})
}

// acceptance decides whether the new schema accepts every call that the old one did.
func (d *toolDiff) acceptance(oldRules, newRules *value.Value) {
	// Fresh copies, so that thousands of compiled schemas do not stay in memory.
	was, is := schema.New(d.old.Schema.Root), schema.New(d.new.Schema.Root)
	unknown := func(format string, args ...any) {
		d.add("schema-undecided", Unknown, oldRules, newRules, format, args...).pos = is.Root.Pos()
	}
	if err := is.Usable(); err != nil {
		unknown("the new schema cannot be checked: %v", err)
		return
	} else if err := was.Usable(); err != nil {
		unknown("the old schema cannot be checked: %v", err)
		return
	}
	calls, complete := solve.Counterexamples(was, is)
	var told []string
	for _, call := range calls {
		violations, _ := is.Validate(call) // the search has checked it
		violations = slices.DeleteFunc(violations, func(v schema.Violation) bool { return slices.Contains(told, v.String()) })
		if len(violations) == 0 {
			continue
		}
		for _, v := range violations {
			told = append(told, v.String())
		}
		kind, first := "schema-narrowed", violations[0]
		if strings.HasPrefix(first.Message, "is required") {
			kind = "param-required"
		} else if first.Message == "is not a known parameter" {
			if kind = "object-closed"; d.old.SchemaAt(first.Path) != nil {
				kind = "param-removed"
			}
		}
		c := d.add(kind, Breaking, oldRules, newRules, "now %s", schema.Explain(violations))
		c.Witness, c.pos = call, cmp.Or(d.new.SchemaAt(first.Path).Pos(), is.Root.Pos())
	}
	if calls == nil && !complete {
		unknown("the schema changed in a way that could be shown neither to break a call nor to be safe; review it, and accept it if it is")
	}
}

// outlineWalk compares what two schemas say of each parameter, through references and unions.
type outlineWalk struct {
	*toolDiff
	seen map[[2]*value.Value]bool
	// explained is set once a parameter was added or removed.
	explained bool
}

func (w *outlineWalk) compare(path value.Path, was, is []*value.Value) {
	oldFacets, newFacets := w.old.Schema.Facets(was...), w.new.Schema.Facets(is...)
	if len(oldFacets) == 0 || len(newFacets) == 0 {
		return
	}
	// A recursive model comes back to a pair that it has been at.
	visit := [2]*value.Value{oldFacets[0], newFacets[0]}
	if w.seen[visit] {
		return
	}
	w.seen[visit] = true
	name := cmp.Or(path.String(), "the input")
	for _, note := range []string{"description", "title", "default", "deprecated"} {
		w.wording(note+"-changed", "the "+note+" of "+name, said(oldFacets, note), said(newFacets, note))
	}
	oldProperties, newProperties := w.old.Schema.Properties(was...), w.new.Schema.Properties(is...)
	for _, key := range oldProperties.Keys() {
		if newProperties.Get(key) == nil {
			w.removed(path.To(key), newFacets)
		} else {
			w.compare(path.To(key), below(oldFacets, "properties", key), below(newFacets, "properties", key))
		}
	}
	for _, m := range newProperties.Members() {
		if oldProperties.Get(m.Key) == nil && !w.mentions(path.To(m.Key)) {
			w.explained = true
			w.add("param-added", Safe, nil, m.Value, "the parameter %s is new", path.To(m.Key)).Wording = true
		}
	}
	for _, keyword := range []string{"items", "prefixItems"} {
		w.compare(path.To("[]"), below(oldFacets, keyword), below(newFacets, keyword))
	}
	w.compare(path.To("*"), below(oldFacets, "additionalProperties"), below(newFacets, "additionalProperties"))
}

// removed reports a parameter that is no longer listed. Where the schema is
// open no call is refused, but the page would silently ignore it.
func (w *outlineWalk) removed(path value.Path, holders []*value.Value) {
	w.explained = true
	nowAMap := slices.ContainsFunc(holders, func(facet *value.Value) bool {
		return facet.Get("additionalProperties").Len() > 0 || facet.Get("patternProperties") != nil
	})
	if !nowAMap && !w.mentions(path) {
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
