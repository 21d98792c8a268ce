package value

import (
	stdjson "encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[2]}`, `{"b":[2.0],"a":1e0}`, true}, {`0`, `-0`, true}, {`1`, `"1"`, false}, {`[1,2]`, `[2,1]`, false},
		{`{"a":null}`, `{"b":null}`, false}, {`9007199254740993`, `9007199254740992`, false}, {`9007199254740993`, `9007199254740993.0`, true},
	} {
		if got := Equal(MustParse(c.a), MustParse(c.b)); got != c.want {
			t.Errorf("Equal(%s, %s) = %t", c.a, c.b, got)
		}
	}
}

func TestSetSharesAndDiffFindsTheChange(t *testing.T) {
	before := MustParse(`{"kept":{"x":1},"list":[{"n":1},{"n":2}]}`)
	after := before.Set(Path{"list", "1", "n"}, Int(3)).Set(Path{"new", "deep"}, True).Set(Path{"list", "0", "n"}, nil)
	if before.String() != `{"kept":{"x":1},"list":[{"n":1},{"n":2}]}` || after.Get("kept") != before.Get("kept") {
		t.Errorf("the original changed, or was copied: %s", before)
	}
	want := `[{"path":["list","0","n"],"old":1},{"path":["list","1","n"],"old":2,"new":3},{"path":["new"],"new":{"deep":true}}]`
	if got := From(Diff(before, after)).String(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAppendsToOneListStayApart(t *testing.T) {
	base := EmptyArray.Append(Int(1)).Append(Int(2)).Append(Int(3))
	first, second := base.Append(True), base.Append(False)
	if got := List(base, first, second).String(); got != "[[1,2,3],[1,2,3,true],[1,2,3,false]]" {
		t.Errorf("got %s", got)
	}
}

// Large objects share an index between versions, which a map must never tell from a fresh one.
func TestEditsAgreeWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	object, model := EmptyObject, map[string]int{}
	for i := range 5000 {
		key := fmt.Sprint(r.IntN(150))
		if r.IntN(40) == 0 {
			object = object.With(key, nil)
			delete(model, key)
		} else {
			object, model[key] = object.With(key, Int(i+1)), i+1
		}
		if probe := fmt.Sprint(r.IntN(150)); object.Get(probe).Int() != model[probe] || object.Len() != len(model) {
			t.Fatalf("after %d edits, %s is %s, want %d", i, probe, object.Get(probe), model[probe])
		}
	}
}

func TestDigestIsCanonical(t *testing.T) {
	const want = "43258cff783fe7036d8a43033f830adfc60ec037382473548ac742b888292777" // of {"a":1,"b":2}
	if got := MustParse(`{ "b": 2.0, "a": 1 }`).Digest(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestParseRefuses(t *testing.T) {
	for input, want := range map[string]string{
		`{"a":1,"a":2}`: "twice", `[1,]`: "comma", `{"a":`: "cut off", `1 2`: "more text", `// note`: "comments",
		`1e9999999`: "outside the range", `1e-9999999`: "outside the range", strings.Repeat("9", 500): "longer than", strings.Repeat("[", 300): "levels deep",
	} {
		if _, err := ParseJSON(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", input, err, want)
		}
	}
}

func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,"\ud83d\ude00\/",null,true]}`, `"\ud800"`, `{"":{}}`, "[1,]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		v, err := ParseJSON(input)
		if err != nil {
			return
		} else if !stdjson.Valid([]byte(input)) {
			t.Fatalf("took invalid JSON %q", input)
		}
		if again, err := ParseJSON(v.String()); utf8.ValidString(input) && (err != nil || !Equal(v, again)) {
			t.Fatalf("%q does not survive being written: %v", input, err)
		}
	})
}
