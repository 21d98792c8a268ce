// Package clause is the built-in domain of unit tests for contract language.
//
// An agent stages two readings of a service agreement and runs both on the same
// facts. A person locks what the clause should mean. The agent proposes a rule,
// and repairs it until the lock's tests pass. The person accepts.
package clause

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// The phases, in order.
const (
	ready             = "ready"
	readingsStaged    = "interpretations_staged"
	divergenceVisible = "divergence_visible"
	outcomeLocked     = "outcome_locked"
	redlineStaged     = "redline_staged"
	verified          = "verified"
	accepted          = "accepted"
)

// whatIfRun holds once the readings have been run on other facts than the starting ones.
const whatIfRun = "what_if_run"

// nextAction is the one action that should follow in each phase.
var nextAction = map[string]string{
	ready: "stage_interpretations", readingsStaged: "run_contract_crash_test", divergenceVisible: "lock_outcome",
	outcomeLocked: "propose_clarifying_redline", redlineStaged: "verify_contract_tests", verified: "accept_redline",
}

type effect struct {
	domain.Effect
	apply func(*turn) (result *value.Value, err error)
}

func effects() []effect {
	write := func(name string, when ...string) domain.Effect {
		return domain.Effect{Name: name, Class: domain.Write, When: when}
	}
	byPerson := func(name string, class domain.Class, summary string, when ...string) domain.Effect {
		return domain.Effect{Name: name, Class: class, Access: domain.PersonOnly, Summary: summary, When: when}
	}
	return []effect{
		{domain.Effect{Name: "inspect_contract_case", Class: domain.Read, Untrusted: true}, (*turn).inspect},
		{write("stage_interpretations", ready), (*turn).stage},
		{write("run_contract_crash_test", readingsStaged), (*turn).crashTest},
		{write("set_scenario_facts", ready, readingsStaged, divergenceVisible), (*turn).setFacts},
		{write("propose_clarifying_redline", outcomeLocked), (*turn).propose},
		{write("verify_contract_tests", redlineStaged), (*turn).verify},
		{byPerson("lock_outcome", domain.Write, "Fixes what the clause should mean, as six tests.", divergenceVisible), (*turn).lock},
		{byPerson("accept_redline", domain.Terminal, "Puts the verified wording into the agreement.", verified), (*turn).accept},
		{byPerson("reset", domain.Write, "Returns to the starting case. The ledger keeps everything."), (*turn).reset},
	}
}

//go:embed case.yaml
var caseFile string

type review struct {
	description domain.Description
	effects     map[string]effect
	schemas     map[string]*schema.Schema
	data        *value.Value
}

var builtIn = sync.OnceValue(func() *review {
	f, err := source.Parse("case.yaml", caseFile)
	if err != nil {
		panic(err)
	}
	r := &review{description: domain.Description{Name: "clause"}, effects: map[string]effect{}, schemas: map[string]*schema.Schema{}, data: f.Root}
	for _, m := range f.Root.Get("schemas").Members() {
		r.schemas[m.Key] = schema.New(closed(m.Value))
	}
	for _, phase := range []string{ready, readingsStaged, divergenceVisible, outcomeLocked, redlineStaged, verified, accepted} {
		r.description.Conditions = append(r.description.Conditions, domain.Condition{Name: phase, Phase: true})
	}
	r.description.Conditions = append(r.description.Conditions, domain.Condition{Name: whatIfRun})
	r.description.Invariants = []domain.Invariant{
		domain.PersonsOwn("only_the_person_locks", "lock"),
		domain.PersonsOwn("only_the_person_changes_the_agreement", "clauses", "terms", "revision"),
		{Name: "only_the_person_accepts_and_only_what_is_verified", Holds: isAcceptedInTurn},
	}
	for _, e := range effects() {
		e.Closed, e.Inputs = true, domain.InputsOf(r.schemas[e.Name].Root)
		if revision := e.Input("baseRevision"); revision != nil {
			revision.Version = true
		}
		r.effects[e.Name], r.description.Effects = e, append(r.description.Effects, &e.Effect)
	}
	return r
})

func isAcceptedInTurn(t domain.Transition) (bool, error) {
	was, is := t.Before.Get("phase").Str(), t.State.Get("phase").Str()
	return is != accepted || was == accepted || was == verified && t.Actor == domain.Person, nil
}

// closed makes each object of a schema refuse unknown keys, and require those that have no default.
func closed(node *value.Value) *value.Value {
	if items := node.Get("items"); items != nil {
		return node.With("items", closed(items))
	} else if node.Get("properties") == nil {
		return node
	}
	var required []string
	for _, p := range node.Get("properties").Members() {
		node = node.Set(value.Path{"properties", p.Key}, closed(p.Value))
		if p.Value.Get("default") == nil {
			required = append(required, p.Key)
		}
	}
	return node.With("type", value.Str("object")).With("required", value.Strings(required)).With("additionalProperties", value.False)
}

// New returns the domain.
func New() domain.Domain { return builtIn() }

func (r *review) Describe() *domain.Description { return &r.description }

