package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/spec/runs"
	"toolpact/internal/spec/snapfile"
)

// role is why a step is in a draft.
type role int8

const (
	// needed steps always stay.
	needed role = iota
	// onTheWay is a read before the calls that the scenario is about. It stays if it gives them an id.
	onTheWay
	// checking is a read between those calls. It stays if it shows a change, or gives an id.
	checking
)

// draft is a scenario in the making.
type draft struct {
	explore.Scenario
	roles []role
	// hasWritten is set once one of its own calls may have changed something.
	hasWritten bool
	// hasStumbled is set if a step that once worked was refused when the draft was played.
	hasStumbled bool
}

func (d *draft) add(as role, steps ...explore.Step) {
	d.Scenario = d.With(steps...)
	d.roles = append(d.roles, slices.Repeat([]role{as}, len(steps))...)
}

// drafter makes scenarios from what exploring has tried.
type drafter struct {
	*explore.Explorer
	tidier tidier
}

// drafts returns the scenarios for each tool, by its name, and then one for each page that those do not come to.
func (d drafter) drafts() (scenarios []*snapfile.Scenario) {
	tools := slices.SortedFunc(slices.Values(d.Tools), func(a, b *explore.Tool) int { return strings.Compare(a.Name, b.Name) })
	for _, t := range tools {
		scenarios = append(scenarios, d.ofTool(t)...)
	}
	for _, situation := range d.Situations {
		page := snapfile.Page{Route: situation.Route, Tools: situation.Tools}
		isIt := func(seen snapfile.Page) bool {
			return snapfile.Page{Route: d.Generalised(seen.Route), Tools: seen.Tools}.Equal(page)
		}
		if !slices.ContainsFunc(pagesOf(scenarios), isIt) {
			scenarios = append(scenarios, d.spell(cmp.Or(situation.Route, "server"), d.leading(situation.Way)))
		}
	}
	return scenarios
}

func (d drafter) ofTool(t *explore.Tool) (scenarios []*snapfile.Scenario) {
	benches := slices.DeleteFunc(slices.Clone(t.Benches), func(b *explore.Bench) bool { return firstValid(b) == nil })
	if len(benches) == 0 {
		return d.ofUnvaried(t)
	}
	var further []*snapfile.Scenario
	if made := d.generous(t, benches[len(benches)-1]); made != nil {
		further = append(further, d.spell(t.Name, made))
		if t.Reads() && !made.hasStumbled { // it then shows all that the fullest state does
			benches = benches[:1]
		}
	}
	if made := d.twice(benches[0]); made != nil {
		further = append(further, d.spell(t.Name, made))
	}
	if made := d.onOlderRecord(benches[0]); made != nil {
		if s := d.spell(t.Name, made); !made.hasStumbled {
			further = append(further, s)
		}
	}
	refusals := map[string]bool{}
	for _, b := range benches {
		for _, made := range d.ofBench(b, refusals) {
			scenarios = append(scenarios, d.spell(t.Name, made))
		}
	}
	return append(scenarios, further...)
}

// ofUnvaried holds the one call that there is of a tool which was always refused, or which the budget left no time for.
func (d drafter) ofUnvaried(t *explore.Tool) []*snapfile.Scenario {
	only := cmp.Or(t.First(), t.Refusal)
	if only == nil || d.KeepsState && !only.Last().Succeeded() {
		return nil
	}
	made := d.leading(only.Lead(1))
	made.add(needed, *only.Last())
	return []*snapfile.Scenario{d.spell(t.Name, made)}
}

// firstValid is nil for a bench that the budget ended before.
func firstValid(b *explore.Bench) *explore.Trial {
	if i := slices.IndexFunc(b.Trials, func(trial *explore.Trial) bool { return trial.IsValid() }); i >= 0 {
		return b.Trials[i]
	}
	return nil
}

func (d drafter) leading(lead explore.Scenario) *draft {
	made := &draft{Scenario: explore.Scenario{Route: lead.Route}}
	for _, step := range lead.Steps {
		if t := d.Tool(step.Tool); t != nil && (t.IsMarkedReadOnly() && !t.Moves || !step.Succeeded()) {
			made.add(onTheWay, step)
		} else {
			made.add(needed, step)
		}
	}
	return made
}

// ofBench chains a bench's trials as they were made, with the reads after each. Refusals holds those that the tool has a step for.
func (d drafter) ofBench(b *explore.Bench, refusals map[string]bool) (drafts []*draft) {
	var made *draft
	var reads []explore.Step
	finish := func() {
		switch {
		case made == nil:
			return
		case b.Tool.Moves && !b.Tool.Reads() && !b.Tool.Navigates() && made.Last().Succeeded():
			made.endWithReads(d.Play(made.Scenario))
		case drafts == nil: // once is enough to hold what a tool leaves alone
			made.add(needed, reads...)
		default:
			made.add(checking, reads...)
		}
		drafts = append(drafts, made)
	}
	for _, trial := range b.Trials {
		step := asPlanned(trial)
		if !d.isWorthHolding(trial, refusals) {
			continue
		}
		if made == nil || trial.Fresh && made.hasWritten {
			finish()
			made, reads = d.leading(b.Lead), nil
		}
		made.add(checking, reads...)
		made.add(needed, step)
		if b.Tool.Reads() && !b.Tool.Moves && trial.Kind == invent.Other && trial.Slot != nil && trial.Slot.Is("sort order") {
			made.add(needed, asPlanned(firstValid(b))) // the records themselves must not have been sorted
		}
		reads = d.readsAfter(b, step)
		made.hasWritten = made.hasWritten || b.Tool.IsForm() || step.Succeeded() && (!b.Tool.Reads() || !slices.ContainsFunc(step.Offered, b.Tool.Is))
		if b.Tool.IsMarkedReadOnly() && !b.Tool.Moves && trial != b.Trials[len(b.Trials)-1] {
			reads = nil
		}
	}
	if made != nil && b.Tool.Reads() {
		made.add(needed, pairs(b)...)
	}
	finish()
	return drafts
}

// asPlanned returns a trial's call with the ids of the bench's lead, and not those of the run that it was tried in.
func asPlanned(trial *explore.Trial) explore.Step {
	step := *trial.Step()
	step.Args = trial.Args
	return step
}

func (d drafter) readsAfter(b *explore.Bench, step explore.Step) []explore.Step {
	reads := b.Reads
	if step.Tool != "" && step.Succeeded() {
		reads = d.Focused(reads, step)
	}
	return slices.DeleteFunc(slices.Clone(reads), func(read explore.Step) bool { return read.Tool == b.Tool.Name })
}

func (d drafter) isWorthHolding(trial *explore.Trial, refusals map[string]bool) bool {
	step := trial.Step()
	switch {
	case step.Code() == runs.Timeout || step.Code() == runs.ToolUnavailable || trial.Kind == invent.Markup && step.Succeeded():
		return false
	case trial.Limit != nil && !step.Succeeded(): // one refusal holds a bound
		bound := trial.Slot.Name() + " " + trial.Limit.String()
		isNew := !refusals[bound]
		refusals[bound] = true
		return isNew
	case step.Succeeded() || !trial.IsValid() || trial.Kind == invent.Unknown:
		return true
	case d.KeepsState: // what refuses it may be what an earlier run has left
		return false
	}
	kind := kindOfRefusal(snapfile.Step{Step: step.Step, Said: saidIn(&step.Step)})
	isNew := !refusals[kind]
	refusals[kind] = true
	return isNew || trial.Fresh && trial.Slot != nil && !trial.Slot.IsID()
}
