package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"toolpact/internal/data/value"
)

// needPackages returns a folder of testdata whose npm packages are installed.
func needPackages(t *testing.T, name string) string {
	folder := filepath.Join(repo, "e2e/testdata", name)
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil && os.Getenv("CI") == "" {
		t.Skip("run npm ci in e2e/testdata/" + name + " first")
	}
	return folder
}

func TestTheOfficialTypeScriptClientsRecordAPass(t *testing.T) {
	script := filepath.Join(needPackages(t, "clients"), "client.js")
	for client, listSchema := range map[string]string{"sdk-1.12": "null", "sdk-1.20": "null", "@modelcontextprotocol/client": "array"} {
		p := newProject(t, map[string]string{
			"domain.yaml": "state: {n: 1}\nconditions: {never: 'false'}\neffects: {count: {result: {n: 1}}, list: {result: [1]}, locked: {}}",
			"cases.yaml":  "cases: [{id: c, prompt: Count., expect: {calls: [{tool: count}]}}]",
			"tools.yaml": `{toolpact: 1, domain: domain.yaml, tools: [
				{name: count, description: Counts., outputSchema: {properties: {n: {type: integer}}}, annotations: {title: Count, readOnlyHint: false}},
				{name: list, description: Lists., outputSchema: {type: array}}, {name: locked, description: Waits., availableWhen: never}]}`,
		})
		command := exec.Command("node", append([]string{script, client}, strings.Fields("serve --mcp --contract tools.yaml --cases cases.yaml --case c --out runs.jsonl")...)...)
		var complaints strings.Builder
		command.Dir, command.Stderr = p.folder, &complaints // the server shares it, so this waits for the server too
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", client, err, &complaints)
		}
		seen := value.MustParse(string(output))
		same(t, client+": the refusal", strings.Contains(seen.At("results", "0", "content", "0", "text").Str(), "TOOL_UNAVAILABLE"), true)
		same(t, client+": hints", seen.At("tools", "0", "annotations").Pick("title", "destructiveHint").String(), `{"title":"Count"}`)
		same(t, client+": output schemas", seen.At("tools", "0", "outputSchema", "properties").String()+seen.At("tools", "1", "outputSchema", "type").Text(),
			`{"n":{"type":"integer"}}`+listSchema)
		p.run(0, "eval --contract tools.yaml --cases cases.yaml --runs runs.jsonl", "1 of 1 agent run passed")
	}
}

func TestAMalformedLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	command, out := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
	command.Stdin = strings.NewReader(mcpOpening + "hello\n\n{\"id\": 7}\n" + `{"jsonrpc":"2.0","id":8,"method":"tools/call","params":{"na` + "\n" + mcpClosing)
	output, err := command.Output()
	must(t, err)
	replies, err := value.ParseAll(string(output))
	must(t, err)
	same(t, "errors", column(replies[1:4], "error", "code")+" for "+column(replies[1:4], "id"), "-32700 -32600 -32700 for null 7 null")
	same(t, "steps", column(recordedRuns(t, out)[0].Get("steps").Items(), "tool"), "(a call that could not be read) add_ticket_note close_support_ticket")
}

func TestACallWithNoIDShowsInTheRun(t *testing.T) {
	command, out := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
	command.Stdin = strings.NewReader(mcpOpening + `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"close_support_ticket"}}` + "\n")
	must(t, command.Run())
	same(t, "steps", column(recordedRuns(t, out)[0].Get("steps").Items(), "tool"), "(a call that could not be read)")
}

func TestAClientThatOnlyListsToolsMakesNoRunUnlessAskedTo(t *testing.T) {
	for flag, runs := range map[string]int{"--agent=a": 0, "--save-empty": 1} {
		command, out := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
		command.Args, command.Stdin = append(command.Args, flag), strings.NewReader(mcpOpening+`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`+"\n")
		must(t, command.Run())
		same(t, "runs with "+flag, strings.Count(readFile(t, out), "\n"), runs)
	}
}

func TestASignalToTerminateInMidCallInterrupts(t *testing.T) {
	hasBegun := make(chan bool)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/begun" {
			close(hasBegun)
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, "<!doctype html><script>"+registers("wait", `execute: () => fetch("/begun")`)+"</script>")
	}))
	defer server.Close()
	needBrowser(t)
	p := newProject(t, map[string]string{"cases.yaml": "cases: [{id: c, prompt: Wait., expect: {maxCalls: 1}}]"})
	command := exec.Command("toolpact", "serve", "--mcp", "--url", server.URL, "--cases", "cases.yaml", "--case", "c", "--out", "runs.jsonl")
	command.Dir = p.folder
	talkUntil(t, command, mcpOpening+`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wait"}}`+"\n", 0)
	<-hasBegun
	must(t, command.Process.Signal(syscall.SIGTERM))
	_ = command.Wait() // the call that was cut off is an error
	same(t, "the end", column(recordedRuns(t, filepath.Join(p.folder, "runs.jsonl")), "end"), "interrupted")
}
