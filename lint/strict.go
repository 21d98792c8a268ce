package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
)

var (
	strictRefuses = []string{"allOf", "oneOf", "not", "if", "then", "else", "dependentRequired", "dependentSchemas",
		"uniqueItems", "contains", "minContains", "maxContains", "prefixItems", "unevaluatedItems",
		"patternProperties", "propertyNames", "minProperties", "maxProperties", "unevaluatedProperties"}
	strictFormats = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
)

var targetStrict = &Rule{
	ID: "target-strict", Severity: Error, Targets: []Target{OpenAIStrict}, Source: "OpenAI's and Azure's guides to structured outputs, and the API's errors",
	Summary: "A schema is outside the subset that OpenAI's strict mode takes.",
	Reason:  "Every object must be closed and require all its properties; some keywords and formats are refused; sizes are limited.",
	OnForms: noAdvice,
	Bad:     withParam("limit: {type: integer}"), Good: withParam("limit: {type: [integer, 'null']}\n  required: [limit]\n  additionalProperties: false"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		if !t.isHeldStrict(p) {
			return
		}
		for _, keyword := range n.Pick(strictRefuses...).Keys() {
			p.Report(n.KeyPos(keyword), "%s: strict mode refuses %q; use anyOf or plain properties, or check it in the handler", subject(n), keyword)
		}
		if format := n.Get("format"); format != nil && !slices.Contains(strictFormats, format.Str()) {
			p.Report(format.Pos(), "%s: strict mode refuses the format %s; it takes %s", subject(n), format, text.List(strictFormats))
		}
		if !slices.Contains(n.Get("type").Texts(), "object") {
			return
		}
		if !n.Get("additionalProperties").IsFalse() {
			p.Report(n.Pos(), `%s: strict mode needs every object closed; add "additionalProperties": false`, subject(n))
		}
		if optional := n.Get("properties").Without(n.Get("required").Texts()...).Keys(); len(optional) > 0 {
			p.Report(n.KeyPos("properties"), "%s: strict mode needs every property required; require %s, and allow null where optional", subject(n), text.List(optional))
		}
	},
	Tool: func(p *Pass, t *Tool) {
		var properties, values, characters, depth, longEnum int
		for _, n := range t.Nodes {
			own := utf8.RuneCountInString(strings.Join(n.Get("enum").Texts(), ""))
			if n.Get("enum").Len() > 250 {
				longEnum = max(longEnum, own)
			}
			if n.IsProperty() {
				properties, characters = properties+1, characters+len(n.Name)
			}
			values, characters, depth = values+n.Get("enum").Len(), characters+own+len(n.Get("const").Str()), max(depth, n.Depth())
		}
		for _, size := range []struct {
			what       string
			got, limit int
		}{
			{"properties", properties, 5000}, {"levels of nesting", depth, 10}, {"enum values", values, 1000},
			{"characters of names and values", characters, 120_000}, {"characters in one enum of over 250 values", longEnum, 15_000},
		} {
			if size.got > size.limit && t.isHeldStrict(p) {
				p.Report(t.at(t.SchemaKey), "the schema has %s %s; strict mode takes %s", text.Number(size.got), size.what, text.Number(size.limit))
			}
		}
	},
}

// isHeldStrict reports whether strict mode was asked for: of every tool, or by this one.
func (t *Tool) isHeldStrict(p *Pass) bool {
	return p.Wants(OpenAIStrict) && (p.run.isTargetChosen || isStrict(t.Tool))
}
