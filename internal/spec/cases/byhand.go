package cases

import (
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// handKeys are the keys of the steps that a person takes on the page itself.
var handKeys = []string{"click", "fill", "goto", "dialog"}

// ByHand reads a click, fill, goto or dialog step.
func ByHand(node *value.Value, problems *source.Problems) runs.Step {
	reader{problems}.exactlyOne(node, handKeys...)
	step := func(action string, args ...value.Member) runs.Step {
		return runs.Step{Person: action, Args: value.Obj(args...)}
	}
	given := value.Field("value", node.Get("value"))
	switch {
	case node.Get("fill") != nil:
		if given.Value == nil {
			problems.Add(node.Pos(), `a fill needs a "value"`)
		}
		return step(runs.Fill, value.Field("selector", node.Get("fill")), given)
	case node.Get("dialog") != nil:
		return step(runs.Dialog, value.Field("accept", value.Of(node.Get("dialog").Str() == "accept")), given)
	case given.Value != nil:
		problems.Add(node.KeyPos("value"), `only a fill or a dialog takes a "value"`)
	case node.Get("goto") != nil:
		return step(runs.Goto, value.Field("url", node.Get("goto")))
	}
	return step(runs.Click, value.Field("selector", node.Get("click")))
}

// Written returns a step as a script spells it.
func Written(step runs.Step) *value.Value {
	given := value.Field("value", step.Args.Get("value"))
	switch step.Person {
	case runs.Click:
		return value.Obj(value.Field("click", step.Args.Get("selector")))
	case runs.Fill:
		return value.Obj(value.Field("fill", step.Args.Get("selector")), given)
	case runs.Goto:
		return value.Obj(value.Field("goto", step.Args.Get("url")))
	case runs.Dialog:
		answer := map[bool]string{true: "accept", false: "dismiss"}[step.Args.Get("accept").IsTrue()]
		return value.Obj(value.Field("dialog", value.Str(answer)), given)
	}
	written := value.Obj(value.Field("tool", value.Str(step.Tool)))
	if step.Person != "" {
		written = value.Obj(value.Field("person", value.Str(step.Person)))
	}
	if step.Args.Len() > 0 {
		written = written.With("args", step.Args)
	}
	return written
}
