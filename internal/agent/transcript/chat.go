package transcript

import (
	"cmp"
	"slices"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

var speakers = map[string]speaker{"user": byUser, "human": byUser, "assistant": byAgent, "model": byAgent}

// chatNode reads a message with a role, which most formats share, or a completion or a chunk of one. Of several choices, the first is taken.
func chatNode(c *collector, node *value.Value) bool {
	choice := node.At("choices", "0")
	switch {
	case node.Get("role") != nil || node.Get("parts") != nil:
		c.chatMessage(node)
		return true
	case node.Get("choices") == nil:
		return false
	case choice.Get("delta") != nil && choice.Get("index").Int() == 0:
		c.chatDelta(choice.Get("delta"))
	default:
		c.read(choice.Get("message"))
	}
	c.noteModel(node.Get("model"))
	c.spend(node.Get("id").Str(), node.Get("usage"))
	if finish := choice.Get("finish_reason"); finish.Str() != "" {
		c.nextMessage()
		c.noteFinish(finish.Str() == "length")
	}
	return true
}

// noteFinish says how the model's latest answer ended. Only the last one counts, as a client may carry on.
func (c *collector) noteFinish(isOutOfTokens bool) {
	if c.end = ""; isOutOfTokens {
		c.end = runs.ModelError
	}
}

func (c *collector) chatMessage(node *value.Value) {
	c.nextMessage()
	content, role := node.Get("content").Or(node.Get("parts")), node.Get("role").Str()
	id, name := label(node.Get("tool_call_id")), node.Get("name").Or(node.Get("tool_name")).Str()
	if (role == "tool" || role == "function") && node.Get("parts") == nil && (id != "" || name != "" || content.Kind() != value.Array) {
		problem := node.Get("error") // Inspect's
		c.answerByName(cmp.Or(id, name), name, problem.Or(content), problem.IsSet() || node.Get("status").Str() == "error")
		return
	}
	by := speakers[role]
	if role == "" {
		by = byUser // Gemini's default
	}
	if node.Get("toolInvocations").Len() > 0 && node.Get("parts") == nil {
		c.vercelInvocations(node.Get("toolInvocations"))
	}
	if node.Get("parts").Len() > 0 {
		content = node.Get("parts")
	}
	c.readParts(by, content)
	c.sayMore(by, node.Get("refusal").Str())
	for _, call := range node.Get("tool_calls").Or(node.Get("toolCalls")).Items() {
		isAPart := func(part *value.Value) bool {
			return call.Get("id").IsSet() && value.Equal(part.Get("id"), call.Get("id"))
		}
		if !slices.ContainsFunc(content.Items(), isAPart) {
			c.chatCall(call)
		}
	}
	if legacy := node.Get("function_call"); legacy.IsSet() {
		c.ask(legacy, "", legacy.Get("name").Str(), legacy.Get("arguments"))
	}
	if by == byAgent {
		c.noteModel(node.Get("model"))
		c.spend(node.Get("id").Str(), node.Get("usage"))
		if reason := node.Get("stop_reason").Str(); reason != "" { // Anthropic's
			c.noteFinish(reason == "max_tokens")
		}
	}
	c.talking = nil
}

// chatCall also reads Inspect's and LangChain's flatter calls.
func (c *collector) chatCall(call *value.Value) {
	id, function := label(call.Get("id")), call.Get("function").Or(call.Get("custom"))
	if function.Kind() != value.Object {
		function = call.With("name", call.Get("name").Or(function))
	}
	args := function.Get("arguments").Or(function.Get("args")).Or(function.Get("input"))
	if problem := call.Get("parse_error"); problem.IsSet() {
		args = problem // Inspect keeps no more of arguments that it could not read
	}
	c.ask(call, id, function.Get("name").Str(), args)
}

func (c *collector) chatDelta(delta *value.Value) {
	c.sayMore(byAgent, TextOf(delta.Get("content"))+delta.Get("refusal").Str())
	for _, piece := range delta.Get("tool_calls").Items() {
		c.stream(piece, piece.Get("index").Int(), label(piece.Get("id")), piece.At("function", "name").Str(), piece.At("function", "arguments").Str())
	}
	if legacy := delta.Get("function_call"); legacy.IsSet() {
		c.stream(legacy, 0, "", legacy.Get("name").Str(), legacy.Get("arguments").Str())
	}
}
