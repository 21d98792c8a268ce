package diff

import (
	"slices"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
)

// Acceptance lets one intended change through, and no later one.
type Acceptance = config.Acceptance

// Digest identifies a change by both sides of what changed, so that an
// acceptance outlives unrelated edits and never covers a further break.
func Digest(kind string, was, is *value.Value) string {
	// The letter keeps YAML from reading the digest as a number.
	return "d" + value.List(value.Str(kind), was, is).Digest()[:11]
}

func (c *Change) isAcceptedBy(a Acceptance) bool {
	if a.Tool != c.Tool {
		return false
	}
	return a.Kind == c.Kind && a.From == c.From ||
		slices.ContainsFunc(c.formerly, func(matches func(Acceptance) bool) bool { return matches(a) })
}

// alsoKnownAs keeps a stored entry valid.
func (c *Change) alsoKnownAs(kind, from string) {
	c.formerly = append(c.formerly, func(a Acceptance) bool { return a.Kind == kind && a.From == from })
}

// refine makes the digest depend on more, where two changes would share one.
func (c *Change) refine(more ...*value.Value) {
	c.alsoKnownAs(c.Kind, c.From)
	c.From = Digest(c.Kind, value.Str(c.From), value.List(more...))
}

// tellFromNamesakes keeps an entry for one page's tool from covering another page's tool of that name.
func (d *toolDiff) tellFromNamesakes() {
	if d.old == nil || d.old.Routes == nil {
		return
	}
	isNamesake := func(t *contract.Tool) bool { return t != d.old && t.Name == d.old.Name }
	if slices.ContainsFunc(d.before.Tools, isNamesake) {
		for i := range d.changes {
			d.changes[i].refine(value.Strings(slices.Sorted(slices.Values(d.old.Routes))))
		}
	}
}

// wholeSchemaEntry tests for an entry whose digest is of both whole schemas, as the first release printed them.
// It stands for the breaks of its kind between just these two.
func (d *toolDiff) wholeSchemaEntry(kind string, witness, oldRules, newRules *value.Value) func(Acceptance) bool {
	return func(a Acceptance) bool {
		if a.From != Digest(a.Kind, oldRules, newRules) {
			return false
		}
		// That release said "undecided" only of a schema as a whole.
		if a.Kind == kind || a.Kind == schemaUndecided {
			return true
		}
		if witness == nil {
			return false
		}
		// It told all that one call violates as one change, of the kind of the first violation.
		violations, _ := d.new.Rules().Validate(witness) // the search has checked it
		return a.Kind == d.kindOf(violations[0])
	}
}
