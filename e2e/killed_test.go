//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"toolpact/internal/data/value"
)

func kill(t *testing.T, command *exec.Cmd) {
	must(t, command.Process.Kill())
	_ = command.Wait()
}

func keptAsInterrupted(t *testing.T, out, tools string) {
	t.Helper()
	graded := report(t, 1, "eval", "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--runs", out)
	same(t, "ends", column(graded.Get("runs").Items(), "end"), "interrupted")
	same(t, "calls", column(graded.At("runs", "0", "steps").Items(), "tool"), tools)
}

func TestAKilledMCPServerLosesNoCall(t *testing.T) {
	command, out := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
	talkUntil(t, command, mcpOpening+mcpClosing, 2)
	kill(t, command)
	keptAsInterrupted(t, out, "add_ticket_note close_support_ticket")

	toolpact(t, 0, command.Args[1:]...)
	same(t, "what the next recorder added", column(recordedRuns(t, out), "agent"), "pipe 1")
	keptAsInterrupted(t, out, "add_ticket_note close_support_ticket")
}

func TestAClientThatStopsReadingLosesNoCall(t *testing.T) {
	command, out := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
	stdin, stdout := talkUntil(t, command, mcpOpening, 0)
	must(t, stdout.Close())
	firstCall, _, _ := strings.Cut(mcpClosing, "\n")
	_, err := io.WriteString(stdin, firstCall+"\n")
	must(t, err)
	must(t, command.Wait())
	same(t, "saved", column(recordedRuns(t, out), "end"), "interrupted")
	keptAsInterrupted(t, out, "add_ticket_note")
}

func TestAKilledRecordLosesNoCall(t *testing.T) {
	answered := make(chan struct{})
	url := endpoint(t, func(w http.ResponseWriter, r *http.Request, body *value.Value) {
		if body.Get("messages").Len() == 1 {
			calls(w, "get_support_ticket", `{"ticket_id":"T-104"}`)
			return
		}
		close(answered)
		<-r.Context().Done()
	})
	out := filepath.Join(t.TempDir(), "runs.jsonl")
	command := exec.Command("toolpact", "record", "--base-url", url, "--model", "mock", "--out", out,
		"--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--case", "guarded-close")
	command.Dir = repo
	must(t, command.Start())
	<-answered
	kill(t, command)
	keptAsInterrupted(t, out, "get_support_ticket")
}

func TestTheWorkbenchOutlivesADroppedConnectionAndItsCallsOutliveIt(t *testing.T) {
	out := filepath.Join(t.TempDir(), "runs.jsonl")
	command, url, _ := startWorkbench(t, "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket",
		"--case", "guarded-close", "--out", out)
	must(t, command.Process.Signal(syscall.SIGPIPE)) // as a write to a page that has been reloaded does
	time.Sleep(200 * time.Millisecond)
	response, err := http.Post(url+"api/call", "application/json", strings.NewReader(`{"tool":"get_support_ticket"}`))
	must(t, err)
	must(t, response.Body.Close())
	kill(t, command)
	keptAsInterrupted(t, out, "get_support_ticket")
}
