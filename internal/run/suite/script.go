package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
	"toolpact/internal/run/replay"
	"toolpact/internal/spec/cases"
)

// Script returns the case's reference run as calls of the contract's tools. A
// step's Error is the one that it is meant to fail with.
func (c *Case) Script() ([]replay.Step, error) { return c.script() }

// SetupSteps is Script for the steps before the agent starts.
func (c *Case) SetupSteps() ([]replay.Step, error) { return c.resolve(c.Setup) }

func (c *Case) writeScript() ([]replay.Step, error) {
	if c.Case.Script != nil {
		return c.resolve(c.Case.Script)
	}
	var steps []replay.Step
	for _, leaf := range c.Expect.Calls.Leaves {
		if !leaf.Required {
			continue
		}
		step, err := c.stepFor(leaf.Call)
		if err != nil {
			return nil, c.File.Problem(leaf.Node.Pos(), "%s: no script can be made for this call: %v; give the case a script", c.ID, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (c *Case) resolve(written []cases.Step) (steps []replay.Step, err error) {
	problems := c.File.Problems()
	for _, w := range written {
		step, err := c.callFor(w)
		if err != nil {
			problems.Add(w.Node.Pos(), "%s: this step cannot be played: %v", c.ID, err)
		}
		steps = append(steps, step)
	}
	return steps, problems.Err()
}

func (c *Case) callFor(w cases.Step) (step replay.Step, err error) {
	step = (replay.Step{Tool: w.Tool + w.Effect, Person: w.Person, Args: w.Args})
	if w.Effect != "" && c.suite.Contract != nil {
		step, err = c.suite.CallFor(w.Effect, w.Args)
	}
	if w.Error != "" {
		step.Error = &domain.Refusal{Code: w.Error, Message: "as the script says"}
	}
	return step, err
}

// stepFor makes up a call that fits both an expectation and the tool's schema.
func (c *Case) stepFor(expected *grade.Call) (replay.Step, error) {
	spec := specOf(expected.Args).Or(value.EmptyObject)
	if expected.Effect != "" && grade.IsOperators(spec) {
		spec = spec.Get("$eq").Or(value.EmptyObject)
	}
	step, err := c.callFor(cases.Step{Tool: expected.Tool, Effect: expected.Effect, Args: spec, Error: expected.Error})
	if err != nil {
		return step, err
	}
	wanted := schema.New(schemaFor(step.Args).With("type", value.Str("object")))
	answer := solve.None
	if c.suite.Contract != nil && expected.Error != domain.InvalidInput {
		tool := c.suite.Contract.Tool(step.Tool).Schema
		step.Args, answer = solve.Example(tool, tool.Root, wanted)
	}
	if answer != solve.Found {
		// Playing it will say what the schema has against these arguments.
		if step.Args, answer = solve.Example(wanted, wanted.Root); answer != solve.Found {
			return step, errors.New("no value was found that fits its arguments")
		}
	}
	return step, nil
}

var (
	leadingFlags = regexp.MustCompile(`^\(\?[a-z]+\)`)
	comparisons  = map[string]string{"$gt": "exclusiveMinimum", "$gte": "minimum", "$lt": "exclusiveMaximum", "$lte": "maximum"}
)

// schemaFor returns a schema whose values fit an expectation.
func schemaFor(spec *value.Value) *value.Value {
	var parts []value.Member
	switch {
	case grade.IsOperators(spec):
		var all []*value.Value
		for _, op := range spec.Members() {
			all = append(all, schemaForOperator(op.Key, op.Value))
		}
		return value.Obj(value.Field("allOf", value.List(all...)))
	case spec.Kind() == value.Object:
		var required []string
		for _, m := range spec.Members() {
			if m.Value.Get("$absent").IsTrue() {
				parts = append(parts, value.Field(m.Key, value.False))
			} else {
				parts, required = append(parts, value.Field(m.Key, schemaFor(m.Value))), append(required, m.Key)
			}
		}
		return typed("object", "properties", value.Obj(parts...)).With("required", value.Strings(required))
	case spec.Kind() == value.Array && spec.Len() > 0:
		size := value.Int(spec.Len())
		return typed("array", "prefixItems", schemasFor(spec)).With("minItems", size).With("maxItems", size)
	}
	return value.Obj(value.Field("const", spec))
}

func schemasFor(list *value.Value) *value.Value {
	items := slices.Clone(list.Items())
	for i, item := range items {
		items[i] = schemaFor(item)
	}
	return value.List(items...)
}

func typed(kind, keyword string, operand *value.Value) *value.Value {
	return value.Obj(value.Field("type", value.Str(kind)), value.Field(keyword, operand))
}

func schemaForOperator(name string, operand *value.Value) *value.Value {
	switch name {
	case "$eq":
		return value.Obj(value.Field("const", operand))
	case "$in":
		return value.Obj(value.Field("anyOf", schemasFor(operand).Append(value.False)))
	case "$not":
		return value.Obj(value.Field("not", schemaFor(operand)))
	case "$type":
		return value.Obj(value.Field("type", value.Str(operand.Text())))
	case "$pattern":
		return typed("string", "pattern", value.Str(leadingFlags.ReplaceAllString(operand.Str(), "")))
	case "$contains":
		return typed("string", "pattern", value.Str(regexp.QuoteMeta(operand.Text()))).With("examples", value.List(value.Str(operand.Text())))
	case "$some":
		return typed("array", "contains", schemaFor(operand))
	case "$every":
		return typed("array", "items", schemaFor(operand))
	case "$unordered":
		return schemaFor(operand)
	case "$length":
		lengths := schema.New(schemaFor(operand).With("type", value.Str("integer")).With("minimum", value.Int(0)))
		size, _ := solve.Example(lengths, lengths.Root)
		return typed("array", "minItems", size).With("maxItems", size)
	}
	if keyword, ok := comparisons[name]; ok {
		return typed("number", keyword, grade.Bound(operand))
	}
	return value.True
}

// stumble returns the first step of a script that did not go as written, or
// nil. An error is as written if the step or an expected call names it, or if
// the script goes on to make that call succeed.
func stumble(ledger []replay.Entry, steps []replay.Step, expectations []grade.Leaf) *replay.Entry {
	for i := range ledger {
		e := &ledger[i]
		if e.Code() == steps[i].Code() {
			continue
		}
		expected := slices.ContainsFunc(expectations, func(leaf grade.Leaf) bool {
			return leaf.Error == e.Code() && (leaf.Tool == e.Tool || leaf.Effect == e.Effect)
		})
		recovered := slices.ContainsFunc(ledger[i:], func(later replay.Entry) bool { return later.Name() == e.Name() && later.Error == nil })
		if steps[i].Error != nil || e.Code() == replay.DomainFault || !expected && !recovered {
			return e
		}
	}
	return nil
}

func (c *Case) stumbled(e *replay.Entry, steps []replay.Step) string {
	if e.Error == nil {
		return fmt.Sprintf("cannot be played: step %d, %s, was to fail with %s and succeeded", e.Number, e.Name(), steps[e.Number-1].Code())
	}
	advice := ""
	switch written := c.Case.Script != nil || len(c.Setup) > 0; {
	case e.Code() == replay.DomainFault:
	case written:
		advice = fmt.Sprintf(`; if that is intended, give the step "error: %s"`, e.Code())
	default:
		advice = "; the script is made from the expected calls, so correct them or give the case a script"
	}
	return fmt.Sprintf("cannot be played: step %d, %s, failed with %v%s", e.Number, e.Name(), e.Error, advice)
}
