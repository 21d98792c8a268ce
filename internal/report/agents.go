package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/text"
)

const agentsSideBySide = 8

func agentName(name string) string { return cmp.Or(text.Clip(name, 40), "(unnamed)") }

// perRun is a mean, or "" where no run recorded the figure.
func perRun(sum, runs int) string {
	if runs == 0 {
		return ""
	}
	return text.Number((sum + runs/2) / runs)
}

func hasCosts(a *eval.AgentSummary) bool { return a.RunsWithUsage+a.TimedRuns > 0 }

// agents shows each agent apart, where there are several or their costs are known.
func (d *Doc) agents(s *eval.Summary, contractTokens int) {
	if len(s.Agents) < 2 && !slices.ContainsFunc(s.Agents, hasCosts) {
		return
	}
	rows := [][]string{{"agent", "passed", "score", "pass^k", "tokens in", "tokens out", "seconds"}}
	for _, a := range s.Agents[:d.shown(len(s.Agents), casesShown)] {
		k, seconds := min(len(a.PassK), 5), ""
		if a.TimedRuns > 0 {
			seconds = strconv.FormatFloat(a.Milliseconds/1000/float64(a.TimedRuns), 'f', 1, 64)
		}
		rows = append(rows, []string{
			agentName(a.Agent), passed(a.Trials), score(a.Score), fmt.Sprintf("pass^%d %.3f", k, a.PassK[k-1]),
			perRun(a.Usage.InputTokens, a.RunsWithUsage), perRun(a.Usage.OutputTokens, a.RunsWithUsage), seconds,
		})
	}
	d.out.heading(2, "By agent, with the mean cost of a run")
	d.out.table(rows)
	d.more(len(s.Agents), casesShown, "agent")
	if contractTokens > 0 {
		d.say(faint, "The tools are about %s of each request.", text.Count(contractTokens, "token"))
	}
	if len(s.Agents) > 1 {
		d.casesByAgent(s)
	}
}

func (d *Doc) casesByAgent(s *eval.Summary) {
	agents := s.Agents[:min(len(s.Agents), agentsSideBySide)]
	rows := [][]string{{"case"}}
	for _, a := range agents {
		rows[0] = append(rows[0], agentName(a.Agent))
	}
	for _, c := range s.Cases[:d.shown(len(s.Cases), casesShown)] {
		row := []string{text.Clip(c.ID, 40)}
		for _, a := range agents {
			cell := ""
			if trials := a.Cases[c.ID]; trials != nil {
				cell = passed(*trials)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	d.out.table(rows)
}

// costChange says how the contract's size moved.
func costChange(r *compare.Report) string {
	line := "The tools are about " + moved(text.Number(r.OldTokens), text.Number(r.NewTokens)) + " tokens of each request"
	if percent := 100 * float64(r.NewTokens-r.OldTokens) / float64(r.OldTokens); r.OldTokens > 0 && math.Abs(percent) >= 1 {
		line += fmt.Sprintf(" (%+.0f%%)", percent)
	}
	return line + "."
}

// costsMore reports whether the contract has grown by enough to be said outside a fold.
func costsMore(r *compare.Report) bool { return 4*r.NewTokens >= 5*r.OldTokens }

func agentNames(names []string) string {
	names = slices.Clone(names)
	for i := range names {
		names[i] = agentName(names[i])
	}
	return text.List(names)
}

func (d *Doc) otherAgents(a compare.Agents) {
	if a.Differ() && !a.AreDisjoint() {
		d.say(warn, "The old runs are by %s, and the new by %s. Only those of %s are compared.", agentNames(a.Old), agentNames(a.New), agentNames(a.Compared))
	}
}

// recordedCosts shows what each agent's runs took under the two versions.
func (d *Doc) recordedCosts(e *compare.Evidence) {
	for _, is := range e.New.Agents[:d.shown(len(e.New.Agents), casesShown)] {
		i := slices.IndexFunc(e.Old.Agents, func(a *eval.AgentSummary) bool { return a.Agent == is.Agent })
		if i < 0 || e.Method != compare.Recordings || len(e.New.Agents) == 1 && !hasCosts(is) {
			continue
		}
		was := e.Old.Agents[i]
		line := agentName(is.Agent) + ": passed " + moved(passed(was.Trials), passed(is.Trials))
		if was.RunsWithUsage > 0 && is.RunsWithUsage > 0 {
			tokens := func(a *eval.AgentSummary) string {
				return perRun(a.Usage.InputTokens+a.Usage.OutputTokens, a.RunsWithUsage)
			}
			line += ", tokens a run " + moved(tokens(was), tokens(is))
		}
		if was.TimedRuns > 0 && is.TimedRuns > 0 {
			line += ", ms a run " + moved(perRun(int(was.Milliseconds), was.TimedRuns), perRun(int(is.Milliseconds), is.TimedRuns))
		}
		d.out.item(0, plain, line)
	}
}
