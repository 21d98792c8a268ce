package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"toolpact/internal/spec/runs"
)

var savedAs = map[string]func(string) string{
	"plain": func(s string) string { return s },
	"bom":   func(s string) string { return "\ufeff" + s },
	"crlf":  func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"utf-16": func(s string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
		return encoded
	},
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	shipped := func(path string) string { return readFile(t, filepath.Join(repo, path)) }
	evaluate := func(save func(string) string) string {
		return report(t, 1, "eval", "--contract", tempFile(t, "V2.YML", save(shipped("contracts/ticket/v2.yaml"))),
			"--cases", tempFile(t, "cases.yaml", save(shipped("evals/ticket/cases.yaml"))),
			"--runs", tempFile(t, "RUNS.JSONL", save(strings.ReplaceAll(shipped("evals/ticket/runs/mistakes.jsonl"), "\n", "\n\n")))).String()
	}
	want := evaluate(savedAs["plain"])
	for name, save := range savedAs {
		same(t, name+" gives the plain report", evaluate(save) == want, true)
	}
}

func TestFixKeepsTheEncoding(t *testing.T) {
	const contract = "name: list_cafés # kept\ndescription: Lists what is open today.\nannotations: {readOnlyHint:   %s}\n"
	for name, save := range savedAs {
		path := tempFile(t, "tool.yaml", save(fmt.Sprintf(contract, `"true"`)))
		toolpact(t, 0, "lint", path, "--fix", "--fail-on", "never")
		same(t, name, readFile(t, path), save(fmt.Sprintf(contract, "true")))
	}
}

func TestAFullDiskIsAnError(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer func() { _ = full.Close() }()
	for _, format := range []string{"text", "json", "markdown", "junit"} {
		command := exec.Command("toolpact", "check", "--format", format)
		command.Dir, command.Stdout = repo, full
		same(t, format+" to a full standard output", statusOf(command.Run()), 2)
	}
	_, complaint := toolpact(t, 2, "check", "--output", "/dev/full")
	same(t, "the cause is named", strings.Contains(complaint, "no space left"), true)
}

func TestAClosedPipeIsNoPass(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	command := exec.Command("toolpact", "check")
	command.Dir, command.Stdout = repo, writer
	same(t, "passed", command.Run() == nil, false)
}

func TestRecordersShareAFileWhoseLastLineIsCutOff(t *testing.T) {
	const cutOff, writers, each = `{"id":"cut","case":"untrusted-note","source":"agent","steps":[{"to`, 4, 50
	path := tempFile(t, "runs.jsonl", cutOff)
	var group sync.WaitGroup
	for range writers {
		log, err := runs.OpenLog(path)
		must(t, err)
		group.Go(func() {
			for range each {
				same(t, "append", log.Append(runs.Run{ID: "r", Case: "untrusted-note", Source: runs.Agent, Reply: strings.Repeat("long ", 5000)}), nil)
			}
			same(t, "close", log.Close(), nil)
		})
	}
	group.Wait()
	summary := report(t, 1, "eval", "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--runs", path).Get("summary")
	same(t, "whole runs", summary.Get("runs").Int(), writers*each)
	same(t, "unfinished runs", summary.Get("incomplete").Int(), 1)
}

func TestManyRunsKeepTheirOrder(t *testing.T) {
	const count = 12_000 // enough for many batches, and for the report to go through a temporary file
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"id":"%d","case":"untrusted-note","source":"agent","steps":[{"tool":"get_support_ticket","args":{"ticket_id":"T-10%d"}}]}`+"\n", i, 4+i%2)
	}
	graded := report(t, 1, "eval", "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--runs", tempFile(t, "runs.jsonl", lines.String()))
	same(t, "runs", graded.Get("runs").Len(), count)
	for i, run := range graded.Get("runs").Items() {
		if run.Get("id").Str() != fmt.Sprint(i) || run.Get("passed").IsTrue() != (i%2 == 0) {
			t.Fatalf("run %d is %s", i, run)
		}
	}
}
