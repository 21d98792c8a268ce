package snapshot

import (
	"slices"
	"time"

	"toolpact/internal/data/secret"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/spec/snapfile"
)

// Script is a case's setup and script, as the snapshot holds them.
type Script struct {
	snapfile.Scenario
	// IsOnlyCheck is set where the case expects nothing, so that only the snapshot can fail it.
	IsOnlyCheck bool
}

// Scripts returns those of the cases that a site can play. One with no clock of its own has the zero Now.
func Scripts(all []*suite.Case) (scripts []Script) {
	for _, c := range all {
		if c.Err != nil || c.Case.Script == nil || c.State != nil || c.Unnamed {
			continue
		}
		steps, names, err := c.Whole()
		if err != nil {
			continue // playing the case says why
		}
		script := Script{snapfile.Scenario{Case: c.ID, URL: c.URL, Location: c.File.Locate(c.Node.Pos())}, c.ScriptOnly}
		script.Now, _ = time.Parse(time.RFC3339, c.Start.Now)
		for i, step := range steps {
			script.Steps = append(script.Steps, snapfile.Step{Step: step.Bare(), As: names[i]})
		}
		scripts = append(scripts, script)
	}
	return scripts
}

func (p *Player) script(id string) *Script {
	if i := slices.IndexFunc(p.Scripts, func(s Script) bool { return s.Case == id }); i >= 0 {
		return &p.Scripts[i]
	}
	return nil
}

// kept returns the script as the file has it, with no secret.
func (s *Script) kept(tools []*contract.Tool, signIn secret.Set, now time.Time) *snapfile.Scenario {
	kept := s.Scenario
	if kept.Steps = slices.Clone(s.Steps); kept.Now.IsZero() {
		kept.Now = now
	}
	for i := range kept.Steps {
		step := &kept.Steps[i]
		for _, spot := range secretArgs(step.Step, tools) {
			step.Args = step.Args.Set(spot.Path, value.Str(secret.Hidden))
		}
		if step.IsByHand() && step.Args.Get("value") != nil { // only the page knows whether the field takes a password
			step.Args = step.Args.With("value", value.Str(secret.Hidden))
		}
		step.Args = signIn.Value(step.Args)
	}
	return &kept
}

// isHeldBy reports whether a scenario has the script's present steps.
func (s *Script) isHeldBy(held *snapfile.Scenario) bool {
	isSameStart := held.Case == s.Case && held.URL == s.URL && (s.Now.IsZero() || s.Now.Equal(held.Now))
	return isSameStart && slices.EqualFunc(s.Steps, held.Steps, func(planned, kept snapfile.Step) bool {
		isChange := func(c value.Change) bool { return !secret.IsHidden(c.New) && !secret.HasHiddenPart(c.New) }
		return planned.Name() == kept.Name() && !slices.ContainsFunc(value.Diff(planned.Args, kept.Args), isChange)
	})
}

var secretField = text.Regexp(`(?i)pass(word|code|phrase)?\b|passw|pwd|secret|token|\bpin\b|otp|cv[vc]|card[_-]?(number|no)?\b|api[_-]?key`)

// secretArgs finds what the schema marks, and what is typed into a field or given to a parameter with a secret's name.
func secretArgs(step runs.Step, tools []*contract.Tool) (spots []secret.Spot) {
	if i := slices.IndexFunc(tools, func(t *contract.Tool) bool { return t.Name == step.Tool }); i >= 0 {
		spots = secret.Find(tools[i].Schema, nil, step.Args)
	}
	value.WalkScalars(step.Args, func(path value.Path, given *value.Value) {
		name := path[len(path)-1]
		if step.Person == runs.Fill && name == "value" {
			name = step.Args.Get("selector").Str()
		}
		if secretField().MatchString(name) && given.Kind() != value.Bool {
			spots = append(spots, secret.Spot{Path: path, Value: given})
		}
	})
	return slices.DeleteFunc(spots, func(spot secret.Spot) bool {
		return slices.Contains(spot.Path, "$from") || slices.Contains(spot.Path, "$pattern")
	})
}
