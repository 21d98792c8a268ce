// Package runs reads and writes runs files: JSON Lines, one run a line.
package runs

import (
	"errors"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Source is who made a run's calls. Reports never pool the two.
type Source string

// The sources.
const (
	Agent  Source = "agent"
	Script Source = "script"
)

// End is how a recording ended.
type End string

// The ends.
const (
	Done      End = "done"
	StepLimit End = "step-limit"
	// ModelError is an answer that the model itself spoilt: too long, or a call that the endpoint could not read.
	ModelError    End = "model-error"
	Interrupted   End = "interrupted"
	EndpointError End = "endpoint-error"
)

// Incomplete reports whether the run was cut short by something other than the agent.
func (e End) Incomplete() bool { return e == Interrupted || e == EndpointError }

// IsAgentsFault reports whether the agent itself kept the run from its end.
func (e End) IsAgentsFault() bool { return e == StepLimit || e == ModelError }

// Run is one attempt at a case.
type Run struct {
	Version    int     `json:"toolpact"`
	ID         string  `json:"id"`
	Case       string  `json:"case"`
	Source     Source  `json:"source"`
	Agent      string  `json:"agent,omitempty"`
	RecordedAt string  `json:"recordedAt,omitempty"`
	Digests    Digests `json:"digests,omitzero"`
	Steps      []Step  `json:"steps"`
	// Page holds what each of the case's page assertions saw, for a run on a live page.
	Page   *value.Value `json:"page,omitzero"`
	Ending *Ending      `json:"ending,omitzero"`
	Turns  []Turn       `json:"turns,omitempty"`
	// Reply is the agent's last turn again.
	Reply string `json:"reply,omitempty"`
	Usage Usage  `json:"usage,omitzero"`
	// Milliseconds is how long the whole run took.
	Milliseconds float64 `json:"durationMs,omitzero"`
	End          End     `json:"end,omitempty"`
	// Edition grows when a recorder rewrites earlier steps, of which no trace may stay in its draft.
	Edition int `json:"-"`
}

// Digests identify what the agent saw.
type Digests struct {
	Prompt string `json:"prompt,omitempty"`
	Tools  string `json:"tools,omitempty"`
}

var (
	runKeys  = []string{"id", "case", "source", "steps", "toolpact", "agent", "recordedAt", "digests", "page", "ending", "reply", "end"}
	stepKeys = []string{"tool", "args", "result", "error", "person", "durationMs", "content", "pending"}
	ends     = []string{string(Done), string(StepLimit), string(ModelError), string(Interrupted), string(EndpointError)}
)

// Decode reads one run.
func Decode(node *value.Value) (*Run, error) {
	if node.Kind() != value.Object {
		return nil, fmt.Errorf("a run is an object on a line of its own, not %s", node.Kind().Noun())
	}
	if err := errors.Join(source.CheckVersion(node), nearMiss(node, runKeys)); err != nil {
		return nil, err
	}
	run := &Run{
		ID: label(node.Get("id")), Case: label(node.Get("case")), Source: Source(node.Get("source").Str()), Page: node.Get("page"),
		Agent: node.Get("agent").Str(), RecordedAt: node.Get("recordedAt").Str(), Reply: node.Get("reply").Str(), End: End(label(node.Get("end"))),
		Digests: Digests{node.At("digests", "prompt").Str(), node.At("digests", "tools").Str()},
	}
	run.Usage, run.Milliseconds = Usage{node.At("usage", "inputTokens").Int(), node.At("usage", "outputTokens").Int()}, node.Get("durationMs").Float()
	if ending := node.Get("ending"); ending.Kind() == value.Object {
		run.Ending = &Ending{State: ending.Get("state"), Route: ending.Get("route").Str(), Tools: ending.Get("tools").Texts()}
	}
	steps := node.Get("steps")
	switch {
	case steps.Kind() != value.Array:
		return nil, errors.New(`a run needs "steps", a list; toolpact import turns a transcript into runs`)
	case run.ID == "" || run.Case == "":
		return nil, errors.New(`a run needs an "id" and a "case"`)
	case run.Source != Agent && run.Source != Script:
		return nil, fmt.Errorf(`a run's "source" is "agent" or "script", not %s`, text.Brief(node.Get("source")))
	case run.End != "" && !slices.Contains(ends, string(run.End)):
		return nil, fmt.Errorf("unknown end %q; %s", run.End, text.Suggest(string(run.End), ends))
	}
	run.Steps = make([]Step, steps.Len())
	for i, step := range steps.Items() {
		if err := decodeStep(step, &run.Steps[i]); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	var err error
	run.Turns, err = decodeTurns(node.Get("turns"), len(run.Steps))
	return run, err
}

// label takes a number too, since a case with no name goes by its position.
func label(v *value.Value) string {
	if v.Kind() == value.Number {
		return v.Text()
	}
	return v.Str()
}

func decodeStep(node *value.Value, step *Step) error {
	*step = Step{Tool: node.Get("tool").Str(), Person: node.Get("person").Str(), Args: node.Get("args"), Milliseconds: node.Get("durationMs").Float()}
	step.Outcome = Outcome{Result: node.Get("result"), Content: node.Get("content"), Pending: node.Get("pending").IsTrue()}
	if failure := node.Get("error"); failure.IsSet() {
		step.Result, step.Error = nil, &domain.Refusal{Code: label(failure.Get("code")), Message: failure.Get("message").Str(), Recovery: failure.Get("recovery").Str()}
		if step.Error.Code == "" {
			return errors.New(`"error" needs the form {"code": ..., "message": ...}`)
		}
	}
	if (step.Tool == "") == (step.Person == "") {
		return errors.New(`a step needs either "tool" or "person"`)
	}
	return nearMiss(node, stepKeys)
}

// nearMiss refuses a key that would be ignored although it was meant to count.
func nearMiss(node *value.Value, known []string) error {
	for _, m := range node.Members() {
		if slices.Contains(known, m.Key) {
			continue
		}
		intended := text.Closest(m.Key, known)
		if slices.Contains(known, "args") && slices.Contains([]string{"arguments", "input", "params", "parameters"}, m.Key) {
			intended = "args"
		}
		if intended != "" && node.Get(intended) == nil {
			return fmt.Errorf("unknown key %q; did you mean %q?", m.Key, intended)
		}
	}
	return nil
}
