package transcript

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// codexLine reads a line of a session's rollout file, or an event of codex exec --json.
func codexLine(c *collector, line *value.Value) bool {
	payload, item := line.Get("payload"), line.Get("item")
	switch kind := line.Get("type").Str(); {
	case kind == "response_item" && payload != nil:
		c.read(withoutWallTime(payload))
	case kind == "event_msg" && payload != nil:
		c.codexEvent(payload)
	case (kind == "turn_context" || kind == "session_meta" || kind == "compacted") && payload != nil:
		c.noteModel(payload.Get("model"))
	case (kind == "item.started" || kind == "item.completed") && item != nil:
		c.codexItem(item, kind == "item.completed")
	case kind == "turn.started" || kind == "thread.started":
		clear(c.seen) // ids start again
		c.end = runs.Interrupted
	case kind == "turn.completed":
		c.spend("", line.Get("usage"))
		c.end = ""
	case kind == "turn.failed":
		c.end = runs.EndpointError
	default:
		return false
	}
	c.hasBuiltins = true
	return true
}

// withoutWallTime takes off the heading that Codex puts on a result for the model.
func withoutWallTime(item *value.Value) *value.Value {
	if output := item.Get("output").Str(); strings.HasPrefix(output, "Wall time: ") {
		if _, result, found := strings.Cut(output, "\nOutput:\n"); found {
			return item.With("output", value.Str(result))
		}
	}
	return item
}

func (c *collector) codexEvent(event *value.Value) {
	switch item := event.Get("item"); event.Get("type").Str() {
	case "token_count":
		c.usage.whole = cmp.Or(UsageIn(event.At("info", "total_token_usage")), c.usage.whole)
	case "mcp_tool_call_end":
		problem := event.At("result", "Err")
		c.servedCall(label(event.Get("call_id")), event.Get("invocation"), problem.Or(event.At("result", "Ok")), problem != nil)
	case "item_completed":
		if item.Get("type").Str() == "McpToolCall" {
			c.servedCall(label(item.Get("id")), item, item.Get("error").Or(item.Get("result")), item.Get("error").IsSet())
		}
	case "turn_aborted":
		c.end = runs.Interrupted
	case "task_started", "user_message":
		c.end = ""
	}
}

// servedCall gives a call the server's own name for it, and its own result. One that a script of the model made has no item before it.
func (c *collector) servedCall(id string, invocation, result *value.Value, failed bool) {
	if !c.isNew("served " + id) {
		return
	}
	i := slices.IndexFunc(c.events, func(e *event) bool { return e.isCall() && e.id == id })
	if i < 0 {
		i = len(c.events)
		c.ask(invocation, id, invocation.Get("tool").Str(), invocation.Get("arguments"))
	}
	c.events[i].Tool, c.events[i].isServed = cmp.Or(invocation.Get("tool").Str(), c.events[i].Tool), true
	c.answer(id, result, failed)
}

func (c *collector) codexItem(item *value.Value, isDone bool) {
	kind, id := item.Get("type").Str(), label(item.Get("id"))
	name, args, result := kind, item.Pick("command", "changes", "query"), item.Get("aggregated_output")
	switch kind {
	case "agent_message":
		if isDone {
			c.say(byAgent, item.Get("text").Str())
		}
		return
	case "mcp_tool_call":
		name, args = item.Get("tool").Str(), item.Get("arguments")
		result = item.Get("result").Pick("content").With("structuredContent", item.At("result", "structured_content").Or(nil))
	case "command_execution", "file_change", "web_search":
	default:
		return
	}
	if c.isNew("item " + id) {
		c.ask(item, id, name, args).isServed = kind == "mcp_tool_call"
	}
	if isDone {
		failed := item.Get("status").Str() == "failed"
		if failed && result.Get("content") != nil {
			result = result.With("isError", value.True)
		}
		c.answer(id, item.Get("error").Or(result), failed)
	}
}
