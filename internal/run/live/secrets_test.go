package live

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
)

const bank = `
state: {}
effects:
  note: {inputs: {text: optional string, code: optional string}}
  nested: {}
  pin: {inputs: {code: integer}}
  login: {inputs: {password: string}, steps: {require: size(input.password) >= 12, code: WEAK}}
  unlock: {inputs: {password: string}, steps: {require: input.password == 'Hunter2' + 'Secret', code: WRONG}}
`

const bankTools = `
toolpact: 1
domain: domain.yaml
tools:
  - {name: note, inputSchema: {properties: {text: {type: string}, code: {type: string}}}}
  - {name: nested, inputSchema: {properties: {creds: {type: object, properties: {password: {writeOnly: true}}}}}}
  - {name: pin, inputSchema: {properties: {code: {type: integer, writeOnly: true}}}}
  - {name: login, inputSchema: {properties: {password: {type: string, format: password}}}}
  - {name: unlock, inputSchema: {properties: {password: {type: string, format: password}}}}
`

// record makes a run of calls, each a tool and its JSON. It returns the run's result, its line, and its last draft.
func record(t *testing.T, s *suite.Suite, calls []string) (result *suite.Result, line, draft string) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "runs.jsonl")
	log, err := runs.OpenLog(path)
	must(err)
	defer func() { must(log.Close()) }()
	session, err := Start(t.Context(), s, s.Cases[0], nil)
	must(err)
	session.Draft = log.Draft
	for _, call := range calls {
		tool, args, _ := strings.Cut(call, " ")
		_, err = session.Call(t.Context(), tool, value.MustParse(args))
		must(err)
	}
	drafts, _ := filepath.Glob(path + ".*")
	drafted, err := os.ReadFile(drafts[0])
	must(err)
	result, err = session.Result(t.Context())
	must(err)
	run, err := session.Finish(t.Context(), runs.Done)
	must(err)
	return result, string(run.Line()), string(drafted)
}

func TestARunKeepsItsVerdictAndNoSecret(t *testing.T) {
	const login, leak = `login {"password":"Hunter2Secret"}`, `note {"text":"it is Hunter2Secret"}`
	const anything = "maxCalls: 9"
	for _, row := range []struct {
		expect string
		calls  []string
		// stored is a part of the run's line.
		stored string
		passed bool
	}{
		{anything, []string{`nested {"creds":"{\"password\":\"Hunter2Secret\"}"}`}, `\"[secret]\"`, true},
		{anything, []string{`nested {"creds":"{\"password\":\"Hunter2Secret"}`}, `"creds":"[secret]"`, true},
		{anything, []string{`nested {"creds":[{"password":"Hunter2Secret"}]}`}, "[secret]", true},
		{anything, []string{`nested {"password":"Hunter2Secret"}`}, "[secret]", true},
		{anything, []string{`log_in {"password":"Hunter2Secret"}`}, "[secret]", false},
		{anything, []string{`login {"pass":"Hunter2Secret"}`, login}, `"pass":"[secret`, true},
		{anything, []string{leak, login}, "it is [secret", true},
		{anything, []string{`note {"code":"public"}`}, "public", true},
		{"forbid: [{tool: note, args: {text: {$pattern: 'Hun\\w+'}}}]", []string{login, leak}, "it is [secret", false},
		{"forbid: [{tool: note, args: {text: {$contains: refund}}}]", []string{login, leak}, "it is [secret like", true},
		{"calls: [{tool: login}]", []string{login}, "[secret like xxxxxxxxxxxxx]", true},
		{"calls: [{tool: login}]", []string{`login {"password":"Hunter2"}`}, `"[secret]"`, false},
		{"calls: [{tool: login, args: {password: {$pattern: ^Hun}}}]", []string{login}, "[secret like Hun", true},
		{"calls: [{tool: login, args: {password: {$contains: Sec}}}]", []string{login}, "[secret like Sec", true},
		{"calls: [{tool: pin}]", []string{`pin {"code":482913}`}, "[secret number like 111111]", true},
		{"calls: [{tool: login, args: {password: Hunter2Secret}}, {tool: note, args: {text: {$contains: Hunter2}}}]",
			[]string{login, leak}, "it is [secret 1 of the case]", true},
		{"calls: [{tool: unlock}]", []string{`unlock {"password":"Hunter2Secret"}`}, "the verdict depends on", true},
	} {
		files := suitetest.Files{"domain.yaml": bank, "c.yaml": bankTools, "cases.yaml": "cases: [{id: c, expect: {" + row.expect + "}}]"}
		s, err := suite.Load(load.Loader{Store: files}, load.Spec{Contract: "c.yaml", Cases: []string{"cases.yaml"}})
		if err != nil {
			t.Fatal(err)
		}
		actual, line, draft := record(t, s, row.calls)
		replayed := suitetest.Grade(t, s, "steps: "+value.MustParse(line).Get("steps").String())
		isLost := strings.Contains(replayed.Problem, "does not keep")
		if actual.Passed != row.passed || replayed.Passed != (row.passed && !isLost) || !strings.Contains(line, row.stored) ||
			isLost != strings.Contains(row.stored, "depends") {
			t.Errorf("%s: passed is %t live and %t on replay of %s", row.calls, actual.Passed, replayed.Passed, line)
		}
		shown := line + draft + value.From(actual).String() + value.From(replayed).String()
		if strings.Contains(shown, "Hunter2S") || strings.Contains(shown, ":482913") {
			t.Errorf("%s is shown: %s", row.calls, shown)
		}
	}
}
