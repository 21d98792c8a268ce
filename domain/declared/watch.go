package declared

import (
	"fmt"
	"math"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"

	"toolpact/domain"
)

// Watch implements domain.Watcher.
func (m *model) Watch(w domain.World, action domain.Action) (readings []domain.Reading) {
	r := &run{World: w, input: action.Input, actor: action.Actor, readings: &readings}
	if _, err := m.take(action.Effect, r); err != nil {
		return readings
	}
	for _, condition := range m.description.Conditions {
		_, _ = m.conditions[condition.Name].holds(&run{World: r.World, readings: &readings}) // Holds reports a fault
	}
	return readings
}

// watched is an expression compiled a second time, to keep the value of each of its parts.
type watched struct {
	program cel.Program
	tests   []watchedTest
}

// watchedTest is a part that is true or false. An ordering also has its two operands.
type watchedTest struct {
	name     string
	id       int64
	operands []ast.Expr
}

func watch(e *expression, env *cel.Env) (w watched) {
	tree := e.checked.NativeRep()
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(part ast.Expr) {
		if tree.GetType(part.ID()).Kind() != types.BoolKind && part.ID() != tree.Expr().ID() {
			return
		}
		test := watchedTest{name: fmt.Sprint(e.where, "#", part.ID()), id: part.ID()}
		if part.Kind() == ast.CallKind && slices.Contains(orderings, part.AsCall().FunctionName()) {
			test.operands = part.AsCall().Args()
		}
		w.tests = append(w.tests, test)
	}))
	// It is run only after the first program has kept within the cost limit.
	w.program, _ = env.Program(e.checked, cel.EvalOptions(cel.OptTrackState))
	return w
}

// read adds how the expression's tests go. Within a loop, that is on its last turn.
func (w watched) read(r *run) {
	_, details, err := w.program.Eval(r)
	if err != nil {
		return
	}
	for _, test := range w.tests {
		outcome, _ := details.State().Value(test.id)
		holds, isTest := outcome.(types.Bool)
		if !isTest {
			continue
		}
		reading := domain.Reading{Test: test.name, Side: -1}
		if holds {
			reading.Side = 1
		}
		if test.operands != nil {
			left, _ := details.State().Value(test.operands[0].ID())
			right, _ := details.State().Value(test.operands[1].ID())
			if left != nil && right != nil {
				side, _ := compare(left, right).(types.Int)
				a, _ := asFloat(left)
				b, _ := asFloat(right)
				reading.Side, reading.Distance = int(side), math.Abs(a-b)
			}
		}
		*r.readings = append(*r.readings, reading)
	}
}
