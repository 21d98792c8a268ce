package workbench

import (
	"context"
	"slices"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/run/live"
	"toolpact/internal/run/suite"
)

// unhurried is the context of a trial's steps. It is never cancelled, so that a run can be finished while the server stops.
var unhurried = context.Background()

// trial is one live eval. It keeps the suite that it began with, whatever is saved meanwhile.
type trial struct {
	*live.Session
	suite    *suite.Suite
	finished bool
}

type trialView struct {
	Case     string `json:"case"`
	Prompt   string `json:"prompt"`
	Finished bool   `json:"finished"`
	// State and View are indented JSON, cut to what a page can show.
	State   string         `json:"state"`
	View    string         `json:"view"`
	Story   []report.Block `json:"story"`
	Actions []action       `json:"actions"`
	Result  *suite.Result  `json:"result"`
	Problem string         `json:"problem,omitempty"`
}

// action is a button of the person's.
type action struct {
	Name    string       `json:"name"`
	Summary string       `json:"summary"`
	Args    *value.Value `json:"args"`
	// Say is what the case has the person tell the agent.
	Say     string `json:"say,omitempty"`
	Allowed bool   `json:"allowed"`
}

const longestShown = 20_000

func shown(v *value.Value) string {
	if v == nil {
		return ""
	}
	return text.Clip(v.Indented(), longestShown)
}

func (t *trial) describe() trialView {
	v := trialView{Case: t.Case.ID, Prompt: t.Case.Prompt, Finished: t.finished}
	result, err := t.Result(unhurried)
	if err != nil {
		v.Problem = err.Error()
		return v
	}
	// An agent that reads the page must not learn from it what is expected.
	for d := range grade.Dimensions {
		if !t.finished {
			result.Dimensions[d].Failures = nil
		}
	}
	v.Result, v.State, v.View = result, shown(result.Final.State), shown(result.Final.View)
	if narrator, ok := t.suite.Domain.(domain.Narrator); ok {
		v.Story = report.Story(result.Steps, narrator).Blocks()
	}
	for i := 0; t.suite.Domain != nil && i < len(t.suite.Domain.Describe().Effects); i++ {
		if effect := t.suite.Domain.Describe().Effects[i]; effect.Allows(domain.Person) {
			v.Actions = append(v.Actions, t.action(effect, result))
		}
	}
	return v
}

// action fills a button from the case's next entry for it, or else with blanks.
func (t *trial) action(effect *domain.Effect, result *suite.Result) action {
	a := action{Name: effect.Name, Summary: effect.Summary, Args: value.EmptyObject}
	a.Allowed = !t.finished && (effect.When == nil || slices.ContainsFunc(effect.When, func(condition string) bool {
		holds, _ := t.suite.Domain.Holds(condition, result.Final)
		return holds
	}))
	done := 0
	for i := range result.Steps {
		if e := &result.Steps[i]; e.Person == effect.Name && e.Error == nil {
			done++
		}
	}
	for _, cue := range t.Case.Person {
		if cue.Do == effect.Name {
			a.Args, a.Say, done = cue.Args.Or(a.Args), cue.Say, done-1
			if done < 0 {
				return a
			}
		}
	}
	for _, input := range effect.Inputs {
		if input.Required && a.Args.Get(input.Name) == nil {
			blank := schema.New(value.EmptyObject)
			if input.Type != "" {
				blank = schema.New(blank.Root.With("type", value.Str(input.Type)))
			}
			example, _ := solve.Example(blank, blank.Root)
			a.Args = a.Args.With(input.Name, value.List(input.Values...).Index(0).Or(example))
		}
	}
	return a
}
