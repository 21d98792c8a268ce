// Package answer reads what a tool gave back. Pages, servers and transcripts
// have no one way to say that a call failed, so all are read here.
package answer

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// Convention reports whether a result stands for a failure. Nil is the usual ways of saying so.
type Convention func(result *value.Value) bool

// UsualRecovery is the advice with a failure that gives none.
const UsualRecovery = "Check the input and the page, then try again."

// Failed returns the outcome of a call that failed with no code of its own.
func Failed(format string, args ...any) runs.Outcome {
	return runs.Outcome{Error: domain.Refuse(runs.ToolError, UsualRecovery, format, args...)}
}

// Read returns the outcome that a tool's output stands for. An MCP reply is unwrapped, and JSON in text is parsed.
func Read(output *value.Value, fails Convention) runs.Outcome {
	output = parsed(output.Or(value.Nil))
	outcome := runs.Outcome{Result: output}
	if isReply(output) {
		outcome = unwrap(output)
	}
	if fails == nil {
		fails = usuallyFails
	}
	if output.Get("isError").IsTrue() || fails(outcome.Result) {
		return runs.Outcome{Error: refusalIn(outcome.Result), Content: outcome.Content}
	}
	return outcome
}

func parsed(v *value.Value) *value.Value {
	if inner, err := value.ParseJSON(v.Str()); err == nil {
		return inner
	}
	return v
}

// isReply tells MCP's envelope from a result that has "content" of its own.
func isReply(output *value.Value) bool {
	blocks := output.Get("content")
	if output.Get("structuredContent") != nil {
		return true
	} else if blocks.Kind() != value.Array || blocks.Len() == 0 {
		return false
	}
	kinds := []string{"text", "image", "audio", "resource", "resource_link"}
	return blocks.Index(0).Get("text").Kind() == value.String || slices.Contains(kinds, blocks.Index(0).Get("type").Str())
}

// unwrap takes the structured content for the result, else the first block's text, else the blocks.
func unwrap(reply *value.Value) runs.Outcome {
	blocks := reply.Get("content")
	said := blocks.Index(0).Get("text")
	outcome := runs.Outcome{Result: reply.Get("structuredContent").Or(parsed(said)).Or(reply.Pick("content"))}
	if blocks.Len() > 1 || said != nil && said.Str() != outcome.Result.Text() {
		outcome.Content = blocks
	}
	return outcome
}

// saysError fits "Error: no such id" and "TypeError: x", and not "Errors found: 0" or "Error rate is 2%".
var saysError = text.Regexp(`(?i)^\W{0,4}(?:\w*error(?: \d{3})?\s*(?::|!|-\s|$)|error (?:\w+ing|while|in|on|during|from|occurred)\b)`)

func usuallyFails(result *value.Value) bool {
	problem := result.Get("error")
	switch {
	case problem.Str() != "", problem.IsTrue(), problem.Len() > 0:
		return true
	case problem.Kind() == value.Number && problem.Int() >= 400 && problem.Int() < 600:
		return true // an HTTP status; another number may be a count or a measurement
	case result.Get("success").IsFalse(), result.Get("ok").IsFalse():
		return true
	case strings.EqualFold(result.Get("status").Str(), "error"):
		return result.Get("id") == nil // a record of a job that went wrong is an answer
	}
	return saysError().MatchString(result.Str())
}

func refusalIn(result *value.Value) *domain.Refusal {
	problem := result.Get("error")
	details := result
	if problem.Kind() == value.Object {
		details = problem
	}
	refusal := &domain.Refusal{Code: details.Get("code").Str(), Recovery: cmp.Or(details.Get("recovery").Str(), UsualRecovery)}
	refusal.Message = cmp.Or(details.Get("message").Str(), problem.Str(), details.Get("reason").Str(), details.Text())
	if said := problem.Str(); said != "" && said != refusal.Message {
		refusal.Message = said + ": " + refusal.Message
	}
	if number := details.Get("code"); number.Kind() == value.Number {
		refusal.Message = number.Text() + ": " + refusal.Message
	}
	refusal.Code = cmp.Or(refusal.Code, runs.ToolError)
	return refusal
}
