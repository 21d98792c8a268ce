package transcript

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/value"
)

// otelSpans reads the GenAI conventions, and the Vercel AI SDK's own attributes. A trace is a transcript,
// unless it has the conversation id of an earlier one, or its first request repeats one.
func otelSpans(l *log, items []*value.Value) bool {
	all := spansIn(items)
	var traces []string
	byTrace, byID := map[string][]*span{}, map[string]*span{}
	for _, s := range all {
		if s.id != "" && byID[s.trace+s.id] != nil { // an exporter may send a span twice
			continue
		} else if byTrace[s.trace] == nil {
			traces = append(traces, s.trace)
		}
		byTrace[s.trace], byID[s.trace+s.id] = append(byTrace[s.trace], s), s
	}
	conversations := map[string]*collector{}
	for _, id := range traces {
		t := trace{log: l, spans: byTrace[id], byID: byID}
		conversation := t.conversation()
		if t.collector = conversations[conversation]; t.read() && conversation != "" {
			conversations[conversation] = t.collector
		}
	}
	return all != nil
}

// trace is one as it is read. Its collector is nil until it has shown which transcript it is of.
type trace struct {
	*collector
	log   *log
	spans []*span
	byID  map[string]*span
	// hasContent is set once a span has held messages or arguments, which are opt-in.
	hasContent bool
}

func (t *trace) conversation() string {
	for _, s := range t.spans {
		if id := s.get("gen_ai.conversation.id", "session.id"); id != nil {
			return id.Text()
		}
	}
	return ""
}

func (s *span) tool() string {
	name := s.get("ai.toolCall.name").Str()
	if operation := s.get("gen_ai.operation.name").Str(); operation == "execute_tool" || operation == "" || s.get("mcp.method.name").Str() == "tools/call" {
		name = cmp.Or(name, s.get("gen_ai.tool.name").Str())
	}
	if spoken, isCall := strings.CutPrefix(s.node.Get("name").Str(), "execute_tool "); isCall {
		name = cmp.Or(name, spoken)
	}
	if s.get("openinference.span.kind").Str() == "TOOL" {
		name = cmp.Or(name, s.get("tool.name").Str())
	}
	return name
}

func (s *span) isOfAModel() bool {
	return s.tool() == "" && s.get("gen_ai.input.messages", "gen_ai.output.messages", "ai.prompt.messages", "gen_ai.request.model", "gen_ai.usage.input_tokens") != nil
}

// ancestors calls visit on each, up to a depth that a loop cannot pass.
func (t *trace) ancestors(s *span, visit func(*span)) {
	for range value.MaxDepth {
		if s = t.byID[s.trace+s.parent]; s == nil || s.id == "" {
			return
		}
		visit(s)
	}
}

// read reports whether the trace is of an agent at all.
func (t *trace) read() bool {
	// An agent's span sums up those of its requests, and MCP has a span on each side of one call.
	isRepeat := map[*span]bool{}
	for _, s := range t.spans {
		t.ancestors(s, func(outer *span) {
			isRepeat[outer] = isRepeat[outer] || s.isOfAModel() && outer.isOfAModel()
			isRepeat[s] = isRepeat[s] || s.tool() != "" && s.tool() == outer.tool()
		})
	}
	end := t.spans[0].start
	for _, s := range t.spans {
		switch end = max(end, s.end); {
		case isRepeat[s]:
		case s.tool() != "":
			t.call(s)
		case s.isOfAModel():
			t.request(s)
		}
	}
	if t.collector == nil {
		return false
	} else if !t.hasContent {
		t.withoutArguments = t.spans[0].node
	}
	t.unread, t.isRecognised = cmp.Or(t.unread, t.unreadCall()), true
	t.milliseconds += float64((end - t.spans[0].start) / 1e6)
	return true
}

func (t *trace) begin(s *span) {
	if t.collector == nil {
		t.collector = t.log.begin(s.node)
	}
}

