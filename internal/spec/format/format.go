// Package format checks toolpact's own files against their schemas, and words what is wrong.
package format

import (
	"fmt"
	"strings"
	"sync"

	"github.com/xeipuuv/gojsonschema"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/schemas"
)

// Format is one of toolpact's file formats.
type Format struct {
	load func() (*gojsonschema.Schema, *schema.Schema)
}

// The formats.
var (
	Config = Named("config")
	Cases  = Named("cases")
	Domain = Named("domain")
)

// Named returns the format of schemas/NAME.json.
func Named(name string) Format {
	return Format{sync.OnceValues(func() (*gojsonschema.Schema, *schema.Schema) {
		data, err := schemas.FS.ReadFile(name + ".json")
		if err != nil {
			panic(err)
		}
		root := value.MustParse(string(data))
		compiled, err := gojsonschema.NewSchema(gojsonschema.NewRawLoader(root.Any()))
		if err != nil {
			panic(err)
		}
		return compiled, schema.New(root)
	})}
}

// Check returns every way in which f departs from the format.
func (format Format) Check(f *source.File) error {
	if err := f.CheckVersion(); err != nil {
		return err
	}
	compiled, described := format.load()
	result, err := compiled.Validate(gojsonschema.NewRawLoader(f.Root.Any()))
	if err != nil {
		return f.Problem(0, "%v", err)
	}
	problems := f.Problems()
	for _, fault := range result.Errors() {
		path := strings.Split(fault.Context().String("\x00"), "\x00")[1:]
		got, wanted, subject := f.Root.At(path...), describe(described, f.Root, path), "the file"
		if len(path) > 0 {
			subject = value.Path(path[subjectStart(f.Root, path):]).String()
		}
		known := wanted.Get("properties").Without("$schema").Keys()
		switch key := fmt.Sprint(fault.Details()["property"]); fault.Type() {
		case "condition_then": // its causes are reported
		case "additional_property_not_allowed":
			problems.Add(got.KeyPos(key), "unknown key %q; %s", key, text.Suggest(key, known))
		case "required":
			if text.Closest(key, got.Without(known...).Keys()) == "" { // else it is there, misspelt
				problems.Add(got.Pos(), "%s lacks the key %q", subject, key)
			}
		case "enum":
			problems.Add(got.Pos(), "%s is %s; %s", subject, text.Brief(got), text.Suggest(got.Text(), wanted.Get("enum").Texts()))
		case "invalid_type":
			problems.Add(got.Pos(), "%s must be of type %s, not %s", subject, strings.Join(wanted.Get("type").Texts(), " or "), got.Kind())
		case "pattern":
			problems.Add(got.Pos(), "%s is %s; write it like %s", subject, text.Brief(got), strings.Join(wanted.Get("examples").Texts(), " or "))
		case "string_gte", "array_min_items", "array_min_properties":
			problems.Add(got.Pos(), "%s must not be empty", subject)
		default:
			problems.Add(got.Pos(), "%s is %s: %s", subject, text.Brief(got), strings.ToLower(fault.Description()))
		}
	}
	return problems.Err()
}

// subjectStart keeps the end of a path: two tokens, or more to start at a key.
func subjectStart(document *value.Value, path value.Path) int {
	start := max(len(path)-2, 0)
	for start > 0 && document.At(path[:start]...).Kind() == value.Array {
		start--
	}
	return start
}

// describe returns the subschema for the value that path leads to in document.
func describe(s *schema.Schema, document *value.Value, path value.Path) *value.Value {
	node := s.Root
	for _, token := range path {
		if document.Kind() == value.Array {
			node = node.Get("items")
		} else {
			node = node.Get("properties").Get(token).Or(node.Get("additionalProperties"))
		}
		document = document.At(token)
		for _, facet := range s.Facets(node) {
			if facet.Get("$ref") == nil && (node.Get("$ref") != nil || facet.Get("properties") != nil && document.Kind() == value.Object) {
				node = facet
			}
		}
	}
	return node
}
