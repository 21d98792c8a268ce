package lint

import (
	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/contract"
)

// hintRule returns the check that a hint has the wanted value wherever the effect calls for it.
func hintRule(hint string, wanted bool, applies func(*domain.Effect) bool, why string) func(*Pass, *Tool) {
	return knowing(func(p *Pass, t *Tool, effect *domain.Effect) {
		if t.Dialect == contract.WebMCP && applies(effect) && t.Hint(hint) != wanted {
			p.Report(t.hintPos(hint), "the effect %s %s; set %s to %t", effect.Name, why, hint, wanted)
		}
	})
}

var effectReadOnlyWrite = &Rule{
	ID: "effect-read-only-write", Severity: Error, Source: webmcpSpec, Targets: withAnnotations,
	Summary: "A tool whose effect changes state is marked read-only.",
	Reason:  "Agents call read-only tools without asking the person.",
	Bad:     ticketTool("add_note", "annotations: {readOnlyHint: true}"), Good: ticketTool("add_note", "annotations: {readOnlyHint: false}"),
	Tool: hintRule(contract.ReadOnlyHint, false, func(e *domain.Effect) bool { return e.Class != domain.Read }, "changes state"),
}

var effectReadUnmarked = &Rule{
	ID: "effect-read-unmarked", Severity: Warning, Source: chromeSecurity, Targets: withAnnotations,
	Summary: "A tool whose effect only reads is not marked read-only.",
	Reason:  "The agent may ask the person before each call, for nothing.",
	OnForms: noAdvice,
	Bad:     ticketTool("search_tickets", "annotations: {}"), Good: ticketTool("search_tickets", "annotations: {readOnlyHint: true}"),
	Tool: hintRule(contract.ReadOnlyHint, true, func(e *domain.Effect) bool { return e.Class == domain.Read }, "only reads"),
}

var effectUntrustedUnmarked = &Rule{
	ID: "effect-untrusted-unmarked", Severity: Error, Source: chromeSecurity, Targets: inBrowsers,
	Summary: "A tool whose effect returns what users wrote lacks `untrustedContentHint`.",
	Reason:  "That text can hold instructions. The hint tells the agent to treat it as data.",
	OnForms: noAdvice,
	Bad:     ticketTool("get_ticket", "annotations: {}"), Good: ticketTool("get_ticket", "annotations: {untrustedContentHint: true}"),
	Tool: hintRule(contract.UntrustedHint, true, func(e *domain.Effect) bool { return e.Untrusted }, "returns text that users wrote"),
}

var effectTerminalUnmarked = &Rule{
	ID: "effect-terminal-unmarked", Severity: Warning, Source: chromeSecurity, Targets: inBrowsers,
	Summary: "A tool whose effect cannot be undone lacks `consequentialHint`.",
	Reason:  "The hint is what makes an agent stop and ask the person first.",
	OnForms: noAdvice,
	Bad:     ticketTool("close_ticket", "annotations: {}"), Good: ticketTool("close_ticket", "annotations: {consequentialHint: true}"),
	Tool: hintRule(contract.ConsequentialHint, true, isFinal, "cannot be undone"),
}

// isFinal is false for an effect that waits for a person, however lasting.
func isFinal(e *domain.Effect) bool { return e.Class == domain.Terminal && e.Access != domain.Proposed }

var effectTerminalAlwaysOffered = &Rule{
	ID: "effect-terminal-always-offered", Severity: Warning,
	Summary: "A tool whose effect cannot be undone is offered at all times.",
	Reason:  "A tool that is not on offer cannot be called by mistake, or on the word of injected text.",
	Bad:     ticketTool("close_ticket", "title: Close"), Good: ticketTool("close_ticket", "availableWhen: [has_resolution_note]"),
	Tool: knowing(func(p *Pass, t *Tool, effect *domain.Effect) {
		if conditions := p.Domain.Describe().ConditionNames(); isFinal(effect) && t.AvailableWhen == nil && conditions != nil {
			p.Report(t.at("name"), "the effect %s cannot be undone, and is always offered; set availableWhen, from: %s", effect.Name, text.List(conditions))
		}
	}),
}

var effectSilent = &Rule{
	ID: "effect-silent", Severity: Warning, Source: chromePractice,
	Summary: "A tool changes state and shows nothing.",
	Reason:  "The person cannot see what the agent did, and any run that calls it fails the `ui` dimension.",
	Bad:     ticketTool("add_note", "ui: none"), Good: ticketTool("add_note", "title: Add a note"),
	Tool: knowing(func(p *Pass, t *Tool, effect *domain.Effect) {
		if t.Silent && effect.Class != domain.Read {
			p.Report(t.at("ui"), "the effect %s changes state and the page shows nothing; show the change", effect.Name)
		}
	}),
}
