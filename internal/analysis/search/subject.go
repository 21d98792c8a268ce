package search

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// mostCases bounds the work of a suite with thousands.
const mostCases = 100

// start is a world to search from.
type start struct {
	// caseID is "" for the suite's own start.
	caseID string
	// written is the case's "state" and "now".
	written *value.Value
	world   domain.World
	// scripts are the steps that cases take from here, setups first.
	scripts [][]runs.Step
}

// startsOf returns the suite's own start, and then each other one that its cases have.
func startsOf(s *suite.Suite) []*start {
	starts := []*start{{world: s.Initial}}
	for _, c := range s.Cases[:min(len(s.Cases), mostCases)] {
		if c.Err != nil {
			continue
		}
		world, err := s.WorldOf(c.State, c.Now)
		if err != nil {
			continue // then the case has an Err
		}
		i := slices.IndexFunc(starts, func(known *start) bool {
			return known.world.Now == world.Now && value.Equal(known.world.State, world.State)
		})
		if i < 0 {
			i = len(starts)
			written := value.Obj(value.Field("state", c.State), value.Field("now", c.Node.Get("now")))
			starts = append(starts, &start{caseID: c.ID, written: written, world: world})
		}
		starts[i].scripts = append(starts[i].scripts, scriptOf(s.Contract, c))
	}
	return starts
}

// scriptOf leaves out a case's secrets, which the search could carry into any argument and any report.
func scriptOf(tools *contract.Contract, c *suite.Case) []runs.Step {
	steps, _ := c.SetupSteps() // the case has no Err
	played, _ := c.TryScript() // eval reports a script that fails
	for i := range played.Steps {
		steps = append(steps, played.Steps[i].Step)
	}
	var script []runs.Step
	for _, step := range steps {
		if t := tools.Tool(step.Tool); t == nil || !t.TakesSecrets() {
			step.Args = step.Args.Or(value.EmptyObject)
			script = append(script, step.Bare())
		}
	}
	return script
}

// from says where steps begin, for the end of a message.
func (s *start) from() string {
	if s.caseID == "" {
		return ""
	}
	return ", from the starting state of the case " + s.caseID
}

// Shown returns a step as a report may show it: with no secret in it.
func Shown(tools *contract.Contract, step runs.Step) runs.Step {
	t := tools.Tool(step.Tool)
	if t == nil || !t.TakesSecrets() {
		return step
	}
	step = step.Bare()
	for _, spot := range secret.Find(t.Schema, nil, step.Args) {
		step.Args = step.Args.Set(spot.Path, value.Str(secret.Hidden))
	}
	return step
}

// AllShown is Shown for each of some steps.
func AllShown(tools *contract.Contract, steps []runs.Step) (shown []runs.Step) {
	for _, step := range steps {
		shown = append(shown, Shown(tools, step))
	}
	return shown
}
