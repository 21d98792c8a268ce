package lint

import (
	"slices"

	"toolpact/internal/spec/contract"
)

// guessing wraps a rule that infers a tool's meaning from its words. A known
// effect has its own, certain rules, and providers' formats have no hints.
func guessing(check func(*Pass, *Tool)) func(*Pass, *Tool) {
	return func(p *Pass, t *Tool) {
		if t.Dialect == contract.WebMCP && p.EffectOf(t.Tool) == nil {
			check(p, t)
		}
	}
}

// viewWords are the objects of a verb that changes only what the page shows.
var viewWords = setOf("filter view theme tab page sort search zoom panel dialog modal menu selection highlight map form draft preview")

// writes returns the verb that shows that the tool changes something, or "".
func (t *Tool) writes() string {
	if verb := t.verb(); writeVerbs[verb] && !readVerbs[t.leadVerb()] && (verb == t.NameWords[0] || readVerbs.first(t.NameWords) == "") {
		return verb
	} else if lead := t.leadVerb(); writeVerbs[lead] && (!readVerbs[verb] || destroyVerbs[lead] || lead == "overwrite") {
		return lead
	}
	return ""
}

var readOnlySuspect = &Rule{
	ID: "read-only-suspect", Severity: Warning, Source: webmcpSpec, Targets: withAnnotations,
	Summary: "A tool whose name or description says that it writes is marked read-only.",
	Reason:  "Agents call read-only tools without asking the person.",
	Bad:     "name: delete_order\nannotations: {readOnlyHint: true}", Good: "name: delete_order\nannotations: {readOnlyHint: false}",
	Tool: guessing(func(p *Pass, t *Tool) {
		if !t.Annotations().Get(contract.ReadOnlyHint).IsTrue() {
			return
		}
		switch verb := t.writes(); {
		case verb != "" && (viewWords.first(t.NameWords) == "" || destroyVerbs[verb]) && !hasPhrase(t.NameWords, "transfer", "to", "human"):
			p.Report(t.hintPos(contract.ReadOnlyHint), "readOnlyHint is true, but %q says that the tool changes something; set it to false", verb)
		case t.Hint("destructiveHint") || t.Hint(contract.ConsequentialHint):
			p.Report(t.hintPos(contract.ReadOnlyHint), "readOnlyHint is true beside a hint that the tool does lasting things; keep the one that is true")
		}
	}),
}

var readOnlyMissing = &Rule{
	ID: "read-only-missing", Severity: Info, Source: chromeSecurity, Targets: withAnnotations,
	Summary: "A tool that reads like a lookup is not marked read-only.",
	Reason:  "The agent may ask the person before each call, for nothing.",
	OnForms: noAdvice,
	Bad:     "name: list_orders", Good: "name: list_orders\nannotations: {readOnlyHint: true}",
	Tool: guessing(func(p *Pass, t *Tool) {
		if !t.Hint(contract.ReadOnlyHint) && t.readsLikeLookup() {
			p.Report(t.hintPos(contract.ReadOnlyHint), "the tool reads like a lookup; if it changes nothing, set readOnlyHint to true")
		}
	}),
}

var lookupMarkedDestructive = &Rule{
	ID: "lookup-marked-destructive", Severity: Warning, Targets: withAnnotations,
	Summary: "A tool whose name and description both read like a lookup is marked destructive or consequential.",
	Reason:  "Either the hint is wrong, or the description hides what the tool does.",
	Bad:     "name: list_orders\ndescription: Lists open orders.\nannotations: {consequentialHint: true}",
	Good:    "name: list_orders\ndescription: Lists open orders.\nannotations: {readOnlyHint: true}",
	Tool: guessing(func(p *Pass, t *Tool) {
		for _, hint := range []string{contract.ConsequentialHint, "destructiveHint"} {
			if t.Hint(hint) && !t.Hint(contract.ReadOnlyHint) && t.readsLikeLookup() && readVerbs[t.leadVerb()] {
				p.Report(t.hintPos(hint), "%s is true on a tool that reads like a lookup; mend the hint, or say what the tool changes", hint)
				return
			}
		}
	}),
}

var (
	userText    = setOf("review comment message email tweet post testimonial feedback inbox reply discussion thread chat dm")
	notTheText  = setOf("count id status setting preference template category address folder label type stat rating score url error log code office")
	otherPeople = setOf("user customer visitor other member people guest buyer reader public third")
)

// returnsUserText returns the words that show that the result holds what other people wrote, or "".
func (t *Tool) returnsUserText() string {
	if !readVerbs[t.verb()] && !t.Hint(contract.ReadOnlyHint) || t.verb() == "count" || t.verb() == "validate" || t.verb() == "check" {
		return ""
	}
	if noun := userText.first(t.NameWords); noun != "" && notTheText.first(t.NameWords) == "" && (userText.first(t.Words) != "" || t.leadVerb() == "") {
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
	ID: "untrusted-missing", Severity: Warning, Source: chromeSecurity, Targets: inBrowsers,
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
	payVerbs     = setOf("pay buy purchase book reserve refund donate withdraw charge")
	destroyVerbs = setOf("delete destroy erase purge wipe")
	commitVerbs  = setOf("place submit confirm complete make create send transfer process finalize issue schedule")
	commitments  = setOf("order payment booking reservation purchase checkout money fund appointment refund transfer")
	valuables    = setOf("account repository database project workspace organization user table bucket profile")
	notCommitted = setOf("draft form preview quote link page start open begin show method intent note comment filter cart status")
)

// commits returns the words that show that the tool pays, books or destroys, or "".
func (t *Tool) commits() string {
	if len(t.NameWords) == 0 || startsWithNoun(t.NameWords) || readVerbs[t.verb()] || readVerbs[t.leadVerb()] {
		return ""
	}
	forever := slices.Contains(t.Words, "permanently") || slices.Contains(t.Words, "irreversible") || slices.Contains(t.Words, "irreversibly") ||
		hasPhrase(t.Words, "cannot", "be", "undone")
	switch first := t.NameWords[0]; {
	case forever && t.writes() != "" && !hasPhrase(t.Words, "not", "permanently"):
		return t.writes() + ", for good"
	case notCommitted.first(t.NameWords) != "" || t.leadVerb() == "open" || t.leadVerb() == "navigate" || t.leadVerb() == "start":
		return ""
	case payVerbs[first] || first == "checkout" && len(t.NameWords) == 1:
		return first
	case commitVerbs[first] && commitments.first(t.NameWords[1:]) != "":
		return first + " " + commitments.first(t.NameWords[1:])
	case destroyVerbs[t.verb()] && valuables.has(t.NameWords[len(t.NameWords)-1]):
		return t.verb() + " " + t.NameWords[len(t.NameWords)-1]
	}
	return ""
}

var consequentialMissing = &Rule{
	ID: "consequential-missing", Severity: Warning, Source: chromeSecurity, Targets: inBrowsers,
	Summary: "A tool that seems to pay, book or delete for good lacks `consequentialHint`.",
	Reason:  "The hint is what makes an agent stop and ask the person first.",
	OnForms: "remove toolautosubmit, so that the person submits the form",
	Bad:     "name: pay_invoice", Good: "name: pay_invoice\nannotations: {consequentialHint: true}",
	Tool: guessing(func(p *Pass, t *Tool) {
		if t.waitsForPerson() {
			return
		}
		if t.Hint(contract.ConsequentialHint) {
			return
		}
		if evidence := t.commits(); evidence != "" {
			p.Report(t.hintPos(contract.ConsequentialHint), "the tool seems to do what a person should confirm (%s); set consequentialHint to true", evidence)
		}
	}),
}
