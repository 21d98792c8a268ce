package solve

import (
	"cmp"
	"maps"
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// guard is what tells the branches of a union apart: a type, and for an object the values of its required keys.
type guard struct {
	kinds kinds
	tags  schema.Tags
}

var anyValue = guard{kinds: everyKind}

// guardOf returns a guard that every value of node meets.
func guardOf(s *schema.Schema, node *value.Value) guard {
	const unionsDeep = 2
	g := guard{kinds: kindsAllowed(s, node, unionsDeep), tags: schema.Tags{}}
	facets := conjuncts(s, node)
	for _, facet := range facets {
		for _, key := range asserted(s, facet, "required").Texts() {
			for _, owner := range facets {
				for _, property := range conjuncts(s, asserted(s, owner, "properties").Get(key)) {
					if listed := listedIn(s, property); listed != nil {
						g.tags[key] = listed
					}
				}
			}
		}
	}
	return g
}

// asserted returns a keyword's value, if it has any force there.
func asserted(s *schema.Schema, node *value.Value, keyword string) *value.Value {
	if v := node.Get(keyword); v != nil && s.Asserts(node, keyword) {
		return v
	}
	return nil
}

func listedIn(s *schema.Schema, node *value.Value) []*value.Value {
	if constant := asserted(s, node, "const"); constant != nil {
		return []*value.Value{constant}
	}
	return asserted(s, node, "enum").Items()
}

func kindsAllowed(s *schema.Schema, node *value.Value, unionsDeep int) kinds {
	allowed := everyKind
	for _, facet := range conjuncts(s, node) {
		if types := asserted(s, facet, "type"); types != nil {
			allowed &= kindsOf(types)
		}
		var ofListed, ofBranches kinds
		for _, v := range listedIn(s, facet) {
			ofListed |= kindsByName[v.Kind().String()]
		}
		if unionsDeep > 0 {
			for _, branch := range asserted(s, facet, "anyOf").Or(asserted(s, facet, "oneOf")).Items() {
				ofBranches |= kindsAllowed(s, branch, unionsDeep-1)
			}
		}
		allowed &= cmp.Or(ofListed, everyKind) & cmp.Or(ofBranches, everyKind)
	}
	return allowed
}

// conjuncts returns node and the subschemas that always apply with it.
func conjuncts(s *schema.Schema, node *value.Value) []*value.Value {
	return reach([]*value.Value{node}, func(from *value.Value) []*value.Value { return alwaysWith(s, from) })
}

func alwaysWith(s *schema.Schema, node *value.Value) []*value.Value {
	next := asserted(s, node, "allOf").Items()
	if ref := node.Get("$ref"); ref != nil {
		next = push(next, s.Resolve(ref.Str()))
	}
	return next
}

// reach returns the nodes, and all that next leads to from them, each once.
func reach(nodes []*value.Value, next func(*value.Value) []*value.Value) (reached []*value.Value) {
	for pending := nodes; len(pending) > 0; pending = pending[1:] {
		if node := pending[0]; node != nil && !slices.Contains(reached, node) {
			reached = append(reached, node)
			pending = push(pending, next(node)...)
		}
	}
	return reached
}

// excludes reports whether no value meets both guards.
func (g guard) excludes(other guard) bool {
	common := g.kinds & other.kinds
	return common == 0 || common == objects && g.tags.Exclude(other.tags)
}

// and returns a guard that every value meets which meets both.
func (g guard) and(other guard) guard {
	if len(other.tags) == 0 {
		return guard{g.kinds & other.kinds, g.tags}
	}
	tags := schema.Tags{}
	maps.Copy(tags, g.tags)
	maps.Copy(tags, other.tags)
	return guard{g.kinds & other.kinds, tags}
}

// schema spells the guard.
func (g guard) schema() *value.Value {
	var types []string
	for _, name := range schema.Types {
		isCovered := name == "integer" && g.kinds&numbers == numbers
		if g.kinds&kindsByName[name] == kindsByName[name] && !isCovered {
			types = append(types, name)
		}
	}
	node := value.Obj(value.Field("type", value.Strings(types)))
	for _, key := range slices.Sorted(maps.Keys(g.tags)) {
		node = node.With("required", value.Strings(append(node.Get("required").Texts(), key)))
		node = node.Set(value.Path{"properties", key, "enum"}, value.List(g.tags[key]...))
	}
	return node
}

// distinguish returns a guard for each branch such that no value meets two, or nil if it finds none.
// The guards use one tag at most, so that other listed values are not taken for tags.
func distinguish(s *schema.Schema, branches []*value.Value) []guard {
	var full []guard
	keys := map[string]bool{}
	for _, branch := range branches {
		g := guardOf(s, branch)
		if g.kinds == 0 {
			return nil
		}
		full = append(full, g)
		for key := range g.tags {
			keys[key] = true
		}
	}
	if guards := withTags(full); areDisjoint(guards) {
		return guards
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if guards := withTags(full, key); areDisjoint(guards) {
			return guards
		}
	}
	return nil
}

func withTags(full []guard, keys ...string) (guards []guard) {
	for _, g := range full {
		tags := maps.Clone(g.tags)
		maps.DeleteFunc(tags, func(key string, _ []*value.Value) bool { return !slices.Contains(keys, key) })
		guards = append(guards, guard{g.kinds, tags})
	}
	return guards
}

func areDisjoint(guards []guard) bool {
	for i, g := range guards {
		for _, other := range guards[:i] {
			if !g.excludes(other) {
				return false
			}
		}
	}
	return true
}

// anyOfGuards spells that a value meets one of the guards.
func anyOfGuards(guards []guard) *value.Value {
	var all guard
	var forms []*value.Value
	tagged := false
	for _, g := range guards {
		all.kinds |= g.kinds
		forms = append(forms, g.schema())
		tagged = tagged || len(g.tags) > 0
	}
	if !tagged {
		return all.schema()
	}
	return value.Obj(value.Field("anyOf", value.List(forms...)))
}
