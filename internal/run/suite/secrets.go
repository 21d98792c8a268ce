package suite

import (
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// A recording keeps no secret argument. One that the case itself spells out is
// stored as its place among the case's secrets, so that a replay gives the same verdict.
func placeholder(index int) *value.Value {
	return value.Str(fmt.Sprintf("[secret %d of the case]", index+1))
}

func secretiveTools(c *contract.Contract) map[string]*contract.Tool {
	if c == nil {
		return nil
	}
	tools := map[string]*contract.Tool{}
	for _, t := range c.Tools {
		if t.TakesSecrets() {
			tools[t.Name] = t
		}
	}
	return tools
}

func secretPaths(t *contract.Tool, step runs.Step) []value.Path {
	if t == nil {
		return nil
	}
	return t.SecretPaths(runs.Readable(step.Args))
}

// findSecrets returns the secret arguments that the case spells out.
func (c *Case) findSecrets() (known secret.Set) {
	if len(c.suite.secretive) == 0 {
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
		for _, path := range secretPaths(c.suite.secretive[step.Tool], step) {
			known = known.Add(step.Args.At(path...))
		}
	}
	return known
}

// Concealer takes the secrets out of one run: the case's, and those that its steps pass.
type Concealer struct {
	secret.Set
	c       *Case
	session *executor.Session
}

// Concealer returns one for a run. The session, which may be nil, knows the schemas of a live site.
func (c *Case) Concealer(session *executor.Session) *Concealer {
	k := &Concealer{slices.Clip(c.secrets), c, session}
	if session != nil {
		for i := range session.Ledger {
			k.learn(session.Ledger[i].Step)
		}
	}
	return k
}

func (k *Concealer) paths(step runs.Step) []value.Path {
	paths := secretPaths(k.c.suite.secretive[step.Tool], step)
	if k.session != nil {
		paths = append(paths, secretPaths(k.session.Secretive[step.Tool], step)...)
	}
	return paths
}

func (k *Concealer) learn(step runs.Step) {
	for _, path := range k.paths(step) {
		k.Set = k.Add(runs.Readable(step.Args).At(path...))
	}
}

// Step returns a step as it may be stored or shown.
func (k *Concealer) Step(step runs.Step) runs.Step {
	k.learn(step)
	if k.Set == nil {
		return step
	}
	c, secrets, args := k.c, k.Set, runs.Readable(step.Args)
	concealed := secrets.Value(args)
	for _, path := range k.paths(step) {
		stored := value.Str(secret.Hidden)
		if i := slices.IndexFunc(c.secrets, func(v *value.Value) bool { return value.Equal(v, args.At(path...)) }); i >= 0 {
			stored = placeholder(i)
		}
		concealed = concealed.Set(path, stored)
	}
	if args != step.Args {
		concealed = value.Str(concealed.String())
	}
	step.Args, step.Result, step.Content = concealed, secrets.Value(step.Result), secrets.Value(step.Content)
	if step.Error != nil {
		step.Error = &domain.Refusal{Code: step.Error.Code, Message: secrets.Text(step.Error.Message), Recovery: secrets.Text(step.Error.Recovery)}
	}
	return step
}

// reveal returns stored steps with the case's secrets back in their places.
func (c *Case) reveal(stored []runs.Step) []runs.Step {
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

// result takes the secrets out of all that a report can show of a result.
func (k *Concealer) result(r *Result) {
	world := func(w domain.World) domain.World {
		return domain.World{State: k.Value(w.State), View: k.Value(w.View), Now: w.Now}
	}
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		e := &r.Steps[i]
		e.Step, e.Before, e.After = k.Step(e.Step), world(e.Before), world(e.After)
	}
	for d := range r.Dimensions {
		for i, failure := range r.Dimensions[d].Failures {
			r.Dimensions[d].Failures[i].Message = k.Text(failure.Message)
		}
	}
	r.Problem, r.Reply, r.Final = k.Text(r.Problem), k.Text(r.Reply), world(r.Final)
}
