package clause

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

var (
	terms       = Terms{ThresholdBps: 9950, CreditRateBps: 1000, CureDays: 30}
	defaultLock = Rule{ThresholdBps: 9950, Misses: 2, WindowMonths: 6, CureDays: 10, KeepsCredits: true}
)

func factsWith(changes string) Facts {
	return decode[Facts](builtIn().data.At("state", "scenario").Merge(value.MustParse(changes)))
}

func locks() iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		for n := range 5 * 19 * 61 * 2 {
			r := Rule{ThresholdBps: 9950, Misses: n % 5, WindowMonths: n / 5 % 19, CureDays: n / 95 % 61, KeepsCredits: n >= 95*61}
			if r.allowed() && !yield(r) {
				return
			}
		}
	}
}

func TestEachLockPassesItsOwnTestsAndNoOtherRuleDoes(t *testing.T) {
	count, start := 0, factsWith("{}")
	defaultTests := OutcomeTests(defaultLock, start, terms)
	for lock := range locks() {
		count++
		if !Verify(lock, OutcomeTests(lock, start, terms), terms).Eligible {
			t.Fatalf("%+v fails its own tests", lock)
		}
		if passes := counterexamples(lock, defaultTests, terms) == nil; passes != (lock == defaultLock) {
			t.Fatalf("%+v passes the default lock's tests: %t", lock, passes)
		}
	}
	if count != 5760 {
		t.Errorf("there are %d locks", count)
	}
}

// The threshold is rendered apart from the other figures, so every value of each covers every rule.
func TestWordingRoundTrips(t *testing.T) {
	check := func(r Rule) {
		if parsed, ok := ParseWording(r.Wording()); !ok || parsed != r {
			t.Fatalf("%+v came back as %+v", r, parsed)
		}
	}
	for r := range locks() {
		check(r)
	}
	r := defaultLock
	for r.ThresholdBps = 1; r.ThresholdBps <= 10_000; r.ThresholdBps++ {
		check(r)
	}
	wording := defaultLock.Wording()
	for _, tampered := range []string{wording + " ", strings.Replace(wording, "99.5", "99.0", 1), strings.ReplaceAll(wording, "99.5", "99.50"), strings.Replace(wording, "in 2 ", "in 1 ", 1)} {
		if _, ok := ParseWording(tampered); ok {
			t.Errorf("took %q", tampered)
		}
	}
}

func FuzzParseWording(f *testing.F) {
	f.Add(defaultLock.Wording())
	f.Fuzz(func(t *testing.T, wording string) {
		if r, ok := ParseWording(wording); ok && (!r.allowed() || r.Wording() != wording) {
			t.Fatalf("%q parsed as %+v", wording, r)
		}
	})
}

func TestCandidatesAgainstTheDefaultLock(t *testing.T) {
	tests := OutcomeTests(defaultLock, factsWith("{}"), terms)
	for want, change := range map[string]func(*Rule){
		"5 7 [occurrences-lower]": func(r *Rule) { r.Misses = 3 },
		"5 8 []":                  func(r *Rule) { r.Misses = 4 },
		"5 7 [window-expanded]":   func(r *Rule) { r.WindowMonths = 5 },
		"4 7 [cure-longer]":       func(r *Rule) { r.CureDays = 9 },
		"5 7 [cure-shorter]":      func(r *Rule) { r.CureDays = 11 },
		"0 8 []":                  func(r *Rule) { r.ThresholdBps = 9900 },
		"1 8 []":                  func(r *Rule) { *r = Rule{ThresholdBps: 10_000, Misses: 2, WindowMonths: 18, CureDays: 1} },
	} {
		candidate := defaultLock
		change(&candidate)
		if v := Verify(candidate, tests, terms); fmt.Sprint(v.Passed, v.Caught, v.Survivors) != want {
			t.Errorf("%+v: got %d %d %v, want %s", candidate, v.Passed, v.Caught, v.Survivors, want)
		}
	}
	if first := tests[0].Facts; fmt.Sprint(first.Uptime, first.ObservedAt) != "[{2025-08 9949} {2026-01 9949}] 2026-03-11" {
		t.Errorf("the first test has the facts %+v", first)
	}
}

