package search

import (
	"math"
	"slices"
	"strings"
	"time"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Edge values are too many to try in every state, or to combine.
const (
	// Every whole number of a range this wide is one.
	wideRange = 200
	// mostNamedEdges bounds those that one slot takes from constants, and those from the state.
	mostNamedEdges = 96
	// The far values lie beyond most limits, so that there is a refusal to bisect towards.
	farNumber, farDays, farLength = 1_000_000, 3650, 300
	longestText, longestList      = 100_000, 100
	// cent is how near a fraction comes to a limit.
	cent = 0.01
)

// constantSource is a domain that can tell what its tests hold the state, and any size, against.
type constantSource interface {
	Constants() (clues domain.Clues, sizes []int)
}

// edgeMaker chooses edge values.
type edgeMaker struct {
	domain.Clues
	sizes []int
}

func newEdgeMaker(d domain.Domain) *edgeMaker {
	m := &edgeMaker{}
	if source, ok := d.(constantSource); ok {
		m.Clues, m.sizes = source.Constants()
	}
	return m
}

// values returns those of a slot, in the state that f has read.
func (m *edgeMaker) values(s *slot, f *fields, now string) []*value.Value {
	switch {
	case s.exhaustive || s.properties != nil || s.branches != nil || s.rules == nil:
		return nil
	case s.item != nil:
		return s.add(nil, mostNamedEdges, m.lists(s)...)
	}
	var constants, stored []*value.Value
	for _, v := range slices.Concat(s.clues, m.Values) {
		constants = s.add(constants, mostNamedEdges, s.near(v)...)
	}
	stems := slices.Clone(s.compared)
	for _, field := range m.Fields {
		stems = append(stems, stem(text.Words(field)))
	}
	for _, name := range stems {
		for _, v := range f.byStem[name] {
			stored = s.add(stored, mostNamedEdges, s.near(v)...)
		}
	}
	var own []*value.Value
	switch {
	case s.isNumber:
		own = s.numberEdges()
	case slices.ContainsFunc(slices.Concat(s.fixed, constants), isDay):
		if today, ok := dayNumber(now[:min(len(now), len(time.DateOnly))]); ok {
			own = []*value.Value{day(today + farDays), day(today - farDays)}
		}
		fallthrough
	default:
		own = append(own, value.Str(" "))
		for _, n := range m.lengths(s.rules.Pick("minLength", "maxLength"), longestText, 0, farLength) {
			own = append(own, value.Str(strings.Repeat("x", n)))
		}
	}
	return s.add(nil, math.MaxInt, slices.Concat(constants, own, stored)...)
}

// lengths adds the bounds, and those around each size that is tested. The least come first, to keep a finding short.
func (m *edgeMaker) lengths(bounds *value.Value, most int, all ...int) []int {
	for _, bound := range bounds.Members() {
		all = append(all, bound.Value.Int())
	}
	for _, n := range m.sizes {
		all = append(all, n-1, n, n+1)
	}
	slices.Sort(all)
	return slices.DeleteFunc(all, func(n int) bool { return n < 0 || n > most })
}

func (m *edgeMaker) lists(s *slot) (lists []*value.Value) {
	items := s.item.values()
	if items == nil {
		return nil
	}
	for _, n := range m.lengths(s.rules.Pick("minItems", "maxItems"), longestList) {
		lists = append(lists, value.List(slices.Repeat(items, n/len(items)+1)[:n]...))
	}
	return lists
}

// near returns a value, with its neighbours if it is a number, a date or a time.
func (s *slot) near(v *value.Value) []*value.Value {
	if v.Kind() == value.Number {
		grain := s.grain(true)
		steps := inGrains(v.Float(), grain)
		return append(around(v), decimal((math.Floor(steps)+1)*grain), decimal((math.Ceil(steps)-1)*grain))
	}
	if n, ok := dayNumber(v.Str()); ok {
		return []*value.Value{v, day(n + 1), day(n - 1)}
	}
	for layout, unit := range timeLayouts {
		if t, err := time.Parse(layout, v.Str()); err == nil && t.Format(layout) == v.Str() {
			return []*value.Value{v, value.Str(t.Add(unit).Format(layout)), value.Str(t.Add(-unit).Format(layout))}
		}
	}
	return []*value.Value{v}
}

// timeLayouts holds the least step of each way to write a time. No text fits two.
var timeLayouts = map[string]time.Duration{
	time.RFC3339: time.Second, "2006-01-02T15:04:05": time.Second, time.TimeOnly: time.Second,
	"2006-01-02T15:04": time.Minute, "15:04": time.Minute,
}

func (s *slot) numberEdges() []*value.Value {
	grain := s.grain(true)
	all := []*value.Value{value.Float(0.5), value.Float(1.5), value.Float(grain), value.Float(0.001), value.Int(farNumber), value.Int(-farNumber)}
	for _, bound := range boundsOf(s.rules) {
		all = append(all, s.near(bound.Value)...)
	}
	low, high := rangeOf(s.rules)
	if low.Kind() != value.Number || high.Kind() != value.Number {
		return all
	}
	all = append(all, decimal(low.Float()/2+high.Float()/2))
	grain = s.grain(false)
	first := math.Ceil(inGrains(low.Float(), grain))
	if count := inGrains(high.Float(), grain) - first; count <= wideRange {
		for i := range int(max(count, 0)) + 1 {
			all = append(all, decimal((first+float64(i))*grain))
		}
	}
	return all
}
