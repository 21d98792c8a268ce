package search_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"toolpact/internal/analysis/finding"
	"toolpact/internal/analysis/search"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/load"
	"toolpact/lint"
)

func TestMain(m *testing.M) {
	lint.Others = search.Rules
	m.Run()
}

// example loads a domain, and after "---" its tools, and after another its cases.
func example(t testing.TB, written string) *suite.Suite {
	t.Helper()
	parts := strings.Split(written, "\n---\n")
	files, spec := suitetest.Files{"domain.yaml": parts[0]}, load.Spec{Domain: "domain.yaml"}
	if len(parts) > 1 {
		files["contract.yaml"], spec.Contract = parts[1], "contract.yaml"
	}
	if len(parts) > 2 {
		files["cases.yaml"], spec.Cases = parts[2], []string{"cases.yaml"}
	}
	s, err := suite.Load(load.Loader{Store: files}, spec)
	if err != nil {
		t.Fatal(err)
	} else if err := s.Err(); err != nil {
		t.Fatal(err)
	}
	return s
}

// hall loads the domain of testdata, with pairs of old and new text replaced.
func hall(t testing.TB, edits ...string) *suite.Suite {
	t.Helper()
	rules, _ := os.ReadFile("testdata/domain.yaml")
	tools, _ := os.ReadFile("testdata/contract.yaml")
	written := string(rules) + "\n---\n" + string(tools)
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(written, edits[i]) {
			t.Fatalf("there is no %q to edit", edits[i])
		}
		written = strings.Replace(written, edits[i], edits[i+1], 1)
	}
	return example(t, written)
}

