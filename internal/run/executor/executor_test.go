package executor_test

import (
	"fmt"
	"strings"
	"testing"

	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/runs"
)

const anyRun = "[{id: c, expect: {maxCalls: 9}}]"

func TestEachCheckOfAStep(t *testing.T) {
	modelled := suitetest.Load(t, suitetest.Contract, anyRun)
	recorded := suitetest.Load(t, suitetest.Tools, anyRun)
	for _, row := range []struct {
		what, steps string
		// withDomain is the last step's code and the count that it leaves; alone is its code with no domain.
		withDomain, alone string
	}{
		{"a sound call", "{tool: put, args: {n: 2}}", " 2", ""},
		{"an unknown tool", "{tool: take}", "UNKNOWN_TOOL 0", "UNKNOWN_TOOL"},
		{"a tool that is not on offer", "{tool: empty}", "TOOL_UNAVAILABLE 0", ""},
		{"a tool that has come on offer", "{tool: put, args: {n: 1}}, {tool: empty}", " 0", ""},
		{"arguments that the schema refuses", "{tool: put, args: {n: two}}", "INVALID_INPUT 0", "INVALID_INPUT"},
		{"arguments as text", `{tool: put, args: '{"n":2}'}`, "INVALID_INPUT 0", "INVALID_INPUT"},
		{"a guard", "{tool: put, args: {n: 9}}", "TOO_MANY 0", ""},
		{"an agent takes a person's action", "{tool: seal_it}", "PERSON_ONLY 0", ""},
		{"a person takes their action", "{person: seal}", " 0", ""},
		{"a person takes an agent's effect", "{person: put, args: {n: 2}}", "UNKNOWN_ACTION 0", ""},
		{"a person takes no action", "{person: fly}", "UNKNOWN_ACTION 0", ""},
		{"a person's input is no object", "{person: seal, args: 1}", "INVALID_INPUT 0", ""},
		{"the domain breaks", "{tool: crash}", "DOMAIN_FAULT 0", ""},
		{"a recorded failure stands", "{tool: put, args: {n: 2}, error: {code: TOOL_ERROR}}", "TOOL_ERROR 0", "TOOL_ERROR"},
		{"a recorded timeout stands", "{tool: put, args: {n: 9}, error: {code: TIMEOUT}}", "TIMEOUT 0", "TIMEOUT"},
		{"the domain names a recorded failure", "{tool: put, args: {n: 9}, error: {code: TOOL_ERROR}}", "TOO_MANY 0", "TOOL_ERROR"},
		{"a recorded refusal is tried again", "{tool: put, args: {n: 2}, error: {code: TOO_MANY}}", " 2", "TOO_MANY"},
		{"a timeout does not hide a broken domain", "{tool: crash, error: {code: TIMEOUT}}", "DOMAIN_FAULT 0", "TIMEOUT"},
	} {
		r := suitetest.Grade(t, modelled, "steps: ["+row.steps+"]")
		if got := r.Steps[len(r.Steps)-1].Code() + " " + r.Final.State.Get("count").Text(); got != row.withDomain {
			t.Errorf("%s: got %q, want %q", row.what, got, row.withDomain)
		}
		r = suitetest.Grade(t, recorded, "steps: ["+row.steps+"]")
		if got := r.Steps[len(r.Steps)-1].Code(); got != row.alone {
			t.Errorf("%s, with no domain: got %q, want %q", row.what, got, row.alone)
		}
	}
}

func TestRecordedOutcomesAreHeldAgainstTheDomain(t *testing.T) {
	s := suitetest.Load(t, suitetest.Contract, anyRun)
	for step, want := range map[string]runs.Agreement{
		"tool: look":                                           runs.NotCompared,
		"tool: take, result: 1":                                runs.NotCompared,
		"tool: look, result: {count: 0}":                       runs.Agrees,
		`tool: look, result: '{"count":0,"more":1}'`:           runs.Agrees,
		"tool: look, result: {count: 1}":                       runs.Differs,
		"tool: look, result: {}":                               runs.Differs,
		"tool: look, error: {code: TOOL_ERROR}":                runs.Differs,
		"tool: put, args: {n: 9}, result: {ok: true}":          runs.Differs,
		"tool: put, args: {n: 9}, error: {code: TOO_MANY}":     runs.Agrees,
		"tool: put, args: {n: 9}, error: {code: TOOL_ERROR}":   runs.Agrees,
		"tool: put, args: {n: 9}, error: {code: ANOTHER_CODE}": runs.Differs,
	} {
		if got := suitetest.Grade(t, s, "steps: [{"+step+"}]").Steps[0].Agreement; got != want {
			t.Errorf("%s: got %d, want %d", step, got, want)
		}
	}
}

func TestUndeclaredArguments(t *testing.T) {
	s := suitetest.Load(t, suitetest.Contract, anyRun)
	for args, want := range map[string]string{
		"n: 1":                          "[]",
		"n: 1, m: 2":                    "[m]",
		"n: 1, note: {text: a, tex: b}": "[note.tex]",
		"n: 1, tags: {any: key}":        "[]",
	} {
		if got := fmt.Sprint(suitetest.Grade(t, s, "steps: [{tool: put, args: {"+args+"}}]").Steps[0].Undeclared); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestAHiddenSecretIsNoInvalidInput(t *testing.T) {
	s := suitetest.Load(t, suitetest.Tools, anyRun)
	for recorded, want := range map[string]string{"result: {}": "", "error: {code: INVALID_INPUT, message: x}": "INVALID_INPUT"} {
		if got := suitetest.Grade(t, s, "steps: [{tool: sign_in, args: {password: '[secret]'}, "+recorded+"}]").Steps[0].Code(); got != want {
			t.Errorf("%s: got %q, want %q", recorded, got, want)
		}
	}
}

func TestAConditionThatBreaksIsAFault(t *testing.T) {
	s := suitetest.Load(t, suitetest.Contract, "[{id: c, state: {count: many}, expect: {maxCalls: 9}}]")
	if got := suitetest.Grade(t, s, "steps: [{tool: empty}]").Steps[0].Code(); got != runs.DomainFault {
		t.Errorf("got %q", got)
	}
}

func TestOnlyASilentToolThatSucceedsIsSilent(t *testing.T) {
	silent := strings.Replace(suitetest.Contract, "- name: put", "- ui: none\n    name: put", 1)
	for _, row := range []struct {
		contract, n string
		want        bool
	}{{suitetest.Contract, "1", false}, {silent, "1", true}, {silent, "9", false}} {
		r := suitetest.Grade(t, suitetest.Load(t, row.contract, anyRun), "steps: [{tool: put, args: {n: "+row.n+"}}]")
		if got := r.Steps[0].Silent; got != row.want {
			t.Errorf("put %s: got %t, want %t", row.n, got, row.want)
		}
	}
}
