// Package grade scores a run against what a case expects, on seven dimensions.
package grade

import (
	"slices"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// Extra says which calls beyond the expected ones are let through.
type Extra string

// The policies for extra calls.
const (
	NoExtra    Extra = "none"
	ExtraReads Extra = "reads" // and calls that failed
	AnyExtra   Extra = "any"
)

// Expect is what a case asks of a run.
type Expect struct {
	Calls    *Plan
	Extra    Extra
	Forbid   []*Call
	MaxCalls *value.Value
	State    *Matcher
	// ExactState is the state that the case's script leaves, if that is what is expected.
	ExactState *value.Value
	View       *Matcher
	// Said holds what some turn of the agent must fit, each on its own.
	Said []*Matcher
}

// Call describes a call, by its tool or by its effect.
type Call struct {
	Node         *value.Value
	Tool, Effect string
	Args, Result *Matcher
	// After is what the user's latest turn before the call must fit.
	After *Matcher
	// Error is the code that the call must fail with. Empty, it must succeed.
	Error string
	// AsWebmcpEvals also reads a result as that tool records it.
	AsWebmcpEvals bool
}

// Name returns the tool or the effect.
func (c *Call) Name() string { return c.Tool + c.Effect }

func (c *Call) String() string {
	name := c.Name()
	if c.Args != nil && c.Args.Spec.Len() > 0 {
		name += " " + text.Brief(c.Args.Spec)
	}
	if c.Error != "" {
		name += " failing with " + c.Error
	}
	return name
}

func (c *Call) names(e *runs.Entry) bool {
	if c.Tool != "" {
		return e.Tool == c.Tool
	}
	return e.Effect == c.Effect
}

func (c *Call) argsOf(e *runs.Entry) *value.Value {
	if c.Tool != "" {
		return e.Args
	}
	return e.Input
}

// selects reports whether e is a call of the right tool with the right kind of outcome.
func (c *Call) selects(e *runs.Entry) bool {
	expectsFailure := c.AsWebmcpEvals && c.Result != nil && c.Result.Spec.Get("error") != nil
	return c.names(e) && (e.Code() == c.Error || expectsFailure && !e.RefusedByContract())
}

// Fits reports whether e is this call, in name, outcome, arguments and result.
func (c *Call) Fits(e *runs.Entry) bool {
	return c.selects(e) && c.Args.Match(c.argsOf(e)) && c.resultFits(e)
}

func (c *Call) resultFits(e *runs.Entry) bool {
	if c.Result == nil {
		return true
	}
	// A bare $any holds for a call with no result, as in webmcp-evals.
	anyResult := c.Result.Spec.Len() == 1 && c.Result.Spec.Get("$any") != nil
	return anyResult || c.Result.Match(c.resultOf(e)) || c.AsWebmcpEvals && c.Result.Match(asWebmcpEvals(e))
}

// resultOf gives an MCP reply's blocks to an expectation that asks for them.
func (c *Call) resultOf(e *runs.Entry) *value.Value {
	if c.Result != nil && c.Result.Spec.Get("content") != nil && e.Result.Get("content") == nil && e.Content != nil {
		return value.Obj(value.Field("content", e.Content), value.Field("structuredContent", e.Result))
	}
	return e.Result
}

// asWebmcpEvals returns a failure as {error}, an MCP reply as its first text, and no output as "Success".
func asWebmcpEvals(e *runs.Entry) *value.Value {
	switch {
	case e.Error != nil:
		return value.Obj(value.Field("error", value.Str(e.Error.Message)))
	case e.Content != nil:
		return e.Content.Index(0).Get("text")
	case e.Result.Kind() == value.Null || e.Result.Str() == "undefined":
		return value.Str("Success")
	}
	return value.Str(e.Result.Text())
}

// Node is an expected call, or a group of nodes.
type Node struct {
	Call      *Call
	Children  []*Node
	Unordered bool
	Optional  bool

	id       int
	first    int // its leaves are Plan.Leaves[first:last]
	last     int
	required int // how many calls it needs if it is taken
}

// Leaf is an expected call in its place in a plan.
type Leaf struct {
	*Call
	// Required calls have no optional node at or above them.
	Required bool
	// needed is whether the call must be there once its parent is.
	needed bool
}

// Plan is a tree of expected calls, ready for pairing.
type Plan struct {
	Leaves []Leaf // in file order

	root      *Node
	nodes     int
	optionals []*Node // the optional groups
	sequenced bool    // some calls have a stated order
}

// NewPlan returns the plan whose nodes come in the given order.
func NewPlan(nodes []*Node) *Plan {
	p := &Plan{root: &Node{Children: nodes}}
	p.add(p.root, true)
	return p
}

func (p *Plan) add(n *Node, required bool) {
	n.id, n.first, p.nodes = p.nodes, len(p.Leaves), p.nodes+1
	required = required && !n.Optional
	if n.Call != nil {
		p.Leaves, n.required = append(p.Leaves, Leaf{n.Call, required, !n.Optional}), 1
	} else if n.Optional {
		p.optionals = append(p.optionals, n)
	}
	for _, child := range n.Children {
		p.add(child, required)
		if !child.Optional {
			n.required += child.required
		}
	}
	n.last = len(p.Leaves)
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child.first == child.last })
	p.sequenced = p.sequenced || len(n.Children) > 1 && (!n.Unordered || !n.isFlat())
}

func (n *Node) isFlat() bool {
	return !slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Call == nil })
}

// Sequences reports whether two leaves have a stated order: the smallest group that holds both is ordered.
func (p *Plan) Sequences(a, b int) bool { return p.root.sequences(a, b) }

func (n *Node) sequences(a, b int) bool {
	for _, child := range n.Children {
		if child.first <= min(a, b) && max(a, b) < child.last {
			return child.sequences(a, b)
		}
	}
	return !n.Unordered
}
