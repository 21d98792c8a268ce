package snapfile

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/format"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

var schema = format.Named("snapshot")

// Load reads a snapshot.
func Load(store source.Store, path string) (*File, error) {
	f, err := source.Load(store, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; toolpact check --update writes it", err)
	} else if err != nil {
		return nil, err
	}
	return Read(f)
}

// Read returns the snapshot that a file holds.
func Read(f *source.File) (*File, error) {
	if err := schema.Check(f); err != nil {
		return nil, err
	}
	r := reader{Problems: f.Problems(), above: map[string]*value.Value{}}
	file := &File{Now: r.moment(f.Root.Get("now")), ShapesOnly: f.Root.Get("shapesOnly").IsTrue()}
	for _, node := range f.Root.Get("findings").Items() {
		file.Findings = append(file.Findings, lint.Known{Rule: node.Get("rule").Str(), Tool: node.Get("tool").Str(), At: node.Get("at").Str()})
	}
	for _, node := range f.Root.Get("scenarios").Items() {
		file.Scenarios = append(file.Scenarios, r.scenario(node, file.Now))
	}
	if file.Scenarios == nil {
		r.Add(f.Root.KeyPos("scenarios"), "there is no scenario, so nothing could fail; delete the file, and run toolpact check --update")
	}
	return file, r.Err()
}

type reader struct {
	*source.Problems
	// above holds the last result of each step so far.
	above map[string]*value.Value
}

func (r reader) moment(written *value.Value) time.Time {
	parsed, err := time.Parse(time.RFC3339, written.Str())
	if err != nil {
		r.Add(written.Pos(), "now is %s; write it like 2027-01-15T10:00:00Z", text.Brief(written))
	}
	return parsed.UTC()
}

var pageNumber = text.Regexp(` \(\d+\)$`)

func (r reader) page(name *value.Value) Page {
	pages := r.File.Root.Get("pages")
	tools := pages.Get(name.Str())
	if tools == nil {
		r.Add(name.Pos(), "there is no page %s; %s", text.Brief(name), text.Suggest(name.Str(), pages.Keys()))
	}
	return Page{pageNumber().ReplaceAllString(name.Str(), ""), slices.Sorted(slices.Values(tools.Texts()))}
}

func (r reader) scenario(node *value.Value, now time.Time) *Scenario {
	s := &Scenario{
		Covers: node.Get("covers").Str(), Case: node.Get("case").Str(), URL: node.Get("url").Str(),
		Now: now, Page: r.page(node.Get("page")), Location: r.File.Locate(node.Pos()),
	}
	if (s.Covers == "") == (s.Case == "") {
		r.Add(node.Pos(), "a scenario needs exactly one of the keys covers, case")
	}
	if own := node.Get("now"); own != nil {
		s.Now = r.moment(own)
	}
	page := s.Page
	for _, written := range cases.ReadScript(node.Get("steps"), r.Problems) {
		if name := written.Node.Get("page"); name != nil {
			page = r.page(name)
		}
		step := Step{
			Step: runs.Step{Tool: written.Tool, Person: written.Person, Args: written.Args}, As: written.As,
			Invalid: written.Node.Get("invalid").IsTrue(), Page: page, Location: r.File.Locate(written.Node.Pos()),
		}
		step.Said = r.said(written.Node, step)
		s.Steps = append(s.Steps, step)
	}
	return s
}

func (r reader) said(node *value.Value, step Step) *value.Value {
	said := node.Pick(Result, Content, Refused)
	switch result := said.Get(Result); {
	case result.Str() == asAbove && r.above[step.Key()] == nil:
		r.Add(result.Pos(), "no step above makes this call with a result; restore the file from git, or delete it and run toolpact check --update")
	case result.Str() == asAbove:
		return said.With(Result, r.above[step.Key()])
	case result != nil:
		r.above[step.Key()] = result
	case step.Tool != "" && said.Get(Refused) == nil:
		r.Add(node.Pos(), "a call needs one of the keys result, refused")
	}
	return said
}
