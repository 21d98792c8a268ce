// Package secret keeps passwords and the like out of runs files and reports.
package secret

import (
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// Hidden stands in for a secret that was not kept.
const Hidden = "[secret]"

// IsHidden reports whether v stands in for a secret.
func IsHidden(v *value.Value) bool { return v.Str() == Hidden }

// Declared reports whether a schema marks any value as secret.
func Declared(s *schema.Schema) (found bool) {
	s.Walk(func(n *schema.Node) { found = found || marks(n.Value) })
	return found
}

func marks(node *value.Value) bool {
	return node.Get("writeOnly").IsTrue() || node.Get("format").Str() == "password"
}

// Paths returns the places in v that the schema marks as secret.
func Paths(s *schema.Schema, v *value.Value) (paths []value.Path) {
	var walk func(nodes []*value.Value, v *value.Value, path value.Path, inSecret bool)
	walk = func(nodes []*value.Value, v *value.Value, path value.Path, inSecret bool) {
		facets := s.Facets(nodes...)
		inSecret = inSecret || slices.ContainsFunc(facets, marks)
		if inSecret && (v.Kind() == value.String || v.Kind() == value.Number) {
			paths = append(paths, path)
		}
		for i, item := range v.Items() {
			walk(schema.Below(facets, v, strconv.Itoa(i)), item, path.To(strconv.Itoa(i)), inSecret)
		}
		for _, m := range v.Members() {
			walk(schema.Below(facets, v, m.Key), m.Value, path.To(m.Key), inSecret)
		}
	}
	walk([]*value.Value{s.Root}, v, nil, false)
	return paths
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

// shortestInProse is the length from which a secret is looked for inside other text.
// A shorter one would match by chance, and is hidden only where it is quoted whole.
const shortestInProse = 4

// Text returns a message without the secrets, whole or cut short.
func (s Set) Text(message string) string {
	longestFirst := slices.SortedFunc(slices.Values(s), func(a, b *value.Value) int { return len(b.Text()) - len(a.Text()) })
	for _, secret := range longestFirst {
		quoted := value.Str(secret.Text()).String()
		message = strings.ReplaceAll(message, quoted, `"`+Hidden+`"`)
		for _, spelling := range []string{secret.Text(), quoted[1 : len(quoted)-1]} {
			if len(spelling) >= shortestInProse {
				message = hideClipped(strings.ReplaceAll(message, spelling, Hidden), spelling)
			}
		}
	}
	return message
}

// hideClipped hides the start of a secret where a message was cut in the middle of it.
func hideClipped(message, secret string) string {
	pieces := strings.Split(message, "…")
	for i, piece := range pieces[:len(pieces)-1] {
		for size := min(len(secret), len(piece)); size >= shortestInProse; size-- {
			if before, found := strings.CutSuffix(piece, secret[:size]); found {
				pieces[i] = before + Hidden
				break
			}
		}
	}
	return strings.Join(pieces, "…")
}

// Value returns v without the secrets.
func (s Set) Value(v *value.Value) *value.Value {
	if len(s) == 0 {
		return v
	}
	return value.MapScalars(v, func(scalar *value.Value) *value.Value {
		if len(scalar.Text()) >= shortestInProse && value.Contains(s, scalar) {
			return value.Str(Hidden)
		}
		if hidden := s.Text(scalar.Str()); hidden != scalar.Str() {
			return value.Str(hidden)
		}
		return scalar
	})
}
