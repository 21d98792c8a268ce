package snapshot

import (
	"slices"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/spec/snapfile"
	"toolpact/internal/target"
)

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
