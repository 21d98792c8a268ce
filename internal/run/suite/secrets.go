package suite

import (
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/run/replay"
	"toolpact/internal/run/secret"
	"toolpact/internal/spec/cases"
)

// A recording keeps no secret argument. One that the case itself spells out is
// stored as its place among the case's secrets, so that a replay gives the same verdict.
func placeholder(index int) *value.Value {
	return value.Str(fmt.Sprintf("[secret %d of the case]", index+1))
}

// findSecrets returns the secret arguments that the case spells out.
func (c *Case) findSecrets() (known secret.Set) {
	if !c.suite.HasSecrets {
		return nil
	}
	written := slices.Concat(c.Setup, c.Case.Script)
	for _, leaf := range c.Expect.Calls.Leaves {
		written = append(written, cases.Step{Tool: leaf.Tool, Effect: leaf.Effect, Args: specOf(leaf.Args)})
	}
	for _, forbidden := range c.Expect.Forbid {
		written = append(written, cases.Step{Tool: forbidden.Tool, Effect: forbidden.Effect, Args: specOf(forbidden.Args)})
	}
	for _, w := range written {
		step, _ := c.callFor(w) // a step that cannot be made is reported elsewhere
		for _, path := range c.suite.SecretPaths(step) {
			known = known.Add(step.Args.At(path...))
		}
	}
	return known
}

// Concealer takes the secrets out of one run: the case's, and those that its steps pass.
type Concealer struct {
	secret.Set
	c *Case
}

// Concealer returns one for a new run.
func (c *Case) Concealer() *Concealer { return &Concealer{slices.Clip(c.secrets), c} }

func (k *Concealer) learn(step replay.Step) {
	for _, path := range k.c.suite.SecretPaths(step) {
		k.Set = k.Add(replay.Readable(step.Args).At(path...))
	}
}

// Step returns a step as it may be stored or shown.
func (k *Concealer) Step(step replay.Step) replay.Step {
	k.learn(step)
	if k.Set == nil {
		return step
	}
	c, secrets, args := k.c, k.Set, replay.Readable(step.Args)
	concealed := secrets.Value(args)
	for _, path := range c.suite.SecretPaths(step) {
		stored := value.Str(secret.Hidden)
		if i := slices.IndexFunc(c.secrets, func(v *value.Value) bool { return value.Equal(v, args.At(path...)) }); i >= 0 {
			stored = placeholder(i)
		}
		concealed = concealed.Set(path, stored)
	}
	if args != step.Args {
		concealed = value.Str(concealed.String())
	}
	step.Args, step.Result = concealed, secrets.Value(step.Result)
	if step.Error != nil {
		step.Error = &domain.Refusal{Code: step.Error.Code, Message: secrets.Text(step.Error.Message), Recovery: secrets.Text(step.Error.Recovery)}
	}
	return step
}

// reveal returns stored steps with the case's secrets back in their places.
func (c *Case) reveal(stored []replay.Step) []replay.Step {
	if c.secrets == nil {
		return stored
	}
	steps := slices.Clone(stored)
	for i := range steps {
		steps[i].Args = value.MapScalars(steps[i].Args, func(scalar *value.Value) *value.Value {
			for index, known := range c.secrets {
				if value.Equal(scalar, placeholder(index)) {
					return known
				}
			}
			return scalar
		})
	}
	return steps
}

// concealResult takes the secrets out of all that a report can show of a result.
func (c *Case) concealResult(r *Result) {
	secrets := c.Concealer()
	for i := range r.Steps {
		secrets.learn(r.Steps[i].Step)
	}
	world := func(w domain.World) domain.World {
		return domain.World{State: secrets.Value(w.State), View: secrets.Value(w.View), Now: w.Now}
	}
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		e := &r.Steps[i]
		e.Step, e.Before, e.After = secrets.Step(e.Step), world(e.Before), world(e.After)
	}
	for d := range r.Dimensions {
		for i, failure := range r.Dimensions[d].Failures {
			r.Dimensions[d].Failures[i].Message = secrets.Text(failure.Message)
		}
	}
	r.Problem, r.Reply, r.Final = secrets.Text(r.Problem), secrets.Text(r.Reply), world(r.Final)
}
