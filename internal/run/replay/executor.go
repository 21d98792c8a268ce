// Package replay is the one path that every call takes, whether it comes from
// a script, a recording, an MCP client or the workbench.
package replay

import (
	"errors"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/secret"
	"toolpact/internal/spec/contract"
)

// The executor's own error codes, beside domain.InvalidInput.
const (
	UnknownTool     = "UNKNOWN_TOOL"
	ToolUnavailable = "TOOL_UNAVAILABLE"
	PersonOnly      = "PERSON_ONLY"
	UnknownAction   = "UNKNOWN_ACTION"
	// DomainFault says that the model of the page broke. No run passes with it.
	DomainFault = "DOMAIN_FAULT"
)

// Executor takes steps under one contract. It is safe for concurrent use.
type Executor struct {
	// Contract is nil where there is none; its checks are then skipped.
	Contract *contract.Contract
	// Domain is nil where there is none; recorded outcomes then stand.
	Domain domain.Domain
	// HasSecrets is set if some tool takes a secret argument.
	HasSecrets bool
	tools      map[string]*boundTool
}

type boundTool struct {
	*contract.Tool
	supplies []contract.Binding
	// effect is nil without a domain, and for a tool bound to a person's action:
	// the agent's side holds no reference to one.
	effect *domain.Effect
	read   bool
	// direct tools give each argument to the input of the same name.
	direct  bool
	params  *value.Value
	secrets bool
}

// New returns the executor for c, which may be nil, or says why c's tools cannot reach their effects.
func New(c *contract.Contract) (*Executor, error) {
	if c == nil {
		return &Executor{}, nil
	}
	x := &Executor{Contract: c, Domain: c.Domain, tools: make(map[string]*boundTool, len(c.Tools))}
	problems := c.File.Problems()
	for _, t := range c.Tools {
		for _, mismatch := range c.Mismatches(t) {
			problems.Add(mismatch.Pos, "%s: %s", t.Name, mismatch.Message)
		}
		bound := &boundTool{Tool: t, supplies: c.Supplies(t), read: c.OnlyReads(t), direct: t.Bindings == nil}
		bound.params, bound.secrets = t.Params(), secret.Declared(t.Schema)
		x.HasSecrets = x.HasSecrets || bound.secrets
		if effect := c.EffectOf(t); effect != nil && effect.Allows(domain.Agent) {
			bound.effect = effect
		}
		if c.Tool(t.Name) == t {
			x.tools[t.Name] = bound
		}
	}
	return x, problems.Err()
}

// Offers reports whether an agent has the tool while the given conditions hold.
// Sessions enforce it, and surface prints it.
func (x *Executor) Offers(t *contract.Tool, holds func(condition string) bool) bool {
	bound := x.tools[t.Name]
	if bound.Tool != t || x.Domain != nil && bound.effect == nil {
		return false
	}
	return t.AvailableWhen == nil || slices.ContainsFunc(t.AvailableWhen, holds)
}

func (x *Executor) offered(t *contract.Tool, w domain.World) (offered bool, fault error) {
	offered = x.Offers(t, func(condition string) bool {
		if x.Domain == nil {
			return true // nothing says otherwise
		}
		holds, err := x.Domain.Holds(condition, w)
		fault = errors.Join(fault, err)
		return holds
	})
	return offered, fault
}

// call fills in the outcome of an agent's step. The error says that the step
// could not be checked at all.
func (x *Executor) call(e *Entry) error {
	if x.Contract == nil {
		return nil
	}
	t := x.tools[e.Tool]
	if t == nil {
		e.refuse(domain.Refuse(UnknownTool, "Call one of the tools on offer.", "there is no tool %q", text.Clip(e.Tool, 100)))
		return nil
	}
	e.Effect, e.Read, e.Input = t.Effect, t.read, t.input(Readable(e.Args))
	offered, fault := x.offered(t.Tool, e.Before)
	switch {
	case fault != nil:
		e.refuse(fault)
	case x.Domain != nil && t.effect == nil:
		e.refuse(domain.Refuse(PersonOnly, "Ask the person to do it.", "only a person may %s", t.Effect))
	case !offered:
		e.refuse(domain.Refuse(ToolUnavailable, "List the tools again, and call one that is on offer.",
			"%s is not offered now; it needs %s", t.Name, text.List(t.AvailableWhen)))
	case e.Args.Kind() != value.Object:
		e.refuse(domain.Invalid("the input must be a JSON object, not %s", text.Brief(e.Args)))
	default:
		return x.checkAndApply(t, e)
	}
	return nil
}

