package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"toolpact/grade"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// Totals sums up graded runs.
type Totals struct {
	grade.Trials
	PassRate float64 `json:"passRate"`
	// Score is the mean.
	Score float64 `json:"score"`
	// Dimensions holds the mean share, 0 to 100, over the runs to which each applies.
	Dimensions grade.ByDimension[*float64] `json:"dimensions"`
}

// Summary sums up the runs of one source.
type Summary struct {
	Source runs.Source `json:"source"`
	Totals
	// PassK is empty where the runs are of several agents, each of which has its own.
	PassK  []float64       `json:"passK"`
	Agents []*AgentSummary `json:"-"`
	// These are counted apart from Runs.
	Incomplete int `json:"incomplete"`
	LeftOut    int `json:"leftOut"`
	Playable   int `json:"playable"`
	Unplayable int `json:"unplayable"`
	Unplayed   int `json:"unplayed"`
	// Stale runs are among Runs, unless they are left out.
	Stale int `json:"stale"`
	// Undated runs have no digests.
	Undated  int      `json:"undated"`
	Faults   int      `json:"faults"`
	Outcomes Outcomes `json:"recordedOutcomes"`
	// Caveats name what was not checked: scripts, expectations, and forms that nobody submitted.
	Caveats []string `json:"caveats"`
	// RecordAgain names the cases that have stale runs and no fresh one.
	RecordAgain      []string `json:"recordAgain"`
	CasesWithoutRuns []string `json:"casesWithoutRuns"`
	// Cases come worst first.
	Cases []*CaseSummary `json:"cases"`

	// stopped counts the runs that the agent kept from their end.
	stopped int
}

// TooManyUnfinished reports whether more than a tenth of the runs did not finish.
// Those that did are then no fair sample.
func (s *Summary) TooManyUnfinished() bool { return 10*s.Incomplete > s.Runs+s.Incomplete }

// Outcomes counts the recorded outcomes that the domain gave again, which tests the domain.
type Outcomes struct {
	Compared int `json:"compared"`
	Differ   int `json:"differ"`
	// First says where the first one differs.
	First string `json:"first,omitempty"`
}

func (o *Outcomes) add(r *suite.Result) {
	for i := range r.Steps {
		e := &r.Steps[i]
		if e.Agreement != runs.NotCompared {
			o.Compared++
		}
		if e.Agreement != runs.Differs {
			continue
		}
		o.Differ++
		if o.First == "" {
			o.First = fmt.Sprintf("%s in run %s, step %d", e.Name(), r.ID, e.Number)
		}
	}
}

// CaseSummary sums up the runs of one case.
type CaseSummary struct {
	ID       string `json:"id"`
	MustPass bool   `json:"mustPass"`
	Totals
	// Failures come commonest first.
	Failures []*Failure `json:"failures"`
}

// Failure is something that went wrong in one or more runs of a case.
type Failure struct {
	Dimension string `json:"dimension,omitempty"`
	Message   string `json:"message"`
	Count     int    `json:"count"`
	// Run and Step are where it first happened.
	Run  string `json:"run"`
	Step int    `json:"step,omitzero"`
}

// maxFailures bounds the different failures that are counted for a case, and so the memory.
const maxFailures = 100

type sums struct {
	grade.Trials
	score   float64
	shares  [grade.Dimensions]float64
	applied [grade.Dimensions]int
}

func (s *sums) add(r *suite.Result) {
	s.Runs++
	if r.Passed {
		s.Passed++
	}
	s.score += *r.Score
	for d := range r.Dimensions {
		if mark := &r.Dimensions[d]; mark.Checks > 0 {
			s.shares[d] += mark.Share()
			s.applied[d]++
		}
	}
}

func (s *sums) totals() Totals {
	t := Totals{Trials: s.Trials, PassRate: s.Rate(), Score: mean(s.score, s.Runs)}
	for d, count := range s.applied {
		if count > 0 {
			t.Dimensions[d] = new(mean(100*s.shares[d], count))
		}
	}
	return t
}

// mean rounds to one decimal, but never up to a perfect 100.
func mean(sum float64, count int) float64 {
	exact := sum / float64(max(count, 1))
	if exact < 100-1e-9 {
		exact = min(exact, 99.9)
	}
	return math.Round(10*exact) / 10
}

type caseTally struct {
	sums
	fresh, stale int
	failures     []*Failure
	byMessage    map[[2]string]*Failure
}

