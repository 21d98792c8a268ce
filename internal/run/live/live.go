// Package live holds one run while an agent makes it: an MCP client, a chat endpoint, or an agent in the workbench.
package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/answer"
	"toolpact/internal/target/recording"
)

// Session is a run in the making. It is safe for concurrent use.
type Session struct {
	Case *suite.Case
	// Unattended sessions have the case's "person" entries play the person.
	Unattended bool
	// Draft, if set, is given the run so far before each call or action is answered.
	Draft func(runs.Run)

	mutex   sync.Mutex
	suite   *suite.Suite
	steps   suite.Begun
	secrets *suite.Concealer
	run     runs.Run
	person  person
	turns   []runs.Turn
	// unsettled is set while the run holds a form that may yet be answered.
	unsettled bool
}

// Start begins a run of a case. Results come from the site, if one is given, else from the domain, else from the case's mockOutput.
func Start(ctx context.Context, s *suite.Suite, c *suite.Case, site target.Target) (*Session, error) {
	on := site
	if on == nil && s.Domain == nil {
		on = &recording.Recording{Contract: s.Contract, Mock: mocksOf(c, s.Contract)}
	} else if on == nil {
		on = s.Offline(nil)
	}
	steps, err := c.Begin(ctx, on)
	if err != nil {
		return nil, err
	}
	now := time.Now().UTC()
	return &Session{
		Case: c, suite: s, steps: steps, secrets: c.Concealer(steps.Session), person: person{waiting: slices.Clone(c.Person)},
		turns: []runs.Turn{{By: runs.ByUser, Text: c.Prompt}},
		run: runs.Run{
			ID: now.Format("20060102-150405-") + strings.ToLower(rand.Text()[:6]), Case: c.ID, Source: runs.Agent,
			RecordedAt: now.Format(time.RFC3339), Digests: c.Digests(),
		},
	}, nil
}

// mocksOf answers each call with the mockOutput of the first unused expected call of its tool, as webmcp-evals does.
func mocksOf(c *suite.Case, tools *contract.Contract) func(target.Request) *value.Value {
	unused := slices.Clone(c.Expect.Calls.Leaves)
	return func(call target.Request) *value.Value {
		tool := tools.Tool(call.Tool)
		var output *value.Value
		if i := slices.IndexFunc(unused, func(leaf grade.Leaf) bool { return leaf.Tool == tool.Name || leaf.Effect == tool.Effect }); i >= 0 {
			output = unused[i].Node.Get("mockOutput")
			unused = slices.Delete(unused, i, i+1)
		}
		if output == nil && tool.Output != nil {
			output, _ = solve.Example(tool.Output, tool.Output.Root)
		}
		return cmp.Or(output, value.EmptyObject)
	}
}

// Tools returns the declarations of the tools on offer now.
func (s *Session) Tools(ctx context.Context) (declarations []*value.Value, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.playCues(ctx, false)
	tools, err := s.steps.Target().Tools(ctx)
	for _, t := range tools {
		declarations = append(declarations, t.Declaration())
	}
	return declarations, errors.Join(err, s.person.fault)
}

// UnreadableCall is the name under which a call is recorded that could not be read at all.
const UnreadableCall = "(a call that could not be read)"

// deepestArgs leaves room for the run around them, which must be read back.
const deepestArgs = value.MaxDepth - 10

// Call takes an agent's call. The error says that it could not be checked or made; it is recorded all the same.
func (s *Session) Call(ctx context.Context, tool string, args *value.Value) (runs.Step, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.playCues(ctx, false)
	if tool == "" {
		tool = "(no name)" // a step with no name could not be read back
	}
	if args.Depth() > deepestArgs {
		args = value.Str(args.String()) // for the executor to refuse
	}
	step, err := s.take(ctx, runs.Step{Tool: tool, Args: args}, s.person.dialogs())
	s.playCues(ctx, false)
	s.draft()
	return step, errors.Join(err, s.person.fault)
}

// Act takes a person's action.
func (s *Session) Act(ctx context.Context, action string, args *value.Value) (runs.Step, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	step, err := s.take(ctx, runs.Step{Person: action, Args: args}, nil)
	s.draft()
	return step, err
}

