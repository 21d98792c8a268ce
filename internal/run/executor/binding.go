package executor

import (
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// boundTool is a tool with the way from its arguments to its effect's input.
type boundTool struct {
	*contract.Tool
	supplies []contract.Binding
	// effect is nil without a domain, and for a tool bound to a person's action:
	// the agent's side holds no reference to one.
	effect *domain.Effect
	read   bool
	// direct tools give each argument to the input of the same name.
	direct bool
	// alone is a list of just this tool, made once.
	alone []*contract.Tool
}

func bind(c *contract.Contract, t *contract.Tool) *boundTool {
	bound := &boundTool{Tool: t, supplies: c.Supplies(t), read: c.OnlyReads(t), direct: t.Bindings == nil, alone: []*contract.Tool{t}}
	if effect := c.EffectOf(t); effect != nil && effect.Allows(domain.Agent) {
		bound.effect = effect
	}
	return bound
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
func (x *Executor) CallFor(effect string, input *value.Value) (runs.Step, error) {
	var best []runs.Step
	fewestDropped, obstacle := input.Len()+1, fmt.Errorf("no tool has the effect %s", effect)
	for _, t := range x.Contract.Tools {
		if t.Effect != effect || x.Contract.Tool(t.Name) != t {
			continue
		}
		args, dropped, err := x.tools[t.Name].args(input)
		switch step := (runs.Step{Tool: t.Name, Args: args}); {
		case err != nil:
			obstacle = err
		case dropped < fewestDropped:
			best, fewestDropped = []runs.Step{step}, dropped
		case dropped == fewestDropped:
			best = append(best, step)
		}
	}
	switch len(best) {
	case 0:
		return runs.Step{}, obstacle
	case 1:
		return best[0], nil
	}
	return runs.Step{}, fmt.Errorf("both %s and %s can make this call of %s; name the tool", best[0].Tool, best[1].Tool, effect)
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
