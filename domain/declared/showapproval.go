package declared

import (
	"errors"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// mostSettled is how many decided proposals stay in view.
const mostSettled = 10

// approvalCards shows what the person has started, and each proposal with what accepting it would do.
func (m *model) approvalCards(w domain.World) (cards []domain.Block) {
	for _, intent := range w.State.Get(intents).Members() {
		if intent.Value.Get("status").Str() == "open" {
			cards = append(cards, intentCard(intent.Value))
		}
	}
	all := w.State.Get(proposals).Members()
	for i, proposal := range all {
		if proposal.Value.Get("status").Str() == "pending" || i >= len(all)-mostSettled {
			cards = append(cards, m.proposalCard(proposal.Value, w))
		}
	}
	return cards
}

func inputFacts(input *value.Value) domain.Block {
	var rows [][]string
	for _, m := range input.Members() {
		rows = append(rows, []string{domain.Label(m.Key), domain.InWords(m.Value)})
	}
	return domain.Facts(rows...)
}

func intentCard(intent *value.Value) domain.Block {
	card := domain.Card("You started: "+domain.Label(intent.Get("effect").Str()), inputFacts(intent.Get("input")))
	card.Tags = []string{"still needs " + domain.InWords(intent.Get("missing"))}
	card.Choices = []domain.Choice{{Action: "cancel", Args: value.Obj(value.Field("intentId", intent.Get("id")))}}
	return card
}

func (m *model) proposalCard(proposal *value.Value, w domain.World) domain.Block {
	status := proposal.Get("status").Str()
	card := domain.Card("The agent proposes: "+domain.Label(proposal.Get("effect").Str()), inputFacts(proposal.Get("input")))
	card.Tone, card.Tags = domain.Faint, []string{proposal.Get("id").Str(), status}
	if status != "pending" {
		return card
	}
	args := value.Obj(value.Field("proposalId", proposal.Get("id")))
	card.Tone, card.Choices = domain.Focus, []domain.Choice{{Action: "accept", Args: args}, {Action: "reject", Args: args}}
	after, err := m.Apply(w, domain.Action{Actor: domain.Person, Effect: m.effects["accept"].Effect, Input: args})
	if refusal, isRefused := errors.AsType[*domain.Refusal](err); isRefused {
		card.Blocks = append(card.Blocks, domain.Text(domain.Bad, "It cannot be accepted now: "+refusal.Message))
		card.Choices = card.Choices[1:]
	} else if err != nil {
		card.Blocks = append(card.Blocks, domain.Text(domain.Bad, "The domain is broken: "+err.Error()))
	} else {
		card.Blocks = append(card.Blocks, domain.Differences(w.State.Without(proposals, intents), after.State.Without(proposals, intents))...)
	}
	return card
}
