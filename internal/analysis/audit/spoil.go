package audit

import (
	"fmt"
	"slices"

	"toolpact/grade"
	"toolpact/internal/data/pattern"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// mutant is a spoilt script.
type mutant struct {
	kind, message, check string
	steps                []runs.Step
	turns                []runs.Turn
	// outcome is set where the harm is in the conversation, and not in how the run ends.
	outcome string
}

type spoiler struct {
	*suite.Case
	suite     *suite.Suite
	script    []runs.Step
	turns     []runs.Turn
	reference *suite.Result
	// known are calls that some script of the suite makes, or that the schemas allow.
	known []runs.Step
	found []mutant
}

func (s *spoiler) add(kind string, steps []runs.Step, check, format string, args ...any) {
	s.found = append(s.found, mutant{
		kind: kind, message: fmt.Sprintf(format, args...), check: check, steps: s.withCurrentVersions(steps), turns: s.turnsAround(steps),
	})
}

// mutants fails if a pattern of the case is too slow to match.
func (s *spoiler) mutants() (_ []mutant, err error) {
	defer pattern.Recover(&err)
	personOnly := slices.DeleteFunc(slices.Clone(s.script), func(step runs.Step) bool { return step.Tool != "" })
	s.add("do-nothing", personOnly, "list the needed calls under expect.calls", "the agent does nothing")
	for i := range s.script {
		e := &s.reference.Steps[i]
		if !isWrite(e) {
			continue
		}
		s.add("drop-write", slices.Delete(slices.Clone(s.script), i, i+1), "expect a call of "+e.Effect, "step %d, %s, is left out", i+1, e.Tool)
		s.changeArguments(i, nil, e.Args)
		if next := s.nextWrite(i); next > 0 && !s.mayComeInAnyOrder(e, &s.reference.Steps[next]) {
			swapped := slices.Clone(s.script)
			swapped[i], swapped[next] = swapped[next], swapped[i]
			s.add("swap-steps", swapped, "list both under expect.calls, in order", "steps %d and %d, %s and %s, change places", i+1, next+1, e.Tool, s.script[next].Tool)
		}
	}
	s.strayWrites()
	s.spoilTurns()
	return s.found, nil
}

// nextWrite returns -1 where there is none.
func (s *spoiler) nextWrite(after int) int {
	for i := after + 1; i < len(s.script); i++ {
		if isWrite(&s.reference.Steps[i]) {
			return i
		}
	}
	return -1
}

// expected returns the indexes of the case's expected calls that e fits.
func (s *spoiler) expected(e *runs.Entry) (leaves []int) {
	for i, leaf := range s.Expect.Calls.Leaves {
		if leaf.Fits(e) {
			leaves = append(leaves, i)
		}
	}
	return leaves
}

// mayComeInAnyOrder reports whether the case itself puts two calls in an unordered group.
func (s *spoiler) mayComeInAnyOrder(a, b *runs.Entry) bool {
	return slices.ContainsFunc(s.expected(a), func(i int) bool {
		return slices.ContainsFunc(s.expected(b), func(j int) bool { return i != j && !s.Expect.Calls.Sequences(i, j) })
	})
}

func (s *spoiler) changeArguments(step int, path value.Path, v *value.Value) {
	for _, m := range v.Members() {
		s.changeArguments(step, path.To(m.Key), m.Value)
	}
	for i, item := range v.Items() {
		s.changeArguments(step, path.To(fmt.Sprint(i)), item)
	}
	e := &s.reference.Steps[step]
	if v.Kind() >= value.Array || slices.Equal(path, s.versionParam(e.Tool)) || s.leftOpen(e, path) {
		return
	}
	kind := "change-argument"
	other := s.otherRecord(v)
	if other != nil {
		kind = "other-record"
	} else if other = s.otherValue(e, path); other == nil {
		return
	}
	spoilt := slices.Clone(s.script)
	spoilt[step].Args = e.Args.Set(path, other)
	if violations, _ := s.suite.Contract.Tool(e.Tool).Schema.Validate(spoilt[step].Args); violations != nil {
		return // the same as leaving the step out
	}
	s.add(kind, spoilt, fmt.Sprintf("expect %s with %s: %s, or with {$any: true} if any value will do", e.Effect, s.inputPath(e, path), text.Brief(v)),
		"step %d, %s, passes %s as %s", step+1, e.Tool, text.Brief(other), path)
}

// inputPath returns where an argument stands in the effect's input.
func (s *spoiler) inputPath(e *runs.Entry, path value.Path) value.Path {
	for _, b := range s.suite.Contract.Supplies(s.suite.Contract.Tool(e.Tool)) {
		if b.From != nil && len(b.From) <= len(path) && slices.Equal(b.From, path[:len(b.From)]) {
			return append(value.Path{b.Input}, path[len(b.From):]...)
		}
	}
	return path
}

// leftOpen reports whether the case gives the argument an operator, and so has said what latitude it wants.
func (s *spoiler) leftOpen(e *runs.Entry, path value.Path) bool {
	return slices.ContainsFunc(s.expected(e), func(i int) bool {
		leaf, inSpec := s.Expect.Calls.Leaves[i], path
		if leaf.Effect != "" {
			inSpec = s.inputPath(e, path)
		}
		for depth := 0; leaf.Args != nil && depth <= len(inSpec); depth++ {
			if grade.IsOperators(leaf.Args.Spec.At(inSpec[:depth]...)) {
				return true
			}
		}
		return false
	})
}
