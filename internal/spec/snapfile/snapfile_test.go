package snapfile

import (
	"strings"
	"testing"

	"toolpact/internal/data/source"
)

const sample = `now: "2027-01-04T10:00:00Z"
findings: [{rule: call-hangs, tool: pay}]
pages: {/: [add], / (2): [add, pay]}
scenarios:
  - covers: pay
    page: /
    steps:
      - {tool: add, as: added, result: {line: <string>, name: a mug that is blue}, page: / (2)}
      - {tool: add, result: <as above>}
      - {tool: pay, args: {line: {$from: added.line}}, refused: Not now.}
      - {click: a}
`

func read(content string) (*File, error) {
	f, err := source.Parse("s.yaml", content)
	if err != nil {
		return nil, err
	}
	return Read(f)
}

func TestASpoiltSnapshotIsRefusedAtItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"page: / (2)}", "page: / (3)}", `s.yaml:8:90: there is no page "/ (3)"`},
		{"{tool: add, result: <as", "{tool: pay, result: <as", "s.yaml:9:29: no step above"},
		{", refused: Not now.", "", "s.yaml:10:9: a call needs one of"},
		{"as: added, ", "", `no earlier step has "as: added"`},
		{"2027-01-04T10", "noon", "s.yaml:1:6: now is"},
		{"- covers: pay\n   ", "-", "exactly one of the keys covers, case"},
		{sample, `{now: "2027-01-04T10:00:00Z", pages: {}, scenarios: []}`, "there is no scenario"},
	} {
		if _, err := read(strings.Replace(sample, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q for %q: got %v, want %s", c[1], c[0], err, c[2])
		}
	}
}

func FuzzWhatIsReadIsWrittenAlike(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, content string) {
		first, err := read(content)
		if err != nil {
			if content == sample {
				t.Fatal(err)
			}
			return
		}
		second, err := read(first.Text())
		if err != nil {
			t.Fatal(err, first.Text())
		} else if second.Text() != first.Text() {
			t.Fatalf("%s\nbecame\n%s", first.Text(), second.Text())
		}
	})
}
