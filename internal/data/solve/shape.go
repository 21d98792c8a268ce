package solve

import (
	"math"
	"math/big"
	"slices"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// kinds is a set of JSON types, with numbers split so that "integer" is a subset.
type kinds uint8

const (
	texts kinds = 1 << iota
	integers
	fractions
	booleans
	objects
	arrays
	nulls

	numbers   = integers | fractions
	everyKind = texts | numbers | booleans | objects | arrays | nulls
)

var kindsByName = map[string]kinds{
	"string": texts, "integer": integers, "number": numbers, "boolean": booleans, "object": objects, "array": arrays, "null": nulls,
}

func kindsOf(types *value.Value) (set kinds) {
	for _, name := range types.Texts() {
		set |= kindsByName[name]
	}
	return set
}

// span is an inclusive range of counts.
type span struct{ least, most int }

func (s *span) atLeast(n int) { s.least = max(s.least, n) }
func (s *span) atMost(n int)  { s.most = min(s.most, n) }

// bound is one end of a range of numbers. A nil limit is no end.
type bound struct {
	limit *big.Rat
	open  bool
}

// tighten moves the bound inward: up for direction 1, down for -1.
func (b *bound) tighten(limit *big.Rat, open bool, direction int) {
	if limit == nil {
		return
	}
	if b.limit == nil || limit.Cmp(b.limit) == direction || limit.Cmp(b.limit) == 0 && open {
		*b = bound{limit, open}
	}
}

// itemRule is a goal for the items from one index up to, and not including, another.
type itemRule struct {
	from, to int
	goal     goal
}

// keyRule is a goal for one key's value.
type keyRule struct {
	key  string
	goal goal
}

// shape is what is known of the wanted value. Each group of fields matters only for its own type.
type shape struct {
	goals    []goal // all that were taken in, to confirm a value against
	kinds    kinds
	tags     schema.Tags
	listed   []*value.Value // if not nil, the value is one of these
	excluded []*value.Value

	low, high            bound
	multiples, offStride []*big.Rat

	length       span
	match, avoid []*pattern.Pattern
	formats      []string
	otherFormats []string // which the string does not have

	count            span
	items, someItems []itemRule
	unique, repeated bool

	size            span
	present, absent []string
	keys            []keyRule
	strays          []strayRule
	undeclared      []string // keys chosen to show that an object refuses unknown ones
}

func (sh shape) guard() guard { return guard{sh.kinds, sh.tags} }

func (sh shape) fresh() shape {
	sh.length.most, sh.count.most, sh.size.most = math.MaxInt, math.MaxInt, math.MaxInt
	return sh
}

// implies reports whether a goal that holds is the very schema that g wants to fail.
func (sh shape) implies(g goal) bool {
	return slices.ContainsFunc(sh.goals, func(held goal) bool {
		return held.holds && (held.node == g.node && held.in == g.in || sameMeaning(held, g, undescribed(held.node), undescribed(g.node)))
	})
}

func undescribed(node *value.Value) *value.Value {
	if node.Get("description") == nil {
		return node
	}
	return node.Without("description")
}

// withNeighbours are the keywords whose meaning depends on others beside them.
var withNeighbours = setOf([]string{
	"additionalProperties", "items", "additionalItems", "contains", "minContains", "maxContains", "if", "unevaluatedProperties", "unevaluatedItems",
	"$ref", "$dynamicRef",
})

func setOf(keys []string) map[string]bool {
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}

// impliesKeyword is implies for one keyword.
func (sh shape) impliesKeyword(g goal, name string) bool {
	return !withNeighbours[name] && slices.ContainsFunc(sh.goals, func(held goal) bool {
		return held.holds && held.in.Asserts(held.node, name) && sameMeaning(held, g, held.node.Get(name), g.node.Get(name))
	})
}

func sameMeaning(a, b goal, x, y *value.Value) bool {
	return (a.in.Draft == b.in.Draft || x.Kind() < value.Array) && value.Equal(x, y) && !schema.HasRef(x)
}

// confirm returns the first candidate that the validator says meets every
// goal. If none does, the answer is None only where no other value could.
func (sh shape) confirm(exhaustive bool, candidates ...*value.Value) (*value.Value, Answer) {
	v, answer := firstOf(candidates, func(v *value.Value) (*value.Value, Answer) {
		for _, g := range sh.goals {
			violations, err := g.in.ValidatePart(g.node, v)
			if err != nil {
				return nil, Undecided
			} else if (violations == nil) != g.holds {
				return nil, None
			}
		}
		return v, Found
	})
	if answer == None && !exhaustive {
		return nil, Undecided
	}
	return v, answer
}

func spellings(values []*value.Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, v.String())
	}
	return texts
}

func (s *solver) build(sh shape) (*value.Value, Answer) {
	if sh.listed != nil {
		// The validator scans an enum for each candidate, so long ones are thinned first.
		excluded := setOf(spellings(sh.excluded))
		return sh.confirm(true, slices.DeleteFunc(slices.Clone(sh.listed), func(v *value.Value) bool {
			return excluded[v.String()] || sh.kinds&kindsByName[v.Kind().String()] == 0
		})...)
	}
	// The author's own examples read best. Objects are built, to keep to declared keys.
	for _, g := range sh.goals {
		for _, example := range push(g.node.Get("examples").Items(), g.node.Get("default")) {
			if kind := example.Kind(); g.holds && kind > value.Null && kind < value.Array && sh.kinds&kindsByName[kind.String()] != 0 {
				if v, answer := sh.confirm(false, example); answer == Found {
					return v, Found
				}
			}
		}
	}
	return firstOf([]kinds{texts, integers, fractions, booleans, objects, arrays, nulls}, func(kind kinds) (*value.Value, Answer) {
		switch kind & sh.kinds {
		case texts:
			return sh.buildString()
		case integers, fractions:
			return sh.buildNumber(kind == integers)
		case booleans:
			return sh.confirm(true, value.True, value.False)
		case objects:
			return s.buildObject(sh)
		case arrays:
			return s.buildArray(sh)
		case nulls:
			return sh.confirm(true, value.Nil)
		}
		return nil, None
	})
}
