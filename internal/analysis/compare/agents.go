package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolpact/grade"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/spec/runs"
)

// Agents says whose recordings each side has. A difference between two agents says nothing of the contract.
type Agents struct {
	Old []string `json:"old"`
	New []string `json:"new"`
	// Compared are those of both sides, if the sides differ. The runs of the others are left out.
	Compared []string `json:"compared"`
}

// Differ reports whether the sides are known to have other agents. One that names none may have had the same.
func (a Agents) Differ() bool {
	isNamed := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return name != "" })
	}
	return isNamed(a.Old) && isNamed(a.New) && !slices.Equal(a.Old, a.New)
}

// AreDisjoint reports whether no agent has runs on both sides.
func (a Agents) AreDisjoint() bool { return a.Differ() && a.Compared == nil }

// takes reports whether a run is among those to show. Where no agent is on both sides, all are, and none is judged.
func (a Agents) takes(run *runs.Run) bool {
	return run.Source != runs.Agent || a.Compared == nil || slices.Contains(a.Compared, run.Agent)
}

func (c *comparison) findAgents(ctx context.Context) error {
	of := func(side Side) ([]string, error) {
		names := map[string]bool{}
		err := runs.Each(ctx, runs.Files{Store: side.Store, Paths: side.Runs}, func(run *runs.Run) (name *string, _ error) {
			if run.Source == runs.Agent && !run.End.Incomplete() {
				name = new(strings.Clone(run.Agent))
			}
			return name, nil
		}, func(name *string) {
			if name != nil {
				names[*name] = true
			}
		})
		return slices.Sorted(maps.Keys(names)), err
	}
	var oldErr, newErr error
	c.Agents.Old, oldErr = of(c.Input.Old)
	c.Agents.New, newErr = of(c.Input.New)
	for _, name := range c.Agents.Old {
		if c.Agents.Differ() && slices.Contains(c.Agents.New, name) {
			c.Agents.Compared = append(c.Agents.Compared, name)
		}
	}
	return errors.Join(oldErr, newErr)
}

// byAgent pairs each agent's runs of each case, so that a change in who ran how often is not taken for a shift.
// It returns nil unless both sides have the same agents, and several.
func byAgent(before, after []*eval.AgentSummary) (each [][]grade.Paired) {
	if len(after) < 2 || !slices.EqualFunc(before, after, func(a, b *eval.AgentSummary) bool { return a.Agent == b.Agent }) {
		return nil
	}
	each = make([][]grade.Paired, len(after))
	for i, now := range after {
		for _, id := range slices.Sorted(maps.Keys(now.Cases)) {
			if was := before[i].Cases[id]; was != nil {
				each[i] = append(each[i], grade.Paired{Old: *was, New: *now.Cases[id]})
			}
		}
	}
	return each
}

// fallenAgent says whose pass rate fell by more than chance, which another's gain must not hide, or "".
func fallenAgent(agents []*eval.AgentSummary, each [][]grade.Paired) string {
	for i, paired := range each {
		shift := grade.Compare(paired)
		shift.P = min(shift.P*float64(len(each)), 1) // each further test is a further chance of a false alarm
		if shift.Significant() && shift.Change < 0 {
			return fmt.Sprintf("the pass rate of %s fell by more than chance: %s", cmp.Or(agents[i].Agent, "the unnamed agent"), Points(shift))
		}
	}
	return ""
}
