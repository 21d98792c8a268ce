package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/urfave/cli/v3"

	"toolpact/internal/load"
	"toolpact/internal/source"
	"toolpact/internal/text"
	"toolpact/lint"
)

// edited is a store in which some files have new content.
type edited struct {
	source.Store
	content map[string]string
}

func (e edited) Open(path string) (io.ReadCloser, error) {
	if content, ok := e.content[path]; ok {
		return io.NopCloser(strings.NewReader(content)), nil
	}
	return e.Store.Open(path)
}

// fix makes the certain edits, and returns the findings that remain. One edit
// can uncover another, so it lints again until none is left.
func (a *app) fix(command *cli.Command, loader load.Loader, result *lint.Report, relint func(load.Loader) (*lint.Report, error)) (_ *lint.Report, err error) {
	const maxRounds = 4
	store, originals, counts := edited{loader.Store, map[string]string{}}, map[string]string{}, map[string]int{}
	loader.Store = store
	for round, again := 0, true; again && round < maxRounds; round++ {
		again = false
		for file, findings := range result.Fixable() {
			if fixed, count := lint.Fixed(file, findings); count > 0 && !source.IsURL(file.Path) {
				if counts[file.Path] == 0 {
					originals[file.Path] = file.Text
				}
				store.content[file.Path], counts[file.Path], again = fixed, counts[file.Path]+count, true
			}
		}
		if again {
			if result, err = relint(loader); err != nil {
				return nil, err
			}
		}
	}
	var preview strings.Builder
	for _, path := range slices.Sorted(maps.Keys(originals)) {
		if command.Bool("dry-run") {
			preview.WriteString(udiff.Unified(path, path, originals[path], store.content[path]))
		} else if err := source.Rewrite(path, store.content[path]); err != nil {
			return nil, err
		} else {
			a.tell("%s: made %s", path, text.Count(counts[path], "edit"))
		}
	}
	if !command.Bool("dry-run") {
		return result, nil
	}
	if err := a.writeString(command, printableLines(preview.String())); err != nil || len(originals) == 0 && result.Passed {
		return result, err
	}
	return result, errGate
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
