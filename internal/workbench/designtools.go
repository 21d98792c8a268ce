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

// designCall answers one of the workbench's own tools.
func (w *Workbench) designCall(tool string, args *value.Value) runs.Step {
	checked, _ := ownTools().Replay(domain.World{}, []runs.Step{{Tool: tool, Args: args}}, nil) // its schemas are sound
	e := checked.Ledger[0]
	if e.Error == nil {
		e.Result, e.Error = w.answer(tool, e.Args)
	}
	return e.Step
}

func (w *Workbench) answer(tool string, args *value.Value) (*value.Value, *domain.Refusal) {
	d, err := w.editable()
	if err != nil {
		return nil, domain.Refuse("UNUSABLE_FILES", "Ask the person to mend the file.", "%v", err)
	}
	subject := d.open
	if args.Get("contract").Str() == "other" || tool == "compare_contracts" {
		if d.other() == nil || d.other().version == nil {
			return nil, domain.Refuse(domain.NotFound, "Ask the person to choose one under Compare.", "no other version is loaded")
		}
		subject = d.other().version
	}
	switch tool {
	case "stage_tool":
		return w.stage(aTool, args)
	case "stage_case":
		return w.stage(aCase, args)
	case "withdraw_edit":
		return w.withdraw(args.Get("editId").Str())
	case "list_edits":
		return w.edits.list(), nil
	case "list_contracts":
		listed := value.Obj(value.Field("open", d.open.outline()))
		if other := d.other(); other != nil && other.version != nil {
			listed = listed.With("other", other.outline())
		}
		return listed, nil
	case "compare_contracts":
		return value.From(d.other().diff).With("scores", value.From(d.other().scores).Pick("verdict", "reason", "causes", "recordAgain")), nil
	}
	return subject.read(tool, args)
}

// read answers the tools that look at one version.
func (v *version) read(tool string, args *value.Value) (*value.Value, *domain.Refusal) {
	var items []*value.Value
	switch tool {
	case "read_contract_tool":
		if t := v.Contract.Tool(args.Get("tool").Str()); t != nil {
			return t.Node, nil
		}
		return nil, domain.Missing("tool", args.Get("tool").Str(), v.Contract.Names())
	case "lint_contract":
		loud := map[string][]*value.Value{}
		for i := range v.lint.Findings {
			if f := &v.lint.Findings[i]; f.Loud() {
				loud[f.Tool] = append(loud[f.Tool], value.From(f).Pick("severity", "message", "rule", "line"))
			}
		}
		return value.From(v.lint.Counts).With("findings", value.From(loud)), nil
	case "read_case":
		c, err := v.Case(args.Get("id").Str())
		if err != nil {
			return nil, domain.Refuse(domain.NotFound, "Call list_cases for the ids.", "%v", err)
		}
		return c.Node, nil
	case "list_cases":
		for _, c := range v.Cases {
			items = append(items, fields("id", c.ID).Merge(fields("prompt", c.Prompt)).With("scriptPasses", value.Of(v.scripts()[c.ID].Passed)))
		}
	case "list_effects":
		if v.Domain == nil {
			break
		}
		for _, e := range v.Domain.Describe().Effects {
			items = append(items, value.Obj(value.Field("name", value.Str(e.Name)), value.Field("class", value.Str(string(e.Class))),
				value.Field("personOnly", value.Of(e.Access == domain.PersonOnly)), value.Field("inputs", value.Strings(e.InputNames()))))
		}
	}
	return value.List(items...), nil
}

func (v *version) outline() *value.Value {
	return fields("path", v.Contract.File.Path).With("tools", value.Strings(v.Contract.Names()))
}
