package suite_test

import (
	"fmt"
	"strings"
	"testing"

	"toolpact/internal/data/value"
	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/runs"
)

func TestHowARunEnds(t *testing.T) {
	s := suitetest.Load(t, suitetest.Contract, "[{id: c, prompt: Look., expect: {forbid: [put]}}]")
	fresh := s.Cases[0].Digests()
	for members, want := range map[string]string{
		"":                       "passed counts 100 undated",
		"end: step-limit":        "counts 0 undated",
		"end: interrupted":       "100 undated",
		"steps: [{tool: crash}]": "counts 50 undated",
		"end: endpoint-error, steps: [{tool: put, args: {n: 1}}]":             "counts 60 undated",
		"digests: {prompt: " + fresh.Prompt + ", tools: " + fresh.Tools + "}": "passed counts 100",
		"digests: {prompt: " + fresh.Prompt + ", tools: old}":                 "passed counts 100 stale",
		"digests: {prompt: old, tools: " + fresh.Tools + "}":                  "passed 100 stale",
	} {
		r := suitetest.Grade(t, s, members)
		var got []string
		for _, fact := range []struct {
			word  string
			holds bool
		}{{"passed", r.Passed}, {"counts", r.Counts()}, {fmt.Sprint(*r.Score), true}, {"stale", r.Stale}, {"undated", r.Undated}} {
			if fact.holds {
				got = append(got, fact.word)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}

func TestScripts(t *testing.T) {
	for written, want := range map[string]string{
		"expect: {forbid: [put]}":                                                               "unscored",
		"expect: {calls: [{tool: look, optional: true}]}":                                       "unscored",
		"script: [], expect: {forbid: [put]}":                                                   "passed",
		"expect: {calls: [{tool: look}]}":                                                       "passed",
		"script: [{tool: put, args: {n: 9}}], expect: {maxCalls: 2}":                            "failed",
		"script: [{tool: put, args: {n: 9}, error: TOO_MANY}], expect: {maxCalls: 2}":           "passed",
		"script: [{tool: look, error: TOOL_ERROR}], expect: {maxCalls: 2}":                      "failed",
		"script: [{tool: put, args: {n: 9}}, {tool: put, args: {n: 1}}], expect: {maxCalls: 2}": "passed",
	} {
		r, err := suitetest.Load(t, suitetest.Contract, "[{id: c, "+written+"}]").Cases[0].PlayScript()
		if err != nil {
			t.Fatal(err)
		}
		got := map[bool]string{true: "passed", false: "failed"}[r.Passed]
		if r.Score == nil {
			got = "unscored"
		}
		if got != want {
			t.Errorf("%s: %s, want %s", written, got, want)
		}
	}
}

func TestSecretsAreNeitherStoredNorShown(t *testing.T) {
	s := suitetest.Load(t, suitetest.Contract, "[{id: c, expect: {calls: [{tool: sign_in, args: {password: open sesame}}]}}]")
	long := "hunter" + strings.Repeat("2", 300)
	for args, wantCode := range map[string]string{
		`{password: open sesame}`: "", `{password: hunter2hunter2}`: "WRONG", `{password: hunter2}`: "INVALID_INPUT",
		`{password: ` + long + `}`: "WRONG", `'{"password":"hunter2hunter2"}'`: "INVALID_INPUT", `'{"password":"hunter2'`: "INVALID_INPUT",
	} {
		members := "reply: I tried open sesame., steps: [{tool: sign_in, args: " + args + "}]"
		live := suitetest.Grade(t, s, members)
		run, _ := runs.Decode(value.MustParse(suitetest.Line(members)))
		run.Steps[0].Error = live.Steps[0].Error
		stored := runs.Run{Case: "c", Steps: []runs.Step{s.Cases[0].Concealer(nil).Step(run.Steps[0])}}
		replayed, err := s.Grade(&stored)
		if err != nil {
			t.Fatal(err)
		}
		if live.Steps[0].Code() != wantCode || replayed.Steps[0].Code() != wantCode || replayed.Passed != live.Passed {
			t.Errorf("%s: %q live and %q on replay, want %q", args, live.Steps[0].Code(), replayed.Steps[0].Code(), wantCode)
		}
		if shown := string(stored.Line()) + value.From(live).String(); strings.Contains(shown, "hunter") || strings.Contains(shown, "sesame") {
			t.Errorf("%s is shown: %s", args, shown)
		}
	}
}
