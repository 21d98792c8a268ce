package search

import (
	"strings"

	"toolpact/lint"
)

// Rules lists what a search of a domain finds. Each example is a domain, and after "---" its tools, if they matter.
var Rules = []*lint.Rule{invariantBroken, domainFault, resultInvalid, neverOffered, neverSucceeds, neverReached}

// mended returns a rule whose good example is its bad one with one edit.
func mended(rule lint.Rule, old, replacement string) *lint.Rule {
	rule.Good = strings.Replace(rule.Bad, old, replacement, 1)
	return &rule
}

var invariantBroken = mended(lint.Rule{
	ID: "invariant-broken", Severity: lint.Error,
	Summary: "Some steps lead a domain to break one of its `invariants`.",
	Reason:  "An agent can take the same steps. Add the guard that is missing, in the domain and on the page.",
	Bad: `state: {seats: 2}
invariants: {never_overbooked: state.seats >= 0}
effects:
  book:
    steps: [{require: state.seats >= 0}, {add: {state.seats: -1}}]`,
}, "require: state.seats >= 0", "require: state.seats > 0")

var domainFault = mended(lint.Rule{
	ID: "domain-fault", Severity: lint.Error,
	Summary: "A call that fits its schema makes an expression of the domain fail.",
	Reason:  "No run that makes this call can be graded. Refuse the call with `require` or `find`, or mend the expression.",
	Bad: `state: {bill: 60}
effects:
  split:
    inputs: {people: {type: integer, minimum: 0}}
    result: ${state.bill / input.people}`,
}, "minimum: 0", "minimum: 1")

var resultInvalid = mended(lint.Rule{
	ID: "domain-result-invalid", Severity: lint.Error,
	Summary: "In some state, an effect's result breaks the tool's `outputSchema`.",
	Reason:  "A client that checks results drops this one. Mend the result, or the schema.",
	Bad: `state: {left: 1}
effects:
  take:
    steps: [{require: state.left >= 0}, {add: {state.left: -1}}]
    result: {left: "${state.left}"}
---
tools: [{name: take, outputSchema: {properties: {left: {minimum: 0}}}}]`,
}, ">= 0", "> 0")

var neverOffered = mended(lint.Rule{
	ID: "tool-never-offered", Severity: lint.Warning,
	Summary: "A search that came to its end met no state in which a tool's `availableWhen` holds.",
	Reason:  "No agent will see the tool. Mend the condition, or add the effect that brings it about.",
	Bad: `state: {step: form}
conditions: {ready: state.step == 'reveiw'}
effects:
  fill: {steps: {set: {state.step: review}}}
  send: {steps: {set: {state.step: sent}}}
---
tools: [{name: fill}, {name: send, availableWhen: [ready]}]`,
}, "reveiw", "review")

var neverSucceeds = mended(lint.Rule{
	ID: "tool-never-succeeds", Severity: lint.Warning,
	Summary: "A search that came to its end found a tool refused in every state, whatever its arguments.",
	Reason:  "An agent is offered a tool that cannot work. Mend its guards, or add the effect that satisfies them.",
	Bad: `state: {signed: false}
effects:
  sign: {by: person, steps: {set: {state.signed: false}}}
  send: {steps: {require: state.signed}}`,
}, "state.signed: false", "state.signed: true")

var neverReached = mended(lint.Rule{
	ID: "phase-never-reached", Severity: lint.Warning,
	Summary: "A search that came to its end met no state in one of the domain's `phases`.",
	Reason:  "What the contract offers in that phase is never tested. Add the effect that leads there, or remove the phase.",
	Bad: `state: {done: false}
phases: {open: "!state.done", closed: state.done}
effects:
  close: {steps: {set: {state.done: false}}}`,
}, "state.done: false", "state.done: true")
