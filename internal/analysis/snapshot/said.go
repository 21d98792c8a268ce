package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/spec/snapfile"
	"toolpact/internal/target/answer"
)

// saidIn returns what a step's outcome tells an agent.
func saidIn(step *runs.Step) *value.Value {
	said := value.EmptyObject
	if step.Tool != "" {
		said = said.With(snapfile.Result, step.Result)
	}
	if refusal := step.Error; refusal != nil {
		words := strings.TrimPrefix(refusal.Code+": ", runs.ToolError+": ") + refusal.Message
		if refusal.Recovery != "" && refusal.Recovery != answer.UsualRecovery {
			words += " (" + refusal.Recovery + ")"
		}
		said = said.With(snapfile.Refused, value.Str(words))
	} else if step.Tool != "" && step.Result == nil {
		said = said.With(snapfile.Result, value.Nil)
	}
	if blocks := furtherBlocks(step); blocks != nil {
		said = said.With(snapfile.Content, value.List(blocks...))
	}
	return said
}

// furtherBlocks returns those of an MCP reply that do not repeat its result. Of an image or a sound, the bytes are left out.
func furtherBlocks(step *runs.Step) (blocks []*value.Value) {
	for _, block := range step.Content.Items() {
		parsed, _ := value.ParseJSON(block.Get("text").Str())
		if said := parsed.Or(block.Get("text")); said == nil {
			blocks = append(blocks, block.Without("data"))
		} else if !value.Equal(said, step.Result) {
			blocks = append(blocks, said)
		}
	}
	return blocks
}

const (
	// siteMark stands for the site's host and port, which may be others on another day.
	siteMark = "<site>"
	// Text that ends in JSON is held as these two keys, so that a new field in it is no change.
	textKey, jsonKey = "$text", "$json"
	// Of a long list, the first and the last items are held, and the count of those between.
	firstItems, lastItems = 8, 2
)

func isCountOfRest(item *value.Value) bool {
	return strings.HasPrefix(item.Str(), "<and ") && strings.HasSuffix(item.Str(), " more>")
}

// tidier makes what a site said fit to be kept and compared.
type tidier struct {
	host    string
	secrets secret.Set
}

func (t tidier) tidy(v *value.Value) *value.Value {
	return rewritten(v, nil, func(_ value.Path, part *value.Value) *value.Value {
		switch {
		case part.Kind() == value.Array && part.Len() > firstItems+lastItems+1:
			items, between := part.Items(), value.Str(fmt.Sprintf("<and %d more>", part.Len()-firstItems-lastItems))
			return t.tidy(value.List(slices.Concat(items[:firstItems], []*value.Value{between}, items[len(items)-lastItems:])...))
		case part.Kind() == value.Object && slices.ContainsFunc(part.Keys(), func(key string) bool { return t.text(key) != key }):
			return t.tidy(part.Without(slices.DeleteFunc(part.Keys(), func(key string) bool { return t.text(key) == key })...))
		case part.Kind() == value.Number && value.Contains(t.secrets, part):
			return markFor(value.Number)
		case part.Kind() != value.String:
			return nil
		}
		if lead, parsed := trailingJSON(part.Str()); parsed != nil {
			return value.Obj(value.Field(textKey, value.Str(t.text(lead))), value.Field(jsonKey, t.tidy(parsed)))
		}
		return value.Str(t.text(part.Str()))
	})
}

func (t tidier) text(said string) string {
	if len(t.secrets) > 0 {
		said = slices.Concat(t.secrets.Encoded(said), t.secrets).ValueAs(value.Str(said), func(*value.Value) *value.Value { return value.Str(anyPart) }).Str()
	}
	if t.host != "" {
		said = strings.ReplaceAll(said, t.host, siteMark)
	}
	return said
}

// trailingJSON splits a text that ends in an object or a list. The value is nil for any other.
func trailingJSON(said string) (lead string, parsed *value.Value) {
	if start := strings.IndexAny(said, "{["); start >= 0 {
		if parsed, _ = value.ParseJSON(said[start:]); parsed.Kind() >= value.Array {
			return said[:start], parsed
		}
	}
	return said, nil
}

// secretsIn returns the texts that a result keeps under a secret's name, or that have a secret's shape.
func secretsIn(result *value.Value) (secrets secret.Set) {
	value.WalkScalars(result, func(path value.Path, scalar *value.Value) {
		if _, parsed := trailingJSON(scalar.Str()); parsed != nil {
			secrets = append(secrets, secretsIn(parsed)...)
		} else if isCode(scalar, path) && isNamedSecret(result, path) {
			secrets = secrets.Add(scalar)
		}
		secrets = append(secrets, secret.InText(scalar.Str())...)
	})
	return secrets
}

// isCode reports whether a value could be a secret at all. A number of tokens is a count.
func isCode(scalar *value.Value, path value.Path) bool {
	const shortest = 4
	isPIN := scalar.Kind() == value.Number && !strings.Contains(strings.ToLower(path.String()), "token")
	return (scalar.Kind() == value.String || isPIN) && len(scalar.Text()) >= shortest
}

// isNamedSecret looks at a value's own key, past any index. For one called "value" it looks at the list's key and at its sibling "name".
func isNamedSecret(result *value.Value, path value.Path) bool {
	keys := slices.DeleteFunc(slices.Clone(path), isIndex)
	if len(keys) == 0 {
		return false
	} else if own := keys[len(keys)-1]; own != "value" && own != "key" {
		return secret.IsName(own)
	}
	record := result.At(path[:len(path)-1]...)
	return len(keys) > 1 && secret.IsName(keys[len(keys)-2]) || secret.IsName(record.Get("name").Str()) ||
		path[len(path)-1] == "value" && secret.IsName(record.Get("key").Str())
}

func isIndex(token string) bool { return token != "" && strings.Trim(token, "0123456789") == "" }