func run(t testing.TB, s *suite.Suite, budget int) *finding.Report {
	t.Helper()
	report, err := search.Run(t.Context(), s, budget, lint.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func summary(r *finding.Report) string {
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s %s in %d", f.Rule, f.Subject, len(f.Steps)))
	}
	return strings.Join(lines, "; ")
}

func TestRuleExamples(t *testing.T) {
	for _, rule := range search.Rules {
		if bad := run(t, example(t, rule.Bad), 1000); len(bad.Findings) != 1 || bad.Findings[0].Rule != rule.ID {
			t.Errorf("%s: the bad example gives %q", rule.ID, summary(bad))
		}
		if good := run(t, example(t, rule.Good), 1000); good.Findings != nil || !good.Search.Complete {
			t.Errorf("%s: the good example gives %q", rule.ID, summary(good))
		}
	}
}

func TestShortestWayToBreakAnInvariant(t *testing.T) {
	for want, edits := range map[string][]string{
		"":                                       nil,
		"invariant-broken never_overbooked in 1": {"<= show.free", "<= show.free + 1"},
		"invariant-broken the_lounge_needs_seats in 3":   {"      - set: {state.lounge: false}\n", ""},
		"invariant-broken a_confirmed_order_stands in 3": {"      - guard: confirmed # release\n", ""},
		"invariant-broken only_the_person_confirms in 2": {"{state.lounge: true}", "{state.confirmed: true}"},
		"domain-fault never_overbooked in 1":             {"show.free >= 0", "show.free / 0 >= 0"},
	} {
		report := run(t, hall(t, edits...), search.DefaultBudget)
		if got := summary(report); got != want || !report.Search.Complete || report.Passed != (want == "") {
			t.Errorf("got %q, want %q; complete: %v", got, want, report.Search.Complete)
		}
		if again := run(t, hall(t, edits...), search.DefaultBudget); value.From(again).String() != value.From(report).String() {
			t.Errorf("%q: a second search gave another report", want)
		}
	}
}

func TestASearchThatProvesNothingDoesNotWarn(t *testing.T) {
	const phases = "phases: {before: \"!state.done\", after: state.done}\n"
	for why, written := range map[string]string{
		"cut off": "state: {n: 0, done: false}\n" + phases +
			"effects: {step: {steps: [{add: {state.n: 1}}, {set: {state.done: '${state.n > 5000}'}}]}}",
		"no guess fits": "state: {done: false}\n" + phases +
			"effects: {open: {inputs: {key: string}, steps: [{require: \"input.key.matches('^k[0-9]+$')\"}, {set: {state.done: true}}]}}",
		"other text would lead on": "state: {done: false}\n" + phases +
			"effects: {say: {inputs: {word: string}, steps: {set: {state.done: \"${input.word.matches('^k[0-9]+$')}\"}}}}",
	} {
		report := run(t, example(t, written), 1000)
		if report.Findings != nil || report.Caveats == nil || report.Search.Complete == (why == "cut off") {
			t.Errorf("%s: %q, %v, complete: %v", why, summary(report), report.Caveats, report.Search.Complete)
		}
	}
	if report := run(t, hall(t), 50); report.Search.Complete || report.Search.Steps != 50 {
		t.Errorf("the budget is not kept: %+v", report.Search)
	}
}

func TestValuesComeFromGuardsStatesAndCases(t *testing.T) {
	const bad = "state: {bad: false, rooms: [{id: r7}], limit: 730}\nnow: 2027-03-01\ninvariants: {sound: '!state.bad'}\n"
	effect := func(inputs, check string) string {
		return bad + "effects: {go: {inputs: " + inputs + ", steps: [" + check + ", {set: {state.bad: true}}]}}"
	}
	for _, written := range []string{
		effect("{n: integer}", "{require: input.n > 499 && input.n < 501}"),
		effect("{n: integer}", "{require: input.n > state.limit}"),
		effect("{code: string}", `{require: "input.code == 'SAVE5'"}`),
		effect("{which: string}", "{find: room, in: state.rooms, id: input.which}"),
		effect("{date: string}", "{require: isDate(input.date) && input.date < now}"),
		effect("{ids: {type: array, items: {type: string}}}", "{require: \"size(input.ids) == 2 && input.ids[0] == 'r7'\"}"),
		effect("{key: string}", "{require: size(input.key) == 3}") + "\n---\ntools: [{name: go, inputSchema: {properties: {key: {type: string}}}}]" +
			"\n---\ncases: [{id: c, prompt: Go., expect: {calls: [{tool: go, args: {key: abc}}]}}]",
		effect("{}", "{require: state.limit == 1}") + "\n---\ntools: [{name: go}]" +
			"\n---\ncases: [{id: c, prompt: Go., state: {limit: 1}, expect: {calls: [{tool: go}]}}]",
	} {
		if got := summary(run(t, example(t, written), 1000)); got != "invariant-broken sound in 1" {
			t.Errorf("got %q for\n%s", got, written)
		}
	}
}

func TestAReplayThatBreaksAnInvariantFails(t *testing.T) {
	s := example(t, search.Rules[0].Bad+"\n---\ntools: [{name: book}]\n---\n"+
		"cases: [{id: c, prompt: Go., script: [{tool: book}, {tool: book}, {tool: book}], expect: {calls: [{tool: book}], extra: any}}]")
	const want = "step 3, book, breaks the invariant never_overbooked"
	script, _ := s.Cases[0].TryScript()
	for _, r := range []*suite.Result{script, suitetest.Grade(t, s, "steps: [{tool: book}, {tool: book}, {tool: book}]")} {
		if r.Passed || r.Problem != want {
			t.Errorf("%s: passed: %v, with the problem %q", r.Source, r.Passed, r.Problem)
		}
	}
	if r := suitetest.Grade(t, s, "steps: [{tool: book}, {tool: book}]"); !r.Passed {
		t.Error(r.FirstFailure())
	}
}

func TestShippedDomainsKeepTheirInvariants(t *testing.T) {
	for _, name := range strings.Fields("ticket/v2 clause/v1 counter/v1 flight/v1 reminder/v1 classifier/v1 review/v1 airline/v1") {
		folder, _, _ := strings.Cut(name, "/")
		spec := load.Spec{Contract: "../../../contracts/" + name + ".yaml", Cases: []string{"../../../evals/" + folder}}
		s, err := suite.Load(load.Loader{Store: source.Disk{}}, spec)
		if err != nil {
			t.Fatal(err)
		}
		report := run(t, s, 8000)
		if report.Findings != nil || s.Domain.Describe().Invariants == nil {
			t.Errorf("%s: no invariants, or %q", name, summary(report))
		}
		for _, tool := range report.Tools {
			if tool.Succeeded == 0 {
				t.Errorf("%s: %s: %s", name, tool.Name, tool.Untested)
			}
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	s, steps := hall(b, "free: 4", "free: 20", "free: 3", "free: 20"), 0
	for b.Loop() {
		steps += run(b, s, search.DefaultBudget).Search.Steps
	}
	b.ReportMetric(float64(steps)/b.Elapsed().Seconds(), "steps/s")
}
