package chat

import (
	"context"
	"fmt"
	"strings"

	"toolpact/internal/agent/transcript"
	"toolpact/internal/data/value"
	"toolpact/internal/run/live"
	"toolpact/internal/spec/runs"
)

// conversation is one run's exchange with the endpoint.
type conversation struct {
	*Recorder
	session            *live.Session
	names              names
	messages           []*value.Value
	calls              int
	usage              runs.Usage
	endpointErr, fault error
}

func message(role, content string) *value.Value {
	return value.Obj(value.Field("role", value.Str(role)), value.Field("content", value.Str(content)))
}

func (c *conversation) open() {
	c.names = newNames()
	if c.Suite.Contract != nil {
		for _, t := range c.Suite.Contract.Tools {
			c.names.reserve(t.Name)
		}
	}
	// One message, since some chat templates take no second from the system.
	system := c.System
	if now := c.session.Case.Start.Now; now != "" {
		system = strings.TrimSpace(system + "\n\nThe current date is " + now + ".")
	}
	if system != "" {
		c.messages = append(c.messages, message("system", system))
	}
	for _, earlier := range earlierTurns(c.session.Case.Messages) {
		c.messages = append(c.messages, c.echo(earlier))
	}
	if c.session.Case.Prompt != "" {
		c.messages = append(c.messages, message("user", c.session.Case.Prompt))
	}
}

func (c *conversation) hold(ctx context.Context) runs.End {
	c.open()
	for {
		tools, err := c.session.Tools(ctx)
		if err != nil {
			c.fault = err
			return runs.Interrupted
		}
		answer, err := c.Client.complete(ctx, c.messages, c.functions(tools))
		if c.usage.Add(answer.usage); ctx.Err() != nil {
			return runs.Interrupted
		} else if err != nil {
			c.endpointErr = err
			return runs.EndpointError
		}
		if c.session.Say(runs.ByAgent, answer.text()); answer.isSpoilt {
			return runs.ModelError
		}
		calls := answer.message.Get("tool_calls").Items()
		if end := c.take(ctx, answer.message); end != "" {
			return end
		}
		// A yes that nobody asked for would count as consent.
		isMute := answer.text() == "" && c.session.Case.Expect.GradesTurns()
		if said := c.session.Hear(ctx, len(calls) == 0 && !isMute); said != nil {
			c.messages = append(c.messages, message("user", strings.Join(said, "\n")))
		} else if len(calls) == 0 {
			return runs.Done
		}
	}
}

// take makes the calls of a message. It returns "" unless they end the run.
func (c *conversation) take(ctx context.Context, said *value.Value) runs.End {
	echoed := c.echo(said)
	c.messages = append(c.messages, echoed)
	for i, call := range said.Get("tool_calls").Items() {
		if c.calls++; c.calls > c.MaxSteps {
			return runs.StepLimit
		}
		args := c.Client.secrets.fromAnswer(transcript.Arguments(call.At("function", "arguments"))) // an escape may have hidden one
		step, err := c.session.Call(ctx, c.names.called(call.At("function", "name").Str()), args)
		if c.fault = err; err != nil {
			return runs.Interrupted
		}
		c.messages = append(c.messages, message("tool", step.Answer().Text()).With("tool_call_id", echoed.Get("tool_calls").Index(i).Get("id")))
	}
	return ""
}

// echo returns a message as it can be sent back. Servers that fill a chat template parse the arguments of
// earlier calls, and would refuse the whole request for the model's one mistake.
func (c *conversation) echo(said *value.Value) *value.Value {
	for i, call := range said.Get("tool_calls").Items() {
		args := transcript.Arguments(call.At("function", "arguments"))
		if args.Kind() != value.Object {
			args = value.EmptyObject
		}
		name := c.names.toSend(c.names.called(call.At("function", "name").Str()))
		call = call.Set(value.Path{"function", "name"}, value.Str(name)).Set(value.Path{"function", "arguments"}, value.Str(args.String()))
		if call.Get("id").Str() == "" {
			call = call.With("id", value.Str(fmt.Sprintf("c%08d", c.calls+i))) // Mistral wants nine letters or digits
		}
		said = said.Set(value.Path{"tool_calls", fmt.Sprint(i)}, call)
	}
	return said
}

var noParameters = value.MustParse(`{"type":"object","properties":{}}`)

func (c *conversation) functions(declarations []*value.Value) (tools []*value.Value) {
	for _, d := range declarations {
		c.names.reserve(d.Get("name").Str())
	}
	for _, d := range declarations {
		function := value.Obj(value.Field("name", value.Str(c.names.toSend(d.Get("name").Str()))), value.Field("description", d.Get("description")),
			value.Field("parameters", d.Get("inputSchema").Or(noParameters)))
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
