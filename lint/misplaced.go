package lint

import (
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// strayParams returns the keys of a schema's root that are parameters, where it has no "properties" to hold them.
func strayParams(root *value.Value) []value.Member {
	if root.Get("properties") != nil {
		return nil
	}
	stray := slices.DeleteFunc(slices.Clone(root.Members()), func(m value.Member) bool { return !isUnknownKeyword(m) })
	isSlip := len(stray) > 0 && text.Closest(stray[0].Key, []string{"type", "properties"}) != ""
	if isSlip || root.Get("type").Kind() == value.String && !slices.ContainsFunc(stray, func(m value.Member) bool { return m.Value.Get("type") != nil }) {
		return nil
	}
	return stray
}

// isParamNamedProperties reports whether a root's "properties" is itself the schema of one parameter, among others that stand beside it.
func isParamNamedProperties(root *value.Value) bool {
	return root.Get("type").Kind() != value.String && root.At("properties", "type").Kind() == value.String &&
		!slices.ContainsFunc(root.Get("properties").Members(), func(m value.Member) bool { return !schema.IsKeyword(m.Key) })
}

func isShapeless(root *value.Value) bool {
	return len(strayParams(root)) > 0 || isParamNamedProperties(root)
}

var propertiesMissing = &Rule{
	ID: "properties-missing", Severity: Error, Source: jsonSchemaSpec,
	Summary: "The parameters stand at the root of the input schema, and not under `properties`.",
	Reason:  "They are read as unknown keywords, so the agent sees a tool that takes nothing.",
	Bad:     "name: list_orders\ninputSchema: {status: {type: string}}", Good: withParam("status: {type: string}"),
	Tool: func(p *Pass, t *Tool) {
		if root := t.Schema.Root; t.isShapeless {
			names := root.Keys()
			if stray := strayParams(root); stray != nil {
				names = value.Obj(stray...).Keys()
			}
			p.Report(root.KeyPos(names[0]), `the input schema has no "properties" around its parameters (%s); write {"type": "object", "properties": {…}}`, text.List(names))
		}
	},
}

var keywordOutside = &Rule{
	ID: "keyword-outside", Severity: Warning, Source: jsonSchemaSpec, Habit: "keyword-outside",
	Summary: "`required`, `properties` or `additionalProperties` stands beside the input schema, and not in it.",
	Reason:  "Nothing reads it there.",
	Bad:     withParam("limit: {type: integer}\nrequired: [limit]"), Good: withParam("limit: {type: integer}\n  required: [limit]"),
	Tool: func(p *Pass, t *Tool) {
		for _, key := range []string{"required", "properties", "additionalProperties"} {
			outside := t.Node.Get(key).Or(t.Node.At(contract.DroppedKey, key))
			if !t.isShapeless && (outside.Len() > 0 || outside.IsFalse()) && !value.Equal(outside, t.Schema.Root.Get(key)) {
				p.Report(outside.Pos(), "%q stands outside the input schema, where nothing reads it; move it in", key)
			}
		}
	},
}
