package source

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"toolpact/internal/data/value"
)

func TestPatchChangesOnlyWhatItMust(t *testing.T) {
	for _, c := range []struct{ name, before, pointer, to, after string }{
		{"a.yaml", "# top\na: 1 # one\n\nb: 2\n", "/a", `"x: y"`, "# top\na: 'x: y' # one\n\nb: 2\n"},
		{"a.yaml", "a: 1 # one\r\nb: 2 # two\r\n", "/c", `{"d":1}`, "a: 1 # one\r\nb: 2 # two\r\nc: {d: 1}\r\n"},
		{"a.yaml", "l:\n  - a: 1\n    # why b\n    b: 2\n", "/l/0/a", ``, "l:\n  - # why b\n    b: 2\n"},
		{"a.yaml", "l:\n- 1\n- 2\nm: 3\n", "/l", `[]`, "l: []\nm: 3\n"},
		{"a.yaml", "l:\n  - a: 1\n\n  - a: 2 # two\n# end\n", "/l/2", `{"a":3}`, "l:\n  - a: 1\n\n  - a: 2 # two\n\n  - {a: 3}\n# end\n"},
		{"a.yaml", "a: {b: 1,   c: [x, y]} # c\n", "/a/c/0", ``, "a: {b: 1,   c: [y]} # c\n"},
		{"a.yaml", "a: &s {d: old}\nb: *s\nc: *s\n", "/a/d", `"new"`, "a: {d: new}\nb: &s {d: old}\nc: *s\n"},
		{"a.yaml", "a: &s\n  d: old\nb: *s\n", "/a/d", `"new"`, "a:\n  d: new\nb: &s {d: old}\n"},
		{"a.yaml", "a: &s {d: old}\nb: *s\n", "/b/d", `"new"`, "a: &s {d: old}\nb: {d: new}\n"},
		{"a.yaml", "a: &s {d: 1}\nb: {<<: *s, e: 2}\n", "/b/d", `3`, "a: &s {d: 1}\nb: {<<: *s, e: 2, d: 3}\n"},
		{"a.yaml", "a: >-\n  one\n  two\n# b\nb:\n", "/a", `"` + strings.Repeat("word ", 24) + `end"`,
			"a: >-\n  " + strings.Repeat("word ", 21) + "word\n  word word end\n# b\nb:\n"},
		{"a.yaml", "l:\n  # about a\n  - a # one\n  # about b\n  - b # two\n", "/l", `["b", "c"]`, "l:\n  # about b\n  - b # two\n  - c\n"},
		{"a.yaml", "p:\n  a: {t: 1} # one\n  b: {t: 2, u: 3} # two\n", "/p", `{"c": {"t": 2, "u": 4}}`, "p:\n  c: {t: 2, u: 4} # two\n"},
		{"a.yaml", "a: | # why\n  old\n", "/a", `"new"`, "a: new # why\n"},
		{"a.yaml", "a: &s {d: 1, e: 2}\nb:\n  f: 3 # f\n  <<: *s\n", "/b/d", ``, "a: &s {d: 1, e: 2}\nb:\n  f: 3 # f\n  e: 2\n"},
		{"a.yaml", "a:\nb: 1\n", "/a", `"true"`, "a: \"true\"\nb: 1\n"},
		{"a.json", "{\n  \"a\": \"\\ud83d\\ude00\",\n  \"b\":  [1]\n}\n", "/c", `{"d":1}`, "{\n  \"a\": \"\\ud83d\\ude00\",\n  \"b\":  [1],\n  \"c\": {\n    \"d\": 1\n  }\n}\n"},
	} {
		f, _ := Parse(c.name, c.before)
		to, _ := value.ParseJSON(c.to)
		if got, err := f.Patch(f.Root.Set(value.ParsePointer(c.pointer), to)); got != c.after {
			t.Errorf("%q with %s = %s: got %q (%v), want %q", c.before, c.pointer, c.to, got, err, c.after)
		}
	}
}

func randomPath(r *rand.Rand, v *value.Value) (path value.Path) {
	for v.Len() > 0 && (path == nil || r.IntN(6) > 0) {
		token := strconv.Itoa(r.IntN(v.Len()))
		if v.Kind() == value.Object {
			token = v.Keys()[r.IntN(v.Len())]
		}
		path, v = path.To(token), v.At(token)
	}
	return path
}

func TestPatchMakesAnyEditOfTheShippedFiles(t *testing.T) {
	values := value.MustParse(`["a, b: c #d", "two\nlines", "", "null", "*x", " pad ", "é?", 1.5, true, null, [], {}, [1, {"k": "v"}], {"a b": {"c": ["-"]}}]`).Items()
	paths, _ := filepath.Glob("../../../[ces]*/*/*.yaml")
	r := rand.New(rand.NewPCG(1, 2))
	for _, path := range append(paths, "../../../schemas/cases.json") {
		content, _ := os.ReadFile(path)
		f, _ := Parse(path, string(content))
		for range 40 {
			at, to := randomPath(r, f.Root), values[r.IntN(len(values))]
			switch r.IntN(3) {
			case 0:
				to = nil
			case 1:
				at[len(at)-1] = "99999"
			}
			patched, err := f.Patch(f.Root.Set(at, to))
			if err != nil || !strings.HasPrefix(patched, f.Text[:1]) {
				t.Errorf("%s with %s = %s: %v", path, at.Pointer(), to, err)
			}
		}
	}
	if len(paths) < 10 {
		t.Errorf("only %d files were tried", len(paths))
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("a: &s {d: [1, 'x']}\nb:\n  - *s\n  - <<: *s\n    e: |\n      text\n", uint64(1))
	f.Add("? a\n: !!str b\nc: [d: e]\n", uint64(2))
	f.Fuzz(func(t *testing.T, content string, seed uint64) {
		file, err := Parse("a.yaml", content)
		if err != nil {
			return
		}
		want := file.Root.Set(randomPath(rand.New(rand.NewPCG(seed, 0)), file.Root), value.Str("new"))
		if patched, err := file.Patch(want); err == nil {
			if again, _ := Parse("a.yaml", patched); !value.Equal(again.Root, want) {
				t.Errorf("got %q", patched)
			}
		}
	})
}
