// Package suite joins cases to a contract and its domain: it checks that they
// fit, writes the scripts, and replays and grades one run at a time.
package suite

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/replay"
	"toolpact/internal/run/secret"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Suite is cases under one contract. It is safe for concurrent use.
type Suite struct {
	*replay.Executor
	Cases []*Case
	// Initial is the world of a case with no state or setup of its own.
	Initial domain.World
	// ToolsDigest identifies what an agent is shown today. It is "" without a contract.
	ToolsDigest func() string

	state *value.Value
	byID  map[string]*Case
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
	script  func() ([]replay.Step, error)
}

// ErrState marks a state that the domain cannot start from.
var ErrState = errors.New("this state cannot be used")

// New checks each case against c, which may be nil. A non-nil state replaces the domain's.
func New(c *contract.Contract, all []*cases.Case, state *value.Value) (*Suite, error) {
	executor, err := replay.New(c)
	if err != nil {
		return nil, err
	}
	s := &Suite{Executor: executor, state: state, ToolsDigest: func() string { return "" }}
	if c != nil {
		s.ToolsDigest = sync.OnceValue(c.Digest)
	}
	if s.Domain != nil {
		if s.Initial, err = s.Domain.Start(state, ""); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrState, err)
		}
	} else if state != nil {
		return nil, fmt.Errorf("%w without a domain; name one in the contract or with --domain", ErrState)
	}
	return s.With(all), nil
}

// With returns a suite of other cases under the same contract.
func (s *Suite) With(all []*cases.Case) *Suite {
	s = &Suite{Executor: s.Executor, Initial: s.Initial, ToolsDigest: s.ToolsDigest, state: s.state, byID: make(map[string]*Case, len(all))}
	for _, written := range all {
		c := &Case{Case: written, Start: s.Initial, suite: s, expect: written.Expect, digest: written.Digest()}
		c.script = sync.OnceValues(c.writeScript)
		if c.Err = c.check(); c.Err == nil {
			c.secrets = c.findSecrets()
			c.Err = c.prepare(s.state)
		}
		s.Cases, s.byID[c.ID] = append(s.Cases, c), c
	}
	return s
}

// Err returns the problems of every case.
func (s *Suite) Err() error {
	var problems []error
	for _, c := range s.Cases {
		problems = append(problems, c.Err)
	}
	return errors.Join(problems...)
}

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

func (c *Case) prepare(suiteState *value.Value) (err error) {
	if d := c.suite.Domain; d != nil && (c.State != nil || c.Now != "") {
		if c.Start, err = d.Start(c.State.Or(suiteState), c.Now); err != nil {
			return c.File.Problem(c.Node.Get("state").Or(c.Node.Get("now")).Pos(), "%s: cannot start from this: %v", c.ID, err)
		}
	}
	setup, err := c.SetupSteps()
	if err != nil {
		return err
	}
	if c.Start, err = c.mustPlay("setup", setup, nil); err != nil || !c.StateFromScript {
		return err
	}
	script, err := c.Script()
	if err != nil {
		return err
	}
	end, err := c.mustPlay("script", script, c.Expect.Calls.Leaves)
	c.expect.ExactState = end.State
	return err
}

func (c *Case) mustPlay(key string, steps []replay.Step, expectations []grade.Leaf) (domain.World, error) {
	session, err := c.suite.Play(c.Start, c.suite.unanswered(steps))
	if err != nil {
		return domain.World{}, err
	}
	if e := stumble(session.Ledger, steps, expectations); e != nil {
		return domain.World{}, c.File.Problem(c.Node.Get(key).Index(e.Number-1).Or(c.Node).Pos(), "%s: the %s %s", c.ID, key, c.secrets.Text(c.stumbled(e, steps)))
	}
	return session.World, nil
}
