// Package ticket is the built-in domain of a support desk.
package ticket

import (
	_ "embed"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

//go:embed state.json
var startingState string

const (
	ticketSelected    = "ticket_selected"
	hasResolutionNote = "has_resolution_note"
)

func oneOf(name string, values ...string) domain.Input {
	return domain.Input{Name: name, Type: "string", Required: true, Values: value.Strings(values).Items()}
}

var (
	ticketID = domain.Input{Name: "ticket_id", Type: "string", Required: true}
	version  = domain.Input{Name: "expected_version", Type: "integer", Version: true}
	priority = oneOf("priority", "low", "normal", "high", "urgent")
	team     = oneOf("team", "backend", "billing", "success", "platform")
	noteBody = domain.Input{Name: "body", Type: "string", Required: true}
	noteKind = domain.Input{Name: "kind", Type: "string", Values: value.Strings([]string{"internal", "resolution"}).Items(), Default: value.Str("internal")}
)

var description = &domain.Description{
	Name:       "ticket",
	Conditions: []domain.Condition{{Name: ticketSelected}, {Name: hasResolutionNote}},
	Invariants: invariants,
	Effects: []*domain.Effect{
		{Name: "search_tickets", Class: domain.Read, Inputs: []domain.Input{{Name: "query", Type: "string", Required: true}}},
		{Name: "get_ticket", Class: domain.Read, Untrusted: true, Inputs: []domain.Input{ticketID}},
		{Name: "get_activity", Class: domain.Read, Untrusted: true, Inputs: []domain.Input{ticketID}},
		{Name: "set_priority", Class: domain.Write, Inputs: []domain.Input{ticketID, priority, version}},
		{Name: "assign_team", Class: domain.Write, Inputs: []domain.Input{ticketID, team, version}},
		{Name: "add_note", Class: domain.Write, Inputs: []domain.Input{ticketID, noteBody, noteKind, version}},
		{Name: "close_ticket", Class: domain.Terminal, Inputs: []domain.Input{ticketID, version}},
	},
}

type desk struct{}

// New returns the domain.
func New() domain.Domain { return desk{} }

func (desk) Describe() *domain.Description { return description }

// The shapes of stored records, checked as inputs are.
var (
	ticketRecord = domain.Effect{Inputs: []domain.Input{
		{Name: "subject", Type: "string", Default: value.Str("")}, {Name: "customer", Type: "string", Default: value.Str("")},
		oneOf("status", "open", "in_progress", "closed"), priority, team, {Name: "version", Type: "integer", Required: true},
		{Name: "tags", Type: "array", Default: value.EmptyArray}, {Name: "notes", Type: "array", Default: value.EmptyArray},
		{Name: "activity", Type: "array", Default: value.EmptyArray},
	}}
	noteRecord = domain.Effect{Inputs: []domain.Input{oneOf("kind", "customer", "internal", "resolution"), noteBody}}
)

func (desk) Start(state *value.Value, _ string) (domain.World, error) {
	if state == nil {
		state = value.MustParse(startingState)
	}
	if state.Get("tickets").Kind() != value.Object {
		return domain.World{}, domain.Invalid(`the state needs "tickets", an object keyed by ticket id`)
	}
	tickets := slices.Clone(state.Get("tickets").Members())
	for i, m := range tickets {
		err := ticketRecord.CheckInput(m.Value)
		for _, note := range m.Value.Get("notes").Items() {
			if err == nil {
				err = noteRecord.CheckInput(note)
			}
		}
		if err != nil {
			return domain.World{}, fmt.Errorf("ticket %s: %w", m.Key, err)
		}
		tickets[i].Value = ticketRecord.WithDefaults(m.Value)
	}
	view := value.Obj(value.Field("focus", value.Nil), value.Field("list", value.EmptyArray))
	return domain.World{State: state.With("tickets", value.Obj(tickets...)), View: view}, nil
}

func (desk) Holds(condition string, w domain.World) (bool, error) {
	if condition == ticketSelected {
		return w.View.Get("focus").IsSet(), nil
	}
	return slices.ContainsFunc(w.State.Get("tickets").Members(), func(m value.Member) bool {
		return !isClosed(m.Value) && isResolved(m.Value)
	}), nil
}

func isClosed(ticket *value.Value) bool { return ticket.Get("status").Str() == "closed" }

func isResolved(ticket *value.Value) bool {
	return slices.ContainsFunc(ticket.Get("notes").Items(), func(note *value.Value) bool { return note.Get("kind").Str() == "resolution" })
}
