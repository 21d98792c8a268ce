package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"toolpact/internal/data/value"
)

func needBrowser(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not on PATH")
	}
}

// site serves files on loopback. In them, OTHER_SITE is the same server under another site's name.
func site(t *testing.T, files map[string]string) string {
	needBrowser(t)
	content := fstest.MapFS{}
	server := httptest.NewUnstartedServer(http.FileServerFS(content))
	otherSite := "http://" + strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	for name, text := range files {
		content[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "OTHER_SITE", otherSite))}
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

func registers(name, members string) string {
	return `document.modelContext.registerTool({name: "` + name + `", description: "Serves the test of ` + name + ` well.", execute: async () => "ok", ` + members + `});`
}

func TestCaptureFindsEveryKindOfTool(t *testing.T) {
	url := site(t, map[string]string{
		"shop.html": `<form toolname="join_list" tooldescription="Joins the mailing list."><label>Email <input name="email" required></label><button>Join</button></form>
			<iframe src="near.html"></iframe><iframe src="OTHER_SITE/far.html" allow="tools"></iframe><script>` +
			registers("everywhere", "") + registers("coerced", `annotations: {readOnlyHint: "false"}, input_schema: {type: "object"}`) + registers("bad name", "") +
			`setTimeout(() => {` + registers("late", "") + `}, 1200)</script>`,
		"near.html": "<script>" + registers("near_frame", "") + "</script>",
		"far.html":  "<script>" + registers("far_frame", "") + "</script>",
		"cart.html": "<script>" + registers("everywhere", "") + registers("cart_only", "") + "</script>",
	})
	tools := report(t, 0, "capture", url+"/shop.html", url+"/cart.html").Get("tools").Items()
	same(t, "tools", column(tools, "name"), "bad name cart_only coerced everywhere far_frame join_list late near_frame")
	same(t, "routes", tools[3].Get("routes").String(), `["/shop.html","/cart.html"]`)
	same(t, "a form's schema", tools[5].At("inputSchema", "required").String(), `["email"]`)

	var rules []string
	for _, f := range report(t, 1, "lint", url+"/shop.html").Get("findings").Items() {
		if f.Get("severity").Str() == "error" {
			rules = append(rules, f.Get("rule").Str())
		}
	}
	same(t, "errors", strings.Join(rules, " "), "name-illegal registration-refused hint-not-boolean member-misspelt")
}

func TestCaptureExplainsAPageThatIsNoUse(t *testing.T) {
	url := site(t, map[string]string{"broken.html": "<script>navigator.noSuchThing.registerTool({})</script>"})
	_, complaint := toolpact(t, 2, "capture", url+"/broken.html")
	same(t, complaint, strings.Contains(complaint, "registers no tool; it threw TypeError"), true)
	_, complaint = toolpact(t, 2, "capture", url+"/missing.html")
	same(t, complaint, strings.Contains(complaint, "answered 404"), true)
	_, complaint = toolpact(t, 2, "capture", url, "--browser", "no-such-browser")
	same(t, complaint, strings.Contains(complaint, "there is no browser at no-such-browser"), true)
}

const exportedPage = `<script type="module">
	import { tools, registerTools } from "./tools.js";
	await registerTools(Object.fromEntries(tools.map((t) => [t.name, async () => "ok"])));</script>`

func TestExportCaptureDiffChangesNothing(t *testing.T) {
	const awkward = `tools:
  - name: odd_text  # a comment that capture must keep
    description: "Ends a script: </script> ${x} \u2028 'quoted'"
    effect: odd
    inputSchema: {type: object, properties: {__proto__: {type: string}, when: {enum: ["2027-01-01", "yes", "1"]}}}
`
	for _, content := range []string{readFile(t, filepath.Join(repo, "contracts/ticket/v2.yaml")), awkward} {
		path := tempFile(t, "contract.yaml", content)
		module, _ := toolpact(t, 0, "export", path)
		url := site(t, map[string]string{"tools.js": module, "index.html": exportedPage})
		same(t, "changes", report(t, 0, "diff", path, url).Get("changes").String(), "[]")

		toolpact(t, 0, "capture", url, "--output", path)
		same(t, "changes after capturing over it", report(t, 0, "diff", tempFile(t, "old.yaml", content), path, "--fail-on", "review").Get("changes").String(), "[]")
		same(t, "comments are kept", strings.Contains(readFile(t, path), "# "), true)
	}
}

