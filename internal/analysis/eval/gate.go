package eval

import (
	"fmt"

	"toolpact/internal/data/text"
	"toolpact/internal/spec/runs"
)

// Gate says what the runs must reach. With no minimum, every run must pass.
type Gate struct {
	MinPassRate      *float64 `json:"minPassRate"`
	MinScore         *float64 `json:"minScore"`
	RequireFreshRuns bool     `json:"requireFreshRuns"`
	// ForScripts lets the minimums apply to scripts, where there are no agent runs.
	ForScripts bool `json:"-"`
}

// judge returns the reasons why the gate does not hold.
func (g Gate) judge(r *Report) (reasons []string) {
	add := func(format string, args ...any) { reasons = append(reasons, fmt.Sprintf(format, args...)) }
	for _, s := range r.Sources {
		noun := string(s.Source) + " run"
		lenient := (g.MinPassRate != nil || g.MinScore != nil) && (s.Source == runs.Agent || g.ForScripts && s == r.Summary)
		if s.Faults > 0 {
			add("the domain broke in %s", text.Count(s.Faults, noun))
		}
		if s.Unplayable > 0 {
			add("%s cannot be played", text.Count(s.Unplayable, "script"))
		}
		if s.Incomplete > 0 && (!lenient || s.Runs == 0) {
			add("%s did not finish", text.Count(s.Incomplete, noun))
		}
		if !lenient {
			if s.Passed < s.Runs {
				add("%s of %s failed", text.Number(s.Runs-s.Passed), text.Count(s.Runs, noun))
			}
			continue
		}
		if s.Runs > 0 && g.MinPassRate != nil && s.PassRate < *g.MinPassRate {
			add("the pass rate, %.3g, is below the minimum of %g", s.PassRate, *g.MinPassRate)
		}
		if s.Runs > 0 && g.MinScore != nil && s.Score < *g.MinScore {
			add("the mean score, %.4g, is below the minimum of %g", s.Score, *g.MinScore)
		}
		for _, c := range s.Cases {
			if c.MustPass && c.Passed < c.Runs {
				add("%s must pass, and failed %d of %s", c.ID, c.Runs-c.Passed, text.Count(c.Runs, noun))
			}
		}
	}
	switch agent := r.Of(runs.Agent); {
	case !g.RequireFreshRuns:
	case agent == nil:
		add("fresh agent runs are required, and there are none")
	case len(agent.RecordAgain)+len(agent.CasesWithoutRuns) > 0:
		add("fresh agent runs are required; record %s", text.List(append(agent.RecordAgain, agent.CasesWithoutRuns...)))
	}
	return reasons
}
