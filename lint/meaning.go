package lint

import (
	"slices"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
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

var modeNames = setOf("action mode operation op command method")

// writingMode returns a value by which a parameter has the tool write, or nil.
func (t *Tool) writingMode() *value.Value {
	for _, param := range t.Schema.Root.Get("properties").Members() {
		choices := param.Value.Get("enum").Items()
		starting := func(verbs wordSet) int {
			return slices.IndexFunc(choices, func(choice *value.Value) bool { return verbs[append(text.Words(choice.Str()), "")[0]] })
		}
		// With no way to read among them, they are a filter on what others did.
		if modeNames[param.Key] && starting(writeVerbs) >= 0 && starting(readVerbs) >= 0 {
			return choices[starting(writeVerbs)]
		}
	}
	return nil
}

var readOnlySuspect = &Rule{
	ID: "read-only-suspect", Severity: Warning, Source: webmcpSpec, Targets: withAnnotations,
	Summary: "A tool whose name, description or choice of modes says that it writes is marked read-only.",
	Reason:  "Agents call read-only tools without asking the person.",
	Bad:     "name: delete_order\nannotations: {readOnlyHint: true}", Good: "name: delete_order\nannotations: {readOnlyHint: false}",
	Tool: guessing(func(p *Pass, t *Tool) {
		if !t.Annotations().Get(contract.ReadOnlyHint).IsTrue() {
			return
		}
		switch verb := t.writes(); {
		case verb != "" && (viewWords.first(t.NameWords) == "" || destroyVerbs[verb]) && !hasPhrase(t.NameWords, "transfer", "to", "human"):
			p.Report(t.hintPos(contract.ReadOnlyHint), "readOnlyHint is true, but %q says that the tool changes something; set it to false", verb)
		case t.writingMode() != nil:
			p.Report(t.hintPos(contract.ReadOnlyHint), "readOnlyHint is true, but the tool offers to %s; set it to false, or split the tool", t.writingMode())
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
