package grade

import (
	"testing"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Each row is an expectation, a value that fits it, and one that does not. An empty one is absent.
var matches = [][3]string{
	{`{"a":{"b":1}}`, `{"a":{"b":1.0,"c":2},"d":3}`, `{"a":{"b":"1"}}`}, {`[{"a":1}]`, `[{"a":1,"b":2}]`, `[{"a":1},{}]`},
	{`{"a":null}`, `{"a":null}`, `{}`}, {`{}`, `{"a":1}`, `[]`}, {`{"$gt":1,"unit":"kg"}`, `{"$gt":1,"unit":"kg"}`, `2`},
	{`{"$eq":{"a":1}}`, `{"a":1}`, `{"a":1,"b":2}`}, {`{"$in":[1,{"$gt":5}]}`, `6`, `2`}, {`{"$not":{"$contains":"x"}}`, `"y"`, `"axb"`},
	{`{"$absent":true}`, ``, `null`}, {`{"$any":false}`, `null`, ``}, {`{"$type":"integer"}`, `2.0`, `2.5`}, {`{"$contains":"a"}`, `"cat"`, `["a"]`},
	{`{"$gte":1,"$lt":"5"}`, `1`, `5`}, {`{"$lte":0}`, `0`, `null`}, {`{"$gt":0}`, `0.1`, `0`}, {`{"$pattern":"(?i)^a"}`, `"Ab"`, `"ba"`},
	{`{"$some":{"n":2}}`, `[{"n":1},{"n":2}]`, `[]`}, {`{"$every":{"$gt":0}}`, `[]`, `[1,0]`}, {`{"$length":{"$gte":2}}`, `[0,0]`, `"ab"`},
	{`{"$unordered":[{"$any":true},1]}`, `[1,2]`, `[2,2]`},
}

func TestMatchers(t *testing.T) {
	for _, c := range matches {
		fitting, _ := value.ParseJSON(c[1])
		other, _ := value.ParseJSON(c[2])
		if m := matcher(t, c[0]); !m.Match(fitting) || m.Match(other) {
			t.Errorf("%s must take %s and refuse %s", c[0], c[1], c[2])
		}
	}
}

func TestMistakenOperatorsAreErrors(t *testing.T) {
	for _, spec := range []string{`{"$gtt":1}`, `{"a":[{"$type":"int"}]}`, `{"$gt":"2027-01-01"}`, `{"$pattern":"(?x)a"}`, `{"$in":1}`, `{"$not":{"$nope":1}}`} {
		problems := (&source.File{}).Problems()
		NewMatcher(value.MustParse(spec), problems)
		if problems.Err() == nil {
			t.Errorf("%s was taken", spec)
		}
	}
}

func FuzzMatcher(f *testing.F) {
	for _, c := range matches {
		f.Add(c[0], c[2])
	}
	f.Fuzz(func(t *testing.T, spec, actual string) {
		defer pattern.Recover(new(error))
		expected, _ := value.ParseJSON(spec)
		got, _ := value.ParseJSON(actual)
		problems := (&source.File{}).Problems()
		m := NewMatcher(expected, problems)
		if m == nil || problems.Err() != nil {
			return
		}
		failed := 0
		for _, mismatch := range m.Mismatches(got) {
			failed += mismatch.Checks
		}
		if m.Match(got) != (failed == 0) || failed > m.Checks() {
			t.Fatalf("%s on %s: %d of %d checks fail", spec, actual, failed, m.Checks())
		}
	})
}
