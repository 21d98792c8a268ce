package clause

import (
	"fmt"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

func (c Cents) dollars() string {
	if c%100 == 0 {
		return "$" + text.Number(int64(c/100))
	}
	return fmt.Sprintf("$%s.%02d", text.Number(int64(c/100)), c%100)
}

func yesNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

func say(format string, args ...any) domain.Passage {
	return domain.Passage{Text: fmt.Sprintf(format, args...)}
}

// Narrate implements domain.Narrator.
func (r *review) Narrate(effect string, after domain.Outcome) []domain.Passage {
	state := after.State
	switch effect {
	case "stage_interpretations":
		labels := after.Result.Get("readingLabels")
		return []domain.Passage{say("The agent sets out two readings of the agreement: %s and %s.", labels.Index(0), labels.Index(1))}
	case "run_contract_crash_test":
		return []domain.Passage{futures("Both readings are run on the same facts. "+tell(decode[Facts](state.Get("scenario"))), state)}
	case "set_scenario_facts":
		lead := "The agent asks what if the facts were different. " + tell(decode[Facts](state.Get("scenario")))
		if after.Result.Get("crashTest").IsSet() {
			return []domain.Passage{futures(lead, state)}
		}
		return []domain.Passage{{Text: lead}}
	case "lock_outcome":
		return []domain.Passage{say("The person decides what the clause should mean: %s. Six tests now hold any wording to that.", inWords(state.At("lock", "rule")))}
	case "propose_clarifying_redline":
		return []domain.Passage{say("The agent proposes a rule: %s. The agreement has not changed.", inWords(state.At("proposal", "rule")))}
	case "verify_contract_tests":
		return testResults(decode[Verification](state.Get("verification")))
	case "accept_redline":
		return []domain.Passage{{
			Text:  fmt.Sprintf("The person accepts. Only now does the agreement change, to revision %s.", state.Get("revision")),
			Table: [][]string{{"old wording", "new wording"}, {state.At("proposal", "originalText").Str(), state.At("proposal", "proposedText").Str()}},
		}}
	case "reset":
		return []domain.Passage{say("The person starts again from the original agreement.")}
	}
	return []domain.Passage{say("The agent reads the case.")}
}

func tell(f Facts) string {
	var months []string
	for _, u := range f.Uptime {
		months = append(months, fmt.Sprintf("%s%% in %s", percent(u.Bps), u.Month))
	}
	notice, cure := "No notice was given", "there is no fix"
	if f.NoticeGiven {
		notice = "Notice was given on " + f.NoticeDate.String()
	}
	if f.CuredAt != nil {
		cure = "the fix is dated " + f.CuredAt.String()
	}
	return fmt.Sprintf("Uptime was %s. %s; on %s %s.", strings.Join(months, ", "), notice, f.ObservedAt, cure)
}

func futures(lead string, state *value.Value) domain.Passage {
	test := decode[CrashTest](state.Get("crashTest"))
	return domain.Passage{Text: fmt.Sprintf("%s The two futures are %s apart.", lead, test.Total.dollars()), Table: futuresTable(test)}
}

func futuresTable(test CrashTest) [][]string {
	table := [][]string{{""}, {"credits"}, {"may leave"}, {"fees still owed"}, {"why"}}
	for _, b := range test.Branches {
		for row, cell := range []string{b.Label, b.Credits.dollars(), yesNo(b.MayLeave), b.FutureFees.dollars(), b.Reasons[1]} {
			table[row] = append(table[row], cell)
		}
	}
	return table
}

func inWords(written *value.Value) string {
	r, _ := ruleIn(written) // it was checked when it was stored
	credits := "loses"
	if r.KeepsCredits {
		credits = "keeps"
	}
	return fmt.Sprintf("the customer may leave after %d months under %s%% within %d months, notice, and %s without a fix, and %s the credits",
		r.Misses, percent(r.ThresholdBps), r.WindowMonths, text.Count(r.CureDays, "day"), credits)
}

func testResults(v Verification) []domain.Passage {
	lead := say("The wording passes %d/%d outcome tests, and the tests catch %d/%d slightly altered rules.", v.Passed, v.Total, v.Caught, v.Altered)
	if v.Eligible {
		return []domain.Passage{say("%s It says what the person meant, and waits for them to accept it.", lead.Text)}
	}
	lead.Text, lead.Table = lead.Text+" It gets this wrong:", [][]string{{"test and facts", "should be", "the wording gives"}}
	verdict := func(v Verdict) string { return "may leave: " + yesNo(v.MayLeave) + "; credits: " + v.Credits.dollars() }
	for _, c := range v.Counterexamples {
		lead.Table = append(lead.Table, []string{c.ID + ": " + tell(c.Facts), verdict(c.Expected), verdict(c.Actual) + ". " + c.Reason})
	}
	if len(v.SurvivorsInWords) == 0 {
		return []domain.Passage{lead, say("No single change would repair it, so catching every altered rule says nothing here.")}
	}
	return []domain.Passage{lead, say("The altered rule that is not caught is the repair: %s.", strings.Join(v.SurvivorsInWords, ", or "))}
}
