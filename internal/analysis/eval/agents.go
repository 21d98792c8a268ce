package eval

import (
	"maps"
	"slices"
	"strings"

	"toolpact/grade"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// AgentSummary sums up the runs of one model or client. Those that name none go together.
type AgentSummary struct {
	Agent string `json:"agent"`
	Totals
	PassK []float64 `json:"passK"`
	// Usage is the sum over the RunsWithUsage that recorded any, and Milliseconds that over the TimedRuns.
	Usage         runs.Usage `json:"usage"`
	RunsWithUsage int        `json:"runsWithUsage"`
	Milliseconds  float64    `json:"durationMs"`
	TimedRuns     int        `json:"timedRuns"`
	// Cases are by id.
	Cases map[string]*grade.Trials `json:"cases"`

	sums sums
}

// agents holds each by its name.
type agents map[string]*AgentSummary

func (all agents) add(r *suite.Result) {
	a := all[r.Agent]
	if a == nil {
		// The name is a slice of a block of the runs file, which should not be kept alive.
		a = &AgentSummary{Agent: strings.Clone(r.Agent), Cases: map[string]*grade.Trials{}}
		all[a.Agent] = a
	}
	a.sums.add(r)
	trials := a.Cases[r.Case]
	if trials == nil {
		trials = &grade.Trials{}
		a.Cases[r.Case] = trials
	}
	if trials.Runs++; r.Passed {
		trials.Passed++
	}
	if r.Usage != (runs.Usage{}) {
		a.Usage.Add(r.Usage)
		a.RunsWithUsage++
	}
	if r.Milliseconds > 0 {
		a.Milliseconds, a.TimedRuns = a.Milliseconds+r.Milliseconds, a.TimedRuns+1
	}
}

func (all agents) summaries() (byName []*AgentSummary) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		a := all[name]
		var trials []grade.Trials
		for _, id := range slices.Sorted(maps.Keys(a.Cases)) {
			trials = append(trials, *a.Cases[id])
		}
		a.Totals, a.PassK = a.sums.totals(), grade.PassK(trials)
		byName = append(byName, a)
	}
	return byName
}
