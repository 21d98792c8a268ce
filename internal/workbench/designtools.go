package workbench

import (
	_ "embed"
	"sync"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

//go:embed tools.yaml
var toolsFile string

// ownTools checks calls of the workbench's own tools, as any contract's are checked.
var ownTools = sync.OnceValue(func() *executor.Executor {
	f, err := source.Parse("tools.yaml", toolsFile)
	if err != nil {
		panic(err)
	}
	c, err := contract.Read(f)
	if err != nil {
		panic(err)
	}
	x, _ := executor.New(c) // it has no bindings to go wrong
	return x
})

// call answers one of the workbench's own tools.
func (d *design) call(tool string, args *value.Value) runs.Step {
	checked, _ := ownTools().Replay(domain.World{}, []runs.Step{{Tool: tool, Args: args}}, nil) // its schemas are sound
	e := checked.Ledger[0]
	subject := d.open
	if e.Args.Get("contract").Str() == "other" || tool == "compare_contracts" {
		subject = d.other
	}
	switch {
	case e.Error != nil:
	case d.open == nil:
		e.Error = domain.Refuse("UNUSABLE_FILES", "Ask the person to mend the file.", "%v", d.err)
	case subject == nil:
		e.Error = domain.Refuse(domain.NotFound, "Ask the person to start the workbench with --against.", "no other version is loaded")
	default:
		e.Result, e.Error = d.answer(tool, e.Args, subject)
	}
	return e.Step
}

func (d *design) answer(tool string, args *value.Value, subject *version) (*value.Value, *domain.Refusal) {
	var items []*value.Value
	switch tool {
	case "list_contracts":
		return value.Obj(value.Field("open", d.open.outline()), value.Field("other", d.other.outline())), nil
	case "read_contract_tool":
		if t := subject.Contract.Tool(args.Get("tool").Str()); t != nil {
			return t.Node, nil
		}
		return nil, domain.Missing("tool", args.Get("tool").Str(), subject.Contract.Names())
	case "lint_contract":
		return value.From(subject.lint.Counts).With("findings", value.From(loudFindings(subject.lint))), nil
	case "compare_contracts":
		return value.From(d.diff).With("scores", value.From(d.comparison).Pick("verdict", "reason", "recordAgain")), nil
	case "read_case":
		c, err := subject.Case(args.Get("id").Str())
		if err != nil {
			return nil, domain.Refuse(domain.NotFound, "Call list_cases for the ids.", "%v", err)
		}
		return c.Node, nil
	case "list_cases":
		for _, c := range subject.Cases {
			result, _ := c.TryScript()
			items = append(items, value.Obj(value.Field("id", value.Str(c.ID)), value.Field("prompt", value.Str(c.Prompt)), value.Field("scriptPasses", value.Of(result.Passed))))
		}
	case "list_effects":
		for i := 0; subject.Domain != nil && i < len(subject.Domain.Describe().Effects); i++ {
			e := subject.Domain.Describe().Effects[i]
			items = append(items, value.Obj(value.Field("name", value.Str(e.Name)), value.Field("class", value.Str(string(e.Class))),
				value.Field("personOnly", value.Of(e.Access == domain.PersonOnly)), value.Field("inputs", value.Strings(e.InputNames()))))
		}
	}
	return value.List(items...), nil
}

func (v *version) outline() *value.Value {
	if v == nil {
		return nil
	}
	return value.Obj(value.Field("path", value.Str(v.Contract.File.Path)), value.Field("tools", value.Strings(v.Contract.Names())))
}
