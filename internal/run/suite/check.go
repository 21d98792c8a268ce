package suite

import (
	"slices"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// checker finds what a case names and its contract or domain lacks. Each would
// otherwise make a check that can never fail, or never hold.
type checker struct {
	*Case
	contract *contract.Contract
	problems *source.Problems
}

func (c *Case) check() error {
	k := checker{c, c.suite.Contract, c.File.Problems()}
	for _, leaf := range c.Expect.Calls.Leaves {
		k.call(leaf.Node, leaf.Tool, leaf.Effect, specOf(leaf.Args), leaf.Required)
	}
	for _, forbidden := range c.Expect.Forbid {
		if forbidden.Node.Kind() != value.String {
			k.call(forbidden.Node, forbidden.Tool, forbidden.Effect, specOf(forbidden.Args), false)
			k.literalOperators(specOf(forbidden.Args))
		} else if name := forbidden.Name(); k.contract != nil && k.contract.Tool(name) == nil && !slices.Contains(k.effects(), name) {
			k.add(forbidden.Node, "%q is neither a tool nor an effect; %s", name, text.Suggest(name, append(k.effects(), k.contract.Names()...)))
		}
	}
	for _, step := range slices.Concat(c.Setup, c.Case.Script) {
		switch {
		case step.IsByHand():
		case step.Person != "":
			k.action(step.Node.Get("person"), step.Args)
		default:
			k.call(step.Node, step.Tool, step.Effect, step.Args, false)
		}
	}
	for _, cue := range c.Person {
		k.action(cue.Node.Get("do"), cue.Args)
		if when := cue.Node.Get("when"); when != nil && c.suite.Domain != nil {
			if known := c.suite.Domain.Describe().ConditionNames(); !slices.Contains(known, cue.When) {
				k.add(when, "the domain has no condition %q; %s", cue.When, text.Suggest(cue.When, known))
			}
		}
	}
	k.misspeltFields("state", c.Start.State)
	k.misspeltFields("ui", c.Start.View)
	for _, m := range c.Tools.Members() {
		if k.contract != nil && k.contract.Tool(m.Key) == nil {
			k.problems.Add(m.KeyPos, "%s: the contract has no tool %q; %s", c.ID, m.Key, text.Suggest(m.Key, k.contract.Names()))
		}
	}
	if c.ScriptOnly && !c.suite.live {
		k.add(c.Node, `the case lacks the key "expect"; only a suite with a site can do without`)
	}
	if c.suite.Domain == nil && !c.suite.live {
		for _, needsDomain := range []*value.Value{c.Node.At("expect", "state"), c.Node.At("expect", "ui")} {
			if needsDomain.Len() > 0 || needsDomain.Str() != "" {
				k.add(needsDomain, "this cannot be checked without a domain or a site; name one in the contract or with --domain")
			}
		}
	}
	return k.problems.Err()
}

func specOf(m *grade.Matcher) *value.Value {
	if m == nil {
		return nil
	}
	return m.Spec
}

func (k checker) add(at *value.Value, format string, args ...any) {
	k.problems.Add(at.Pos(), "%s: "+format, append([]any{k.ID}, args...)...)
}

// effects returns the domain's effects, or else the contract's.
func (k checker) effects() (names []string) {
	if k.contract.Domain != nil {
		for _, effect := range k.contract.Domain.Describe().Effects {
			names = append(names, effect.Name)
		}
		return names
	}
	for _, t := range k.contract.Tools {
		names = append(names, t.Effect)
	}
	return names
}

// call checks a named call. An effect that only the domain has will do unless
// the call is required, so that one case can serve several versions.
func (k checker) call(node *value.Value, tool, effect string, args *value.Value, required bool) {
	if k.contract == nil {
		return
	}
	at := node.Get("tool").Or(node.Get("effect")).Or(node.Get("functionName"))
	if tool != "" {
		if t := k.contract.Tool(tool); t == nil {
			k.add(at, "the contract has no tool %q; %s", tool, text.Suggest(tool, k.contract.Names()))
		} else {
			k.toolArgs(t, t.Schema.Root, args)
		}
		return
	}
	var inputs []string
	bound := false
	for _, t := range k.contract.Tools {
		if t.Effect == effect {
			bound = true
			for _, supplied := range k.contract.Supplies(t) {
				inputs = append(inputs, supplied.Input)
			}
		}
	}
	switch known := k.effects(); {
	case !slices.Contains(known, effect):
		k.add(at, "there is no effect %q; %s", effect, text.Suggest(effect, known))
	case !bound && k.contract.Domain != nil && !k.contract.Domain.Describe().Effect(effect).Allows(domain.Agent) && !k.forbids(node):
		k.add(at, `only a person may %s; in a script, write "person: %[1]s"`, effect)
	case required && !bound:
		k.add(at, "no tool of the contract has the effect %s", effect)
	case k.contract.Domain != nil:
		k.argNames(effect, args, k.contract.Domain.Describe().Effect(effect).InputNames())
	default:
		k.argNames(effect, args, inputs)
	}
}

func (k checker) forbids(node *value.Value) bool {
	return slices.Contains(k.Node.At("expect", "forbid").Items(), node)
}

// literalOperators finds an operator that stands beside plain keys. It would be
// matched as a key itself, and so forbid nothing.
func (k checker) literalOperators(spec *value.Value) {
	for _, item := range spec.Items() {
		k.literalOperators(item)
	}
	for _, m := range spec.Members() {
		if slices.Contains(grade.Operators, m.Key) && !grade.IsOperators(spec) {
			k.problems.Add(m.KeyPos, "%s: %s is no operator beside plain keys; remove those", k.ID, m.Key)
		} else if m.Key != "$eq" {
			k.literalOperators(m.Value)
		}
	}
}

// misspeltFields finds a near miss of a field, which $absent would always fit.
func (k checker) misspeltFields(key string, start *value.Value) {
	for _, m := range k.Node.At("expect", key).Members() {
		if meant := text.Closest(m.Key, start.Keys()); start.Get(m.Key) == nil && meant != "" && m.Value.Get("$absent").IsTrue() {
			k.problems.Add(m.KeyPos, "%s: the %s has no field %q; did you mean %q?", k.ID, key, m.Key, meant)
		}
	}
}

func (k checker) toolArgs(t *contract.Tool, node, args *value.Value) {
	if args.Get("$from") != nil {
		return
	}
	for _, item := range args.Items() {
		k.toolArgs(t, node.Get("items"), item)
	}
	facets := t.Schema.Facets(node)
	declared := schema.PropertiesOf(facets)
	named := args.Without(slices.DeleteFunc(args.Keys(), func(key string) bool { return !schema.TakesUnlisted(facets, key) })...)
	effect := k.contract.EffectOf(t)
	switch atRoot := node == t.Schema.Root; {
	case declared == nil && !atRoot:
	case declared == nil && effect != nil:
		k.argNames(t.Name, named, effect.InputNames())
	// Deeper down, an open object is often stored whole, so only a closed one limits its keys.
	case atRoot || node.Get("additionalProperties").IsFalse():
		k.argNames(t.Name, named, declared.Keys())
	}
	for _, m := range args.Members() {
		if inner := declared.Get(m.Key); inner != nil {
			k.toolArgs(t, inner, m.Value)
		}
	}
}

func (k checker) argNames(owner string, args *value.Value, declared []string) {
	for _, m := range args.Members() {
		switch {
		case m.Key == "$eq" || m.Key == "$not" || m.Key == "$in":
			for _, option := range m.Value.AsList() {
				k.argNames(owner, option, declared)
			}
		case !grade.IsOperators(args) && !slices.Contains(declared, m.Key):
			k.problems.Add(m.KeyPos, "%s: %s declares no argument %q; %s", k.ID, owner, m.Key, text.Suggest(m.Key, declared))
		}
	}
}

func (k checker) action(name, args *value.Value) {
	if name == nil || k.suite.Domain == nil {
		return
	}
	described := k.suite.Domain.Describe()
	if known := described.EffectNames(domain.Person); !slices.Contains(known, name.Str()) {
		k.add(name, "a person has no action %s; %s", name, text.Suggest(name.Str(), known))
	} else {
		k.argNames(name.Str(), args, described.Effect(name.Str()).InputNames())
	}
}
