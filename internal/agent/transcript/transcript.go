// Package transcript turns other tools' transcripts into runs: OpenAI chat and
// Responses, Anthropic, Gemini, MCP JSON-RPC logs and webmcp-evals reports.
package transcript

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// Read returns the runs in a JSON or JSON Lines file. A non-empty caseID is the case of each.
func Read(path, content, caseID string) ([]runs.Run, error) {
	f := &source.File{Path: path, Text: content}
	items, err := f.JSONValues()
	if err != nil {
		return nil, err
	}
	if len(items) == 1 && items[0].At("results", "results", "0", "test") != nil {
		return fromReport(items[0], caseID), nil
	} else if len(items) == 1 {
		items = items[0].AsList()
	}
	var all []runs.Run
	problems, name := f.Problems(), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	for i, parts := range transcriptsIn(items) {
		var c collector
		transcript := value.List(parts...)
		c.read(transcript)
		if first := transcript.Index(0); isWholeTranscript(first) {
			transcript = first // it holds the id and the case
		}
		run := runs.Run{
			ID: cmp.Or(label(transcript.Get("id")), fmt.Sprintf("%s-%d", name, i+1)), Case: cmp.Or(caseID, label(transcript.Get("case"))),
			Source: runs.Agent, Agent: c.model, Steps: c.finish(), Reply: c.reply,
		}
		switch at := cmp.Or(transcript.Pos(), transcript.Index(0).Pos()); {
		case c.unread != nil:
			problems.Add(c.unread.Pos(), "this tool call is in a shape that import does not read; save the transcript as OpenAI chat messages")
		case !c.recognised:
			problems.Add(at, "this is no transcript of OpenAI, Anthropic, Gemini, MCP or webmcp-evals")
		case c.nameless != nil:
			problems.Add(c.nameless.Pos(), "this tool call has no name")
		case run.Case == "":
			problems.Add(at, "the transcript does not say which case it is of; pass --case ID")
		}
		all = append(all, run)
	}
	return all, problems.Err()
}

func label(v *value.Value) string {
	if !v.IsSet() {
		return ""
	}
	return v.Text()
}

// transcriptsIn groups a file's items. A part, such as a response, goes with the conversation before it.
func transcriptsIn(items []*value.Value) [][]*value.Value {
	if len(items) == 0 || !isWholeTranscript(items[0]) {
		return [][]*value.Value{items}
	}
	var groups [][]*value.Value
	for _, item := range items {
		if isWholeTranscript(item) || item.Pick("choices", "candidates", "role").Len() == 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], item)
	}
	return groups
}

// isWholeTranscript tells a line that holds a conversation from one that is a part of one.
func isWholeTranscript(item *value.Value) bool {
	return item.Kind() == value.Array || item.Pick("messages", "contents", "case").Len() > 0
}

// fromReport restores the runs of a webmcp-evals report, which has a row for each expected or actual call.
func fromReport(report *value.Value, caseID string) (all []runs.Run) {
	positions, names := map[int]int{}, map[string]int{}
	for _, row := range report.At("results", "results").Items() {
		if trial := row.Get("runIndex").Int(); row.Get("stepIndex").Int() <= 1 || all == nil {
			positions[trial]++
			name := cmp.Or(row.At("test", "name").Str(), fmt.Sprint(positions[trial]))
			key := fmt.Sprint(trial, " ", name)
			names[key]++
			if names[key] > 1 { // as the cases' loader tells namesakes apart
				name = fmt.Sprintf("%s#%d", name, names[key])
			}
			all = append(all, runs.Run{ID: fmt.Sprintf("%s-%d", name, trial), Case: cmp.Or(caseID, name), Source: runs.Agent, Agent: report.At("config", "model").Str()})
		}
		run, response := &all[len(all)-1], row.Get("response")
		if tool := response.Get("functionName").Str(); tool != "" {
			run.Steps = append(run.Steps, runs.Step{Tool: tool, Args: response.Get("args").Or(value.EmptyObject), Outcome: runs.Outcome{Result: response.Get("result")}})
		}
		run.Reply = cmp.Or(response.Get("text").Str(), run.Reply)
		if row.Get("outcome").Str() == "error" {
			run.End = runs.EndpointError // the report keeps no calls of such a run
		}
	}
	return all
}
