// Package suite joins cases to a contract and its domain: it checks that they
// fit, writes the scripts, and replays and grades one run at a time.
package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Suite is cases under one contract. It is safe for concurrent use.
type Suite struct {
	*executor.Executor
	Cases []*Case
	// Initial is the world of a case with no state or setup of its own.
	Initial domain.World
	// ToolsDigest identifies what an agent is shown today. It is "" without a contract.
	ToolsDigest func() string
	// SignIn holds the secrets that a site was given, to keep them out of recordings.
	SignIn secret.Set

	// live is set where a site can show what the cases ask.
	live      bool
	secretive map[string]*contract.Tool
	state     *value.Value
	byID      map[string]*Case
}

// Case is a case that is ready to run.
type Case struct {
	*cases.Case
	// Start is the world after the setup.
	Start domain.World
	// Err says why the case does not fit the contract. Such a case never passes.
	Err error

	suite   *Suite
	expect  grade.Expect
	digest  string
	secrets secret.Set
	script  func() ([]planned, error)
	// setupResults are the results that the setup names, offline.
	setupResults map[string]*value.Value
	checksCalls  bool
	gradesTurns  bool
}

// With returns a suite of other cases under the same contract.
func (s *Suite) With(all []*cases.Case) *Suite {
	s = new(*s)
	s.Cases, s.byID = nil, make(map[string]*Case, len(all))
	for _, written := range all {
		c := &Case{Case: written, Start: s.Initial, suite: s, expect: written.Expect, digest: written.Digest(), checksCalls: written.ChecksCalls()}
		c.gradesTurns = written.Expect.GradesTurns()
		c.script = sync.OnceValues(c.writeScript)
		if c.Err = c.check(); c.Err == nil {
			c.secrets = c.findSecrets()
			c.Err = c.prepare()
		}
		s.Cases, s.byID[c.ID] = append(s.Cases, c), c
	}
	return s
}

// Written returns the cases as they were read.
func (s *Suite) Written() (all []*cases.Case) {
	for _, c := range s.Cases {
		all = append(all, c.Case)
	}
	return all
}

// Err returns the problems of every case.
func (s *Suite) Err() error {
	var problems []error
	for _, c := range s.Cases {
		problems = append(problems, c.Err)
	}
	return errors.Join(problems...)
}

// GivenState returns the state that the suite gives in place of the domain's own, or nil.
func (s *Suite) GivenState() *value.Value { return s.state }

// Has reports whether the suite has a case of that id.
func (s *Suite) Has(id string) bool { return s.byID[id] != nil }

// Case returns the case of that id.
func (s *Suite) Case(id string) (*Case, error) {
	if c := s.byID[id]; c != nil {
		return c, nil
	}
	var ids []string
	for _, c := range s.Cases {
		ids = append(ids, c.ID)
	}
	return nil, fmt.Errorf("there is no case %q; %s", id, text.Suggest(id, ids))
}

// Keep drops every case but those of the given ids.
func (s *Suite) Keep(ids []string) error {
	for _, id := range ids {
		if _, err := s.Case(id); err != nil {
			return err
		}
	}
	s.Cases = slices.DeleteFunc(s.Cases, func(c *Case) bool { return !slices.Contains(ids, c.ID) })
	return nil
}

// Digests identifies what an agent would be shown for this case today.
func (c *Case) Digests() runs.Digests {
	return runs.Digests{Prompt: c.digest, Tools: c.suite.ToolsDigest()}
}

// ScriptState returns the state that the script leaves, if that is what the case expects.
func (c *Case) ScriptState() *value.Value { return c.expect.ExactState }

// WorldOf returns the domain's start for a case's state and clock, either of which may be absent.
func (s *Suite) WorldOf(state *value.Value, now string) (domain.World, error) {
	if state == nil && now == "" {
		return s.Initial, nil
	}
	return s.Domain.Start(state.Or(s.state), now)
}

func (c *Case) prepare() (err error) {
	if c.suite.Domain != nil {
		if c.Start, err = c.suite.WorldOf(c.State, c.Now); err != nil {
			return c.File.Problem(c.Node.Get("state").Or(c.Node.Get("now")).Pos(), "%s: cannot start from this: %v", c.ID, err)
		}
	}
	if c.suite.Domain == nil {
		c.Start.Now = c.Now
		if c.passesResults() {
			return nil
		}
	}
	p, err := c.begin(context.Background(), c.suite.Offline(nil)) // nothing offline waits
	if err == nil {
		err = p.setUp(context.Background())
	}
	if err != nil {
		return c.located(err)
	}
	c.Start, c.setupResults = p.World, p.results
	if c.StateFromScript && c.suite.Domain != nil {
		return c.findScriptState()
	}
	return nil
}

func (c *Case) findScriptState() error {
	plan, err := c.script()
	if err != nil {
		return err
	}
	p, err := c.begin(context.Background(), c.suite.Offline(nil))
	if err == nil {
		err = p.play(context.Background(), plan)
	}
	if err != nil {
		return c.located(err)
	}
	if e := stumble(p.Ledger, stepsOf(plan), c.Expect.Calls.Leaves); e != nil {
		at := c.Node
		if c.Case.Script != nil {
			at = c.Case.Script[e.Number-1].Node
		}
		return c.File.Problem(at.Pos(), "%s: the script %s", c.ID, c.secrets.Text(c.stumbled(e, stepsOf(plan))))
	}
	c.expect.ExactState = p.World.State
	return nil
}
