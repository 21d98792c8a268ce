package lint

import (
	"cmp"
	"math"
	"strconv"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Baseline is findings that are let stand, so that an old contract can adopt the linter.
type Baseline []Known

// Known identifies a finding by what outlasts edits to the file and to the messages.
type Known struct {
	Rule string `json:"rule"`
	Tool string `json:"tool"`
	// At is a JSON Pointer into the tool.
	At string `json:"at"`
	// Params is how many parameters the finding names, if it lists them. It does not stand once it names more.
	Params int `json:"params,omitzero"`
}

type baselineFile struct {
	Version  int      `json:"toolpact"`
	Findings Baseline `json:"findings"`
}

// ReadBaseline reads a file that Baseline.File wrote.
func ReadBaseline(f *source.File) (Baseline, error) {
	if err := f.CheckVersion(); err != nil {
		return nil, err
	}
	stored, err := value.To[baselineFile](f.Root)
	if err != nil || f.Root.Get("findings") == nil {
		return nil, f.Problem(f.Root.Pos(), "this is not a baseline; write one with lint --write-baseline")
	}
	return stored.Findings, nil
}

// Baseline returns the report's findings, to let them stand.
func (r *Report) Baseline() (known Baseline) {
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Loud() || f.isFolded {
			known = append(known, f.known())
		}
	}
	return known
}

func (b Baseline) remaining() map[Known]int {
	counts := map[Known]int{}
	for _, known := range b {
		counts[known.place()]++
	}
	return counts
}

func (k Known) place() Known { return Known{Rule: k.Rule, Tool: k.Tool, At: k.At} }

// standing is a baseline as it is used up.
type standing struct{ remaining, params map[Known]int }

func (b Baseline) standing() *standing {
	s := &standing{b.remaining(), map[Known]int{}}
	for _, known := range b {
		s.params[known.place()] = max(s.params[known.place()], cmp.Or(known.Params, math.MaxInt))
	}
	return s
}

// take reports whether a finding stands, and uses its entry up.
func (s *standing) take(known Known) bool {
	place := known.place()
	if s.remaining[place] == 0 || known.Params > s.params[place] {
		return false
	}
	s.remaining[place]--
	return true
}

func (f *Finding) known() Known { return Known{f.Rule, f.Tool, f.Path().Pointer(), f.params} }

// Path leads from the finding's tool to the part that it is about.
func (f *Finding) Path() value.Path {
	path, _ := pathTo(f.node, f.Pos)
	return path
}

// pathTo returns the path to the innermost key or value that starts at pos.
func pathTo(v *value.Value, pos value.Pos) (value.Path, bool) {
	for _, m := range v.Members() {
		if rest, found := pathTo(m.Value, pos); found || m.KeyPos == pos {
			return append(value.Path{m.Key}, rest...), true
		}
	}
	for i, item := range v.Items() {
		if rest, found := pathTo(item, pos); found {
			return append(value.Path{strconv.Itoa(i)}, rest...), true
		}
	}
	return nil, v.Pos() == pos
}
