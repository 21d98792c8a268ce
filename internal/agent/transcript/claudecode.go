package transcript

import (
	"cmp"
	"slices"
	"strings"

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
	case "attachment":
		c.queuedPrompt(line.Get("attachment"))
	case "user", "assistant":
		c.noteClaudeEnding(line)
		// A subagent's calls are calls, but its talk with the agent is not with the user.
		isAside := line.Get("isSidechain").IsTrue() || line.Get("parent_tool_use_id").IsSet() || line.Get("isMeta").IsTrue() ||
			line.Get("isSynthetic").IsTrue() || line.Get("isCompactSummary").IsTrue() || message.Get("model").Str() == "<synthetic>"
		if isAside {
			message = message.With("role", value.Str("aside"))
			c.spend(message.Get("id").Str(), message.Get("usage"))
		}
		c.chatMessage(message)
		for _, m := range line.Get("toolUseResult").Or(line.Get("tool_use_result")).Get("answers").Members() { // of AskUserQuestion
			c.say(byAgent, m.Key)
			c.say(byUser, m.Value.Text())
		}
	}
	return true
}

// queuedPrompt reads what the user typed while the agent was at work.
func (c *collector) queuedPrompt(attached *value.Value) {
	isHuman := cmp.Or(attached.At("origin", "kind").Str(), "human") == "human" && !attached.Get("isMeta").IsTrue()
	if attached.Get("type").Str() == "queued_command" && isHuman && cmp.Or(attached.Get("commandMode").Str(), "prompt") == "prompt" {
		c.say(byUser, TextOf(attached.Get("prompt")))
	}
}

func (c *collector) noteClaudeEnding(line *value.Value) {
	switch {
	case line.Get("isSidechain").IsTrue():
	case line.Get("isApiErrorMessage").IsTrue():
		c.end = runs.EndpointError
	case strings.HasPrefix(TextOf(line.At("message", "content")), interruption):
		c.end = runs.Interrupted
	case line.Get("type").Str() == "assistant" && line.At("message", "model").Str() != "<synthetic>":
		c.end = ""
	}
}

// interleave puts each line of the subagents before the first of the session's that is later.
func interleave(session, subagents []*value.Value) (all []*value.Value) {
	time := func(line *value.Value) string { return line.Get("timestamp").Str() }
	slices.SortStableFunc(subagents, func(a, b *value.Value) int { return strings.Compare(time(a), time(b)) })
	for _, line := range session {
		for len(subagents) > 0 && time(subagents[0]) < time(line) {
			all, subagents = append(all, subagents[0]), subagents[1:]
		}
		all = append(all, line)
	}
	return append(all, subagents...)
}
