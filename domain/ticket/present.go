package ticket

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// Present shows the inbox, and the ticket that is open.
func (desk) Present(w domain.World) ([]domain.Block, error) {
	found := w.View.Get("list").Texts()
	var rows []*value.Value
	for _, m := range w.State.Get("tickets").Members() {
		row := value.Obj(value.Field("ticket", value.Str(m.Key))).Merge(m.Value.Pick("subject", "customer", "status", "priority", "team"))
		if found != nil {
			row = row.With("found", value.Of(slices.Contains(found, m.Key)))
		}
		rows = append(rows, row)
	}
	blocks := []domain.Block{domain.Card("Inbox", domain.Records(value.List(rows...))...)}
	id := w.View.Get("focus").Str()
	if ticket := w.State.At("tickets", id); ticket != nil {
		return append(blocks, ticketCard(id, ticket)), nil
	}
	return append(blocks, domain.Text(domain.Faint, "No ticket is open.")), nil
}

func ticketCard(id string, ticket *value.Value) domain.Block {
	var facts [][]string
	for _, m := range ticket.Pick("customer", "status", "priority", "team", "version").Members() {
		facts = append(facts, []string{domain.Label(m.Key), m.Value.Text()})
	}
	card := domain.Card(id+": "+ticket.Get("subject").Str(), domain.Facts(facts...))
	card.Tone, card.Tags = domain.Focus, ticket.Get("tags").Texts()
	for _, note := range ticket.Get("notes").Items() {
		written := domain.Card(note.Get("author").Or(value.Str("Note")).Text(), domain.Text(domain.Plain, note.Get("body").Str()))
		written.Tags = []string{note.Get("kind").Str() + " note"}
		card.Blocks = append(card.Blocks, written)
	}
	card.Blocks = append(card.Blocks, domain.Records(ticket.Get("activity"))...)
	return card
}
