package lint

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/spec/contract"
)

var (
	userText    = setOf("review comment message email tweet post testimonial feedback inbox reply discussion thread chat dm")
	notTheText  = setOf("count id status setting preference template category address folder label type stat rating score url error log code office")
	otherPeople = setOf("user customer visitor other member people guest buyer reader public third")
)

var (
	fetchVerbs = setOf("fetch scrape crawl browse read download extract search")
	webWords   = setOf("url web webpage website internet")
)

// fetchesWeb returns the words that show that the result comes from any other site, or "".
func (t *Tool) fetchesWeb() string {
	verb := fetchVerbs.first(t.NameWords)
	if verb == "" && len(t.Words) > 0 && fetchVerbs.has(t.Words[0]) && webWords.first(t.Words) != "" {
		verb = t.Words[0]
	}
	if verb != "" && (t.Schema.Root.Get("properties").Pick("url", "uri").Len() > 0 || webWords.first(t.NameWords) != "") {
		return verb + " " + cmp.Or(webWords.first(t.NameWords), "url")
	}
	return ""
}

// returnsUserText returns the words that show that the result holds what other people wrote, or "".
func (t *Tool) returnsUserText() string {
	if page := t.fetchesWeb(); page != "" {
		return page
	} else if !readVerbs[t.verb()] && !t.Hint(contract.ReadOnlyHint) || t.verb() == "count" || t.verb() == "validate" || t.verb() == "check" {
		return ""
	}
	if noun := userText.first(t.NameWords); noun != "" && notTheText.first(t.NameWords) == "" && (userText.first(t.Words) != "" || t.leadVerb() == "") &&
		(stem(noun) != "post" || !slices.Contains(t.NameWords, "blog") && !slices.Contains(t.Words, "blog")) { // a blog is the site's own
		return noun
	}
	for i := 1; i < len(t.Words); i++ {
		before, word := t.Words[i-1], t.Words[i]
		switch {
		case word == "by" && slices.Contains([]string{"written", "posted", "submitted", "left"}, before) && otherPeople.first(t.Words[i:min(i+4, len(t.Words))]) != "",
			before == "user" && (word == "generated" || word == "submitted" || word == "written"),
			(before == "customer" || before == "user") && (word == "reviews" || word == "comments"):
			return before + " " + word
		}
	}
	return ""
}

var untrustedMissing = &Rule{
	ID: "untrusted-missing", Severity: Warning, Source: chromeSecurity, Targets: inBrowsers, Habit: "untrusted-missing",
	Summary: "A tool that seems to return what other people wrote lacks `untrustedContentHint`.",
	Reason:  "A review or a message can hold instructions. The hint tells the agent to treat it as data.",
	OnForms: noAdvice,
	Bad:     "name: list_reviews", Good: "name: list_reviews\nannotations: {untrustedContentHint: true}",
	Tool: guessing(func(p *Pass, t *Tool) {
		if t.Hint(contract.UntrustedHint) {
			return
		}
		if evidence := t.returnsUserText(); evidence != "" {
			p.Report(t.hintPos(contract.UntrustedHint), "the result seems to hold text that other people wrote (%q); set untrustedContentHint to true", evidence)
		}
	}),
}

var (
	payVerbs     = setOf("pay buy purchase book reserve refund donate charge")
	destroyVerbs = setOf("delete destroy erase purge wipe")
	commitVerbs  = setOf("place submit confirm complete make create send transfer withdraw process finalize issue schedule")
	commitments  = setOf("order payment booking reservation purchase checkout money fund appointment refund transfer")
	valuables    = setOf("account repository database project workspace organization user table bucket profile file member collection index")
	notCommitted = setOf("draft form preview quote link page start open begin show method intent note comment filter cart status")
)

func (t *Tool) saysForever() bool {
	return (slices.Contains(t.Words, "permanently") || slices.Contains(t.Words, "irreversible") || slices.Contains(t.Words, "irreversibly") ||
		hasPhrase(t.Words, "cannot", "be", "undone")) && !hasPhrase(t.Words, "not", "permanently")
}

