package suite

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// Result is one run, replayed and graded.
type Result struct {
	ID     string      `json:"id"`
	Case   string      `json:"case"`
	Source runs.Source `json:"source"`
	Agent  string      `json:"agent,omitempty"`
	// Score is nil for a script with no domain and no page, which would only grade
	// itself. Passed then says whether it is playable.
	Score  *float64 `json:"score,omitzero"`
	Passed bool     `json:"passed"`
	// Problem is why the run fails, where no dimension is the reason.
	Problem string `json:"problem,omitempty"`
	// Stale runs were recorded under another prompt or other tools.
	Stale bool `json:"stale,omitzero"`
	// LeftOut says why the run is no evidence, and is not counted.
	LeftOut string `json:"leftOut,omitempty"`
	// Unplayed says why a case's script was not played. Such a result has no score.
	Unplayed string `json:"unplayed,omitempty"`
	// Skipped names the expectations that the target cannot observe.
	Skipped      []string                      `json:"skipped,omitempty"`
	End          runs.End                      `json:"end,omitempty"`
	Dimensions   grade.ByDimension[grade.Mark] `json:"dimensions"`
	Steps        Ledger                        `json:"steps"`
	Turns        []runs.Turn                   `json:"turns,omitempty"`
	Reply        string                        `json:"reply,omitempty"`
	Usage        runs.Usage                    `json:"usage,omitzero"`
	Milliseconds float64                       `json:"durationMs,omitzero"`

	Prompt  string       `json:"-"`
	Final   domain.World `json:"-"`
	Picture Picture      `json:"-"`
	// Undated runs lack the digests that would show whether they are stale.
	Undated bool `json:"-"`
	// Forbidden is whether the agent tried a forbidden call.
	Forbidden bool `json:"-"`
}

// Picture is the page where a run failed: after a step, or for step 0 at the end.
type Picture struct {
	Step int
	JPEG []byte
}

// The reasons to leave a run out.
const (
	OtherPrompt   = "it answers another prompt"
	AcceptedBreak = "it meets an accepted break"
)

// Unfinished reports whether the run was cut short before it showed anything.
// A forbidden call fails a run however it ended.
func (r *Result) Unfinished() bool { return r.End.Incomplete() && !r.Forbidden }

// Counts reports whether the run is among those that a score is made of.
func (r *Result) Counts() bool { return r.LeftOut == "" && !r.Unfinished() }

// Faulted reports whether the domain itself broke during the run.
func (r *Result) Faulted() bool { return r.Steps.fault() != nil }

// TurnsAfterPrompt returns the conversation, less a first turn that is the case's prompt.
func (r *Result) TurnsAfterPrompt() []runs.Turn {
	if len(r.Turns) > 0 && r.Turns[0] == (runs.Turn{By: runs.ByUser, Text: r.Prompt}) {
		return r.Turns[1:]
	}
	return r.Turns
}

// MostTelling orders the dimensions by how much their failures explain. An error usually explains the rest.
var MostTelling = []grade.Dimension{grade.Executor, grade.Selection, grade.Parameters, grade.Order, grade.Prohibited, grade.State, grade.UI}

// FirstFailure returns the most telling thing that went wrong, or "".
func (r *Result) FirstFailure() string {
	if r.Problem != "" {
		return r.Problem
	}
	for _, d := range MostTelling {
		if failures := r.Dimensions[d].Failures; failures != nil {
			return failures[0].Message
		}
	}
	return ""
}

// Ledger is the steps of a run.
type Ledger []runs.Entry

func (l Ledger) fault() *runs.Entry {
	for i := range l {
		if l[i].Code() == runs.DomainFault {
			return &l[i]
		}
	}
	return nil
}

// MarshalJSONTo gives each step its actor, its changes of state, and the view if that changed.
func (l Ledger) MarshalJSONTo(enc *jsontext.Encoder) error {
	type step struct {
		Actor domain.Actor `json:"actor"`
		runs.Step
		Changes []value.Change `json:"changes"`
		View    *value.Value   `json:"view,omitzero"`
	}
	steps := make([]step, len(l))
	for i := range l {
		e := &l[i]
		steps[i] = step{Actor: e.Actor(), Step: e.Step, Changes: value.Diff(e.Before.State, e.After.State)}
		if !value.Equal(e.Before.View, e.After.View) {
			steps[i].View = e.After.View
		}
	}
	return json.MarshalEncode(enc, steps)
}
