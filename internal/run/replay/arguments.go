package replay

import (
	"slices"
	"strconv"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
	"toolpact/internal/run/secret"
)

// Readable returns arguments that came as JSON text, once or twice over, as the
// object that they spell. The call is refused all the same, but a case can then see what was tried.
func Readable(args *value.Value) *value.Value {
	for inner := args; inner.Kind() == value.String; {
		inner, _ = value.ParseJSON(inner.Str())
		if inner.Kind() == value.Object {
			return inner
		}
	}
	return args
}

// undeclared returns the arguments that the tool's schema lets through without listing them.
func (t *boundTool) undeclared(args *value.Value) []value.Path {
	isPlain := func(m value.Member) bool { return t.params.Get(m.Key) != nil && m.Value.Kind() < value.Array }
	for _, m := range args.Members() {
		if !isPlain(m) {
			return undeclaredIn(t.Schema, []*value.Value{t.Schema.Root}, args, nil)
		}
	}
	return nil
}

func undeclaredIn(s *schema.Schema, nodes []*value.Value, v *value.Value, path value.Path) (found []value.Path) {
	if v.Kind() < value.Array || nodes == nil {
		return nil
	}
	facets := s.Facets(nodes...)
	for i, item := range v.Items() {
		token := strconv.Itoa(i)
		found = append(found, undeclaredIn(s, schema.Below(facets, v, token), item, path.To(token))...)
	}
	listed := schema.PropertiesOf(facets)
	// An inner object that lists nothing is a free-form record.
	isRecord := listed == nil || listed.Len() == 0 && path != nil || slices.ContainsFunc(facets, func(facet *value.Value) bool {
		return facet.Get("additionalProperties").Or(facet.Get("unevaluatedProperties")) != nil
	})
	for _, m := range v.Members() {
		if inner := schema.Below(facets, v, m.Key); inner != nil {
			found = append(found, undeclaredIn(s, inner, m.Value, path.To(m.Key))...)
		} else if !isRecord && !schema.TakesUnlisted(facets, m.Key) {
			found = append(found, path.To(m.Key))
		}
	}
	return found
}

// SecretPaths returns the places in a call's readable arguments that hold secrets.
func (x *Executor) SecretPaths(step Step) []value.Path {
	t, args := x.tools[step.Tool], Readable(step.Args)
	switch {
	case t == nil || !t.secrets:
		return nil
	case args.Kind() == value.String:
		return []value.Path{nil} // nothing says which part of such text is the secret
	}
	return secret.Paths(t.Schema, args)
}

// withoutHidden drops the violations that only the hiding of a secret brought
// about. Where the recorded call was refused as invalid, that refusal stands.
func withoutHidden(violations []schema.Violation, e *Entry) []schema.Violation {
	hidden := slices.ContainsFunc(violations, func(v schema.Violation) bool { return secret.IsHidden(e.Args.At(v.Path...)) })
	if !hidden || e.Code() == domain.InvalidInput {
		return violations
	}
	return slices.DeleteFunc(violations, func(v schema.Violation) bool { return secret.IsHidden(e.Args.At(v.Path...)) })
}
