package clause

import (
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// turn is one effect at work. Its input has passed the effect's schema.
type turn struct {
	*review
	state, input *value.Value
}

// decode converts a value that a schema has checked, or that this package wrote.
func decode[T any](v *value.Value) T {
	typed, err := value.To[T](v)
	if err != nil {
		panic(fmt.Sprintf("clause: %s is no %T: %v", v, typed, err))
	}
	return typed
}

func (t *turn) phase() string                  { return t.state.Get("phase").Str() }
func (t *turn) terms() Terms                   { return decode[Terms](t.state.Get("terms")) }
func (t *turn) set(key string, v *value.Value) { t.state = t.state.With(key, v) }
func (t *turn) enter(phase string)             { t.set("phase", value.Str(phase)) }

// newID counts on through a reset, so that an id in the ledger means one thing.
func (t *turn) newID(kind string) *value.Value {
	count := t.state.At("counters", kind).Int() + 1
	t.state = t.state.Set(value.Path{"counters", kind}, value.Int(count))
	return value.Str(fmt.Sprintf("%s-%d", kind, count))
}

// current refuses an input that is not the id of the record under key.
func (t *turn) current(input, key, code string) error {
	if given, id := t.input.Get(input), t.state.At(key, "id"); !value.Equal(given, id) {
		return domain.Refuse(code, fmt.Sprintf("Call again with %s %s.", input, id.Str()), "%s is %s, and the current one is %s", input, given, id)
	}
	return nil
}

func (t *turn) inspect() (*value.Value, error) {
	result := t.state.Pick("phase", "revision", "caseId", "synthetic")
	orNull := func(key string, path ...string) value.Member {
		return value.Field(key, t.state.At(path...).Or(value.Nil))
	}
	switch t.input.Get("view").Str() {
	case "clauses":
		var clauses []*value.Value
		for _, clause := range t.state.Get("clauses").Items() {
			clauses = append(clauses, clause.Without("order"))
		}
		return result.With("clauses", value.List(clauses...)), nil
	case "workflow":
		return result.Merge(value.Obj(orNull("interpretationSetId", "interpretationSet", "id"), orNull("outcomeLockId", "lock", "id"),
			orNull("lockedExpectedRule", "lock", "rule"), orNull("proposalId", "proposal", "id"))), nil
	}
	return result.Merge(t.state.Pick("scenarioId")).Merge(t.state.Get("scenario")).Merge(t.state.Get("terms")).With("glossary", t.data.Get("glossary")), nil
}

func (t *turn) stage() (*value.Value, error) {
	readings := decode[[]Reading](t.input.Get("interpretations"))
	for _, reading := range readings {
		if !slices.Contains(reading.ClauseIDs, remedyClause) || !slices.Contains(reading.ClauseIDs, breachClause) {
			return nil, domain.Invalid("the reading %q must cite both %s and %s", reading.Label, remedyClause, breachClause)
		}
	}
	if t.runReadings(readings).DivergentFields == nil {
		return nil, domain.Refuse("INTERPRETATIONS_NOT_DISTINCT", "Change one reading's semantics so that the outcomes differ.",
			"the two readings give the same outcome on the current facts")
	}
	id := t.newID("interpretation-set")
	t.set("interpretationSet", value.Obj(value.Field("id", id), value.Field("readings", t.input.Get("interpretations"))))
	t.enter(readingsStaged)
	return value.Obj(value.Field("interpretationSetId", id), value.Field("baseRevision", t.state.Get("revision")),
		value.Field("readingLabels", value.Strings([]string{readings[0].Label, readings[1].Label}))), nil
}

func (t *turn) runReadings(readings []Reading) CrashTest {
	return RunReadings(readings, decode[Facts](t.state.Get("scenario")), t.terms())
}

func (t *turn) storeCrashTest() *value.Value {
	t.set("crashTest", value.From(t.runReadings(decode[[]Reading](t.state.At("interpretationSet", "readings")))))
	return t.state.Get("crashTest")
}

func (t *turn) crashTest() (*value.Value, error) {
	if err := t.current("interpretationSetId", "interpretationSet", "UNKNOWN_INTERPRETATION_SET"); err != nil {
		return nil, err
	}
	t.enter(divergenceVisible)
	return t.input.Pick("interpretationSetId").Merge(t.storeCrashTest()), nil
}

func (t *turn) setFacts() (*value.Value, error) {
	scenario, rerun := t.input.Get("scenario"), value.Nil
	if err := decode[Facts](scenario).check(); err != nil {
		return nil, err
	}
	t.set("scenario", scenario)
	if t.phase() == divergenceVisible {
		rerun = t.storeCrashTest().Without("divergentFields")
	}
	return value.Obj(value.Field("monthsOfUptime", value.Int(scenario.Get("monthlyUptime").Len()))).
		Merge(scenario.Pick("monthlyFeeCents", "monthsRemaining", "noticeDate", "curedAtDate")).With("crashTest", rerun), nil
}

// ruleIn reads a rule that has passed its schema.
func ruleIn(v *value.Value) (Rule, error) {
	trigger := v.Get("trigger")
	rule := Rule{
		ThresholdBps: trigger.Get("thresholdBps").Int(), Misses: trigger.Get("requiredOccurrences").Int(),
		WindowMonths: trigger.Get("rollingWindowMonths").Int(), CureDays: v.Get("cureDays").Int(), KeepsCredits: v.Get("preserveAccruedCredits").IsTrue(),
	}
	if !rule.allowed() {
		return rule, domain.Invalid("rollingWindowMonths must be at least requiredOccurrences")
	}
	return rule, nil
}

func (t *turn) lock() (*value.Value, error) {
	rule, err := ruleIn(t.input.Get("rule"))
	if err != nil {
		return nil, err
	} else if threshold := t.terms().ThresholdBps; rule.ThresholdBps != threshold {
		return nil, domain.Invalid("the lock's threshold must be the contract's, %d", threshold)
	}
	// The starting facts, so that no what-if can make the tests impossible to pass.
	tests, id := OutcomeTests(rule, decode[Facts](t.state.At("start", "scenario")), t.terms()), t.newID("outcome-lock")
	t.set("lock", value.Obj(value.Field("id", id), value.Field("rule", t.input.Get("rule")), value.Field("tests", value.From(tests))))
	t.enter(outcomeLocked)
	return value.Obj(value.Field("outcomeLockId", id), value.Field("outcomeTestsTotal", value.Int(len(tests)))), nil
}

func (t *turn) remedyText() value.Path {
	i := slices.IndexFunc(t.state.Get("clauses").Items(), func(clause *value.Value) bool { return clause.Get("id").Str() == remedyClause })
	return value.Path{"clauses", fmt.Sprint(i), "text"}
}

func (t *turn) propose() (*value.Value, error) {
	written := t.input.Get("semanticRule")
	rule, err := ruleIn(written)
	if err != nil {
		return nil, err
	} else if err := t.current("outcomeLockId", "lock", "STALE_OUTCOME_LOCK"); err != nil {
		return nil, err
	}
	id := t.newID("proposal")
	texts := value.Obj(value.Field("originalText", t.state.At(t.remedyText()...)), value.Field("proposedText", value.Str(rule.Wording())))
	t.set("proposal", value.Obj(value.Field("id", id), value.Field("rule", written)).Merge(texts).Merge(t.input.Pick("rationale")))
	t.set("verification", value.Nil)
	t.enter(redlineStaged)
	return value.Obj(value.Field("proposalId", id)).Merge(t.input.Pick("targetClauseIds")).Merge(texts).
		With("rule", written.Get("trigger").Merge(written.Without("trigger"))).With("stagedOnly", value.True), nil
}

// testProposal tests the rule that the wording says, which is what a person would sign.
func (t *turn) testProposal() (Verification, error) {
	if err := t.current("proposalId", "proposal", "UNKNOWN_PROPOSAL"); err != nil {
		return Verification{}, err
	}
	meant, _ := ruleIn(t.state.At("proposal", "rule"))
	said, ok := ParseWording(t.state.At("proposal", "proposedText").Str())
	if !ok || said != meant {
		return Verification{}, domain.Refuse("RULE_MISMATCH", "Propose the rule again.", "the wording does not parse back into the rule")
	}
	return Verify(said, decode[[]OutcomeTest](t.state.At("lock", "tests")), t.terms()), nil
}

func (t *turn) verify() (*value.Value, error) {
	v, err := t.testProposal()
	if err != nil {
		return nil, err
	}
	t.enter(outcomeLocked)
	if v.Eligible {
		t.enter(verified)
	}
	t.set("verification", value.From(v))
	return t.input.Pick("proposalId").Merge(t.state.Get("verification").Without("caughtBy")), nil
}

func (t *turn) accept() (*value.Value, error) {
	if v, err := t.testProposal(); err != nil {
		return nil, err
	} else if !v.Eligible {
		return nil, domain.Refuse(domain.InvalidPhase, "Ask for a rule that passes.", "the proposal does not pass its tests")
	}
	t.state = t.state.Set(t.remedyText(), t.state.At("proposal", "proposedText"))
	t.set("revision", value.Int(t.state.Get("revision").Int()+1))
	t.enter(accepted)
	return t.input.Pick("proposalId").Merge(t.state.Pick("revision")), nil
}

func (t *turn) reset() (*value.Value, error) {
	t.state = opening(t.state.Get("start"), t.state.Get("counters"))
	return t.state.Pick("phase", "revision"), nil
}
