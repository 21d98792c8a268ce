package e2e

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolpact/internal/analysis/scaffold"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/format"
)

func TestTheRepositoryPassesItsOwnCheck(t *testing.T) {
	for _, s := range report(t, 0, "check").Get("suites").Items() {
		same(t, s.Get("id").Str()+" warnings", s.At("lint", "warnings").Int(), 0)
		same(t, s.Get("id").Str()+" stale runs", s.At("eval", "summary", "stale").Int(), 0)
	}
	toolpact(t, 0, "lint", "internal/workbench/tools.yaml", "--fail-on", "warning")
}

func TestEachExampleStartsAProjectThatPassesCheckAndAudit(t *testing.T) {
	for _, name := range scaffold.Examples() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			toolpact(t, 0, "init", folder, "--example", name)
			tools := report(t, 0, "check", "--config", filepath.Join(folder, "toolpact.yaml")).At("suites", "0", "contract").Str()
			toolpact(t, 0, "audit", "--contract", tools, "--cases", filepath.Join(folder, "evals", name))
		})
	}
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	for _, command := range []string{
		"check --format json", "check --verbose --format markdown", "lint contracts --fail-on never --format sarif --verbose",
		"diff contracts/ticket/v1.yaml contracts/ticket/v2.yaml --fail-on never --format json",
	} {
		first, _ := toolpact(t, 0, strings.Fields(command)...)
		for range 3 {
			if again, _ := toolpact(t, 0, strings.Fields(command)...); again != first {
				t.Fatalf("%s printed something else the next time", command)
			}
		}
	}
}

// These two schemas serve only editors, so nothing else holds them true.
func TestEditorSchemasAgreeWithTheFiles(t *testing.T) {
	described := value.MustParse(readFile(t, filepath.Join(repo, "schemas/contract.json")))
	sorted := func(keys []string) string { return strings.Join(slices.Sorted(slices.Values(keys)), " ") }
	same(t, "root keys", sorted(described.Get("properties").Keys()), sorted(contract.RootKeys))
	same(t, "tool keys", sorted(described.At("definitions", "tool", "properties").Keys()), sorted(contract.ToolKeys))
	contracts, _ := filepath.Glob(filepath.Join(repo, "contracts/*/v?.yaml"))
	for _, path := range contracts {
		f, err := source.Load(source.Disk{}, path)
		must(t, err)
		must(t, format.Named("contract").Check(f))
	}
	runFormat := format.Named("run")
	for _, run := range recordedRuns(t, filepath.Join(repo, "evals/ticket/runs/v2.jsonl")) {
		must(t, runFormat.Check(&source.File{Path: "v2.jsonl", Root: run}))
	}
}

// layers gives the direction of imports: a package may use only those of its own row and earlier ones.
// Each entry stands for a folder and all below it.
var layers = [][]string{
	{"internal/data", "schemas", "contracts", "evals"},
	{"internal/spec", "domain", "lint", "grade"},
	{"internal/target"},
	{"internal/run"},
	{"internal/analysis", "internal/agent"},
	{"internal/report"},
	{"internal/workbench"},
	{"internal/cli"},
	{"cmd", "e2e", "bench"},
}

func TestImportsGoOneWay(t *testing.T) {
	command := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	command.Dir = repo
	listing, err := command.Output()
	must(t, err)
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(row []string) bool {
			return slices.ContainsFunc(row, func(folder string) bool { return strings.HasPrefix(path+"/", "toolpact/"+folder+"/") })
		})
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		own, isDomain := paths[0], strings.HasPrefix(paths[0], "toolpact/domain")
		if layerOf(own) < 0 {
			t.Errorf("%s has no place in layers", own)
		}
		for _, used := range paths[1:] {
			switch {
			case strings.HasPrefix(used, "toolpact/") && layerOf(used) > layerOf(own):
				t.Errorf("%s imports %s, which is above it", own, used)
			case used == "gopkg.in/yaml.v3" && own != "toolpact/internal/data/source":
				t.Errorf("%s reads YAML itself", own)
			case isDomain && slices.Contains([]string{"os", "io", "net", "net/http", "math/rand", "math/rand/v2", "crypto/rand"}, used):
				t.Errorf("%s imports %s, and a domain must be pure", own, used)
			}
		}
	}
}
