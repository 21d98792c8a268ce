package runs

import (
	"cmp"
	"errors"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// The error codes of the executor and the targets, beside a domain's own.
const (
	UnknownTool     = "UNKNOWN_TOOL"
	ToolUnavailable = "TOOL_UNAVAILABLE"
	PersonOnly      = "PERSON_ONLY"
	UnknownAction   = "UNKNOWN_ACTION"
	InvalidOutput   = "INVALID_OUTPUT"
	// ToolError and Timeout are failures of a real page or server, which no domain models.
	ToolError = "TOOL_ERROR"
	Timeout   = "TIMEOUT"
	// ActionFailed says that a person could not do on the page what the step has them do.
	ActionFailed = "ACTION_FAILED"
	// DomainFault says that the model of the page broke. No run passes with it.
	DomainFault = "DOMAIN_FAULT"
)

// What a person does with their own hands on a page. No domain's action has a dot in its name.
const (
	Click  = "page.click"  // {selector}
	Fill   = "page.fill"   // {selector, value}
	Goto   = "page.goto"   // {url}
	Dialog = "page.dialog" // {accept, value}: the answer to a dialog that the step before opens
)

// Step is a call of a tool or an action of a person, and its outcome if one is known.
type Step struct {
	Tool   string       `json:"tool,omitempty"`
	Person string       `json:"person,omitempty"`
	Args   *value.Value `json:"args"`
	Outcome
	// Milliseconds is how long a recorded step took.
	Milliseconds float64 `json:"durationMs,omitzero"`
}

// Outcome is how a step ended.
type Outcome struct {
	Result *value.Value    `json:"result,omitzero"`
	Error  *domain.Refusal `json:"error,omitzero"`
	// Content is the blocks of an MCP reply, where they hold more than Result does.
	Content *value.Value `json:"content,omitzero"`
	// Pending marks a form that the agent filled and no person has submitted.
	Pending bool `json:"pending,omitzero"`
}

// Failure returns the outcome of a step that failed. An error that is no refusal is a fault of the domain.
func Failure(err error) Outcome {
	refusal, ok := errors.AsType[*domain.Refusal](err)
	if !ok {
		refusal = &domain.Refusal{Code: DomainFault, Message: err.Error(), Recovery: "Stop: the page's model is broken, and its author must mend it."}
	}
	return Outcome{Error: refusal}
}

// Name returns the tool or the person's action.
func (s *Step) Name() string { return cmp.Or(s.Tool, s.Person) }

// Actor returns who took the step.
func (s *Step) Actor() domain.Actor {
	if s.Person != "" {
		return domain.Person
	}
	return domain.Agent
}

// IsByHand reports whether the step is a click or the like, which only a page can take.
func (s *Step) IsByHand() bool { return slices.Contains([]string{Click, Fill, Goto, Dialog}, s.Person) }

// Bare returns the step without its outcome.
func (s *Step) Bare() Step { return Step{Tool: s.Tool, Person: s.Person, Args: s.Args} }

// Code returns the error code, or "" for a success.
func (o *Outcome) Code() string {
	if o.Error == nil {
		return ""
	}
	return o.Error.Code
}

// Answer is what an agent is told.
func (o *Outcome) Answer() *value.Value {
	if o.Error != nil {
		return value.Obj(value.Field("error", value.From(o.Error)))
	}
	return o.Result.Or(value.EmptyObject)
}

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

// DialogsAfter returns the answers to dialogs that follow a step.
func DialogsAfter(steps []Step, i int) []Step {
	end := i + 1
	for end < len(steps) && steps[end].Person == Dialog {
		end++
	}
	return steps[i+1 : end]
}
