package e2e

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"testing"
	"time"
)

const changingPage = `<script>
const tool = (name, execute, more, options) => document.modelContext.registerTool({name, description: "Serves the test of " + name + " well.", execute, ...more}, options);
let mounted;
function offer(ways, required, exposedTo) {
  mounted?.abort();
  mounted = new AbortController();
  tool("ship", () => 1, {inputSchema: {type: "object", properties: {by: {type: "string", enum: ways}}, required}}, {signal: mounted.signal, exposedTo});
}
offer(["air", "sea"], []);
tool("add", () => { offer(["air", "sea"], []); return 1 });
</script>`

// serveFiles serves each of the project's files at its own path.
func (p project) serveFiles() string {
	needBrowser(p.t)
	server := httptest.NewServer(http.FileServer(http.Dir(p.folder)))
	p.t.Cleanup(server.Close)
	return server.URL
}

func TestDriftSeesLaterDeclarationsAndLostRoutes(t *testing.T) {
	for _, row := range []struct {
		file, old, replacement string
		status                 int
		printed                string
	}{
		{"index.html", `{ offer(["air", "sea"], [])`, `{ offer(["air", "sea"], ["by"])`, 1, "when it is registered again"},
		{"index.html", `{ offer(["air", "sea"], [])`, `{ offer(["air", "sea"], [], ["https://example.com"])`, 1, "example.com"},
		{"index.html", `{ offer(["air", "sea"], [])`, `{ offer(["air"], [])`, 0, "no drift"},
		{"index.html", "offer([\"air\", \"sea\"], []);\n", "offer([\"air\"], []); window.offer = ((was) => () => was([\"road\"], []))(offer);\n", 1, "sea"},
		{"authors.html", "<script>", `<script>location.replace("/")</script><script type="off">`, 1, "list_authors: the tool is gone"},
		{"authors.html", "<script>", `<script>location.replace("/enter.html")</script><script type="off">`, 2, "redirects to a sign-in page"},
	} {
		t.Run(row.printed, func(t *testing.T) {
			p := newProject(t, map[string]string{
				"index.html": changingPage, "authors.html": "<script>" + registers("list_authors", "") + "</script>", "enter.html": "<input type=password>",
				"cases.yaml": "cases: [{id: add, expect: {calls: [{tool: add}]}}]",
			})
			p.write("toolpact.yaml", `suites: [{id: s, contract: contract.yaml, cases: [cases.yaml], site: {url: "`+p.serveFiles()+`", routes: [/authors.html], probe: false}}]`)
			p.run(0, "capture --output contract.yaml")
			p.edit(row.file, row.old, row.replacement)
			p.run(row.status, "check", row.printed)
		})
	}
}

func TestStepsThatGoAstrayFail(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer other.Close()
	p := newProject(t, map[string]string{
		"private.html": `<script>location.replace("/login.html")</script>`, "login.html": "Who are you?",
		"index.html": `<form toolname="send" tooldescription="Sends." toolautosubmit action="/absent"><button>Send</button></form>
<input id="short" maxlength="2"><input id="amount" type="number"><select id="size"><option>s<option disabled>l</select><script>
const tool = (name, execute) => document.modelContext.registerTool({name, description: "A tool of the test page.", execute});
tool("leave", () => { location.href = "` + other.URL + `/"; return 1 });
tool("crash", () => { queueMicrotask(() => null.x); return 1 });
null.x;
</script>`,
	})
	address := p.serveFiles()
	for written, printed := range map[string]string{
		`expect: {calls: [{tool: send}]}`:                               "the server answered 404",
		`expect: {calls: [{tool: crash}]}`:                              "the page threw meanwhile",
		`expect: {calls: [{tool: leave}], route: /}`:                    other.URL,
		`script: [{goto: /private.html}], expect: {maxCalls: 0}`:        "redirects to a sign-in page",
		`script: [{fill: "#short", value: abc}], expect: {maxCalls: 0}`: "at most 2 characters",
		`script: [{fill: "#amount", value: a}], expect: {maxCalls: 0}`:  "type number does not take that",
		`script: [{fill: "#size", value: l}], expect: {maxCalls: 0}`:    "that option is disabled",
	} {
		p.write("cases.yaml", "cases: [{id: c, "+written+"}]")
		p.run(1, "eval --cases cases.yaml --call-timeout 1s --url "+address, printed)
	}
}

func TestStartIsStoppedWithWhatItDetached(t *testing.T) {
	needBrowser(t)
	node, err := exec.LookPath("node")
	must(t, err)
	port := freePort(t)
	host := "127.0.0.1:" + port
	p := newProject(t, map[string]string{
		"dev.js": `require("child_process").spawn(process.execPath, ["serve.js"], {detached: true})`,
		"serve.js": `require("http").createServer((_, reply) => reply.setHeader("Content-Type", "text/html").end('<script>` + registers("first", "") + `</script>'))` +
			`.listen(` + port + `, "127.0.0.1")`,
		"toolpact.yaml": `suites: [{id: s, contract: contract.yaml, site: {url: "http://` + host + `/", start: "` + node + ` dev.js"}}]`,
	})
	p.run(0, "capture --output contract.yaml")
	_, err = net.DialTimeout("tcp", host, time.Second)
	same(t, "the server has gone", err != nil, true)
}
