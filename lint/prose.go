package lint

import (
	"slices"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

const (
	bareValue   = `[\w./+-]+`
	quotedValue = "(?:'[^']{1,30}'|\"[^\"]{1,30}\"|`[^`]{1,30}`)"
	anyValue    = `(?:` + quotedValue + `|` + bareValue + `)`
	separator   = `(?:,? or |,? and |, ?| ?\| ?)`
)

var (
	listedValues = text.Regexp(`(?i)(?:(?:one of|either|(?:valid|allowed|possible|supported|accepted|available) (?:values|options)(?: are)?|options(?: are|:)|must be|can be):? ` +
		`[(\[]?(` + anyValue + `(?:` + separator + anyValue + `)+)[)\]]?(?:[.;]|$| \()` +
		`|(?:^|[:(,] ?|- )(` + quotedValue + `(?:, ?` + quotedValue + `)*,? or ` + quotedValue + `)\)?(?:\.|$)` +
		`|[:(] ?(` + bareValue + `(?:, ` + bareValue + `)+,? or ` + bareValue + `)\)?\.?$)`)
	openEnded = text.Regexp(`(?i)\be\.?g\b|such as|for example|example|\blike\b|\betc\b|\.\.\.|…|comma|yyyy|\bhex|\bnumber\b|\bor an?\b|\bany\b|\bother`)
)

var enumInProse = &Rule{
	ID: "enum-in-prose", Severity: Warning, Source: chromePractice,
	Summary: "A description lists a string's allowed values, and the schema has no enum.",
	Reason:  "An enum is checked, and lets a model be held to it. Prose is neither.",
	OnForms: "make the field a select, or radio buttons",
	Bad:     withParam("status: {type: string, description: 'One of: open, shipped, returned.'}"),
	Good:    withParam("status: {type: string, enum: [open, shipped, returned], description: The status to filter by.}"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		description := n.Get("description")
		s := description.Str()
		if n.Get("type").Str() != "string" || !containsAny(s, " or ", "ne of", "alues", "ptions", "|") || openEnded().MatchString(s) {
			return
		}
		limited := slices.ContainsFunc(t.Schema.Facets(n.Value), func(facet *value.Value) bool { return facet.Pick("enum", "const", "pattern", "format").Len() > 0 })
		match := listedValues().FindStringSubmatch(s)
		if match == nil || limited {
			return
		}
		before, _, _ := strings.Cut(s, match[0])
		if listed := match[1] + match[2] + match[3]; !strings.ContainsAny(listed, "$%€£") && !isAboutOthers(n, before, listed) {
			p.Report(description.Pos(), "%s lists its values in prose (%s); put them in an enum", n.Param(), text.Clip(strings.TrimSuffix(listed, "."), 60))
		}
	},
}

var freeText = setOf("id content text body message note query")

// isAboutOthers reports whether a list names parameters, or belongs to a clause about something else.
func isAboutOthers(n *schema.Node, before, listed string) bool {
	names := strings.FieldsFunc(listed, func(r rune) bool { return strings.ContainsRune(" ,|.'\"`", r) })
	isOfParams := n.IsProperty() && !slices.ContainsFunc(names, func(name string) bool {
		return name != "or" && name != "and" && n.Parent.Get("properties").Get(name) == nil
	})
	sentence := before[strings.LastIndex(before, ". ")+1:]
	// What free text or an id "can be" is said of its subject.
	words := append([]string{""}, text.Words(n.Name)...)
	isFree := freeText[words[len(words)-1]] && !strings.ContainsAny(listed, "'\"`")
	return isOfParams || isFree || containsAny(sentence, ", which ", ", where ", " whose ", " that is ", " that are ", "esults ", "eturns ", "esponse ")
}

var mention = text.Regexp("(?i:\\b(call|calling|use|using|invoke|run|see|try|from|by|via|with|after|before)) (?:the )?[`'\"]?([a-z][a-z0-9]*(?:(?:[_-][a-z0-9]+)+|(?:[A-Z][a-z0-9]+)+))\\b")

// identifiers returns every key and enum value of the contract: the words that prose may name without meaning a tool.
func (r *contractRun) identifiers() map[string]bool {
	known := map[string]bool{}
	var collect func(v *value.Value)
	collect = func(v *value.Value) {
		if s := v.Str(); s != "" && !strings.Contains(s, " ") {
			known[s] = true
		}
		for _, item := range v.Items() {
			collect(item)
		}
		for _, m := range v.Members() {
			known[m.Key] = true
			collect(m.Value)
		}
	}
	for _, t := range r.Tools {
		collect(t.Node)
	}
	return known
}

// mayNameTool is a quick test for a snake_case, kebab-case or camelCase word.
func mayNameTool(s string) bool {
	for i := 1; i+1 < len(s); i++ {
		if c := s[i]; s[i-1] >= 'a' && s[i-1] <= 'z' && (c == '_' || c == '-' || c >= 'A' && c <= 'Z') {
			return true
		}
	}
	return false
}

func checkMentions(p *Pass, t *Tool, description *value.Value) {
	// A file of one bare tool is a part of some larger set.
	if !mayNameTool(description.Str()) || p.File.Root == t.Node || nextCursor(p.Contract) != nil {
		return
	}
	for _, match := range mention().FindAllStringSubmatch(description.Str(), -1) {
		name, called := match[2], strings.HasPrefix(strings.ToLower(match[1]), "call") || strings.EqualFold(match[1], "invoke")
		verb, style := text.Words(name)[0], styleOf(name)
		looksLikeTool := (called && style != "kebab-case" || readVerbs[verb] || writeVerbs[verb]) && (style == styleOf(t.Name) || style == "snake_case")
		// "use read-only mode" is English, even among kebab-case names.
		if !looksLikeTool || style == "kebab-case" && !called && !strings.Contains(description.Str(), name+" tool") || p.Tool(name) != nil || p.run.vocabulary()[name] {
			continue
		}
		advice := "add the tool, or mend the text"
		if closest := text.Closest(name, p.run.likelyNames()); closest != "" {
			advice = "did you mean " + closest + "?"
		}
		p.Report(description.Pos(), "the description mentions %s, and there is no such tool; %s", name, advice)
	}
}

var unknownToolMention = &Rule{
	ID: "unknown-tool-mention", Severity: Warning,
	Summary: "A description tells the agent to use a tool that the contract lacks.",
	Reason:  "It usually outlived a rename, and sends the agent to a call that must fail.",
	Bad:     "- name: list_orders\n  description: Lists open orders. Then call track_parcel with an id.",
	Good:    "- name: list_orders\n  description: Lists open orders. Then call track_parcel with an id.\n- name: track_parcel",
	Tool:    func(p *Pass, t *Tool) { checkMentions(p, t, t.Node.Get("description")) },
	Schema:  func(p *Pass, t *Tool, n *schema.Node) { checkMentions(p, t, n.Get("description")) },
}
