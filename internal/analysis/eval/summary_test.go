package eval

import (
	"testing"

	"toolpact/internal/data/value"
	"toolpact/internal/run/suitetest"
)

func TestWhatAReportCounts(t *testing.T) {
	s := suitetest.Load(t, suitetest.Contract, "[{id: c, expect: {calls: [{tool: look}]}}, {id: d, expect: {maxCalls: 0}}]")
	files := suitetest.Files{"runs": suitetest.Line("id: a, steps: [{tool: look, result: {count: 0}}], digests: {tools: old}") +
		suitetest.Line("id: b, steps: [{tool: look, result: {count: 1}}]") + suitetest.Line("id: f, steps: [{tool: crash}]") +
		suitetest.Line("id: e") + suitetest.Line("id: g") + suitetest.Line("case: d")}
	r, err := Run(t.Context(), s, Options{Store: files, Runs: []string{"runs"}, Detail: Detail{JSON: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	report := value.From(r)
	for pointer, want := range map[string]string{
		"/summary/stale":                      "1",
		"/summary/recordedOutcomes":           `{"compared":2,"differ":1,"first":"look in run b, step 1"}`,
		"/summary/dimensions/order":           "null",
		"/summary/cases/0/failures/0/count":   "3",
		"/summary/cases/0/failures/1/run":     `"e"`,
		"/summary/cases/1/id":                 `"d"`,
		"/runs/3/dimensions/selection/status": `"fail"`,
	} {
		if got := report.At(value.ParsePointer(pointer)...).String(); got != want {
			t.Errorf("%s: got %s, want %s", pointer, got, want)
		}
	}
}
