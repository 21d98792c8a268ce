package probe

import (
	"slices"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
	"toolpact/lint"
)

var readSendsWrite = &Check{
	Rule: lint.Rule{
		ID: "read-sends-write", Severity: lint.Error,
		Summary: "A tool that is marked read-only sends PUT, PATCH or DELETE.",
		Reason:  "Agents call such a tool freely, and without asking. Move the write to another tool, or drop `readOnlyHint`.",
		Bad:     `tool("list_mail", {}, async () => { await fetch("/api/unread", {method: "DELETE"}); return [] }, {readOnly: true})`,
		Good:    `tool("list_mail", {}, async () => { await fetch("/api/search", {method: "POST"}); return [] }, {readOnly: true})`,
	},
	NeedsPage: true,
	Step: func(_ *prober, t *explore.Tool, step *explore.Step) string {
		for _, request := range step.Trace.Requests {
			if t.IsMarkedReadOnly() && slices.Contains([]string{"PUT", "PATCH", "DELETE"}, request.Method) && !target.Analytics().MatchString(request.Path) {
				return "it is marked read-only, and sends " + request.Method + " " + contract.RouteOf(request.Path)
			}
		}
		return ""
	},
}

var readChangesState = &Check{
	Rule: lint.Rule{
		ID: "read-changes-state", Severity: lint.Error,
		Summary: "A tool that is marked read-only changes what another read returns.",
		Reason:  "Agents call such a tool freely, and without asking. Move the change to another tool, or drop `readOnlyHint`.",
		Bad: `let unread = 2` + "\n" + `tool("count_unread", {}, () => ({unread}), {readOnly: true})` + "\n" +
			`tool("get_mail", {}, () => { unread = 0; return "Hello." }, {readOnly: true})`,
		Good: `let selected = null` + "\n" + `tool("get_state", {}, () => ({selected}), {readOnly: true})` + "\n" +
			`tool("get_mail", {}, () => { selected = 1; return "Hello." }, {readOnly: true})`,
	},
	Tool: func(p *prober, t *explore.Tool) {
		if !t.IsMarkedReadOnly() {
			return
		}
		for _, b := range t.Benches {
			if s, found := suspectRead(p, b); found && p.prove(proof{tool: t, scenario: s, keep: 3, shows: func(s explore.Scenario) string { return showsReadWrite(p, s) }}) {
				return
			}
		}
	},
}

// suspectRead makes each variation of a read between the other reads. It returns the other read, the variation and the other again.
func suspectRead(p *prober, b *explore.Bench) (explore.Scenario, bool) {
	others := slices.DeleteFunc(slices.Clone(b.Reads), func(read explore.Step) bool { return read.Tool == b.Tool.Name })
	if len(others) == 0 {
		return explore.Scenario{}, false
	}
	// The lead has this read in it already, which may have done its harm there.
	r := p.Play(b.Way)
	for _, step := range b.Lead.Steps[min(len(b.Way.Steps), len(b.Lead.Steps)):] {
		if step.Tool != b.Tool.Name {
			r.Take(step)
		}
	}
	before, tried := r.Read(others), 0
	for _, trial := range b.Trials {
		if tried >= 6 || !trial.IsValid() || !trial.Step().Succeeded() {
			continue
		}
		tried++
		step := r.Peek(*trial.Step())
		after := r.Read(others)
		if changes := p.dataChanges(before, after); len(changes) > 0 {
			victim := before.Read(changes[0].Spot)
			return r.With(victim, step, victim), true
		}
		before = after
	}
	return explore.Scenario{}, false
}

// showsReadWrite plays a read around another, and again with time in that one's place.
func showsReadWrite(p *prober, s explore.Scenario) string {
	victim, culprit := s.Steps[len(s.Steps)-1:], s.Steps[len(s.Steps)-2]
	around := func(between func(*explore.Run)) []explore.Change {
		r := p.Play(s.Lead(3))
		r.Pass(aWhile)
		before := r.Read(victim)
		between(r)
		r.Pass(aWhile)
		return p.dataChanges(before, r.Read(victim))
	}
	changes := around(func(r *explore.Run) { r.Peek(culprit) })
	if len(changes) == 0 || len(around(func(*explore.Run) {})) > 0 {
		return ""
	}
	return "it is marked read-only, and " + tell(changes[0])
}

// saysUnderWay fits a result that owns up to being no final word.
var saysUnderWay = text.Regexp(`(?i)queue|pending|started|in progress|processing|schedul(ed|ing) |shortly|will be|background|offline|locally|retry|not (be )?(saved|synced)|unsynced|warning`)

