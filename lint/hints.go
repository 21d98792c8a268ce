package lint

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

var (
	browserHints = []string{contract.ReadOnlyHint, contract.UntrustedHint, contract.ConsequentialHint, "debugging"}
	mcpHints     = []string{contract.ReadOnlyHint, "destructiveHint", "idempotentHint", "openWorldHint", "title"}
	everyHint    = slices.Concat(browserHints, mcpHints[1:])
)

// intendedHint returns the hint that key probably stands for, or "". A missing "Hint" is a common slip.
func intendedHint(key string) string {
	for _, guess := range []string{key, key + "Hint", key + "ContentHint", strings.TrimSuffix(key, "Hint") + "ContentHint"} {
		if hint := text.Closest(guess, everyHint); hint != "" {
			return hint
		}
	}
	return ""
}

var memberMisspelt = &Rule{
	ID: "member-misspelt", Severity: Error, Source: chromium, Targets: withAnnotations,
	Summary: "A tool has a misspelt member, or a hint outside `annotations`.",
	Reason: "The browser drops members that it does not know, without a word. " +
		"`input_schema` and `parameters` are right in a provider's file, and a slip beside `title` or `annotations`.",
	Bad:  "name: list_orders\ntitle: List orders\ninput_schema: {type: object}",
	Good: "name: list_orders\ntitle: List orders\ninputSchema: {type: object}",
	Tool: func(p *Pass, t *Tool) {
		for _, m := range slices.Concat(t.Node.Members(), t.Node.Get(contract.DroppedKey).Members()) {
			if slices.Contains(contract.ToolKeys, m.Key) || m.Key == t.SchemaKey && t.Dialect != contract.WebMCP || strings.HasPrefix(m.Key, "x-") {
				continue
			}
			intended := text.Closest(m.Key, []string{"name", "title", "description", "inputSchema", "annotations", "availableWhen"})
			if m.Key == t.SchemaKey || t.SchemaKey == "" && slices.Contains([]string{"schema", "input", "params", "parameters", "arguments"}, m.Key) && m.Value.Get("properties") != nil {
				intended = "inputSchema"
			}
			if hint := text.Closest(m.Key, everyHint); strings.HasSuffix(hint, "Hint") {
				p.Report(m.KeyPos, "%q is dropped here; move it into \"annotations\"", m.Key)
			} else if intended != "" && t.Node.Get(intended) == nil {
				finding := p.Report(m.KeyPos, "%q is not a member of a tool, so it is dropped; did you mean %q?", m.Key, intended)
				if intended != "name" && t.Node.Get(m.Key) != nil {
					finding.Fix = respelling(t.Node, m.Key, intended)
				}
			}
		}
	},
}

var registrationRefused = &Rule{
	ID: "registration-refused", Severity: Error, Source: chromium,
	Summary: "The browser refused to register a tool when the page was captured.",
	Reason:  "The page's promise is rejected, which pages rarely check, and no agent ever sees the tool.",
	Bad:     goodDescription + "\nx-refused: Required member is undefined.", Good: goodDescription,
	Tool: func(p *Pass, t *Tool) {
		if refusal := t.Node.Get(contract.RefusedKey); refusal != nil {
			p.Report(refusal.Pos(), "the browser refused this tool (%s); mend the page, and capture it again", refusal.Text())
		}
	},
}

var hintNotBoolean = &Rule{
	ID: "hint-not-boolean", Severity: Error, Source: chromium, Targets: withAnnotations,
	Summary: "A hint is not true or false.",
	Reason:  "The browser takes JavaScript's truth of it, so the string \"false\" registers as true.",
	Bad:     "name: list_orders\nannotations: {readOnlyHint: 'false'}", Good: "name: list_orders\nannotations: {readOnlyHint: true}",
	Tool: func(p *Pass, t *Tool) {
		hints := t.Annotations()
		if hints.IsSet() && hints.Kind() != value.Object {
			p.Report(hints.Pos(), "annotations is %s; write an object such as {\"readOnlyHint\": true}", hints.Kind().Noun())
		}
		for _, m := range hints.Members() {
			if m.Value.Kind() <= value.Bool || m.Key == "title" || !slices.Contains(everyHint, m.Key) {
				continue
			}
			finding := p.Report(m.Value.Pos(), "%s is %s, which a browser registers as %t; write true or false, without quotes", m.Key, text.Brief(m.Value), t.Hint(m.Key))
			if word := strings.ToLower(m.Value.Str()); word == "true" || word == "false" {
				finding.Fix = &Edit{Old: m.Value.Str(), New: word, Unquote: true}
			}
		}
	},
}

var hintUnknown = &Rule{
	ID: "hint-unknown", Severity: Warning, Source: chromium, Targets: withAnnotations,
	Summary: "An annotation is misspelt, or is one that no target defines.",
	Reason:  "It vanishes on registration, and with it the protection that it was meant to give.",
	Bad:     "name: list_reviews\nannotations: {untrustedContent: true}", Good: "name: list_reviews\nannotations: {untrustedContentHint: true}",
	Tool: func(p *Pass, t *Tool) {
		for _, m := range t.Annotations().Members() {
			if slices.Contains(everyHint, m.Key) || strings.HasPrefix(m.Key, "x-") {
				continue
			}
			intended := intendedHint(m.Key)
			if intended == "" {
				known := browserHints[:3]
				if !p.Wants(inBrowsers...) {
					known = mcpHints[:4]
				}
				p.Report(m.KeyPos, "the annotation %q is dropped; the hints are %s", m.Key, text.List(known))
				continue
			}
			finding := p.Report(m.KeyPos, "the annotation %q is dropped; did you mean %q?", m.Key, intended)
			// Under its right name, a word such as "no" would register as true.
			plain := m.Value.Kind() == value.Bool || slices.Contains([]string{"true", "false"}, strings.ToLower(m.Value.Str()))
			if plain && cmp.Or(respelling(t.Annotations(), m.Key, intended), respelling(t.Annotations(), m.Key+"Hint", intended)) != nil {
				finding.Fix = &Edit{Old: m.Key, New: intended}
			}
		}
	},
}

var hintDropped = &Rule{
	ID: "hint-dropped", Severity: Warning, Source: chromium + "; MCP specification", Targets: withAnnotations, Habit: "hint-dropped",
	Summary: "A hint is set that none of the chosen targets knows, such as MCP's `destructiveHint` in a browser.",
	Reason:  "It vanishes on registration. One finding lists all of a tool's; a hint that is false loses nothing, and is let be.",
	Bad:     "name: delete_order\nannotations: {destructiveHint: true, consequentialHint: true}", Good: "name: delete_order\nannotations: {consequentialHint: true}",
	Tool: func(p *Pass, t *Tool) {
		var dropped []string
		for _, m := range t.Annotations().Members() {
			known := p.Wants(inBrowsers...) && slices.Contains(browserHints, m.Key) || p.Wants(MCP) && slices.Contains(mcpHints, m.Key)
			if !known && m.Value.IsTrue() && slices.Contains(everyHint, m.Key) {
				dropped = append(dropped, m.Key)
			}
		}
		switch {
		case dropped == nil:
		case p.Wants(MCP):
			p.Report(t.hintPos(dropped[0]), "MCP does not define %s; remove it, or add the target webmcp", text.List(dropped))
		default:
			p.Report(t.hintPos(dropped[0]), "a browser drops MCP's %s; remove it, or add the target mcp", text.List(dropped))
		}
	},
}
