package diff

import (
	"cmp"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
)

const (
	outputChanged   = "output-changed"
	outputUndecided = "output-undecided"
)

// outputs judges the output schema the other way round: every new result must keep the old one's promises.
func (d *toolDiff) outputs() {
	was, is := d.old.Node.Get("outputSchema").Or(nil), d.new.Node.Get("outputSchema").Or(nil)
	if value.Equal(was, is) {
		return
	}
	first := len(d.changes)
	switch {
	case was == nil || promisesNothing(was):
	case is == nil:
		d.add("output-removed", Breaking, rulesOf(schema.New(was)), nil, "the output schema is gone, so a result may be anything")
	default:
		d.brokenResults(withNulls(was), withNulls(is))
	}
	if len(d.changes) == first {
		d.add(outputChanged, Review, was, is, "the output schema changed, and keeps every promise that it made")
		return
	}
	whole := Digest(outputChanged, was, is)
	for i := first; i < len(d.changes); i++ {
		d.changes[i].alsoKnownAs(outputChanged, whole)
	}
}

// withNulls reads OpenAPI's "nullable" as its author means it, though no validator does.
func withNulls(output *value.Value) *schema.Schema {
	return schema.New(schema.New(output).Rewrite(func(node *value.Value) *value.Value {
		if !node.Get("nullable").IsTrue() || node.Get("type").Kind() != value.String || node.Get("type").Str() == "null" {
			return node
		}
		return node.Without("nullable").With("type", value.List(node.Get("type"), value.Str("null")))
	}))
}

func promisesNothing(output *value.Value) bool {
	return output.IsTrue() || value.Equal(rulesOf(schema.New(output)).Without("$schema"), value.EmptyObject)
}

func (d *toolDiff) brokenResults(was, is *schema.Schema) {
	oldRules, newRules := rulesOf(was), rulesOf(is)
	if value.Equal(oldRules, newRules) {
		return
	}
	if err := checkable("output schema", was, is); err != nil {
		d.add(outputUndecided, Unknown, oldRules, newRules, "%v", err).pos = is.Root.Pos()
		return
	}
	for _, b := range solve.BrokenResults(was, is) {
		d.addBrokenResult(b).pos = cmp.Or(b.Pos, is.Root.Pos())
	}
}

func (d *toolDiff) addBrokenResult(b solve.Break) *Change {
	if b.Witness == nil {
		return d.add(outputUndecided, Unknown, b.Asked, b.Held, undecided, subject("the output schema", b.Path), "a promise")
	}
	first := b.Violations[0]
	field := b.Path
	if first.Reason == schema.MissingKey {
		field = first.Path
	}
	switch {
	case b.Dropped && first.Reason != schema.MissingKey:
		return d.add("output-field-removed", Breaking, b.Asked, nil, "%s is now always null",
			cmp.Or(field.String(), "the result"))
	case b.Dropped:
		return d.add("output-field-removed", Breaking, b.Asked, nil, "the result no longer has the field %s", field)
	case first.Reason == schema.MissingKey:
		return d.add("output-field-optional", Breaking, b.Asked, b.Held, "the result may now lack %s", field)
	}
	return d.add("output-widened", Breaking, b.Asked, b.Held, "the result may now break the old promise that %s %s",
		cmp.Or(first.Path.String(), "it"), first.Message)
}
