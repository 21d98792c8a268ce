package compare

import (
	"cmp"
	"strings"
	"testing"

	"toolpact/grade"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/run/suitetest"
)

// sides is two versions of suitetest's contract, and the runs of each.
type sides struct{ after, cases, old, now string }

func (s sides) compare(t *testing.T) (*Report, error) {
	t.Helper()
	cases := cmp.Or(s.cases, "[{id: c, expect: {calls: [{tool: put, args: {n: 2}}]}}, {id: d, expect: {calls: [{tool: look}]}}]")
	before, after := suitetest.Load(t, suitetest.Contract, cases), suitetest.Load(t, cmp.Or(s.after, suitetest.Contract), cases)
	in := Input{Old: Side{Suite: before}, New: Side{Suite: after}, Diff: diff.Contracts(before.Contract, after.Contract, diff.Options{})}
	if s.old != "" {
		files := suitetest.Files{"old": s.old, "new": s.now}
		in.Old.Store, in.Old.Runs, in.New.Store, in.New.Runs = files, []string{"old"}, files, []string{"new"}
	}
	return Run(t.Context(), in)
}

func TestReasons(t *testing.T) {
	const vital = "[{id: c, expect: {maxCalls: 0}}, {id: d, mustPass: true, expect: {maxCalls: 0}}]"
	c, d := suitetest.Line(""), suitetest.Line("case: d")
	unfinished := suitetest.Line("case: d, end: interrupted")
	for _, row := range []struct {
		sides
		passed bool
		reason string
	}{
		{sides{cases: vital, old: c + d, now: c + d}, true, "cannot rule out"},
		{sides{cases: vital, old: c + d, now: c}, false, "has no finished recording under the new version: d"},
		{sides{cases: vital, old: c + d, now: strings.Repeat(c, 9) + unfinished}, false, "new version: d"},
		{sides{cases: vital, old: d, now: suitetest.Line("case: d, steps: [{tool: look}]")}, false, "must pass failed: d"},
		{sides{old: c + unfinished, now: c}, false, "1 of the old version's 2 runs did not finish"},
		{sides{old: c + unfinished, now: c + unfinished}, false, "of the new version's"},
		{sides{old: suitetest.Line("digests: {prompt: old}"), now: c}, false, "no case has a finished recording"},
		{sides{old: c, now: suitetest.Line("case: d")}, false, "no case has a finished recording"},
		{sides{after: suitetest.Tools}, false, "the new version has no domain"},
	} {
		r, err := row.compare(t)
		if err != nil {
			t.Fatal(err)
		}
		if r.Passed != row.passed || !strings.Contains(r.Reason, row.reason) {
			t.Errorf("%+v: passed is %t: %s", row.sides, r.Passed, r.Reason)
		}
	}
}

func TestADropIsPutDownToTheCasesOwnTools(t *testing.T) {
	after := strings.NewReplacer("{n: {type: integer}", "{n: {type: integer, maximum: 1}", "minLength: 9", "minLength: 10",
		"- name: put", "- description: Puts.\n    name: put").Replace(suitetest.Contract)
	r, err := sides{after: after}.compare(t)
	if err != nil {
		t.Fatal(err)
	}
	dropped, kept := r.Evidence[0].Cases[0], r.Evidence[0].Cases[1]
	if len(dropped.Causes) != 1 || !strings.HasPrefix(dropped.Causes[0], "put: now n") || dropped.Failure == "" || kept.Dropped() {
		t.Errorf("got %+v and %+v", dropped, kept)
	}
	if got := strings.Join(r.RecordAgain, " "); got != "c" {
		t.Errorf("record again: %q", got)
	}
}

func TestACaseThatFitsOneVersionIsAFinding(t *testing.T) {
	withoutLook := strings.Replace(suitetest.Contract, "name: look", "name: see, effect: look", 1)
	if r, err := (sides{after: withoutLook}).compare(t); err != nil || r.Verdict != Regressed {
		t.Errorf("got %+v, %v", r, err)
	}
	if _, err := (sides{cases: "[{id: c, expect: {calls: [{tool: fly}]}}]"}).compare(t); err == nil {
		t.Error("a case that fits neither version is no error")
	}
}

func TestDropped(t *testing.T) {
	old := eval.Totals{PassRate: 0.5, Score: 50}
	for _, row := range []struct {
		broke       int
		rate, score float64
		want        bool
	}{{0, 0.5, 50, false}, {1, 0.5, 50, true}, {0, 0.4, 60, true}, {0, 0.5, 49, true}, {0, 0.6, 40, false}} {
		if c := (Case{Broke: row.broke, Old: old, New: eval.Totals{PassRate: row.rate, Score: row.score}}); c.Dropped() != row.want {
			t.Errorf("%+v: got %t", row, c.Dropped())
		}
	}
}

func TestPoints(t *testing.T) {
	const want = "-20 points (95% interval -50 to +10, p = 0.25)"
	if got := Points(grade.Shift{Change: -0.2, Low: -0.5, High: 0.1, P: 0.25}); got != want {
		t.Errorf("got %s", got)
	}
}
