package probe

import (
	"cmp"
	"fmt"
	"slices"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
	"toolpact/lint"
)

var toolRefused = &Check{
	Rule: lint.Rule{
		ID: "tool-refused", Severity: lint.Error,
		Summary: "The browser refuses a registration.",
		Reason: "No agent sees that tool, or they all get an earlier one whose handler has gone stale. " +
			"Abort a registration's signal before the name is registered again.",
		Bad:  `for (const mount of [1, 2]) tool("get_tide", {}, () => "Noon.", {readOnly: true})`,
		Good: `for (const mount of [1, 2]) { const stop = tool("get_tide", {}, () => "Noon.", {readOnly: true}); if (mount < 2) stop() }`,
	},
	NeedsPage: true,
	Site: func(p *prober) {
		told := map[string]bool{}
		for _, refusal := range p.Refusals {
			t := cmp.Or(p.Tool(refusal.Tool), &explore.Tool{Tool: &contract.Tool{Name: refusal.Tool}})
			// One forgotten clean-up refuses many tools for one reason.
			if told[refusal.Why] {
				continue
			}
			told[refusal.Why] = p.prove(proof{tool: t, subject: "registration", scenario: refusal.Way, keep: -1, shows: func(s explore.Scenario) string {
				if why := p.Play(s).Refused()[refusal.Tool]; why != "" {
					return "the browser refuses to register it: " + why
				}
				return ""
			}})
		}
	},
}

var toolsDependOnPath = &Check{
	Rule: lint.Rule{
		ID: "tools-depend-on-path", Severity: lint.Warning,
		Summary: "One page, in one state, offers other tools depending on the way there.",
		Reason:  "An agent loses a tool that it needs, or keeps one of a page that it has left. Register and remove tools on every change of route.",
		Bad: `const stop = tool("get_tide", {}, () => "Noon.", {readOnly: true})` + "\n" +
			`tool("open_south_pier", {}, () => { stop(); history.pushState(null, "", "#south"); return show("South") })`,
		Good: `tool("get_tide", {}, () => "Noon.", {readOnly: true})` + "\n" +
			`tool("open_south_pier", {}, () => { history.pushState(null, "", "#south"); return show("South") })`,
	},
	NeedsPage: true,
	Site: func(p *prober) {
		if slices.ContainsFunc(p.found, func(f finding.Finding) bool { return f.Rule == toolRefused.ID }) {
			return
		}
		loaded := map[string][]string{}
		for _, journey := range journeys(p) {
			s, isSuspect := firstStray(p, journey, loaded)
			if !isSuspect {
				continue
			}
			shows := func(s explore.Scenario) string {
				_, message := strayTool(p, s)
				return message
			}
			if tool, _ := strayTool(p, s); tool != "" && p.prove(proof{tool: p.Tool(tool), subject: "route", scenario: s, shows: shows}) {
				return
			}
		}
	},
}

const mostJourneys = 16

// journeys returns the ways from the first page to another, back and there again, and then those on to a third.
func journeys(p *prober) (all []explore.Scenario) {
	var onward []explore.Scenario
	home, taken := p.Play(explore.Scenario{}).At, map[[2]string]bool{}
	for _, out := range p.MovesAfter(explore.Scenario{}) {
		there := explore.Scenario{}.With(out)
		if all = append(all, there); out.Route == home {
			continue
		}
		for _, next := range p.MovesAfter(there) {
			if leg := [2]string{out.Route, next.Route}; next.Route == home && len(all[len(all)-1].Steps) == 1 {
				all[len(all)-1] = there.With(next, out)
			} else if next.Route != home && next.Route != out.Route && !taken[leg] {
				taken[leg], onward = true, append(onward, there.With(next))
			}
		}
	}
	all = append(all, onward...)
	return all[:min(len(all), mostJourneys)]
}

// firstStray returns a journey as far as its first page that has other tools than when it is loaded. Loaded holds those, by address.
func firstStray(p *prober, journey explore.Scenario, loaded map[string][]string) (_ explore.Scenario, found bool) {
	var addresses []string
	r := p.Start(journey.Route, target.Manner{})
	for _, step := range journey.Steps {
		r.Take(step)
		addresses = append(addresses, r.Inspect().URL)
	}
	for i, address := range addresses {
		if _, isKnown := loaded[address]; !isKnown {
			loaded[address] = target.Names(p.Start(address, target.Manner{}).Offered)
		}
		if !slices.Equal(loaded[address], target.Names(r.Steps[i].Offered)) {
			return journey.Without(i+1, len(journey.Steps)), true
		}
	}
	return journey, false
}

// strayTool holds the end of a journey against a fresh load of the same address. It returns a tool that only one of them has.
func strayTool(p *prober, s explore.Scenario) (tool, message string) {
	walked := p.Start(s.Route, target.Manner{})
	start := walked.Look(nil)
	for _, step := range s.Steps {
		walked.Take(step)
	}
	walked.Pass(aWhile)
	here, had := walked.Look(nil), target.Names(walked.Offered)
	if walked.Broken || here.Page.URL == start.Page.URL && len(s.Steps) < 2 || !walked.Last().Succeeded() {
		return "", ""
	}
	loaded := p.Start(here.Page.URL, target.Manner{})
	loaded.Pass(aWhile)
	there, has := loaded.Look(nil), target.Names(loaded.Offered)
	lacks := func(names, in []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(in, name) })
	}
	lost, kept := lacks(has, had), lacks(had, has)
	isSameState := len(p.Changes(here, there, nil, explore.InText)) == 0
	switch {
	case loaded.Broken || there.Page.URL != here.Page.URL:
		return "", ""
	case len(lost) > 0 && (isSameState || len(kept) == 0 && !slices.ContainsFunc(p.Changes(start, here, nil, explore.InStore), func(c explore.Change) bool { return !isOfTheView(c) })):
		return lost[0], fmt.Sprintf("%s offers it when it is loaded, and not when it is reached this way", contract.RouteOf(here.Page.URL))
	case len(kept) > 0 && isSameState:
		return kept[0], fmt.Sprintf("%s does not offer it when it is loaded, and does when it is reached this way", contract.RouteOf(here.Page.URL))
	}
	return "", ""
}
