package eval

import (
	"cmp"
	"strings"
	"testing"

	"toolpact/internal/run/suite"
	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/config"
)

func TestGate(t *testing.T) {
	s := suitetest.Load(t, suitetest.Contract, `[
		{id: c, prompt: Put one., expect: {calls: [{tool: put, args: {n: 1}}], forbid: [empty]}},
		{id: vital, prompt: Look., expect: {calls: [{tool: look}]}}]`)
	const put = "steps: [{tool: put, args: {n: 1}}]"
	digests := func(i int, tools string) string {
		return ", digests: {prompt: " + s.Cases[i].Digests().Prompt + ", tools: " + cmp.Or(tools, s.ToolsDigest()) + "}"
	}
	lines := map[rune]string{
		'P': put + digests(0, ""),
		'F': "steps: [{tool: put, args: {n: 2}}]" + digests(0, ""),
		'V': "case: vital, steps: [{tool: look}]" + digests(1, ""),
		'v': "case: vital" + digests(1, ""),
		'u': "end: endpoint-error",
		'x': "end: interrupted, steps: [{tool: empty}]",
		'l': put + ", end: step-limit",
		'n': put,
		's': put + digests(0, "old"),
		'f': "steps: []" + digests(0, "old"),
		'o': "digests: {prompt: old}",
		'b': "steps: [{tool: add, args: {n: 1}, result: {}}]" + digests(0, "old"),
		'B': "steps: [{tool: add, result: {}}, {tool: empty}]" + digests(0, "old"),
		'i': "steps: [{tool: add, error: {code: UNKNOWN_TOOL}}]" + digests(0, "old"),
		'w': "steps: [{tool: add, result: {}}]",
		'W': "steps: [{tool: add}]",
		'r': "steps: [{tool: put, args: {n: 9}, result: {}}]" + digests(0, "old"),
		'd': "steps: [{tool: crash}]",
		'S': "source: script, steps: []",
	}
	rate := func(share float64) config.Gate { return config.Gate{MinPassRate: &share} }
	score := func(points float64) config.Gate { return config.Gate{MinScore: &points} }
	fresh, renamed := config.Gate{RequireFreshRuns: true}, []config.Acceptance{{Tool: "add", Kind: "tool-renamed"}}
	for _, row := range []struct {
		runs     string
		gate     config.Gate
		mustPass bool
		accepted []config.Acceptance
		want     string
	}{
		{runs: "PP"},
		{runs: "PF", want: "1 of 2 agent runs failed"},
		{runs: "PF", gate: rate(0.5)},
		{runs: "PF", gate: rate(0.51), want: "pass rate, 0.5, is below"},
		{runs: "PF", gate: score(84.6)},
		{runs: "PF", gate: score(84.7), want: "mean score, 84.6, is below"},
		{runs: "Pl", gate: score(51), want: "mean score, 50, is below"},
		{runs: "PPPl", gate: score(50), want: "1 agent run reached the step limit"},
		{runs: "PPPl", gate: config.Gate{MinScore: new(50.0), MinPassRate: new(0.5)}},
		{runs: "Pw", accepted: renamed},
		{runs: "PW", accepted: renamed, want: "1 of 2 agent runs failed"},
		{runs: "Pd", gate: rate(0), want: "the domain broke in 1 agent run"},
		{runs: "PS", gate: rate(0), want: "1 of 1 script run failed"},
		{runs: "Pu", want: "1 agent run did not finish"},
		{runs: "PPPPPPPPPu", gate: rate(1)},
		{runs: "PPPPPPPPu", gate: rate(0), want: "more than a tenth"},
		{runs: "PPPPPPPPPx", gate: rate(1), want: "pass rate, 0.9, is below"},
		{runs: "PV", mustPass: true},
		{runs: "PVv", gate: rate(0.5), mustPass: true, want: "vital must pass, and failed 1 of 2"},
		{runs: "P", mustPass: true, want: "vital must pass, and has no recorded run"},
		{runs: "s"},
		{runs: "Pf", want: "1 of 2 agent runs failed"},
		{runs: "Po"},
		{runs: "o", want: "no recorded run counts"},
		{runs: "Pb", want: "1 of 2 agent runs failed"},
		{runs: "Pb", accepted: renamed},
		{runs: "Pb", accepted: []config.Acceptance{{Tool: "add", Kind: "hint-weakened"}, {Tool: "put", Kind: "tool-renamed"}}, want: "1 of 2"},
		{runs: "b", accepted: renamed, want: "no recorded run counts"},
		{runs: "Pr", accepted: []config.Acceptance{{Tool: "put", Kind: "call-refused"}}},
		{runs: "Pr", accepted: []config.Acceptance{{Tool: "put", Kind: "schema-narrowed"}}, want: "1 of 2"},
		{runs: "PB", accepted: renamed, want: "1 of 2 agent runs failed"},
		{runs: "Pi", accepted: renamed, want: "1 of 2 agent runs failed"},
		{runs: "PsV", gate: fresh},
		{runs: "sV", gate: fresh, want: "required; record c"},
		{runs: "P", gate: fresh, want: "required; record vital"},
		{runs: "PnV", gate: fresh, want: "1 agent run with no digests"},
	} {
		files := suitetest.Files{}
		for _, letter := range row.runs {
			files["runs.jsonl"] += suitetest.Line(lines[letter])
		}
		s.Cases[1].MustPass = row.mustPass
		r, err := Run(t.Context(), s, Options{Store: files, Runs: []string{"runs.jsonl"}, Whole: true, Gate: row.gate, Accepted: Breaks{Accepted: row.accepted}})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.Reasons, "; "); r.Passed != (row.want == "") || !strings.Contains(got, row.want) {
			t.Errorf("%s: got %q, want %q", row.runs, got, row.want)
		}
	}
}

func TestGateOfScripts(t *testing.T) {
	const passes, fails = "{id: a, expect: {calls: [{tool: look}]}}", "{id: b, script: [], expect: {calls: [{tool: look}]}}"
	for _, row := range []struct {
		contract, cases string
		gate            config.Gate
		want            string
	}{
		{suitetest.Contract, passes, config.Gate{}, ""},
		{suitetest.Contract, passes + "," + fails, config.Gate{MinPassRate: new(0.5)}, "1 of 2 script runs failed"},
		{suitetest.Contract, passes + "," + fails, config.Gate{MinPassRate: new(0.5), ForScripts: true}, ""},
		{suitetest.Contract, "{id: a, expect: {forbid: [put]}}", config.Gate{}, "nothing was checked"},
		{suitetest.Contract, passes, config.Gate{RequireFreshRuns: true}, "there are none"},
		{suitetest.Tools, passes, config.Gate{}, ""},
		{suitetest.Tools, passes, config.Gate{MinScore: new(1.0), ForScripts: true}, "no script has a score"},
		{suitetest.Tools, "{id: a, script: [{tool: put, args: {n: x}}], expect: {maxCalls: 1}}", config.Gate{}, "1 script cannot be played"},
	} {
		r, err := Run(t.Context(), suitetest.Load(t, row.contract, "["+row.cases+"]"), Options{Script: (*suite.Case).PlayScript, Gate: row.gate})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.Reasons, "; "); r.Passed != (row.want == "") || !strings.Contains(got, row.want) {
			t.Errorf("%s: got %q, want %q", row.cases, got, row.want)
		}
	}
}
