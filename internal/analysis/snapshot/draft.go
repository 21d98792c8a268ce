package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/spec/snapfile"
	"toolpact/internal/target"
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
		refusals := map[string]bool{}
		benches, generous := t.Benches, d.generous(t)
		var last []*snapfile.Scenario
		if generous != nil {
			last = append(last, d.spell(t.Name, generous))
			if t.Reads() && !generous.hasStumbled { // it then shows all that the fullest state does
				benches = benches[:1]
			}
		}
		for _, b := range benches {
			for _, made := range d.ofBench(b, refusals) {
				scenarios = append(scenarios, d.spell(t.Name, made))
			}
		}
		scenarios = append(scenarios, last...)
		if made := d.twice(t); made != nil {
			scenarios = append(scenarios, d.spell(t.Name, made))
		}
		if made := d.onOlderRecord(t); made != nil {
			if s := d.spell(t.Name, made); !made.hasStumbled {
				scenarios = append(scenarios, s)
			}
		}
		if t.Refusal != nil && len(t.Benches) == 0 && !d.KeepsState {
			made := d.leading(t.Refusal.Lead(1))
			made.add(needed, *t.Refusal.Last())
			scenarios = append(scenarios, d.spell(t.Name, made))
		}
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

// spell plays a draft once more, to see which of its values are new on each run, and which reads it can do without.
func (d drafter) spell(covers string, made *draft) *snapfile.Scenario {
	start := d.Start(made.Route, target.Manner{})
	s := &snapfile.Scenario{Covers: covers, URL: made.Route, Now: d.Now, Page: snapfile.Page{Route: start.At, Tools: target.Names(start.Offered)}}
	secrets := slices.Clip(d.tidier.secrets)
	for _, step := range made.Steps {
		taken := start.Take(step)
		secrets = slices.Concat(secrets, secretsIn(taken.Result))
		made.hasStumbled = made.hasStumbled || step.Succeeded() && !taken.Succeeded()
	}
	for _, token := range start.Secrets() {
		secrets = secrets.Add(value.Str(token))
	}
	again := start.Scenario
	script, _ := again.Spell(func(i int, path value.Path) bool {
		given := again.Steps[i].Args.At(path...)
		return !value.Equal(given, made.Steps[i].Args.At(path...)) || value.Contains(secrets, given)
	})
	answers := map[string]string{}
	for _, spelt := range script {
		step := again.Steps[spelt.Of]
		key, said := step.Name()+step.Args.String(), explore.Steady(step.Answer().String())
		isRepeat := answers[key] == said
		answers[key] = said
		isIdle := made.roles[spelt.Of] == onTheWay || made.roles[spelt.Of] == checking && isRepeat
		if isIdle && spelt.As == "" || !d.canBeHeld(step, spelt, secrets) {
			continue
		}
		held := snapfile.Step{Step: spelt.Step, As: spelt.As, Invalid: step.Invalid && spelt.Tool != "", Said: saidIn(new(step.Plain()))}
		held.Args, held.Page = d.withSiteMark(held.Args), snapfile.Page{Route: step.Route, Tools: target.Names(step.Offered)}
		s.Steps = append(s.Steps, held)
	}
	return s
}

func (d drafter) canBeHeld(step explore.Step, spelt explore.Spelt, secrets secret.Set) bool {
	if step.Code() == runs.ToolUnavailable || !value.Equal(secrets.Value(spelt.Args), spelt.Args) {
		return false
	}
	if !d.KeepsState || spelt.Tool == "" || !step.Succeeded() {
		return true
	}
	// A record that exploring has made is not there once the server starts again.
	return !slices.ContainsFunc(invent.Slots(d.Tool(spelt.Tool).Tool), func(slot *invent.Slot) bool {
		given := spelt.Args.At(slot.Path...)
		return slot.IsID() && given != nil && given.Kind() != value.Object && !d.WasThereAtFirst(given)
	})
}

func (d drafter) withSiteMark(args *value.Value) *value.Value {
	return value.MapScalars(args, func(scalar *value.Value) *value.Value {
		if scalar.Kind() != value.String {
			return scalar
		}
		return value.Str(tidier{host: d.tidier.host}.text(scalar.Str()))
	})
}
