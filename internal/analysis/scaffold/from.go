package scaffold

import (
	"errors"
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

const draftNote = `# A draft, with one effect for each tool. Each write only notes its call in
# state.calls. Give the page its real state, and each effect its real steps.
`

// From returns a project for tools that a user already has: a copy of them, a
// draft domain with one effect a tool, and a first case.
func From(c *contract.Contract) (Files, error) {
	var tools []*value.Value
	var effects []value.Member
	var first *value.Value
	for _, t := range c.Tools {
		if t.Name == "" || c.Tool(t.Name) != t {
			return nil, c.File.Problem(t.Node.Pos(), "every tool needs a name of its own; toolpact lint lists what to mend")
		}
		tools, effects = append(tools, t.Declaration().With("routes", t.Node.Get("routes"))), append(effects, value.Field(t.Name, draftEffect(t)))
		if first == nil {
			first = firstCase(t)
		}
	}
	if first == nil {
		return nil, errors.New(c.File.Path + ": no tool has a schema that a call can pass; toolpact lint lists what to mend")
	}
	document := func(format, note string, members ...value.Member) string {
		return modeline("../../", format) + note + source.YAML(value.Obj(append([]value.Member{value.Field("toolpact", value.Int(source.FormatVersion))}, members...)...), "")
	}
	files := newProject("site", "contracts/site/v1.yaml", "evals/site")
	files["contracts/site/v1.yaml"] = document("contract", "", value.Field("domain", value.Str("domain.yaml")), value.Field("tools", value.List(tools...)))
	files["contracts/site/domain.yaml"] = document("domain", draftNote, value.Field("state", value.MustParse(`{"calls":[]}`)), value.Field("effects", value.Obj(effects...)))
	files["evals/site/cases.yaml"] = document("cases", "", value.Field("cases", value.List(first)))
	return files, nil
}

func draftEffect(t *contract.Tool) *value.Value {
	var inputs []value.Member
	for _, param := range t.Params().Members() {
		input := param.Value.Pick("type", "enum")
		if !slices.Contains(schema.Types, input.Get("type").Str()) {
			input = input.Without("type")
		}
		if input.Get("enum").Len() == 0 {
			input = input.Without("enum")
		}
		optional := !slices.Contains(t.Schema.Root.Get("required").Texts(), param.Key)
		switch {
		case input.Len() == 1 && input.Get("type") != nil && optional:
			input = value.Str("optional " + input.Get("type").Str())
		case input.Len() == 1 && input.Get("type") != nil:
			input = input.Get("type")
		case optional:
			input = input.With("optional", value.True)
		}
		inputs = append(inputs, value.Field(param.Key, input))
	}
	effect := value.Obj(value.Field("inputs", value.Obj(inputs...)))
	if t.Hint(contract.UntrustedHint) {
		effect = effect.With("untrusted", value.True)
	}
	if !t.Hint(contract.ReadOnlyHint) {
		call := value.Obj(value.Field("effect", value.Str(t.Name)), value.Field("input", value.Str("${input}")))
		effect = effect.With("steps", value.List(value.EmptyObject.Set(value.Path{"append", "state.calls"}, call)))
	}
	result := value.MustParse(`{"ok":true}`)
	if t.Output != nil && t.Output.Usable() == nil {
		if example, answer := solve.Example(t.Output, t.Output.Root); answer == solve.Found {
			result = example
		}
	}
	return effect.With("result", result)
}

func firstCase(t *contract.Tool) *value.Value {
	args, answer := solve.ExampleCall(t.Schema)
	if answer != solve.Found || t.Schema.Usable() != nil {
		return nil
	}
	call := value.Obj(value.Field("effect", value.Str(t.Name)), value.Field("args", args.Pick(t.Params().Keys()...)))
	return value.Obj(value.Field("id", value.Str("first")), value.Field("prompt", value.Str("Write here what a visitor would ask for: "+text.Clip(t.Description, 80))),
		value.Field("expect", value.Obj(value.Field("calls", value.List(call)))))
}
