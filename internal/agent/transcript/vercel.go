package transcript

import (
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// vercelPart reads a part of a model's or a UI's message, of a step, or of a stream. Version 4 has args and result for input and output.
func vercelPart(c *collector, part *value.Value) bool {
	kind, id, name := part.Get("type").Str(), label(part.Get("toolCallId")), part.Get("toolName").Str()
	switch kind {
	case "tool-call", "tool-input-available", "tool-input-error":
		if !part.Get("providerExecuted").IsTrue() || part.Get("dynamic").IsTrue() {
			c.ask(part, id, name, part.Get("input").Or(part.Get("args")))
		}
		if kind == "tool-input-error" {
			c.answer(id, part.Get("errorText"), true)
		}
	case "tool-result", "tool-output-available":
		if !part.Get("preliminary").IsTrue() {
			c.vercelResult(id, part)
		}
	case "tool-error", "tool-output-error", "tool-output-denied":
		c.answer(id, part.Get("error").Or(part.Get("errorText")), true)
	case "tool-invocation":
		c.vercelInvocations(value.List(part.Get("toolInvocation")))
	case "step-start":
		c.talking = nil
	default:
		return c.vercelUIPart(part)
	}
	return true
}

func (c *collector) vercelResult(id string, part *value.Value) {
	output := part.Get("output").Or(part.Get("result"))
	// A message wraps the output, and a step or a stream, which has no toolName or has the input too, does not.
	isWrapped := part.Get("toolName") != nil && part.Get("input") == nil
	switch kind := output.Get("type").Str(); {
	case isWrapped && kind == "execution-denied":
		c.answer(id, output.Get("reason").Or(value.Str("the user denied it")), true)
	case isWrapped && output.Get("value") != nil:
		c.answer(id, output.Get("value"), strings.HasPrefix(kind, "error-"))
	default:
		c.answer(id, output, part.Get("isError").IsTrue())
	}
}

// vercelUIPart reads a part that holds both a call and its outcome. It passes over the pieces and approvals of a stream.
func (c *collector) vercelUIPart(part *value.Value) bool {
	name, isStatic := strings.CutPrefix(part.Get("type").Str(), "tool-")
	if !isStatic && name != "dynamic-tool" {
		return false
	}
	id, state := label(part.Get("toolCallId")), part.Get("state").Str()
	if state == "" || part.Get("providerExecuted").IsTrue() && isStatic {
		return true
	} else if !isStatic {
		name = part.Get("toolName").Str()
	}
	c.ask(part, id, name, part.Get("input").Or(part.Get("rawInput")))
	switch state {
	case "output-available":
		c.answer(id, part.Get("output"), false)
	case "output-error", "output-denied":
		c.answer(id, part.Get("errorText").Or(value.Str("the user denied it")), true)
	}
	return true
}

func (c *collector) vercelInvocations(all *value.Value) {
	for _, call := range all.Items() {
		id := label(call.Get("toolCallId"))
		if c.ask(call, id, call.Get("toolName").Str(), call.Get("args")); call.Get("state").Str() == "result" {
			c.answer(id, call.Get("result"), false)
		}
	}
}

// vercelNode reads a result, one of its steps, or a part of a stream.
func vercelNode(c *collector, node *value.Value) bool {
	isStep := node.Get("finishReason") != nil && node.Get("type") == nil && node.Pick("content", "toolCalls", "text").Len() > 0
	switch kind := node.Get("type").Str(); {
	case node.At("steps", "0", "finishReason") != nil:
		c.read(node.Get("steps"))
	case isStep:
		c.vercelStep(node)
	case kind == "text-delta":
		c.sayMore(byAgent, node.Get("text").Or(node.Get("delta")).Or(node.Get("textDelta")).Str())
	case kind == "finish-step" || kind == "step-finish":
		c.endVercelStep(node)
	case kind == "abort":
		c.end = runs.Interrupted
	case strings.HasPrefix(kind, "tool-"):
		return vercelPart(c, node)
	default:
		return false
	}
	return true
}

func (c *collector) vercelStep(step *value.Value) {
	c.nextMessage()
	content := step.Get("content")
	if content == nil {
		c.sayMore(byAgent, step.Get("text").Str())
		content = value.List(slices.Concat(step.Get("toolCalls").Items(), step.Get("toolResults").Items())...)
	}
	// An Error is saved as {}, and only the step's messages have what it said.
	sent := step.At("response", "messages").Items()
	for i, part := range content.Items() {
		if part.Get("type").Str() != "tool-error" || len(sent) == 0 {
			continue
		}
		for _, result := range sent[len(sent)-1].Get("content").Items() {
			if value.Equal(result.Get("toolCallId"), part.Get("toolCallId")) {
				content = content.Set(value.Path{strconv.Itoa(i), "error"}, result.At("output", "value"))
			}
		}
	}
	c.readParts(byAgent, content)
	c.endVercelStep(step)
}

func (c *collector) endVercelStep(step *value.Value) {
	c.nextMessage()
	c.noteModel(step.At("response", "modelId"))
	c.spend("", step.Get("usage"))
	c.noteFinish(step.Get("finishReason").Str() == "length")
}
