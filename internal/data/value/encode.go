package value

import (
	"crypto/sha256"
	"encoding/hex"
	stdjson "encoding/json"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// AppendJSON appends v as compact JSON. An absent value is null.
func (v *Value) AppendJSON(out []byte) []byte {
	switch v.Kind() {
	case Absent:
		return append(out, "null"...)
	case String:
		return appendQuoted(out, v.text)
	case Array:
		out = append(out, '[')
		for i, item := range v.kids.items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.AppendJSON(out)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, m := range v.kids.members {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.Value.AppendJSON(append(appendQuoted(out, m.Key), ':'))
		}
		return append(out, '}')
	default:
		return append(out, v.text...)
	}
}

func appendQuoted(out []byte, s string) []byte {
	out, _ = jsontext.AppendQuote(out, s) // the only error is invalid UTF-8, which it has replaced
	return out
}

// String returns v as compact JSON.
func (v *Value) String() string { return string(v.AppendJSON(nil)) }

// Indented returns v as JSON laid out for reading.
func (v *Value) Indented() string {
	raw := jsontext.Value(v.AppendJSON(nil))
	_ = raw.Indent(jsontext.WithIndent("  ")) // AppendJSON writes valid JSON
	return string(raw)
}

// Digest returns the SHA-256 of v's canonical JSON (RFC 8785), in hexadecimal.
func (v *Value) Digest() string {
	raw := jsontext.Value(v.AppendJSON(nil))
	_ = raw.Canonicalize() // AppendJSON writes valid JSON
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:])
}

// MarshalJSONTo lets a Value be a field of a typed struct.
func (v *Value) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteValue(v.AppendJSON(enc.AvailableBuffer()))
}

// MarshalJSON is MarshalJSONTo for libraries that use encoding/json.
func (v *Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// UnmarshalJSON lets a Value be a field of a typed struct.
func (v *Value) UnmarshalJSON(data []byte) error {
	parsed, err := ParseJSON(string(data))
	if err == nil {
		*v = *parsed
	}
	return err
}

// From converts one of toolpact's own typed values. It panics on a type that
// JSON cannot hold, which is a mistake in the program.
func From[T any](typed T) *Value {
	data, err := json.Marshal(typed, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(fmt.Sprintf("value.From(%T): %v", typed, err))
	}
	return MustParse(string(data))
}

// To converts v to a typed value. Keys that T lacks are ignored.
func To[T any](v *Value) (T, error) {
	var typed T
	data := jsontext.Value(v.AppendJSON(nil))
	// Respelling 2.0 as 2 lets it fill an int.
	_ = data.Format(jsontext.CanonicalizeRawFloats(true)) // AppendJSON writes valid JSON
	err := json.Unmarshal(data, &typed)
	return typed, err
}

// Any returns v as the maps, slices and json.Numbers that schema validators take.
func (v *Value) Any() any {
	switch v.Kind() {
	case Bool:
		return v.IsTrue()
	case Number:
		return stdjson.Number(v.text)
	case String:
		return v.text
	case Array:
		items := make([]any, v.Len())
		for i, item := range v.kids.items {
			items[i] = item.Any()
		}
		return items
	case Object:
		members := make(map[string]any, v.Len())
		for _, m := range v.kids.members {
			members[m.Key] = m.Value.Any()
		}
		return members
	default:
		return nil
	}
}
