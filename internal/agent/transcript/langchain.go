package transcript

import (
	"slices"
	"strings"

	"toolpact/internal/data/value"
)

var langChainRoles = map[string]string{"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "function"}

// langChainMessage reads a message as it is stored, as it is serialised with its class, or as its own fields.
func langChainMessage(c *collector, node *value.Value) bool {
	kind, fields := node.Get("type").Str(), node.Get("data").Or(node)
	if class := node.Get("id").Texts(); node.Get("lc") != nil && class != nil {
		kind, fields = class[len(class)-1], node.Get("kwargs")
	}
	kind, isChunk := strings.CutSuffix(kind, "Chunk")
	role := langChainRoles[strings.ToLower(strings.TrimSuffix(kind, "Message"))]
	if role == "" || fields.Get("content") == nil || fields.Get("role") != nil {
		return false
	}
	metadata := fields.Get("response_metadata")
	c.noteModel(metadata.Get("model_name").Or(metadata.Get("model")))
	c.spend("", fields.Get("usage_metadata"))
	if isChunk && role == "assistant" {
		c.sayMore(byAgent, TextOf(fields.Get("content")))
		for _, piece := range fields.Get("tool_call_chunks").Items() {
			c.stream(piece, piece.Get("index").Int(), label(piece.Get("id")), piece.Get("name").Str(), piece.Get("args").Str())
		}
		return true
	}
	message := fields.Pick("content", "tool_call_id", "name", "status").With("role", value.Str(role))
	if calls := slices.Concat(fields.Get("tool_calls").Items(), fields.Get("invalid_tool_calls").Items()); calls != nil {
		// The provider's own blocks repeat them.
		message = message.With("content", value.Str(TextOf(fields.Get("content")))).With("tool_calls", value.List(calls...))
	} else {
		message = message.Merge(fields.Get("additional_kwargs").Pick("tool_calls", "function_call"))
	}
	c.chatMessage(message)
	return true
}
