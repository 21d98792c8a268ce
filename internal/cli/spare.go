package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"toolpact/internal/data/source"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// content is what a command writes to a file.
type content int

const (
	aReport   content = iota
	aContract         // it may replace a contract
	anExport          // it may replace a plain list of tools
	aBaseline         // it may replace a baseline
	moreRuns          // they are added to a runs file
)

// spare refuses to let a flag's file be written if that would spoil an input:
// a file that the command has read or the project lists, or any settings, runs, contract, cases or domain.
// It must be called once the command has read its inputs.
func (a *app) spare(command *cli.Command, flag string, writing content) error {
	path := command.String(flag)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil // there is nothing to lose
	}
	if writing == aBaseline && isBaseline(path) {
		return nil
	}
	var reason string
	switch {
	case isAmong(info, a.disk.Opened()):
		reason = "is an input too"
	case isSettings(path) || isAmong(info, settingsPaths(command)):
		reason = "holds a project's settings"
	case writing != moreRuns && holdsRuns(path):
		reason = "holds runs"
	case isAmong(info, listedFiles(command, writing)):
		reason = "is a file of the project"
	case heldBy(path, writing) != "":
		reason = "holds " + heldBy(path, writing)
	default:
		return nil
	}
	return fmt.Errorf("%s %s; give --%s another file", path, reason, flag)
}

// isAmong sees through symbolic and hard links.
func isAmong(file fs.FileInfo, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(file, other)
	})
}

// namesOf returns a file's name, and that of the file that it links to.
func namesOf(path string) []string {
	target, _ := filepath.EvalSymlinks(path)
	return []string{filepath.Base(path), filepath.Base(target)}
}

func isSettings(path string) bool {
	names := namesOf(path)
	return slices.Contains(names, config.FileName) || slices.Contains(names, "toolpact.yml")
}

func holdsRuns(path string) bool {
	if slices.ContainsFunc(namesOf(path), runs.IsRunsFile) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return runs.StartsWithRun(file)
}

// heldBy names the kind of input that a file is, going by its keys so that one with a mistake is safe too.
// It returns "" where writing may replace that.
func heldBy(path string, writing content) string {
	if !slices.ContainsFunc(namesOf(path), source.IsDocument) {
		return ""
	}
	f, err := source.Load(source.Disk{}, path)
	if err != nil || f.Root.Get("formatVersion") != nil { // an earlier report
		return ""
	}
	switch _, err := contract.Read(f); {
	case f.Root.Get("cases") != nil || f.Root.Index(0).Get("messages") != nil:
		return "cases"
	case f.Root.Get("scenarios") != nil:
		return "a snapshot"
	case f.Root.Get("effects") != nil:
		return "a domain"
	case err != nil && f.Root.Get("tools") == nil:
		return ""
	case writing == aContract || writing == anExport && f.Root.Get("toolpact") == nil:
		return ""
	}
	return "a contract"
}

func isBaseline(path string) bool {
	f, err := source.Load(source.Disk{}, path)
	if err == nil {
		_, err = lint.ReadBaseline(f)
	}
	return err == nil
}

// settingsPaths returns those of --config and the nearest. Either may be "".
func settingsPaths(command *cli.Command) []string {
	return []string{command.String("config"), config.Find()}
}

// listedFiles returns the files that the project's settings lead to, less those that writing is meant for.
func listedFiles(command *cli.Command, writing content) (paths []string) {
	for _, path := range settingsPaths(command) {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		settings, _ := config.Load(source.Disk{}, path) // with some faults, it still lists its files
		if settings == nil {
			continue
		}
		baselines := []string{settings.Lint.BaselinePath}
		for _, suite := range settings.Suites {
			baselines = append(baselines, suite.Lint.BaselinePath)
			paths = append(paths, suiteFiles(suite, writing)...)
		}
		if writing != aBaseline {
			paths = append(paths, baselines...)
		}
	}
	return paths
}

// suiteFiles loads a suite, as far as it will go, because its files name others: domains and states.
func suiteFiles(suite *config.Suite, writing content) []string {
	var disk source.Tracked
	loader := load.Loader{Store: &disk, Capture: func(string) (*source.File, error) { return nil, errors.ErrUnsupported }}
	_, _ = loader.Contract(suite.Contract, "")
	_, _ = loader.Domain(suite.Domain)
	for _, path := range suite.Cases {
		_, _ = loader.Cases([]string{path})
	}
	paths := append(disk.Opened(), suite.State, suite.Snapshot)
	if writing == aContract {
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == suite.Contract })
	}
	if writing != moreRuns {
		paths = append(paths, suite.Runs...) // those in a folder are known by their names
	}
	return paths
}
