package lint

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

const jsonSchemaSpec = "JSON Schema 2020-12"

// subject names the parameter that a node is about, to start a message with.
func subject(n *schema.Node) string { return cmp.Or(n.Param(), "the input schema") }

var schemaNotObject = &Rule{
	ID: "schema-not-object", Severity: Error, Source: chromium,
	Summary: "The input schema is not an object, or describes something other than an object.",
	Reason:  "The browser refuses null or a string as the schema, and a call's arguments are always an object.",
	Bad:     "name: list_orders\ninputSchema: {type: array}", Good: "name: list_orders\ninputSchema: {type: object}",
	Tool: func(p *Pass, t *Tool) {
		written, types := t.Node.Get(t.SchemaKey), t.Schema.Root.Get("type")
		switch {
		case t.SchemaKey == "" || written.Kind() == value.Null && t.Dialect == contract.FunctionDeclaration:
		case written.Kind() == value.String && t.Schema.Root.Kind() == value.Object:
			p.Report(written.Pos(), "%s is JSON inside a string; write it as an object", t.SchemaKey)
		case written.Kind() != value.Object:
			p.Report(written.Pos(), "%s is %s; write an object, or leave the key out", t.SchemaKey, written.Kind().Noun())
		case !slices.Contains(types.Texts(), "object") && slices.ContainsFunc(types.Texts(), func(name string) bool { return slices.Contains(schema.Types, name) }):
			p.Report(types.Pos(), "the arguments of a call are an object, not of type %s; make this a property of one", types.Text())
		}
	},
}

var schemaInvalid = &Rule{
	ID: "schema-invalid", Severity: Error, Source: jsonSchemaSpec, OnOutput: true,
	Summary: "A keyword has a value that JSON Schema does not allow.",
	Reason:  "The browser registers it unchanged, and then a model's provider refuses the request or guesses.",
	Bad:     withParam("since: {type: strng}"), Good: withParam("since: {type: string}"),
	Tool: func(p *Pass, t *Tool) {
		if output := t.Node.Get("outputSchema"); output.Kind() > value.Bool && output.Kind() != value.Object {
			p.Report(output.Pos(), "outputSchema is %s; write an object, or leave the key out", output.Kind().Noun())
		}
	},
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		for _, fault := range t.Schema.FormFaults(n) {
			finding := p.Report(fault.Pos, "%s: %s", subject(n), fault.Message)
			written := n.Get("type")
			if intended := schema.IntendedType(written.Str()); written.Pos() == fault.Pos && intended != "" {
				finding.Fix = &Edit{Old: written.Str(), New: intended}
			}
		}
	},
}

// extensions are keywords of OpenAPI, Gemini, editors and early drafts, which their authors wrote on purpose.
var extensions = setOf("nullable example discriminator externalDocs xml propertyOrdering markdownDescription enumDescriptions " +
	"markdownEnumDescriptions enumNames errorMessage id $recursiveRef $recursiveAnchor _meta")

// intendedKeyword returns the keyword that key probably stands for, or "".
func intendedKeyword(key string) string {
	if closest := text.Closest(key, schema.Keywords()); closest != "" {
		return closest
	}
	for _, keyword := range []string{"description", "default", "required", "properties", "minimum", "maximum", "enum", "pattern"} {
		if strings.HasPrefix(strings.ToLower(key), keyword[:min(len(key), 4)]) && len(key) >= 3 {
			return keyword
		}
	}
	return ""
}

// respelling returns the edit for a key that differs from the intended one only in case or punctuation.
func respelling(holder *value.Value, key, intended string) *Edit {
	if holder.Get(intended) != nil || text.Fold(key) != text.Fold(intended) {
		return nil
	}
	return &Edit{Old: key, New: intended}
}

func isUnknownKeyword(m value.Member) bool {
	return !schema.IsKeyword(m.Key) && (!extensions[m.Key] || m.Key == "id" && m.Value.Kind() == value.Object) && !strings.HasPrefix(m.Key, "x-")
}

