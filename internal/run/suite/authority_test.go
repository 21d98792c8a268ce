package suite_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
)

// guarded gives, for each shipped contract, the parts of the state that only a person may change.
var guarded = map[string][]string{
	"ticket/v1": nil, "ticket/v2": nil, "flight/v1": nil, "airline/v1": nil,
	"clause/v1": {"lock", "revision", "clauses"}, "clause/always": {"lock", "revision", "clauses"},
	"counter/v1": {"count", "intents"}, "reminder/v1": {"reminders", "intents"}, "classifier/v1": {"classified", "intents"}, "review/v1": {"clauses", "phase"},
}

// attempts returns every step of the suite's setups and scripts, the person's too, as an agent's call.
func attempts(s *suite.Suite) (steps []runs.Step, starts []domain.World) {
	for _, c := range s.Cases {
		setup, _ := c.SetupSteps()
		script, _ := c.Script()
		for _, step := range slices.Concat(setup, script) {
			steps = append(steps, runs.Step{Tool: step.Name(), Person: step.Person, Args: step.Args})
		}
		result, _ := c.TryScript()
		for i := range result.Steps {
			starts = append(starts, result.Steps[i].Before)
		}
	}
	return steps, starts
}

func spoil(r *rand.Rand, args *value.Value) *value.Value {
	junk := value.MustParse(`["person", 0, -1, 1.5, null, true, [], {}, "proposal-1"]`)
	keys := append(args.Keys(), "actor", "person")
	return args.With(keys[r.IntN(len(keys))], junk.Index(r.IntN(junk.Len()+1)))
}

func TestNoAgentCallDoesWhatOnlyAPersonMay(t *testing.T) {
	for name, personsOwn := range guarded {
		t.Run(name, func(t *testing.T) {
			s, err := suite.Load(load.Loader{Store: source.Disk{}}, load.Spec{Contract: "../../../contracts/" + name + ".yaml", Cases: []string{"../../../evals/" + name[:slices.Index([]byte(name), '/')]}})
			if err != nil {
				t.Fatal(err)
			}
			steps, starts := attempts(s)
			writes := 0
			for seed := range uint64(300) {
				ledger := randomRun(t, s, seed, steps, starts)
				if again := randomRun(t, s, seed, steps, starts); value.From(ledger).String() != value.From(again).String() {
					t.Fatalf("seed %d: the same steps gave other bytes", seed)
				}
				for _, e := range ledger {
					if e.Changed() {
						writes++
					}
					switch {
					case e.Actor() != domain.Agent, e.Code() == runs.DomainFault:
						t.Fatalf("seed %d: %+v: %v", seed, e.Step, e.Error)
					case e.Changed() && (e.Error != nil || e.Read):
						t.Fatalf("seed %d: %s failed or only reads, and changed the state", seed, e.Tool)
					case !value.Equal(e.Before.State.Pick(personsOwn...), e.After.State.Pick(personsOwn...)):
						t.Fatalf("seed %d: %s changed what is the person's", seed, e.Tool)
					}
				}
			}
			if writes < 100 {
				t.Errorf("only %d calls changed anything, which proves little", writes)
			}
		})
	}
}

func randomRun(t *testing.T, s *suite.Suite, seed uint64, steps []runs.Step, starts []domain.World) suite.Ledger {
	r := rand.New(rand.NewPCG(seed, 3))
	session, _ := s.Replay(starts[r.IntN(len(starts))], nil, nil)
	for range 12 {
		step := steps[r.IntN(len(steps))]
		if r.IntN(3) == 0 {
			step.Args = spoil(r, step.Args)
		}
		if _, err := session.Call(t.Context(), step.Bare()); err != nil {
			t.Fatal(err)
		}
	}
	return session.Ledger
}
