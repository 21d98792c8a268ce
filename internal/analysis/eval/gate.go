package eval

import (
	"fmt"
	"slices"

	"toolpact/internal/data/text"
	"toolpact/internal/run/suite"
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

// reasons are why a gate does not hold.
type reasons []string

func (r *reasons) add(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

// HasMinimum reports whether the gate lets some runs fail.
func (g Gate) HasMinimum() bool { return g.MinPassRate != nil || g.MinScore != nil }

func (g Gate) judge(r *Report) (why reasons) {
	for _, s := range r.Sources {
		if s.Faults > 0 {
			why.add("the domain broke in %s", s.count(s.Faults))
		}
		if s.Unplayable > 0 {
			why.add("%s cannot be played", text.Count(s.Unplayable, "script"))
		}
		if g.HasMinimum() && (s.Source == runs.Agent || g.ForScripts && s == r.Summary) {
			why = append(why, g.judgeByMinimums(s)...)
			continue
		}
		if s.Incomplete > 0 {
			why.add("%s did not finish", s.count(s.Incomplete))
		}
		if s.Passed < s.Runs {
			why.add("%s of %s failed", text.Number(s.Runs-s.Passed), s.count(s.Runs))
		}
	}
	if s := r.Summary; s.NoScript > 0 && s.Runs+s.Playable+s.Unplayable == 0 {
		why.add("nothing was checked: no case has a script or expects a call; add one, or record runs")
	}
	if g.RequireFreshRuns {
		why = append(why, judgeFreshness(r.Of(runs.Agent))...)
	}
	return why
}

func (s *Summary) count(n int) string { return text.Count(n, string(s.Source)+" run") }

func (g Gate) judgeByMinimums(s *Summary) (why reasons) {
	if s.TooManyUnfinished() {
		why.add("%s of %s did not finish, which is more than a tenth", text.Number(s.Incomplete), s.count(s.Runs+s.Incomplete))
	}
	if s.Runs == 0 && s.Playable > 0 {
		why.add("a minimum is set, and no script has a score; that takes a domain or a site")
	}
	if s.Runs > 0 && g.MinPassRate != nil && s.PassRate < *g.MinPassRate {
		why.add("the pass rate, %.3g, is below the minimum of %g", s.PassRate, *g.MinPassRate)
	}
	if s.Runs > 0 && g.MinScore != nil && s.Score < *g.MinScore {
		why.add("the mean score, %.4g, is below the minimum of %g", s.Score, *g.MinScore)
	}
	for _, c := range s.Cases {
		if c.MustPass && c.Passed < c.Runs {
			why.add("%s must pass, and failed %d of %s", c.ID, c.Runs-c.Passed, s.count(c.Runs))
		}
	}
	return why
}

func judgeFreshness(agent *Summary) (why reasons) {
	if agent == nil {
		return reasons{"fresh agent runs are required, and there are none"}
	}
	if missing := slices.Concat(agent.RecordAgain, agent.CasesWithoutRuns); len(missing) > 0 {
		why.add("fresh agent runs are required; record %s", text.List(missing))
	}
	if agent.Undated > 0 {
		why.add("fresh agent runs are required, and nothing shows the age of %s with no digests", agent.count(agent.Undated))
	}
	return why
}

// coverage holds, for each source in the runs files, the cases that have a run that counts.
type coverage map[runs.Source]map[string]bool

func (c coverage) add(r *suite.Result) {
	if r == nil {
		return
	}
	if c[r.Source] == nil {
		c[r.Source] = map[string]bool{}
	}
	if r.Counts() {
		c[r.Source][r.Case] = true
	}
}

// gaps says what the runs files leave unchecked. Recorded scripts stand in only where there is no agent's run.
func (c coverage) gaps(s *suite.Suite) (why reasons) {
	covered, hasAgent := c[runs.Agent]
	if !hasAgent {
		covered = c[runs.Script]
	}
	if len(covered) == 0 {
		return reasons{"no recorded run counts; record them again"}
	}
	for _, written := range s.Cases {
		if written.MustPass && !covered[written.ID] {
			why.add("%s must pass, and has no recorded run that counts", written.ID)
		}
	}
	return why
}
