package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func (p project) shell(status int, name string, args ...string) string {
	p.t.Helper()
	command := exec.Command(name, args...)
	command.Dir = p.folder
	output, err := command.CombinedOutput()
	if statusOf(err) != status {
		p.t.Fatalf("%s %v: %v, want exit status %d\n%s", name, args, err, status, output)
	}
	return string(output)
}

func TestTheNpmPackagesGateASite(t *testing.T) {
	site := newProject(t, map[string]string{"index.html": "<script>" + registers("list_books", "") + "</script>"})
	address := site.serveFiles()
	binary, err := exec.LookPath("toolpact")
	must(t, err)
	site.shell(0, "node", filepath.Join(repo, "npm/pack.mjs"), "v1.2.3", "packed", runtime.GOOS+"-"+runtime.GOARCH+"="+binary)
	tarballs, _ := filepath.Glob(filepath.Join(site.folder, "packed/*-1.2.3.tgz"))
	same(t, "tarballs", len(tarballs), 2)

	p := newProject(t, map[string]string{"package.json": "{}", "cases.yaml": "cases: [{id: look, prompt: Look., expect: {maxCalls: 1}}]"})
	p.shell(0, "npm", append([]string{"install", "--offline", "--ignore-scripts", "--no-audit"}, tarballs...)...)
	p.shell(0, "npx", "--offline", "toolpact", "init", "--from", address)
	p.shell(0, "npx", "--offline", "toolpact", "check")
	site.edit("index.html", "list_books", "list_novels")
	p.shell(1, "npx", "--offline", "toolpact", "check")

	// An MCP client stops the launcher, and not the binary.
	launcher := filepath.Join(p.folder, "node_modules/.bin/toolpact")
	server := exec.Command(launcher, "serve", "--mcp", "--offline", "--cases", "cases.yaml", "--case", "look", "--out", "runs.jsonl", "--save-empty")
	server.Dir = p.folder
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	must(t, server.Start())
	_, err = io.WriteString(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`+"\n"+
		`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`+"\n")
	must(t, err)
	for replies, count := bufio.NewScanner(out), 0; count < 2 && replies.Scan(); {
		count += strings.Count(replies.Text(), `"result"`)
	}
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
	same(t, "end", column(recordedRuns(t, filepath.Join(p.folder, "runs.jsonl")), "end"), "done")

	platforms, _ := filepath.Glob(filepath.Join(p.folder, "node_modules/toolpact-*"))
	must(t, os.RemoveAll(platforms[0]))
	same(t, "advice", strings.Contains(p.shell(2, launcher, "check"), "--omit=optional"), true)
}
