package grade

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestCompareIsTheKnownExactTests(t *testing.T) {
	flipped := Paired{Trials{1, 1}, Trials{1, 0}}
	for name, c := range map[string]struct {
		cases []Paired
		want  float64
	}{
		"McNemar, six flips one way": {[]Paired{flipped, flipped, flipped, flipped, flipped, flipped}, 2.0 / 64},
		"Fisher, 4/4 against 0/4":    {[]Paired{{Trials{4, 4}, Trials{4, 0}}}, 2.0 / 70},
		"no variation":               {[]Paired{{Trials{500_000, 500_000}, Trials{3, 3}}}, 1},
	} {
		if got := Compare(c.cases).P; math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%s: p is %g, want %g", name, got, c.want)
		}
	}
}

// simulate returns how often a fall is called significant, and how often the
// interval holds the true change. A third of the cases always pass, and the
// others have any rate. A drop turns a share of each case's passes into failures.
func simulate(cases, trials int, drop float64) (alarms, covered float64) {
	const rounds, meanRate = 2000, 2.0 / 3
	r := rand.New(rand.NewPCG(uint64(cases), uint64(trials)))
	draw := func(rate float64) (t Trials) {
		for t.Runs = 0; t.Runs < trials; t.Runs++ {
			if r.Float64() < rate {
				t.Passed++
			}
		}
		return t
	}
	for range rounds {
		paired, truth := make([]Paired, cases), 0.0
		for i := range paired {
			rate := min(1.5*r.Float64(), 1)
			paired[i], truth = Paired{draw(rate), draw(rate * (1 - drop/meanRate))}, truth-rate*drop/meanRate/float64(cases)
		}
		shift := Compare(paired)
		if shift.Significant() && (shift.Change < 0 || drop == 0) {
			alarms++
		}
		if shift.Low <= truth && truth <= shift.High {
			covered++
		}
	}
	return alarms / rounds, covered / rounds
}

// The table in docs/gate.md is this test's log.
func TestFalseAlarmsAndPower(t *testing.T) {
	for _, c := range []struct{ cases, trials, detects int }{{3, 3, 0}, {10, 3, 35}, {10, 10, 20}, {50, 1, 25}, {50, 4, 15}, {200, 4, 10}} {
		falseAlarms, covered := simulate(c.cases, c.trials, 0)
		detected := 0
		for points := 5; detected == 0 && points <= 60; points += 5 {
			if power, _ := simulate(c.cases, c.trials, float64(points)/100); power >= 0.8 {
				detected = points
			}
		}
		t.Logf("%d cases, %d trials: false alarms %.1f%%, a drop of %d points is found 4 times in 5", c.cases, c.trials, 100*falseAlarms, detected)
		if falseAlarms > 0.05 || covered < 0.94 || detected != c.detects {
			t.Errorf("%d cases, %d trials: false alarms %.3f, coverage %.3f, detects %d", c.cases, c.trials, falseAlarms, covered, detected)
		}
	}
}
