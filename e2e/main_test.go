// Package e2e tests toolpact from outside: through its command line, MCP and a real browser.
package e2e

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"toolpact/internal/cli"
	"toolpact/internal/data/value"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and docs")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"toolpact": func() { os.Exit(cli.Main(os.Args, os.Stdin, os.Stdout, os.Stderr)) }})
}

var repo, _ = filepath.Abs("..")

// gitEnv makes commits work, and keeps the developer's own settings out.
var gitEnv = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
	"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, gitEnv...)
			env.Setenv("REPO", repo)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "json": checkJSON, "replace": replace},
	})
}

// exits STATUS ARGS... runs toolpact and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(statusOf(ts.Exec("toolpact", args[1:]...))); got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

func statusOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// json POINTER JSON checks a part of the last command's output.
func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	output, err := value.ParseJSON(ts.ReadFile("stdout"))
	ts.Check(err)
	if got := output.At(value.ParsePointer(args[0])...); got.String() != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

// replace FILE OLD NEW edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, args[1], args[2])), 0o666))
}

// toolpact runs the command in the repository, and returns all that it prints.
func toolpact(t *testing.T, wantStatus int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, complaints strings.Builder
	command := exec.Command("toolpact", args...)
	command.Dir, command.Stdout, command.Stderr = repo, &out, &complaints
	if status := statusOf(command.Run()); status != wantStatus {
		t.Fatalf("toolpact %s: exit status %d, want %d\n%s%s", strings.Join(args, " "), status, wantStatus, &out, &complaints)
	}
	return out.String(), complaints.String()
}

func report(t *testing.T, wantStatus int, args ...string) *value.Value {
	t.Helper()
	stdout, _ := toolpact(t, wantStatus, append(args, "--format", "json")...)
	return value.MustParse(stdout)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func recordedRuns(t *testing.T, path string) []*value.Value {
	t.Helper()
	all, err := value.ParseAll(readFile(t, path))
	must(t, err)
	return all
}

// column joins the values at a path in each item.
func column(items []*value.Value, path ...string) string {
	var cells []string
	for _, item := range items {
		cells = append(cells, item.At(path...).Text())
	}
	return strings.Join(cells, " ")
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
