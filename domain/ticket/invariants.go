package ticket

import (
	"toolpact/domain"
	"toolpact/internal/data/value"
)

var invariants = []domain.Invariant{
	ofEachChange("a_closed_ticket_is_frozen", func(was, _ *value.Value) bool { return !isClosed(was) }),
	ofEachChange("only_a_resolved_ticket_is_closed", func(_, is *value.Value) bool { return !isClosed(is) || isResolved(is) }),
	ofEachChange("each_change_has_a_new_version", func(was, is *value.Value) bool {
		return is.Get("version").Int() == was.Get("version").Int()+1
	}),
	ofEachChange("what_the_customer_wrote_stands", func(was, is *value.Value) bool {
		notes := is.Get("notes").Items()
		kept := value.List(notes[:min(len(notes), was.Get("notes").Len())]...)
		return value.Equal(was.Get("subject"), is.Get("subject")) && value.Equal(was.Get("notes"), kept)
	}),
}

// ofEachChange returns an invariant that tests every ticket which a step has changed.
func ofEachChange(name string, holds func(was, is *value.Value) bool) domain.Invariant {
	return domain.Invariant{Name: name, Holds: func(t domain.Transition) (bool, error) {
		if t.Before == t.State {
			return true, nil
		}
		tickets := t.State.Get("tickets")
		for _, was := range t.Before.Get("tickets").Members() {
			if is := tickets.Get(was.Key); !value.Equal(was.Value, is) && !holds(was.Value, is) {
				return false, nil
			}
		}
		return true, nil
	}}
}
