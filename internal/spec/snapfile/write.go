package snapfile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
)

const header = `# What the site did. toolpact check replays it, and toolpact check --update writes it again.
# <string> and the like stand for values that differ from run to run, and <*> for such a part of a text.
`

// Text returns the snapshot as YAML. What repeats is written once, so that a change to the site moves few lines.
func (f *File) Text() string {
	w := writer{now: f.Now, pages: map[string][]Page{}, above: map[string]*value.Value{}}
	var scenarios, findings []*value.Value
	for _, s := range f.Scenarios {
		scenarios = append(scenarios, w.scenario(s))
	}
	for _, known := range f.Findings {
		findings = append(findings, value.Obj(textField("rule", known.Rule), value.Field("tool", value.Str(known.Tool)), textField("at", known.At)))
	}
	slices.SortFunc(w.listed, func(a, b value.Member) int { return strings.Compare(a.Key, b.Key) })
	return header + source.CompactYAML(value.Obj(
		value.Field("toolpact", value.Int(source.FormatVersion)), textField("now", f.Now.Format(time.RFC3339)), flagField("shapesOnly", f.ShapesOnly),
		listField("findings", findings), value.Field("pages", value.Obj(w.listed...)), value.Field("scenarios", value.List(scenarios...))))
}

// These three leave out what is empty.

func textField(key, given string) value.Member {
	if given == "" {
		return value.Field(key, nil)
	}
	return value.Field(key, value.Str(given))
}

func flagField(key string, isSet bool) value.Member {
	if !isSet {
		return value.Field(key, nil)
	}
	return value.Field(key, value.True)
}

func listField(key string, items []*value.Value) value.Member {
	if items == nil {
		return value.Field(key, nil)
	}
	return value.Field(key, value.List(items...))
}

type writer struct {
	now time.Time
	// pages holds those of each route, and listed all of them as they are written.
	pages  map[string][]Page
	listed []value.Member
	above  map[string]*value.Value
}

func (w *writer) pageName(p Page) string {
	known := w.pages[p.Route]
	i := slices.IndexFunc(known, p.Equal)
	isNew := i < 0
	if isNew {
		i, w.pages[p.Route] = len(known), append(known, p)
	}
	name := p.Route
	if i > 0 || pageNumber().MatchString(name) {
		name = fmt.Sprintf("%s (%d)", name, i+1)
	}
	if isNew {
		w.listed = append(w.listed, value.Field(name, value.Strings(p.Tools)))
	}
	return name
}

func (w *writer) scenario(s *Scenario) *value.Value {
	var now string
	if !s.Now.Equal(w.now) {
		now = s.Now.Format(time.RFC3339)
	}
	start, page := w.pageName(s.Page), s.Page
	var steps []*value.Value
	for _, step := range s.Steps {
		written := cases.Written(step.Step).Merge(value.Obj(flagField("invalid", step.Invalid), textField("as", step.As))).Merge(w.said(step))
		if !step.Page.Equal(page) {
			written, page = written.With("page", value.Str(w.pageName(step.Page))), step.Page
		}
		steps = append(steps, written)
	}
	return value.Obj(textField("covers", s.Covers), textField("case", s.Case), textField("url", s.URL), textField("now", now),
		value.Field("page", value.Str(start)), listField("steps", steps))
}

func (w *writer) said(step Step) *value.Value {
	result, above := step.Said.Get(Result), w.above[step.Key()]
	if result == nil {
		return step.Said
	} else if result.Str() == asAbove {
		return step.Said.With(Result, value.Str("<as<*>above>")) // the site's own words must not be read as the mark
	}
	w.above[step.Key()] = result
	if isWorthIt := len(result.String()) > 2*len(asAbove); isWorthIt && value.Equal(result, above) {
		return step.Said.With(Result, value.Str(asAbove))
	}
	return step.Said
}
