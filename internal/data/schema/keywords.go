package schema

import (
	"maps"
	"slices"
	"strings"

	"toolpact/internal/data/value"
)

// form is what a keyword's value must look like.
type form int

const (
	anything form = iota
	aString
	aBool
	aNumber
	aPositive
	aCount
	aList
	nameList
	namesByName
	typeNames
	aSchema
	schemaList
	schemasByName
	schemaOrList     // draft-07's items
	schemasOrNamesBy // draft-07's dependencies
)

// Draft is a version of JSON Schema, as its year or number orders it.
type Draft int

// The drafts. Draft2020 is assumed where a schema names none.
const (
	Draft4    Draft = 4
	Draft6    Draft = 6
	Draft7    Draft = 7
	Draft2019 Draft = 2019
	Draft2020 Draft = 2020
)

var drafts = map[string]Draft{
	"draft-04/schema": Draft4, "draft-06/schema": Draft6, "draft-07/schema": Draft7,
	"draft/2019-09/schema": Draft2019, "draft/2020-12/schema": Draft2020,
}

func draftOf(root *value.Value) (draft Draft, named bool) {
	_, name, _ := strings.Cut(root.Get("$schema").Str(), "://json-schema.org/")
	draft, named = drafts[strings.TrimSuffix(name, "#")]
	if named {
		return draft, true
	}
	return Draft2020, false
}

type keyword struct {
	form  form
	since Draft
	// inPlace subschemas apply to the value itself, not to a part of it.
	inPlace bool
	// note keywords describe and never refuse a value.
	note bool
}

var keywords = map[string]keyword{
	"$schema": {form: aString, note: true}, "$id": {form: aString, note: true}, "$comment": {form: aString, note: true},
	"$anchor": {form: aString, note: true}, "$dynamicAnchor": {form: aString, note: true}, "$vocabulary": {note: true},
	"$defs": {form: schemasByName, note: true}, "definitions": {form: schemasByName, note: true},
	"title": {form: aString, note: true}, "description": {form: aString, note: true},
	"default": {note: true}, "examples": {form: aList, note: true}, "deprecated": {form: aBool, note: true},
	"readOnly": {form: aBool, note: true}, "writeOnly": {form: aBool, note: true},
	"contentEncoding": {form: aString, note: true}, "contentMediaType": {form: aString, note: true},
	"contentSchema": {form: aSchema, note: true},

	"$ref": {form: aString}, "$dynamicRef": {form: aString, since: Draft2020},
	"type": {form: typeNames}, "enum": {form: aList}, "const": {since: Draft6},
	"minimum": {form: aNumber}, "maximum": {form: aNumber}, "multipleOf": {form: aPositive},
	"exclusiveMinimum": {form: aNumber}, "exclusiveMaximum": {form: aNumber},
	"minLength": {form: aCount}, "maxLength": {form: aCount}, "pattern": {form: aString}, "format": {form: aString},

	"items": {form: schemaOrList}, "prefixItems": {form: schemaList, since: Draft2020}, "additionalItems": {form: aSchema},
	"minItems": {form: aCount}, "maxItems": {form: aCount}, "uniqueItems": {form: aBool},
	"contains": {form: aSchema, since: Draft6}, "unevaluatedItems": {form: aSchema, since: Draft2019},
	"minContains": {form: aCount, since: Draft2019}, "maxContains": {form: aCount, since: Draft2019},

	"properties": {form: schemasByName}, "patternProperties": {form: schemasByName}, "additionalProperties": {form: aSchema},
	"required": {form: nameList}, "minProperties": {form: aCount}, "maxProperties": {form: aCount},
	"propertyNames": {form: aSchema, since: Draft6}, "unevaluatedProperties": {form: aSchema, since: Draft2019},
	"dependentRequired": {form: namesByName, since: Draft2019},
	"dependentSchemas":  {form: schemasByName, since: Draft2019, inPlace: true},
	"dependencies":      {form: schemasOrNamesBy, inPlace: true},

	"allOf": {form: schemaList, inPlace: true}, "anyOf": {form: schemaList, inPlace: true},
	"oneOf": {form: schemaList, inPlace: true}, "not": {form: aSchema, inPlace: true},
	"if":   {form: aSchema, since: Draft7, inPlace: true},
	"then": {form: aSchema, since: Draft7, inPlace: true}, "else": {form: aSchema, since: Draft7, inPlace: true},
}

// Types are the names that "type" takes.
var Types = []string{"string", "number", "integer", "boolean", "array", "object", "null"}

// Keywords returns every keyword of every supported draft, sorted.
func Keywords() []string { return slices.Sorted(maps.Keys(keywords)) }

// IsKeyword reports whether some draft has the keyword.
func IsKeyword(name string) bool {
	_, known := keywords[name]
	return known
}

// sameInDraft7 reports whether a valid 2020-12 schema uses only keywords that draft 7 reads alike.
func (s *Schema) sameInDraft7() bool {
	same := true
	s.Walk(func(n *Node) {
		for _, m := range n.Members() {
			isReference := strings.HasPrefix(m.Key, "$") && (m.Key != "$schema" || n.Parent != nil)
			same = same && !isReference && keywords[m.Key].since <= Draft7 && m.Key != "additionalItems" && !strings.HasPrefix(m.Key, "content")
		}
	})
	return same
}

// SameFromDraft7 reports whether node uses only keywords that mean the same from draft 7 on.
func SameFromDraft7(node *value.Value) bool { return New(node).sameInDraft7() }

// Asserts reports whether the keyword, as written in node, can refuse a value under s's draft.
func (s *Schema) Asserts(node *value.Value, name string) bool {
	k, known := keywords[name]
	if !known || k.note || k.since > s.Draft {
		return false
	}
	// Before 2019, a $ref replaces its neighbours.
	return s.Draft >= Draft2019 || name == "$ref" || node.Get("$ref") == nil
}
