package diff

import (
	"cmp"
	"slices"
)

// OrDefault returns the threshold that applies.
func (t Threshold) OrDefault() Threshold { return cmp.Or(t, "weakened") }

// LaxerThan reports whether t lets through a change that fails under other.
func (t Threshold) LaxerThan(other Threshold) bool {
	return slices.Index(Thresholds, string(t.OrDefault())) < slices.Index(Thresholds, string(other.OrDefault()))
}
