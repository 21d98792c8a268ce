package agree

import (
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/analysis/search"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Omission is a tool or a person's action that was not tried on the site.
type Omission struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// scopeOf says which steps toolpact may pick on a site that starts at route, and why not the others.
func scopeOf(tools *contract.Contract, site *config.Site, route string) (scope search.Scope, omitted []Omission) {
	allowed := map[runs.Step]bool{}
	note := func(step runs.Step, name, reason string) {
		if reason != "" {
			omitted = append(omitted, Omission{name, reason})
		}
		allowed[step] = reason == ""
	}
	for _, t := range tools.Tools {
		if effect := tools.EffectOf(t); effect != nil && tools.Tool(t.Name) == t {
			note(runs.Step{Tool: t.Name}, t.Name, whyNotCalled(t, effect, site.AllowedCalls(), route))
		}
	}
	for _, e := range tools.Domain.Describe().Effects {
		if _, isMapped := site.Person[e.Name]; e.Access == domain.PersonOnly || isMapped && e.Allows(domain.Person) {
			note(runs.Step{Person: e.Name}, "the person's "+e.Name, whyNotTaken(e, site))
		}
	}
	scope.RefusedActions = site.State != ""
	scope.Allows = func(step runs.Step) bool {
		isUnpassed := func(input string) bool { return !passesOn(site.Person[step.Person], input) }
		return allowed[runs.Step{Tool: step.Tool, Person: step.Person}] &&
			(step.Person == "" || !slices.ContainsFunc(step.Args.Keys(), isUnpassed))
	}
	return scope, omitted
}

// whyNotCalled believes whichever of the hints and the effect claims more danger.
func whyNotCalled(t *contract.Tool, effect *domain.Effect, calls config.Calls, route string) string {
	switch {
	case calls != config.AllCalls && isGrave(t, effect):
		return `it is consequential or destructive, which needs "calls: all"`
	case calls == config.ReadCalls && (!t.Hint(contract.ReadOnlyHint) || effect.Class != domain.Read):
		return `it is not read-only, which needs "calls: write"`
	case t.Node.Get("form").Str() == contract.ManualForm:
		return "its form waits for a person"
	case t.Routes != nil && !t.IsOn(route):
		return "it is on another route"
	}
	return ""
}

func isGrave(t *contract.Tool, effect *domain.Effect) bool {
	return t.Hint(contract.ConsequentialHint) || t.Hint("destructiveHint") || effect != nil && effect.Class == domain.Terminal
}

func whyNotTaken(e *domain.Effect, site *config.Site) string {
	steps, isMapped := site.Person[e.Name]
	if !isMapped {
		return "site.person does not say how"
	} else if site.AllowedCalls() == config.ReadCalls {
		return `it needs "calls: write"`
	}
	for _, input := range e.Inputs {
		if input.Required && !passesOn(steps, input.Name) {
			return "its steps in site.person do not use ${" + input.Name + "}"
		}
	}
	return ""
}

// passesOn reports whether the page is given an input by the steps for a person's action.
func passesOn(steps []runs.Step, input string) bool {
	return slices.ContainsFunc(steps, func(step runs.Step) bool { return strings.Contains(step.Args.String(), "${"+input+"}") })
}
