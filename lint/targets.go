package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Target is a place where the tools must work. Targets contradict each other, so each is opted into.
type Target string

// The targets.
const (
	WebMCP       Target = "webmcp"
	MCP          Target = "mcp"
	ChatGPT      Target = "chatgpt"
	OpenAI       Target = "openai"
	OpenAIStrict Target = "openai-strict"
	Anthropic    Target = "anthropic"
	Gemini       Target = "gemini"
)

var (
	// Targets lists them all.
	Targets         = []Target{WebMCP, MCP, ChatGPT, OpenAI, OpenAIStrict, Anthropic, Gemini}
	inBrowsers      = []Target{WebMCP, ChatGPT}
	withAnnotations = []Target{WebMCP, ChatGPT, MCP}
	atOpenAI        = []Target{OpenAI, OpenAIStrict}
	providers       = []Target{OpenAI, OpenAIStrict, Anthropic, Gemini}
)

// ParseTargets reads the names of targets.
func ParseTargets(names []string) (targets []Target, err error) {
	for _, name := range names {
		target := Target(strings.TrimSpace(name))
		if !slices.Contains(Targets, target) {
			return nil, fmt.Errorf("unknown target %q; %s", name, text.Suggest(name, value.From(Targets).Texts()))
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func startsAsIdentifier(name string) bool {
	return name != "" && (name[0] == '_' || unicode.IsLetter(rune(name[0])))
}

var targetName = &Rule{
	ID: "target-name", Severity: Error, Targets: providers,
	Source:  "the providers' SDK types; Anthropic's rule for parameters is known from its API errors",
	Summary: "A provider refuses the name of a tool or of a top-level parameter.",
	Reason:  "It refuses the whole request, and so all the tools.",
	Bad:     "name: orders.list", Good: "name: orders_list",
	Tool: func(p *Pass, t *Tool) {
		refuse := func(refused bool, who, rule string) {
			if refused && spelt(t.Name, 128, "_-.:") {
				p.Report(t.at("name"), "%s refuses this name; use %s", who, rule)
			}
		}
		refuse(p.Wants(atOpenAI...) && !spelt(t.Name, 64, "_-"), "OpenAI", "at most 64 letters, digits, _ or -")
		refuse(p.Wants(Anthropic) && !spelt(t.Name, 128, "_-"), "Anthropic", "only letters, digits, _ or -")
		refuse(p.Wants(Gemini) && !startsAsIdentifier(t.Name), "Gemini", "a letter or _ to start it")
		for _, param := range t.Schema.Root.Get("properties").Members() {
			if p.Wants(Anthropic) && !spelt(param.Key, 64, "_-.") {
				p.Report(param.KeyPos, "Anthropic refuses the parameter name %q; use at most 64 letters, digits, _, - or .", param.Key)
			} else if t.usesGeminisSchema(p) && (!spelt(param.Key, 64, "_") || !startsAsIdentifier(param.Key)) {
				p.Report(param.KeyPos, "Gemini refuses the parameter name %q; use at most 64 letters, digits or _, and no digit first", param.Key)
			}
		}
	},
}

var targetRoot = &Rule{
	ID: "target-root", Severity: Error, Targets: append([]Target{MCP}, providers...),
	Source:  "MCP specification; OpenAI's structured outputs guide; Anthropic's rule is known from its API errors",
	Summary: "A target refuses the root of a schema: it must say `type: object`, and for some must not be a union.",
	Reason:  "Clients drop the tool, or every tool of the server.",
	Bad:     "name: list_orders\ninputSchema: {properties: {}}", Good: "name: list_orders\ninputSchema: {type: object, properties: {}}",
	Tool: func(p *Pass, t *Tool) {
		root, output := t.Schema.Root, t.Node.Get("outputSchema")
		if t.SchemaKey == "" && p.Wants(MCP, Anthropic) {
			p.Report(t.at("name"), `MCP and Anthropic require an input schema; add {"type": "object"}`)
		} else if root.Kind() == value.Object && !t.isShapeless && root.Get("type").Kind() != value.String {
			p.Report(root.Pos(), `the input schema must say "type": "object"; add that`)
		}
		if p.Wants(MCP) && output.Kind() == value.Object && output.Get("type").Str() != "object" {
			finding := p.Report(output.Pos(), `before 2026-07-28, MCP requires outputSchema to say "type": "object"; for such clients, make it one`)
			if output.Get("properties") == nil { // it is something else on purpose
				p.soften(finding)
			}
		}
		for _, union := range root.Pick("anyOf", "oneOf", "allOf").Keys() {
			if p.Wants(Anthropic) || t.isHeldStrict(p) {
				p.Report(root.KeyPos(union), "Anthropic and OpenAI's strict mode refuse %s at the root; flatten it, or split the tool", union)
			}
		}
	},
}

// usesGeminisSchema is false for parametersJsonSchema, which takes JSON Schema as it is.
func (t *Tool) usesGeminisSchema(p *Pass) bool {
	return p.Wants(Gemini) && text.Fold(t.SchemaKey) != "parametersjsonschema"
}

var geminiFields = setOf("type format title description nullable enum items minItems maxItems properties required minProperties maxProperties " +
	"minimum maximum minLength maxLength pattern example anyOf propertyOrdering default")

var targetKeyword = &Rule{
	ID: "target-keyword", Severity: Error, Targets: []Target{Gemini}, Source: "the Schema type of Gemini's API",
	Summary: "A declaration's `parameters` has a keyword that Gemini's own schema lacks, such as `additionalProperties`, `const` or `exclusiveMinimum`.",
	Reason:  "It refuses the whole request. `parametersJsonSchema` takes them.",
	Bad:     "name: list_orders\nparameters: {type: object, additionalProperties: false}",
	Good:    "name: list_orders\nparametersJsonSchema: {type: object, additionalProperties: false}",
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		for _, m := range n.Members() {
			if t.SchemaKey == "parameters" && schema.IsKeyword(m.Key) && !geminiFields[m.Key] {
				p.Report(m.KeyPos, `%s: Gemini refuses %q in "parameters"; remove it, or name the schema "parametersJsonSchema"`, subject(n), m.Key)
			}
		}
	},
}

var targetQuirk = &Rule{
	ID: "target-quirk", Severity: Warning, Targets: []Target{OpenAI, OpenAIStrict, Gemini},
	Source:  "unofficial: public bug reports of the providers' 400 errors",
	Summary: "A valid schema has a form that a provider has been seen to refuse.",
	Reason: "OpenAI: lookaround, an object with no `properties`, and on Azure a description over 1,024 characters. " +
		"Gemini: a list as `type`, and an enum that holds a non-string or an empty string.",
	Bad: withParam("floor: {type: integer, enum: [1, 2, 3]}"), Good: withParam("floor: {type: integer, minimum: 1, maximum: 3}"),
	Tool: func(p *Pass, t *Tool) {
		if p.Wants(atOpenAI...) && utf8.RuneCountInString(t.Description) > 1024 {
			p.Report(t.at("description"), "OpenAI on Azure is reported to refuse a description over 1,024 characters; shorten it")
		}
	},
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		refuse := func(refused bool, at *value.Value, who, what string) {
			if refused {
				p.Report(at.Pos(), "%s: %s is reported to refuse %s", subject(n), who, what)
			}
		}
		openAI, gemini := p.Wants(atOpenAI...), t.usesGeminisSchema(p)
		refuse(openAI && containsAny(n.Get("pattern").Str(), "(?=", "(?!", "(?<=", "(?<!"), n.Get("pattern"), "OpenAI", "lookaround in a pattern; rewrite it")
		refuse(openAI && n.Parent == nil && n.Get("properties") == nil, n.Value, "OpenAI", `an object with no "properties"; add "properties": {}`)
		refuse(gemini && n.Get("type").Kind() == value.Array && !n.Get("nullable").IsTrue(), n.Get("type"), "Gemini", `a list as "type"; give one type`)
		refuse(gemini && slices.ContainsFunc(n.Get("enum").Items(), func(v *value.Value) bool { return v.Str() == "" }), n.Get("enum"),
			"Gemini", "an enum with a non-string or an empty string; use strings, or a range")
	},
}

var targetRef = &Rule{
	ID: "target-ref", Severity: Info, Targets: []Target{MCP, Gemini}, Source: "unofficial: public bug reports of MCP clients; Gemini's SDK types",
	Summary: "A schema uses `$ref`.",
	Reason:  "Some MCP clients do not resolve it, and Gemini's `parameters` has no such field.",
	Bad:     withParam("range: {$ref: '#/$defs/range'}\n  $defs:\n    range: {type: string}"), Good: withParam("range: {type: string}"),
	Tool: func(p *Pass, t *Tool) {
		if i := slices.IndexFunc(t.Nodes, func(n *schema.Node) bool { return n.Get("$ref") != nil }); i >= 0 {
			p.Report(t.Nodes[i].KeyPos("$ref"), "some clients do not resolve $ref; write its target in its place")
		}
	},
}

var targetBudget = &Rule{
	ID: "target-budget", Severity: Warning, Targets: []Target{ChatGPT, OpenAI, OpenAIStrict, Gemini},
	Source:  "OpenAI's and Gemini's SDKs; ChatGPT's limits are unofficial, from third-party clients",
	Summary: "One page has more tools than a target takes: 128 for OpenAI, 512 for Gemini, and 100 or 65,536 bytes for ChatGPT.",
	Reason:  "Past the limit, all of the page's tools are lost.",
	Bad:     manyTools(101), Good: "- name: open_door",
	Contract: func(p *Pass) {
		tools, page := busiestPage(p)
		over := func(wanted bool, limit int, who string) {
			if wanted && len(tools) > limit {
				p.ReportOn(nil, tools[limit].at("name"), "%s has %s, and %s %d; register fewer at a time", page, text.Count(len(tools), "tool"), who, limit)
			}
		}
		over(p.Wants(atOpenAI...), 128, "OpenAI takes")
		over(p.Wants(Gemini), 512, "Gemini takes")
		over(p.Wants(ChatGPT), 100, "ChatGPT's unofficial limit is")
		for i, size := 0, 0; p.Wants(ChatGPT) && i < len(tools); i++ {
			size += len(tools[i].Declaration().String())
			if size > 65_536 {
				p.ReportOn(nil, tools[i].at("name"), "from this tool on, %s is over ChatGPT's unofficial limit of 65,536 bytes; shorten the tools", page)
				return
			}
		}
	},
}
