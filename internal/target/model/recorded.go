package model

import (
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// Agreement holds a real outcome against the modelled one.
func Agreement(actual, modelled runs.Outcome) runs.Agreement {
	switch {
	case actual.Result == nil && actual.Error == nil:
		return runs.NotCompared
	case actual.Error != nil && modelled.Error != nil:
		if actual.Code() == modelled.Code() || actual.Code() == runs.ToolError {
			return runs.Agrees
		}
	case actual.Error == nil && modelled.Error == nil:
		if Lacks(actual.Result, modelled.Result) == nil {
			return runs.Agrees
		}
	}
	return runs.Differs
}

// stands reports whether a call that really failed stays failed. Where the domain refuses it too, its code says why.
func stands(recorded, modelled runs.Outcome) bool {
	if modelled.Code() == runs.DomainFault {
		return false
	}
	return recorded.Code() == runs.Timeout || recorded.Code() == runs.ToolError && modelled.Error == nil
}

// Lacks returns where a real result differs from the modelled one. A model may leave fields out.
func Lacks(actual, modelled *value.Value) (changes []value.Change) {
	if value.Equal(actual, modelled) {
		return nil
	}
	if parsed, err := value.ParseJSON(actual.Str()); err == nil {
		actual = parsed
	}
	for _, c := range value.Diff(modelled, actual) {
		isNewField := c.Old == nil && len(c.Path) > 0 && actual.At(c.Path[:len(c.Path)-1]...).Kind() == value.Object
		if !isNewField {
			changes = append(changes, c)
		}
	}
	return changes
}
