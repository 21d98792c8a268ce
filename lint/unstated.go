package lint

import (
	"regexp"
	"slices"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

const wholeOrDecimal = `-?\d+(?:\.\d+)?`

var (
	// A number that a unit follows may be in another unit than the parameter.
	statedBound = text.Regexp(`(?i)\b(?:max(?:imum)?|min(?:imum)?)(?: value)?(?: is| of|:|=)? ?` + wholeOrDecimal + `(?:[,;)]|\.?$|\. )` +
		`|\b(?:at most|up to) \d+(?: results| items)?(?:[,;)]|\.?$|\. )` +
		`|\b(?:between ` + wholeOrDecimal + ` and|from ` + wholeOrDecimal + ` to) ` + wholeOrDecimal + `(?:[,;)]|\.?$|\. | inclusive)` +
		`|(?:\(|: |, )\d{1,3} ?(?:-|–|to) ?\d+(?:[,;)]|\.?$|\. )`)
	statedLength  = text.Regexp(`(?i)\b(?:max(?:imum)?(?: length)?(?: is| of|:)?|at most|up to) \d+ char(?:acter)?s\b`)
	statedChoices = text.Regexp(`(?:^|[ (])\d ?[=:] ?[A-Za-z][^=:]{0,60}[ ,;]\d ?[=:] ?[A-Za-z]|\b\d \([A-Za-z ]+\), \d \([A-Za-z ]+\)`)
	statedDate    = text.Regexp(`(?i)(?:^|[ (])yyyy-mm-dd(?:$|[).,;]| format)`)
	notALimit     = text.Regexp(`(?i)\be\.?g\b|example|such as|typical|usually|recommend|suggest`)
)

var limitInProse = &Rule{
	ID: "limit-in-prose", Severity: Warning, Source: chromePractice, Habit: "limit-in-prose",
	Summary: "A description gives a bound, numbered choices or a date's format, and the schema does not. The last is info.",
	Reason:  "A keyword is checked, and lets a model be held to it. Prose is neither.",
	OnForms: "say so with the field's type, min, max or maxlength",
	Bad:     withParam("limit: {type: integer, description: 'How many to list. Maximum: 100.'}"),
	Good:    withParam("limit: {type: integer, maximum: 100, description: 'How many to list. Maximum: 100.'}"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		said := n.Get("description").Str()
		if !n.IsProperty() || !strings.ContainsAny(said, "0123456789") && !containsAny(said, "YYYY", "yyyy") {
			return
		}
		facets := t.Schema.Facets(n.Value)
		has := func(keywords ...string) bool {
			return slices.ContainsFunc(facets, func(facet *value.Value) bool { return facet.Pick(keywords...).Len() > 0 })
		}
		for _, l := range proseLimits {
			isOfType := slices.ContainsFunc(facets, func(facet *value.Value) bool {
				return slices.ContainsFunc(facet.Get("type").Texts(), func(name string) bool { return slices.Contains(l.types, name) })
			})
			if !isOfType || has(l.keywords...) || has("enum", "const") {
				continue
			}
			found := l.words().FindString(said)
			isStated := strings.HasPrefix(strings.ToLower(found), "min") && has("minimum", "exclusiveMinimum")
			if found != "" && !isStated && (l.isChoice || !notALimit().MatchString(said)) {
				finding := p.Report(n.Get("description").Pos(), "%s: only the description says %q; add %s", n.Param(), text.Clip(strings.Trim(found, " (),.:;"), 50), l.advice)
				if strings.Contains(strings.ToLower(found), "yyyy") { // models follow that from prose
					p.soften(finding)
				}
				return
			}
		}
	},
}

var proseLimits = []struct {
	types, keywords []string
	words           func() *regexp.Regexp
	advice          string
	isChoice        bool
}{
	{[]string{"integer", "number"}, []string{"maximum", "exclusiveMaximum"}, statedBound, `"minimum" or "maximum"`, false},
	{[]string{"integer", "number"}, []string{"maximum"}, statedChoices, "an enum", true},
	{[]string{"string"}, []string{"maxLength", "pattern"}, statedLength, `"maxLength"`, false},
	{[]string{"string"}, []string{"format", "pattern"}, statedDate, `"format": "date"`, false},
}

var quotedBooleans = text.Regexp(`(?i)['"\x60]true['"\x60],? (?:or|/) ['"\x60]false|(?:^|[(:] ?|either )true ?(?:or|/) ?false\b`)

var booleanAsString = &Rule{
	ID: "boolean-as-string", Severity: Warning, Source: chromePractice, Habit: "boolean-as-string",
	Summary: "A string parameter only ever holds true or false.",
	Reason:  "Models send a boolean, and are refused; and a handler takes the string \"false\" for true.",
	OnForms: noAdvice,
	Bad:     withParam("paid: {type: string, enum: ['true', 'false']}"), Good: withParam("paid: {type: boolean}"),
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		if n.Get("type").Str() != "string" {
			return
		}
		listed, said := n.Get("enum").Texts(), n.Get("description").Str()
		isListed := len(listed) == 2 && !slices.ContainsFunc(listed, func(s string) bool { return !strings.EqualFold(s, "true") && !strings.EqualFold(s, "false") })
		if isListed || listed == nil && len(said) < 120 && containsAny(said, "alse") && quotedBooleans().MatchString(said) && !strings.Contains(said, "e.g") {
			p.Report(n.Get("type").Pos(), `%s is a string that holds true or false; make its type "boolean"`, subject(n))
		}
	},
}

