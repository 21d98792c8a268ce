// Package suitetest builds small suites and runs for the tests of other packages.
package suitetest

import (
	"io"
	"io/fs"
	"strings"
	"testing"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
)

// Files is a source.Store of texts by name.
type Files map[string]string

// Open implements source.Store.
func (f Files) Open(path string) (io.ReadCloser, error) {
	content, found := f[path]
	if !found {
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(strings.NewReader(content)), nil
}

// ReadDir implements source.Store. There are no folders.
func (Files) ReadDir(string) ([]fs.DirEntry, error) { return nil, fs.ErrNotExist }

// Domain is a box that an agent fills and a person seals.
const Domain = `
state: {count: 0, sealed: false, password: open sesame}
view: {shown: 0}
conditions: {filled: state.count > 0}
effects:
  look: {result: {count: "${state.count}"}}
  put:
    inputs: {n: integer}
    steps: [{require: input.n < 9, code: TOO_MANY}, {add: {state.count: "${input.n}"}}]
    view: {shown: "${state.count}"}
  empty: {steps: [{set: {state.count: 0}}]}
  crash: {result: "${state.count / 0}"}
  sign_in:
    inputs: {password: string}
    steps: [{require: input.password == state.password, code: WRONG, message: "${input.password} is wrong"}]
  seal: {by: person, steps: [{set: {state.sealed: true}}]}
`

// Tools reach each of Domain's effects.
const Tools = `
tools:
  - {name: look, annotations: {readOnlyHint: true}}
  - name: put
    inputSchema: {type: object, properties: {n: {type: integer}, note: {properties: {text: {}}}, tags: {type: object}}}
  - {name: empty, availableWhen: [filled]}
  - {name: crash}
  - name: sign_in
    inputSchema: {type: object, properties: {password: {type: string, minLength: 9, writeOnly: true}}}
  - {name: seal_it, effect: seal}
`

// Contract is Tools with Domain.
const Contract = "toolpact: 1\ndomain: domain.yaml" + Tools

// Load returns the suite of a contract and a YAML list of cases.
func Load(t testing.TB, contract, cases string) *suite.Suite {
	t.Helper()
	files := Files{"domain.yaml": Domain, "contract.yaml": contract, "cases.yaml": "cases: " + cases}
	s, err := suite.Load(load.Loader{Store: files}, load.Spec{Contract: "contract.yaml", Cases: []string{"cases.yaml"}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Line returns an agent's run of the case c as a line of a runs file. Its members, in YAML, replace those.
func Line(members string) string {
	written, err := source.Parse("run.yaml", "{"+members+"}")
	if err != nil {
		panic(err)
	}
	return value.MustParse(`{"id":"r","case":"c","source":"agent","steps":[]}`).Merge(written.Root).String() + "\n"
}

// Grade grades the run that Line makes.
func Grade(t testing.TB, s *suite.Suite, members string) *suite.Result {
	t.Helper()
	run, err := runs.Decode(value.MustParse(Line(members)))
	if err != nil {
		t.Fatal(err)
	}
	result, err := s.Grade(run)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
