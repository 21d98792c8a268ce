package transcript

import (
	"fmt"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// geminiPart also reads the snake_case of Python's dumps. Ids are optional on either side, so calls go by name too.
func geminiPart(c *collector, part *value.Value) bool {
	call, reply := part.Get("functionCall").Or(part.Get("function_call")), part.Get("functionResponse").Or(part.Get("function_response"))
	if call.IsSet() {
		c.ask(call, label(call.Get("id")), call.Get("name").Str(), call.Get("args"))
	}
	if reply.IsSet() {
		response := reply.Get("response")
		if response.Len() == 1 {
			response = response.Get("output").Or(response)
		}
		c.answerByName(label(reply.Get("id")), reply.Get("name").Str(), response.Get("error").Or(response), response.Get("error").IsSet())
	}
	return call.IsSet() || reply.IsSet()
}

// geminiNode reads a response or a chunk of one, and a step or an event of Interactions.
func geminiNode(c *collector, node *value.Value) bool {
	candidate := node.At("candidates", "0")
	if candidate == nil {
		return c.interactionStep(node) || c.interactionEvent(node)
	}
	c.read(node.Get("automaticFunctionCallingHistory").Or(node.Get("automatic_function_calling_history")))
	c.readParts(byAgent, candidate.At("content", "parts"))
	c.noteModel(node.Get("modelVersion").Or(node.Get("model_version")))
	// Each chunk has the count so far.
	c.spend(fmt.Sprint("gemini ", c.message), node.Get("usageMetadata").Or(node.Get("usage_metadata")))
	if finish := candidate.Get("finishReason").Or(candidate.Get("finish_reason")).Str(); finish != "" {
		c.nextMessage()
		c.noteFinish(finish == "MAX_TOKENS" || finish == "MALFORMED_FUNCTION_CALL")
	}
	return true
}

func (c *collector) interactionStep(step *value.Value) bool {
	switch step.Get("type").Str() {
	case "user_input":
		c.say(byUser, TextOf(step.Get("content")))
	case "model_output":
		c.nextMessage()
		c.sayMore(byAgent, TextOf(step.Get("content")))
	case "mcp_server_tool_call":
		c.ask(step, label(step.Get("id")), step.Get("name").Str(), step.Get("arguments"))
	case "function_result", "mcp_server_tool_result":
		c.answerByName(label(step.Get("call_id")), step.Get("name").Str(), step.Get("result"), step.Get("is_error").IsTrue())
	default:
		return false
	}
	return true
}

func (c *collector) interactionEvent(node *value.Value) bool {
	index, step, delta := node.Get("index").Int(), node.Get("step"), node.Get("delta")
	switch node.Get("event_type").Str() {
	case "interaction.created":
		c.nextMessage()
		c.noteModel(node.At("interaction", "model"))
		c.end = runs.Interrupted
	case "step.start":
		c.streamedStep = step
		if kind := step.Get("type").Str(); kind == "function_call" || kind == "mcp_server_tool_call" {
			c.streaming[index] = c.ask(step, label(step.Get("id")), step.Get("name").Str(), step.Get("arguments"))
		} else if step.Get("call_id") == nil || step.Get("result").Len() > 0 || step.Get("result").Str() != "" {
			c.interactionStep(step)
		}
	case "step.delta":
		switch kind := delta.Get("type").Str(); {
		case kind == "arguments_delta" && c.streaming[index] != nil:
			c.stream(node, index, "", "", delta.Get("arguments").Str())
		case kind == "text" && c.streamedStep.Get("type").Str() == "model_output":
			c.sayMore(byAgent, delta.Get("text").Str())
		case delta.Get("result") != nil:
			c.interactionStep(c.streamedStep.Merge(delta))
		}
	case "interaction.completed":
		c.nextMessage()
		c.spend("", node.At("interaction", "usage"))
		c.end = ""
	case "":
		return false
	}
	return true
}
