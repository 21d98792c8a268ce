// Package search goes breadth first through the states of a domain, by the agent's calls and the person's actions.
// Run looks for the domain's own faults, Changes for where it departs from an earlier version,
// and Cover for the sequences to hold a site to it with.
package search

import (
	"context"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target/model"
	"toolpact/lint"
)

// DefaultBudget is the number of steps that probe takes at most, unless it is told another.
const DefaultBudget = 200_000

// mostShrinks bounds the replays that shorten one finding.
const mostShrinks = 200

// Run searches the domain of a suite for at most budget steps.
func Run(ctx context.Context, s *suite.Suite, budget int, settings lint.Config) (*finding.Report, error) {
	starts := startsOf(s)
	f := &faultFinder{
		explorer: newExplorer(ctx, s.Executor, movesOf(s.Contract, starts)), suite: s, replay: newStepper(ctx, s.Executor),
		tallies: map[*move]*tally{}, tried: map[*call]bool{}, told: map[lint.Known]bool{}, tested: map[*node]tested{},
	}
	f.allRecords, f.edges, f.edgeStates = true, newEdgeMaker(s.Domain), min(1+budget/stepsPerEdgeState, mostEdgeStates)
	for _, m := range f.moves {
		f.tallies[m] = &tally{refusals: map[string]int{}}
	}
	var roots []*node
	for _, from := range starts {
		roots = append(roots, f.root(from, nil))
	}
	f.explore(f, roots, budget)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	report := &finding.Report{Search: f.extent(), Tools: f.tools()}
	if f.hasSeenAll() {
		f.findUnreached()
	} else if phases := f.unreachedPhases(); phases != nil {
		report.Caveats = append(report.Caveats, "These phases were not reached with the steps tried: "+text.List(phases))
	}
	if labels := f.withRecordsLeft(); labels != nil {
		report.Caveats = append(report.Caveats, "Not every record was tried in every state searched, for "+text.List(labels))
	}
	report.Judge(f.found, settings)
	return report, nil
}

// faultFinder is the visitor that holds each step to the invariants and the output schemas.
type faultFinder struct {
	*explorer
	suite   *suite.Suite
	replay  *stepper
	tallies map[*move]*tally
	tried   map[*call]bool
	tested  map[*node]tested
	told    map[lint.Known]bool
	found   []finding.Finding
}

// tested says which invariants need no further test in a state.
type tested struct {
	// state stands for those that see only the state, and the others for a step of that actor that changes nothing.
	state, idleAgent, idlePerson bool
}

func (f *faultFinder) offer(_ *node, m *move, offered bool) bool {
	if offered {
		f.tallies[m].offered = true
	}
	return offered
}

func (f *faultFinder) step(from *node, c *call, e *runs.Entry) *node {
	f.count(c, e)
	switch code := e.Code(); code {
	case "":
	case runs.DomainFault, runs.InvalidOutput:
		rule := domainFault
		if code == runs.InvalidOutput {
			rule = resultInvalid
		}
		found := finding.Finding{Rule: rule.ID, Tool: c.name(), Message: e.Error.Message, Location: f.locate(c.move)}
		f.tell(found, from, e, func(again *runs.Entry) bool { return again.Code() == code })
		if code == runs.DomainFault {
			return from
		}
	default:
		return from
	}
	to := f.reach(from, c, e.After, nil)
	f.testInvariants(from, to, c, e)
	return to
}

func (f *faultFinder) testInvariants(from, to *node, c *call, e *runs.Entry) {
	invariants := f.suite.Domain.Describe().Invariants
	if invariants == nil {
		return
	}
	done := f.tested[to]
	idle := &done.idleAgent
	if c.tool == nil {
		idle = &done.idlePerson
	}
	if from == to && *idle {
		return
	}
	for i := range invariants {
		invariant := &invariants[i]
		if invariant.OfState && done.state {
			continue
		}
		holds, err := invariant.Test(model.Transition(e))
		if holds {
			continue
		}
		found := finding.Finding{
			Rule: invariantBroken.ID, Tool: c.name(), Subject: invariant.Name, Location: invariant.Location,
			Message: fmt.Sprintf("a step of the %s breaks the invariant %s", e.Actor(), invariant.Name),
		}
		if err != nil {
			found.Rule, found.Message = domainFault.ID, err.Error()
		}
		f.tell(found, from, e, func(again *runs.Entry) bool {
			holds, againErr := invariant.Test(model.Transition(again))
			return again.Code() == e.Code() && !holds && (againErr == nil) == (err == nil)
		})
	}
	done.state, *idle = true, *idle || from == to
	f.tested[to] = done
}

// tell keeps the first finding of its kind, which is the shortest. An invariant is told once, whichever tools break it.
func (f *faultFinder) tell(found finding.Finding, from *node, e *runs.Entry, shows func(*runs.Entry) bool) {
	key := found.Known()
	if found.Subject != "" {
		key.Tool = ""
	}
	if f.told[key] {
		return
	}
	f.told[key] = true
	steps := append(from.path(), e.Bare())
	if f.roundabout {
		steps = Shrink(steps, mostShrinks, func(shorter []runs.Step) bool {
			again := f.replay.last(f.ctx, from.start.world, shorter)
			return again != nil && shows(again)
		})
	}
	steps[len(steps)-1] = f.replay.last(f.ctx, from.start.world, steps).Step
	found.Steps, found.Start = AllShown(f.suite.Contract, steps), from.start.written
	found.Message += from.start.from()
	f.found = append(f.found, found)
}

// locate returns where a move's effect is declared, or else its tool.
func (f *faultFinder) locate(m *move) source.Location {
	if at := locate(f.suite.Domain, "effects", m.effect.Name); at.File != "" || m.tool == nil {
		return at
	}
	return f.suite.Contract.File.Locate(m.tool.Node.Pos())
}

// locate returns the place of a name in a section of a domain's file, if it has one.
func locate(d domain.Domain, section, name string) source.Location {
	written, ok := d.(domain.Written)
	if !ok {
		return source.Location{}
	}
	file, _ := written.Source()
	return file.Locate(file.Root.Get(section).KeyPos(name))
}

func (f *faultFinder) extent() *finding.Search {
	extent := &finding.Search{States: len(f.nodes), Steps: f.steps, Complete: f.isComplete(), Values: map[string][]*value.Value{}}
	extent.Depth = slices.MaxFunc(f.nodes, func(a, b *node) int { return a.depth - b.depth }).depth
	for _, m := range f.moves {
		for _, args := range f.tallies[m].values {
			extent.Values[m.label()] = append(extent.Values[m.label()], Shown(f.suite.Contract, m.step(args)).Args)
		}
	}
	return extent
}
