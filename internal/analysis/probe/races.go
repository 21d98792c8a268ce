package probe

import (
	"slices"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

var callsRace = &Check{
	Rule: lint.Rule{
		ID: "calls-race", Severity: lint.Warning,
		Summary: "Two calls that overlap end as neither order of them would.",
		Reason:  "Agents make calls in parallel, and the browser does not queue them. Read and change the state with no `await` between, or queue the calls.",
		Bad: `let mugs = 0` + "\n" + `tool("count_mugs", {}, () => ({mugs}), {readOnly: true})` + "\n" +
			`tool("add_mug", {}, async () => { const had = mugs; await fetch("/api/stock"); return show(mugs = had + 1) })`,
		Good: `let mugs = 0` + "\n" + `tool("count_mugs", {}, () => ({mugs}), {readOnly: true})` + "\n" +
			`tool("add_mug", {}, async () => { await fetch("/api/stock"); return show(++mugs) })`,
	},
	NeedsPage: true,
	Tool: func(p *prober, t *explore.Tool) {
		if t.Reads() || t.Navigates() || t.IsForm() || p.KeepsState || p.has(t.Name, readIsStale, callHangs) {
			return
		}
		for _, s := range overlaps(t) {
			if p.prove(proof{tool: t, scenario: s, keep: 2, shows: func(s explore.Scenario) string { return showsRace(p, s) }}) {
				return
			}
		}
	},
}

// overlaps returns pairs of calls to make at once: two different ones, one twice, and the two on either side of a limit.
func overlaps(t *explore.Tool) (pairs []explore.Scenario) {
	done := slices.DeleteFunc(successes(t), func(trial *explore.Trial) bool { return !trial.Step().Trace.Waited })
	if len(done) == 0 {
		return nil
	}
	b := t.Benches[0]
	if i := slices.IndexFunc(done, func(trial *explore.Trial) bool { return trial.Kind == invent.Other && trial.Slot != nil }); i >= 0 {
		pairs = append(pairs, b.Lead.With(b.Base, explore.Call(t.Name, done[i].Args)))
	}
	pairs = append(pairs, b.Lead.With(b.Base, b.Base))
	for _, trial := range b.Trials {
		if len(trial.Steps) > len(b.Lead.Steps)+2 && trial.Kind == invent.Base && !trial.Step().Succeeded() {
			return append(pairs, trial.Scenario)
		}
	}
	return pairs
}

func showsRace(p *prober, s explore.Scenario) string {
	a, b := s.Steps[len(s.Steps)-2], *s.Last()
	ending := func(makeCalls func(*explore.Run) int) (*explore.Picture, int) {
		r := p.Play(s.Lead(2))
		reads := p.Focused(p.Focused(r.Survey(), explore.Call(a.Tool, r.Rename(a.Args))), explore.Call(b.Tool, r.Rename(b.Args)))
		succeeded := makeCalls(r)
		r.Pass(aWhile)
		return r.Look(reads), succeeded
	}
	inOrder := func(steps ...explore.Step) (*explore.Picture, int) {
		return ending(func(r *explore.Run) (succeeded int) {
			for _, step := range steps {
				if taken := r.Take(step); taken.Succeeded() {
					succeeded++
				}
			}
			return succeeded
		})
	}
	together, succeeded := ending(func(r *explore.Run) int {
		return len(slices.DeleteFunc(r.Together(a, b), func(outcome runs.Outcome) bool { return outcome.Error != nil }))
	})
	forward, allowed := inOrder(a, b)
	differ := func(other *explore.Picture, control []explore.Change) []explore.Change {
		return slices.DeleteFunc(p.Changes(other, together, control, explore.InRead, explore.InStore), isOfTheView)
	}
	// A site may turn the second call away while it is busy with the first.
	if succeeded < 2 || allowed == 2 && len(differ(forward, nil)) == 0 {
		return ""
	}
	backward, allowedBackward := inOrder(b, a)
	if allowed < 2 && allowedBackward < 2 && (!value.Equal(a.Args, b.Args) || len(differ(forward, nil)) > 0) {
		return "when the last two calls overlap, both succeed; one after the other, the second is refused"
	}
	again, _ := inOrder(a, b)
	control := p.Changes(forward, again, nil)
	if changes := differ(forward, control); len(changes) > 0 && len(differ(backward, control)) > 0 {
		return "when the last two calls overlap, not as in either order, " + tell(changes[0])
	}
	return ""
}
