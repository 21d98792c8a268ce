// Package origin finds where a project's own source declares a captured tool.
package origin

import (
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/gitrev"
	"toolpact/lint"
)

// Finder knows the tracked files that name some tools.
type Finder struct {
	tools []*contract.Tool
	files []*source.File
}

// isAboutSource fits files that repeat a tool's text and do not declare it.
var isAboutSource = text.Regexp(`(?i)\.(md|mdx|txt|jsonl|snap|map|har)$|[._-](test|spec|min)\.\w+$|(^|/)(__tests__|tests?|e2e)/`)

// New looks through the repository of the current folder, but for toolpact's own files. Outside one it finds nothing.
// Of several tools with one name, the earlier is tried first.
func New(tools []*contract.Tool, own []string) *Finder {
	f := &Finder{tools: tools}
	var texts []string
	for _, t := range tools {
		texts = append(texts, t.Name, opening(t.Description))
	}
	for _, path := range gitrev.Holding(".", slices.DeleteFunc(texts, func(text string) bool { return text == "" })) {
		isOwn := slices.ContainsFunc(own, func(other string) bool { return config.SamePath(path, other) })
		if content, err := source.ReadText(source.Disk{}, path); err == nil && !isOwn && !isAboutSource().MatchString(path) {
			f.files = append(f.files, &source.File{Path: path, Text: content})
		}
	}
	return f
}

// opening returns the start of a text, as far as source code is likely to spell it alike and on one line. It is "" if that says too little.
func opening(said string) string {
	const shortest, longest = 12, 40
	end := strings.IndexFunc(said, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("\"'`\\&<", r) })
	if end < 0 {
		end = len(said)
	}
	if end < shortest {
		return ""
	}
	return said[:min(end, longest)]
}

// place is a position in a file. The zero place is none.
type place struct {
	file *source.File
	pos  value.Pos
}

// only returns where the one file that has any of some spellings has it first.
func (f *Finder) only(spellings ...string) (found place) {
	for _, file := range f.files {
		for _, spelling := range spellings {
			at := strings.Index(file.Text, spelling)
			if at < 0 || spelling == "" || found.file == file {
				continue
			} else if found.file != nil {
				return place{}
			}
			found = place{file, value.Pos(at + 1)}
		}
	}
	return found
}

// find returns the place of the description that is closest around a part of a tool, or else of its name.
func (f *Finder) find(name string, part value.Path) place {
	for _, t := range f.tools {
		if t.Name != name {
			continue
		}
		own := f.only(opening(t.Description))
		if own.file == nil {
			own = f.only(`"`+name+`"`, `'`+name+`'`, "`"+name+"`", name+": {")
		}
		for depth := len(part); depth > 0 && own.file != nil; depth-- {
			if inner := own.nearest(opening(t.Node.At(part[:depth]...).Get("description").Str())); inner.file != nil {
				return inner
			}
		}
		if own.file != nil {
			return own
		}
	}
	return place{}
}

// nearest returns where the place's file next has a text, or else has it first.
func (p place) nearest(text string) place {
	for _, from := range []int{int(p.pos) - 1, 0} {
		if at := strings.Index(p.file.Text[from:], text); at >= 0 && text != "" {
			return place{p.file, value.Pos(from + at + 1)}
		}
	}
	return place{}
}

// Move sets a location to where a tool is declared, if that is known.
func (f *Finder) Move(at *source.Location, tool string) {
	if found := f.find(tool, nil); found.file != nil {
		*at = found.file.Locate(found.pos)
	}
}

// MoveFinding does the same for one of the linter's findings, which may be about a parameter.
func (f *Finder) MoveFinding(finding *lint.Finding) {
	if found := f.find(finding.Tool, finding.Path()); found.file != nil {
		finding.Location, finding.Source, finding.Pos, finding.Fix = found.file.Locate(found.pos), found.file, found.pos, nil
	}
}
