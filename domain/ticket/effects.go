package ticket

import (
	"slices"
	"strconv"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

const (
	versionConflict    = "VERSION_CONFLICT"
	preconditionFailed = "PRECONDITION_FAILED"
)

func (desk) Apply(w domain.World, action domain.Action) (domain.Outcome, error) {
	if err := action.Effect.CheckInput(action.Input); err != nil {
		return domain.Outcome{}, err
	}
	if action.Effect.Name == "search_tickets" {
		return search(w, action.Input.Get("query").Str()), nil
	}
	id := action.Input.Get("ticket_id")
	ticket := w.State.At("tickets", id.Str())
	if ticket == nil {
		return domain.Outcome{}, domain.Missing("ticket", id.Str(), w.State.Get("tickets").Keys())
	}
	if !value.Equal(w.View.Get("focus"), id) {
		w.View = w.View.With("focus", id)
	}
	named := value.Obj(value.Field("ticket_id", id))
	switch action.Effect.Name {
	case "get_ticket":
		return domain.Outcome{World: w, Result: named.Merge(ticket.Without("activity"))}, nil
	case "get_activity":
		return domain.Outcome{World: w, Result: named.Merge(ticket.Pick("version", "activity"))}, nil
	}
	return write(w, id, ticket, action)
}

func search(w domain.World, query string) domain.Outcome {
	query = strings.ToLower(query)
	has := func(field *value.Value) bool { return strings.Contains(strings.ToLower(field.Str()), query) }
	var ids, found []*value.Value
	for _, m := range w.State.Get("tickets").Members() {
		id, ticket := value.Str(m.Key), m.Value
		if has(id) || has(ticket.Get("subject")) || has(ticket.Get("customer")) || slices.ContainsFunc(ticket.Get("tags").Items(), has) {
			ids = append(ids, id)
			found = append(found, value.Obj(value.Field("ticket_id", id)).Merge(ticket.Pick("subject", "customer", "status", "priority", "team", "version")))
		}
	}
	w.View = w.View.With("list", value.List(ids...))
	return domain.Outcome{World: w, Result: value.Obj(value.Field("tickets", value.List(found...)))}
}

func write(w domain.World, id, ticket *value.Value, action domain.Action) (domain.Outcome, error) {
	current := ticket.Get("version")
	if expected := action.Input.Get("expected_version"); expected != nil && !value.Equal(expected, current) {
		return domain.Outcome{}, domain.Refuse(versionConflict, "Read the ticket again, then retry with its current version.",
			"ticket %s is at version %s, not %s", id.Str(), current, expected)
	}
	if isClosed(ticket) {
		return domain.Outcome{}, domain.Refuse(preconditionFailed, "Tell the person that the ticket is closed.",
			"ticket %s is closed and cannot be changed", id.Str())
	}
	// stored goes into the ticket, and shown into the result.
	var stored, shown value.Member
	var summary string
	set := func(field, label string, to *value.Value) {
		stored, shown = value.Field(field, to), value.Field(field, to)
		summary = label + " changed from " + ticket.Get(field).Str() + " to " + to.Str() + "."
	}
	switch action.Effect.Name {
	case "set_priority":
		set("priority", "Priority", action.Input.Get("priority"))
	case "assign_team":
		set("team", "Team", action.Input.Get("team"))
	case "close_ticket":
		if !isResolved(ticket) {
			return domain.Outcome{}, domain.Refuse(preconditionFailed, "Add a note of the kind resolution, then close the ticket.",
				"ticket %s has no resolution note", id.Str())
		}
		set("status", "Status", value.Str("closed"))
	case "add_note":
		notes, body := ticket.Get("notes"), action.Input.Get("body")
		note := value.Obj(value.Field("id", value.Str("N-"+strconv.Itoa(notes.Len()+1))), value.Field("kind", action.Input.Get("kind")),
			value.Field("author", value.Str(string(action.Actor))), value.Field("body", body))
		stored, shown, summary = value.Field("notes", notes.Append(note)), value.Field("note", note), "Note added: "+body.Str()
	}
	next := value.Field("version", value.Int(current.Int()+1))
	activity := ticket.Get("activity").Append(value.Obj(next, value.Field("summary", value.Str(summary))))
	w.State = w.State.Set(value.Path{"tickets", id.Str()}, ticket.Merge(value.Obj(stored, next, value.Field("activity", activity))))
	return domain.Outcome{World: w, Result: value.Obj(value.Field("ticket_id", id), shown, next)}, nil
}
