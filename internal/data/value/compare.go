package value

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// Equal reports whether a and b are the same JSON. Key order and the spelling
// of numbers do not count.
func Equal(a, b *Value) bool {
	if a == b {
		return true
	}
	if a.Kind() != b.Kind() || a.Len() != b.Len() {
		return false
	}
	switch a.kind {
	case Number:
		return a.text == b.text || CompareNumbers(a, b) == 0
	case Array:
		return slices.EqualFunc(a.kids.items, b.kids.items, Equal)
	case Object:
		for i, m := range a.kids.members {
			if !Equal(m.Value, b.getNear(i, m.Key)) {
				return false
			}
		}
		return true
	default:
		return a.text == b.text
	}
}

// getNear is Get for a key that is probably member i, as in two versions of one object.
func (v *Value) getNear(i int, key string) *Value {
	if members := v.Members(); i < len(members) && members[i].Key == key {
		return members[i].Value
	}
	return v.Get(key)
}

// CompareNumbers orders two numbers. It tells apart integers too large for a
// float64, which people use as ids.
func CompareNumbers(a, b *Value) int {
	x, y := a.Float(), b.Float()
	if x != y || math.Abs(x) < 1<<53 {
		return cmp.Compare(x, y)
	}
	return a.Rat().Cmp(b.Rat())
}

// Rat returns a number's exact value, and nil for any other kind.
func (v *Value) Rat() *big.Rat {
	if v.Kind() != Number {
		return nil
	}
	exact, _ := new(big.Rat).SetString(v.text)
	return exact
}

// Contains reports whether list holds a value equal to v.
func Contains(list []*Value, v *Value) bool {
	return slices.ContainsFunc(list, func(item *Value) bool { return Equal(item, v) })
}

// Change is one difference between two values. Old or New is absent where a
// key or an item was added or removed.
type Change struct {
	Path Path   `json:"path"`
	Old  *Value `json:"old,omitzero"`
	New  *Value `json:"new,omitzero"`
}

// Diff lists the smallest parts in which two values differ. Shared parts are
// not visited.
func Diff(before, after *Value) []Change { return appendChanges(nil, nil, before, after) }

func appendChanges(changes []Change, path Path, a, b *Value) []Change {
	visit := func(token string, a, b *Value) {
		if a != b {
			changes = appendChanges(changes, path.To(token), a, b)
		}
	}
	switch {
	case a == b:
	case a.Kind() == Object && b.Kind() == Object:
		for i, m := range a.kids.members {
			visit(m.Key, m.Value, b.getNear(i, m.Key))
		}
		for i, m := range b.kids.members {
			if a.getNear(i, m.Key) == nil {
				visit(m.Key, nil, m.Value)
			}
		}
	case a.Kind() == Array && b.Kind() == Array:
		for i := range max(a.Len(), b.Len()) {
			if x, y := a.Index(i), b.Index(i); x != y {
				visit(strconv.Itoa(i), x, y)
			}
		}
	case !Equal(a, b):
		changes = append(changes, Change{path, a, b})
	}
	return changes
}
