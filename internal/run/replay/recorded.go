package replay

import (
	"slices"

	"toolpact/internal/data/value"
)

// The codes of a call that failed on a real page or server, for a reason that no domain models.
const (
	ToolError = "TOOL_ERROR"
	Timeout   = "TIMEOUT"
)

// Agreement says how a recorded outcome stands to the domain's.
type Agreement int8

// The agreements. A step with no recorded outcome, or that the contract refuses, is not compared.
const (
	NotCompared Agreement = iota
	Agrees
	Differs
)

// reconcile holds the domain's outcome in e against the recorded one. A call
// that really failed stays failed; where the domain refuses it too, its code says why.
func (e *Entry) reconcile(recorded Step) {
	if recorded.Result == nil && recorded.Error == nil {
		return
	}
	e.Agreement = Differs
	switch {
	case recorded.Error != nil && e.Error != nil:
		if recorded.Code() == e.Code() || recorded.Code() == ToolError {
			e.Agreement = Agrees
		}
	case recorded.Error == nil && e.Error == nil:
		if holdsAllOf(recorded.Result, e.Result) {
			e.Agreement = Agrees
		}
	}
	if e.Code() != DomainFault && (recorded.Code() == Timeout || recorded.Code() == ToolError && e.Error == nil) {
		e.refuse(recorded.Error)
	}
}

// holdsAllOf reports whether a real result has what the modelled one has. A model may leave fields out.
func holdsAllOf(real, modelled *value.Value) bool {
	if value.Equal(real, modelled) {
		return true
	}
	if parsed, err := value.ParseJSON(real.Str()); err == nil {
		real = parsed
	}
	return !slices.ContainsFunc(value.Diff(modelled, real), func(c value.Change) bool {
		isNewField := c.Old == nil && len(c.Path) > 0 && real.At(c.Path[:len(c.Path)-1]...).Kind() == value.Object
		return !isNewField
	})
}
