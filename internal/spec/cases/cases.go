// Package cases reads eval cases, in toolpact's format and in webmcp-evals'.
package cases

import (
	"slices"

	"toolpact/grade"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/format"
	"toolpact/internal/spec/runs"
)

// Case is a task for an agent, as written.
type Case struct {
	File *source.File
	Node *value.Value

	ID, Prompt string
	// Messages are the turns before Prompt.
	Messages []*value.Value
	// State is the state to start from, or the path of a file that holds it.
	State    *value.Value
	Now, URL string
	MustPass bool
	// Unnamed is set where the format has no ids, so that ID need not be unique.
	Unnamed bool

	Setup []Step
	// Script is nil where the case has none of its own.
	Script []Step
	// Turns are what is said in the script.
	Turns  []runs.Turn
	Person []Cue

	Expect grade.Expect
	// StateFromScript asks for the very state that the script leaves.
	StateFromScript bool
	Page            []PageCheck
	// Route is what the final route must fit.
	Route *grade.Matcher
	// Tools says, by name, whether each must be on offer at the end.
	Tools *value.Value
	// ScriptOnly is set for a case that expects only that its script goes as written on the site.
	ScriptOnly bool
}

// Step is a step of a script or setup. One of Effect, Tool and Person is set.
type Step struct {
	Node                 *value.Value
	Effect, Tool, Person string
	Args                 *value.Value
	// Error is the code that the step is meant to fail with.
	Error string
	// As names the step's result, for a later $from.
	As string
}

// Cue is something that the person does, once, in a live run.
type Cue struct {
	Node          *value.Value
	When, Do, Say string
	Args          *value.Value
}

// PageCheck is an assertion on the elements that a CSS selector finds.
type PageCheck struct {
	Selector string
	Expect   *grade.Matcher
}

// Digest identifies what the agent is told.
func (c *Case) Digest() string {
	return value.List(slices.Concat(c.Messages, []*value.Value{value.Str(c.Prompt)})...).Digest()
}

// Read returns the cases of a file.
func Read(f *source.File) ([]*Case, error) {
	r := reader{f.Problems()}
	var all []*Case
	if f.Root.Kind() == value.Array {
		for i, node := range f.Root.Items() {
			all = append(all, r.webmcpEvalsCase(node, i+1))
		}
		return all, r.Err()
	}
	if err := format.Cases.Check(f); err != nil {
		return nil, err
	}
	for _, node := range f.Root.Get("cases").Items() {
		all = append(all, r.ownCase(node))
	}
	return all, r.Err()
}

type reader struct{ *source.Problems }

func (r reader) ownCase(node *value.Value) *Case {
	c := &Case{
		File: r.File, Node: node, ID: node.Get("id").Str(), Prompt: node.Get("prompt").Str(), Messages: node.Get("messages").Items(),
		State: node.Get("state"), Now: node.Get("now").Str(), URL: node.Get("url").Str(), MustPass: node.Get("mustPass").IsTrue(),
		Setup: r.steps(node.Get("setup")),
	}
	scripted := r.script(c, node.Get("script"))
	for _, cue := range node.Get("person").Items() {
		if cue.Get("do") == nil && cue.Get("say") == nil {
			r.Add(cue.Pos(), `the person needs something to "do" or "say"`)
		}
		c.Person = append(c.Person, Cue{cue, cue.Get("when").Str(), cue.Get("do").Str(), cue.Get("say").Str(), cue.Get("args")})
	}
	// With no entries of its own, a live run has the person do as in the script.
	if node.Get("person") == nil {
		c.Person = scripted
	}
	r.checkReferences(slices.Concat(c.Setup, c.Script))
	c.ScriptOnly = node.Get("expect") == nil
	if c.ScriptOnly && len(c.Script) == 0 {
		r.Add(node.Pos(), `the case %s needs "expect", or a "script" to play on a site`, c.ID)
	}
	r.expectations(c, node.Get("expect"))
	return c
}

func (r reader) exactlyOne(node *value.Value, keys ...string) {
	if node.Pick(keys...).Len() != 1 {
		r.Add(node.Pos(), "this needs exactly one of the keys %s", text.List(keys))
	}
}

// ReadScript returns the steps of a list, whose references it checks.
func ReadScript(list *value.Value, problems *source.Problems) []Step {
	r := reader{problems}
	steps := r.steps(list)
	r.checkReferences(steps)
	return steps
}

func (r reader) steps(list *value.Value) []Step {
	if list == nil {
		return nil
	}
	steps := make([]Step, list.Len())
	for i, node := range list.Items() {
		steps[i] = r.step(node)
	}
	return steps
}