var readIsStale = &Check{
	Rule: lint.Rule{
		ID: "read-is-stale", Severity: lint.Warning,
		Summary: "A write answers before its change can be read.",
		Reason:  "An agent that checks its work finds nothing, and does it again. Answer once the change is made.",
		Bad: `let mugs = 0` + "\n" + `tool("count_mugs", {}, () => ({mugs}), {readOnly: true})` + "\n" +
			`tool("add_mug", {}, () => { setTimeout(() => show(++mugs), 400); return "Added." })`,
		Good: `let mugs = 0` + "\n" + `tool("count_mugs", {}, () => ({mugs}), {readOnly: true})` + "\n" +
			`tool("add_mug", {}, () => { setTimeout(show, 400, ++mugs); return "Added." })`,
	},
	NeedsPage: true,
	Tool: func(p *prober, t *explore.Tool) {
		// Only a call that leaves work behind can be one.
		i := slices.IndexFunc(successes(t), func(trial *explore.Trial) bool {
			return !t.Reads() && trial.Fresh && trial.Step().Trace.LeftWork && len(p.dataChanges(trial.Before, trial.After)) > 0
		})
		if i < 0 {
			return
		}
		trial := successes(t)[i]
		changes := slices.CompactFunc(p.dataChanges(trial.Before, trial.After), func(a, b explore.Change) bool { return a.Tool == b.Tool })
		stale := slices.DeleteFunc(slices.Clone(changes), func(c explore.Change) bool { return showsStale(p, trial.With(trial.After.Read(c.Spot))) == "" })
		if len(stale) == 0 {
			return
		} else if len(stale) < len(changes) { // another read has it at once, so the write is not what is late
			t = p.Tool(stale[0].Tool)
		}
		s := trial.With(trial.After.Read(stale[0].Spot))
		p.prove(proof{tool: t, scenario: s, keep: 2, shows: func(s explore.Scenario) string { return showsStale(p, s) }})
	},
}

func showsStale(p *prober, s explore.Scenario) string {
	read := s.Steps[len(s.Steps)-1:]
	r := p.Play(s.Lead(2))
	r.Pass(aWhile)
	before := r.Read(read)
	r.Behave(target.Manner{Hasty: true})
	write := r.Take(s.Steps[len(s.Steps)-2])
	r.Behave(target.Manner{})
	atOnce := r.Read(read)
	r.Pass(aWhile)
	later := p.dataChanges(atOnce, r.Read(read))
	if !write.Succeeded() || saysUnderWay().MatchString(write.Result.String()) || len(later) == 0 || len(p.dataChanges(before, atOnce)) > 0 {
		return ""
	}
	return write.Tool + " answers, and only some time later " + tell(later[0])
}

var readIsCached = &Check{
	Rule: lint.Rule{
		ID: "read-is-cached", Severity: lint.Warning,
		Summary: "A read that was made before a write gives the same answer after it, though it shows the change if it was not.",
		Reason:  "An agent that checks its work finds nothing, and does it again. Drop what the read has kept whenever its data changes.",
		Bad: `let mugs = 0, counted` + "\n" + `tool("count_mugs", {}, () => counted ??= {mugs}, {readOnly: true})` + "\n" +
			`tool("add_mug", {}, () => show(++mugs))`,
		Good: `let mugs = 0, counted` + "\n" + `tool("count_mugs", {}, () => counted ??= {mugs}, {readOnly: true})` + "\n" +
			`tool("add_mug", {}, () => { counted = null; return show(++mugs) })`,
	},
	Tool: func(p *prober, t *explore.Tool) {
		i := slices.IndexFunc(successes(t), func(trial *explore.Trial) bool { return trial.Fresh && trial.Kind == invent.Base })
		if !t.Changes() || p.KeepsState || i < 0 || !successes(t)[i].After.HasReads() {
			return
		}
		trial := successes(t)[i]
		unread := explore.Scenario{Route: trial.Route, Steps: slices.DeleteFunc(slices.Clone(trial.Steps), func(step explore.Step) bool {
			return step.Tool != "" && p.Tool(step.Tool).IsMarkedReadOnly() && !p.Tool(step.Tool).Moves
		})}
		for _, change := range p.dataChanges(trial.After, p.Play(unread).Read(t.Benches[0].Reads)) {
			read := trial.After.Read(change.Spot)
			if len(p.Changes(trial.Before.Of(read.Tool), trial.After.Of(read.Tool), nil)) == 0 {
				s := unread.Lead(1).With(read, *trial.Step(), read)
				p.prove(proof{tool: p.Tool(read.Tool), scenario: s, keep: 3, shows: func(s explore.Scenario) string { return showsCached(p, s) }})
				return
			}
		}
	},
}

// showsCached plays a read, a write and the read again, and then the same without the first read or without the write.
func showsCached(p *prober, s explore.Scenario) string {
	read, write := s.Steps[len(s.Steps)-1:], s.Steps[len(s.Steps)-2]
	after := func(steps ...explore.Step) *explore.Picture { return p.Play(s.Lead(3).With(steps...)).Read(read) }
	cached, unwritten := after(read[0], write), after(read[0])
	changes := p.dataChanges(cached, after(write))
	if len(changes) == 0 || len(p.Changes(unwritten, cached, nil)) > 0 || len(p.Changes(after(), unwritten, nil)) > 0 {
		return ""
	}
	return "after " + write.Tool + " it answers as before; had it not been called before, " + tell(changes[0])
}
