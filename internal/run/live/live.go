// Package live holds one run while it is being made: by an MCP client, a chat
// endpoint, an agent in the workbench, or a script on a page.
package live

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/value"
	"toolpact/internal/run/replay"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
)

// Session is a run in the making. It is safe for concurrent use.
type Session struct {
	Case *suite.Case
	// Unattended sessions have the case's "person" entries play the person.
	Unattended bool
	// Draft, if set, is given the run so far before each call or action is answered.
	Draft func(runs.Run)
	// Secrets knows what must stay out of the recording.
	Secrets *suite.Concealer

	mutex   sync.Mutex
	suite   *suite.Suite
	replay  *replay.Session
	page    *Stage
	run     runs.Run
	waiting []cases.Cue
	said    []string
	mocks   []grade.Leaf
}

// Start begins a run of a case. Results come from the domain, else from the
// page, if one is given, else from the case's mockOutput.
func Start(s *suite.Suite, c *suite.Case, page *Stage) *Session {
	now := time.Now().UTC()
	return &Session{
		Case: c, Secrets: c.Concealer(), suite: s, replay: s.Start(c.Start), page: page, waiting: slices.Clone(c.Person), mocks: slices.Clone(c.Expect.Calls.Leaves),
		run: runs.Run{
			ID: now.Format("20060102-150405-") + strings.ToLower(rand.Text()[:6]), Case: c.ID, Source: runs.Agent,
			RecordedAt: now.Format(time.RFC3339), Digests: c.Digests(),
		},
	}
}

// Tools returns the declarations of the tools on offer now.
func (s *Session) Tools() (tools []*value.Value) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.suite.Contract == nil {
		return s.page.declarations()
	}
	s.playCues(false)
	for _, t := range s.replay.Agent().Tools() {
		tools = append(tools, t.Declaration())
	}
	return tools
}

// deepestArgs leaves room for the run around them, which must be read back.
const deepestArgs = value.MaxDepth - 10

// Call takes an agent's call. The error says that it could not be checked; it is recorded all the same.
func (s *Session) Call(tool string, args *value.Value) (replay.Step, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.playCues(false)
	started := time.Now()
	if tool == "" {
		tool = "(no name)" // a step with no name could not be read back
	}
	if args.Depth() > deepestArgs {
		args = value.Str(args.String()) // for the executor to refuse
	}
	e, err := s.replay.Agent().Call(replay.Step{Tool: tool, Args: args})
	switch {
	case err != nil:
		e.Error = domain.Refuse(replay.DomainFault, "Stop: the page's contract is broken.", "%v", err)
	case e.Error != nil || s.suite.Domain != nil:
	case s.page != nil:
		e.Result, e.Error = s.page.Call(tool, e.Args)
	default:
		e.Result = s.mockOutput(e)
	}
	e.Milliseconds = milliseconds(started)
	step := e.Step
	s.playCues(false)
	s.draft()
	return step, err
}

func milliseconds(since time.Time) float64 {
	return max(float64(time.Since(since).Microseconds()), 1) / 1000
}

// mockOutput returns that of the first unused expected call of the tool, as webmcp-evals does.
func (s *Session) mockOutput(e *replay.Entry) *value.Value {
	i := slices.IndexFunc(s.mocks, func(leaf grade.Leaf) bool { return leaf.Tool == e.Tool || leaf.Effect == e.Effect })
	if i < 0 {
		return value.EmptyObject
	}
	output := s.mocks[i].Node.Get("mockOutput")
	s.mocks = slices.Delete(s.mocks, i, i+1)
	if output == nil {
		return value.EmptyObject
	}
	return output
}

// Answer is what the agent is told of a step.
func Answer(step replay.Step) *value.Value {
	if step.Error != nil {
		return value.Obj(value.Field("error", value.From(step.Error)))
	}
	return step.Result
}

// Act takes a person's action.
func (s *Session) Act(action string, args *value.Value) replay.Step {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	step := s.act(action, args)
	s.draft()
	return step
}

func (s *Session) act(action string, args *value.Value) replay.Step {
	started := time.Now()
	e := s.replay.Act(replay.Step{Person: action, Args: args})
	e.Milliseconds = milliseconds(started)
	return e.Step
}

// playCues lets the person do what is due. A cue with no condition is due when the agent's turn is over.
func (s *Session) playCues(turnOver bool) {
	for s.Unattended {
		i := slices.IndexFunc(s.waiting, func(cue cases.Cue) bool {
			if cue.When == "" || s.suite.Domain == nil {
				return turnOver
			}
			holds, _ := s.suite.Domain.Holds(cue.When, s.replay.World) // a broken condition never holds
			return holds
		})
		if i < 0 {
			return
		}
		cue := s.waiting[i]
		s.waiting = slices.Delete(s.waiting, i, i+1)
		if cue.Do != "" {
			s.act(cue.Do, cue.Args)
		}
		if cue.Say != "" {
			s.said, turnOver = append(s.said, cue.Say), false // it is the agent's turn again
		}
	}
}

// Hear returns what the person has said since it was last called.
func (s *Session) Hear(turnOver bool) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.playCues(turnOver && s.said == nil)
	said := s.said
	s.said = nil
	return said
}

// Credit says who makes the calls.
func (s *Session) Credit(source runs.Source, agent string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.run.Source, s.run.Agent = source, agent
}

// Run returns the run so far, as it would be recorded.
func (s *Session) Run(end runs.End) runs.Run {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	run := s.soFar()
	run.End = end
	return run
}

func (s *Session) draft() {
	if s.Draft != nil {
		s.Draft(s.soFar())
	}
}

// soFar copies only the steps that are new, so that a long run takes linear time.
func (s *Session) soFar() runs.Run {
	for i := len(s.run.Steps); i < len(s.replay.Ledger); i++ {
		s.run.Steps = append(s.run.Steps, s.Secrets.Step(s.replay.Ledger[i].Step))
	}
	run := s.run
	run.Steps = slices.Clip(run.Steps)
	return run
}

// Result grades the run so far.
func (s *Session) Result() (*suite.Result, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.Case.Judge(&s.run, s.replay)
}
