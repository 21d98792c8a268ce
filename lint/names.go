package lint

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

const (
	webmcpSpec     = "WebMCP draft, webmachinelearning.github.io/webmcp"
	chromeSecurity = "developer.chrome.com/docs/ai/webmcp/secure-tools"
	chromePractice = "developer.chrome.com/docs/ai/webmcp/best-practices"
	chromium       = "measured in Chromium 156"
)

// overBudget is the habit of the rules for Chrome's budgets.
const overBudget = "over-budget"

// spelt reports whether name has 1 to limit ASCII letters, digits and characters of extra.
func spelt(name string, limit int, extra string) bool {
	return name != "" && len(name) <= limit && !strings.ContainsFunc(name, func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(extra, r)
	})
}

func isLegal(name string) bool { return spelt(name, 128, "_-.") }

var nameIllegal = &Rule{
	ID: "name-illegal", Severity: Error, Source: webmcpSpec,
	Summary: "A tool has no name, or one that is not 1 to 128 of `A-Z a-z 0-9 _ - .`.",
	Reason:  "The browser refuses to register it, so no agent ever sees the tool.",
	Bad:     "name: list orders", Good: "name: list_orders",
	Tool: func(p *Pass, t *Tool) {
		switch name := t.Node.Get("name"); {
		case name == nil:
			p.Report(t.Node.Pos(), "the tool has no name; give it one")
		case name.Kind() != value.String:
			p.Report(name.Pos(), "the name is %s; write it as a string", name.Kind().Noun())
		// Gemini also takes a colon.
		case !isLegal(t.Name) && (p.Wants(WebMCP, ChatGPT, MCP) || !spelt(t.Name, 128, "_-.:")):
			p.Report(name.Pos(), "the name %q will be refused; use 1 to 128 letters, digits, _, - or .", text.Clip(t.Name, 60))
		}
	},
}

var nameDuplicate = &Rule{
	ID: "name-duplicate", Severity: Error, Source: webmcpSpec,
	Summary: "Two tools of one page have the same name.",
	Reason:  "The browser refuses the second.",
	Bad:     "- name: list_orders\n- name: list_orders", Good: "- name: list_orders\n- name: list_invoices",
	Contract: func(p *Pass) {
		taken := make(map[string][]*contract.Tool, len(p.All()))
		for _, t := range p.All() {
			if i := slices.IndexFunc(taken[t.Name], t.isSeenWith); i >= 0 && t.Name != "" {
				line := p.File.Locate(taken[t.Name][i].Node.Pos()).Line
				p.ReportOn(t, t.at("name"), "the name is already used on line %d; rename or remove one of the two", line)
			} else {
				taken[t.Name] = append(taken[t.Name], t.Tool)
			}
		}
	},
}

func (t *Tool) isSeenWith(other *contract.Tool) bool {
	return t.Namespace == other.Namespace && t.SharesPageWith(other)
}

var nameTooLong = &Rule{
	ID: "name-too-long", Severity: Warning, Max: 30, Source: chromeSecurity, Targets: inBrowsers, Habit: overBudget,
	Summary: "The name of a tool or parameter is over Chrome's budget.",
	Reason:  "Names are sent with every request, and agents may cut long ones short.",
	OnForms: "shorten toolname, or the field's name attribute",
	Bad:     "name: list_all_of_the_visitors_open_orders", Good: "name: list_open_orders",
	Tool: func(p *Pass, t *Tool) {
		if len(t.Name) > p.Max && isLegal(t.Name) {
			p.Report(t.at("name"), "the name has %d characters; shorten it to %d", len(t.Name), p.Max)
		}
	},
	Schema: func(p *Pass, _ *Tool, n *schema.Node) {
		if size := utf8.RuneCountInString(n.Name); n.IsProperty() && size > p.Max {
			p.Report(namePos(n), "the parameter name %q has %d characters; shorten it to %d", text.Clip(n.Name, 60), size, p.Max)
		}
	},
}

