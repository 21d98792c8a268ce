package clause

import (
	"cmp"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Reading is one way to understand the agreement as it stands.
type Reading struct {
	Label     string   `json:"label"`
	ClauseIDs []string `json:"clauseIds"`
	Semantics struct {
		Scope           string `json:"exclusiveRemedyScope"`
		MissesAreBreach bool   `json:"repeatedSlaFailureMayBeMaterialBreach"`
		KeepsCredits    bool   `json:"creditsSurviveTermination"`
	} `json:"semantics"`
}

// Branch is the future that follows from one reading.
type Branch struct {
	Label   string   `json:"label"`
	Reasons []string `json:"reasons"`
	Outcome
	CureDeadline Day `json:"cureDeadline"`
}

// Difference is a field in which two branches differ.
type Difference struct {
	Field  string       `json:"field"`
	Values *value.Value `json:"values"`
	Cents  Cents        `json:"differenceCents"`
}

// CrashTest is two readings run on the same facts.
type CrashTest struct {
	Branches        []Branch     `json:"branches"`
	DivergentFields []Difference `json:"divergentFields"`
	Total           Cents        `json:"totalFinancialDivergenceCents"`
}

// repeatedMisses is how many missed months, in no window, a reading calls repeated.
const repeatedMisses = 2

func (r Reading) run(facts Facts, terms Terms) Branch {
	misses, deadline := len(facts.misses(terms.ThresholdBps)), facts.NoticeDate+Day(terms.CureDays)
	obstacle := facts.noticeObstacle(deadline)
	switch {
	case r.Semantics.Scope != "sla_compensation_only":
		obstacle = "The credit is the only remedy, so the customer cannot leave."
	case !r.Semantics.MissesAreBreach:
		obstacle = "Missed months are no material breach."
	case misses < repeatedMisses:
		obstacle = "It takes two missed months to make a material breach."
	}
	fees := "The remaining fees are still owed."
	if obstacle == "" {
		fees = "No further fees are owed."
	}
	return Branch{
		Label: r.Label, CureDeadline: deadline, Outcome: facts.settle(terms, misses, obstacle == "", r.Semantics.KeepsCredits),
		Reasons: []string{"The service level was missed in " + text.Count(misses, "month") + ".", cmp.Or(obstacle, "The breach was not cured, so the customer may leave."), fees},
	}
}

// RunReadings runs two readings and measures how far apart they end. Their deadlines cannot differ.
func RunReadings(readings []Reading, facts Facts, terms Terms) CrashTest {
	a, b := readings[0].run(facts, terms), readings[1].run(facts, terms)
	test := CrashTest{Branches: []Branch{a, b}}
	money := func(field string, x, y Cents) {
		if gap := max(x-y, y-x); gap != 0 {
			test.DivergentFields, test.Total = append(test.DivergentFields, Difference{field, value.List(value.Int(int64(x)), value.Int(int64(y))), gap}), test.Total+gap
		}
	}
	money("serviceCreditsCents", a.Credits, b.Credits)
	if a.MayLeave != b.MayLeave {
		test.DivergentFields = append(test.DivergentFields, Difference{Field: "terminationAvailable", Values: value.List(value.Of(a.MayLeave), value.Of(b.MayLeave))})
	}
	money("futureFeesCents", a.FutureFees, b.FutureFees)
	return test
}
