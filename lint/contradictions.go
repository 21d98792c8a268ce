package lint

import (
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// judged returns what judge says of n. A node with no references is judged on
// its own, which compiles less and lets equal nodes share the answer.
func judged(p *Pass, t *Tool, n *schema.Node, judge func(s *schema.Schema, node *value.Value) string) string {
	if schema.HasRef(n.Value) {
		if t.Schema.Usable() != nil {
			return "" // other rules say why
		}
		return judge(t.Schema, n.Value)
	}
	alone := n.Without("description", "title").With("$schema", t.Schema.Root.Get("$schema"))
	key := p.rule.ID + alone.String()
	verdict, known := p.run.verdicts.Load(key)
	if !known {
		verdict = ""
		if s := schema.New(alone); s.Usable() == nil {
			verdict = judge(s, alone)
		}
		p.run.verdicts.Store(key, verdict)
	}
	return verdict.(string)
}

var ranges = [][2]string{{"minimum", "maximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"}}

// mayContradict picks the nodes that are worth a search.
func mayContradict(n *schema.Node) bool {
	bounds := 0
	for _, m := range n.Members() {
		switch m.Key {
		case "allOf", "not", "oneOf":
			return true
		case "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "const", "pattern", "$ref":
			bounds += 2
		case "minimum", "maximum":
			bounds++
			if !m.Value.IsInteger() {
				bounds++
			}
		case "minLength", "maxLength":
			bounds++
		}
	}
	return bounds > 2 || n.Get("const") != nil && n.Pick("type", "enum").Len() > 0 && !n.Get("const").HasType(n.Get("type").Str())
}

var schemaContradiction = &Rule{
	ID: "schema-contradiction", Severity: Error, Source: jsonSchemaSpec, OnOutput: true,
	Summary: "No value can pass a schema.",
	Reason:  "Every call that uses the parameter is refused.",
	Bad:     withParam("limit: {type: integer, minimum: 99, maximum: 50}"), Good: withParam("limit: {type: integer, minimum: 1, maximum: 50}"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		for _, m := range n.Members() {
			if m.Key == "enum" && m.Value.Kind() == value.Array && m.Value.Len() == 0 {
				p.Report(m.Value.Pos(), "%s: the enum is empty, so no value can pass; list the values", subject(n))
				return
			}
			for _, r := range ranges {
				if m.Key == r[0] && m.Value.Kind() == value.Number && n.Get(r[1]).Kind() == value.Number && m.Value.Float() > n.Get(r[1]).Float() {
					p.Report(m.Value.Pos(), "%s: %s %s is above %s %s, so no value can pass; mend one of them", subject(n), r[0], m.Value, r[1], n.Get(r[1]))
					return
				}
			}
		}
		// {"not": {}} is how generators spell "never" on purpose.
		if !mayContradict(n) || n.Get("not").Kind() == value.Object && n.Get("not").Len() == 0 {
			return
		}
		if message := judged(p, t, n, func(s *schema.Schema, node *value.Value) string {
			if _, answer := solve.Example(s, node); answer == solve.None {
				return "no value can meet all of these keywords at once; mend or remove one"
			}
			return ""
		}); message != "" {
			p.Report(n.Pos(), "%s: %s", subject(n), message)
		}
	},
}

// refusal says why node refuses v, or "".
func refusal(s *schema.Schema, node, v *value.Value) string {
	violations, _ := s.ValidatePart(node, v) // what cannot be checked is not certain
	if len(violations) == 0 {
		return ""
	} else if len(violations[0].Path) == 0 {
		return "it " + violations[0].Message
	}
	return violations[0].String()
}

var enumUnreachable = &Rule{
	ID: "enum-unreachable", Severity: Error, Source: jsonSchemaSpec, OnOutput: true,
	Summary: "An enum lists a value that the rest of its schema refuses.",
	Reason:  "The agent is offered a value that can never pass.",
	Bad:     withParam("floor: {type: integer, enum: ['1', '2']}"), Good: withParam("floor: {type: integer, enum: [1, 2]}"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		enum := n.Get("enum")
		if enum.Len() == 0 {
			return
		}
		plain := !slices.ContainsFunc(n.Members(), func(m value.Member) bool {
			return m.Key != "type" && m.Key != "enum" && t.Schema.Asserts(n.Value, m.Key)
		})
		if plain && !slices.ContainsFunc(enum.Items(), func(v *value.Value) bool { return n.Get("type") != nil && !v.HasType(n.Get("type").Str()) }) {
			return
		}
		if message := judged(p, t, n, func(s *schema.Schema, node *value.Value) string {
			if !schema.HasRef(node) { // spares scanning the enum for each of its own values
				s = schema.New(node.Without("enum"))
				node = s.Root
			}
			for _, v := range enum.Items() {
				if why := refusal(s, node, v); why != "" && (v.IsSet() || !n.Get("nullable").IsTrue()) {
					return "the enum's value " + text.Brief(v) + " can never pass: " + why
				}
			}
			return ""
		}); message != "" {
			p.Report(enum.Pos(), "%s: %s", subject(n), message)
		}
	},
}

var defaultInvalid = &Rule{
	ID: "default-invalid", Severity: Warning, Source: jsonSchemaSpec,
	Summary: "A default does not fit its own schema.",
	Reason:  "Agents copy defaults into their calls. A default of null, which generators write for \"none\", is let be.",
	Bad:     withParam("limit: {type: integer, maximum: 50, default: 500}"), Good: withParam("limit: {type: integer, maximum: 50, default: 20}"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		fallback := n.Get("default")
		if !fallback.IsSet() {
			return
		}
		if why := judged(p, t, n, func(s *schema.Schema, node *value.Value) string { return refusal(s, node, fallback) }); why != "" {
			p.Report(fallback.Pos(), "%s: the default does not fit its own schema: %s", subject(n), why)
		}
	},
}

var requiredUndeclared = &Rule{
	ID: "required-undeclared", Severity: Error, Source: jsonSchemaSpec, OnOutput: true,
	Summary: "`required` names a parameter that the schema does not declare.",
	Reason:  "The agent must pass something that it is told nothing about. If the object is closed, no call can pass.",
	Bad:     withParam("limit: {type: integer}\n  required: [limt]"), Good: withParam("limit: {type: integer}\n  required: [limit]"),
	Schema: func(p *Pass, t *Tool, n *schema.Node) {
		for _, name := range n.Get("required").Items() {
			if name.Kind() != value.String || n.Get("properties").Get(name.Str()) != nil {
				continue
			}
			owner := n
			for owner.InPlace() {
				owner = owner.Parent
			}
			declared := t.Schema.Properties(owner.Value)
			isMap := schema.TakesUnlisted([]*value.Value{owner.Value}, name.Str())
			// A definition may be only a part of the object that uses it.
			isPart := (owner.Keyword == "$defs" || owner.Keyword == "definitions") && declared == nil
			if declared.Get(name.Str()) == nil && !isMap && !isPart {
				p.Report(name.Pos(), "%s requires %s, which is not among its properties; declare it, or %s", subject(n), name, correction(name.Str(), declared.Keys()))
			}
		}
	},
}

func correction(name string, declared []string) string {
	if closest := text.Closest(name, declared); closest != "" {
		return `write "` + closest + `"`
	}
	return "remove it"
}
