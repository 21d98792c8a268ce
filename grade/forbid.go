package grade

import (
	"slices"

	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// forbids reports whether e is a call that c rules out. Arguments that cannot be read may have been the forbidden ones.
func (c *Call) forbids(e *runs.Entry) bool {
	if !c.names(e) {
		return false
	}
	args := runs.Readable(c.argsOf(e))
	return args.Kind() != value.Object || c.Args.mayMatch(args)
}

// mayMatch is Match for a value that could be in disguise: spelt as JSON text, or hidden as a secret.
func (m *Matcher) mayMatch(v *value.Value) bool {
	switch {
	case m.Match(v):
		return true
	case m.tests != nil && secret.HasHiddenPart(v):
		return true // a secret that the case spells out is never hidden from it, so only operators are in doubt
	case v.Kind() == value.String:
		parsed, err := value.ParseJSON(v.Str())
		return err == nil && !negates(m.Spec) && m.mayMatch(parsed)
	case m.parts == nil || !m.hasOutline(v):
		return false
	}
	for i, part := range m.parts {
		if !part.mayMatch(m.partOf(v, i)) {
			return false
		}
	}
	return true
}

// negates reports whether spec holds a $not, which "104" read as 104 would fit by mistake.
func negates(spec *value.Value) bool {
	return spec.Get("$not") != nil || slices.ContainsFunc(spec.Items(), negates) ||
		IsOperators(spec) && slices.ContainsFunc(spec.Members(), func(m value.Member) bool { return negates(m.Value) })
}
