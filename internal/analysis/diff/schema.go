package diff

import (
	"cmp"
	"fmt"
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
)

// The kinds of change to an input schema that fail.
const (
	schemaNarrowed  = "schema-narrowed"
	paramRequired   = "param-required"
	paramRemoved    = "param-removed"
	objectClosed    = "object-closed"
	schemaUndecided = "schema-undecided"
)

func (d *toolDiff) schemas() {
	was, is := d.old.Schema, d.new.Schema
	if value.Equal(was.Root, is.Root) {
		return
	}
	w := outlineWalk{toolDiff: d, seen: map[visit]bool{}, gone: map[value.Member]bool{}, refusedKeys: map[string]bool{}}
	oldRules, newRules := rulesOf(was), rulesOf(is)
	rulesChanged := !value.Equal(oldRules, newRules)
	if rulesChanged {
		first := len(d.changes)
		w.noteRefusals(d.brokenCalls(oldRules, newRules))
		w.refuses = len(d.changes) > first
	}
	w.compare(nil, []*value.Value{was.Root}, []*value.Value{is.Root})
	if rulesChanged && !w.refuses && !w.explained {
		c := d.add("schema-compatible", Safe, oldRules, newRules, "the schema changed, and still accepts every call that it did")
		c.pos = is.Root.Pos()
	}
}

// rulesOf returns a schema without the keywords that only describe.
func rulesOf(s *schema.Schema) *value.Value {
	return s.Rewrite(func(node *value.Value) *value.Value {
		// A note of the wrong type makes the whole schema invalid.
		return node.Without(slices.DeleteFunc(node.Keys(), func(key string) bool {
			kind, isNote := noteKinds[key]
			return key != "default" && (!isNote || node.Get(key).Kind() != kind)
		})...)
	})
}

var noteKinds = map[string]value.Kind{
	"description": value.String, "title": value.String, "$comment": value.String, "examples": value.Array, "deprecated": value.Bool,
}

// brokenCalls adds a change for each rule of the new schema that refuses a call of the old one, or may.
// It returns what the witnesses violate.
func (d *toolDiff) brokenCalls(oldRules, newRules *value.Value) (violations []schema.Violation) {
	was, is := d.enforced()
	if err := checkable("schema", was, is); err != nil {
		d.add(schemaUndecided, Unknown, oldRules, newRules, "%v", err).pos = is.Root.Pos()
		return nil
	}
	for _, b := range solve.BrokenCalls(was, is) {
		var c *Change
		if b.Witness == nil {
			c = d.add(schemaUndecided, Unknown, b.Held, b.Asked, undecided, subject("the schema", b.Path), "a call")
			c.pos = cmp.Or(b.Pos, is.Root.Pos())
		} else {
			first := b.Violations[0]
			c = d.add(d.kindOf(first), Breaking, b.Held, b.Asked, "now %s", schema.Explain(b.Violations))
			c.Witness = b.Witness
			c.pos = cmp.Or(d.new.SchemaAt(first.Path).Pos(), b.Pos, is.Root.Pos())
		}
		c.formerly = append(c.formerly, d.wholeSchemaEntry(c.Kind, b.Witness, oldRules, newRules))
		violations = append(violations, b.Violations...)
	}
	return violations
}

const undecided = "%s changed in a way that could be shown neither to break %s nor to be safe; review it, and accept it if it is"

func subject(whole string, path value.Path) string {
	if len(path) == 0 {
		return whole
	}
	return whole + " of " + path.String()
}

func checkable(what string, was, is *schema.Schema) error {
	if err := is.Usable(); err != nil {
		return fmt.Errorf("the new %s cannot be checked: %w", what, err)
	}
	if err := was.Usable(); err != nil {
		return fmt.Errorf("the old %s cannot be checked: %w", what, err)
	}
	return nil
}

func (d *toolDiff) kindOf(v schema.Violation) string {
	switch {
	case v.Reason == schema.MissingKey:
		return paramRequired
	case v.Reason != schema.UnknownKey:
		return schemaNarrowed
	case d.old.SchemaAt(v.Path) != nil:
		return paramRemoved
	}
	return objectClosed
}
