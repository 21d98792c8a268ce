package transcript

import (
	"cmp"
	"fmt"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

func anthropicBlock(c *collector, block *value.Value) bool {
	switch block.Get("type").Str() {
	case "tool_use", "mcp_tool_use":
		call := c.ask(block, label(block.Get("id")), block.Get("name").Str(), first(block, "input", "arguments"))
		call.isServed = call.isServed || block.Get("server_name") != nil
		if block.Get("tool_type") != nil { // Inspect's block holds the outcome too
			c.answer(call.id, first(block, "error", "result"), block.Get("error").IsSet())
		}
	case "tool_result", "mcp_tool_result":
		c.answer(label(block.Get("tool_use_id")), block.Get("content"), block.Get("is_error").IsTrue())
	default:
		return false
	}
	return true
}

// anthropicEvent reads an event of a streamed message.
func anthropicEvent(c *collector, node *value.Value) bool {
	index, block, delta := node.Get("index").Int(), node.Get("content_block"), node.Get("delta")
	switch node.Get("type").Str() {
	case "message_start":
		c.nextMessage()
		c.noteModel(node.At("message", "model"))
		c.end = runs.Interrupted
		c.spend(cmp.Or(node.At("message", "id").Str(), fmt.Sprint(c.message)), node.At("message", "usage"))
	case "content_block_start":
		if kind := block.Get("type").Str(); kind == "tool_use" || kind == "mcp_tool_use" {
			c.streaming[index] = c.ask(block, label(block.Get("id")), block.Get("name").Str(), block.Get("input"))
		} else if !anthropicBlock(c, block) {
			c.sayMore(byAgent, wordsIn(block))
		}
	case "content_block_delta":
		if c.sayMore(byAgent, delta.Get("text").Str()); c.streaming[index] != nil {
			c.stream(node, index, "", "", delta.Get("partial_json").Str())
		}
	case "message_delta":
		c.spend(c.usage.lastKey, node.Get("usage"))
		c.noteFinish(delta.Get("stop_reason").Str() == "max_tokens")
	case "message_stop":
		if c.nextMessage(); c.end == runs.Interrupted {
			c.end = ""
		}
	default:
		return false
	}
	return true
}

func bedrockBlock(c *collector, block *value.Value) bool {
	call, result := block.Get("toolUse"), block.Get("toolResult")
	if call != nil {
		c.ask(call, label(call.Get("toolUseId")), call.Get("name").Str(), call.Get("input"))
	} else if result != nil {
		first := result.At("content", "0")
		c.answer(label(result.Get("toolUseId")), first.Get("json").Or(first.Get("text")), result.Get("status").Str() == "error")
	}
	return call != nil || result != nil
}