// namePos is where a property's name stands.
func namePos(n *schema.Node) value.Pos { return n.Parent.Get(n.Keyword).KeyPos(n.Name) }

var genericWords = setOf("do run execute exec handle handler process perform manage action tool function func call invoke helper util " +
	"my the it thing stuff data info task operation request test foo bar new get set update submit main default misc generic")

var nameGeneric = &Rule{
	ID: "name-generic", Severity: Warning, Source: chromePractice,
	Summary: "A name is made only of words that could fit any tool.",
	Reason:  "Agents choose by name first.",
	OnForms: "name the action and its object in toolname, as in cancel_order",
	Bad:     "name: do_action", Good: "name: cancel_order",
	Tool: func(p *Pass, t *Tool) {
		specific := slices.ContainsFunc(t.NameWords, func(word string) bool { return !genericWords[strings.TrimRight(word, "0123456789")] })
		// A task or a request is a real thing on many pages.
		concrete := len(t.NameWords) > 1 && slices.Contains([]string{"task", "request", "test", "function", "operation"}, t.NameWords[len(t.NameWords)-1]) &&
			slices.Contains([]string{"get", "update", "submit", "run", "new"}, t.NameWords[0])
		if len(t.NameWords) > 0 && !specific && !concrete {
			finding := p.Report(t.at("name"), "the name %q could fit any tool; name the action and its object, as in cancel_order", t.Name)
			if len(t.Words) >= longEnough { // the description makes up for it
				p.soften(finding)
			}
		}
	},
}

// styleOf returns "" for a name, such as a single word, that fits every style.
func styleOf(name string) string {
	name = name[strings.LastIndex(name, ".")+1:]
	switch snake, kebab, upper := strings.Contains(name, "_"), strings.Contains(name, "-"), strings.ToLower(name) != name; {
	case snake && kebab || upper && (snake || kebab) || !isLegal(name):
		return ""
	case snake:
		return "snake_case"
	case kebab:
		return "kebab-case"
	case upper && unicode.IsUpper(rune(name[0])):
		return "PascalCase"
	case upper:
		return "camelCase"
	}
	return ""
}

var nameStyle = &Rule{
	ID: "name-style", Severity: Warning, Habit: "name-style",
	Summary: "A name is in another style than most of the contract's.",
	Reason:  "An agent that has seen one style guesses the others' spelling. Any one style will do.",
	OnForms: "keep toolname to that style",
	Bad:     "- name: list_orders\n- name: cancel_order\n- name: trackParcel", Good: "- name: listOrders\n- name: cancelOrder\n- name: trackParcel",
	Contract: func(p *Pass) {
		counts, usual := map[string]int{}, ""
		for _, t := range p.All() {
			if style := styleOf(t.Name); style != "" {
				counts[style]++
				if counts[style] > counts[usual] {
					usual = style
				}
			}
		}
		for i := 0; len(counts) > 1 && i < len(p.All()); i++ {
			if t, style := p.All()[i], styleOf(p.All()[i].Name); style != "" && style != usual {
				finding := p.ReportOn(t, t.at("name"), "the name is in %s, among %d in %s; keep to one style", style, counts[usual], usual)
				if counts[usual] < 2*counts[style] || !p.hasPage() { // neither is the usual one, or clients have stored the name
					p.soften(finding)
				}
			}
		}
	},
}

var titleMissing = &Rule{
	ID: "title-missing", Severity: Info, Source: webmcpSpec, Targets: withAnnotations,
	Summary: "A tool has no title.",
	Reason:  "The title is what a person sees when asked to allow a call.",
	OnForms: "add a tooltitle attribute",
	Bad:     "name: list_orders", Good: "name: list_orders\ntitle: List orders",
	Tool: func(p *Pass, t *Tool) {
		if t.Dialect == contract.WebMCP && t.Node.Get("title").Or(t.Annotations().Get("title")).Str() == "" {
			p.Report(t.at("name"), "the tool has no title; add one for people to read")
		}
	},
}
