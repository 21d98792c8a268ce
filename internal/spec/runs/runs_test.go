package runs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// summaries gives each run as its id, case, source, end and steps.
func summaries(path string) (string, error) {
	var lines []string
	err := Each(context.Background(), Files{Store: source.Disk{}, Paths: []string{path}}, func(run *Run) (string, error) {
		line := fmt.Sprintf("%s|%s|%s|%s", run.ID, run.Case, run.Source, run.End)
		for _, step := range run.Steps {
			line += " " + step.Name() + step.Args.Or(value.EmptyObject).String()
		}
		return line, nil
	}, func(line string) { lines = append(lines, line) })
	return strings.Join(lines, "\n"), err
}

func holds(t *testing.T, path string, want ...string) {
	t.Helper()
	if got, err := summaries(path); err != nil || got != strings.Join(want, "\n") {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

const whole, wholeSummary = `{"id":"w","case":"c","source":"agent","steps":[]}`, "w|c|agent|"

func between(t *testing.T, line string) string {
	path := filepath.Join(t.TempDir(), "runs.jsonl")
	must(t, os.WriteFile(path, []byte(whole+"\n"+line+"\n"+whole+"\n"), 0o666))
	return path
}

func TestACutOffLineIsAnInterruptedRun(t *testing.T) {
	const start = `{"id":"r","case":"c","steps":[{"tool":"a","args":{"n":1}}`
	for line, want := range map[string]string{
		`{`:                                   "line 2||agent|interrupted",
		`{"id":"r","case":"unfini`:            "line 2||agent|interrupted",
		`{"case":"c","source":"script","id":`: "line 2|c|script|interrupted",
		`{"id":"r","case":1`:                  "line 2||agent|interrupted",
		start + `],"end":"done"`:              `r|c|agent|interrupted a{"n":1}`,
		start + `,{"tool":"clo`:               `r|c|agent|interrupted a{"n":1}`,
		start + `,{"tool":"b","args":{"m":true,"n":12`:     `r|c|agent|interrupted a{"n":1} b{"m":true}`,
		start + `,{"tool":"b","args":{"n":2},"error":{"co`: `r|c|agent|interrupted a{"n":1} b{"n":2}`,
		start + `],"reply":"caf` + "\xc3\r":                `r|c|agent|interrupted a{"n":1}`,
	} {
		holds(t, between(t, line), wholeSummary, want, wholeSummary)
	}
}

func TestALineMayBeCutAnywhere(t *testing.T) {
	const line = `{"toolpact":1,"id":"r","case":"c","source":"agent","digests":{"prompt":"p"},"steps":[` +
		`{"tool":"a","args":{"s":"é😀\ud83d\ude00\n","n":-1.5e3,"l":[null,false]},"result":{},"durationMs":0.2},` +
		`{"person":"p","args":{},"error":{"code":"NO","message":"m"}}],"page":[{}],"end":"done"}`
	for size := 1; size < len(line); size++ {
		if run, err := parseLine(new(value.Parser), line[:size]+"\n", 1); err != nil || run.End != Interrupted {
			t.Errorf("%s: got %v, %v", line[:size], run, err)
		}
	}
}

func TestOtherFaultsStayErrors(t *testing.T) {
	for _, line := range []string{
		`{"id":"r",,`, `{"id":r`, `id,case`, whole + `{"id`, `"cut`, `[{"id":`, "{\n  \"id\": \"r\"",
		`{"toolpact":2,"id":"r`, `{"id":"r","case":"c","steps":[{"name":"a"},`, "{\"id\":\"caf\xe9 au",
	} {
		if _, err := summaries(between(t, line)); err == nil || !strings.Contains(err.Error(), "runs.jsonl:2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func runOf(id string, tools ...string) Run {
	run := Run{ID: id, Case: "c", Source: Agent}
	for _, tool := range tools {
		run.Steps = append(run.Steps, Step{Tool: tool, Args: value.EmptyObject})
	}
	return run
}

func open(t *testing.T, path string) *Log {
	log, err := OpenLog(path)
	must(t, err)
	t.Cleanup(func() { _ = log.Close() })
	return log
}

func isAlone(t *testing.T, path string) {
	t.Helper()
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestARunGoesToTheFileThatAnEditorPutInPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.jsonl")
	log := open(t, path)
	must(t, os.WriteFile(path+"~", []byte(whole), 0o666))
	must(t, os.Rename(path+"~", path))
	must(t, log.Append(runOf("r")))
	holds(t, path, wholeSummary, "r|c|agent|")
}

func TestADraftCountsOnceItsRecorderIsGone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.jsonl")
	first := open(t, path)
	first.Draft(runOf("saved", "a"))
	must(t, first.Append(runOf("saved", "a")))
	isAlone(t, path)
	first.Draft(runOf("left", "a"))
	typed := runOf("left", "a", "b")
	typed.Source = Script
	first.Draft(typed)

	open(t, path) // it must leave the other's run alone
	const saved, left = "saved|c|agent| a{}", "left|c|script|interrupted a{} b{}"
	holds(t, path, saved)
	must(t, first.Close())
	holds(t, path, saved, left)
	holds(t, filepath.Dir(path), saved, left)
	if link := filepath.Join(t.TempDir(), "link.jsonl"); os.Symlink(path, link) == nil {
		holds(t, link, saved, left)
	}

	open(t, path)
	holds(t, path, saved, left)
	isAlone(t, path)
}

func TestARunThatWasSavedJustBeforeItsRecorderDiedCountsOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.jsonl")
	log := open(t, path)
	log.Draft(runOf("r", "a"))
	must(t, log.write(runOf("r", "a").Line()))
	must(t, log.Close())
	holds(t, path, "r|c|agent| a{}")
	open(t, path)
	holds(t, path, "r|c|agent| a{}")
	isAlone(t, path)
}
