package transcript

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// Claude Code keeps the logs of SESSION.jsonl's subagents below SESSION/subagents.
const subagentsFolder = string(filepath.Separator) + "subagents"

// ReadFiles returns the runs in some files. A subagent's calls are in the run of its session.
func ReadFiles(store source.Store, paths []string, opts Options) (all []runs.Run, err error) {
	for _, path := range paths {
		session, _, isSubagent := strings.Cut(path, subagentsFolder+string(filepath.Separator))
		if isSubagent && slices.Contains(paths, session+".jsonl") {
			continue
		}
		read, readErr := readFile(store, path, opts)
		all, err = append(all, read...), errors.Join(err, readErr)
	}
	return all, err
}

func readFile(store source.Store, path string, opts Options) ([]runs.Run, error) {
	content, err := source.ReadText(store, path)
	if err != nil {
		return nil, err
	}
	subagents, err := subagentLines(store, strings.TrimSuffix(path, filepath.Ext(path))+subagentsFolder)
	if err != nil {
		return nil, err
	}
	return Read(path, content, opts, subagents...)
}

func subagentLines(store source.Store, folder string) (all []*value.Value, err error) {
	if entries, _ := store.ReadDir(folder); len(entries) == 0 { // most transcripts have no such folder
		return nil, nil
	}
	paths, err := source.Expand(store, []string{folder}, runs.IsRunsFile)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		content, err := source.ReadText(store, path)
		if err == nil {
			_, err = Read(path, content, Options{Case: "any"}) // so that a problem names this file
		}
		if err != nil {
			return nil, err
		}
		lines, _ := (&source.File{Path: path, Text: content}).JSONValues()
		all = append(all, lines...)
	}
	return all, nil
}
