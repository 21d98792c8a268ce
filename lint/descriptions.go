package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

const goodDescription = "name: list_orders\ndescription: Lists the visitor's open orders, newest first. Returns ids and totals."

// withParam returns an example tool with one parameter.
func withParam(param string) string {
	return "name: list_orders\ninputSchema:\n  type: object\n  properties:\n    " + param
}

var descriptionMissing = &Rule{
	ID: "description-missing", Severity: Error, Source: webmcpSpec,
	Summary: "A tool has no description, or an empty one.",
	Reason:  "The browser refuses to register it.",
	OnForms: "say in tooldescription what the form does",
	Bad:     "name: list_orders\ndescription: ''", Good: goodDescription,
	Tool: func(p *Pass, t *Tool) {
		if description := t.Node.Get("description"); description.IsSet() && description.Kind() != value.String {
			p.Report(description.Pos(), "the description is %s; write it as a string", description.Kind().Noun())
		} else if strings.TrimSpace(t.Description) == "" {
			p.Report(t.at("description"), "the tool has no description; say what it does, when to use it and what it returns")
		}
	},
}

var placeholderWords = setOf("todo tbd tba fixme xxx placeholder description desc here goes insert add your tool a the no none n na null " +
	"undefined test testing foo bar asdf string coming soon write me fill in later")

func isPlaceholder(description string) bool {
	description = strings.TrimSpace(description)
	if len(description) > 40 {
		return strings.HasPrefix(description, "TODO:") || strings.HasPrefix(description, "FIXME") || strings.HasPrefix(description, "Lorem ipsum")
	}
	words := text.Words(description)
	// "Todo" is also a thing that pages manage, and Spanish for "all".
	return hasPhrase(words, "lorem", "ipsum") || strings.HasPrefix(description, "TODO:") || description == "[object Object]" ||
		description != "" && !slices.ContainsFunc(words, func(word string) bool { return !placeholderWords[word] }) &&
			(len(words) < 2 || containsAny(strings.ToLower(description), "desc", "tbd", "fixme", "placeholder", "soon", "n/a", "foo", "later") || strings.Contains(description, "TODO"))
}

var descriptionPlaceholder = &Rule{
	ID: "description-placeholder", Severity: Warning,
	Summary: "A description is a placeholder.",
	Reason:  "The agent reads it as it stands.",
	OnForms: "write the real one in tooldescription or toolparamdescription",
	Bad:     "name: list_orders\ndescription: TODO", Good: goodDescription,
	Tool: func(p *Pass, t *Tool) {
		if isPlaceholder(t.Description) {
			p.Report(t.at("description"), "the description %q is a placeholder; say what the tool does", text.Clip(t.Description, 40))
		}
	},
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		description := n.Get("description")
		if s := description.Str(); n.IsProperty() && (len(s) < 12 || containsAny(s, "TODO", "orem ipsum")) && isPlaceholder(s) && !strings.EqualFold(s, n.Name) {
			p.Report(description.Pos(), "the description of %s is a placeholder; say what to pass", n.Param())
		}
	},
}

var emptyWords = setOf("do doe handle manage process perform run execute thing stuff something various data info information action operation " +
	"task helper utility general generic purpose useful misc functionality work need needed as request user state")

var descriptionVague = &Rule{
	ID: "description-vague", Severity: Warning, Source: chromePractice, Habit: "description-vague",
	Summary: "An English description has three words or fewer, or says no more than the name. It is info if it is a plain sentence all the same.",
	Reason:  "The agent must guess when to call the tool and what will come back.",
	OnForms: "add to tooldescription when to use the form and what it returns",
	Bad:     "name: list_orders\ndescription: Lists orders.", Good: goodDescription,
	Tool: func(p *Pass, t *Tool) {
		if len(t.Words) == 0 || len(t.Words) > 12 || isPlaceholder(t.Description) || strings.ContainsFunc(t.Description, func(r rune) bool { return r >= 0xc0 && r < 0x2000 || r > 0x2bff }) {
			return
		}
		informative := slices.ContainsFunc(t.Words, func(word string) bool {
			return !fillerWords[word] && !emptyWords.has(word) && canonical(word) != canonical(t.verb()) &&
				!slices.ContainsFunc(t.NameWords, func(inName string) bool { return stem(inName) == stem(word) })
		})
		// A known verb or filler word is the evidence that the text is English.
		english := t.leadVerb() != "" || emptyWords.has(t.Words[0])
		isAnEcho := len(t.Words) <= 2 && slices.Contains(t.NameWords, t.Words[0])
		if !informative || english && len(t.Words) <= 3 || isAnEcho {
			finding := p.Report(t.at("description"), "the description %q says little more than the name; add when to use the tool and what it returns", t.Description)
			namesNothing := !slices.ContainsFunc(t.Words[1:], func(word string) bool { return !fillerWords[word] && !emptyWords.has(word) })
			if len(t.Words) > 2 && !namesNothing && !slices.Equal(t.Words, t.NameWords) { // a plain sentence is often enough
				p.soften(finding)
			}
		}
	},
}

var descriptionTooLong = &Rule{
	ID: "description-too-long", Severity: Warning, Max: 500, Source: chromeSecurity, Targets: inBrowsers, Habit: overBudget,
	Summary: "A tool's description is over Chrome's budget.",
	Reason:  "It is sent with every request, and agents may cut it short.",
	OnForms: "shorten tooldescription",
	Bad:     "name: list_orders\ndescription: " + strings.Repeat("Lists the visitor's open orders, newest first. ", 11), Good: goodDescription,
	Tool: func(p *Pass, t *Tool) {
		if size := utf8.RuneCountInString(t.Description); size > p.Max {
			p.Report(t.at("description"), "the description has %s; shorten it to %d", text.Count(size, "character"), p.Max)
		}
	},
}

// reportParams makes one finding, at the first, of all of a tool's nodes that have some fault.
func reportParams(p *Pass, t *Tool, faulty func(*schema.Node) bool, format string, args ...any) *Finding {
	var first *schema.Node
	var names []string
	for _, n := range t.Nodes {
		if n.IsProperty() && n.Kind() == value.Object && faulty(n) {
			names = append(names, n.Param())
			if first == nil {
				first = n
			}
		}
	}
	if first == nil {
		return nil
	}
	finding := p.Report(namePos(first), format, append([]any{text.List(slices.Compact(names))}, args...)...)
	finding.params = len(names)
	return finding
}

var paramDescriptionTooLong = &Rule{
	ID: "param-description-too-long", Severity: Warning, Max: 150, Source: chromeSecurity, Targets: inBrowsers, Habit: overBudget,
	Summary: "A parameter's description is over Chrome's budget. One finding lists all of a tool's.",
	Reason:  "It is sent with every request, and agents may cut it short.",
	OnForms: "shorten toolparamdescription, or add one in place of a long label",
	Bad:     withParam("status: {type: string, description: " + strings.Repeat("The status to filter by. ", 7) + "}"),
	Good:    withParam("status: {type: string, description: The status to filter by.}"),
	Tool: func(p *Pass, t *Tool) {
		reportParams(p, t, func(n *schema.Node) bool { return utf8.RuneCountInString(n.Get("description").Str()) > p.Max },
			"the description of %s is over %d characters; shorten it", p.Max)
	},
}
