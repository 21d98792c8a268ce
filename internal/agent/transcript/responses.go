package transcript

import (
	"cmp"
	"fmt"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// responsesNode reads an item of OpenAI's Responses, a whole response, or an event of its stream.
func responsesNode(c *collector, node *value.Value) bool {
	kind, index := node.Get("type").Str(), node.Get("output_index").Int()
	switch {
	case node.Get("object").Str() == "response":
		c.response(node)
	case !strings.HasPrefix(kind, "response."):
		return responsesItem(c, node)
	case kind == "response.output_item.added" && node.At("item", "type").Str() == "function_call":
		// It counts from here, in case the stream breaks off.
		c.stream(node, index, label(node.At("item", "call_id")), node.At("item", "name").Str(), "")
		c.end = runs.Interrupted
	case kind == "response.created":
		c.end = runs.Interrupted
	case kind == "response.function_call_arguments.delta" && c.streaming[index] != nil:
		c.stream(node, index, "", "", node.Get("delta").Str())
	case kind == "response.output_item.done":
		c.responseItem(index, node.Get("item"))
	case kind == "response.completed" || kind == "response.incomplete" || kind == "response.failed":
		c.response(node.Get("response"))
	}
	return true
}

// responseItem reads an item of the response at hand, unless its stream has given it already.
func (c *collector) responseItem(index int, item *value.Value) {
	if !c.isNew(fmt.Sprint("item ", c.responses, " ", index)) {
		return
	}
	if call := c.streaming[index]; call != nil {
		delete(c.streaming, index)
		call.Args, c.end = Arguments(item.Get("arguments")), ""
		return
	}
	streaming := c.streaming // a message would end them
	c.streaming = map[int]*event{}
	c.read(item)
	c.streaming = streaming
}

func (c *collector) response(response *value.Value) {
	if id := response.Get("id").Str(); id == "" || c.isNew("response "+id) {
		for i, item := range response.Get("output").Items() {
			c.responseItem(i, item)
		}
		c.spend("", response.Get("usage"))
	}
	c.nextMessage()
	c.responses++
	c.noteModel(response.Get("model"))
	if c.noteFinish(response.At("incomplete_details", "reason").Str() == "max_output_tokens"); response.Get("status").Str() == "failed" {
		c.end = runs.EndpointError
	}
}

// responsesItem also reads the calls of Gemini's Interactions, which have the same type.
func responsesItem(c *collector, item *value.Value) bool {
	id := label(item.Get("call_id").Or(item.Get("callId")).Or(item.Get("id")))
	switch item.Get("type").Str() {
	case "function_call", "custom_tool_call":
		call := c.ask(item, id, item.Get("name").Str(), item.Get("arguments").Or(item.Get("input")))
		call.isServed = call.isServed || strings.HasPrefix(item.Get("namespace").Str(), "mcp__")
	case "function_call_output", "custom_tool_call_output", "function_call_result":
		output := item.Get("output")
		if output.Get("type").Str() == "text" { // the Agents SDK's
			output = output.Get("text")
		}
		c.answer(id, output, false)
	case "mcp_approval_request":
		c.ask(item, "hosted "+id, item.Get("name").Str(), item.Get("arguments"))
	case "mcp_approval_response":
		if item.Get("approve").IsFalse() {
			c.answer("hosted "+label(item.Get("approval_request_id")), item.Get("reason").Or(value.Str("it was not approved")), true)
		}
	case "mcp_call":
		if id = cmp.Or(label(item.Get("approval_request_id")), id); len(c.open["hosted "+id]) == 0 {
			c.ask(item, "hosted "+id, item.Get("name").Str(), item.Get("arguments"))
		}
		c.answer("hosted "+id, item.Get("error").Or(item.Get("output")), item.Get("error").IsSet())
	default:
		return false
	}
	return true
}
