package declared

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/format"
)

// compiler turns a file into a model, and collects all its mistakes. Once there
// is one, nothing that it builds is run.
type compiler struct {
	*source.Problems
	*model
	// reserved are the fields of the state that steps may not change.
	reserved []string
	used     map[string]bool
	inlined  int

	// These two are about the effect at hand.
	calls   []string     // the guards and routines being compiled
	changed *value.Value // its first step that changes the state
	clues   map[string]domain.Clues
}

// Read compiles a domain file. loadState reads the state file that it may name.
func Read(f *source.File, loadState func(path string) (*value.Value, error)) (domain.Domain, error) {
	if err := format.Domain.Check(f); err != nil {
		return nil, err
	}
	root := f.Root
	c := &compiler{Problems: f.Problems(), used: map[string]bool{}, model: &model{
		description: domain.Description{Name: cmp.Or(root.Get("name").Str(), f.Path)}, conditions: map[string]*expression{}, effects: map[string]*effect{},
		start: domain.World{State: root.Get("state").Or(value.EmptyObject), View: root.Get("view").Or(value.EmptyObject), Now: root.Get("now").Str()},
	}}
	if path := root.Get("state").Str(); path != "" {
		var err error
		if c.start.State, err = loadState(f.Resolve(path)); err != nil {
			return nil, err
		}
	}
	c.file, c.state = f, c.start.State
	c.description.IgnoresView = true // until an expression reads it
	if slices.ContainsFunc(root.Get("effects").Members(), func(m value.Member) bool { return m.Value.Get("approval").IsTrue() }) {
		c.addApprovalActions()
	}
	world := (*scope)(nil).with("state", true, outline{[]*value.Value{c.start.State}, true}).with("view", false, outline{[]*value.Value{c.start.View}, true})
	if c.start.Now != "" {
		world = world.with("now", false, outline{})
	}
	for _, section := range []string{"phases", "conditions"} {
		for _, m := range root.Get(section).Members() {
			if _, taken := c.conditions[m.Key]; taken {
				c.Add(m.KeyPos, "%q is already a phase", m.Key)
			}
			c.conditions[m.Key] = c.condition(m.Value, world)
			c.description.Conditions = append(c.description.Conditions, domain.Condition{Name: m.Key, Phase: section == "phases"})
		}
	}
	c.invariants(root.Get("invariants"))
	for _, m := range root.Get("effects").Members() {
		c.effect(m, world)
	}
	c.show = c.compileShow(root.Get("show"), world)
	for section, key := range map[string]string{"guards": "guard", "routines": "do"} {
		for _, m := range root.Get(section).Members() {
			if !c.used[section+"."+m.Key] {
				c.Add(m.KeyPos, "no effect runs %s; add the step \"- %s: %[1]s\" where it should apply, or remove it", m.Key, key)
			}
		}
	}
	if err := c.Err(); err != nil {
		return nil, err
	}
	return c.model, nil
}

func (c *compiler) register(e *effect, inputs *value.Value) {
	e.inputs, e.Inputs = schema.New(inputs), domain.InputsOf(inputs)
	e.complete = *e.Effect
	if e.Access == domain.Proposed {
		e.Inputs = slices.Clone(e.Inputs)
		for i := range e.Inputs {
			e.Inputs[i].Default = nil // or it would look as if the agent had proposed it
		}
	}
	c.effects[e.Name], c.description.Effects = e, append(c.description.Effects, e.Effect)
}

var defaultResult = value.MustParse(`{"ok":true}`)

