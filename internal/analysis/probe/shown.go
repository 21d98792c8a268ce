package probe

import (
	"slices"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/spec/contract"
	"toolpact/lint"
)

var changeNotShown = &Check{
	Rule: lint.Rule{
		ID: "change-not-shown", Severity: lint.Warning,
		Summary: "A write changes what the reads return, and the page goes on showing what was.",
		Reason:  "The person cannot see or check what the agent has done. Render after the change, as after a click.",
		Bad: `let mugs = 0; show(mugs)` + "\n" + `tool("count_mugs", {}, () => ({mugs}), {readOnly: true})` + "\n" +
			`tool("add_mug", {}, () => ({mugs: ++mugs}))`,
		Good: `let mugs = 0; show(mugs)` + "\n" + `tool("count_mugs", {}, () => ({mugs}), {readOnly: true})` + "\n" +
			`tool("add_mug", {}, () => { requestAnimationFrame(() => show(mugs)); return {mugs: ++mugs} })`,
	},
	NeedsPage: true,
	Tool: func(p *prober, t *explore.Tool) {
		changing := slices.DeleteFunc(successes(t), func(trial *explore.Trial) bool {
			return t.Reads() || t.Moves || len(p.Changes(trial.Before, trial.After, nil, explore.InRead, explore.InStore)) == 0
		})
		unshown := slices.DeleteFunc(slices.Clone(changing), func(trial *explore.Trial) bool { return len(pageChanges(p, trial.Before, trial.After)) > 0 })
		// With a notice on the page each time, only the proof can tell.
		candidates := append(unshown[:min(len(unshown), 2)], changing[:min(len(changing), 1)]...)
		for _, trial := range candidates {
			isNeverShown := len(unshown) == len(changing)
			if (len(pageChanges(p, trial.Before, trial.After)) <= 4) && p.prove(proof{tool: t, scenario: trial.Scenario, shows: func(s explore.Scenario) string { return showsUnshown(p, s, isNeverShown) }}) {
				return
			}
		}
	},
}

func pageChanges(p *prober, before, after *explore.Picture) []explore.Change {
	return p.Changes(before, after, nil, explore.InText, explore.InLooks)
}

// showsUnshown asks for proof that this page does show such a change, once it is drawn again.
func showsUnshown(p *prober, s explore.Scenario, isNeverShown bool) string {
	e := p.effectOf(s, aWhile)
	changes := slices.DeleteFunc(p.Changes(e.before, e.after, nil, explore.InRead, explore.InStore), isOfTheView)
	if !e.Succeeded() || len(changes) == 0 || e.after.Page.Opaque || len(pageChanges(p, e.before, e.after)) > 0 {
		return ""
	}
	message := tell(changes[0]) + ", and the page does not change"
	isOnePage := !slices.ContainsFunc(p.Situations, func(other *explore.Situation) bool { return other.Route != p.Situations[0].Route })
	if isNeverShown && isOnePage && changes[0].Part == explore.InRead || len(pageChanges(p, e.after, e.run.Look(nil))) > 0 {
		return message
	}
	for _, redraw := range p.Redraws(s) {
		drawn := func(s explore.Scenario) *explore.Picture {
			r := p.Play(s.With(redraw))
			r.Pass(aWhile)
			return r.Look(nil)
		}
		with, without := drawn(s), drawn(s.Lead(1))
		control := pageChanges(p, without, drawn(s.Lead(1)))
		isSamePlace := contract.RouteOf(with.Page.URL) == contract.RouteOf(e.after.Page.URL)
		if isSamePlace && len(p.Changes(without, with, control, explore.InText)) > 0 {
			return message + " until it is drawn again"
		}
	}
	return ""
}
