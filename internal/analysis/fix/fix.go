// Package fix makes the linter's certain edits.
package fix

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"toolpact/internal/data/source"
	"toolpact/internal/spec/load"
	"toolpact/lint"
)

// edit is what becomes of one file.
type edit struct {
	before, after string
	count         int
}

// Edits are by path.
type Edits map[string]*edit

// Plan works out the certain edits, and the findings that would remain. One edit
// can uncover another, so it lints again until none is left.
func Plan(loader load.Loader, result *lint.Report, relint func(load.Loader) (*lint.Report, error)) (_ *lint.Report, _ Edits, err error) {
	const maxRounds = 4
	all, edited := Edits{}, source.Overlay{Store: loader.Store, Texts: map[string]string{}}
	loader.Store = edited
	for round, again := 0, true; again && err == nil && round < maxRounds; round++ {
		again = false
		for file, findings := range result.Fixable() {
			if fixed, count := lint.Fixed(file, findings); count > 0 && !source.IsAddress(file.Path) {
				e := cmp.Or(all[file.Path], &edit{before: file.Text})
				all[file.Path], again = &edit{e.before, fixed, e.count + count}, true
				edited.Texts[file.Path] = fixed
			}
		}
		if again {
			result, err = relint(loader)
		}
	}
	return result, all, err
}

// Diff returns the edits as a unified diff.
func (all Edits) Diff() string {
	var preview strings.Builder
	for _, path := range slices.Sorted(maps.Keys(all)) {
		preview.WriteString(udiff.Unified(path, path, all[path].before, all[path].after))
	}
	return preview.String()
}

// Save makes the edits, and tells of each file that it has changed.
func (all Edits) Save(saved func(path string, edits int)) error {
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is no file, so the edits cannot be saved; --dry-run shows them", path)
		} else if err := source.Rewrite(path, all[path].after); err != nil {
			return err
		}
		saved(path, all[path].count)
	}
	return nil
}
