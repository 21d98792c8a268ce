package search

import (
	"math"

	"toolpact/internal/data/value"
)

// A value's hash is the sum of one number for each of its parts. So the order of keys does not count,
// and a step's change to the hash needs only the parts that the step changed, however large the state.

const prime = 0x100000001b3

func mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

func mixText(h uint64, text string) uint64 {
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * prime
	}
	return mix(h + 1)
}

// ownHash is of a value at a place, without what it holds.
func ownHash(place uint64, v *value.Value) uint64 {
	switch v.Kind() {
	case value.Absent:
		return 0
	case value.String:
		return mixText(place+1, v.Str())
	case value.Number:
		return mix(place ^ math.Float64bits(v.Float()))
	case value.Bool:
		if v.IsTrue() {
			return mix(place - 1)
		}
	}
	return mix(place + uint64(v.Kind()))
}

// hashChange returns the hash of is, less that of was.
func hashChange(place uint64, was, is *value.Value) uint64 {
	if was == is {
		return 0
	}
	change := ownHash(place, is) - ownHash(place, was)
	for i := range max(len(was.Items()), len(is.Items())) {
		change += hashChange(mix(place*prime+uint64(i)), was.Index(i), is.Index(i))
	}
	for _, m := range is.Members() {
		if old := was.Get(m.Key); old != m.Value {
			change += hashChange(mixText(place, m.Key), old, m.Value)
		}
	}
	for _, m := range was.Members() {
		if is.Get(m.Key) == nil {
			change += hashChange(mixText(place, m.Key), m.Value, nil)
		}
	}
	return change
}
