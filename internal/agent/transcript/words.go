package transcript

import (
	"slices"
	"strings"

	"toolpact/internal/data/value"
)

// wordsIn returns a part's text, unless it is the model's thinking.
func wordsIn(part *value.Value) string {
	switch kind := part.Get("type").Str(); {
	case part.Get("thought").IsTrue() || strings.Contains(kind, "reasoning") || strings.Contains(kind, "thinking") || kind == "thought":
		return ""
	case kind == "text":
		return part.Get("text").Or(part.Get("content")).Str()
	}
	return part.Get("text").Or(part.Get("refusal")).Or(part).Str()
}

// TextOf returns the text of a message's content: a string, or a list of parts.
func TextOf(content *value.Value) string {
	said := content.Str()
	for _, part := range content.Items() {
		said += wordsIn(part)
	}
	return said
}

// injectedTags wrap what a client puts in the user's mouth.
var injectedTags = []string{
	"system-reminder", "command-name", "command-message", "command-args", "local-command-", "ide_", "task-notification",
	"environment_context", "user_instructions", "turn_aborted", "skill>",
}

const interruption = "[Request interrupted by user"

// typed returns what the user wrote of a message of theirs.
func typed(words string) string {
	rest := strings.TrimSpace(words)
	if strings.HasPrefix(rest, interruption) || strings.HasPrefix(rest, "# AGENTS.md instructions") {
		return ""
	} else if !slices.ContainsFunc(injectedTags, func(tag string) bool { return strings.HasPrefix(rest, "<"+tag) }) {
		return words
	}
	tag, _, _ := strings.Cut(rest[1:], ">")
	_, after, _ := strings.Cut(rest, "</"+tag+">")
	return typed(strings.TrimSpace(after))
}

// Spoken returns an answer without the thinking that some servers leave at its start.
func Spoken(answer string) string {
	if _, after, hasEnded := strings.Cut(answer, "</think>"); hasEnded || strings.HasPrefix(strings.TrimSpace(answer), "<think>") {
		return strings.TrimSpace(after)
	}
	return answer
}
