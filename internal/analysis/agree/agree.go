// Package agree holds what a step did on one target against what it did on a domain's model.
package agree

import (
	"fmt"
	"slices"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target/model"
)

// unspecified is the result of an effect that declares none.
var unspecified = value.MustParse(`{"ok":true}`)

// Step says how the actual step departs from the modelled one, or "". The names say which is which.
func Step(modelled, actual *runs.Entry, modelName, actualName string) string {
	differ := func(what, inModel, inActual string) string {
		return fmt.Sprintf("%s %s on %s, and %s on %s", what, inActual, actualName, inModel, modelName)
	}
	// A person's click has no outcome of its own. What it does shows in the state.
	if actual.Tool != "" && !actual.Pending {
		if !sameEnd(modelled, actual) {
			return differ(actual.Tool, ending(modelled), ending(actual))
		}
		if modelled.Error == nil && !value.Equal(modelled.Result, unspecified) {
			if changes := model.Lacks(actual.Result, modelled.Result); changes != nil {
				return differ("the result"+at(changes[0].Path)+" of "+actual.Tool+" is", brief(changes[0].Old), brief(changes[0].New))
			}
		}
	}
	if c := stateFault(modelled, actual.After.State); c != nil && !actual.Pending {
		return differ("after "+actual.Name()+", the state"+at(c.Path)+" is", brief(c.Old), brief(c.New))
	}
	return ""
}

// stateFault returns the first place where a state, if there is one, is not what the modelled step left.
func stateFault(modelled *runs.Entry, state *value.Value) *value.Change {
	if state == nil {
		return nil
	}
	// A page need not show all that its model keeps, but it must show something of it.
	shared := modelled.After.State.Pick(state.Keys()...)
	if shared.Len() == 0 {
		shared = modelled.After.State
	}
	changes := value.Diff(shared, state.Pick(shared.Keys()...))
	if i := slices.IndexFunc(changes, isFault(modelled)); i >= 0 {
		return &changes[i]
	}
	return nil
}

// isFault lets a page's record have a field that the model lacks, but not a collection have a further record.
func isFault(modelled *runs.Entry) func(value.Change) bool {
	return func(c value.Change) bool {
		if c.Old != nil || len(c.Path) < 3 {
			return true
		}
		holder := modelled.After.State.At(c.Path[:len(c.Path)-1]...)
		return holder.Kind() != value.Object || holder.Len() == 0 || modelled.Before.State.At(c.Path...) != nil
	}
}

// sameEnd takes a failure with no code for any refusal.
func sameEnd(modelled, actual *runs.Entry) bool {
	return modelled.Code() == actual.Code() || modelled.Error != nil && actual.Code() == runs.ToolError
}

func ending(e *runs.Entry) string {
	if e.Error == nil {
		return "succeeds"
	}
	return "fails with " + e.Error.Code
}

func at(path value.Path) string {
	if len(path) == 0 {
		return ""
	}
	return "'s " + path.String()
}

func brief(v *value.Value) string {
	if v == nil {
		return "missing"
	}
	return text.Brief(v)
}
