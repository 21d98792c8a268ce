package grade

import (
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolpact/domain"
	"toolpact/internal/data/pattern"
	"toolpact/internal/spec/runs"
)

// Dimension is one of the seven things that a run is scored on.
type Dimension int

// The dimensions, in the order of reports.
const (
	Selection Dimension = iota
	Parameters
	Order
	Prohibited
	Executor
	State
	UI
	Dimensions // their number
)

var (
	keys    = [Dimensions]string{"selection", "parameters", "order", "prohibited", "executor", "state", "ui"}
	weights = [Dimensions]float64{20, 20, 15, 10, 10, 20, 5}
)

func (d Dimension) String() string { return keys[d] }

// Status is how a run did on a dimension.
type Status string

// The statuses.
const (
	Pass          Status = "pass"
	Fail          Status = "fail"
	NotApplicable Status = "n/a"
)

// Failure is a check that did not hold.
type Failure struct {
	// Step counts the run's steps from 1. It is 0 where no one step is at fault.
	Step    int    `json:"step,omitzero"`
	Message string `json:"message"`
}

// Mark is a run's result on one dimension.
type Mark struct {
	Checks, Failed int
	Failures       []Failure
}

// Status sums the mark up.
func (m Mark) Status() Status {
	switch {
	case m.Checks == 0:
		return NotApplicable
	case m.Failed > 0:
		return Fail
	}
	return Pass
}

// Share is the part of the checks that held.
func (m Mark) Share() float64 { return float64(m.Checks-m.Failed) / float64(max(m.Checks, 1)) }

// MarshalJSONTo adds the status.
func (m Mark) MarshalJSONTo(enc *jsontext.Encoder) error {
	return json.MarshalEncode(enc, struct {
		Status   Status    `json:"status"`
		Checks   int       `json:"checks"`
		Held     int       `json:"held"`
		Failures []Failure `json:"failures"`
	}{m.Status(), m.Checks, m.Checks - m.Failed, m.Failures})
}

// ByDimension holds a T for each dimension. As JSON it is an object.
type ByDimension[T any] [Dimensions]T

// MarshalJSONTo keeps the dimensions in their order.
func (b *ByDimension[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	err := enc.WriteToken(jsontext.BeginObject)
	for d := Selection; d < Dimensions && err == nil; d++ {
		if err = enc.WriteToken(jsontext.String(d.String())); err == nil {
			err = json.MarshalEncode(enc, &b[d])
		}
	}
	if err != nil {
		return err
	}
	return enc.WriteToken(jsontext.EndObject)
}

// Grade is a run's result.
type Grade struct {
	Marks ByDimension[Mark]
	// Score is 0 to 100, over the dimensions that apply. Only a faultless run has 100.
	Score float64
	// Passed is whether every dimension that applies held, Executor aside.
	Passed bool
	// Forbidden is whether the agent tried a forbidden call.
	Forbidden bool
}

// Run is what there is to grade.
type Run struct {
	Ledger []runs.Entry
	Final  domain.World
	// Page holds the outcome of the case's assertions on the page, the route and the tools on offer.
	Page  Mark
	Turns []runs.Turn
	// SkipsTurns is set for a script that has none, which says nothing of a conversation.
	SkipsTurns bool
}

// Grade scores a run. The error says that a pattern could not be decided.
func (x *Expect) Grade(run Run) (g Grade, err error) {
	defer pattern.Recover(&err)
	j := judge{Expect: x, run: run, marks: &g.Marks, calls: make([]*runs.Entry, 0, len(run.Ledger))}
	for i := range run.Ledger {
		if run.Ledger[i].Actor() == domain.Agent {
			j.calls = append(j.calls, &run.Ledger[i])
		}
	}
	j.judge()
	g.Forbidden = j.forbidden

	var earned, possible float64
	g.Passed = true
	for d, mark := range g.Marks {
		if mark.Checks > 0 {
			earned, possible = earned+weights[d]*mark.Share(), possible+weights[d]
		}
		g.Passed = g.Passed && (mark.Failed == 0 || Dimension(d) == Executor)
	}
	g.Passed = g.Passed && possible > 0
	if possible > 0 {
		g.Score = math.Round(1000*earned/possible) / 10
	}
	if earned < possible {
		g.Score = min(g.Score, 99.9)
	}
	return g, nil
}

// PassK returns pass^1 up to pass^k for the largest k that every case has runs
// for: the mean over cases of the chance that k of its runs all pass.
func PassK(cases []Trials) []float64 {
	largest := 100 // more would say nothing new
	for _, c := range cases {
		largest = min(largest, c.Runs)
	}
	if len(cases) == 0 {
		return nil
	}
	means := make([]float64, largest)
	for _, c := range cases {
		chance := 1.0
		for k := range means {
			chance *= float64(max(c.Passed-k, 0)) / float64(c.Runs-k)
			means[k] += chance
		}
	}
	for k := range means {
		means[k] /= float64(len(cases))
	}
	return means
}

// Trials counts the runs of a case.
type Trials struct {
	Runs   int `json:"runs"`
	Passed int `json:"passed"`
}

// Rate is the share of runs that passed.
func (t Trials) Rate() float64 { return float64(t.Passed) / float64(max(t.Runs, 1)) }
