package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
	"toolpact/internal/run/example"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
)

// planned is a step of a script or setup. Its Error is the one that it is meant to fail with.
type planned struct {
	runs.Step
	as string
	// wanted is set for a step that was made from an expected call: what its arguments must fit.
	wanted *value.Value
}

func stepsOf(plan []planned) []runs.Step {
	steps := make([]runs.Step, len(plan))
	for i, p := range plan {
		steps[i] = p.Step
	}
	return steps
}

// Script returns the case's reference run as calls of the contract's tools. A step's Error is
// the one that it is meant to fail with, and its arguments may refer to earlier results.
func (c *Case) Script() ([]runs.Step, error) {
	plan, err := c.script()
	return stepsOf(plan), err
}

func (c *Case) writeScript() ([]planned, error) {
	if c.Case.Script != nil {
		return c.resolve(c.Case.Script)
	}
	var plan []planned
	for _, leaf := range c.Expect.Calls.Leaves {
		if !leaf.Required {
			continue
		}
		step, err := c.stepFor(leaf.Call)
		if err != nil {
			return nil, c.File.Problem(leaf.Node.Pos(), "%s: no script can be made for this call: %v; give the case a script", c.ID, err)
		}
		plan = append(plan, step)
	}
	return plan, nil
}

func (c *Case) resolve(written []cases.Step) (plan []planned, err error) {
	problems := c.File.Problems()
	for _, w := range written {
		step, err := c.callFor(w)
		if err != nil {
			problems.Add(w.Node.Pos(), "%s: this step cannot be played: %v", c.ID, err)
		}
		plan = append(plan, planned{Step: step, as: w.As})
	}
	return plan, problems.Err()
}

func (c *Case) callFor(w cases.Step) (step runs.Step, err error) {
	step = runs.Step{Tool: cmp.Or(w.Tool, w.Effect), Person: w.Person, Args: w.Args}
	if w.Effect != "" && c.suite.Contract != nil {
		step, err = c.suite.CallFor(w.Effect, w.Args)
	}
	if w.Error != "" {
		step.Error = &domain.Refusal{Code: w.Error, Message: "as the script says"}
	}
	return step, err
}

// stepFor makes up a call that fits both an expectation and the tool's schema.
func (c *Case) stepFor(expected *grade.Call) (planned, error) {
	spec := specOf(expected.Args).Or(value.EmptyObject)
	if expected.Effect != "" && grade.IsOperators(spec) {
		spec = spec.Get("$eq").Or(value.EmptyObject)
	}
	step, err := c.callFor(cases.Step{Tool: expected.Tool, Effect: expected.Effect, Args: spec, Error: expected.Error})
	if err != nil {
		return planned{}, err
	}
	p := planned{Step: step}
	if expected.Error != domain.InvalidInput {
		p.wanted = step.Args
	}
	var tool *schema.Schema
	if c.suite.Contract != nil && p.wanted != nil {
		tool = c.suite.Contract.Tool(step.Tool).Rules()
	}
	p.Args, err = example.Args(step.Args, tool)
	return p, err
}

// stumble returns the first step of a script that did not go as written, or
// nil. An error is as written if the step or an expected call names it, or if
// the script goes on to make that call succeed.
func stumble(ledger []runs.Entry, steps []runs.Step, expectations []grade.Leaf) *runs.Entry {
	for i := range ledger {
		e := &ledger[i]
		if e.Code() == steps[i].Code() {
			continue
		}
		expected := slices.ContainsFunc(expectations, func(leaf grade.Leaf) bool {
			return leaf.Error == e.Code() && (leaf.Tool == e.Tool || leaf.Effect == e.Effect) || leaf.AsWebmcpEvals && leaf.Fits(e)
		})
		recovered := slices.ContainsFunc(ledger[i:], func(later runs.Entry) bool {
			return later.Name() == e.Name() && later.Error == nil && !e.IsByHand()
		})
		if steps[i].Error != nil || e.Code() == runs.DomainFault || !expected && !recovered {
			return e
		}
	}
	return nil
}

func (c *Case) stumbled(e *runs.Entry, steps []runs.Step) string {
	if e.Error == nil {
		return fmt.Sprintf("cannot be played: step %d, %s, was to fail with %s and succeeded", e.Number, e.Name(), steps[e.Number-1].Code())
	}
	advice := ""
	switch written := c.Case.Script != nil || len(c.Setup) > 0; {
	case e.Code() == runs.DomainFault:
	case written:
		advice = fmt.Sprintf(`; if that is intended, give the step "error: %s"`, e.Code())
	default:
		advice = "; the script is made from the expected calls, so correct them or give the case a script"
	}
	return fmt.Sprintf("cannot be played: step %d, %s, failed with %v%s", e.Number, e.Name(), e.Error, advice)
}

// Whole returns the setup and then the script, with the name of each step's result.
func (c *Case) Whole() (steps []runs.Step, names []string, err error) {
	setup, setupErr := c.resolve(c.Setup)
	script, err := c.script()
	for _, step := range slices.Concat(setup, script) {
		steps, names = append(steps, step.Step), append(names, step.as)
	}
	return steps, names, errors.Join(setupErr, err)
}

// SetupSteps is Script for the steps before the agent starts.
func (c *Case) SetupSteps() ([]runs.Step, error) {
	plan, err := c.resolve(c.Setup)
	return stepsOf(plan), err
}
