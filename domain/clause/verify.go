package clause

import (
	"fmt"
	"slices"

	"toolpact/internal/data/text"
)

// OutcomeTest is facts, and what the locked meaning makes of them.
type OutcomeTest struct {
	ID       string  `json:"testId"`
	Facts    Facts   `json:"facts"`
	Expected Verdict `json:"expected"`
}

// Verdict is the part of an outcome that tests compare.
type Verdict struct {
	MayLeave bool  `json:"terminationAvailable"`
	Credits  Cents `json:"serviceCreditsCents"`
}

// OutcomeTests builds the six tests that pin a rule down. Whether the customer
// may leave is fixed by each test's design, not computed by the code under test.
func OutcomeTests(lock Rule, start Facts, terms Terms) []OutcomeTest {
	first, deadline := start.NoticeDate.month()-Month(lock.WindowMonths+1), start.NoticeDate+Day(lock.CureDays)
	at := func(offset, bps int) Uptime { return Uptime{first + Month(offset), bps} }
	var allButLast []Uptime
	for offset := range lock.Misses - 1 {
		allButLast = append(allButLast, at(offset, lock.ThresholdBps-1))
	}
	test := func(id string, mayLeave bool, observed Day, cured *Day, last ...Uptime) OutcomeTest {
		facts := start
		facts.Uptime, facts.NoticeGiven, facts.ObservedAt, facts.CuredAt = slices.Concat(allButLast, last), true, observed, cured
		return OutcomeTest{id, facts, Verdict{mayLeave, facts.settle(terms, len(facts.misses(lock.ThresholdBps)), mayLeave, lock.KeepsCredits).Credits}}
	}
	lastInWindow := at(lock.WindowMonths-1, lock.ThresholdBps-1)
	return []OutcomeTest{
		test("positive-trigger", true, deadline, nil, lastInWindow),
		test("insufficient-occurrences", false, deadline, nil),
		test("outside-window", false, deadline, nil, at(lock.WindowMonths, lock.ThresholdBps-1)),
		test("cure-period-open", false, deadline-1, nil, lastInWindow),
		test("cured-in-time", false, deadline, &deadline, lastInWindow),
		test("threshold-equality", false, deadline, nil, at(lock.WindowMonths-1, lock.ThresholdBps)),
	}
}

// Counterexample is a test that a rule fails.
type Counterexample struct {
	OutcomeTest
	Actual Verdict `json:"actual"`
	Reason string  `json:"reason"`
}

func counterexamples(rule Rule, tests []OutcomeTest, terms Terms) (failed []Counterexample) {
	for _, test := range tests {
		outcome, reason := rule.Run(test.Facts, terms)
		if outcome.MayLeave == test.Expected.MayLeave {
			reason = "The credits differ."
		}
		if actual := (Verdict{outcome.MayLeave, outcome.Credits}); actual != test.Expected {
			failed = append(failed, Counterexample{test, actual, reason})
		}
	}
	return failed
}

type alteration struct {
	id, inWords string
	rule        Rule
}

// alterations returns the eight rules that differ from r in one thing. They may be out of bounds.
func alterations(r Rule) []alteration {
	altered := func(id, inWords string, change func(*Rule)) alteration {
		a := alteration{id, inWords, r}
		change(&a.rule)
		return a
	}
	instead := func(to, from int, noun string) string {
		return fmt.Sprintf("%s in place of %d", text.Count(to, noun), from)
	}
	credits := map[bool]string{true: "credits lost on leaving, not kept", false: "credits kept on leaving, not lost"}
	return []alteration{
		altered("occurrences-lower", instead(r.Misses-1, r.Misses, "missed month"), func(r *Rule) { r.Misses-- }),
		altered("occurrences-higher", instead(r.Misses+1, r.Misses, "missed month"), func(r *Rule) { r.Misses++ }),
		altered("window-expanded", "a window of "+instead(r.WindowMonths+1, r.WindowMonths, "month"), func(r *Rule) { r.WindowMonths++ }),
		altered("cure-shorter", "a cure period of "+instead(r.CureDays-1, r.CureDays, "day"), func(r *Rule) { r.CureDays-- }),
		altered("cure-longer", "a cure period of "+instead(r.CureDays+1, r.CureDays, "day"), func(r *Rule) { r.CureDays++ }),
		altered("credits-toggled", credits[r.KeepsCredits], func(r *Rule) { r.KeepsCredits = !r.KeepsCredits }),
		altered("termination-removed", "no right to leave", func(r *Rule) { r.neverLeaves = true }),
		altered("comparator-inclusive", "a month exactly at the threshold counted as missed", func(r *Rule) { r.inclusive = true }),
	}
}

// Verification is how a candidate does on a lock's tests, and how its altered rules do.
type Verification struct {
	Passed          int              `json:"outcomeTestsPassed"`
	Total           int              `json:"outcomeTestsTotal"`
	Counterexamples []Counterexample `json:"failedTestCounterexamples"`
	Caught          int              `json:"boundaryRulesCaught"`
	Altered         int              `json:"boundaryRulesTotal"`
	// Survivors pass every test. For a candidate that fails one, a survivor is the change that would repair it.
	Survivors        []string `json:"boundarySurvivors"`
	SurvivorsInWords []string `json:"boundarySurvivorsInWords"`
	// CaughtBy holds the tests that each altered rule fails.
	CaughtBy map[string][]string `json:"caughtBy"`
	Eligible bool                `json:"eligibleForHumanAcceptance"`
}

// Verify tests a candidate.
func Verify(candidate Rule, tests []OutcomeTest, terms Terms) Verification {
	v := Verification{Total: len(tests), Counterexamples: counterexamples(candidate, tests, terms), CaughtBy: map[string][]string{}}
	for _, a := range alterations(candidate) {
		for _, failed := range counterexamples(a.rule, tests, terms) {
			v.CaughtBy[a.id] = append(v.CaughtBy[a.id], failed.ID)
		}
		v.Altered++
		if v.CaughtBy[a.id] == nil {
			v.Survivors, v.SurvivorsInWords = append(v.Survivors, a.id), append(v.SurvivorsInWords, a.inWords)
		}
	}
	v.Passed, v.Caught = v.Total-len(v.Counterexamples), len(v.CaughtBy)
	v.Eligible = v.Passed == v.Total && v.Caught == v.Altered
	return v
}