func TestDivergence(t *testing.T) {
	readings := make([]Reading, 2)
	readings[1].Semantics.Scope, readings[1].Semantics.MissesAreBreach, readings[1].Semantics.KeepsCredits = "sla_compensation_only", true, true
	for changes, want := range map[string]Cents{
		`{}`: 8_000_000, `{"noticeGiven":false}`: 0, `{"observedAtDate":"2026-03-30"}`: 0, `{"observedAtDate":"2026-03-31"}`: 8_000_000,
		`{"curedAtDate":"2026-03-31"}`: 0, `{"curedAtDate":"2026-04-01"}`: 8_000_000, `{"monthlyFeeCents":1e12,"monthsRemaining":120}`: 120e12,
		`{"noticeDate":"2028-02-01","observedAtDate":"2028-03-01"}`: 0, `{"monthlyUptime":[{"month":"2026-01","uptimeBps":1},{"month":"2026-02","uptimeBps":9950}]}`: 0,
	} {
		if got := RunReadings(readings, factsWith(changes), terms).Total; got != want {
			t.Errorf("%s: got %d, want %d", changes, got, want)
		}
	}
	readings[1].Semantics.KeepsCredits = false
	if got := RunReadings(readings, factsWith(`{"monthlyFeeCents":19}`), terms); got.Total != 8*19+2 || len(got.DivergentFields) != 3 {
		t.Errorf("forfeited credits, each rounded down: %+v", got)
	}
}

func TestTheDomainChecksInputItself(t *testing.T) {
	d := New()
	w, err := d.Start(value.MustParse(`{"terms":{"serviceCreditRateBps":500}}`), "")
	if err != nil || w.State.At("terms", "slaThresholdBps").Int() != 9950 {
		t.Fatalf("a given state changes only what it names: %v", err)
	}
	const reading = `{"label":"One","rationale":"It follows the plain words.","clauseIds":["sla-exclusive-remedy","material-breach"],` +
		`"semantics":{"exclusiveRemedyScope":"sla_compensation_only","repeatedSlaFailureMayBeMaterialBreach":true,"creditsSurviveTermination":true}}`
	staging := func(second, more string) string {
		return `{"baseRevision":0,` + more + `"interpretations":[` + reading + "," + second + "]}"
	}
	other, facts := strings.Replace(reading, "Breach\":true", "Breach\":false", 1), w.State.Get("scenario")
	whatIf := func(key, v string) string {
		return `{"baseRevision":0,"rationale":"A what-if here.","scenario":` + facts.With(key, value.MustParse(v)).String() + "}"
	}
	for _, c := range [][3]string{
		{"verify_contract_tests", `{"baseRevision":9}`, "INVALID_PHASE"},
		{"stage_interpretations", `{"baseRevision":9}`, "STALE_REVISION"},
		{"stage_interpretations", staging(other, `"actor":"person",`), "INVALID_INPUT"},
		{"stage_interpretations", staging(strings.Replace(other, "material-breach", "c9", 1), ""), "UNKNOWN_CLAUSE"},
		{"stage_interpretations", staging(reading, ""), "INTERPRETATIONS_NOT_DISTINCT"},
		{"set_scenario_facts", whatIf("noticeDate", `"2026-02-30"`), "INVALID_INPUT"},
		{"set_scenario_facts", whatIf("curedAtDate", `"2026-02-28"`), "INVALID_INPUT"},
		{"set_scenario_facts", whatIf("monthlyUptime", `[{"month":"2026-01","uptimeBps":1},{"month":"2026-01","uptimeBps":2}]`), "INVALID_INPUT"},
		{"stage_interpretations", staging(other, ""), ""},
		{"run_contract_crash_test", `{"baseRevision":0,"interpretationSetId":"interpretation-set-2"}`, "UNKNOWN_INTERPRETATION_SET"},
		{"reset", `{}`, ""},
		{"stage_interpretations", staging(other, ""), ""},
		{"run_contract_crash_test", `{"baseRevision":0,"interpretationSetId":"interpretation-set-2"}`, ""},
	} {
		outcome, err := d.Apply(w, domain.Action{Effect: d.Describe().Effect(c[0]), Input: value.MustParse(c[1])})
		if refusal, _ := errors.AsType[*domain.Refusal](err); err == nil && c[2] == "" {
			w = outcome.World
		} else if refusal == nil || refusal.Code != c[2] {
			t.Fatalf("%s %s: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
	if credits := w.View.At("outcomes", "0", "serviceCreditsCents").Int(); credits != 100_000 {
		t.Errorf("at the given rate the credits are %d", credits)
	}
}