// Tally sums up the runs of one source as they come.
type Tally struct {
	sums
	apart   Summary
	suite   *suite.Suite
	seen    int
	cases   map[string]*caseTally
	caveats map[string]bool
	agents  agents
}

// NewTally returns an empty tally.
func NewTally(source runs.Source, s *suite.Suite) *Tally {
	return &Tally{apart: Summary{Source: source}, suite: s, cases: map[string]*caseTally{}, caveats: map[string]bool{}, agents: agents{}}
}

// Add counts a run.
func (t *Tally) Add(r *suite.Result) {
	t.seen++
	c := t.cases[r.Case]
	if c == nil {
		c = &caseTally{byMessage: map[[2]string]*Failure{}}
		t.cases[r.Case] = c
	}
	if r.Unfinished() && r.LeftOut == "" {
		t.apart.Incomplete++
		return
	}
	if r.Stale || r.LeftOut != "" {
		t.apart.Stale++
		c.stale++
	} else {
		c.fresh++
	}
	if r.LeftOut != "" {
		t.apart.LeftOut++
		return
	}
	if r.Undated && r.Source == runs.Agent {
		t.apart.Undated++
	}
	t.apart.Outcomes.add(r)
	if r.Skipped != nil {
		t.caveat(r.Case + ": skipped, as it cannot be observed here: expect." + strings.Join(r.Skipped, ", expect."))
	}
	for i := range r.Steps {
		if r.Steps[i].Pending {
			t.caveat(r.Case + ": the form " + r.Steps[i].Tool + " was filled and never submitted")
		}
	}
	if r.End.IsAgentsFault() {
		t.apart.stopped++
	}
	if r.Faulted() {
		t.apart.Faults++
	}
	switch {
	case r.Score != nil:
		t.sums.add(r)
		c.add(r)
		if r.Source == runs.Agent {
			t.agents.add(r)
		}
	case r.Unplayed != "":
		t.apart.Unplayed++
		t.caveat(r.Case + " is not played: " + r.Unplayed)
	case r.Passed:
		t.apart.Playable++
	default:
		t.apart.Unplayable++
	}
	if r.Problem != "" {
		c.note(r, "", grade.Failure{Message: r.Problem})
	}
	for d := range r.Dimensions {
		for _, failure := range r.Dimensions[d].Failures {
			c.note(r, grade.Dimension(d).String(), failure)
		}
	}
}

func (t *Tally) caveat(message string) {
	if !t.caveats[message] {
		t.caveats[message] = true
		t.apart.Caveats = append(t.apart.Caveats, message)
	}
}

func (c *caseTally) note(r *suite.Result, dimension string, f grade.Failure) {
	key := [2]string{dimension, f.Message}
	if known := c.byMessage[key]; known != nil {
		known.Count++
	} else if len(c.failures) < maxFailures {
		// The id is a slice of a block of the runs file, which should not be kept alive.
		c.byMessage[key] = &Failure{dimension, f.Message, 1, strings.Clone(r.ID), f.Step}
		c.failures = append(c.failures, c.byMessage[key])
	}
}

// Summary returns the sums so far.
func (t *Tally) Summary() *Summary {
	s := t.apart
	s.Totals = t.totals()
	var trials []grade.Trials
	for _, written := range t.suite.Cases {
		c := t.cases[written.ID]
		switch {
		case c == nil || c.fresh+c.stale == 0:
			s.CasesWithoutRuns = append(s.CasesWithoutRuns, written.ID)
			continue
		case c.fresh == 0:
			s.RecordAgain = append(s.RecordAgain, written.ID)
		}
		if c.Runs > 0 {
			trials = append(trials, c.Trials)
		}
		if c.Runs > 0 || c.failures != nil {
			slices.SortStableFunc(c.failures, func(a, b *Failure) int { return b.Count - a.Count })
			s.Cases = append(s.Cases, &CaseSummary{written.ID, written.MustPass, c.totals(), c.failures})
		}
	}
	slices.SortStableFunc(s.Cases, func(a, b *CaseSummary) int {
		return cmp.Or(cmp.Compare(a.PassRate, b.PassRate), cmp.Compare(a.Score, b.Score))
	})
	if s.Agents = t.agents.summaries(); len(s.Agents) < 2 {
		s.PassK = grade.PassK(trials)
	}
	return &s
}
