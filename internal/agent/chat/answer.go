package chat

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"toolpact/internal/agent/transcript"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// answer is the assistant's next message.
type answer struct {
	message *value.Value
	usage   runs.Usage
	// isSpoilt is set where the model itself ran out of tokens, or wrote a call that the endpoint could not read.
	isSpoilt bool
}

func (a answer) text() string {
	return strings.TrimSpace(transcript.Spoken(transcript.TextOf(a.message.Get("content"))) + a.message.Get("refusal").Str())
}

var (
	// errHopeless marks an answer that every other request would get too.
	errHopeless = errors.New("check the base URL, the model and the key")
	// errSuspect marks one that is hopeless if no request has been answered yet.
	errSuspect = errors.New("no request has been answered")
)

// suspect is an error that is errSuspect too.
type suspect struct{ error }

func (suspect) Is(target error) bool { return target == errSuspect }

var (
	// garbledCall is how Groq, llama.cpp and Ollama say that the model's call could not be read.
	garbledCall = text.Regexp(`tool_use_failed|Failed to parse tool call|Failed to parse input at pos|error parsing tool call|MALFORMED_FUNCTION_CALL`)
	// ofThisRequest marks the refusals that another case need not get.
	ofThisRequest = text.Regexp(`(?i)context.?(length|size|window)|too (long|large)|content.?(filter|policy|management)|moderation`)

	properFinishes = []string{"", "stop", "tool_calls", "tool_call", "function_call", "eos", "eos_token", "stop_sequence", "end_turn", "tool_use", "complete"}
	spentFinishes  = []string{"length", "max_tokens", "model_length"}
)

func (c *Client) read(status int, body string) (answer, error) {
	whole, _ := value.ParseJSON(body)
	complaint := whole.At("error", "message").Or(whole).Or(value.Str(strings.TrimSpace(body)))
	said := text.Clip(c.secrets.inErrors.Replace(complaint.Text()), 300)
	if (status != http.StatusOK || whole.Get("error").IsSet()) && garbledCall().MatchString(body) {
		written := whole.At("error", "failed_generation").Str()
		return answer{message: c.secrets.fromAnswer(message("assistant", written)), isSpoilt: true}, nil
	} else if status != http.StatusOK {
		return answer{}, refusal(status, body, said)
	}
	choice := whole.At("choices", "0")
	a := answer{message: c.secrets.fromAnswer(choice.Get("message")), usage: transcript.UsageIn(whole.Get("usage"))}
	switch finish := choice.Get("finish_reason").Str(); {
	case slices.Contains(spentFinishes, strings.ToLower(finish)) || garbledCall().MatchString(finish):
		a.isSpoilt = true
	case choice.Get("message").Kind() != value.Object:
		return a, suspect{fmt.Errorf("the endpoint's answer is no chat completion: %s", said)}
	case !slices.Contains(properFinishes, strings.ToLower(finish)) && a.message.Get("refusal").Str() == "":
		return a, fmt.Errorf("the endpoint cut the answer short: %s", text.Clip(c.secrets.inErrors.Replace(finish), 100))
	case a.message.Get("tool_calls").Len() == 0 && (finish == "tool_calls" || a.message.Get("function_call").IsSet()):
		return a, errors.New(`the model called a tool, and the endpoint did not pass that on under "tool_calls"`)
	}
	return a, nil
}

func isOutOfCredit(body string) bool { return strings.Contains(body, "insufficient_quota") }

func refusal(status int, body, said string) error {
	err := fmt.Errorf("the endpoint answered %d: %s", status, said)
	always := []int{
		http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound,
		http.StatusMethodNotAllowed, http.StatusGone, http.StatusNotImplemented,
	}
	switch {
	case status == http.StatusForbidden && ofThisRequest().MatchString(body):
	case slices.Contains(always, status) || status/100 == 3 || isOutOfCredit(body):
		return fmt.Errorf("%w; %w", err, errHopeless)
	case (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && !ofThisRequest().MatchString(body):
		return suspect{err}
	}
	return err
}