var requiredWithDefault = &Rule{
	ID: "required-with-default", Severity: Warning, Source: jsonSchemaSpec, Habit: "required-with-default",
	Summary: "A required parameter has a default. One finding lists all of a tool's.",
	Reason:  "The default tells the agent that it may leave the parameter out, and such a call is refused.",
	OnForms: noAdvice,
	Bad:     withParam("limit: {type: integer, default: 10}\n  required: [limit]"), Good: withParam("limit: {type: integer, default: 10}"),
	Tool: func(p *Pass, t *Tool) {
		if !t.isHeldStrict(p) { // which requires every parameter
			reportParams(p, t, func(n *schema.Node) bool {
				return n.Get("default").IsSet() && n.Get("const") == nil && n.Get("enum").Len() != 1 && slices.Contains(n.Parent.Get("required").Texts(), n.Name)
			}, `%s: required, and yet with a default; take it out of "required", or drop the default`)
		}
	},
}

var passedParam = text.Regexp("(?i:\\bthe) `?([a-z]\\w+)`? (?:parameter|param|argument)\\b|(?i:\\b(?:pass|set|provide|specify|supply|use)) `?([a-z]\\w+)(?:: ?|=)(?:true|false)\\b")

var unknownParamMention = &Rule{
	ID: "unknown-param-mention", Severity: Warning,
	Summary: "A description tells the agent to pass a parameter that no tool of the contract has.",
	Reason:  "It usually outlived a rename. The agent passes it, and is refused or ignored.",
	Bad:     "name: list_orders\ndescription: 'Lists open orders. Pass `show_all: true` for the others.'",
	Good:    withParam("show_all: {type: boolean}") + "\ndescription: 'Lists open orders. Pass `show_all: true` for the others.'",
	Tool: func(p *Pass, t *Tool) {
		if !containsAny(t.Description, "true", "false", " param", " argument") || t.isShapeless {
			return
		}
		for _, match := range passedParam().FindAllStringSubmatch(t.Description, -1) {
			name := match[1] + match[2]
			isCode := mayNameTool(name) || strings.Contains(match[0], "`")
			// It may be another tool's, if the text speaks of one.
			isKnown := slices.ContainsFunc(t.Nodes, func(n *schema.Node) bool { return n.Name == name || strings.Contains(n.Get("description").Str(), name) }) ||
				p.run.vocabulary()[name] && slices.ContainsFunc(p.run.likelyNames(), func(other string) bool { return other != t.Name && strings.Contains(t.Description, other) })
			if isCode && !isKnown {
				p.Report(t.at("description"), "the description says to pass %s, and there is no such parameter; declare it, or %s", name, correction(name, t.Params().Keys()))
			}
		}
	},
}
