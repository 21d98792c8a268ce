package scaffold

import (
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

const draftNote = `# A draft, with each tool's inputs and nothing of what it does. It is not in use. Give the page its state, and
# each effect its steps and result; then add "domain: domain.yaml" to the contract.
`

func draftPath(id string) string { return "contracts/" + id + "/domain.yaml" }

func (f Files) addDraft(id string, c *contract.Contract) {
	effects := value.EmptyObject
	for _, t := range c.Tools {
		effects = effects.With(t.Name, draftEffect(t))
	}
	f[draftPath(id)] = modeline("../../", "domain") + draftNote + document(value.Field("state", value.EmptyObject), value.Field("effects", effects))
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
		optional := !slices.Contains(t.Rules().Root.Get("required").Texts(), param.Key)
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
	return effect
}