func (r reader) step(node *value.Value) Step {
	step := Step{
		Node: node, Effect: node.Get("effect").Str(), Tool: node.Get("tool").Str(), Person: node.Get("person").Str(),
		Args: node.Get("args").Or(value.EmptyObject), Error: node.Get("error").Str(), As: node.Get("as").Str(),
	}
	r.exactlyOne(node, append([]string{"effect", "tool", "person"}, handKeys...)...)
	if node.Pick(handKeys...).Len() == 1 {
		byHand := ByHand(node, r.Problems)
		step.Person, step.Args = byHand.Person, byHand.Args
	}
	return step
}

// IsByHand reports whether the step is a click or the like.
func (s Step) IsByHand() bool { return s.Node.Pick(handKeys...).Len() > 0 }

func (r reader) expectations(c *Case, node *value.Value) {
	x := &c.Expect
	x.Calls, x.Extra, x.MaxCalls = grade.NewPlan(r.nodes(node.Get("calls"))), grade.Extra(node.Get("extra").Str()), node.Get("maxCalls")
	if x.Extra == "" {
		x.Extra = grade.ExtraReads
		if node.Get("calls") == nil {
			x.Extra = grade.AnyExtra
		}
	}
	for _, forbidden := range node.Get("forbid").Items() {
		if name := forbidden.Str(); name != "" {
			x.Forbid = append(x.Forbid, &grade.Call{Node: forbidden, Tool: name}, &grade.Call{Node: forbidden, Effect: name})
		} else {
			r.exactlyOne(forbidden, "effect", "tool")
			x.Forbid = append(x.Forbid, r.call(forbidden))
		}
	}
	if state := node.Get("state"); state.Kind() != value.String {
		x.State = r.nonEmptyMatcher(state)
	} else if state.Str() == "script" {
		c.StateFromScript = true
	} else {
		r.Add(state.Pos(), `the expected state is an object or the word "script", not %s`, text.Brief(state))
	}
	x.View = r.nonEmptyMatcher(node.Get("ui"))
	for _, said := range node.Get("said").Items() {
		x.Said = append(x.Said, r.turnMatcher(said))
	}
	for _, check := range node.Get("page").Items() {
		spec := check.Without("selector")
		if spec.Get("count") == nil {
			spec = spec.With("count", value.MustParse(`{"$gte":1}`))
		}
		c.Page = append(c.Page, PageCheck{check.Get("selector").Str(), grade.NewMatcher(spec, r.Problems)})
	}
	c.Route, c.Tools = grade.NewMatcher(node.Get("route"), r.Problems), node.Get("tools")
	observes := x.GradesTurns() || x.State != nil || x.View != nil || c.StateFromScript || c.Page != nil || c.Route != nil || c.Tools.Len() > 0
	if !c.ScriptOnly && !observes && !c.ChecksCalls() {
		r.Add(node.Pos(), "the case %s expects nothing, so no run could fail; add calls, forbid, maxCalls, said, state or ui", c.ID)
	}
}

// RequiresCalls reports whether some call must be made.
func (c *Case) RequiresCalls() bool {
	return slices.ContainsFunc(c.Expect.Calls.Leaves, func(leaf grade.Leaf) bool { return leaf.Required })
}

// ChecksCalls reports whether the calls alone could fail a run.
func (c *Case) ChecksCalls() bool {
	x := &c.Expect
	return c.RequiresCalls() || x.Extra != grade.AnyExtra || x.Forbid != nil || x.MaxCalls != nil
}

// HasScript reports whether there is a reference run to play. Doing nothing is none.
func (c *Case) HasScript() bool { return c.Script != nil || c.RequiresCalls() }

// nonEmptyMatcher treats {} as no expectation, since it would give free points.
func (r reader) nonEmptyMatcher(spec *value.Value) *grade.Matcher {
	if spec.Len() == 0 {
		return nil
	}
	return grade.NewMatcher(spec, r.Problems)
}

func (r reader) nodes(list *value.Value) (nodes []*grade.Node) {
	for _, item := range list.Items() {
		r.exactlyOne(item, "effect", "tool", "ordered", "unordered")
		node := &grade.Node{Optional: item.Get("optional").IsTrue(), Unordered: item.Get("unordered") != nil}
		if group := item.Get("unordered").Or(item.Get("ordered")); group == nil {
			node.Call = r.call(item)
		} else {
			node.Children = r.nodes(group)
		}
		if node.Call == nil && item.Pick("args", "result", "error", "after", "mockOutput").Len() > 0 {
			r.Add(item.Pos(), `a group takes only "optional"; put the other keys on its calls`)
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func (r reader) call(node *value.Value) *grade.Call {
	return &grade.Call{
		Node: node, Tool: node.Get("tool").Str(), Effect: node.Get("effect").Str(), Error: node.Get("error").Str(),
		Args: grade.NewMatcher(node.Get("args").Or(nil), r.Problems), Result: grade.NewMatcher(node.Get("result"), r.Problems),
		After: r.turnMatcher(node.At("after", "user")),
	}
}
