package secret

import (
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// Declared reports whether a schema marks any value as secret.
func Declared(s *schema.Schema) (found bool) {
	s.Walk(func(n *schema.Node) { found = found || marks(n.Value) })
	return found
}

func marks(node *value.Value) bool {
	return node.Get("writeOnly").IsTrue() || node.Get("format").Str() == "password"
}

// Marked reports whether one of a value's subschemas makes it a secret.
func Marked(facets []*value.Value) bool { return slices.ContainsFunc(facets, marks) }

// Keys returns the names of a schema's secret properties.
func Keys(s *schema.Schema) (keys []string) {
	s.Walk(func(n *schema.Node) {
		if n.Keyword == "properties" && Marked(s.Facets(n.Value)) {
			keys = append(keys, n.Name)
		}
	})
	return keys
}

// Spot is a secret in a call's arguments. Path leads to it, or to the JSON text that holds it.
type Spot struct {
	Path  value.Path
	Value *value.Value
}

// Find returns the secrets in v: those that the schema marks, and those under one of keys where it lists no such key.
func Find(s *schema.Schema, keys []string, v *value.Value) []Spot {
	if v.Kind() == value.String && Declared(s) {
		return []Spot{{Value: v}} // nothing says which part of such text is the secret
	}
	return finder{s, keys}.within([]*value.Value{s.Root}, v, nil, false)
}

type finder struct {
	schema *schema.Schema
	keys   []string
}

func (f finder) within(nodes []*value.Value, v *value.Value, path value.Path, inSecret bool) (spots []Spot) {
	facets := f.schema.Facets(nodes...)
	inSecret = inSecret || Marked(facets)
	if inSecret && (v.Kind() == value.String || v.Kind() == value.Number) {
		return []Spot{{path, v}}
	} else if v.Kind() == value.String {
		return f.inText(v, path)
	}
	for i, item := range v.Items() {
		token := strconv.Itoa(i)
		spots = append(spots, f.within(schema.Below(facets, v, token), item, path.To(token), inSecret)...)
	}
	for _, m := range v.Members() {
		misplaced := slices.Contains(f.keys, m.Key) && schema.PropertiesOf(facets).Get(m.Key) == nil
		spots = append(spots, f.within(schema.Below(facets, v, m.Key), m.Value, path.To(m.Key), inSecret || misplaced)...)
	}
	return spots
}

// inText looks into text that spells an object with a secret's key. If it does not parse, all of it is the secret.
func (f finder) inText(v *value.Value, path value.Path) (spots []Spot) {
	namesKey := func(key string) bool {
		return strings.Contains(v.Str(), `"`+key+`"`) || strings.Contains(v.Str(), `"`+key+`\`) ||
			strings.Contains(v.Str(), `'`+key+`'`)
	}
	if !strings.Contains(v.Str(), "{") || !slices.ContainsFunc(f.keys, namesKey) {
		return nil
	}
	parsed, err := value.ParseJSON(v.Str())
	if err != nil {
		return []Spot{{path, v}}
	}
	for _, inner := range f.within(nil, parsed, nil, false) {
		if !strings.Contains(v.Str(), inner.Value.Text()) { // it is escaped, and could not be cut out
			return []Spot{{path, v}}
		}
		spots = append(spots, Spot{path, inner.Value})
	}
	return spots
}
