// Package source turns YAML and JSON files into trees with positions, and
// reports problems at file, line and column.
package source

import (
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"toolpact/internal/data/value"
)

// File is a parsed document.
type File struct {
	Path string
	Text string // as UTF-8, without a byte order mark
	Root *value.Value

	indexOnce sync.Once
	// marks[i] is the place of byte i*stride, so that finding another costs a short scan, even in a minified file.
	marks   []mark
	lineEnd string
}

// Parse reads a document: JSON if its name says so, else YAML.
func Parse(path, content string) (f *File, err error) {
	f = &File{Path: path, Text: content}
	if err = f.checkText(); err != nil {
		return f, err
	} else if f.IsJSON() {
		f.Root, err = value.ParseJSON(content)
		err = f.placed(err)
	} else {
		problems := f.Problems()
		f.Root = parseYAML(f, problems)
		err = problems.Err()
	}
	if err == nil {
		return f, nil
	} else if marker := strings.Index("\n"+content, "\n<<<<<<< "); marker >= 0 {
		err = f.Problem(value.Pos(marker+1), "git left a merge conflict here; resolve it, or take either side")
	}
	return f, err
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
	if IsDocument(f.Path) && !IsAddress(f.Path) {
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
	if filepath.IsAbs(path) || IsAddress(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.Path), filepath.FromSlash(path))
}

// IsAddress reports whether path names a page or an MCP server, and no file.
func IsAddress(path string) bool { return IsURL(path) || IsServer(path) }

// IsServer reports whether path is the address of an MCP server.
func IsServer(path string) bool { return strings.HasPrefix(path, "mcp:") }

// IsURL reports whether path is the address of a page.
func IsURL(path string) bool {
	scheme, _, found := strings.Cut(path, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}
