// Package scaffold writes new projects.
package scaffold

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolpact/contracts"
	"toolpact/evals"
	"toolpact/internal/data/atomicfile"
	"toolpact/internal/data/text"
	"toolpact/schemas"
)

// Files is a project's content by slash-separated path.
type Files map[string]string

// schemaFolder holds the schemas that editors complete the project's files from.
const schemaFolder = ".toolpact"

// Examples returns the names of the example projects.
func Examples() (names []string) {
	entries, _ := contracts.FS.ReadDir(".")
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Example returns an example project, with the newest version of its contract.
func Example(name string) (Files, error) {
	if !slices.Contains(Examples(), name) {
		return nil, fmt.Errorf("unknown example %q; %s", name, text.Suggest(name, Examples()))
	}
	versions, _ := fs.Glob(contracts.FS, name+"/v?.yaml")
	newest := slices.Max(versions)
	files := newProject(name, "contracts/"+newest, "evals/"+name)
	files.copy(contracts.FS, newest, "contracts")
	files.copy(contracts.FS, name+"/domain.yaml", "contracts")
	files.copy(evals.FS, name+"/*.yaml", "evals")
	return files, nil
}

func newProject(id, contract, cases string) Files {
	files := Files{"toolpact.yaml": modeline("", "config") + fmt.Sprintf(`toolpact: 1
lint:
  targets: [webmcp]
  failOn: error
suites:
  - id: %s
    contract: %s
    cases: [%s]
    # Once you have recorded an agent, with toolpact serve or toolpact record:
    # runs: [%[3]s/runs]
    # gate: {minPassRate: 0.9}
`, id, contract, cases)}
	files.copy(schemas.FS, "*.json", schemaFolder)
	return files
}

func modeline(toRoot, format string) string {
	return "# yaml-language-server: $schema=" + toRoot + schemaFolder + "/" + format + ".json\n"
}

func (f Files) copy(from fs.FS, pattern, folder string) {
	// Neither can fail on a fixed pattern and embedded files.
	names, _ := fs.Glob(from, pattern)
	for _, name := range names {
		content, _ := fs.ReadFile(from, name)
		f[path.Join(folder, name)] = strings.Replace(string(content), "$schema=../../schemas/", "$schema=../../"+schemaFolder+"/", 1)
	}
}

// CheckFree says whether a folder already has one of some files.
func CheckFree(folder string, names []string) error {
	for _, name := range names {
		target := filepath.Join(folder, filepath.FromSlash(name))
		if _, err := os.Lstat(target); err == nil && path.Dir(name) != schemaFolder {
			return fmt.Errorf("%s exists already, so nothing was written; name another folder", target)
		}
	}
	return nil
}

// Write puts the files in folder and returns the paths of those that a user
// will edit. If any of those exists, it writes nothing.
func Write(folder string, files Files) (written []string, err error) {
	names := slices.Sorted(maps.Keys(files))
	if err := CheckFree(folder, names); err != nil {
		return nil, err
	}
	for _, name := range names {
		target := filepath.Join(folder, filepath.FromSlash(name))
		if err := atomicfile.WriteString(target, files[name]); err != nil {
			return written, err
		} else if path.Dir(name) != schemaFolder {
			written = append(written, target)
		}
	}
	return written, nil
}
