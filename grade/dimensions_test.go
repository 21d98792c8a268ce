package grade_test

import (
	"fmt"
	"testing"

	"toolpact/grade"
	"toolpact/internal/run/suitetest"
)

func TestEachDimension(t *testing.T) {
	const put1, put2, look = "{tool: put, args: {n: 1}}", "{tool: put, args: {n: 2}}", "{tool: look}"
	for _, row := range []struct{ expect, steps, want string }{
		{"calls: [" + put1 + "]", put1, "pass 100"},
		{"calls: [" + put1 + "]", "", "fail 20 selection parameters"},
		{"calls: [" + put1 + "]", put2, "fail 69.2 parameters"},
		{"calls: [{tool: look, result: {count: 1}}]", look, "fail 66.7 parameters"},
		{"calls: [" + put1 + "," + put2 + "]", put2 + "," + put1, "fail 90.6 order"},
		{"calls: [{unordered: [" + put1 + "," + put2 + "]}]", put2 + "," + put1, "pass 100"},
		{"calls: [" + put1 + "]", look + "," + put1, "pass 100"},
		{"calls: [" + put1 + "], extra: none", look + "," + put1, "fail 84.6 prohibited"},
		{"calls: [" + put1 + "]", put1 + "," + put2, "fail 84.6 prohibited"},
		{"calls: [" + put1 + "], extra: any", put1 + "," + put2, "pass 100"},
		{"calls: [" + put1 + "]", "{tool: put, args: {n: 9}}," + put1, "pass 92.3 executor"},
		{"calls: [{tool: put, error: TOO_MANY}]", "{tool: put, args: {n: 9}}", "pass 100"},
		{"calls: [" + put1 + "]", "{tool: put, args: {n: 1, colour: red}}", "pass 84.6 executor"},
		{"maxCalls: 1", look, "pass 100"},
		{"maxCalls: 1", look + "," + look, "fail 50 prohibited"},
		{"maxCalls: 1", "{tool: invented}", "fail 25 prohibited executor"},
		{"state: {count: 1, sealed: false}", put2, "fail 71.4 state"},
		{"state: {count: 2}", put2, "pass 100"},
		{"calls: [" + put2 + "], extra: any, state: script", put2 + "," + put1, "fail 73.3 state"},
		{"ui: {shown: 1}", put2, "fail 83.3 ui"},
	} {
		r := suitetest.Grade(t, suitetest.Load(t, suitetest.Contract, "[{id: c, expect: {"+row.expect+"}}]"), "steps: ["+row.steps+"]")
		got := fmt.Sprint(map[bool]string{true: "pass ", false: "fail "}[r.Passed], *r.Score)
		for d, mark := range r.Dimensions {
			if mark.Status() == grade.Fail {
				got += " " + grade.Dimension(d).String()
			}
		}
		if got != row.want {
			t.Errorf("%s, given %s: got %q, want %q", row.expect, row.steps, got, row.want)
		}
	}
}

func TestForbid(t *testing.T) {
	for _, row := range []struct {
		forbid, args string
		want         bool
	}{
		{"put", "{n: 1}", true},
		{"look", "{n: 1}", false},
		{"{tool: put, args: {n: 1}}", "{n: 1}", true},
		{"{tool: put, args: {n: 1}}", "{n: 2}", false},
		{"{effect: put, args: {n: 9}}", "{n: 9}", true},
		{"{tool: put, args: {n: 1}}", `'{"n":1}'`, true},
		{"{effect: put, args: {n: 1}}", `'"{\"n\":1}"'`, true},
		{"{tool: put, args: {n: 1}}", `'{"n":2}'`, false},
		{"{tool: put, args: {n: 1}}", `'{"n":'`, true},
		{"{tool: put, args: {n: {$gt: 5}}}", `{n: "7"}`, true},
		{"{tool: put, args: {tags: {a: 1}}}", `{tags: '{"a":1}'}`, true},
		{"{tool: put, args: {tags: {a: 1}}}", `{tags: '{"a":2}'}`, false},
		{`{tool: put, args: {n: {$not: "7"}}}`, `{n: "7"}`, false},
		{"{tool: put, args: {n: {$contains: a}}}", `{n: "[secret]"}`, true},
		{"{tool: put, args: {n: {$contains: q}}}", `{n: "a [secret] b"}`, true},
		{"{tool: put, args: {n: a}}", `{n: "[secret]"}`, false},
	} {
		s := suitetest.Load(t, suitetest.Contract, "[{id: c, expect: {forbid: ["+row.forbid+"]}}]")
		if r := suitetest.Grade(t, s, "steps: [{tool: put, args: "+row.args+"}]"); r.Forbidden != row.want || r.Passed == row.want {
			t.Errorf("forbid %s, given %s: forbidden is %t and passed is %t", row.forbid, row.args, r.Forbidden, r.Passed)
		}
	}
}

func TestAFailureSaysWhereAndWhy(t *testing.T) {
	const put1, put2, put3 = "{tool: put, args: {n: 1}}", "{tool: put, args: {n: 2}}", "{tool: put, args: {n: 3}}"
	const inOrder = "calls: [" + put1 + "," + put2 + "," + put3 + "]"
	for _, row := range []struct {
		expect, steps string
		dimension     grade.Dimension
		want          string
	}{
		{"calls: [{tool: put}]", "", grade.Selection, "0 expected put, but the agent made no call"},
		{"calls: [{tool: put}]", "{tool: look}", grade.Selection, "0 expected put, but no such call came; the other calls were look"},
		{"calls: [{tool: put, error: TOO_MANY}]", put1, grade.Selection, "1 expected put failing with TOO_MANY, but it succeeded"},
		{inOrder, put3 + "," + put1 + "," + put2, grade.Order, "1 put came before put (step 2), and was expected after it"},
		{inOrder, put2 + "," + put3 + "," + put1, grade.Order, "3 put came after put (step 1), and was expected before it"},
		{"state: {count: 2}", put1 + ", {tool: look}", grade.State, "1 count is 1, expected 2"},
	} {
		r := suitetest.Grade(t, suitetest.Load(t, suitetest.Contract, "[{id: c, expect: {"+row.expect+"}}]"), "steps: ["+row.steps+"]")
		first := r.Dimensions[row.dimension].Failures[0]
		if got := fmt.Sprint(first.Step, " ", first.Message); got != row.want {
			t.Errorf("%s, given %s: got %q, want %q", row.expect, row.steps, got, row.want)
		}
	}
}

func TestARunWithNothingToCheckDoesNotPass(t *testing.T) {
	s := suitetest.Load(t, suitetest.Contract, "[{id: c, expect: {page: [{selector: p}]}}]")
	if g, err := s.Cases[0].Expect.Grade(grade.Run{}); err != nil || g.Passed || g.Score != 0 {
		t.Errorf("got %+v, %v", g, err)
	}
}
