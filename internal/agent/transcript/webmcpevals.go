package transcript

import (
	"cmp"
	"fmt"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// webmcpEvalsReport restores the runs of a report, which has a row for each expected or actual call.
func webmcpEvalsReport(l *log, items []*value.Value) bool {
	if len(items) != 1 || items[0].At("results", "results", "0", "test") == nil {
		return false
	}
	positions, names := map[int]int{}, map[string]int{}
	for _, row := range items[0].At("results", "results").Items() {
		if trial := row.Get("runIndex").Int(); row.Get("stepIndex").Int() <= 1 || l.current == nil {
			positions[trial]++
			name := cmp.Or(row.At("test", "name").Str(), fmt.Sprint(positions[trial]))
			key := fmt.Sprint(trial, " ", name)
			if names[key]++; names[key] > 1 { // as the cases' loader tells namesakes apart
				name = fmt.Sprintf("%s#%d", name, names[key])
			}
			c := l.begin(row)
			c.id, c.caseID, c.model, c.isRecognised = fmt.Sprintf("%s-%d", name, trial), name, items[0].At("config", "model").Str(), true
		}
		c, response := l.current, row.Get("response")
		if tool := response.Get("functionName").Str(); tool != "" {
			step := runs.Step{Tool: tool, Args: response.Get("args").Or(value.EmptyObject), Outcome: runs.Outcome{Result: response.Get("result")}}
			c.events = append(c.events, &event{Step: step})
		}
		if c.say(byAgent, response.Get("text").Str()); row.Get("outcome").Str() == "error" {
			c.end = runs.EndpointError // the report keeps no calls of such a run
		}
	}
	return true
}
