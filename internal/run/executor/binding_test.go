package executor_test

import (
	"strings"
	"testing"

	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/load"
)

// withTools returns a suite whose tools reach an effect with a required, an optional and a defaulted input.
func withTools(t *testing.T, tools string) *suite.Suite {
	t.Helper()
	files := suitetest.Files{
		"domain.yaml": "effects: {send: {inputs: {to: string, note: optional string, speed: {type: integer, default: 1}}}}",
		"c.yaml":      "{toolpact: 1, domain: domain.yaml, tools: [" + tools + "]}",
		"cases.yaml":  "cases: " + anyRun,
	}
	s, err := suite.Load(load.Loader{Store: files}, load.Spec{Contract: "c.yaml", Cases: []string{"cases.yaml"}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const (
	plain   = "{name: plain, effect: send, inputSchema: {properties: {to: {}, note: {}, speed: {}}}}"
	short   = "{name: short, effect: send, inputSchema: {properties: {to: {}}}}"
	asking  = "{name: asking, effect: send, inputSchema: {required: [speed], properties: {to: {}, speed: {}}}}"
	express = "{name: express, effect: send, inputSchema: {properties: {who: {}}}, bind: {to: who, speed: {const: 9}}}"
)

func TestArgumentsBecomeInput(t *testing.T) {
	s := withTools(t, plain+","+short+","+express)
	for step, want := range map[string]string{
		"tool: plain, args: {to: a, note: b}": `{"to":"a","note":"b","speed":1}`,
		"tool: short, args: {to: a, note: b}": `{"to":"a","speed":1}`,
		"tool: express, args: {who: a}":       `{"to":"a","speed":9}`,
	} {
		if got := suitetest.Grade(t, s, "steps: [{"+step+"}]").Steps[0].Input; !value.Equal(got, value.MustParse(want)) {
			t.Errorf("%s: got %s, want %s", step, got, want)
		}
	}
}

func TestInputBecomesACall(t *testing.T) {
	for _, row := range [][3]string{
		{plain, `{"to":"a"}`, `plain {"to":"a"}`},
		{asking, `{"to":"a"}`, `asking {"to":"a","speed":1}`},
		{short, `{"to":"a","note":"b"}`, `short {"to":"a"}`},
		{short + "," + plain, `{"to":"a","note":"b"}`, `plain {"to":"a","note":"b"}`},
		{short + "," + plain, `{"to":"a"}`, "both short and plain"},
		{express, `{"to":"a","speed":9}`, `express {"who":"a"}`},
		{express, `{"to":"a"}`, "always gives speed the value 9"},
	} {
		step, err := withTools(t, row[0]).CallFor("send", value.MustParse(row[1]))
		if err != nil && !strings.Contains(err.Error(), row[2]) || err == nil && step.Tool+" "+step.Args.String() != row[2] {
			t.Errorf("%s for %s: got %s %s, %v", row[0], row[1], step.Tool, step.Args, err)
		}
	}
}
