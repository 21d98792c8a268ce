package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/load"
	"toolpact/lint"
)

// edit is what becomes of one file.
type edit struct {
	before, after string
	count         int
}

// edits are by path.
type edits map[string]*edit

// editedStore reads files as they would be.
type editedStore struct {
	source.Store
	edits edits
}

func (s editedStore) Open(path string) (io.ReadCloser, error) {
	if e := s.edits[path]; e != nil {
		return io.NopCloser(strings.NewReader(e.after)), nil
	}
	return s.Store.Open(path)
}

// fix works out the certain edits, and the findings that would remain. One edit
// can uncover another, so it lints again until none is left.
func fix(loader load.Loader, result *lint.Report, relint func(load.Loader) (*lint.Report, error)) (_ *lint.Report, _ edits, err error) {
	const maxRounds = 4
	all := edits{}
	loader.Store = editedStore{loader.Store, all}
	for round, again := 0, true; again && err == nil && round < maxRounds; round++ {
		again = false
		for file, findings := range result.Fixable() {
			if fixed, count := lint.Fixed(file, findings); count > 0 && !source.IsURL(file.Path) {
				e := cmp.Or(all[file.Path], &edit{before: file.Text})
				all[file.Path], again = &edit{e.before, fixed, e.count + count}, true
			}
		}
		if again {
			result, err = relint(loader)
		}
	}
	return result, all, err
}

func (all edits) diff() string {
	var preview strings.Builder
	for _, path := range slices.Sorted(maps.Keys(all)) {
		preview.WriteString(udiff.Unified(path, path, all[path].before, all[path].after))
	}
	return printableLines(preview.String())
}

func (a *app) saveEdits(all edits) error {
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is no file, so the edits cannot be saved; --dry-run shows them", path)
		} else if err := source.Rewrite(path, all[path].after); err != nil {
			return err
		}
		a.tell("%s: made %s", path, text.Count(all[path].count, "edit"))
	}
	return nil
}

// printableLines is text.Printable for text whose line ends and tabs are its own.
func printableLines(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		content := strings.TrimRight(line, "\r\n")
		cells := strings.Split(content, "\t")
		for i, cell := range cells {
			cells[i] = text.Printable(cell)
		}
		out.WriteString(strings.Join(cells, "\t") + line[len(content):])
	}
	return out.String()
}
