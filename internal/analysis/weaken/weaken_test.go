package weaken

import (
	"fmt"
	"strings"
	"testing"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/config"
	"toolpact/lint"
)

func weakenings(changes []diff.Change) string {
	var messages []string
	for _, c := range changes {
		if c.Weakened {
			messages = append(messages, c.Message)
		}
	}
	return strings.Join(messages, "; ")
}

func expectWeakening(t *testing.T, what string, changes []diff.Change, want string) {
	t.Helper()
	if got := weakenings(changes); (got == "") != (want == "") || !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestCases(t *testing.T) {
	const written = `[{id: c, prompt: Put some., mustPass: true, script: [{tool: put, args: {n: 1}}], expect: {
		calls: [{tool: look}, {tool: put, args: {n: {$lt: 5}}, result: {ok: true}}], forbid: [empty, {tool: put, args: {n: 7}}],
		said: [{$contains: sum}], maxCalls: 4, state: {count: 1}, ui: {shown: 1}, page: [{selector: p, text: a}]}}]`
	for _, row := range [][3]string{ // what is replaced, by what, and the weakening
		{"id: c", "id: d", ""},
		{"$contains: sum", "$contains: sums", ""},
		{"$contains: sum", "$contains: su", "expect.said no longer"},
		{"id: c, prompt: Put some.", "id: d, prompt: Other.", "no longer checked"},
		{"Put some.", "Put a few.", ""},
		{"mustPass: true, ", "", "no longer a case that must pass"},
		{"maxCalls: 4", "maxCalls: 3", ""},
		{"maxCalls: 4", "maxCalls: 5", "from 4 to 5"},
		{"maxCalls: 4,", "", "from 4 to none"},
		{"maxCalls: 4", "maxCalls: 4, extra: none", ""},
		{"maxCalls: 4", "maxCalls: 4, extra: any", "from reads to any"},
		{"{tool: look}, ", "", "no longer expects all of look"},
		{"{tool: look}", "{effect: look}", ""},
		{"{tool: look}", "{tool: look, optional: true}", "no longer expects all of look"},
		{"{tool: look}", "{tool: look, error: NOPE}", "no longer expects all of look"},
		{"{tool: look}", "{tool: look}, {tool: sign_in}", ""},
		{"{tool: look}", "{tool: look}, {tool: look, optional: true}", ""},
		{"{tool: look}", "{tool: look}, {tool: put, optional: true}", "lets put through"},
		{"$lt: 5", "$lt: 4", ""},
		{"$lt: 5", "$lt: 6", "no longer expects all of put"},
		{", result: {ok: true}", "", "no longer expects all of put"},
		{"[{tool: look}, {tool: put, args: {n: {$lt: 5}}, result: {ok: true}}]", "[{unordered: [{tool: look}, {tool: put, args: {n: 1}, result: {ok: true}}]}]", "look no longer has to come before put"},
		{"[{tool: look}, {tool: put, args: {n: {$lt: 5}}, result: {ok: true}}]", "[{tool: put, args: {n: 1}, result: {ok: true}}, {tool: look}]", "look no longer has to come before put"},
		{"[empty, ", "[", "no longer forbids all calls of empty"},
		{"[empty, ", "[{effect: empty}, crash, ", ""},
		{"{tool: put, args: {n: 7}}", "{effect: put}", ""},
		{"{n: 7}", "{n: {$gt: 6}}", ""},
		{"{n: 7}", "{n: 7, tags: {}}", "no longer forbids"},
		{"{count: 1}", "{count: 1, sealed: false}", ""},
		{"{count: 1}", "script", ""},
		{"{count: 1}", "{count: {$any: true}}", "expect.state"},
		{"{shown: 1}", "{}", "expect.ui"},
		{"text: a", "text: a, visible: true", ""},
		{", text: a", "", "less of p"},
	} {
		if !strings.Contains(written, row[0]) {
			t.Fatalf("the case lacks %q", row[0])
		}
		before, after := suitetest.Load(t, suitetest.Contract, written), suitetest.Load(t, suitetest.Contract, strings.Replace(written, row[0], row[1], 1))
		changes, _ := Cases(before.Cases, after.Cases, after.Contract, nil, source.Location{})
		expectWeakening(t, row[0]+" to "+row[1], changes, row[2])
	}
}

func TestCasesHeldToTheirScripts(t *testing.T) {
	const written = "[{id: c, script: [{tool: put, args: {n: 1}}], expect: {maxCalls: 3, state: script}}]"
	for _, row := range [][3]string{
		{"[{tool: put", "[{tool: look}, {tool: put", ""},
		{"n: 1", "n: 2", "ends otherwise"},
		{"state: script", "state: {count: 1}", "expect.state"},
		{"script: [{tool: put, args: {n: 1}}], ", "", "no longer has a script"},
	} {
		before, after := suitetest.Load(t, suitetest.Contract, written), suitetest.Load(t, suitetest.Contract, strings.Replace(written, row[0], row[1], 1))
		changes, _ := Cases(before.Cases, after.Cases, after.Contract, nil, source.Location{})
		expectWeakening(t, row[0]+" to "+row[1], changes, row[2])
	}
}

func TestARenamedToolIsTheSameCall(t *testing.T) {
	const written = "[{id: c, expect: {calls: [{tool: get}], forbid: [clear]}}]"
	before := suitetest.Load(t, suitetest.Contract, written)
	renames := []diff.Change{{Tool: "get", NewTool: "look"}, {Tool: "clear", NewTool: "empty"}}
	for forbid, want := range map[string]string{"empty": "", "crash": "no longer forbids all calls of clear"} {
		after := suitetest.Load(t, suitetest.Contract, strings.NewReplacer("get", "look", "clear", forbid).Replace(written))
		changes, _ := Cases(before.Cases, after.Cases, after.Contract, renames, source.Location{})
		expectWeakening(t, forbid, changes, want)
	}
}

func TestAnEffectStandsForItsOnlyPlainTool(t *testing.T) {
	const twin = "  - {name: peek, effect: look}\n"
	bound := strings.Replace(suitetest.Contract, "- name: put", "- bind: {n: n}\n    name: put", 1)
	for _, row := range [][4]string{ // the contract, the old and the new expectation, and the weakening
		{suitetest.Contract + twin, "calls: [{tool: look}]", "calls: [{effect: look}]", "no longer expects"},
		{suitetest.Contract + twin, "forbid: [{tool: look}]", "forbid: [{effect: look}]", ""},
		{suitetest.Contract + twin, "forbid: [{tool: look}]", "forbid: [{effect: look, args: {a: 1}}]", "no longer forbids"},
		{suitetest.Contract, "calls: [{tool: put, args: {n: 1}}]", "calls: [{effect: put, args: {n: 1}}]", ""},
		{suitetest.Contract, "tools: {empty: false}", "tools: {empty: false, put: true}", ""},
		{suitetest.Contract, "tools: {empty: false}", "tools: {put: true}", "expect.tools"},
		{suitetest.Contract, "calls: [{tool: look}, {tool: put}]", "calls: [{tool: look}]", "no longer expects all of put"},
		{bound, "calls: [{tool: put}]", "calls: [{effect: put}]", ""},
		{bound, "calls: [{tool: put, args: {n: 1}}]", "calls: [{effect: put, args: {n: 1}}]", "no longer expects"},
	} {
		before := suitetest.Load(t, row[0], "[{id: c, expect: {"+row[1]+"}}]")
		after := suitetest.Load(t, row[0], "[{id: c, expect: {"+row[2]+"}}]")
		changes, _ := Cases(before.Cases, after.Cases, after.Contract, nil, source.Location{})
		expectWeakening(t, row[1]+" to "+row[2], changes, row[3])
	}
}

func TestASiteThatIsNoLongerObserved(t *testing.T) {
	observed, blind := &config.Suite{Site: &config.Site{State: "app"}}, &config.Suite{Site: &config.Site{}}
	expectWeakening(t, "kept", Site(source.Location{}, observed, observed), "")
	expectWeakening(t, "lost", Site(source.Location{}, observed, blind), "no longer observed")
}

func TestSettings(t *testing.T) {
	read := func(yaml string) *source.File {
		f, err := source.Parse("toolpact.yaml", "{"+yaml+"}")
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	for _, row := range [][3]string{
		{"", "minPassRate: 1", ""},
		{"", "minPassRate: 0.9", "minPassRate went from 1 to 0.9"},
		{"", "minScore: 99", "minPassRate went from 1 to 0"},
		{"minPassRate: 0.8, minScore: 80", "", ""},
		{"minPassRate: 0.8, minScore: 80", "minPassRate: 0.9", "minScore went from 80 to 0"},
		{"minScore: 80", "minScore: 80, minPassRate: 0.1", ""},
		{"requireFreshRuns: true", "", "no longer required"},
		{"", "requireFreshRuns: true", ""},
	} {
		was, _ := value.To[config.Gate](read(row[0]).Root)
		is, _ := value.To[config.Gate](read(row[1]).Root)
		expectWeakening(t, row[0]+" to "+row[1], Gate("s", source.Location{}, was, is), row[2])
	}
	for _, row := range [][3]string{
		{"", "failOn: warning, preset: strict, targets: [webmcp, mcp], rules: {name-too-long: {level: error, max: 5}}", ""},
		{"", "failOn: never", "from error to never"},
		{"failOn: warning", "", "from warning to error"},
		{"preset: strict", "", "lint.preset"},
		{"", "targets: [mcp]", "from webmcp to mcp"},
		{"", "rules: {name-illegal: warning}", "name-illegal went from error to warning"},
		{"", "rules: {name-too-long: {max: 999}}", "the limit of name-too-long"},
		{"", "ignore: [{rule: name-illegal, reason: a}]", "on every tool"},
		{"", "ignore: [{rule: name-illegal, tool: a, reason: a}]", ""},
		{"ignore: [{rule: name-illegal, reason: a}]", "ignore: [{rule: name-illegal, reason: b}]", ""},
	} {
		was, is := read(row[0]), read(row[1])
		changes := Lint("s", source.Location{}, lint.Config{}.With(was.Root, was.Problems()), lint.Config{}.With(is.Root, is.Problems()))
		expectWeakening(t, row[0]+" to "+row[1], changes, row[2])
	}
	one, two := lint.Config{Baseline: lint.Baseline{{Rule: "a"}}}, lint.Config{Baseline: lint.Baseline{{Rule: "a"}, {Rule: "a"}}}
	expectWeakening(t, "a baseline that grows", Lint("s", source.Location{}, one, two), "baseline")
	expectWeakening(t, "a baseline that shrinks", Lint("s", source.Location{}, two, one), "")
	expectWeakening(t, "failOn lowered", FailOn("s", source.Location{}, "", "unknown"), "from weakened to unknown")
	expectWeakening(t, "failOn raised", FailOn("s", source.Location{}, "", "review"), "")
	expectWeakening(t, "failOn spelt out", FailOn("s", source.Location{}, "", "weakened"), "")
}

func TestRuns(t *testing.T) {
	for turnover, want := range map[Turnover]string{
		{Lost: 3, Gained: 3}: "", {Lost: 3, Gained: 2}: "lost 3", {Lost: 3, LostStale: 3}: "lost 3",
		{Lost: 3, LostStale: 3, Gained: 1}: "", {Lost: 3, LostStale: 1, Gained: 1}: "lost 3", {Lost: 3, LostStale: 1, Gained: 2}: "",
	} {
		expectWeakening(t, fmt.Sprint(turnover), Runs(source.Location{}, map[string]Turnover{"c": turnover}), want)
	}
}
