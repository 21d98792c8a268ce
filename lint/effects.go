package lint

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// ticketTool returns an example contract of one tool on the ticket domain.
func ticketTool(effect, rest string) string {
	return "domain: ticket\ntools:\n  - name: " + effect + "\n    " + rest
}

func ticketParams(effect, properties, required string) string {
	return ticketTool(effect, "inputSchema:\n      properties: {"+properties+"}\n      required: ["+required+"]")
}

// knowing wraps a rule that needs the tool's effect, and an agent that may ask for it.
func knowing(check func(*Pass, *Tool, *domain.Effect)) func(*Pass, *Tool) {
	return func(p *Pass, t *Tool) {
		if effect := p.EffectOf(t.Tool); effect != nil && effect.Allows(domain.Agent) {
			check(p, t, effect)
		}
	}
}

// supplied is an effect's input and where a tool gets it from.
type supplied struct {
	domain.Input
	*contract.Binding // nil if nothing supplies it
	schema            *value.Value
}

// eachInput wraps a rule that looks at one input of the tool's effect at a time.
func eachInput(check func(*Pass, *Tool, *domain.Effect, supplied)) func(*Pass, *Tool) {
	return knowing(func(p *Pass, t *Tool, effect *domain.Effect) {
		bindings := p.Supplies(t.Tool)
		for _, input := range effect.Inputs {
			in := supplied{Input: input}
			if i := slices.IndexFunc(bindings, func(b contract.Binding) bool { return b.Input == input.Name }); i >= 0 {
				if in.schema = t.SchemaAt(bindings[i].From); in.schema != nil {
					in.Binding = &bindings[i]
				}
			}
			check(p, t, effect, in)
		}
	})
}

// isOptional reports whether a call may leave the input out.
func (in supplied) isOptional(t *Tool) bool {
	return in.Binding != nil && in.From != nil && !slices.ContainsFunc(t.Schema.Facets(t.Schema.Root), func(facet *value.Value) bool {
		return slices.Contains(facet.Get("required").Texts(), in.From[0])
	})
}

var effectUnknown = &Rule{
	ID: "effect-unknown", Severity: Error,
	Summary: "A tool names an effect, input, parameter or condition that does not exist.",
	Reason:  "Its calls cannot be replayed.",
	Bad:     ticketTool("read_ticket", "effect: get_tiket"), Good: ticketTool("read_ticket", "effect: get_ticket"),
	Tool: func(p *Pass, t *Tool) {
		for _, mismatch := range p.Mismatches(t.Tool) {
			p.Report(mismatch.Pos, "%s", mismatch.Message)
		}
	},
}

var effectPersonOnly = &Rule{
	ID: "effect-person-only", Severity: Error,
	Summary: "A tool is bound to an action that belongs to a person alone.",
	Reason:  "On the page, the agent could then approve its own proposal. In replay, every such call is refused.",
	Bad:     "domain: clause\ntools:\n  - name: accept_redline", Good: "domain: clause\ntools:\n  - name: propose_clarifying_redline",
	Tool: func(p *Pass, t *Tool) {
		if effect := p.EffectOf(t.Tool); effect != nil && !effect.Allows(domain.Agent) {
			p.Report(t.at("effect"), "only a person may %s; remove the tool, and give the person a button", effect.Name)
		}
	},
}

var effectInputUnsupplied = &Rule{
	ID: "effect-input-unsupplied", Severity: Error,
	Summary: "No parameter supplies an input that the effect needs.",
	Reason:  "Every call fails.",
	Bad:     ticketParams("get_ticket", "id: {}", "id"), Good: ticketParams("get_ticket", "id: {}", "id") + "\n    bind: {ticket_id: id}",
	Tool: eachInput(func(p *Pass, t *Tool, effect *domain.Effect, in supplied) {
		if in.Required && in.Binding == nil && effect.Access != domain.Proposed {
			p.Report(t.at("name"), "the effect %s needs %s, and no parameter supplies it; add the parameter, or bind one to it", effect.Name, in.Name)
		}
	}),
}

