package transcript

import (
	"slices"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// format is one way in which an agent's conversation is written down. Their shapes hardly overlap, so each is known by its keys.
// A format sets the functions that it needs, and each reports whether the thing was its own.
type format struct {
	name string
	// file reads a whole file's items.
	file func(log *log, items []*value.Value) bool
	// node reads a message, an event or a line of a log.
	node func(c *collector, node *value.Value) bool
	// part reads one part of a message's content.
	part func(c *collector, part *value.Value) bool
}

// To add a format, write its reader in a file of its own, and list it here. Those that wrap messages come before the messages' own.
func allFormats() []format {
	return []format{
		{name: "webmcp-evals reports", file: webmcpEvalsReport},
		{name: "Inspect logs", file: inspectLog},
		{name: "OpenTelemetry spans", file: otelSpans, part: genAIPart},
		{name: "MCP JSON-RPC logs", node: jsonRPC},
		{name: "Claude Code logs", node: claudeCodeLine},
		{name: "Codex logs", node: codexLine},
		{name: "LangChain", node: langChainMessage},
		{name: "the Vercel AI SDK", node: vercelNode, part: vercelPart},
		{name: "Gemini", node: geminiNode, part: geminiPart},
		{name: "Anthropic", node: anthropicEvent, part: anthropicBlock},
		{name: "Bedrock Converse", part: bedrockBlock},
		{name: "OpenAI Responses", node: responsesNode, part: responsesItem},
		{name: "OpenAI chat", node: chatNode},
	}
}

// formats is set in init, since its readers come back to it for what is nested.
var formats []format

func init() { formats = allFormats() }

// Formats names what can be read.
func Formats() (names []string) {
	for _, f := range slices.Backward(formats) {
		names = append(names, f.name)
	}
	return names
}

// read takes any part of any transcript.
func (c *collector) read(node *value.Value) {
	for _, item := range node.Items() {
		c.read(item)
	}
	if node.Kind() != value.Object {
		return
	}
	for _, f := range formats {
		if f.node != nil && f.node(c, node) {
			c.isRecognised = true
			return
		}
	}
	if mayBeCall(node) {
		c.unread = node
		return
	}
	c.envelope(node)
}

// envelope reads a request, a response or a line of somebody's own log.
func (c *collector) envelope(node *value.Value) {
	c.noteModel(node.Get("model"))
	if prompt := node.Get("input").Or(node.Get("contents")).Or(node.Get("prompt")); prompt.Str() != "" && node.Get("messages") == nil {
		c.say(byUser, prompt.Str())
	}
	for _, key := range []string{"request", "body", "messages", "contents", "input", "response", "output", "steps", "outputs", "message", "data"} {
		if inner := node.Get(key); inner.Len() > 0 {
			c.read(inner)
		}
	}
	c.spend(node.Get("id").Str(), node.Get("usage"))
	if node.Get("status").Str() == "failed" || node.Get("type").Str() == "error" {
		c.end = runs.EndpointError
	}
}

// readParts reads a message's content: text, or a list of parts.
func (c *collector) readParts(by speaker, content *value.Value) {
	c.sayMore(by, content.Str())
	for _, part := range content.Items() {
		isRead := slices.ContainsFunc(formats, func(f format) bool { return f.part != nil && f.part(c, part) })
		if !isRead && mayBeCall(part) {
			c.unread = part
		} else if !isRead {
			c.sayMore(by, wordsIn(part))
		}
	}
}

// mayBeCall knows a call of the page's tools in the shapes that are not read, so
// that one is never dropped in silence. The provider's own tools do not count.
func mayBeCall(node *value.Value) bool {
	kind := node.Get("type").Str()
	return node.Pick("toolUse", "toolCall", "toolCalls", "tool_calls", "toolName", "tool_name", "toolCallName", "functionCall").Len() > 0 ||
		kind == "tool_use" || kind == "toolCall" || strings.HasSuffix(kind, "tool_call") || strings.HasSuffix(kind, "function_call") ||
		node.At("contentBlockStart", "start", "toolUse") != nil
}
