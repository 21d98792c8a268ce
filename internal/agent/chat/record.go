package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"toolpact/internal/agent/transcript"
	"toolpact/internal/data/value"
	"toolpact/internal/run/live"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Recorder makes runs of a suite's cases.
type Recorder struct {
	Client *Client
	Suite  *suite.Suite
	// Site, if set, answers the calls.
	Site   target.Site
	System string
	// MaxSteps bounds the calls of one run.
	MaxSteps, Trials, Concurrency int
	// Save is called for each run as it ends, one at a time. Why is set where the endpoint failed.
	Save func(run runs.Run, why error) error
	// Draft, if set, is given each run under way after each of its calls.
	Draft func(runs.Run)
}

// Record runs every trial. It stops early if ctx ends, or on an error that the other trials would meet too.
func (r *Recorder) Record(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var mutex sync.Mutex
	var workers sync.WaitGroup
	var fatal error
	todo := make(chan *suite.Case)
	for range r.Concurrency {
		workers.Go(func() {
			for c := range todo {
				run, why, err := r.trial(ctx, c)
				mutex.Lock()
				if run != nil {
					err = errors.Join(err, r.Save(*run, why))
				}
				if errors.Is(why, errHopeless) {
					err = errors.Join(err, why)
				}
				if err != nil {
					fatal = cmp.Or(fatal, err)
					stop()
				}
				mutex.Unlock()
			}
		})
	}
	// Trial by trial, so that a recording that is stopped early still covers the cases evenly.
	for i := 0; i < r.Trials*len(r.Suite.Cases) && ctx.Err() == nil; i++ {
		todo <- r.Suite.Cases[i%len(r.Suite.Cases)]
	}
	close(todo)
	workers.Wait()
	return fatal
}

// trial makes one run. The first error is the endpoint's, and the second toolpact's own.
func (r *Recorder) trial(ctx context.Context, c *suite.Case) (_ *runs.Run, endpointErr, err error) {
	if ctx.Err() != nil {
		return nil, nil, nil
	}
	var on target.Target
	if r.Site != nil {
		visit, err := r.Site.Open(ctx)
		if err != nil {
			return nil, nil, err
		}
		defer visit.Close()
		on = visit
	}
	talk := conversation{Recorder: r}
	if talk.session, err = live.Start(ctx, r.Suite, c, on); err != nil {
		return nil, nil, err
	}
	talk.session.Unattended = true
	talk.session.Draft = r.Draft
	talk.session.Credit(runs.Agent, r.Client.Model)
	end := talk.hold(ctx)
	run, err := talk.session.Finish(ctx, end, talk.reply)
	if end == runs.Interrupted && run.Steps == nil {
		return nil, nil, talk.fault
	}
	return &run, talk.endpointErr, errors.Join(err, talk.fault)
}

type conversation struct {
	*Recorder
	session            *live.Session
	messages           []*value.Value
	calls              int
	reply              string
	endpointErr, fault error
}

func message(role, content string) *value.Value {
	return value.Obj(value.Field("role", value.Str(role)), value.Field("content", value.Str(content)))
}

func (c *conversation) hold(ctx context.Context) runs.End {
	if c.System != "" {
		c.messages = append(c.messages, message("system", c.System))
	}
	c.messages = append(c.messages, earlierTurns(c.session.Case.Messages)...)
	if c.session.Case.Prompt != "" {
		c.messages = append(c.messages, message("user", c.session.Case.Prompt))
	}
	for {
		tools, err := c.session.Tools(ctx)
		if err != nil {
			c.fault = err
			return runs.Interrupted
		}
		answer, err := c.Client.complete(ctx, c.messages, functions(tools))
		if ctx.Err() != nil {
			return runs.Interrupted
		} else if err != nil {
			c.endpointErr = err
			return runs.EndpointError
		}
		calls := answer.Get("tool_calls").Items()
		c.messages, c.reply = append(c.messages, answer), transcript.TextOf(answer.Get("content"))
		for _, call := range calls {
			c.calls++
			if c.calls > c.MaxSteps {
				return runs.StepLimit
			}
			step, err := c.session.Call(ctx, call.At("function", "name").Str(), transcript.Arguments(call.At("function", "arguments")))
			c.fault = err
			if err != nil {
				return runs.Interrupted
			}
			c.messages = append(c.messages, message("tool", step.Answer().Text()).With("tool_call_id", call.Get("id")))
		}
		if said := c.session.Hear(ctx, len(calls) == 0); said != nil {
			c.messages = append(c.messages, message("user", strings.Join(said, "\n")))
		} else if len(calls) == 0 {
			return runs.Done
		}
	}
}

func functions(declarations []*value.Value) (tools []*value.Value) {
	noParameters := value.MustParse(`{"type":"object","properties":{}}`)
	for _, d := range declarations {
		function := d.Pick("name", "description").With("parameters", d.Get("inputSchema").Or(noParameters))
		tools = append(tools, value.Obj(value.Field("type", value.Str("function")), value.Field("function", function)))
	}
	return tools
}

// earlierTurns converts webmcp-evals' messages. Chat messages pass as they are.
func earlierTurns(turns []*value.Value) (messages []*value.Value) {
	lastCall := map[string]*value.Value{}
	for i, turn := range turns {
		switch name := turn.Get("name").Str(); turn.Get("type").Str() {
		case "functioncall":
			lastCall[name] = value.Str(fmt.Sprint("call-", i+1))
			function := turn.Pick("name").With("arguments", value.Str(turn.Get("arguments").Or(value.EmptyObject).String()))
			call := value.Obj(value.Field("id", lastCall[name]), value.Field("type", value.Str("function")), value.Field("function", function))
			messages = append(messages, message("assistant", "").With("content", value.Nil).With("tool_calls", value.List(call)))
		case "functionresponse":
			messages = append(messages, message("tool", turn.At("response", "result").Or(turn.Get("response")).Text()).With("tool_call_id", lastCall[name]))
		default:
			if turn = turn.Without("type"); turn.Get("role").Str() == "model" {
				turn = turn.With("role", value.Str("assistant"))
			}
			messages = append(messages, turn)
		}
	}
	return messages
}
