package solve

import (
	"cmp"
	"maps"
	"slices"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// splitter cuts the taker's schema into rules that together mean the same, so that each can break on its own.
// It leaves out those that the giver's schema, which the values come from, has too.
type splitter struct {
	giver, taker *schema.Schema
	held, asked  meanings
	// results is set where the giver is the new output schema, and the taker the old one.
	results bool
	known   *known
	visits  map[visit]int
	rules   []rule
}

func newSplitter(giver, taker *schema.Schema, results bool) *splitter {
	return &splitter{
		giver: giver, taker: taker, results: results,
		held:  meanings{giver, results, map[*value.Value]*value.Value{}},
		asked: meanings{taker, results, map[*value.Value]*value.Value{}},
		known: newKnown(), visits: map[visit]int{},
	}
}

// rule is one thing that the taker asks of one place.
type rule struct {
	at   place
	node *value.Value
	// held is what the giver says in its stead.
	held []*value.Value
	pos  value.Pos
	goal goal
	// repeats is set where a recursive model comes round again. A break found the first time is not told twice.
	repeats visit
	// unlisted marks a key that a closed object no longer lists, and dropped a field that a result no longer lists.
	unlisted, dropped bool
}

// visit is a subschema of the taker, held against one of the giver.
type visit struct{ asked, given *value.Value }

// mostVisits is how many uses of one definition are taken apart. A few references can double 40 times.
const mostVisits = 8

func (s *splitter) split(node *value.Value, at place) {
	f := s.facetsAt(at)
	if f.empty || node.Len() == 0 && !node.IsFalse() || s.isAmong(node, f.sure) {
		return
	}
	whole := rule{at: at, node: node, held: at.sure, pos: node.Pos()}
	v := visit{node, firstConcrete(f.possible)}
	s.visits[v]++
	switch {
	case slices.Contains(at.within, v):
		whole.repeats = v
		s.rules = append(s.rules, whole)
	case s.isOnlyNull(node, at):
		s.askStillGiven(at)
	case node.IsFalse() || f.possible == nil || s.visits[v] > mostVisits:
		s.rules = append(s.rules, whole)
	default:
		at.within = push(at.within, v)
		for _, m := range node.Members() {
			if s.taker.Asserts(node, m.Key) {
				s.splitKeyword(node, m, at, f)
			}
		}
	}
}

// firstConcrete returns the first subschema that does more than lead to others.
func firstConcrete(nodes []*value.Value) *value.Value {
	for _, node := range nodes {
		if node.Pick("$ref", "allOf", "anyOf", "oneOf").Len() == 0 || node.Get("properties") != nil {
			return node
		}
	}
	return cmp.Or(nodes...)
}

// isAmong reports whether one of the giver's subschemas says just what the taker's node does.
func (s *splitter) isAmong(node *value.Value, given []*value.Value) bool {
	if s.giver.Draft != s.taker.Draft && !schema.SameFromDraft7(node) {
		return false
	}
	return slices.ContainsFunc(given, func(other *value.Value) bool {
		return value.Equal(node, other) && !schema.HasRef(node) || value.Equal(s.asked.of(node), s.held.of(other))
	})
}

// together lists the keywords that mean something only beside each other, under the one that leads them.
var together = map[string][]string{"if": {"if", "then", "else"}, "contains": {"contains", "minContains", "maxContains"}}

func (s *splitter) splitKeyword(node *value.Value, m value.Member, at place, f facets) {
	switch m.Key {
	case "then", "else", "minContains", "maxContains":
	case "if", "contains":
		s.ask(node, at, f, func(n *value.Value) *value.Value { return n.Pick(together[m.Key]...) })
	case "$ref":
		if target := s.taker.Resolve(m.Value.Str()); target != nil {
			s.split(target, at)
		}
	case "allOf":
		for _, part := range m.Value.Items() {
			s.split(part, at)
		}
	case "anyOf", "oneOf":
		s.splitUnion(node, m, at, f)
	case "required":
		s.splitRequired(node, at.only(objects))
	case "properties":
		s.splitProperties(m.Value, at.only(objects))
	case "additionalProperties":
		s.splitOtherKeys(node, at.only(objects))
	case "prefixItems", "items", "additionalItems":
		if ofArray := s.facetsAt(at.only(arrays)); !ofArray.empty {
			for _, items := range itemRules(goal{s.taker, node, true}, m.Key) {
				s.split(items.goal.node, s.atItems(at, ofArray, items))
			}
		}
	case "patternProperties", "dependentRequired", "dependentSchemas", "dependencies":
		for _, key := range m.Value.Keys() {
			s.ask(node, at, f, func(n *value.Value) *value.Value { return keyword(m.Key, n.Get(m.Key).Pick(key)) })
		}
	case "unevaluatedProperties", "unevaluatedItems":
		if m.Key == "unevaluatedProperties" && s.leavesNoMoreKeys(node, f) {
			return
		}
		// It depends on all its neighbours, which have rules of their own.
		rest := value.Obj(value.Field("if", node.Without(m.Key)), value.Field("then", node))
		s.rules = append(s.rules, rule{at: at, node: rest, held: at.sure, pos: m.Value.Pos()})
	default:
		s.ask(node, at, f, func(n *value.Value) *value.Value { return n.Pick(m.Key) })
	}
}

func keyword(name string, operand *value.Value) *value.Value {
	return value.Obj(value.Field(name, operand))
}

// ask adds the rule that pick takes from the taker's node, unless it takes the same from the giver.
// It reports whether it added one.
func (s *splitter) ask(node *value.Value, at place, f facets, pick func(*value.Value) *value.Value) bool {
	r := rule{at: at, node: pick(node), pos: node.Pos()}
	lead := r.node.Keys()[0]
	for _, given := range f.sure {
		if asserted(s.giver, given, lead) != nil {
			r.held = append(r.held, pick(given))
		}
	}
	if s.isAmong(r.node, r.held) {
		return false
	}
	s.rules = append(s.rules, r)
	return true
}

func (s *splitter) splitUnion(node *value.Value, m value.Member, at place, f facets) {
	branches := m.Value.Items()
	guards := distinguish(s.taker, branches)
	if guards == nil || s.taker.Draft < schema.Draft7 { // which has no "if"
		if m.Key == "anyOf" && s.keepsTo(branches, f) {
			return
		}
		if s.ask(node, at, f, func(n *value.Value) *value.Value { return n.Pick(m.Key) }) && s.results {
			s.findDropped(branches, at)
		}
		return
	}
	s.rules = append(s.rules, rule{at: at, node: anyOfGuards(guards), pos: node.Pos()})
	for i, branch := range branches {
		s.split(branch, at.inBranch(guards[i]))
	}
}

// keepsTo reports whether the giver is one of the branches, or a union of some of them.
func (s *splitter) keepsTo(branches []*value.Value, f facets) bool {
	isNew := func(given *value.Value) bool {
		return !slices.ContainsFunc(branches, func(branch *value.Value) bool { return s.isAmong(branch, []*value.Value{given}) })
	}
	return slices.ContainsFunc(f.sure, func(given *value.Value) bool {
		own := asserted(s.giver, given, "anyOf").Or(asserted(s.giver, given, "oneOf")).Items()
		return !isNew(given) || own != nil && !slices.ContainsFunc(own, isNew)
	})
}

func (s *splitter) splitRequired(node *value.Value, at place) {
	f := s.facetsAt(at)
	given := map[string]bool{}
	for _, facet := range f.sure {
		maps.Copy(given, setOf(asserted(s.giver, facet, "required").Texts()))
	}
	for _, key := range node.Get("required").Texts() {
		hasOwnRule := node.Get("properties").Get(key) != nil && s.isDropped(f, key)
		if !f.empty && !given[key] && !hasOwnRule {
			s.rules = append(s.rules, requiring(key, at, node.Pos()))
		}
	}
}

func requiring(key string, at place, pos value.Pos) rule {
	return rule{at: at, node: keyword("required", value.List(value.Str(key))), pos: pos}
}

func (s *splitter) splitProperties(properties *value.Value, at place) {
	f := s.facetsAt(at)
	if f.empty {
		return
	}
	for _, p := range properties.Members() {
		if s.isDropped(f, p.Key) && !p.Value.IsFalse() {
			s.askStillListed(p.Key, at)
		} else {
			s.split(p.Value, s.atKey(at, f, p.Key))
		}
	}
}

// splitOtherKeys holds the keys that the taker does not list to its additionalProperties: those that the giver
// lists one by one, and then the rest.
func (s *splitter) splitOtherKeys(node *value.Value, at place) {
	f := s.facetsAt(at)
	if f.empty {
		return
	}
	rest, listed := node.Get("additionalProperties"), node.Get("properties").Keys()
	for _, key := range schema.PropertiesOf(f.possible).Keys() {
		if node.Get("properties").Get(key) != nil {
			continue
		}
		listed = append(listed, key)
		switch {
		case matchesPattern(goal{s.taker, node, true}, key):
		case rest.IsFalse():
			s.rules = append(s.rules, rule{at: s.atKey(at, f, key), node: rest, pos: node.Pos(), unlisted: true})
		default:
			s.split(rest, s.atKey(at, f, key))
		}
	}
	s.split(rest, s.atOtherKeys(at, f, listed, node.Get("patternProperties").Keys()))
}

// leavesNoMoreKeys reports whether each key that node leaves to unevaluatedProperties was left to the same by the giver.
func (s *splitter) leavesNoMoreKeys(node *value.Value, f facets) bool {
	const name = unevaluated
	listed := schema.PropertiesOf(conjuncts(s.taker, node))
	return slices.ContainsFunc(f.sure, func(given *value.Value) bool {
		rest := asserted(s.giver, given, name)
		if rest == nil || !s.isAmong(node.Get(name), []*value.Value{rest}) {
			return false
		}
		// What is the same on both sides takes the same keys.
		for _, keys := range [][]string{{"anyOf"}, {"oneOf"}, {"if", "then", "else"}, {"dependentSchemas"}, {"patternProperties"}} {
			if s.isAmong(node.Pick(keys...), []*value.Value{given.Pick(keys...)}) || s.branchesKeepKeys(given, node, keys[0]) {
				given = given.Without(keys...)
			}
		}
		return !slices.ContainsFunc(s.giver.Facets(given.Without(name)), func(facet *value.Value) bool {
			return takesUnlisted(facet) || facet.Get("properties").Without(listed.Keys()...).Len() > 0
		})
	})
}

// branchesKeepKeys reports whether each branch of the taker's union lists the keys of every branch of the giver's whose values it could take.
func (s *splitter) branchesKeepKeys(given, node *value.Value, union string) bool {
	if union != "anyOf" && union != "oneOf" || node.Get(union) == nil {
		return false
	}
	for _, old := range given.Get(union).Items() {
		facets, ofObjects := s.giver.Facets(old), s.giverGuard(old).and(guard{kinds: objects})
		if slices.ContainsFunc(facets, takesUnlisted) {
			return false
		}
		for _, branch := range node.Get(union).Items() {
			if !ofObjects.excludes(s.known.guard(goal{s.taker, branch, true})) &&
				schema.PropertiesOf(facets).Without(schema.PropertiesOf(conjuncts(s.taker, branch)).Keys()...).Len() > 0 {
				return false
			}
		}
	}
	return true
}

func takesUnlisted(facet *value.Value) bool {
	return facet.Pick("patternProperties", "additionalProperties", "$dynamicRef", unevaluated).Len() > 0
}

func matchesPattern(owner goal, key string) bool {
	defer pattern.Recover(new(error)) // the validator reports a pattern that runs away
	return slices.ContainsFunc(patternsOf(owner), func(p *pattern.Pattern) bool { return p.MatchString(key) })
}