func (c *compiler) effect(m value.Member, world *scope) {
	node := m.Value
	e := &effect{Effect: &domain.Effect{Name: m.Key, Summary: node.Get("description").Str(), Untrusted: node.Get("untrusted").IsTrue(), When: node.Get("when").Texts()}}
	if c.effects[m.Key] != nil {
		c.Add(m.KeyPos, "%s is one of the actions that come with approval; pick another name", m.Key)
	}
	switch byPerson := node.Get("by").Str() == "person"; {
	case byPerson && node.Get("approval").IsTrue():
		c.Add(node.KeyPos("approval"), "approval is for an agent's calls, and only a person takes this action; remove one of the two")
	case byPerson:
		e.Access = domain.PersonOnly
	case node.Get("approval").IsTrue():
		e.Access = domain.Proposed
	}
	for _, condition := range node.Get("when").AsList() {
		if _, known := c.conditions[condition.Str()]; !known {
			c.Add(condition.Pos(), "there is no condition %s; %s", condition, text.Suggest(condition.Str(), c.description.ConditionNames()))
		}
	}
	inputs := c.inputs(node.Get("inputs"))
	c.register(e, inputs)
	if version := node.Get("version"); e.Input(version.Str()) != nil {
		e.Input(version.Str()).Version = true
	} else if version != nil {
		c.Add(version.Pos(), "there is no input %s; %s", version, text.Suggest(version.Str(), e.InputNames()))
	}

	scope := world.with("actor", false, outline{}).with("input", false, inputOutline(e.Inputs))
	scope.optional = inputs.Get("properties").Without(inputs.Get("required").Texts()...).Keys()
	e.Clues = map[string]domain.Clues{}
	c.changed, c.clues = nil, e.Clues
	steps, scope := c.steps(node.Get("steps"), scope)
	e.Class = c.class(node, e)
	result, view := c.template(node.Get("result").Or(defaultResult), scope), c.template(node.Get("view"), scope)
	for _, shown := range node.Get("view").Members() {
		if c.start.View.Get(shown.Key) == nil {
			c.Add(shown.KeyPos, "the view has no field %q; declare it under the domain's \"view\", or %s", shown.Key, text.Suggest(shown.Key, c.start.View.Keys()))
		}
	}
	e.apply = func(r *run) (*value.Value, error) {
		if err := steps(r); err != nil {
			return nil, err
		}
		shown, err := view(r)
		if err != nil {
			return nil, err
		} else if shown != nil {
			r.View = r.View.Merge(shown)
		}
		return result(r)
	}
}

func (c *compiler) class(node *value.Value, e *effect) domain.Class {
	changes := c.changed != nil || e.Access == domain.Proposed
	switch class := domain.Class(node.Get("class").Str()); {
	case class == domain.Read && changes:
		c.Add(node.Get("class").Pos(), "%s changes the state, so it is no read", e.Name)
	case class != "":
		return class
	case !changes:
		return domain.Read
	}
	return domain.Write
}

func inputOutline(inputs []domain.Input) outline {
	sample := value.EmptyObject
	for _, input := range inputs {
		example := value.EmptyObject
		if input.Type == "string" || input.Type == "array" {
			example = value.EmptyArray // enough to know that it has no .length
		}
		sample = sample.With(input.Name, example)
	}
	return outline{[]*value.Value{sample}, true}
}

// inputs expands an effect's inputs into the JSON Schema of one object.
func (c *compiler) inputs(written *value.Value) *value.Value {
	var properties []value.Member
	var required []string
	for _, m := range written.Members() {
		property, optional := inputSchema(m.Value)
		c.checkSchema(m, property)
		properties = append(properties, value.Field(m.Key, property))
		if !optional {
			required = append(required, m.Key)
		}
	}
	return value.Obj(value.Field("properties", value.Obj(properties...)), value.Field("required", value.Strings(required)))
}

// inputSchema expands the short ways to write an input.
func inputSchema(written *value.Value) (property *value.Value, optional bool) {
	switch written.Kind() {
	case value.Array:
		return value.Obj(value.Field("enum", written)), false
	case value.String:
		name, optional := strings.CutPrefix(written.Str(), "optional ")
		if name == "any" {
			return value.EmptyObject, optional
		}
		return value.Obj(value.Field("type", new(value.Builder).Scalar(value.String, name, written.Pos()))), optional
	}
	return written.Without("optional"), written.Get("optional").IsTrue() || written.Get("default") != nil
}

func (c *compiler) checkSchema(input value.Member, property *value.Value) {
	s := schema.New(property)
	s.Walk(func(n *schema.Node) {
		for _, fault := range append(s.FormFaults(n), schema.PatternFaults(n)...) {
			c.Add(cmp.Or(fault.Pos, input.KeyPos), "the input %s: %s", input.Key, fault.Message)
		}
		for _, m := range n.Members() {
			if m.Key == "$ref" {
				c.Add(m.KeyPos, "the input %s: $ref is not followed here; share a schema with a YAML anchor", input.Key)
			} else if !schema.IsKeyword(m.Key) {
				c.Add(m.KeyPos, "the input %s: unknown keyword %q; %s", input.Key, m.Key, text.Suggest(m.Key, append(schema.Keywords(), "optional")))
			}
		}
	})
}
