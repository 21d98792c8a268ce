package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"toolpact/internal/data/value"
)

func TestWhatSignsInReachesNoOutput(t *testing.T) {
	t.Setenv("SITE_KEY", "hush_header&1")
	p := newProject(t, map[string]string{
		"index.html": `<script>const all = () => "hush_header&1 " + document.cookie + " " + localStorage.user;` +
			registers("who", `execute: () => ({all: all(), pin: 31415926})`) + registers("fails", `execute() { throw new Error(all()) }`) + `</script>`,
		"cases.yaml": `cases:
  - {id: who, prompt: Who., expect: {calls: [{tool: who, result: {all: {$pattern: "h.sh-cookie"}}}]}}
  - {id: fails, prompt: Fail., expect: {calls: [{tool: fails}]}}`,
		"auth.json": `{"cookies": [{"name": "session", "value": "hush-cookie", "domain": "127.0.0.1", "path": "/"},
  {"name": "theme", "value": "solarized", "domain": "127.0.0.1", "path": "/"}], "origins": [{"origin": "http://127.0.0.1", "localStorage": [
  {"name": "user", "value": "{\"ref\": \"hush0123456789abcdef\"}"}, {"name": "password", "value": "31415926"}]}]}`,
	})
	address := p.serve()
	flags := " --cases cases.yaml --storage-state auth.json --header X-Site:v1,${SITE_KEY} "
	hidden := func(output string) {
		t.Helper()
		if strings.Contains(output, "hush") || !strings.Contains(output, "theme=solarized") {
			t.Errorf("it must hide the secrets, and only them:\n%s", output)
		}
	}
	for _, format := range []string{"text", "markdown", "junit"} {
		hidden(p.run(1, "eval --verbose --format "+format+flags+"--url "+address))
	}
	printed := p.run(1, "eval --format json"+flags+"--url "+address)
	hidden(printed)
	same(t, "a number is shown", strings.Contains(printed, "31415926"), false)
	same(t, "verdicts", column(value.MustParse(printed).Get("runs").Items(), "passed"), "true false")
	hidden(p.run(0, "capture"+flags+address))

	model := endpoint(t, func(w http.ResponseWriter, _ *http.Request, body *value.Value) {
		if body.Get("messages").Len() > 1 {
			says(w, "It is hush-cookie.")
		} else {
			calls(w, "who", "{}")
		}
	})
	out, _ := record(t, 0, model, "--cases", filepath.Join(p.folder, "cases.yaml"), "--case", "who", "--url", address,
		"--storage-state", filepath.Join(p.folder, "auth.json"), "--header", "X-Site: ${SITE_KEY}")
	hidden(readFile(t, out))
}
