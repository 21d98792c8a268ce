package runs

import (
	"fmt"
	"slices"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Speaker is who says a turn.
type Speaker string

// The speakers.
const (
	ByAgent Speaker = "agent"
	ByUser  Speaker = "user"
)

// Turn is something that was said.
type Turn struct {
	By   Speaker `json:"by"`
	Text string  `json:"text"`
	// AfterStep is how many steps came before it.
	AfterStep int `json:"afterStep"`
}

// Usage is the tokens of all of a run's requests.
type Usage struct {
	InputTokens  int `json:"inputTokens"`
	OutputTokens int `json:"outputTokens"`
}

// Add counts more tokens.
func (u *Usage) Add(more Usage) {
	u.InputTokens += more.InputTokens
	u.OutputTokens += more.OutputTokens
}

// LastWords returns the agent's last turn, or "".
func LastWords(turns []Turn) string {
	for _, turn := range slices.Backward(turns) {
		if turn.By == ByAgent {
			return turn.Text
		}
	}
	return ""
}

// Conversation returns the run's turns. A reply that is not among them is the last.
func (r *Run) Conversation() []Turn {
	if r.Reply == "" || r.Reply == LastWords(r.Turns) {
		return r.Turns
	}
	return append(slices.Clip(r.Turns), Turn{ByAgent, r.Reply, len(r.Steps)})
}

// decodeTurns passes over a "turns" of some other shape, since format version 1 lets a run have keys of its own.
func decodeTurns(list *value.Value, steps int) (turns []Turn, err error) {
	if !slices.ContainsFunc(list.Items(), func(item *value.Value) bool { return item.Get("by") != nil }) {
		return nil, nil
	}
	earliest := 0
	for i, node := range list.Items() {
		turn := Turn{Speaker(node.Get("by").Str()), node.Get("text").Str(), node.Get("afterStep").Int()}
		switch {
		case turn.By != ByAgent && turn.By != ByUser:
			return nil, fmt.Errorf(`turn %d: "by" is "agent" or "user", not %s`, i+1, text.Brief(node.Get("by")))
		case node.Get("text").Kind() != value.String:
			return nil, fmt.Errorf(`turn %d: it needs "text"`, i+1)
		case !node.Get("afterStep").IsInteger() || turn.AfterStep < earliest || turn.AfterStep > steps:
			return nil, fmt.Errorf(`turn %d: "afterStep" is how many steps came before it, so from %d to %d`, i+1, earliest, steps)
		}
		turns, earliest = append(turns, turn), turn.AfterStep
	}
	return turns, nil
}
