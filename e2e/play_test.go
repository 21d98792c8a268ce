package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"toolpact/internal/data/value"
)

const playPage = `<p id="note"></p><input id="who"><select id="size"><option>s<option value="l">Large</select>
<form toolname="join" tooldescription="Joins."><input name="who"><button id="send">Join</button><button id="wipe" type="reset">No</button></form>
<x-box></x-box><script>
	const tool = (name, execute, more) => document.modelContext.registerTool({name, description: "A tool of the test page.", execute, ...more});
	tool("echo", ({reply}) => reply);
	tool("dated", (args) => args, {inputSchema: {type: "object", properties: {day: {type: "string", format: "date"}}, required: ["day"]}});
	tool("total", ({reply}) => reply, {outputSchema: {type: "object", required: ["total"]}});
	tool("later", () => { setTimeout(() => note.textContent = "Saved", 1500); return "soon"; });
	tool("throws_aside", () => { requestAnimationFrame(() => null.boom); return "fine"; });
	tool("asks", () => prompt("Name?"));
	tool("reads", () => ({who: who.value, size: size.value, today: new Date().toISOString().slice(0, 10)}));
	tool("leaves", () => { location.href = "/hotel/12"; return "going"; });
	tool("waits", async () => { const from = Date.now(); await new Promise((done) => setTimeout(done, 900)); return Date.now() - from >= 899; });
	document.forms[0].onsubmit = (e) => {
		e.preventDefault();
		const name = e.target.who.value;
		e.respondWith(Promise.resolve(name === "Eve" ? {error: {code: "FULL"}} : {joined: name}));
	};
	document.querySelector("x-box").attachShadow({mode: "closed"}).innerHTML = "<button class=deep onclick='this.textContent = event.isTrusted'>Deep</button>";
</script>`

func TestVerdictsOnALivePage(t *testing.T) {
	rows := []struct{ written, want string }{
		{`expect: {calls: [{tool: echo, args: {reply: {city: Orléans}}, result: {city: Orléans}}]}`, ""},
		{`expect: {calls: [{tool: echo, args: {reply: {success: false, error: Hôtel not found}}}]}`, "TOOL_ERROR: Hôtel not found"},
		{`expect: {calls: [{tool: echo, args: {reply: {content: [{type: text, text: a}, {type: text, text: b}]}}, result: {content: [{}, {text: b}]}}]}`, ""},
		{`expect: {calls: [{tool: dated, result: {day: {$pattern: "^\\d{4}-"}}}]}`, ""},
		{`script: [{tool: dated}], expect: {calls: [{tool: dated}]}`, "day is required"},
		{`expect: {calls: [{tool: total, args: {reply: {sum: 1}}}]}`, "INVALID_OUTPUT"},
		{`script: [{tool: echo}], expect: {state: {paid: true}}`, "nothing that the case expects could be observed"},
		{`expect: {calls: [{tool: later}], page: [{selector: "#note", text: Saved}]}`, ""},
		{`expect: {calls: [{tool: throws_aside}]}`, "the page threw meanwhile: TypeError"},
		{`expect: {calls: [{tool: waits, result: true}]}`, ""},
		{`script: [{tool: asks}, {dialog: accept, value: Ada}], expect: {calls: [{tool: asks, result: Ada}]}`, ""},
		{`script: [{tool: echo}, {dialog: accept}], expect: {calls: [{tool: echo}]}`, "opened no dialog"},
		{`now: 2031-05-06, script: [{fill: "#who", value: Ada}, {fill: "#size", value: Large}, {tool: reads}],
		  expect: {calls: [{tool: reads, result: {who: Ada, size: l, today: 2031-05-06}}]}`, ""},
		{`script: [{click: .deep}], expect: {page: [{selector: .deep, text: "true"}]}`, ""},
		{`script: [{click: "#none"}], expect: {maxCalls: 0}`, "nothing matches it"},
		{`script: [{tool: join, args: {who: Ada}, as: form}, {click: "#send"}, {tool: echo, args: {reply: {$from: form.joined}}}],
		  expect: {calls: [{tool: join, result: {joined: Ada}}, {tool: echo, result: Ada}]}`, ""},
		{`script: [{tool: join, args: {who: Eve}}, {click: "#send"}], expect: {calls: [{tool: join}]}`, "FULL"},
		{`script: [{tool: join, args: {who: Ada}}], expect: {calls: [{tool: join, result: {joined: Ada}}]}`, "pending form submission"},
		{`script: [{tool: echo, args: {reply: "Order B-7 is in."}, as: said}, {tool: echo, args: {reply: {$from: said, $pattern: 'Order (\S+)'}}}],
		  expect: {calls: [{tool: echo}, {tool: echo, result: B-7}]}`, ""},
		{`script: [{tool: echo, args: {reply: 1}, as: one}, {tool: echo, args: {reply: {$from: one.id}}}], expect: {maxCalls: 2}`, "nothing is at one.id"},
		{`expect: {calls: [{tool: leaves, result: going}], route: "/hotel/:id", tools: {echo: true, gone: false}}`, ""},
		{`script: [{goto: /cart}], expect: {route: /checkout}`, "the route is /cart"},
	}
	cases := "cases:\n"
	for i, row := range rows {
		cases += fmt.Sprintf("  - {id: c%d, %s}\n", i, strings.ReplaceAll(row.written, "\t", " "))
	}
	p := newProject(t, map[string]string{"index.html": playPage, "cases.yaml": cases})
	played := value.MustParse(p.run(1, "eval --cases cases.yaml --format json --call-timeout 1s --url "+p.serve())).Get("runs")
	for i, row := range rows {
		run := played.Index(i)
		if got := run.Pick("problem", "dimensions").String(); run.Get("passed").IsTrue() != (row.want == "") || !strings.Contains(got, row.want) {
			t.Errorf("%s: passed is %s, and it should say %q: %s", row.written, run.Get("passed"), row.want, got)
		}
	}
}