var effectInputOptional = &Rule{
	ID: "effect-input-optional", Severity: Warning,
	Summary: "A parameter that the effect needs is not required.",
	Reason:  "The agent is told that it may leave it out, and the call then fails.",
	Bad:     ticketParams("get_ticket", "ticket_id: {}", ""), Good: ticketParams("get_ticket", "ticket_id: {}", "ticket_id"),
	Tool: eachInput(func(p *Pass, t *Tool, effect *domain.Effect, in supplied) {
		if in.Required && in.isOptional(t) && effect.Access != domain.Proposed {
			p.Report(t.Params().KeyPos(in.From[0]), "the effect %s fails without %s; list it in \"required\"", effect.Name, in.From[0])
		}
	}),
}

var effectParamUnused = &Rule{
	ID: "effect-param-unused", Severity: Warning,
	Summary: "A parameter reaches no input of the effect.",
	Reason:  "The agent believes that it has an effect, and it has none.",
	Bad:     ticketParams("get_ticket", "ticket_id: {}, verbose: {}", "ticket_id"), Good: ticketParams("get_ticket", "ticket_id: {}", "ticket_id"),
	Tool: knowing(func(p *Pass, t *Tool, effect *domain.Effect) {
		bindings := p.Supplies(t.Tool)
		for _, param := range t.Params().Members() {
			if !slices.ContainsFunc(bindings, func(b contract.Binding) bool { return b.From != nil && b.From[0] == param.Key }) {
				p.Report(param.KeyPos, "the parameter %s reaches no input of %s; bind it to one, or remove it", param.Key, effect.Name)
			}
		}
	}),
}

var effectFreeValue = &Rule{
	ID: "effect-free-value", Severity: Warning,
	Summary: "A parameter takes values that its effect refuses.",
	Reason:  "The agent learns the fixed set only by failing.",
	Bad:     ticketParams("set_priority", "priority: {type: string}", "priority"),
	Good:    ticketParams("set_priority", "priority: {enum: [low, normal, high, urgent]}", "priority"),
	Tool: eachInput(func(p *Pass, t *Tool, effect *domain.Effect, in supplied) {
		if in.Values == nil || in.Binding == nil {
			return
		}
		offered, pos := []*value.Value{in.Const}, in.Const.Pos()
		if in.Const == nil {
			offered, pos = nil, t.Params().KeyPos(in.From[0])
			for _, facet := range t.Schema.Facets(in.schema) {
				offered = slices.Concat(offered, facet.Get("enum").Items(), facet.Get("const").AsList())
			}
		}
		allowed := text.List(value.List(in.Values...).Texts())
		if i := slices.IndexFunc(offered, func(v *value.Value) bool { return !value.Contains(in.Values, v) }); i >= 0 {
			p.Report(offered[i].Pos(), "%s refuses %s as %s; it takes %s", effect.Name, offered[i], in.Name, allowed)
		} else if offered == nil {
			p.Report(pos, "%s takes any value, and %s only these: %s; list them in an enum", in.From, effect.Name, allowed)
		}
	}),
}

var effectNoVersionGuard = &Rule{
	ID: "effect-no-version-guard", Severity: Warning,
	Summary: "A write does not require the version that its effect can check.",
	Reason:  "The agent then overwrites what someone changed after it last looked.",
	Bad:     ticketParams("close_ticket", "ticket_id: {}", "ticket_id"),
	Good:    ticketParams("close_ticket", "ticket_id: {}, expected_version: {}", "ticket_id, expected_version"),
	Tool: eachInput(func(p *Pass, t *Tool, effect *domain.Effect, in supplied) {
		if in.Version && !in.Required && (in.Binding == nil || in.isOptional(t)) {
			p.Report(t.at("name"), "%s can refuse a stale write, and the tool does not ask for the version; add a required parameter %s", effect.Name, in.Name)
		}
	}),
}
