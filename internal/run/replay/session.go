package replay

import (
	"errors"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// Step is a call of a tool or an action of a person, and its outcome if one is known.
type Step struct {
	Tool   string          `json:"tool,omitempty"`
	Person string          `json:"person,omitempty"`
	Args   *value.Value    `json:"args"`
	Result *value.Value    `json:"result,omitzero"`
	Error  *domain.Refusal `json:"error,omitzero"`
	// Milliseconds is how long a recorded step took.
	Milliseconds float64 `json:"durationMs,omitzero"`
}

// Name returns the tool or the person's action.
func (s *Step) Name() string { return s.Tool + s.Person }

// Actor returns who took the step.
func (s *Step) Actor() domain.Actor {
	if s.Person != "" {
		return domain.Person
	}
	return domain.Agent
}

// Code returns the step's error code, or "" if it succeeded.
func (s *Step) Code() string {
	if s.Error == nil {
		return ""
	}
	return s.Error.Code
}

// Entry is one line of the ledger.
type Entry struct {
	Step
	Number int // in the ledger, from 1
	Effect string
	Input  *value.Value // Args, under the effect's names
	Read   bool
	Silent bool
	// Undeclared are the arguments that the tool does not list, and so ignores.
	Undeclared    []value.Path
	Agreement     Agreement
	Before, After domain.World
}

// Changed reports whether the step changed the state.
func (e *Entry) Changed() bool { return !value.Equal(e.Before.State, e.After.State) }

// RefusedByContract reports whether the call was turned away before anything answered it.
func (e *Entry) RefusedByContract() bool {
	return slices.Contains([]string{UnknownTool, ToolUnavailable, PersonOnly, domain.InvalidInput}, e.Code())
}

func (e *Entry) refuse(err error) {
	refusal, ok := errors.AsType[*domain.Refusal](err)
	if !ok {
		refusal = &domain.Refusal{Code: DomainFault, Message: err.Error(), Recovery: "Stop: the page's model is broken, and its author must mend it."}
	}
	e.After, e.Result, e.Error = e.Before, nil, refusal
}

// Session is one run: a world and the ledger of how it came about. It is for one goroutine at a time.
type Session struct {
	World  domain.World
	Ledger []Entry

	executor *Executor
}

// Start begins a run.
func (x *Executor) Start(w domain.World) *Session { return &Session{World: w, executor: x} }

func (s *Session) open(step Step) *Entry {
	step.Args = step.Args.Or(value.EmptyObject)
	s.Ledger = append(s.Ledger, Entry{Step: step, Number: len(s.Ledger) + 1, Effect: step.Tool, Input: step.Args, Before: s.World, After: s.World})
	return &s.Ledger[len(s.Ledger)-1]
}

// Agent is an agent's side of a session. Nothing on it leads to a person's action.
type Agent struct{ session *Session }

// Agent returns the agent's side.
func (s *Session) Agent() Agent { return Agent{s} }

// Call takes a tool's step. Without a domain, the outcome in step stands if the
// contract's checks pass. The error says that the call could not be checked.
func (a Agent) Call(step Step) (*Entry, error) {
	step.Person = ""
	e := a.session.open(step)
	err := a.session.executor.call(e)
	a.session.World = e.After
	return e, err
}

// Tools returns the tools on offer now.
func (a Agent) Tools() (tools []*contract.Tool) {
	x := a.session.executor
	for _, t := range x.Contract.Tools {
		// A fault shows in the ledger when the tool is called.
		if offered, _ := x.offered(t, a.session.World); offered {
			tools = append(tools, t)
		}
	}
	return tools
}

// Act takes a person's step.
func (s *Session) Act(step Step) *Entry {
	step.Tool = ""
	e := s.open(step)
	s.executor.act(e)
	s.World = e.After
	return e
}

// Take takes one recorded or scripted step, of either actor.
func (s *Session) Take(step Step) (*Entry, error) {
	if step.Actor() == domain.Person {
		return s.Act(step), nil
	}
	return s.Agent().Call(step)
}

// Play takes the steps in a new session.
func (x *Executor) Play(start domain.World, steps []Step) (*Session, error) {
	s := x.Start(start)
	s.Ledger = make([]Entry, 0, len(steps))
	for _, step := range steps {
		if _, err := s.Take(step); err != nil {
			return nil, err
		}
	}
	return s, nil
}
