package transcript

import (
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// claudeCodeLine reads a line of a session's log, or of --output-format stream-json.
func claudeCodeLine(c *collector, line *value.Value) bool {
	kind, message := line.Get("type").Str(), line.Get("message")
	isOwn := line.Pick("sessionId", "session_id").Len() > 0 && kind != ""
	if !isOwn && (kind != "user" && kind != "assistant" || message.Get("role") == nil) {
		return false
	}
	c.hasBuiltins = true
	if id := line.Get("uuid").Str(); id != "" && !c.isNew("line "+id) { // a resumed session repeats its lines
		return true
	}
	switch kind {
	case "result":
		c.usage.whole.Add(UsageIn(line.Get("usage")))
		c.milliseconds += line.Get("duration_ms").Float()
		if c.end = ""; line.Get("subtype").Str() == "error_max_turns" {
			c.end = runs.StepLimit
		} else if line.Get("is_error").IsTrue() {
			c.end = runs.EndpointError
		}
	case "user", "assistant":
		// A subagent's calls are calls, but its talk with the agent is not with the user.
		isAside := line.Get("isSidechain").IsTrue() || line.Get("parent_tool_use_id").IsSet() || line.Get("isMeta").IsTrue() ||
			line.Get("isSynthetic").IsTrue() || line.Get("isCompactSummary").IsTrue() || message.Get("model").Str() == "<synthetic>"
		if isAside {
			message = message.With("role", value.Str("aside"))
			c.spend(message.Get("id").Str(), message.Get("usage"))
		}
		c.chatMessage(message)
	}
	return true
}
