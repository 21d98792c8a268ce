package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"toolpact/internal/data/text"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
)

// reasons are why a gate does not hold.
type reasons []string

func (r *reasons) add(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

func judge(g config.Gate, r *Report) (why reasons) {
	for _, s := range r.Sources {
		if s.Faults > 0 {
			why.add("the domain broke in %s", s.count(s.Faults))
		}
		if s.Unplayable > 0 {
			why.add("%s cannot be played", text.Count(s.Unplayable, "script"))
		}
		if g.HasMinimum() && (s.Source == runs.Agent || g.ForScripts && s == r.Summary) {
			why = append(why, judgeByMinimums(g, s)...)
			continue
		}
		if s.Incomplete > 0 {
			why.add("%s did not finish", s.count(s.Incomplete))
		}
		if s.Passed < s.Runs {
			why.add("%s of %s failed", text.Number(s.Runs-s.Passed), s.count(s.Runs))
		}
	}
	if g.RequireFreshRuns {
		why = append(why, judgeFreshness(r.Of(runs.Agent))...)
	}
	return why
}

func (s *Summary) count(n int) string { return text.Count(n, string(s.Source)+" run") }

func judgeByMinimums(g config.Gate, s *Summary) (why reasons) {
	if s.TooManyUnfinished() {
		why.add("%s of %s did not finish, which is more than a tenth", text.Number(s.Incomplete), s.count(s.Runs+s.Incomplete))
	}
	if s.Runs == 0 && s.Playable > 0 {
		why.add("a minimum is set, and no script has a score; that takes a domain or a site")
	}
	hold := func(totals Totals, whose string) {
		if totals.Runs > 0 && g.MinPassRate != nil && totals.PassRate < *g.MinPassRate {
			why.add("the pass rate%s, %.3g, is below the minimum of %g", whose, totals.PassRate, *g.MinPassRate)
		}
		if totals.Runs > 0 && g.MinScore != nil && totals.Score < *g.MinScore {
			why.add("the mean score%s, %.4g, is below the minimum of %g", whose, totals.Score, *g.MinScore)
		}
	}
	if len(s.Agents) < 2 {
		hold(s.Totals, "")
	} else {
		for _, a := range s.Agents {
			hold(a.Totals, " of "+cmp.Or(a.Agent, "the unnamed agent"))
		}
	}
	// A mean would hide them, and only a minimum pass rate says that some runs may fail.
	if g.MinPassRate == nil && s.stopped > 0 {
		why.add("%s reached the step limit or spoilt an answer, which meets no minimum score", s.count(s.stopped))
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

// coverage holds, for each source in the runs files, the cases that have runs, and whether one of them counts.
type coverage map[runs.Source]map[string]bool

func (c coverage) add(r *suite.Result) {
	if r == nil {
		return
	}
	if c[r.Source] == nil {
		c[r.Source] = map[string]bool{}
	}
	c[r.Source][r.Case] = c[r.Source][r.Case] || r.Counts()
}

// gaps says what the runs files leave unchecked. Recorded scripts stand in only where there is no agent's run.
func (c coverage) gaps(s *suite.Suite, whole bool) (why reasons) {
	covered, hasAgent := c[runs.Agent]
	if !hasAgent {
		covered = c[runs.Script]
	}
	if !slices.Contains(slices.Collect(maps.Values(covered)), true) {
		return reasons{"no recorded run counts; record them again"}
	}
	for _, written := range s.Cases {
		counts, hasRuns := covered[written.ID]
		if written.MustPass && !counts && (whole || hasRuns) {
			why.add("%s must pass, and has no recorded run that counts", written.ID)
		}
	}
	return why
}
