// Package source turns YAML and JSON files into trees with positions, and
// reports problems at file, line and column.
package source

import (
	"errors"
	"fmt"
	"path/filepath"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"toolpact/internal/text"
	"toolpact/internal/value"
)

// File is a parsed document.
type File struct {
	Path string
	Text string // as UTF-8, without a byte order mark
	Root *value.Value

	indexOnce  sync.Once
	lineStarts []int
	// charsBefore[i] counts the characters before byte i*stride, so that a
	// column in a minified file does not cost a scan of the file.
	charsBefore []int
}

const stride = 256

// Parse reads a document: JSON if its name says so, else YAML.
func Parse(path, content string) (f *File, err error) {
	f = &File{Path: path, Text: content}
	if err = f.checkText(); err != nil {
		return f, err
	} else if f.IsJSON() {
		f.Root, err = value.ParseJSON(content)
		return f, f.placed(err)
	}
	problems := f.Problems()
	f.Root = parseYAML(f, problems)
	return f, problems.Err()
}

// JSONValues reads the file's text as one or more JSON values.
func (f *File) JSONValues() ([]*value.Value, error) {
	if err := f.checkText(); err != nil {
		return nil, err
	}
	values, err := value.ParseAll(f.Text)
	return values, f.placed(err)
}

func (f *File) checkText() error {
	if strings.TrimSpace(f.Text) == "" {
		return f.Problem(0, "the file is empty")
	} else if strings.Contains(f.Text, "\x00") || !utf8.ValidString(f.Text) {
		return f.Problem(value.Pos(strings.IndexFunc(f.Text, func(r rune) bool { return r == 0 || r == utf8.RuneError })+1), "%v", ErrEncoding)
	}
	return nil
}

// placed gives the JSON parser's errors their lines and columns.
func (f *File) placed(err error) error {
	problems := f.Problems()
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, fault := range joined.Unwrap() {
			syntax, _ := errors.AsType[*value.SyntaxError](fault)
			problems.Add(syntax.Pos, "%s", syntax.Message)
		}
	}
	return problems.Err()
}

// IsJSON reports whether the file is JSON: by its extension, or, where it has
// neither format's, by how it starts.
func (f *File) IsJSON() bool {
	if IsDocument(f.Path) && !IsURL(f.Path) {
		return strings.EqualFold(filepath.Ext(f.Path), ".json")
	}
	start := strings.TrimSpace(f.Text)
	return strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")
}

// IsDocument reports whether path has a YAML or JSON extension.
func IsDocument(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

// Resolve returns a path that the file names, which is relative to the file.
func (f *File) Resolve(path string) string {
	if filepath.IsAbs(path) || IsURL(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.Path), filepath.FromSlash(path))
}

// IsURL reports whether path is the address of a page.
func IsURL(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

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

// Locate returns the line and column of pos.
func (f *File) Locate(pos value.Pos) Location {
	if pos == 0 {
		return Location{File: f.Path}
	}
	f.indexOnce.Do(f.index)
	offset := min(int(pos)-1, len(f.Text))
	line := sort.SearchInts(f.lineStarts, offset+1)
	return Location{f.Path, line, f.charsUpTo(offset) - f.charsUpTo(f.lineStarts[line-1]) + 1}
}

// PosAt is the inverse of Locate.
func (f *File) PosAt(line, column int) value.Pos {
	f.indexOnce.Do(f.index)
	offset := f.lineStarts[min(max(line, 1), len(f.lineStarts))-1]
	left := column - 1
	if left > stride {
		wanted := f.charsUpTo(offset) + left
		block := sort.SearchInts(f.charsBefore, wanted+1) - 1
		offset, left = block*stride, wanted-f.charsBefore[block]
	}
	for ; offset < len(f.Text) && (left > 0 || !utf8.RuneStart(f.Text[offset])); offset++ {
		if utf8.RuneStart(f.Text[offset]) {
			left--
		}
	}
	return value.Pos(offset + 1)
}

// Line returns the text of a line, without its line end.
func (f *File) Line(line int) string {
	f.indexOnce.Do(f.index)
	if line < 1 || line > len(f.lineStarts) {
		return ""
	}
	end := len(f.Text)
	if line < len(f.lineStarts) {
		end = f.lineStarts[line]
	}
	return strings.TrimRight(f.Text[f.lineStarts[line-1]:end], "\r\n")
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

func (f *File) index() {
	lineEnd := "\n"
	if !strings.Contains(f.Text, lineEnd) {
		lineEnd = "\r"
	}
	f.lineStarts = []int{0}
	for start := 0; ; {
		i := strings.Index(f.Text[start:], lineEnd)
		if i < 0 {
			break
		}
		start += i + 1
		f.lineStarts = append(f.lineStarts, start)
	}
	chars := 0
	for start := 0; start <= len(f.Text); start += stride {
		f.charsBefore = append(f.charsBefore, chars)
		chars += countChars(f.Text[start:min(start+stride, len(f.Text))])
	}
}

func (f *File) charsUpTo(offset int) int {
	return f.charsBefore[offset/stride] + countChars(f.Text[offset-offset%stride:offset])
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
