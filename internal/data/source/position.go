package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Location is a place as people and editors name it. Columns count characters.
type Location struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (l Location) String() string {
	switch {
	case l.Line == 0:
		return l.File
	case l.Column == 0:
		return fmt.Sprintf("%s:%d", l.File, l.Line)
	}
	return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column)
}

const stride = 256

type mark struct{ line, column int }

func (f *File) after(m mark, passed string) mark {
	if last := strings.LastIndexByte(passed, f.lineEnd[0]); last >= 0 {
		m, passed = mark{m.line + strings.Count(passed, f.lineEnd), 1}, passed[last+1:]
	}
	return mark{m.line, m.column + countChars(passed)}
}

func (f *File) index() {
	f.lineEnd = "\n"
	if !strings.Contains(f.Text, f.lineEnd) {
		f.lineEnd = "\r"
	}
	f.marks = append(make([]mark, 0, len(f.Text)/stride+1), mark{1, 1})
	for end := stride; end <= len(f.Text); end += stride {
		f.marks = append(f.marks, f.after(f.marks[len(f.marks)-1], f.Text[end-stride:end]))
	}
}

// Locate returns the line and column of pos.
func (f *File) Locate(pos value.Pos) Location {
	if pos == 0 {
		return Location{File: f.Path}
	}
	f.indexOnce.Do(f.index)
	offset := min(int(pos)-1, len(f.Text))
	m := f.after(f.marks[offset/stride], f.Text[offset-offset%stride:offset])
	return Location{f.Path, m.line, m.column}
}

// PosAt is the inverse of Locate.
func (f *File) PosAt(line, column int) value.Pos {
	f.indexOnce.Do(f.index)
	later, _ := slices.BinarySearchFunc(f.marks, mark{line, column}, func(a, b mark) int { return cmp.Or(a.line-b.line, a.column-b.column) })
	block := max(later-1, 0)
	m, offset := f.marks[block], block*stride
	for ; m.line < line; m = (mark{m.line + 1, 1}) {
		end := strings.IndexByte(f.Text[offset:], f.lineEnd[0])
		if end < 0 {
			return value.Pos(len(f.Text) + 1)
		}
		offset += end + 1
	}
	for ; offset < len(f.Text) && (m.column < column || !utf8.RuneStart(f.Text[offset])); offset++ {
		if utf8.RuneStart(f.Text[offset]) {
			m.column++
		}
	}
	return value.Pos(offset + 1)
}

// Line returns the text of a line, without its line end.
func (f *File) Line(line int) string {
	start := f.PosAt(line, 1) - 1
	content, _, _ := strings.Cut(f.Text[start:], f.lineEnd)
	return strings.TrimSuffix(content, "\r")
}

// Excerpt returns the part of pos's line that comes before it, and the rest,
// each cut to fit a screen.
func (f *File) Excerpt(pos value.Pos) (before, after string) {
	const lead, tail = 60, 80
	offset := min(max(int(pos)-1, 0), len(f.Text))
	before = f.Text[max(offset-lead, 0):offset]
	if i := strings.LastIndexAny(before, "\r\n"); i >= 0 {
		before = before[i+1:]
	} else if offset > lead {
		before = "…" + strings.ToValidUTF8(before, "")
	}
	after = f.Text[offset:min(offset+(tail+1)*utf8.UTFMax, len(f.Text))]
	if i := strings.IndexAny(after, "\r\n"); i >= 0 {
		after = after[:i]
	}
	return strings.TrimLeft(before, " \t"), text.Clip(after, tail)
}

// countChars is right even where s starts or ends inside a character.
func countChars(s string) int {
	if utf8.ValidString(s) {
		return utf8.RuneCountInString(s)
	}
	count := 0
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			count++
		}
	}
	return count
}
