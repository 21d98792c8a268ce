package executor_test

import (
	"context"
	"testing"

	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/recording"
)

// form is a live target whose one tool waits for a person, and then gives a result.
type form struct {
	recording.Recording
	result string
}

func (*form) Senses() target.Senses { return target.Senses{Live: true} }

func (*form) Observe(context.Context, []string) (target.Observation, error) {
	return target.Observation{}, nil
}

func (*form) Find(context.Context, string) (*contract.Tool, error) {
	return contract.ToolOf(value.MustParse(`{"name":"send","annotations":{"readOnlyHint":true},
		"inputSchema":{"properties":{"n":{"maximum":5}}},"outputSchema":{"type":"string"}}`)), nil
}

func (f *form) Take(_ context.Context, request target.Request) (target.Reply, error) {
	if request.Tool != "" {
		return target.Reply{Outcome: runs.Outcome{Pending: true}}, nil
	}
	return target.Reply{Settled: map[int]runs.Outcome{1: {Result: value.MustParse(f.result)}}}, nil
}

func TestALiveCallIsHeldToBothDeclarations(t *testing.T) {
	const tool = "{name: send, routes: [/a], inputSchema: {properties: {n: {minimum: 2}}}}"
	const namesake = "{name: send, routes: [/b]}"
	for _, row := range []struct{ tools, args, result, want string }{
		{"", `{"n":1}`, `"sent"`, ""},
		{"", `{"n":1}`, `7`, runs.InvalidOutput},
		{tool, `{"n":3}`, `"sent"`, ""},
		{tool, `{"n":1}`, `"sent"`, "INVALID_INPUT"},
		{tool, `{"n":6}`, `"sent"`, "INVALID_INPUT"},
		{tool + "," + namesake, `{"n":1}`, `"sent"`, ""},
	} {
		x := &executor.Executor{}
		if row.tools != "" {
			x = suitetest.Load(t, "tools: ["+row.tools+"]", anyRun).Executor
		}
		session, err := x.Start(t.Context(), &form{result: row.result}, target.Start{})
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range []runs.Step{{Tool: "send", Args: value.MustParse(row.args)}, {Person: runs.Click}} {
			if e, err := session.Take(t.Context(), step); err != nil || e.Name() != step.Name() {
				t.Fatal(e, err)
			}
		}
		if e := session.Ledger[0]; e.Code() != row.want || e.Pending || e.Read != (row.tools == "") {
			t.Errorf("%+v: got %+v", row, e)
		}
	}
}