var schemaUnknownKeyword = &Rule{
	ID: "schema-unknown-keyword", Severity: Warning, Source: jsonSchemaSpec, OnOutput: true,
	Summary: "A schema has a key that is no keyword. Keys that start with `x-` are let be.",
	Reason:  "Validators ignore it, so a misspelt limit or description silently does nothing.",
	Bad:     withParam("note: {type: string, maxlength: 80}"), Good: withParam("note: {type: string, maxLength: 80}"),
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		for _, m := range n.Members() {
			if !isUnknownKeyword(m) {
				continue
			}
			const ignored = "%s: %q is not a JSON Schema keyword, so it is ignored; "
			switch intended := intendedKeyword(m.Key); {
			case m.Value.Get("type") != nil && intended == "":
				p.Report(m.KeyPos, ignored+`if it is a parameter, move it into "properties"`, subject(n), m.Key)
			case m.Key == "optional":
				finding := p.Report(m.KeyPos, ignored+`a parameter is optional unless "required" lists it`, subject(n), m.Key)
				if n.IsProperty() && m.Value.IsTrue() != slices.Contains(n.Parent.Get("required").Texts(), n.Name) { // it says what is so
					p.soften(finding)
				}
			case strings.HasSuffix(m.Key, "Hint"):
				p.Report(m.KeyPos, ignored+`move it into the tool's "annotations"`, subject(n), m.Key)
			case intended != "":
				p.Report(m.KeyPos, ignored+"did you mean %q?", subject(n), m.Key, intended).Fix = respelling(n.Value, m.Key, intended)
			case m.Value.Kind() == value.Null && strings.Contains(m.Key, " "):
				p.Report(m.KeyPos, ignored+"inside { }, quote text that holds a comma", subject(n), m.Key)
			default:
				p.Report(m.KeyPos, ignored+"remove it, or start it with x-", subject(n), m.Key)
			}
		}
	},
}

var keywordTypes = map[string]string{
	"minLength": "string", "maxLength": "string", "pattern": "string",
	"minimum": "number", "maximum": "number", "exclusiveMinimum": "number", "exclusiveMaximum": "number", "multipleOf": "number",
	"items": "array", "prefixItems": "array", "minItems": "array", "maxItems": "array", "uniqueItems": "array",
	"properties": "object", "minProperties": "object", "maxProperties": "object",
}

var schemaKeywordMisplaced = &Rule{
	ID: "schema-keyword-misplaced", Severity: Warning, Source: jsonSchemaSpec, OnOutput: true,
	Summary: "A keyword is for another type than the schema has.",
	Reason:  "It limits nothing there.",
	Bad:     withParam("tags: {type: array, maxLength: 5}"), Good: withParam("tags: {type: array, maxItems: 5}"),
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		own := n.Get("type").Str()
		for _, m := range n.Members() {
			if wanted := keywordTypes[m.Key]; wanted != "" && wanted != own && (wanted != "number" || own != "integer") && slices.Contains(schema.Types, own) {
				p.Report(m.KeyPos, "%s: %q applies only to the type %s, and this is %s; use the matching keyword, or mend the type", subject(n), m.Key, wanted, own)
			}
		}
	},
}

var patternInvalid = &Rule{
	ID: "pattern-invalid", Severity: Error, Source: "ECMA-262, the dialect that JSON Schema names", OnOutput: true,
	Summary: "A pattern is not a valid ECMAScript regular expression.",
	Reason:  "A validator in the page throws on it.",
	OnForms: noAdvice,
	Bad:     withParam("sku: {type: string, pattern: '^[a-z'}"), Good: withParam("sku: {type: string, pattern: '^[a-z]+$'}"),
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		for _, fault := range schema.PatternFaults(n) {
			p.Report(fault.Pos, "%s: %s", subject(n), fault.Message)
		}
	},
}

