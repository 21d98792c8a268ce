package compare

import (
	"cmp"
	"strings"
	"testing"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/run/suitetest"
)

func TestVerdicts(t *testing.T) {
	const cases = "[{id: c, prompt: Put some., script: [{tool: put, args: {n: 1}}], expect: {calls: [{tool: put}]}}]"
	narrowed := strings.Replace(suitetest.Contract, "{n: {type: integer}", "{n: {type: integer, maximum: 1}", 1)
	closed := strings.Replace(suitetest.Contract, "{n: {type: integer}", "{n: {type: integer, maximum: 0}", 1)
	reworded := strings.Replace(suitetest.Contract, "- name: put", "- description: Puts.\n    name: put", 1)
	recording := func(passes, failures, unfinished int) string {
		return strings.Repeat(suitetest.Line("steps: [{tool: put, args: {n: 2}}]"), passes) +
			strings.Repeat(suitetest.Line(""), failures) + strings.Repeat(suitetest.Line("end: interrupted"), unfinished)
	}
	for _, row := range []struct {
		what, before, after, shared, old, now string
		mustPass                              bool
		want                                  Verdict
		passed                                bool
	}{
		{what: "no change", want: Unchanged, passed: true},
		{what: "a script breaks", after: closed, want: Regressed},
		{what: "a script breaks beside failing runs", after: closed, shared: recording(0, 1, 0), want: Regressed},
		{what: "a script is mended", before: closed, want: Improved, passed: true},
		{what: "a replayed run breaks", after: narrowed, shared: recording(1, 0, 0), want: Regressed},
		{what: "a run fails on both", shared: recording(1, 1, 0), want: Unchanged, passed: true},
		{what: "a case that must pass fails on both", shared: recording(1, 1, 0), mustPass: true, want: Regressed},
		{what: "wording, and no fresh runs", after: reworded, want: TooLittleData, passed: true},
		{what: "a drop beyond chance", old: recording(10, 0, 0), now: recording(5, 5, 0), want: Regressed},
		{what: "a drop within chance", old: recording(10, 0, 0), now: recording(6, 4, 0), want: TooLittleData, passed: true},
		{what: "a rise beyond chance", old: recording(5, 5, 0), now: recording(10, 0, 0), want: Improved, passed: true},
		{what: "a drop is ruled out", old: recording(28, 0, 0), now: recording(28, 0, 0), want: Unchanged, passed: true},
		{what: "a drop is not quite ruled out", old: recording(27, 0, 0), now: recording(27, 0, 0), want: TooLittleData, passed: true},
		{what: "a tenth unfinished", old: recording(45, 0, 5), now: recording(45, 0, 5), want: Unchanged, passed: true},
		{what: "more unfinished", old: recording(45, 0, 0), now: recording(45, 0, 6), want: TooLittleData},
		{what: "the old side unfinished", old: recording(0, 0, 3), now: recording(3, 0, 0), want: TooLittleData},
		{what: "the new side answers another prompt", old: recording(3, 0, 0), now: suitetest.Line("digests: {prompt: old}"), want: TooLittleData},
		{what: "each side's scripted runs", old: suitetest.Line("source: script, steps: [{tool: put, args: {n: 2}}]"), now: suitetest.Line("source: script"), want: Regressed},
	} {
		files := suitetest.Files{"shared": row.shared, "old": row.old, "new": row.now}
		listed := func(name string) []string {
			if files[name] == "" {
				return nil
			}
			return []string{name}
		}
		before, after := suitetest.Load(t, cmp.Or(row.before, suitetest.Contract), cases), suitetest.Load(t, cmp.Or(row.after, suitetest.Contract), cases)
		after.Cases[0].MustPass = row.mustPass
		r, err := Run(t.Context(), Input{
			Old: Side{Suite: before, Store: files, Runs: listed("old")}, New: Side{Suite: after, Store: files, Runs: listed("new")},
			Diff: diff.Contracts(before.Contract, after.Contract, diff.Options{}), Shared: listed("shared"), SharedStore: files,
		})
		if err != nil {
			t.Fatal(err)
		}
		if r.Verdict != row.want || r.Passed != row.passed {
			t.Errorf("%s: %s and passed is %t, want %s: %s", row.what, r.Verdict, r.Passed, row.want, r.Reason)
		}
	}
}
