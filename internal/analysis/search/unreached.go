package search

import (
	"maps"
	"slices"

	"toolpact/domain"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// mostValuesShown bounds a report's list of the arguments that one tool was tried with.
const mostValuesShown = 100

// tally is how far one move was reached.
type tally struct {
	offered          bool
	calls, succeeded int
	refusals         map[string]int
	values           []*value.Value
	// open is set once the state was changed by a value that stands for others which were not tried.
	open bool
}

func (f *faultFinder) count(c *call, e *runs.Entry) {
	t := f.tallies[c.move]
	t.calls++
	if e.Error == nil {
		t.succeeded++
	} else if t.succeeded == 0 {
		t.refusals[e.Code()]++
	}
	t.open = t.open || e.Before.State != e.After.State && c.hasOpenValue()
	if len(t.values) < mostValuesShown && !f.tried[c] {
		f.tried[c] = true
		t.values = append(t.values, c.args)
	}
}

// hasOpenValue reports whether an argument is neither one of a fixed set, nor the id of a record in the state at hand.
func (c *call) hasOpenValue() bool {
	return !c.exhaustive && (c.root.branches != nil || slices.ContainsFunc(c.root.properties, func(s *slot) bool {
		v := c.args.Get(s.name)
		return v != nil && !s.exhaustive && (s.isNumber || !value.Contains(s.drawn, v))
	}))
}

func (t *tally) commonestRefusal() string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(t.refusals)), func(a, b string) int { return t.refusals[a] - t.refusals[b] })
}

func (f *faultFinder) tools() (tools []finding.Tool) {
	for _, tool := range f.suite.Contract.Tools {
		i := slices.IndexFunc(f.moves, func(m *move) bool { return m.tool == tool })
		if i < 0 {
			tools = append(tools, finding.Tool{Name: tool.Name, Untested: "no call can reach its effect; toolpact lint says why"})
			continue
		}
		t := f.tallies[f.moves[i]]
		reached := finding.Tool{Name: tool.Name, Calls: t.calls, Succeeded: t.succeeded}
		switch {
		case t.succeeded > 0:
		case !t.offered:
			reached.Untested = "no state that was searched offers it"
		case t.calls == 0 && f.isComplete():
			reached.Untested = "no arguments were found that fit its schema; a case can give some"
		case t.calls == 0:
			reached.Untested = "the budget ran out first"
		default:
			reached.Untested = "every call failed, most often with " + t.commonestRefusal()
		}
		tools = append(tools, reached)
	}
	return tools
}

// isInDoubt reports whether a move that never succeeded might do so with arguments that were not tried.
func (f *faultFinder) isInDoubt(m *move) bool {
	t := f.tallies[m]
	neverAllowed := m.tool != nil && !t.offered || t.calls > 0 && t.refusals[domain.InvalidPhase] == t.calls
	return t.succeeded == 0 && !m.exhaustive && !neverAllowed
}

// hasSeenAll reports whether no other arguments could have led to other states.
func (f *faultFinder) hasSeenAll() bool {
	return f.isComplete() && !slices.ContainsFunc(f.moves, func(m *move) bool {
		return f.tallies[m].open || f.isInDoubt(m) && m.effect.Class != domain.Read
	})
}

// findUnreached is for a search that has seen all.
func (f *faultFinder) findUnreached() {
	for _, m := range f.moves {
		t := f.tallies[m]
		switch {
		case m.tool == nil || t.succeeded > 0 || f.isInDoubt(m):
		case !t.offered:
			f.found = append(f.found, finding.Finding{
				Rule: neverOffered.ID, Tool: m.name(), Location: f.suite.Contract.File.Locate(m.tool.Node.KeyPos("availableWhen")),
				Message: "no state offers it; it needs " + text.List(m.tool.AvailableWhen),
			})
		case t.calls > 0 && t.refusals[runs.DomainFault]+t.refusals[runs.InvalidOutput] == 0: // those are told already
			f.found = append(f.found, finding.Finding{
				Rule: neverSucceeds.ID, Tool: m.name(), Location: f.locate(m),
				Message: "every call in every state is refused, most often with " + t.commonestRefusal(),
			})
		}
	}
	for _, phase := range f.unreachedPhases() {
		f.found = append(f.found, finding.Finding{
			Rule: neverReached.ID, Subject: phase, Location: locate(f.suite.Domain, "phases", phase),
			Message: "no steps lead to the phase " + phase,
		})
	}
}

func (f *faultFinder) unreachedPhases() (phases []string) {
	for _, condition := range f.suite.Domain.Describe().Conditions {
		holdsIn := func(n *node) bool {
			holds, err := f.suite.Domain.Holds(condition.Name, n.world)
			return holds || err != nil
		}
		if condition.Phase && !slices.ContainsFunc(f.nodes, holdsIn) {
			phases = append(phases, condition.Name)
		}
	}
	return phases
}