func (t *trace) request(s *span) {
	heard := newCollector(s.node.Pos())
	heard.read(Arguments(s.get("gen_ai.input.messages", "ai.prompt.messages")).Or(nil))
	heard.requested = s.get("gen_ai.request.model").Str()
	output, isAside := Arguments(s.get("gen_ai.output.messages")).Index(0), false
	switch t.hasContent = t.hasContent || heard.events != nil || output != nil; {
	case t.collector != nil && t.absorb(heard, true):
	case t.collector == nil || t.isTriedAgainBy(heard):
		heard.isRecognised = true
		t.log.hear(heard, true)
		t.collector = t.log.current
	case heard.requested != t.requested && t.requested != "":
		isAside = true
	default:
		t.hearNews(heard)
	}
	// A judge's or a subagent's calls are calls, but its words are not to the user.
	if t.nextMessage(); isAside && output != nil {
		t.chatMessage(output.With("role", value.Str("aside")))
	} else if !isAside {
		t.collector.read(output)
		t.sayMore(byAgent, s.get("ai.response.text").Str())
		t.noteModel(s.get("gen_ai.response.model", "gen_ai.request.model"))
	}
	for _, call := range Arguments(s.get("ai.response.toolCalls")).Items() {
		t.ask(s.node, label(call.Get("toolCallId")), call.Get("toolName").Str(), first(call, "input", "args"))
	}
	t.spend("", value.Obj(
		value.Field("inputTokens", s.get("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")),
		value.Field("outputTokens", s.get("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"))))
}

// isTriedAgainBy reports whether a request holds only the prompt that the transcript began with.
func (t *trace) isTriedAgainBy(heard *collector) bool {
	return len(heard.events) == 1 && len(t.events) > 0 && t.events[0].isSame(heard.events[0])
}

// unreadCall returns a span whose model asked for a call, in attributes of another convention, that no other span shows.
func (t *trace) unreadCall() *value.Value {
	for _, s := range t.spans {
		for _, m := range s.attributes.Members() {
			isCall := strings.HasSuffix(m.Key, ".name") && (strings.Contains(m.Key, ".tool_calls.") || strings.Contains(m.Key, ".function_call."))
			if isCall && !slices.ContainsFunc(t.events, func(e *event) bool { return e.Tool == m.Value.Str() }) {
				return s.node
			}
		}
	}
	return nil
}

// hearNews takes from a request that does not repeat the conversation the outcomes of its calls, and the user's last words.
func (t *trace) hearNews(heard *collector) {
	for _, e := range heard.events {
		if i := slices.IndexFunc(t.open[e.id], e.isSame); e.isCall() && i >= 0 {
			t.settle(t.open[e.id][i], e)
		}
	}
	last := len(heard.events) - 1
	if last >= 0 && heard.events[last].by == byUser && (len(t.events) == 0 || !t.events[len(t.events)-1].isCall()) {
		t.append(heard, heard.events[last:])
	}
}

func (t *trace) call(s *span) {
	t.begin(s)
	id, name := label(s.get("gen_ai.tool.call.id", "ai.toolCall.id")), s.tool()
	args := s.get("gen_ai.tool.call.arguments", "ai.toolCall.args", "ai.toolCall.input", "input.value")
	t.hasContent = t.hasContent || args != nil
	if len(t.open[id]) == 0 {
		// The model's own request for it may have come with an id, or none may have come.
		i := slices.IndexFunc(t.events, func(e *event) bool {
			return isOpen(e) && e.Tool == name && (id == "" || e.id == name) && (args == nil || value.Equal(e.Args, Arguments(args)))
		})
		if i >= 0 {
			id = t.events[i].id
		} else {
			id = t.ask(s.node, id, name, args).id
		}
	}
	result := s.get("gen_ai.tool.call.result", "ai.toolCall.result", "ai.toolCall.output", "output.value")
	switch {
	case s.hasFailed():
		t.answer(id, result.Or(first(s.node.Get("status"), "message", "description")).Or(s.get("error.type")), true)
	case result != nil:
		t.answer(id, result, false)
	case !t.hasMessages(s):
		t.open[id][0].isAnswered, t.open[id] = true, t.open[id][1:] // it ended, and what it gave was not kept
	}
}

// hasMessages reports whether a later request may yet hold the call's result.
func (t *trace) hasMessages(after *span) bool {
	return slices.ContainsFunc(t.spans, func(s *span) bool {
		return s.start > after.start && s.get("gen_ai.input.messages", "ai.prompt.messages") != nil
	})
}

// genAIPart reads a part of a message of the GenAI conventions, or of LangChain's standard content.
func genAIPart(c *collector, part *value.Value) bool {
	switch part.Get("type").Str() {
	case "tool_call":
		c.ask(part, label(part.Get("id")), part.Get("name").Str(), first(part, "arguments", "args"))
	case "tool_call_response":
		c.answerByName(label(part.Get("id")), part.Get("name").Str(), first(part, "response", "result"), false)
	default:
		return false
	}
	return true
}