const counterPage = `<p id="count">0</p>
<form toolname="ask_us" tooldescription="Sends a question."><input name="question" toolparamdescription="What to ask."><button>Send</button></form>
<script>
	const tool = (name, execute) => document.modelContext.registerTool({name, description: "A tool of the test page.", execute});
	tool("add", async ({by}) => ({count: count.textContent = Number(count.textContent) + by}));
	tool("throws", async () => { throw new Error("no luck"); });
	tool("hangs", () => new Promise(() => {}));
	tool("confirms", async () => confirm("Sure?"));
	tool("garbles", async () => "half \ud83d");
	tool("unlocks", async () => { setTimeout(() => tool("unlocked", async () => ({content: [{type: "text", text: '{"ok":true}'}]})), 150); return "soon"; });
</script>`

func TestScriptsPlayOnALivePage(t *testing.T) {
	url := site(t, map[string]string{"index.html": counterPage})
	cases := tempFile(t, "cases.yaml", `cases:
  - {id: adds, setup: [{tool: add, args: {by: 1}}], expect: {calls: [{tool: add, args: {by: 2}, result: {count: 3}}], page: [{selector: "#count", text: "3"}]}}
  - {id: starts-fresh, expect: {calls: [{tool: add, args: {by: 2}}], page: [{selector: "#count", text: "3"}, {selector: dialog, count: 0}]}}
  - {id: waits-for-a-tool, expect: {calls: [{tool: unlocks}, {tool: unlocked, result: {ok: true}}]}}
  - {id: odd-answers, expect: {calls: [{tool: confirms, result: false}, {tool: garbles}, {tool: ask_us, args: {question: Why}, result: pending form submission}]}}
  - {id: fails, script: [{tool: throws}, {tool: hangs}], expect: {maxCalls: 2}}
`)
	played := report(t, 1, "eval", "--cases", cases, "--url", url, "--call-timeout", "2s").Get("runs").Items()
	same(t, "passed", column(played, "passed"), "true false true true false")
	same(t, "the page's failure", played[1].At("dimensions", "ui", "failures", "0", "message").Str(), `#count: text is "2", expected "3"`)
	same(t, "errors", column(played[4].Get("steps").Items(), "error", "code"), "TOOL_ERROR TIMEOUT")
	same(t, "message", played[4].At("steps", "0", "error", "message").Str(), "Error: no luck")
}

func TestRecordTakesResultsFromALivePage(t *testing.T) {
	url := site(t, map[string]string{"index.html": counterPage})
	cases := tempFile(t, "cases.yaml", `cases: [{id: adds, prompt: Add two., expect: {calls: [{tool: add}], page: [{selector: "#count", text: "2"}]}}]`)
	model := endpoint(t, func(w http.ResponseWriter, _ *http.Request, body *value.Value) {
		if body.Get("messages").Len() == 1 {
			calls(w, "add", `{"by":2}`)
		} else {
			says(w, body.At("messages", "2", "content").Str())
		}
	})
	out, _ := record(t, 0, model, "--cases", cases, "--url", url)
	same(t, "the page's answer", recordedRuns(t, out)[0].Get("reply").Str(), `{"count":2}`)
	toolpact(t, 0, "eval", "--cases", cases, "--runs", out)
}

func TestADomainEarnsALivePageNoPoints(t *testing.T) {
	url := site(t, map[string]string{"index.html": "<script>" + registers("increment", "") + "</script>"})
	cases := tempFile(t, "cases.yaml", `cases: [{id: adds, expect: {calls: [{effect: increment}], state: {proposals: {$length: 1}}, ui: {shown: 0}}}]`)
	marks := report(t, 0, "eval", "--contract", "contracts/counter/v1.yaml", "--cases", cases, "--url", url).At("runs", "0", "dimensions")
	same(t, "selection, state and ui", column([]*value.Value{marks.Get("selection"), marks.Get("state"), marks.Get("ui")}, "status"), "pass n/a n/a")
}