func (x *Executor) checkAndApply(t *boundTool, e *Entry) error {
	violations, err := t.Schema.Validate(e.Args)
	if err != nil {
		pos := t.Node.Get(t.SchemaKey).Pos()
		if fault, ok := errors.AsType[*schema.Fault](err); ok {
			pos = fault.Pos
		}
		return x.Contract.File.Problem(pos, "calls of %s cannot be checked: %v", t.Name, err)
	}
	if violations = withoutHidden(violations, e); len(violations) > 0 {
		e.refuse(domain.Invalid("%s", schema.Explain(violations)))
		return nil
	}
	e.Undeclared = t.undeclared(e.Args)
	if x.Domain != nil {
		x.apply(e, domain.Action{Actor: domain.Agent, Effect: t.effect, Input: e.Input})
	}
	if t.Silent && e.Error == nil {
		e.After.View, e.Silent = e.Before.View, true
	}
	return nil
}

func (x *Executor) act(e *Entry) {
	e.Effect = e.Person
	if x.Domain == nil {
		return
	}
	described := x.Domain.Describe()
	switch effect := described.Effect(e.Person); {
	case effect == nil || !effect.Allows(domain.Person):
		e.refuse(domain.Refuse(UnknownAction, "Take one of the person's actions.", "a person has no action %q; %s",
			e.Person, text.Suggest(e.Person, described.EffectNames(domain.Person))))
	case e.Args.Kind() != value.Object:
		e.refuse(domain.Invalid("the input must be a JSON object, not %s", text.Brief(e.Args)))
	default:
		x.apply(e, domain.Action{Actor: domain.Person, Effect: effect, Input: effect.WithDefaults(e.Args)})
	}
}

func (x *Executor) apply(e *Entry, action domain.Action) {
	recorded := e.Step
	if outcome, err := x.Domain.Apply(e.Before, action); err != nil {
		e.refuse(err)
	} else {
		e.After, e.Result, e.Error = outcome.World, outcome.Result.Or(value.Nil), nil
	}
	e.reconcile(recorded)
}

// input translates a call's arguments into its effect's input.
func (t *boundTool) input(args *value.Value) *value.Value {
	if args.Kind() != value.Object || t.effect == nil && t.direct {
		return args
	}
	input := args
	if !t.direct || slices.ContainsFunc(args.Members(), t.ignores) {
		members := make([]value.Member, len(t.supplies))
		for i, b := range t.supplies {
			members[i] = value.Field(b.Input, b.Const)
			if b.Const == nil {
				members[i].Value = args.At(b.From...)
			}
		}
		for _, m := range args.Members() {
			if t.effect != nil && t.effect.Closed && t.ignores(m) && t.effect.Input(m.Key) == nil {
				members = append(members, m) // for the effect to refuse
			}
		}
		input = value.Obj(members...)
	}
	if t.effect == nil {
		return input
	}
	return t.effect.WithDefaults(input)
}

func (t *boundTool) ignores(arg value.Member) bool {
	return !slices.ContainsFunc(t.supplies, func(b contract.Binding) bool { return b.From != nil && b.From[0] == arg.Key })
}

// CallFor returns the call of the one tool that gives an effect this input.
// Optional inputs that the tool does not take are left out.
func (x *Executor) CallFor(effect string, input *value.Value) (Step, error) {
	var best []Step
	fewestDropped, obstacle := input.Len()+1, fmt.Errorf("no tool has the effect %s", effect)
	for _, t := range x.Contract.Tools {
		if t.Effect != effect || x.Contract.Tool(t.Name) != t {
			continue
		}
		args, dropped, err := x.tools[t.Name].args(input)
		switch step := (Step{Tool: t.Name, Args: args}); {
		case err != nil:
			obstacle = err
		case dropped < fewestDropped:
			best, fewestDropped = []Step{step}, dropped
		case dropped == fewestDropped:
			best = append(best, step)
		}
	}
	switch len(best) {
	case 0:
		return Step{}, obstacle
	case 1:
		return best[0], nil
	}
	return Step{}, fmt.Errorf("both %s and %s can make this call of %s; name the tool", best[0].Tool, best[1].Tool, effect)
}

// args is the inverse of input.
func (t *boundTool) args(input *value.Value) (args *value.Value, dropped int, err error) {
	args, complete := value.EmptyObject, input
	if t.effect != nil {
		complete = t.effect.WithDefaults(input)
	}
	for _, m := range complete.Members() {
		given := input.Get(m.Key) != nil
		i := slices.IndexFunc(t.supplies, func(b contract.Binding) bool { return b.Input == m.Key })
		switch {
		case i < 0 && t.effect != nil && t.effect.Input(m.Key) != nil && t.effect.Input(m.Key).Required:
			return nil, 0, fmt.Errorf("%s has no parameter for the input %s", t.Name, m.Key)
		case i < 0 && given:
			dropped++
		case i < 0:
		case t.supplies[i].Const == nil && (given || t.requires(t.supplies[i].From)):
			args = args.Set(t.supplies[i].From, m.Value)
		case t.supplies[i].Const != nil && !value.Equal(t.supplies[i].Const, m.Value):
			return nil, 0, fmt.Errorf("%s always gives %s the value %s", t.Name, m.Key, t.supplies[i].Const)
		}
	}
	return args, dropped, nil
}

func (t *boundTool) requires(param value.Path) bool {
	return slices.Contains(t.Schema.Root.Get("required").Texts(), param[0])
}