var patternForeign = &Rule{
	ID: "pattern-foreign", Severity: Warning, Source: "ECMA-262, the dialect that JSON Schema names",
	Summary: "A pattern uses another dialect's syntax, or is written between slashes.",
	Reason:  "ECMAScript reads that as plain letters, so the pattern refuses what it was meant to take.",
	Bad:     withParam(`sku: {type: string, pattern: '\A[a-z]+\z'}`), Good: withParam("sku: {type: string, pattern: '^[a-z]+$'}"),
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		written := n.Get("pattern")
		if construct := pattern.ForeignEscape(written.Str()); construct != "" {
			p.Report(written.Pos(), "%s: ECMAScript reads %s as plain text; use ^, $ or a class such as [a-z]", subject(n), construct)
		} else if strings.HasPrefix(written.Str(), "/^") {
			p.Report(written.Pos(), "%s: the slashes are part of the pattern, so nothing matches it; remove them", subject(n))
		}
	},
}

var refBroken = &Rule{
	ID: "ref-broken", Severity: Error, Source: jsonSchemaSpec, OnOutput: true,
	Summary: "A `$ref` points to nothing, outside the schema or back to itself, or references expand without bound.",
	Reason:  "No validator can check a call against it. A model that holds itself through a property is fine.",
	Bad:     withParam("range: {$ref: '#/$defs/range'}"), Good: withParam("range: {$ref: '#/$defs/range'}\n  $defs:\n    range: {type: string}"),
	Tool: func(p *Pass, t *Tool) {
		refs := false
		for _, n := range t.Nodes {
			if fault := t.Schema.RefFault(n); fault != nil {
				p.Report(fault.Pos, "%s: %s", subject(n), fault.Message)
				return
			}
			refs = refs || n.Get("$ref") != nil
		}
		if !refs {
			return
		} else if fault := t.Schema.SizeFault(); fault != nil {
			p.Report(fault.Pos, "the input schema: %s", fault.Message)
		}
	},
}

var arrayWithoutItems = &Rule{
	ID: "array-without-items", Severity: Warning, Source: chromePractice,
	Summary: "An array does not say what its items are.",
	Reason:  "The agent must guess, and OpenAI and Gemini refuse the whole request.",
	Bad:     withParam("ids: {type: array}"), Good: withParam("ids: {type: array, items: {type: string}}"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		typed := func(facet *value.Value) bool { return facet.Pick("items", "prefixItems", "enum", "const").Len() > 0 }
		if n.Get("type").Str() == "array" && n.Parent != nil && n.Get("items") == nil && !slices.ContainsFunc(t.Schema.Facets(n.Value), typed) && !refines(n) {
			p.Report(n.Get("type").Pos(), `%s is an array with no "items"; give the schema of an item`, subject(n))
		}
	},
}

var paramUntyped = &Rule{
	ID: "param-untyped", Severity: Info, Source: chromePractice,
	Summary: "Parameters have no type. One finding lists all of a tool's.",
	Reason:  "Any value passes, so the page must cope with whatever the agent picks.",
	Bad:     withParam("limit: {description: How many to list.}"), Good: withParam("limit: {type: integer, description: How many to list.}"),
	Tool: func(p *Pass, t *Tool) {
		reportParams(p, t, func(n *schema.Node) bool {
			return n.Get("type") == nil && n.Pick("enum", "const", "$ref", "anyOf", "oneOf", "allOf").Len() == 0 && !refines(n)
		}, `no type for %s; add "type"`)
	},
}

var schemaOpen = &Rule{
	ID: "schema-open", Severity: Info,
	Summary: "The input schema takes keys that it does not list.",
	Reason:  "A misspelt or invented argument then passes, and is silently ignored.",
	OnForms: noAdvice,
	Bad:     withParam("limit: {type: integer}"), Good: withParam("limit: {type: integer}\n  additionalProperties: false"),
	Tool: func(p *Pass, t *Tool) {
		if root := t.Schema.Root; root.Get("properties").Len() > 0 && root.Get("additionalProperties").Or(root.Get("unevaluatedProperties")) == nil {
			p.Report(t.Node.KeyPos(t.SchemaKey), `the schema takes unknown keys; add "additionalProperties": false`)
		}
	},
}
