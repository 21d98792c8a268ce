package solve

import (
	"fmt"
	"math"
	"slices"

	"toolpact/internal/data/value"
)

func (s *solver) buildArray(sh shape) (*value.Value, Answer) {
	switch {
	case sh.count.least > sh.count.most || sh.unique && sh.repeated:
		return nil, None
	case len(sh.someItems) > 0:
		return s.placeItem(sh)
	case sh.count.least > longestBuilt:
		return nil, Undecided
	}
	var items []*value.Value
	for i := range sh.count.least {
		if !sh.unique && i > sh.lastDistinctIndex() || sh.repeated && i == 1 {
			items = append(items, items[i-1])
			continue
		}
		var goals []goal
		for _, rule := range sh.items {
			if rule.from <= i && i < rule.to {
				goals = append(goals, rule.goal)
			}
		}
		item, answer := s.solve(goals)
		if answer == Found && sh.unique && value.Contains(items, item) {
			item, answer = s.another(goals, item, items)
		}
		if answer != Found {
			return nil, answer
		}
		items = append(items, item)
	}
	if v, answer := sh.confirm(false, value.List(items...)); answer == Found || len(items) > 0 || sh.count.most == 0 {
		return v, answer
	}
	sh.count.atLeast(1)
	return onlyFound(s.buildArray(sh))
}

// another returns a value that meets the goals as like does, and is none of those taken.
// It proves nothing, since those were only one choice of many.
func (s *solver) another(goals []goal, like *value.Value, taken []*value.Value) (*value.Value, Answer) {
	numbered := []*value.Value{value.Str(fmt.Sprint(like.Str(), len(taken)+1)), value.Str(fmt.Sprint(len(taken) + 1)), value.Int(like.Int() + len(taken))}
	numbered = slices.DeleteFunc(numbered, func(v *value.Value) bool { return v.Kind() != like.Kind() || value.Contains(taken, v) })
	s.steps += len(taken) / 1000
	if v, answer := (shape{goals: goals}).confirm(false, numbered...); answer == Found {
		return v, Found
	}
	s.steps += len(taken) * len(taken) / 8 // each candidate is held against each of them
	return onlyFound(s.solve(push(goals, ask("enum", value.List(taken...), false))))
}

// onlyFound is for a search of a part of the possibilities, which can prove nothing.
func onlyFound(v *value.Value, answer Answer) (*value.Value, Answer) {
	if answer != Found {
		return nil, Undecided
	}
	return v, Found
}

// lastDistinctIndex is the index from which all items have the same rules.
func (sh shape) lastDistinctIndex() (last int) {
	for _, rule := range slices.Concat(sh.items, sh.someItems) {
		last = max(last, rule.from)
		if rule.to != math.MaxInt {
			last = max(last, rule.to)
		}
	}
	return last
}

// placeItem turns "some item" into "the item at this index", for each index that could differ.
func (s *solver) placeItem(sh shape) (*value.Value, Answer) {
	rule := sh.someItems[0]
	var indexes []int
	for i := rule.from; i < rule.to && i < sh.lastDistinctIndex()+len(sh.someItems); i++ {
		indexes = append(indexes, i)
	}
	return firstOf(indexes, func(i int) (*value.Value, Answer) {
		placed := sh
		placed.someItems, placed.items = sh.someItems[1:], push(sh.items, itemRule{i, i + 1, rule.goal})
		placed.count.atLeast(i + 1)
		return s.buildArray(placed)
	})
}