// Progress returns how many of the script's steps the run has taken, and how many there are.
func (s *Session) Progress() (done, total int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.steps.Progress()
}

// PlayNext takes the script's next step, whoever's it is, and reports whether it ended as the script says.
func (s *Session) PlayNext(ctx context.Context) (asWritten bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	next, dialogs, err := s.steps.Next(ctx)
	if err != nil {
		return false, err
	}
	s.Unattended = false // or the person would do everything twice
	sayWhatIsDue := func() {
		for _, turn := range s.steps.TurnsDue() {
			s.say(turn.By, turn.Text)
		}
	}
	if len(s.steps.Ledger) == 0 {
		sayWhatIsDue()
	}
	step, err := s.take(ctx, next.Bare(), dialogs)
	if step.Code() == next.Code() {
		sayWhatIsDue()
	}
	s.draft()
	return step.Code() == next.Code(), err
}

func (s *Session) take(ctx context.Context, step runs.Step, dialogs []runs.Step) (runs.Step, error) {
	started := time.Now()
	_, err := s.steps.Take(ctx, step, dialogs...)
	e := &s.steps.Ledger[len(s.steps.Ledger)-1]
	if err != nil && s.steps.Target().Senses().Live {
		e.Outcome = answer.Failed("%v", err)
	} else if err != nil {
		e.Outcome = runs.Failure(domain.Refuse(runs.DomainFault, "Stop: the page's contract is broken.", "%v", err))
	}
	e.Milliseconds = max(float64(time.Since(started).Microseconds()), 1) / 1000
	s.unsettled = s.unsettled || e.Pending
	return e.Step, err
}

// Say notes a turn.
func (s *Session) Say(by runs.Speaker, words string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.say(by, words)
}

func (s *Session) say(by runs.Speaker, words string) {
	if strings.TrimSpace(words) != "" {
		s.turns = append(s.turns, runs.Turn{By: by, Text: words, AfterStep: len(s.steps.Ledger)})
	}
}

// Credit says who makes the calls.
func (s *Session) Credit(source runs.Source, agent string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.run.Source, s.run.Agent = source, agent
}

// Finish returns the run as it is to be recorded.
// The error says that a live site could not be looked at; the run is whole all the same.
func (s *Session) Finish(ctx context.Context, end runs.End) (run runs.Run, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.unsettled {
		s.run.Steps = nil
	}
	run = s.soFar()
	run.End, run.Turns = end, s.secrets.Turns(s.turns)
	run.Reply = runs.LastWords(run.Turns)
	if s.steps.Target().Senses().Live && !end.Incomplete() {
		err = s.Case.Witness(ctx, s.steps.Session, &run)
	}
	if err = errors.Join(err, s.person.fault); err != nil {
		run.End = runs.Interrupted
	}
	run.Steps = s.secrets.Replayable(run)
	return run, err
}

func (s *Session) draft() {
	if s.Draft != nil {
		s.Draft(s.soFar())
	}
}

// soFar copies only the steps that are new, so that a long run takes linear time, unless a new secret may be in the others.
func (s *Session) soFar() runs.Run {
	if s.secrets.CatchUp() {
		s.run.Steps = nil
		s.run.Edition++
	}
	for i := len(s.run.Steps); i < len(s.steps.Ledger); i++ {
		s.run.Steps = append(s.run.Steps, s.secrets.Step(s.steps.Ledger[i].Step))
	}
	run := s.run
	run.Steps = slices.Clip(run.Steps)
	return run
}

// LastWord has the person take the steps that are left, once the agent is done.
func (s *Session) LastWord(ctx context.Context) {
	for range s.Case.Person {
		s.Hear(ctx, true)
	}
}

// Result grades the run so far.
func (s *Session) Result(ctx context.Context) (*suite.Result, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.steps.Impatient = true // the agent may yet do what is expected
	defer func() { s.steps.Impatient = false }()
	run := s.run
	run.Turns = s.turns
	return s.Case.Judge(ctx, &run, s.steps.Session)
}
