package grade

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Matcher is an expectation for a value: objects match as subsets, arrays by
// position and length, scalars by type and value, and $operators as they say.
type Matcher struct {
	Spec  *value.Value
	parts []*Matcher // one for each member or item of Spec
	tests []test     // if Spec is operators
}

type test func(*value.Value) bool

// Operators lists every operator.
var Operators = []string{
	"$eq", "$in", "$not", "$absent", "$any", "$type", "$pattern", "$contains",
	"$gt", "$gte", "$lt", "$lte", "$some", "$every", "$unordered", "$length",
}

// IsOperators reports whether spec is an object whose keys all start with $.
func IsOperators(spec *value.Value) bool {
	members := spec.Members()
	return len(members) > 0 && !slices.ContainsFunc(members, func(m value.Member) bool { return !strings.HasPrefix(m.Key, "$") })
}

// NewMatcher compiles spec, and adds what is wrong with it to problems. An
// absent spec gives nil, which matches everything.
func NewMatcher(spec *value.Value, problems *source.Problems) *Matcher {
	if spec == nil {
		return nil
	}
	m := &Matcher{Spec: spec}
	for _, member := range spec.Members() {
		if IsOperators(spec) {
			m.tests = append(m.tests, operator(member, problems))
		} else {
			m.parts = append(m.parts, NewMatcher(member.Value, problems))
		}
	}
	for _, item := range spec.Items() {
		m.parts = append(m.parts, NewMatcher(item, problems))
	}
	return m
}

// orders gives the results of a comparison that each operator takes.
var orders = map[string][]int{"$gt": {1}, "$gte": {0, 1}, "$lt": {-1}, "$lte": {-1, 0}}

func operator(op value.Member, problems *source.Problems) test {
	operand := op.Value
	needs := func(fits bool, what string) {
		if !fits {
			problems.Add(operand.Pos(), "%s needs %s, not %s", op.Key, what, text.Brief(operand))
		}
	}
	switch op.Key {
	case "$eq":
		return func(v *value.Value) bool { return value.Equal(v, operand) }
	case "$any":
		return func(v *value.Value) bool { return v != nil }
	case "$absent":
		needs(operand.Kind() == value.Bool, "true or false")
		return func(v *value.Value) bool { return (v == nil) == operand.IsTrue() }
	case "$type":
		needs(slices.Contains(schema.Types, operand.Text()), "one of "+text.List(schema.Types))
		return func(v *value.Value) bool { return v.HasType(operand.Text()) }
	case "$contains":
		needs(operand.Kind() < value.Array, "text")
		return func(v *value.Value) bool {
			return v.Kind() == value.String && strings.Contains(v.Str(), operand.Text())
		}
	case "$pattern":
		needs(operand.Kind() == value.String, "a regular expression")
		p, err := pattern.CompileWithFlags(operand.Str())
		if err != nil {
			problems.Add(operand.Pos(), "the pattern %s does not compile: %v", text.Brief(operand), err)
		}
		return func(v *value.Value) bool { return v.Kind() == value.String && p.MatchString(v.Str()) }
	case "$gt", "$gte", "$lt", "$lte":
		bound := Bound(operand)
		needs(bound != nil, "a number")
		return func(v *value.Value) bool {
			return v.Kind() == value.Number && slices.Contains(orders[op.Key], value.CompareNumbers(v, bound))
		}
	case "$in", "$unordered":
		needs(operand.Kind() == value.Array, "a list")
	case "$not", "$some", "$every", "$length":
	default:
		problems.Add(op.KeyPos, "unknown operator %s; %s", op.Key, text.Suggest(op.Key, Operators))
		return nil
	}
	return nestingOperator(op.Key, NewMatcher(operand, problems))
}

// nestingOperator returns the test of an operator whose operand is itself an expectation.
func nestingOperator(name string, inner *Matcher) test {
	fails := func(v *value.Value) bool { return !inner.Match(v) }
	switch name {
	case "$not":
		return fails
	case "$in":
		return func(v *value.Value) bool {
			return slices.ContainsFunc(inner.parts, func(option *Matcher) bool { return option.Match(v) })
		}
	case "$some":
		return func(v *value.Value) bool { return slices.ContainsFunc(v.Items(), inner.Match) }
	case "$every":
		return func(v *value.Value) bool { return v.Kind() == value.Array && !slices.ContainsFunc(v.Items(), fails) }
	case "$length":
		return func(v *value.Value) bool { return v.Kind() >= value.Array && inner.Match(value.Int(v.Len())) }
	}
	return func(v *value.Value) bool {
		size := len(inner.parts)
		return v.Kind() == value.Array && v.Len() == size &&
			largestMatching(size, size, func(i, j int) bool { return inner.parts[i].Match(v.Index(j)) }) == size
	}
}

// Bound returns the operand of a comparison as a number, coerced as JavaScript does, or nil.
func Bound(operand *value.Value) *value.Value {
	switch operand.Kind() {
	case value.Number:
		return operand
	case value.Null:
		return value.Int(0)
	}
	if f, err := strconv.ParseFloat(strings.TrimSpace(operand.Str()), 64); err == nil && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return value.Float(f)
	}
	return nil
}

// Match reports whether v, which may be absent, fits. It can unwind as pattern.MatchString does.
func (m *Matcher) Match(v *value.Value) bool {
	switch {
	case m == nil:
		return true
	case m.tests != nil:
		for _, holds := range m.tests {
			if !holds(v) {
				return false
			}
		}
		return true
	case m.Spec.Kind() < value.Array:
		return value.Equal(m.Spec, v)
	case !m.hasOutline(v):
		return false
	}
	for i, part := range m.parts {
		if !part.Match(m.partOf(v, i)) {
			return false
		}
	}
	return true
}

func (m *Matcher) hasOutline(v *value.Value) bool {
	return v.Kind() == m.Spec.Kind() && (v.Kind() != value.Array || v.Len() == len(m.parts))
}

func (m *Matcher) partOf(v *value.Value, i int) *value.Value {
	if members := m.Spec.Members(); members != nil {
		return v.Get(members[i].Key)
	}
	return v.Index(i)
}

// Checks counts the separate things that m asks for.
func (m *Matcher) Checks() int {
	count := 0
	for _, part := range m.parts {
		count += part.Checks()
	}
	return max(count, 1)
}

// Mismatch is a place where a value is not as expected.
type Mismatch struct {
	Path      value.Path
	Want, Got *value.Value
	// Checks is how many of the matcher's checks fail with it.
	Checks int
}

func (m Mismatch) String() string {
	got, want := "missing", "nothing"
	if m.Got != nil {
		got = text.Brief(m.Got)
	}
	if m.Want != nil {
		want = text.Brief(m.Want)
	}
	if len(m.Path) == 0 {
		return "it is " + got + ", expected " + want
	}
	return m.Path.String() + " is " + got + ", expected " + want
}

// Mismatches says where v does not fit.
func (m *Matcher) Mismatches(v *value.Value) []Mismatch { return m.mismatches(nil, nil, v) }

func (m *Matcher) mismatches(found []Mismatch, path value.Path, v *value.Value) []Mismatch {
	if m.Match(v) {
		return found
	}
	if m.parts == nil || !m.hasOutline(v) {
		return append(found, Mismatch{path, m.Spec, v, m.Checks()})
	}
	for i, part := range m.parts {
		token := strconv.Itoa(i)
		if members := m.Spec.Members(); members != nil {
			token = members[i].Key
		}
		if inner := m.partOf(v, i); !part.Match(inner) {
			found = part.mismatches(found, path.To(token), inner)
		}
	}
	return found
}