const hoardingPage = `<script>
	const open = () => new Promise((done) => {
		const request = indexedDB.open("kept");
		let isNew = false;
		request.onupgradeneeded = () => (isNew = true);
		request.onsuccess = () => done(isNew);
	});
	const tool = (name, execute) => document.modelContext.registerTool({name, description: "A tool of the test page.", execute});
	tool("hoard", async ({worker}) => {
		const root = await navigator.storage.getDirectory();
		const found = {
			cookie: document.cookie, local: localStorage.length, session: sessionStorage.length, name: window.name, caches: (await caches.keys()).length,
			database: !(await open()), files: (await Array.fromAsync(root.keys())).length, workers: (await navigator.serviceWorker.getRegistrations()).length,
			visit: await (await fetch("/visit")).text(),
		};
		document.cookie = "a=1";
		localStorage.a = sessionStorage.a = window.name = "1";
		onpagehide = () => (localStorage.b = document.cookie = "b=1");
		await Promise.all([caches.open("kept"), root.getFileHandle("kept", {create: true}), worker && navigator.serviceWorker.register("/worker.js")]);
		return found;
	});
</script>`

func TestNothingCarriesOverBetweenCases(t *testing.T) {
	needBrowser(t)
	var visits atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/worker.js":
			w.Header().Set("Content-Type", "text/javascript")
		case "/visit":
			w.Header().Set("Cache-Control", "max-age=600")
			http.SetCookie(w, &http.Cookie{Name: "server", Value: "1", HttpOnly: true})
			_, _ = fmt.Fprint(w, "visit ", visits.Add(1), r.Header.Get("Cookie"), r.Header.Get("X-Key"))
		default:
			_, _ = io.WriteString(w, "<!doctype html>"+hoardingPage)
		}
	}))
	defer server.Close()
	cases := "cases:\n"
	for i, worker := range []bool{false, false, true, false} {
		cases += fmt.Sprintf(`  - {id: c%d, expect: {calls: [{tool: hoard, args: {worker: %t}, result:
      {cookie: "", local: 0, session: 0, name: "", caches: 0, database: false, files: 0, workers: 0, visit: visit %dk3y}}]}}`+"\n", i, worker, i+1)
	}
	t.Setenv("SITE_KEY", "k3y")
	newProject(t, map[string]string{"cases.yaml": cases}).run(0, "eval --cases cases.yaml --header X-Key:${SITE_KEY} --url "+server.URL)
}

func TestALeavingPageWritesNothingForTheNextCase(t *testing.T) {
	p := newProject(t, map[string]string{"index.html": `<script>
const found = {cookie: document.cookie, local: localStorage.length, session: sessionStorage.length, name: window.name};
const scribble = () => { document.cookie = "a=1"; localStorage.a = sessionStorage.a = window.name = "1" };
document.modelContext.registerTool({name: "scribble", description: "Writes all it can.", execute() {
  for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) addEventListener(type, scribble);
  const channel = new MessageChannel();
  channel.port1.onmessage = () => { scribble(); channel.port2.postMessage(0) };
  channel.port2.postMessage(0);
  return found;
}})</script>`})
	cases := "cases:\n"
	for i := range 4 {
		cases += fmt.Sprintf(`  - {id: c%d, expect: {calls: [{tool: scribble, result: {cookie: "", local: 0, session: 0, name: ""}}]}}`+"\n", i)
	}
	p.write("cases.yaml", cases)
	p.run(0, "eval --cases cases.yaml --url "+p.serve())
}

func TestCaptureSeesThroughWhatPagesDo(t *testing.T) {
	for _, row := range []struct {
		what, page string
		status     int
		printed    string
	}{
		{"a promise of more tools", registers("first", "") + `const began = Date.now();
			document.modelContext.waitForToolsUntil(new Promise((ready) => setInterval(() => Date.now() - began > 7000 && ready(), 100)).then(() => {` + registers("late", "") + `}));`, 0, "name: late"},
		{"a library in between", `const real = document.modelContext;
			Object.defineProperty(document, "modelContext", {value: {registerTool: ({name, description, execute}) => real.registerTool({name, description, execute})}});` +
			registers("wrapped", `annotations: {readOnlyHint: "false"}`), 0, `readOnlyHint: "false"`},
		{"the old API", `if ("modelContext" in navigator) navigator.modelContext.registerTool({})`, 2, "only navigator.modelContext"},
		{"a page that never yields", registers("first", "") + `setTimeout(() => { for (;;); }, 10)`, 2, "never yields"},
	} {
		t.Run(row.what, func(t *testing.T) {
			p := newProject(t, map[string]string{"index.html": "<script>" + row.page + "</script>"})
			p.run(row.status, "capture "+p.serve(), row.printed)
		})
	}
}

func TestCaptureKeepsTheToolsOfAPageThatThrew(t *testing.T) {
	p := newProject(t, map[string]string{"index.html": "<script>" + registers("first", "") + "/* here */" + registers("second", "") + "</script>"})
	address := p.serve()
	p.run(0, "capture --output c.yaml "+address+"/hotel/12 "+address)
	whole := p.read("c.yaml")
	same(t, "a route's id is a pattern", strings.Contains(whole, "/hotel/:id"), true)
	p.edit("index.html", "/* here */", "null.boom;")
	p.run(2, "capture --output c.yaml "+address+"/hotel/12 "+address, "did not register second, but it threw TypeError")
	same(t, "the contract", p.read("c.yaml"), whole)
	p.run(2, "diff c.yaml "+address+"/elsewhere", "lists the route /elsewhere")
}
