package source

import (
	"io"
	"strings"
	"testing"

	"toolpact/internal/data/value"
)

func TestYAMLValues(t *testing.T) {
	for input, want := range map[string]string{
		"[2027-01-01, yes, no, on, 12:30, 02134, 1_000, .inf]":         `["2027-01-01","yes","no","on","12:30","02134","1_000",".inf"]`,
		"[0x1F, 0o17, +1, 1e3, .5, 1., 12345678901234567890, ~, True]": `[31,15,1,1000,0.5,1,12345678901234567890,null,true]`,
		"{1: a, true: b, null: c}":                                     `{"1":"a","true":"b","null":"c"}`,
		"a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}":                        `{"a":{"x":1,"y":2},"b":{"y":3,"x":1}}`,
		"---\na: !!str 1\n...\n---\n# nothing more\n":                  `{"a":"1"}`,
	} {
		if f, err := Parse("a.yaml", input); err != nil || f.Root.String() != want {
			t.Errorf("%q: got %s, %v", input, f.Root, err)
		}
	}
}

func TestProblemsHavePlaces(t *testing.T) {
	bomb := "a0: &a0 [x]\n"
	for _, n := range "123456789" {
		bomb += "a" + string(n) + ": &a" + string(n) + " [" + strings.Repeat("*a"+string(n-1)+",", 9) + "]\n"
	}
	for _, c := range [][3]string{
		{"a.yaml", "a: 1\nb: 2\na: 3\nb: 4", "a.yaml:3:1: the key \"a\" appears twice in this object; remove one\na.yaml:4:1: "},
		{"a.json", "{\"é\": 1,\n \"é\": 2}", "a.json:2:2: the key"},
		{"a.yaml", "a: 1\nb: 2\nc: [x?, y]", "a.yaml:3: invalid YAML"},
		{"a.yaml", "a: 1\nb: c: d", "a.yaml:2: invalid YAML"},
		{"a.yaml", "a: 1\n---\nb: 2", "a.yaml:2:1: a second YAML document"},
		{"a.yaml", "a: &a [*a]", "a.yaml:1:8: the alias *a is inside"},
		{"a.yaml", "a: !include b.yaml", "a.yaml:1:4: the YAML tag !include"},
		{"a.yaml", "a: 1\nb: caf\xe9", "a.yaml:2:7: this is not UTF-8"},
		{"a.yaml", "# only", "a.yaml: the file holds only comments"},
		{"a.yaml", strings.Repeat("[", 300) + strings.Repeat("]", 300), "a.yaml:1:202: nested more than 200"},
		{"a.yaml", bomb, "a.yaml:8:10: aliases expand"},
	} {
		if _, err := Parse(c[0], c[1]); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%.30q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestColumnsCountCharactersOnALongLine(t *testing.T) {
	for _, path := range []string{"a.json", "a.yaml"} {
		f, err := Parse(path, "\n["+strings.Repeat(`"é😀",`, 1000)+"0]")
		if err != nil {
			t.Fatal(err)
		}
		for i, item := range f.Root.Items() {
			if got := f.Locate(item.Pos()); got.Line != 2 || got.Column != 2+5*i {
				t.Fatalf("%s: item %d is at %v", path, i, got)
			}
		}
	}
}

type endless struct{ Disk }

func (endless) Open(string) (io.ReadCloser, error) { return io.NopCloser(endless{}), nil }
func (endless) Read(p []byte) (int, error)         { return len(p), nil }

func TestAnEndlessFileIsRefused(t *testing.T) {
	if _, err := Load(endless{}, "a.json"); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzYAML(f *testing.F) {
	for _, seed := range []string{"a: &a [1, 'two', {b: ~}]\nc: *a\nd: |\n  text\n", `["<<", "1e3", "0o7", "a?b", " x", "true", ""]`, "? [a]\n: b", "\ra:\r  - é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		file, err := Parse("a.yaml", input)
		if err != nil || len(file.Root.String()) > 1<<16 {
			return
		}
		written := YAML(file.Root, input)
		if again, err := Parse("a.yaml", written); file.Root.IsSet() && (err != nil || !value.Equal(file.Root, again.Root)) {
			t.Fatalf("%q was written as %q: %v", input, written, err)
		}
	})
}
