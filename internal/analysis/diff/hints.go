package diff

import (
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// MCP's hints that are true where they are absent.
const (
	destructiveHint = "destructiveHint"
	openWorldHint   = "openWorldHint"
)

func (d *toolDiff) hints() {
	was, is := d.old.Annotations(), d.new.Annotations()
	// These say nothing of a tool that only reads, so becoming one is all that changed.
	var implied []string
	if claims(d.new, contract.ReadOnlyHint) && !claims(d.old, contract.ReadOnlyHint) {
		implied = []string{destructiveHint, "idempotentHint", contract.ConsequentialHint}
	}
	for _, name := range was.Merge(is).Without(implied...).Keys() {
		switch name {
		case "title":
			d.wording("title-changed", "the title", was.Get(name), is.Get(name))
		case destructiveHint:
			d.destructive()
		default:
			before, after := claims(d.old, name), claims(d.new, name)
			isWarning := name == contract.UntrustedHint || name == contract.ConsequentialHint
			if before != after {
				weakened := name == contract.ReadOnlyHint && after || isWarning && !after
				d.addHint(name, weakened, "%s changed from %t to %t", name, before, after)
			}
		}
	}
}

// claims reports what a hint says, or else its default.
func claims(t *contract.Tool, name string) bool {
	if t.Annotations().Get(name) == nil {
		return name == destructiveHint || name == openWorldHint
	}
	return t.Hint(name)
}

func (d *toolDiff) destructive() {
	before, after := claims(d.old, destructiveHint), claims(d.new, destructiveHint)
	// The hint means nothing on a read-only tool, and becoming one is a change of its own.
	matters := !d.new.Hint(contract.ReadOnlyHint)
	switch {
	case before != after:
		d.addHint(destructiveHint, matters && !after, "%s changed from %t to %t", destructiveHint, before, after)
	case d.old.Hint(destructiveHint) && !d.new.Hint(destructiveHint):
		// MCP takes a tool for destructive unless told otherwise. In WebMCP, only consequentialHint warns.
		weakened := matters && d.isWebMCP() && !d.new.Hint(contract.ConsequentialHint)
		d.addHint(destructiveHint, weakened, "%s was true, and is no longer given", destructiveHint)
	}
}

// isWebMCP reports whether the tool is a page's: by where it was read, or by a hint that MCP lacks.
func (d *toolDiff) isWebMCP() bool {
	hints := d.old.Annotations().Merge(d.new.Annotations())
	return d.after.Own || d.after.IsLive() || hints.Pick(contract.ConsequentialHint, contract.UntrustedHint).Len() > 0
}

func (d *toolDiff) addHint(name string, weakened bool, format string, args ...any) {
	c := d.add("hint-changed", Review, value.Str(name), d.new.Annotations().Get(name), format, args...)
	c.Wording = true
	if weakened {
		c.alsoKnownAs(c.Kind, c.From)
		c.Kind = "hint-weakened"
		c.Weakened = true
		c.Message += ", so agents will take less care"
	}
}
