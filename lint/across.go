package lint

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"toolpact/internal/data/parallel"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/contract"
)

var synonyms = map[string]string{
	"change": "update", "modify": "update", "edit": "update", "alter": "update", "fetch": "get", "retrieve": "get", "read": "get", "return": "get",
	"find": "search", "lookup": "search", "query": "search", "remove": "delete", "erase": "delete",
}

// canonical returns one spelling for the forms and synonyms of a word.
func canonical(word string) string {
	word = stem(word)
	if synonym, ok := synonyms[word]; ok {
		return synonym
	}
	return word
}

var articles = setOf("a an the this that tool function")

func contentWords(words []string) []string {
	content := make([]string, 0, len(words))
	for _, word := range words {
		if !articles[word] {
			content = append(content, canonical(word))
		}
	}
	return content
}

// longEnough is the length from which one differing word no longer tells two descriptions apart.
const longEnough = 12

// likenesses returns hashes of a tool's description that another's shares if
// the two are alike: the whole, and the whole less each word that is not in the
// name. Looking these up spares comparing every pair.
func likenesses(t *Tool, seed maphash.Seed) []uint64 {
	const base = 1099511628211
	words, named := contentWords(t.Words), contentWords(t.NameWords)
	prefixes := make([]uint64, len(words)+1)
	for i, word := range words {
		prefixes[i+1] = prefixes[i]*base + maphash.String(seed, word)
	}
	whole := prefixes[len(words)]
	hashes := append(make([]uint64, 0, len(words)+1), whole)
	for i, power := len(words)-1, uint64(1); i >= 0 && len(words) >= longEnough; i, power = i-1, power*base {
		if !slices.Contains(named, words[i]) && !strings.ContainsAny(words[i], "0123456789") {
			hashes = append(hashes, whole+(prefixes[i]-prefixes[i+1])*power)
		}
	}
	return hashes
}

func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

// areOneAndMany reports whether two tools differ as get_user and get_users do, in their descriptions too.
func areOneAndMany(a, b *Tool) bool {
	return !slices.Equal(a.NameWords, b.NameWords) && a.Description != b.Description &&
		slices.EqualFunc(a.NameWords, b.NameWords, func(x, y string) bool { return stem(x) == stem(y) })
}

var toolsConfusable = &Rule{
	ID: "tools-confusable", Severity: Warning, Source: chromePractice,
	Summary: "Two tools of one page have nearly the same description, or names that mean the same and descriptions that do not tell them apart.",
	Reason:  "The agent picks between them by chance.",
	Bad:     "- {name: update_order, description: Updates an order.}\n- {name: change_order, description: Changes an order.}",
	Good:    "- {name: set_order_address, description: Sets where an order goes.}\n- {name: set_order_date, description: Sets when an order arrives.}",
	Contract: func(p *Pass) {
		seed, all := maphash.MakeSeed(), p.All()
		hashes := parallel.Map(all, func(t *Tool) []uint64 { return likenesses(t, seed) })
		byText, byName := make(map[uint64]int32, 16*len(all)), make(map[string]*Tool, len(all))
		for i, t := range all {
			var twin *Tool
			rival := func(other *Tool) bool { return other != nil && other.Name != t.Name && t.SharesPageWith(other.Tool) }
			for _, hash := range hashes[i] {
				if first, seen := byText[hash]; !seen {
					byText[hash] = int32(i)
				} else if twin == nil && len(t.Words) > 0 && rival(all[first]) && !areOneAndMany(t, all[first]) {
					twin = all[first]
				}
			}
			meaning := strings.Join(contentWords(t.NameWords), " ")
			namesake := byName[meaning]
			if namesake == nil && meaning != "" {
				byName[meaning] = t
			}
			if twin != nil {
				p.ReportOn(t, t.at("description"), "the description is nearly that of %s; say what tells the two apart", twin.Name)
			} else if rival(namesake) && t.NameWords[len(t.NameWords)-1] == namesake.NameWords[len(namesake.NameWords)-1] &&
				(len(t.Words) <= 4 || overlap(contentWords(t.Words), contentWords(namesake.Words)) > 0.6) {
				p.ReportOn(t, t.at("name"), "the name means the same as %s, and the descriptions do not tell them apart; rename one after what it does", namesake.Name)
			}
		}
	},
}

// busiestPage returns the tools of the page that registers the most, and a phrase for that page.
func busiestPage(p *Pass) (tools []*Tool, page string) {
	var named []string
	for _, t := range p.All() {
		named = append(named, t.Routes...)
	}
	slices.Sort(named)
	named = slices.Compact(named)
	counts, busiest := map[string]int{}, ""
	for _, t := range p.All() {
		routes := t.Routes
		if slices.ContainsFunc(routes, contract.IsPattern) {
			routes = slices.DeleteFunc(slices.Clone(named), func(route string) bool { return !t.IsOn(route) })
		}
		for _, route := range routes {
			counts[route]++
			if counts[route] > counts[busiest] {
				busiest = route
			}
		}
	}
	if busiest == "" {
		return p.All(), "the contract"
	}
	return slices.DeleteFunc(slices.Clone(p.All()), func(t *Tool) bool { return !t.IsOn(busiest) }), "the page " + busiest
}

func manyTools(count int) string {
	var list strings.Builder
	for i := range count {
		fmt.Fprintf(&list, "- name: open_door_%d\n", i+1)
	}
	return strings.TrimSpace(list.String())
}

var tooManyTools = &Rule{
	ID: "too-many-tools", Severity: Warning, Max: 40,
	Source:  "Lighthouse's WebMCP audit, which calls its limit soft; Chrome itself sets none",
	Summary: "One page offers more tools than an agent chooses well among.",
	Reason:  "Each tool costs context on every request, and wrong picks grow with their number.",
	Bad:     manyTools(41), Good: "- name: open_door",
	Contract: func(p *Pass) {
		if tools, page := busiestPage(p); len(tools) > p.Max {
			p.ReportOn(nil, tools[p.Max].at("name"), "%s has %s, over the budget of %d; merge some, or register them by route", page, text.Count(len(tools), "tool"), p.Max)
		}
	},
}

var resultTooLarge = &Rule{
	ID: "result-too-large", Severity: Warning, Max: 1500, Source: chromeSecurity, Targets: inBrowsers,
	Summary: "A tool's result was over Chrome's budget when the cases' scripts were replayed. It runs in `check` and `lint --cases`.",
	Reason:  "Long results crowd out the conversation, and agents may cut them short.",
	Bad:     "name: list_orders\ndescription: Returns every order in full.", Good: "name: list_order_ids\ndescription: Returns the ids of ten orders.",
	Tool: func(p *Pass, t *Tool) {
		if size := p.run.ResultSizes[t.Name]; size > p.Max {
			p.Report(t.at("name"), "a result had %s on replay, over the budget of %s; return less, or page it", text.Count(size, "character"), text.Number(p.Max))
		}
	},
}
