package check

import (
	"bytes"
	"io"
	"io/fs"
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
)

// A change that mends a broken suite must be able to land, and is still held to the parts that were sound.

func filesOf(store source.Store, paths []string, wanted func(string) bool) (files []string) {
	for _, path := range paths {
		if !source.IsAddress(path) {
			found, _ := source.Expand(store, []string{path}, wanted) // an empty folder has nothing to save
			files = append(files, found...)
		}
	}
	return files
}

// loadableCases returns the cases of the files that load. Of two with one id, it keeps the first.
func loadableCases(store source.Store, paths []string) []*cases.Case {
	loader := load.Loader{Store: store}
	all, _ := loader.Cases(slices.DeleteFunc(filesOf(store, paths, source.IsDocument), func(path string) bool {
		_, err := loader.Cases([]string{path})
		return err != nil
	}))
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(c *cases.Case) bool {
		isRepeat := seen[c.ID]
		seen[c.ID] = true
		return isRepeat
	})
}

// runsInMemory is a source.Store in which every path is the same runs file.
type runsInMemory []byte

func (m runsInMemory) Open(string) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(m)), nil
}

func (runsInMemory) ReadDir(string) ([]fs.DirEntry, error) { return nil, fs.ErrNotExist }

// gradableRuns returns those runs of some files that the suite can grade. The paths are nil if there is none.
func gradableRuns(store source.Store, paths []string, of *suite.Suite) (source.Store, []string) {
	var kept runsInMemory
	for _, path := range filesOf(store, paths, runs.IsRunsFile) {
		for line := range strings.Lines(textOf(store, path)) {
			node, _ := value.ParseJSON(line) // what does not parse is no run
			run, err := runs.Decode(node)
			if err == nil {
				_, err = of.Grade(run)
			}
			if err == nil {
				kept = append(kept, node.String()+"\n"...)
			}
		}
	}
	if kept == nil {
		return store, nil
	}
	return kept, []string{"runs.jsonl"}
}

// textOf returns as much of a file as can be read.
func textOf(store source.Store, path string) string {
	file, err := store.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	content, _ := io.ReadAll(source.Decode(file))
	return string(content)
}
