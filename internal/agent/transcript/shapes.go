package transcript

import (
	"cmp"
	"strings"

	"toolpact/internal/data/value"
)

// read takes any part of any transcript. The vendors' shapes do not overlap, so each is known by its keys.
func (c *collector) read(node *value.Value) {
	for _, item := range node.Items() {
		c.read(item)
	}
	c.model = cmp.Or(node.Get("model").Str(), node.Get("modelVersion").Str(), c.model)
	switch {
	case node.Get("jsonrpc") != nil:
		c.jsonRPC(node, "")
	case node.At("message", "jsonrpc") != nil:
		c.jsonRPC(node.Get("message"), label(node.Get("serverId")))
	case node.Get("role") != nil || node.Get("parts") != nil:
		c.message(node)
	case c.responsesItem(node):
	case isCall(node) || isCall(node.Get("content_block")):
		c.unread = node
	default:
		// Envelopes: a request, a response, or a line of a log. Of several choices, the first is the one taken.
		for _, inner := range []*value.Value{
			node.Get("messages"), node.Get("contents"), node.Get("input"), node.Get("output"), node.Get("message"),
			node.At("choices", "0", "message"), node.At("candidates", "0", "content"),
		} {
			if inner.Len() > 0 {
				c.read(inner)
			}
		}
		c.streamed(node.At("choices", "0", "delta"))
	}
}

func (c *collector) message(node *value.Value) {
	c.recognised = true
	content := node.Get("content").Or(node.Get("parts"))
	switch role := node.Get("role").Str(); role {
	case "tool":
		c.answer(cmp.Or(label(node.Get("tool_call_id")), node.Get("name").Str()), content, false)
		return
	case "function":
		if node.Get("parts") == nil {
			c.answer(node.Get("name").Str(), content, false)
			return
		}
	case "assistant", "model":
		c.reply = cmp.Or(TextOf(content), c.reply)
	}
	for _, call := range node.Get("tool_calls").Items() {
		name := call.At("function", "name").Str()
		c.ask(call, cmp.Or(label(call.Get("id")), name), name, call.At("function", "arguments"))
	}
	if legacy := node.Get("function_call"); legacy.IsSet() {
		c.ask(legacy, legacy.Get("name").Str(), legacy.Get("name").Str(), legacy.Get("arguments"))
	}
	for _, part := range content.Items() {
		// LangChain repeats each of tool_calls as a part.
		repeat := part.Get("id").IsSet() && len(c.open[label(part.Get("id"))]) > 0
		if !c.anthropicBlock(part) && !repeat && !c.responsesItem(part) && isCall(part) {
			c.unread = part
		}
		c.geminiPart(part)
	}
	if node.Get("toolCalls").Or(node.Get("toolInvocations")).Len() > 0 {
		c.unread = node
	}
}

// isCall knows a call of the page's tools in the shapes that are not read, so
// that one is never dropped in silence. The server's own tools do not count.
func isCall(node *value.Value) bool {
	kind := node.Get("type").Str()
	return node.Get("toolUse") != nil || kind == "tool_use" || kind == "dynamic-tool" || strings.HasSuffix(kind, "tool_call") ||
		strings.HasPrefix(kind, "tool-") && kind != "tool-result"
}

func (c *collector) streamed(delta *value.Value) {
	if delta == nil {
		return
	}
	c.recognised = true
	if c.streaming == nil {
		c.streaming = map[int]*call{}
	}
	c.reply += delta.Get("content").Str()
	for _, piece := range delta.Get("tool_calls").Items() {
		index, name := piece.Get("index").Int(), piece.At("function", "name").Str()
		if name != "" || c.streaming[index] == nil {
			c.streaming[index] = c.ask(piece, label(piece.Get("id")), name, nil)
			c.streaming[index].streamed = &strings.Builder{}
		}
		c.streaming[index].streamed.WriteString(piece.At("function", "arguments").Str())
	}
}

func (c *collector) responsesItem(node *value.Value) bool {
	switch node.Get("type").Str() {
	case "function_call":
		c.ask(node, label(node.Get("call_id")), node.Get("name").Str(), node.Get("arguments"))
	case "function_call_output":
		c.answer(label(node.Get("call_id")), node.Get("output"), false)
	case "mcp_call":
		c.ask(node, "hosted", node.Get("name").Str(), node.Get("arguments"))
		c.answer("hosted", node.Get("error").Or(node.Get("output")), node.Get("error").IsSet())
	default:
		return false
	}
	return true
}

func (c *collector) anthropicBlock(block *value.Value) bool {
	switch block.Get("type").Str() {
	case "tool_use", "mcp_tool_use":
		c.ask(block, label(block.Get("id")), block.Get("name").Str(), block.Get("input"))
	case "tool_result", "mcp_tool_result":
		c.answer(label(block.Get("tool_use_id")), block.Get("content"), block.Get("is_error").IsTrue())
	default:
		return false
	}
	return true
}

// geminiPart also reads the snake_case of Python's dumps. Ids are optional on either side, so calls go by name too.
func (c *collector) geminiPart(part *value.Value) {
	if call := part.Get("functionCall").Or(part.Get("function_call")); call.IsSet() {
		c.ask(call, call.Get("name").Str()+label(call.Get("id")), call.Get("name").Str(), call.Get("args"))
	}
	reply := part.Get("functionResponse").Or(part.Get("function_response"))
	if !reply.IsSet() {
		return
	}
	name, response := reply.Get("name").Str(), reply.Get("response")
	id := name + label(reply.Get("id"))
	if !reply.Get("id").IsSet() || len(c.open[id]) == 0 {
		id = c.oldestOpen(name)
	}
	if response.Len() == 1 {
		response = response.Get("output").Or(response)
	}
	c.answer(id, response.Get("error").Or(response), response.Get("error").IsSet())
}

// serverRequests go from the server to the client, and count their ids apart.
var serverRequests = []string{"sampling/", "roots/", "elicitation/"}

func (c *collector) jsonRPC(node *value.Value, server string) {
	c.recognised = true
	// The JSON keeps the id 7 apart from "7".
	id, method, result := server+" "+node.Get("id").String(), node.Get("method").Str(), node.Get("result")
	switch {
	case method == "tools/call":
		c.ask(node, id, node.At("params", "name").Str(), node.At("params", "arguments"))
	case method == "initialize":
		c.model = node.At("params", "clientInfo", "name").Str()
	case method != "":
		for _, prefix := range serverRequests {
			if strings.HasPrefix(method, prefix) {
				c.serverAsked = append(c.serverAsked, id)
			}
		}
	case isToolResult(result):
		c.answer(id, result, false)
	case c.answersServer(id):
	case node.Get("error").IsSet():
		c.answer(id, node.Get("error"), true)
	}
}

// isToolResult tells a tool's result from the client's answers to sampling and elicitation.
func isToolResult(result *value.Value) bool {
	return result.Get("structuredContent") != nil || result.Get("content").Kind() == value.Array && result.Pick("role", "action").Len() == 0
}