// Start takes a state as changes to the built-in case: its terms, scenario or clauses.
func (r *review) Start(given *value.Value, _ string) (domain.World, error) {
	start := r.data.Get("state")
	for _, m := range given.Members() {
		if m.Value.Kind() == value.Object {
			m.Value = start.Get(m.Key).Merge(m.Value)
		}
		start = start.With(m.Key, m.Value)
	}
	err := domain.Validate(r.schemas["state"], start)
	if err == nil {
		err = errors.Join(decode[Facts](start.Get("scenario")).check(), checkCited(value.Strings([]string{remedyClause, breachClause}), start))
	}
	if err != nil {
		return domain.World{}, err
	}
	state := opening(start, value.MustParse(`{"interpretation-set":0,"outcome-lock":0,"proposal":0}`))
	return domain.World{State: state, View: r.view(state)}, nil
}

// opening returns the state before any step. It keeps the start, for the lock's tests and for a reset.
func opening(start, counters *value.Value) *value.Value {
	const blank = `{"synthetic":true,"phase":"ready","revision":0,"interpretationSet":null,"crashTest":null,"lock":null,"proposal":null,"verification":null}`
	return start.Merge(value.MustParse(blank)).With("counters", counters).With("start", start)
}

func (r *review) Holds(condition string, w domain.World) (bool, error) {
	if condition == whatIfRun {
		return w.State.Get("crashTest").IsSet() && !value.Equal(w.State.Get("scenario"), w.State.At("start", "scenario")), nil
	}
	return w.State.Get("phase").Str() == condition, nil
}

func (r *review) Apply(w domain.World, action domain.Action) (domain.Outcome, error) {
	t := &turn{review: r, state: w.State, input: action.Input}
	result, err := t.take(r.effects[action.Effect.Name])
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		refusal.Message += fmt.Sprintf(" (the revision is %s)", w.State.Get("revision"))
	}
	if err != nil {
		return domain.Outcome{}, err
	}
	next := value.Nil
	if name := nextAction[t.phase()]; name != "" {
		next = value.Str(name)
	}
	if t.state != w.State {
		w.State, w.View = t.state, r.view(t.state)
	}
	return domain.Outcome{World: w, Result: result.With("next", next)}, nil
}

// take checks the phase, then the revision, then the rest.
func (t *turn) take(e effect) (*value.Value, error) {
	if e.When != nil && !slices.Contains(e.When, t.phase()) {
		return nil, domain.Refuse(domain.InvalidPhase, t.whatNow(), "%s needs the phase %s, and the phase is %s", e.Name, text.List(e.When), t.phase())
	}
	if base := t.input.Get("baseRevision"); e.Input("baseRevision") != nil && base.IsInteger() && base.Int() >= 0 && !value.Equal(base, t.state.Get("revision")) {
		return nil, domain.Refuse("STALE_REVISION", "Call again with the current revision as baseRevision.", "baseRevision %s is not the current one", base)
	}
	cited := slices.Clone(t.input.Get("targetClauseIds").Items())
	for _, reading := range t.input.Get("interpretations").Items() {
		cited = append(cited, reading.Get("clauseIds").Items()...)
	}
	if err := checkCited(value.List(cited...), t.state); err != nil {
		return nil, err
	} else if err := domain.Validate(t.schemas[e.Name], t.input); err != nil {
		return nil, err
	}
	return e.apply(t)
}

func (t *turn) whatNow() string {
	switch next := nextAction[t.phase()]; {
	case next == "":
		return "Stop: the wording has been accepted."
	case t.effects[next].Access == domain.PersonOnly:
		return "Wait for the person to " + next + "."
	default:
		return "Call " + next + "."
	}
}

func checkCited(cited, state *value.Value) error {
	var known []string
	for _, clause := range state.Get("clauses").Items() {
		known = append(known, clause.Get("id").Str())
	}
	for _, id := range cited.Items() {
		if id.Kind() == value.String && !slices.Contains(known, id.Str()) {
			return domain.Refuse("UNKNOWN_CLAUSE", "Cite only clauses of the agreement.", "there is no clause %s; the valid ids are %s", text.Brief(id), text.List(known))
		}
	}
	return nil
}

// view shows the phase, the two outcomes, the test results and what an agent may do.
func (r *review) view(state *value.Value) *value.Value {
	var offered []string
	for _, e := range r.description.Effects {
		if e.Allows(domain.Agent) && (e.When == nil || slices.Contains(e.When, state.Get("phase").Str())) {
			offered = append(offered, e.Name)
		}
	}
	tests := state.Get("verification")
	if tests.IsSet() {
		tests = tests.Pick("outcomeTestsPassed", "outcomeTestsTotal", "boundaryRulesCaught", "boundaryRulesTotal", "eligibleForHumanAcceptance")
	}
	return state.Pick("phase", "revision").Merge(value.Obj(
		value.Field("outcomes", state.At("crashTest", "branches").Or(value.Nil)),
		value.Field("divergenceCents", state.At("crashTest", "totalFinancialDivergenceCents").Or(value.Nil)),
		value.Field("proposedText", state.At("proposal", "proposedText").Or(value.Nil)),
		value.Field("tests", tests), value.Field("offered", value.Strings(offered))))
}
