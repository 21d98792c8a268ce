package probe

import (
	"fmt"
	"regexp"
	"slices"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/lint"
)

var invalidAccepted = &Check{
	Rule: lint.Rule{
		ID: "invalid-accepted", Severity: lint.Warning,
		Summary: "A write acts on input that its own schema forbids.",
		Reason:  "The browser does not check arguments, and models do break schemas. Check them in the handler, and refuse.",
		Bad:     `tool("set_size", {to: count}, ({to}) => show(to), {unchecked: true})`,
		Good:    `tool("set_size", {to: count}, ({to}) => show(Math.min(Math.max(Number(to) || 1, 1), 9)), {unchecked: true})`,
	},
	Tool: func(p *prober, t *explore.Tool) {
		tried := 0
		for _, trial := range trials(t) {
			if t.Reads() || trial.IsValid() || !trial.Step().Succeeded() || tried >= 5 || saysNo(trial.Step().Result) && len(p.dataChanges(trial.Before, trial.After)) == 0 {
				continue
			}
			tried++
			if p.prove(proof{tool: t, scenario: trial.Scenario, shows: func(s explore.Scenario) string { return showsInvalid(p, s, trial.Variation) }}) {
				return
			}
		}
	},
}

// showsInvalid asks that the forbidden value itself has gone in. To clamp it, or to put a default in its place, is harmless.
func showsInvalid(p *prober, s explore.Scenario, v invent.Variation) string {
	e := p.effectOf(s, 0)
	changes := p.Changes(e.before, e.after, nil)
	if !e.Succeeded() || len(changes) == 0 {
		return ""
	}
	// A notice on the page may quote a value that was turned down.
	if kept := slices.DeleteFunc(slices.Clone(changes), func(c explore.Change) bool { return c.Part >= explore.InText }); len(kept) > 0 {
		changes = kept
	} else if saysNo(e.Result) {
		return ""
	}
	brings := func(shape *regexp.Regexp) bool {
		return slices.ContainsFunc(changes, func(c explore.Change) bool { return c.New != "" && shape.MatchString(c.New+" "+c.Path) })
	}
	switch {
	case v.Kind == invent.Missing:
		if brings(garbage()) {
			return "it acts without " + v.Slot.Name() + ", which its schema requires"
		}
		return ""
	case v.Limit == nil:
		if !brings(regexp.MustCompile(regexp.QuoteMeta(v.Value.Text()))) && !brings(garbage()) {
			return ""
		}
	case isAsIfAllowed(p, s, e, v):
		return ""
	}
	return fmt.Sprintf("it acts on %s as %s, which its schema forbids", text.Brief(v.Value), v.Slot.Name())
}

// isAsIfAllowed reports whether a number beyond a bound ends as the bound does, or as the default.
func isAsIfAllowed(p *prober, s explore.Scenario, forbidden effect, v invent.Variation) bool {
	for _, allowed := range []*value.Value{v.Limit, v.Slot.Rules.Get("default"), value.Int(1)} {
		call := explore.Call(s.Last().Tool, s.Last().Args.Set(v.Slot.Path, allowed))
		if !invent.Fits(p.Tool(call.Tool).Tool, call.Args) {
			continue
		}
		once, twice := p.effectOf(s.Lead(1).With(call), 0), p.effectOf(s.Lead(1).With(call), 0)
		parts := []explore.Part{explore.InRead, explore.InStore}
		if len(p.Changes(once.before, once.after, nil, parts...)) == 0 {
			parts = nil
		}
		if len(p.Changes(once.after, forbidden.after, p.Changes(once.after, twice.after, nil), parts...)) == 0 {
			return true
		}
	}
	return false
}
