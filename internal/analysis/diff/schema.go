package diff

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
)

func (d *toolDiff) schemas() {
	was, is := d.old.Schema, d.new.Schema
	if value.Equal(was.Root, is.Root) {
		return
	}
	first := len(d.changes)
	oldRules, newRules := rulesOf(was), rulesOf(is)
	if !value.Equal(oldRules, newRules) {
		d.acceptance(oldRules, newRules)
	}
	w := outlineWalk{toolDiff: d, seen: map[visit]bool{}, gone: map[value.Member]bool{}, refusals: d.changes[first:]}
	w.compare(nil, []*value.Value{was.Root}, []*value.Value{is.Root})
	if len(w.refusals) == 0 && !w.explained && !value.Equal(oldRules, newRules) {
		d.add("schema-compatible", Safe, oldRules, newRules, "the schema changed, and still accepts every call that it did").pos = is.Root.Pos()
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

// acceptance decides whether the new schema accepts every call that the old one did.
func (d *toolDiff) acceptance(oldRules, newRules *value.Value) {
	// Fresh copies, so that thousands of compiled schemas do not stay in memory.
	was, is := schema.New(d.old.Schema.Root), schema.New(d.new.Schema.Root)
	unknown := func(format string, args ...any) {
		d.add("schema-undecided", Unknown, oldRules, newRules, format, args...).pos = is.Root.Pos()
	}
	if err := is.Usable(); err != nil {
		unknown("the new schema cannot be checked: %v", err)
		return
	} else if err := was.Usable(); err != nil {
		unknown("the old schema cannot be checked: %v", err)
		return
	}
	calls, complete := solve.Counterexamples(was, is)
	var told []string
	for _, call := range calls {
		violations, _ := is.Validate(call) // the search has checked it
		violations = slices.DeleteFunc(violations, func(v schema.Violation) bool { return slices.Contains(told, v.String()) })
		if len(violations) == 0 {
			continue
		}
		for _, v := range violations {
			told = append(told, v.String())
		}
		kind, first := "schema-narrowed", violations[0]
		if strings.HasPrefix(first.Message, "is required") {
			kind = "param-required"
		} else if first.Message == "is not a known parameter" {
			kind = "object-closed"
			if d.old.SchemaAt(first.Path) != nil {
				kind = "param-removed"
			}
		}
		c := d.add(kind, Breaking, oldRules, newRules, "now %s", schema.Explain(violations))
		c.Witness, c.pos = call, cmp.Or(d.new.SchemaAt(first.Path).Pos(), is.Root.Pos())
	}
	if calls == nil && !complete {
		unknown("the schema changed in a way that could be shown neither to break a call nor to be safe; review it, and accept it if it is")
	}
}
