// Package secret keeps passwords and the like out of runs files and reports.
package secret

import (
	"slices"
	"strings"

	"toolpact/internal/data/value"
)

// Hidden stands in for a secret that was not kept.
const Hidden = "[secret]"

// Lost stands in for a secret on which the run's verdict depends.
const Lost = "[secret that the verdict depends on]"

// Naming says what is written in place of a secret. It may leave one as it is.
type Naming func(secret *value.Value) *value.Value

func hidden(*value.Value) *value.Value { return value.Str(Hidden) }

// IsHidden reports whether v stands in for a secret.
func IsHidden(v *value.Value) bool { return v.Str() == Hidden || v.Str() == Lost }

// HasHiddenPart reports whether v is text from which a secret was taken.
func HasHiddenPart(v *value.Value) bool {
	return strings.Contains(v.Str(), Hidden) || strings.Contains(v.Str(), Lost)
}

// Set is some secrets, to take out of whatever repeats them.
type Set []*value.Value

// Add returns the set with v in it.
func (s Set) Add(v *value.Value) Set {
	if v.Text() == "" || IsHidden(v) || value.Contains(s, v) {
		return s
	}
	return append(s, v)
}

// ShortestInProse is the length from which a secret is looked for inside other text.
// A shorter one would match by chance, and is hidden only where it is quoted whole.
const ShortestInProse = 4

// Text returns a message without the secrets, whole or cut short.
func (s Set) Text(message string) string { return s.textAs(message, hidden) }

func (s Set) textAs(message string, as Naming) string {
	longestFirst := slices.SortedFunc(slices.Values(s), func(a, b *value.Value) int { return len(b.Text()) - len(a.Text()) })
	for _, secret := range longestFirst {
		name := as(secret)
		if name == secret {
			continue
		}
		quoted := value.Str(secret.Text()).String()
		message = strings.ReplaceAll(message, quoted, name.String())
		for _, spelling := range []string{secret.Text(), quoted[1 : len(quoted)-1]} {
			if len(spelling) >= ShortestInProse {
				message = hideClipped(strings.ReplaceAll(message, spelling, name.Str()), spelling)
			}
		}
	}
	return message
}

// hideClipped hides the start of a secret where a message was cut in the middle of it.
func hideClipped(message, secret string) string {
	pieces := strings.Split(message, "…")
	for i, piece := range pieces[:len(pieces)-1] {
		for size := min(len(secret), len(piece)); size >= ShortestInProse; size-- {
			if before, found := strings.CutSuffix(piece, secret[:size]); found {
				pieces[i] = before + Hidden
				break
			}
		}
	}
	return strings.Join(pieces, "…")
}

// Value returns v without the secrets.
func (s Set) Value(v *value.Value) *value.Value { return s.ValueAs(v, hidden) }

// ValueAs returns v with a name in place of each secret.
func (s Set) ValueAs(v *value.Value, as Naming) *value.Value {
	if len(s) == 0 {
		return v
	}
	return value.MapScalars(v, func(scalar *value.Value) *value.Value {
		if len(scalar.Text()) >= ShortestInProse && value.Contains(s, scalar) {
			return as(scalar)
		}
		if named := s.textAs(scalar.Str(), as); named != scalar.Str() {
			return value.Str(named)
		}
		return scalar
	})
}
