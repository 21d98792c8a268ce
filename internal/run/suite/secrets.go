package suite

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/schema"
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
		if t := c.suite.secretive[step.Tool]; t != nil {
			for _, spot := range secret.Find(t.Schema, nil, step.Args) {
				known = known.Add(spot.Value)
			}
		}
	}
	return known
}

// Secrets returns all that the suite's cases spell out, and all that their states hold under the name of a secret argument.
func (s *Suite) Secrets() (all secret.Set) {
	var keys []string
	for _, t := range s.secretive {
		keys = append(keys, secret.Keys(t.Schema)...)
	}
	walked := map[*value.Value]bool{}
	for _, c := range s.Cases {
		for _, known := range c.secrets {
			all = all.Add(known)
		}
		if keys == nil || walked[c.Start.State] {
			continue
		}
		walked[c.Start.State] = true
		value.WalkScalars(c.Start.State, func(path value.Path, v *value.Value) {
			if len(path) > 0 && slices.Contains(keys, path[len(path)-1]) && v.Str() != "" {
				all = all.Add(v)
			}
		})
	}
	return all
}

// Conceal returns a message without the secrets that the case spells out.
func (c *Case) Conceal(message string) string { return c.secrets.Text(message) }

// Concealer takes the secrets out of one run: the case's, the site's, and those that its steps pass.
type Concealer struct {
	secret.Set
	c       *Case
	session *executor.Session
	// tools are those that take secrets, and keys the names that they take them under.
	tools map[string]*contract.Tool
	keys  []string
	// read is how much of the session's ledger has been learnt.
	read int
}

// Concealer returns one for a run. The session, which may be nil, knows the schemas of a live site.
func (c *Case) Concealer(session *executor.Session) *Concealer {
	k := &Concealer{Set: slices.Clip(c.secrets), c: c, session: session, tools: map[string]*contract.Tool{}}
	for _, given := range c.suite.SignIn {
		if !mentions(c.Node, given.Str()) { // or a replay could not meet the case
			k.Set = k.Add(given)
		}
	}
	k.meet(c.suite.secretive)
	if session != nil {
		k.CatchUp()
	}
	return k
}

// meet takes in tools that have secrets, and reports whether any has a new key.
func (k *Concealer) meet(tools map[string]*contract.Tool) (isNews bool) {
	for _, t := range tools {
		for _, key := range secret.Keys(t.Schema) {
			if !slices.Contains(k.keys, key) {
				k.keys, isNews = append(k.keys, key), true
			}
		}
		k.tools[t.Name] = t
	}
	return isNews
}

// CatchUp learns the secrets of the session's new steps. If it finds any, earlier steps may hold them too.
func (k *Concealer) CatchUp() (found bool) {
	known := len(k.Set)
	if k.meet(k.session.Secretive) {
		k.read = 0
	}
	for ; k.read < len(k.session.Ledger); k.read++ {
		k.learn(k.session.Ledger[k.read].Step)
	}
	return len(k.Set) > known
}

func (k *Concealer) spots(step runs.Step) (spots []secret.Spot) {
	if len(k.tools) == 0 || step.Tool == "" {
		return nil
	}
	args := runs.Readable(step.Args)
	var written *contract.Tool
	if k.c.suite.Contract != nil {
		written = k.c.suite.Contract.Tool(step.Tool)
	}
	if written != nil {
		spots = secret.Find(written.Schema, k.keys, args)
	}
	switch offered := k.tools[step.Tool]; {
	case offered != nil && offered != written:
		spots = append(spots, secret.Find(offered.Schema, k.keys, args)...)
	case written == nil && step.Error != nil: // there may be no such tool
		spots = secret.Find(schema.New(value.EmptyObject), k.keys, args)
	}
	return spots
}

func (k *Concealer) learn(step runs.Step) {
	for _, spot := range k.spots(step) {
		k.Set = k.Add(spot.Value)
	}
}

// name is what stands for a secret that has no stand-in.
func (k *Concealer) name(v *value.Value) *value.Value {
	if i := slices.IndexFunc(k.c.secrets, func(known *value.Value) bool { return value.Equal(known, v) }); i >= 0 {
		return placeholder(i)
	} else if secret.IsHidden(v) {
		return v
	}
	return value.Str(secret.Hidden)
}

// Step returns a step as it may be stored or shown.
func (k *Concealer) Step(step runs.Step) runs.Step {
	k.learn(step)
	return k.stepAs(step, k.name)
}

func (k *Concealer) stepAs(step runs.Step, as secret.Naming) runs.Step {
	if k.Set == nil {
		return step
	}
	args := runs.Readable(step.Args)
	concealed := k.ValueAs(args, as)
	for _, spot := range k.spots(step) {
		if value.Equal(args.At(spot.Path...), spot.Value) {
			concealed = concealed.Set(spot.Path, as(spot.Value))
		}
	}
	if args != step.Args {
		concealed = value.Str(concealed.String())
	}
	step.Args, step.Result, step.Content = concealed, k.Value(step.Result), k.Value(step.Content)
	if e := step.Error; e != nil {
		step.Error = &domain.Refusal{Code: e.Code, Message: k.Text(e.Message), Recovery: k.Text(e.Recovery)}
	}
	return step
}

// reveal returns stored steps with the case's secrets, and the stand-ins of others, back in their places.
func (c *Case) reveal(stored []runs.Step) []runs.Step {
	if !slices.ContainsFunc(stored, func(step runs.Step) bool { return mentions(step.Args, "[secret ") }) {
		return stored
	}
	steps := slices.Clone(stored)
	for i := range steps {
		steps[i].Args = value.MapScalars(steps[i].Args, c.revealIn)
	}
	return steps
}

func (c *Case) revealIn(scalar *value.Value) *value.Value {
	for i, known := range c.secrets {
		if name := placeholder(i).Str(); scalar.Str() == name {
			return known
		} else if strings.Contains(scalar.Str(), name) {
			scalar = value.Str(strings.ReplaceAll(scalar.Str(), name, known.Text()))
		}
	}
	return secret.WithStandIns(scalar)
}

// mentions reports whether any text in v holds part.
func mentions(v *value.Value, part string) bool {
	return strings.Contains(v.Str(), part) ||
		slices.ContainsFunc(v.Items(), func(item *value.Value) bool { return mentions(item, part) }) ||
		slices.ContainsFunc(v.Members(), func(m value.Member) bool { return mentions(m.Value, part) })
}

// Turns returns a conversation as it may be stored or shown.
func (k *Concealer) Turns(turns []runs.Turn) []runs.Turn {
	turns = slices.Clone(turns)
	for i := range turns {
		turns[i].Text = k.Text(turns[i].Text)
	}
	return turns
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
	r.Prompt, r.Turns = k.Text(r.Prompt), k.Turns(r.Turns)
	r.Problem, r.Reply, r.Final = k.Text(r.Problem), k.Text(r.Reply), world(r.Final)
}
