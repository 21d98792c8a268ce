package search

import (
	"math"
	"slices"
	"time"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

const (
	// Every whole number of a range this narrow is tried.
	narrowRange = 12
	mostFixed   = 24
	// mostExamples is how many values one slot takes from the cases.
	mostExamples = 3
	deepestSlot  = 5
)

// slotMaker chooses the values for one schema.
type slotMaker struct {
	schema *schema.Schema
	// limits are the domain's, and days those around each start's clock.
	limits, days []*value.Value
	// clues returns those for the argument at a path.
	clues func(value.Path) domain.Clues
}

func (m *slotMaker) slot(name string, node *value.Value, path value.Path, examples []*value.Value, depth int) *slot {
	s := &slot{name: name, schema: m.schema, node: node, accepted: map[string]bool{}}
	rules := value.EmptyObject
	for _, facet := range slices.Backward(m.schema.Facets(node)) {
		rules = rules.Merge(facet)
	}
	s.rules = rules
	if all := everyValue(rules); all != nil && path != nil {
		s.fixed, s.exhaustive = s.add(nil, len(all), all...), true
		return s
	}
	if depth < deepestSlot {
		m.fillInner(s, rules, path, examples, depth+1)
	}
	if path == nil {
		return s
	}
	s.fixed = s.add(nil, mostExamples, examples...)
	s.fixed = s.add(s.fixed, mostFixed, rules.Get("default"), rules.Get("examples").Index(0))
	types := rules.Get("type").Texts()
	s.isNumber = slices.Contains(types, "integer") || slices.Contains(types, "number")
	if s.properties == nil && s.item == nil && s.branches == nil {
		m.fillScalar(s, rules, m.clues(path))
	}
	if slices.Contains(types, "null") {
		s.fixed = s.add(s.fixed, mostFixed, value.Nil)
	}
	if s.fixed == nil || s.item != nil {
		least, _ := solve.Example(m.schema, node) // nil if there is none
		s.fixed = s.add(s.fixed, mostFixed, least)
	}
	return s
}

// everyValue returns all that a schema could allow, or nil if that is too many.
func everyValue(rules *value.Value) (all []*value.Value) {
	low, high := rangeOf(rules)
	isBounded := low.Kind() == value.Number && high.Kind() == value.Number
	switch kind := rules.Get("type").Str(); {
	case rules.Get("const") != nil:
		return []*value.Value{rules.Get("const")}
	case rules.Get("enum") != nil:
		return rules.Get("enum").Items()
	case kind == "boolean":
		return []*value.Value{value.False, value.True}
	case kind == "integer" && isBounded && high.Float()-low.Float() <= narrowRange:
		for n := low.Int(); n <= high.Int(); n++ {
			all = append(all, value.Int(n))
		}
	}
	return all
}

func (m *slotMaker) fillInner(s *slot, rules *value.Value, path value.Path, examples []*value.Value, depth int) {
	for _, p := range m.schema.Properties(s.node).Members() {
		var inner []*value.Value
		for _, example := range examples {
			inner = append(inner, example.Get(p.Key))
		}
		property := m.slot(p.Key, p.Value, path.To(p.Key), inner, depth)
		property.optional = !slices.ContainsFunc(m.schema.Facets(s.node), func(facet *value.Value) bool {
			return slices.Contains(facet.Get("required").Texts(), p.Key)
		})
		s.properties = append(s.properties, property)
	}
	if items := rules.Get("items"); items.Kind() == value.Object {
		var inner []*value.Value
		for _, example := range examples {
			inner = append(inner, example.Items()...)
		}
		s.item = m.slot(s.name, items, path, inner, depth)
	}
	for _, branch := range rules.Get("anyOf").Or(rules.Get("oneOf")).Items() {
		s.branches = append(s.branches, m.slot(s.name, branch, path, nil, depth+1))
	}
}

func (m *slotMaker) fillScalar(s *slot, rules *value.Value, clues domain.Clues) {
	for _, field := range clues.Fields {
		if name := stem(text.Words(field)); !slices.Contains(s.compared, name) {
			s.compared = append(s.compared, name)
		}
	}
	words := text.Words(s.name)
	soundsLikeID := isID(words) || len(words) > 1 && words[len(words)-1] == "number"
	s.clues, s.isNumberedID = clues.Values, s.isNumber && soundsLikeID
	if soundsLikeID || s.isNumber || s.compared != nil {
		for i := range words { // "afterClauseId" may be among the clauses, and "id" anywhere
			s.named = append(s.named, stem(words[i:]))
		}
		s.mostNamed = mostDrawn
	}
	if s.isNumber {
		s.mostNamed = min(s.mostNamed, mostExamples)
		s.fixed = s.add(s.fixed, mostFixed, m.numbers(rules, clues)...)
		return
	}
	s.fixed = s.add(s.fixed, mostFixed, clues.Values...)
	if rules.Get("format").Str() == "date" || slices.Contains(words, "date") || slices.Contains(words, "day") {
		s.fixed = s.add(s.fixed, mostFixed, m.days...)
	}
	if s.fixed == nil || s.named != nil || clues.Values != nil {
		s.fixed = s.add(s.fixed, mostFixed, value.Str("example"))
	}
	if s.compared != nil && !isID(words) { // perhaps the name of a new record, of which there can be two
		s.fixed = s.add(s.fixed, mostFixed, value.Str("other"))
	}
}

func (m *slotMaker) numbers(rules *value.Value, clues domain.Clues) []*value.Value {
	all := []*value.Value{value.Int(1), value.Int(2), value.Int(0), value.Int(-1)}
	for _, v := range clues.Values {
		all = append(all, around(v)...)
	}
	for _, bound := range boundsOf(rules) {
		all = append(all, around(bound.Value)...)
	}
	for _, limit := range m.limits {
		all = append(all, around(limit)...)
	}
	return all
}

func rangeOf(rules *value.Value) (low, high *value.Value) {
	return rules.Get("minimum").Or(rules.Get("exclusiveMinimum")), rules.Get("maximum").Or(rules.Get("exclusiveMaximum"))
}

func boundsOf(rules *value.Value) []value.Member {
	return rules.Pick("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum").Members()
}

// around returns a number, and the whole numbers on either side of it.
func around(v *value.Value) []*value.Value {
	if v.Kind() != value.Number {
		return nil
	}
	return []*value.Value{v, value.Float(math.Floor(v.Float()) + 1), value.Float(math.Ceil(v.Float()) - 1)}
}

// daysAround returns the day of a clock, the next and the one before.
func daysAround(now string) (days []*value.Value) {
	today, err := time.Parse(time.DateOnly, now[:min(len(now), len(time.DateOnly))])
	if err != nil {
		return nil
	}
	for _, offset := range []int{0, 1, -1} {
		days = append(days, value.Str(today.AddDate(0, 0, offset).Format(time.DateOnly)))
	}
	return days
}
