// Package surface says what an agent can do at each point, and what only a person can.
package surface

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Report is a contract's surface.
type Report struct {
	// Situations are the phases and conditions, and "always" where there are no phases.
	Situations []Situation `json:"situations"`
	Tools      []Tool      `json:"tools"`
	// PersonOnly are the actions that no tool can reach.
	PersonOnly  []Action     `json:"personOnly"`
	Transitions []Transition `json:"transitions"`
	// Start is the phase in which a run begins, if the domain has phases.
	Start string `json:"start,omitempty"`
}

// Situation is a phase or condition, and the tools on offer while it alone holds.
type Situation struct {
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
	// Refused are those of them whose effect is for other phases only.
	Refused []string `json:"refused"`
}

// Tool is a tool and what it does.
type Tool struct {
	Name   string `json:"name"`
	Effect string `json:"effect"`
	Does   string `json:"does"`
	// Routes is empty for a tool of every page.
	Routes []string `json:"routes,omitempty"`
}

// Action is something that only a person may do.
type Action struct {
	Name    string   `json:"name"`
	Summary string   `json:"summary,omitempty"`
	When    []string `json:"when"`
}

// Transition is a change of phase that some case's script makes.
type Transition struct {
	From  string       `json:"from"`
	To    string       `json:"to"`
	Step  string       `json:"step"`
	Actor domain.Actor `json:"actor"`
}

const always = "always"

// Of returns the surface of a suite's contract, as its executor enforces it.
func Of(s *suite.Suite) *Report {
	r := &Report{}
	for _, t := range s.Contract.Tools {
		r.Tools = append(r.Tools, Tool{t.Name, t.Effect, does(s.Contract, t), t.Routes})
	}
	for _, name := range situations(s.Contract) {
		situation := Situation{Name: name}
		for _, t := range s.Contract.Tools {
			if !s.Contract.Offers(t, func(condition string) bool { return condition == name }) {
				continue
			}
			situation.Tools = append(situation.Tools, t.Name)
			if effect := s.Contract.EffectOf(t); effect != nil && outOfPhase(s.Domain.Describe(), effect, name) {
				situation.Refused = append(situation.Refused, t.Name)
			}
		}
		r.Situations = append(r.Situations, situation)
	}
	if s.Domain == nil {
		return r
	}
	for _, effect := range s.Domain.Describe().Effects {
		if effect.Access == domain.PersonOnly {
			r.PersonOnly = append(r.PersonOnly, Action{effect.Name, effect.Summary, effect.When})
		}
	}
	r.Start = PhaseOf(s.Domain, s.Initial)
	for _, c := range s.Cases {
		result, _ := c.TryScript()
		for i := range result.Steps {
			r.walk(s.Domain, &result.Steps[i])
		}
	}
	return r
}

func outOfPhase(d *domain.Description, effect *domain.Effect, situation string) bool {
	isPhase := func(name string) bool {
		return slices.Contains(d.Conditions, domain.Condition{Name: name, Phase: true})
	}
	return isPhase(situation) && effect.When != nil && !slices.ContainsFunc(effect.When, func(name string) bool { return name == situation || !isPhase(name) })
}

func does(c *contract.Contract, t *contract.Tool) string {
	switch effect := c.EffectOf(t); {
	case effect == nil && c.OnlyReads(t):
		return string(domain.Read)
	case effect == nil:
		return string(domain.Write)
	case effect.Access == domain.PersonOnly:
		return "refused"
	case effect.Access == domain.Proposed:
		return "propose"
	default:
		return string(effect.Class)
	}
}

// situations returns every phase, and each other condition that a tool waits for.
func situations(c *contract.Contract) (names []string) {
	if c.Domain != nil {
		for _, condition := range c.Domain.Describe().Conditions {
			if condition.Phase {
				names = append(names, condition.Name)
			}
		}
	}
	if names == nil {
		names = []string{always}
	}
	for _, t := range c.Tools {
		for _, condition := range t.AvailableWhen {
			if !slices.Contains(names, condition) {
				names = append(names, condition)
			}
		}
	}
	return names
}

// PhaseOf returns the phase of a world, or "".
func PhaseOf(d domain.Domain, w domain.World) string {
	for _, condition := range d.Describe().Conditions {
		if holds, _ := d.Holds(condition.Name, w); holds && condition.Phase {
			return condition.Name
		}
	}
	return ""
}

func (r *Report) walk(d domain.Domain, e *runs.Entry) {
	t := Transition{PhaseOf(d, e.Before), PhaseOf(d, e.After), e.Name(), e.Actor()}
	if t.From != t.To && t.From != "" && t.To != "" && !slices.Contains(r.Transitions, t) {
		r.Transitions = append(r.Transitions, t)
	}
}
