package lint

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

var enumJoined = &Rule{
	ID: "enum-joined", Severity: Warning, Source: jsonSchemaSpec,
	Summary: "An enum's only value is several values in one string.",
	Reason:  "Only that whole string passes, commas and all.",
	OnForms: noAdvice,
	Bad:     withParam("status: {enum: ['open, shipped, returned']}"), Good: withParam("status: {enum: [open, shipped, returned]}"),
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		enum := n.Get("enum")
		if only := enum.Index(0).Str(); enum.Len() == 1 && strings.Count(only, ",")+strings.Count(only, "|") > 1 {
			p.Report(enum.Pos(), "%s: the enum has one value, %s; make each an item of its own", subject(n), text.Brief(enum.Index(0)))
		}
	},
}

var exampleInvalid = &Rule{
	ID: "example-invalid", Severity: Warning, Source: jsonSchemaSpec,
	Summary: "An example does not fit its own schema.",
	Reason:  "Agents imitate examples, and are then refused.",
	Bad:     withParam("code: {type: string, pattern: '^[A-Z]{3}$', examples: [lis]}"),
	Good:    withParam("code: {type: string, pattern: '^[A-Z]{3}$', examples: [LIS]}"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		for _, example := range n.Get("examples").Items() {
			if why := judged(p, t, n, func(s *schema.Schema, node *value.Value) string { return refusal(s, node, example) }); why != "" {
				p.Report(example.Pos(), "%s: the example does not fit its own schema: %s", subject(n), why)
				return
			}
		}
	},
}

var commonFormats = []string{"date", "time", "date-time", "duration", "email", "hostname", "uri", "uuid"}

var formatMisspelt = &Rule{
	ID: "format-misspelt", Severity: Warning, Source: jsonSchemaSpec,
	Summary: "A format is a known one, spelt another way. Formats of the author's own are let be.",
	Reason:  "Validators ignore a format that they do not know.",
	OnForms: noAdvice,
	Bad:     withParam("since: {type: string, format: datetime}"), Good: withParam("since: {type: string, format: date-time}"),
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		format := n.Get("format")
		if format == nil || slices.Contains(commonFormats, format.Str()) {
			return
		}
		for _, known := range commonFormats {
			if text.Fold(known) == text.Fold(format.Str()) {
				p.Report(format.Pos(), "%s: the format %s is ignored; did you mean %q?", subject(n), format, known)
			}
		}
	},
}

var (
	statedDefault = text.Regexp(`(?i)\bdefaults?(?::| is| to) (-?\d+(?:\.\d+)?)(?:[,;)]|\.?$|\. )`)
	statedRange   = text.Regexp(`(?i)\bbetween (-?\d+) and (-?\d+)(?:[,;)]|\.?$|\. )`)
	saysOptional  = text.Regexp(`^\(?Optional[.:)]|\([Oo]ptional\)\.?$|\. Optional\.$`)
)

var descriptionContradicts = &Rule{
	ID: "description-contradicts", Severity: Warning, Source: chromePractice,
	Summary: "A parameter's description gives another default or range than its schema, or calls a required parameter optional.",
	Reason:  "An agent that believes the prose is refused, or gets what it did not ask for.",
	Bad:     withParam("limit: {type: integer, default: 10, description: 'How many to return. Default: 20.'}"),
	Good:    withParam("limit: {type: integer, default: 20, description: 'How many to return. Default: 20.'}"),
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		description := n.Get("description")
		if said := description.Str(); n.IsProperty() && containsAny(said, "efault", "etween", "ptional") {
			if clash := cmp.Or(clashingNumber(n, said), clashingOptional(n, said)); clash != "" {
				p.Report(description.Pos(), "%s: the description says %s; make the two agree", n.Param(), clash)
			}
		}
	},
}

func clashingNumber(n *schema.Node, said string) string {
	stated := map[string]string{}
	if match := statedDefault().FindStringSubmatch(said); match != nil {
		stated["default"] = match[1]
	}
	if match := statedRange().FindStringSubmatch(said); match != nil {
		stated["minimum"], stated["maximum"] = match[1], match[2]
	}
	for _, keyword := range []string{"default", "minimum", "maximum"} {
		number, err := value.ParseJSON(stated[keyword])
		if actual := n.Get(keyword); err == nil && actual.Kind() == value.Number && !value.Equal(number, actual) {
			return "that the " + keyword + " is " + stated[keyword] + ", and the schema has " + actual.String()
		}
	}
	return ""
}

func clashingOptional(n *schema.Node, said string) string {
	// OpenAI's strict mode spells an optional parameter as a required one that may be null.
	nullable := n.Get("type").Kind() != value.String || n.Get("nullable").IsTrue()
	if !nullable && slices.Contains(n.Parent.Get("required").Texts(), n.Name) && saysOptional().MatchString(said) {
		return `that it is optional, and "required" lists it`
	}
	return ""
}