// commits returns the words that show that the tool pays, books or destroys, or "".
func (t *Tool) commits() string {
	if len(t.NameWords) == 0 || startsWithNoun(t.NameWords) || readVerbs[t.verb()] || readVerbs[t.leadVerb()] {
		return ""
	}
	switch first := t.NameWords[0]; {
	case t.writes() != "" && t.saysForever():
		return t.writes() + ", for good"
	case t.destroys() != "":
		return t.destroys()
	case notCommitted.first(t.NameWords) != "" || t.leadVerb() == "open" || t.leadVerb() == "navigate" || t.leadVerb() == "start":
		return ""
	case payVerbs[first] || (first == "checkout" || first == "withdraw") && len(t.NameWords) == 1:
		return first
	case commitVerbs[first] && commitments.first(t.NameWords[1:]) != "":
		return first + " " + commitments.first(t.NameWords[1:])
	case first == "send" && sendings.first(t.NameWords[1:]) != "":
		return first + " " + sendings.first(t.NameWords[1:])
	}
	return ""
}

var (
	sendings = setOf("email mail sms invitation invite tweet")
	// passing things are put back as easily as they are removed.
	passing = setOf("cart basket wishlist favorite favourite bookmark tag label like reaction watchlist log cache marker layer breakpoint highlight")
)

// destroys returns the words that show that the tool deletes something stored, or "".
func (t *Tool) destroys() string {
	verb := t.verb()
	mayPass := viewWords.first(t.NameWords) != "" || passing.first(t.NameWords) != "" || slices.Contains(t.NameWords, "from") && verb == "remove"
	if mayPass && !t.saysForever() || readVerbs[t.leadVerb()] {
		return ""
	}
	last := append([]string{""}, t.NameWords...)[len(t.NameWords)]
	if destroyVerbs[verb] || (verb == "drop" || verb == "remove" || verb == "truncate") && (valuables.has(last) || destroyVerbs.first(t.Words) != "" || t.saysForever()) {
		return strings.Join(t.NameWords[slices.Index(t.NameWords, verb):], " ")
	}
	return ""
}

var destructiveMissing = &Rule{
	ID: "destructive-missing", Severity: Warning, Source: "MCP specification", Targets: []Target{MCP}, Habit: "destructive-missing",
	Summary: "An MCP tool that seems to delete does not have `destructiveHint: true`, or one that pays or sends has no hints at all.",
	Reason:  "False tells a client that it need not ask. With no hint, nothing sets the tool apart from the harmless ones.",
	Bad:     "name: delete_order\nannotations: {destructiveHint: false}", Good: "name: delete_order\nannotations: {destructiveHint: true}",
	Tool: guessing(func(p *Pass, t *Tool) {
		if evidence := t.destroys(); evidence != "" && !t.Hint("destructiveHint") && !t.Hint(contract.ReadOnlyHint) {
			p.Report(t.hintPos("destructiveHint"), "the tool seems to delete (%s); set destructiveHint to true", evidence)
		} else if evidence = t.commits(); evidence != "" && t.Annotations().Len() == 0 {
			p.Report(t.at("name"), "the tool seems to do what a person should confirm (%s), and has no hints; set readOnlyHint, destructiveHint and idempotentHint", evidence)
		}
	}),
}

var consequentialMissing = &Rule{
	ID: "consequential-missing", Severity: Warning, Source: chromeSecurity, Targets: inBrowsers, Habit: "consequential-missing",
	Summary: "A tool that seems to pay, book, send or delete lacks `consequentialHint`.",
	Reason:  "The hint is what makes an agent stop and ask the person first.",
	OnForms: "remove toolautosubmit, so that the person submits the form",
	Bad:     "name: pay_invoice", Good: "name: pay_invoice\nannotations: {consequentialHint: true}",
	Tool: guessing(func(p *Pass, t *Tool) {
		if t.waitsForPerson() || t.Hint(contract.ConsequentialHint) {
			return
		}
		if evidence := t.commits(); evidence != "" {
			finding := p.Report(t.hintPos(contract.ConsequentialHint), "the tool seems to do what a person should confirm (%s); set consequentialHint to true", evidence)
			if p.run.mayBeAServers() {
				finding.Message += ", or in MCP destructiveHint"
			}
		}
	}),
}
