package executor

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

func notAnObject(args *value.Value) *domain.Refusal {
	return domain.Invalid("the input must be a JSON object, not %s", text.Brief(args))
}

// checkInput returns a *domain.Refusal for arguments that do not fit. Any other error says that they could not be checked.
func (s *Session) checkInput(e *runs.Entry, declared []*contract.Tool) error {
	if declared == nil {
		return nil
	} else if e.Args.Kind() != value.Object {
		return notAnObject(e.Args)
	}
	for _, t := range declared {
		if s.live && t.TakesSecrets() {
			s.Secretive[t.Name] = t
		}
		if s.Unchecked {
			continue
		}
		violations, err := t.Rules().ValidateCall(e.Args)
		if err != nil {
			return s.uncheckable(t, "calls", t.SchemaKey, err)
		}
		if violations = withoutHidden(violations, e); len(violations) > 0 {
			return domain.Invalid("%s", schema.Explain(violations))
		}
	}
	e.Undeclared = undeclared(declared[len(declared)-1], e.Args)
	return nil
}

// checkOutput fails a call whose result breaks an output schema. What it changed stays changed.
func (s *Session) checkOutput(e *runs.Entry, declared []*contract.Tool) error {
	for _, t := range declared {
		if t.Output == nil || e.Result == nil || e.Pending {
			continue
		}
		violations, err := t.Output.Validate(e.Result)
		if err != nil {
			return s.uncheckable(t, "results", "outputSchema", err)
		}
		if violations != nil {
			problem := strings.ReplaceAll(schema.Explain(violations), "the input ", "the result ")
			return refuse(e, domain.Refuse(runs.InvalidOutput, "Tell the person that the page is at fault.", "the result breaks the output schema: %s", problem))
		}
	}
	return nil
}

func (s *Session) uncheckable(t *contract.Tool, what, key string, err error) error {
	c := s.executor.Contract
	if c == nil || c.Tool(t.Name) != t {
		return fmt.Errorf("%s of %s cannot be checked against the site's own schema: %w", what, t.Name, err)
	}
	pos := t.Node.Get(key).Pos()
	if fault, ok := errors.AsType[*schema.Fault](err); ok {
		pos = fault.Pos
	}
	return c.File.Problem(pos, "%s of %s cannot be checked: %v", what, t.Name, err)
}

// undeclared returns the arguments that a tool's schema lets through without listing them.
func undeclared(t *contract.Tool, args *value.Value) []value.Path {
	listed := t.Schema.Root.Get("properties")
	for _, m := range args.Members() {
		if listed.Get(m.Key) == nil || m.Value.Kind() >= value.Array {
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

// withoutHidden drops the violations that only the hiding of a secret brought
// about. Where the recorded call was refused as invalid, that refusal stands.
func withoutHidden(violations []schema.Violation, e *runs.Entry) []schema.Violation {
	hidden := slices.ContainsFunc(violations, func(v schema.Violation) bool { return secret.IsHidden(e.Args.At(v.Path...)) })
	if !hidden || e.Code() == domain.InvalidInput {
		return violations
	}
	return slices.DeleteFunc(violations, func(v schema.Violation) bool { return secret.IsHidden(e.Args.At(v.Path...)) })
}
