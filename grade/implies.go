package grade

import (
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Implies reports whether every value that fits m is known to fit other. It can unwind as Match does.
func (m *Matcher) Implies(other *Matcher) bool {
	if other == nil {
		return true
	}
	return m != nil && implies(m.Spec, other.Spec)
}

func fitsSpec(spec, v *value.Value) bool {
	return NewMatcher(spec, new(source.File).Problems()).Match(v)
}

// implies errs toward no: a check that only might be as strict counts as lost.
func implies(strict, lax *value.Value) bool {
	switch {
	case strict == nil:
		return false
	case value.Equal(strict, lax):
		return true
	case strict.Kind() < value.Array:
		return fitsSpec(lax, strict)
	case IsOperators(strict) && strict.Get("$eq") != nil:
		return fitsSpec(lax, strict.Get("$eq"))
	case IsOperators(strict) && strict.Get("$absent").IsTrue():
		return fitsSpec(lax, nil)
	case IsOperators(strict) && strict.Get("$in") != nil && all(strict.Get("$in").Items(), func(option *value.Value) bool { return implies(option, lax) }):
		return true
	case IsOperators(lax):
		return all(lax.Members(), func(op value.Member) bool { return impliesOperator(strict, op.Key, op.Value) })
	case IsOperators(strict) || strict.Kind() != lax.Kind():
		return false
	case lax.Kind() == value.Object:
		return all(lax.Members(), func(m value.Member) bool { return implies(strict.Get(m.Key), m.Value) })
	}
	for i, item := range lax.Items() {
		if !implies(strict.Index(i), item) {
			return false
		}
	}
	return strict.Len() == lax.Len()
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// typesImplied gives the type of any value that fits an operator.
var typesImplied = map[string]string{
	"$contains": "string", "$pattern": "string", "$gt": "number", "$gte": "number", "$lt": "number", "$lte": "number",
	"$some": "array", "$every": "array", "$unordered": "array",
}

// hasType reports whether whatever fits spec has the JSON type. Under "", any type will do.
func hasType(spec *value.Value, name string) bool {
	if !IsOperators(spec) {
		return name == "" || spec.HasType(name)
	}
	return slices.ContainsFunc(spec.Members(), func(op value.Member) bool {
		implied := typesImplied[op.Key]
		if op.Key == "$type" {
			implied = op.Value.Text()
		}
		return implied != "" && (name == "" || name == implied || name == "number" && implied == "integer")
	})
}

func impliesOperator(strict *value.Value, name string, operand *value.Value) bool {
	var own *value.Value
	if IsOperators(strict) {
		own = strict.Get(name)
	}
	if value.Equal(own, operand) {
		return true
	}
	itemImplies := func(item *value.Value) bool { return implies(item, operand) }
	items := strict.Get("$unordered").Or(strict)
	switch name {
	case "$any", "$absent":
		return (name == "$any" || operand.IsFalse()) && hasType(strict, "")
	case "$type":
		return hasType(strict, operand.Text())
	case "$contains":
		return own != nil && strings.Contains(own.Text(), operand.Text())
	case "$gt", "$gte", "$lt", "$lte":
		return impliesBound(strict, name, Bound(operand))
	case "$in":
		return slices.ContainsFunc(operand.Items(), func(option *value.Value) bool { return implies(strict, option) })
	case "$not":
		return own != nil && implies(operand, own)
	case "$some":
		return implies(own, operand) || slices.ContainsFunc(items.Items(), itemImplies)
	case "$every":
		return implies(own, operand) || items.Kind() == value.Array && all(items.Items(), itemImplies)
	case "$length":
		return implies(own, operand) || items.Kind() == value.Array && implies(value.Int(items.Len()), operand)
	case "$unordered":
		size := operand.Len()
		return items.Kind() == value.Array && items.Len() == size &&
			largestMatching(size, size, func(i, j int) bool { return implies(items.Index(i), operand.Index(j)) }) == size
	}
	return false
}

func impliesBound(strict *value.Value, name string, bound *value.Value) bool {
	exclusive := strings.TrimSuffix(name, "e")
	inward := orders[exclusive][0]
	for _, own := range []string{exclusive, exclusive + "e"} {
		if ownBound := Bound(strict.Get(own)); ownBound != nil && bound != nil {
			order := value.CompareNumbers(ownBound, bound)
			if order == inward || order == 0 && (own == exclusive || own == name) {
				return true
			}
		}
	}
	return false
}

// Pair pairs as many of some old things as it can with new ones, one to one.
// It returns each old one's partner, or -1.
func Pair(olds, news int, fits func(old, replacement int) bool) []int {
	m := newMatching(olds, news)
	for old := range olds {
		m.claim(old, fits, nil)
	}
	return m.left
}
