package search

import (
	"slices"
	"sync"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

const (
	// Beyond this many combinations, one argument is varied at a time. Those of fixed sets may be more.
	mostCombined, mostEnumerated = 100, 2000
	// mostCaseCalls is how many calls of one tool are taken whole from the cases.
	mostCaseCalls = 12
)

// move is a tool, or a person's action, with the arguments to try.
type move struct {
	// tool is nil for a person's action.
	tool   *contract.Tool
	effect *domain.Effect
	root   *slot
	// drawing are the slots whose values depend on the state.
	drawing []*slot
	// given are the cases' arguments.
	given []*value.Value
	// exhaustive moves are tried with every input that the schema allows.
	exhaustive bool
	// allows, if set, narrows the arguments.
	allows func(args *value.Value) bool
	// lists holds the calls for each set of drawn values, and calls each call by its arguments: nil if they do not fit.
	lists map[string]*callList
	calls map[string]*call
	// lines numbers the settings of the calls' points, from 1.
	lines   map[setting]int
	edgeUse edgeUse
}

// callList is the first calls to try of a move, in the states that it draws the same values from.
type callList struct {
	calls      []*call
	dropsDrawn bool
	gaps       func() []gap
}

// call is a move with arguments that fit its schema. There is one for each pair.
type call struct {
	*move
	args *value.Value
	// mapped holds its points, once isMapped is set.
	mapped   []point
	isMapped bool
}

func (m *move) name() string {
	if m.tool != nil {
		return m.tool.Name
	}
	return m.effect.Name
}

// label tells a person's action from a tool of the same name.
func (m *move) label() string {
	if m.tool != nil {
		return m.tool.Name
	}
	return "the person's " + m.effect.Name
}

func (m *move) step(args *value.Value) runs.Step {
	if m.tool != nil {
		return runs.Step{Tool: m.tool.Name, Args: args}
	}
	return runs.Step{Person: m.effect.Name, Args: args}
}

func (m *move) takes(step runs.Step) bool {
	return m.name() == step.Name() && (m.tool == nil) == (step.Person != "")
}

// isCallable is false for the tools that lint faults, and that no call can get through.
func isCallable(c *contract.Contract, t *contract.Tool) bool {
	return c.Offers(t, func(string) bool { return true }) && t.Rules().Usable() == nil && (t.Output == nil || t.Output.Usable() == nil)
}

// movesOf returns the agent's moves, and then the person's.
func movesOf(c *contract.Contract, starts []*start) (moves []*move) {
	maker := slotMaker{limits: c.Domain.Describe().Limits}
	var examples []runs.Step
	for _, s := range starts {
		maker.days = append(maker.days, daysAround(s.world.Now)...)
		examples = append(examples, slices.Concat(s.scripts...)...)
	}
	for _, t := range c.Tools {
		if !isCallable(c, t) {
			continue
		}
		m, supplies := &move{tool: t, effect: c.EffectOf(t)}, c.Supplies(t)
		maker.schema = t.Rules()
		if t.Params() == nil && t.Bindings == nil && m.effect.Inputs != nil {
			maker.schema = inputSchema(m.effect, domain.Agent) // the tool lists no parameters, and passes all on
		}
		maker.clues = func(path value.Path) domain.Clues {
			if i := slices.IndexFunc(supplies, func(b contract.Binding) bool { return slices.Equal(b.From, path) }); i >= 0 {
				return cluesTo(m.effect, supplies[i].Input)
			}
			return domain.Clues{}
		}
		moves = append(moves, m.prepare(&maker, examples))
	}
	for _, e := range c.Domain.Describe().Effects {
		if !e.Allows(domain.Person) {
			continue
		}
		maker.schema = inputSchema(e, domain.Person)
		maker.clues = func(path value.Path) domain.Clues { return e.Clues[path[0]] }
		moves = append(moves, (&move{effect: e}).prepare(&maker, examples))
	}
	return moves
}

// cluesTo adds what the effect itself allows of an input, which may be less than a tool's schema does.
func cluesTo(e *domain.Effect, name string) domain.Clues {
	clues := e.Clues[name]
	if input := e.Input(name); input != nil {
		clues.Values = slices.Concat(input.Values, clues.Values)
		for _, bound := range boundsOf(input.Schema) {
			clues.Values = append(clues.Values, bound.Value)
		}
	}
	return clues
}

// inputSchema is what an actor may give an effect. A person may start a proposed one with any inputs missing.
func inputSchema(e *domain.Effect, actor domain.Actor) *schema.Schema {
	properties := value.EmptyObject
	var required []string
	for _, input := range e.Inputs {
		property := value.Obj()
		if input.Type != "" {
			property = property.With("type", value.Str(input.Type))
		}
		if input.Values != nil {
			property = property.With("enum", value.List(input.Values...))
		}
		properties = properties.With(input.Name, input.Schema.Or(property))
		if input.Required && (e.Access != domain.Proposed || actor == domain.Agent) {
			required = append(required, input.Name)
		}
	}
	return schema.New(value.Obj(value.Field("properties", properties), value.Field("required", value.Strings(required))))
}

func (m *move) prepare(maker *slotMaker, examples []runs.Step) *move {
	for _, step := range examples {
		if m.takes(step) && step.Args.Kind() == value.Object && len(m.given) < mostCaseCalls && !value.Contains(m.given, step.Args) {
			m.given = append(m.given, step.Args)
		}
	}
	m.root = maker.slot("", maker.schema.Root, nil, m.given, 0)
	m.root.each(func(s *slot) {
		if s.compared != nil || s.named != nil {
			m.drawing = append(m.drawing, s)
		}
	})
	m.exhaustive = m.root.branches == nil && !slices.ContainsFunc(m.root.properties, func(s *slot) bool { return !s.exhaustive })
	m.lists, m.calls, m.lines = map[string]*callList{}, map[string]*call{}, map[setting]int{}
	return m
}

// callWith returns nil for arguments that do not fit.
func (m *move) callWith(args *value.Value) *call {
	key := args.String()
	c, known := m.calls[key]
	if !known {
		rules := m.root.schema
		if m.tool != nil {
			rules = m.tool.Rules()
		}
		violations, err := rules.Validate(args)
		if err == nil && violations == nil && args.Kind() == value.Object && (m.allows == nil || m.allows(args)) {
			c = &call{move: m, args: args}
		}
		m.calls[key] = c
	}
	return c
}

// callsIn returns the calls to try in the state that f has read.
func (m *move) callsIn(f *fields) *callList {
	var key []byte
	for _, s := range m.drawing {
		s.draw(f)
		key = value.List(s.drawn...).AppendJSON(key)
	}
	list, known := m.lists[string(key)]
	if !known {
		calls := m.list()
		list = &callList{calls, m.dropsDrawn(calls), sync.OnceValue(func() []gap { return gapsIn(calls, false) })}
		m.lists[string(key)] = list
	}
	return list
}

func (m *move) list() (calls []*call) {
	most := mostCombined
	if m.exhaustive {
		most = mostEnumerated
	}
	made, isAll := m.root.objects(most, m.given[:min(len(m.given), 1)])
	m.exhaustive = m.exhaustive && isAll
	for _, branch := range m.root.branches {
		more, _ := branch.objects(mostNested, nil)
		made = append(made, more...)
	}
	listed := map[*call]bool{nil: true}
	add := func(args *value.Value) {
		if c := m.callWith(args); !listed[c] {
			listed[c], calls = true, append(calls, c)
		}
	}
	for _, args := range slices.Concat(made, m.given) {
		add(args)
	}
	if calls == nil {
		if least, answer := solve.ExampleCall(m.root.schema); answer == solve.Found {
			add(least)
		}
	}
	return calls
}
