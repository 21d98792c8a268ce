package clause

import (
	"fmt"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// Present shows the agreement, and then each stage of the review that has been reached.
func (r *review) Present(w domain.World) ([]domain.Block, error) {
	state := w.State
	blocks := []domain.Block{agreement(state)}
	if state.Get("crashTest").IsSet() {
		blocks = append(blocks, futuresCard(state))
	} else if readings := state.At("interpretationSet", "readings"); readings != nil {
		blocks = append(blocks, readingsCard(readings, state))
	}
	if state.Get("phase").Str() == divergenceVisible {
		blocks = append(blocks, lockCard(state))
	}
	if state.Get("lock").IsSet() {
		blocks = append(blocks, testsCard(state))
	}
	if state.Get("proposal").IsSet() {
		blocks = append(blocks, redlineCard(state))
	}
	return blocks, nil
}

func agreement(state *value.Value) domain.Block {
	card := domain.Card("The agreement")
	card.Tags = []string{"revision " + state.Get("revision").Text(), "synthetic, and not legal advice"}
	for _, clause := range state.Get("clauses").Items() {
		title := clause.Get("order").Text() + ". " + clause.Get("heading").Str()
		card.Blocks = append(card.Blocks, domain.Card(title, domain.Text(domain.Plain, clause.Get("text").Str())))
	}
	return card
}

func whatHappened(state *value.Value) domain.Block {
	return domain.Text(domain.Plain, tell(decode[Facts](state.Get("scenario"))))
}

func readingsCard(readings, state *value.Value) domain.Block {
	card := domain.Card("Two readings", whatHappened(state))
	for _, reading := range readings.Items() {
		card.Blocks = append(card.Blocks, domain.Card(reading.Get("label").Str(), domain.Text(domain.Plain, reading.Get("rationale").Str())))
	}
	return card
}

func futuresCard(state *value.Value) domain.Block {
	test := decode[CrashTest](state.Get("crashTest"))
	card := domain.Card("The two futures", whatHappened(state), domain.Table(futuresTable(test)))
	card.Tags = []string{test.Total.dollars() + " apart"}
	return card
}

// usualRule is where the form for the lock starts.
var usualRule = value.MustParse(`{"rule": {"trigger": {"requiredOccurrences": 2, "rollingWindowMonths": 6}, "cureDays": 10, "preserveAccruedCredits": true}}`)

func lockCard(state *value.Value) domain.Block {
	card := domain.Card("What should the clause mean?", domain.Text(domain.Plain, "Say when the customer may leave. Any new wording is tested against this."))
	fixed := atRevision(state).Set(value.Path{"rule", "trigger", "thresholdBps"}, state.At("terms", "slaThresholdBps"))
	card.Tone, card.Choices = domain.Focus, []domain.Choice{{Label: "Lock this meaning", Action: "lock_outcome", Args: fixed, Suggested: usualRule}}
	return card
}

func atRevision(state *value.Value) *value.Value {
	return value.Obj(value.Field("baseRevision", state.Get("revision")))
}

var testsInWords = map[string]string{
	"positive-trigger":         "Enough missed months, notice, and no fix",
	"insufficient-occurrences": "One missed month too few",
	"outside-window":           "The missed months are too far apart",
	"cure-period-open":         "The vendor still has a day to fix it",
	"cured-in-time":            "Fixed on the last day",
	"threshold-equality":       "One month is exactly at the threshold",
}

func testsCard(state *value.Value) domain.Block {
	card := domain.Card("The tests", domain.Text(domain.Plain, "Locked: "+inWords(state.At("lock", "rule"))+"."))
	var verification Verification
	isTested := state.Get("verification").IsSet()
	if isTested {
		verification = decode[Verification](state.Get("verification"))
		card.Tags = []string{
			fmt.Sprintf("%d of %d pass", verification.Passed, verification.Total),
			fmt.Sprintf("%d of %d altered rules caught", verification.Caught, verification.Altered),
		}
		card.Tone = domain.Bad
	}
	if verification.Eligible {
		card.Tone = domain.Good
	}
	failures := map[string]string{}
	for _, c := range verification.Counterexamples {
		failures[c.ID] = c.Reason
	}
	rows := [][]string{{"If", "may leave", "credits", "the proposed wording"}}
	for _, test := range decode[[]OutcomeTest](state.At("lock", "tests")) {
		result := "not tested yet"
		if reason, failed := failures[test.ID]; failed {
			result = "FAILS. " + reason
		} else if isTested {
			result = "passes"
		}
		rows = append(rows, []string{testsInWords[test.ID], yesNo(test.Expected.MayLeave), test.Expected.Credits.dollars(), result})
	}
	card.Blocks = append(card.Blocks, domain.Table(rows))
	return card
}

func redlineCard(state *value.Value) domain.Block {
	proposal := state.Get("proposal")
	card := domain.Card("The redline",
		domain.Change(proposal.Get("originalText").Str(), proposal.Get("proposedText").Str()),
		domain.Text(domain.Faint, "The agent's reason: "+proposal.Get("rationale").Str()))
	switch state.Get("phase").Str() {
	case redlineStaged:
		card.Tags = []string{"not tested yet"}
	case verified:
		args := atRevision(state).With("proposalId", proposal.Get("id"))
		card.Tone, card.Tags = domain.Focus, []string{"waits for you"}
		card.Choices = []domain.Choice{{Label: "Accept this wording", Action: "accept_redline", Args: args}}
	case accepted:
		card.Tone, card.Tags = domain.Good, []string{"accepted"}
	default:
		card.Tone, card.Tags = domain.Bad, []string{"fails its tests, so it cannot be accepted"}
	}
	return card
}
