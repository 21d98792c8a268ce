package e2e

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/value"
)

func serveMCP(t *testing.T, example, contract, caseID string) (command *exec.Cmd, out string) {
	out = filepath.Join(t.TempDir(), "runs.jsonl")
	command = exec.Command("toolpact", "serve", "--mcp", "--contract", contract, "--cases", "evals/"+example, "--case", caseID, "--out", out)
	command.Dir = repo
	return command, out
}

// walkthrough returns the steps of the clause case's script.
func walkthrough(t *testing.T) []*value.Value {
	return report(t, 0, "eval", "--contract", "contracts/clause/v1.yaml", "--cases", "evals/clause", "--case", "walkthrough").At("runs", "0", "steps").Items()
}

func TestAnMCPClientWalksThroughTheClauseCase(t *testing.T) {
	command, out := serveMCP(t, "clause", "contracts/clause/v1.yaml", "walkthrough")
	changed := make(chan struct{}, 100)
	client := mcp.NewClient(&mcp.Implementation{Name: "tester", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	must(t, err)
	var heard []string
	call := func(name string, args *value.Value) *mcp.CallToolResult {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
		must(t, err)
		for _, content := range result.Content[1:] {
			heard = append(heard, content.(*mcp.TextContent).Text)
		}
		return result
	}
	same(t, "accepting is refused", call("accept_redline", value.EmptyObject).IsError, true)
	for _, step := range walkthrough(t) {
		if tool := step.Get("tool").Str(); tool != "" {
			same(t, tool+" fails", call(tool, step.Get("args")).IsError, false)
		}
	}
	<-changed
	listed, err := session.ListTools(t.Context(), nil)
	must(t, err)
	same(t, "tools once accepted", len(listed.Tools), 1)
	same(t, "what the person said", len(heard), 2)
	must(t, session.Close())

	run := recordedRuns(t, out)[0]
	same(t, "agent and end", column([]*value.Value{run}, "agent")+" "+run.Get("end").Str(), "tester 1 done")
	same(t, "the person's steps", column(run.Get("steps").Items(), "person"), "null null null null lock_outcome null null null null accept_redline")
	graded := report(t, 1, "eval", "--contract", "contracts/clause/v1.yaml", "--cases", "evals/clause", "--runs", out).At("runs", "0")
	same(t, "state", graded.At("dimensions", "state", "status").Str(), "pass")
	same(t, "the invented tool counts", graded.At("dimensions", "prohibited", "status").Str(), "fail")
}

const mcpOpening = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

const mcpClosing = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add_ticket_note","arguments":{"ticket_id":"T-104","kind":"resolution","body":"Refunded.","expected_version":3}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"close_support_ticket","arguments":{"ticket_id":"T-104","expected_version":4}}}
`

func TestCallsSentTogetherKeepTheirOrder(t *testing.T) {
	command, out := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
	command.Stdin = strings.NewReader(mcpOpening + mcpClosing)
	must(t, command.Run())
	toolpact(t, 0, "eval", "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--runs", out)
}

func TestAClientThatOnlyConnectsMakesNoRun(t *testing.T) {
	command, out := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
	command.Stdin = strings.NewReader(mcpOpening)
	must(t, command.Run())
	same(t, "runs", readFile(t, out), "")
}

// talkUntil starts a server, sends it messages, and waits for the reply to one.
func talkUntil(t *testing.T, command *exec.Cmd, messages string, id int) (stdin io.Writer, stdout io.ReadCloser) {
	stdin, _ = command.StdinPipe()
	stdout, _ = command.StdoutPipe()
	must(t, command.Start())
	_, err := io.WriteString(stdin, messages)
	must(t, err)
	for replies := bufio.NewScanner(stdout); replies.Scan(); {
		if reply := value.MustParse(replies.Text()).Get("id"); reply != nil && reply.Int() == id {
			break
		}
	}
	return stdin, stdout
}

func TestAnInterruptLosesNoCall(t *testing.T) {
	command, out := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
	talkUntil(t, command, mcpOpening+mcpClosing, 2)
	must(t, command.Process.Signal(os.Interrupt))
	must(t, command.Wait())
	run := recordedRuns(t, out)[0]
	same(t, "end", run.Get("end").Str(), "interrupted")
	same(t, "steps", run.Get("steps").Len(), 2)
	summary := report(t, 1, "eval", "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--runs", out).Get("summary")
	same(t, "counted apart", summary.Pick("runs", "passed", "incomplete").String(), `{"runs":0,"passed":0,"incomplete":1}`)
}
