package e2e

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// project is a folder to run toolpact in.
type project struct {
	t      *testing.T
	folder string
}

func newProject(t *testing.T, files map[string]string) project {
	p := project{t, t.TempDir()}
	for name, content := range files {
		p.write(name, content)
	}
	return p
}

func (p project) write(name, content string) {
	must(p.t, os.WriteFile(filepath.Join(p.folder, name), []byte(content), 0o666))
}

func (p project) read(name string) string { return readFile(p.t, filepath.Join(p.folder, name)) }

func (p project) edit(name, old, replacement string) {
	p.t.Helper()
	if !strings.Contains(p.read(name), old) {
		p.t.Fatalf("%s does not hold %q", name, old)
	}
	p.write(name, strings.ReplaceAll(p.read(name), old, replacement))
}

// run checks the exit status, and that each of some texts is printed.
func (p project) run(status int, args string, printed ...string) string {
	p.t.Helper()
	command := exec.Command("toolpact", strings.Fields(args)...)
	command.Dir = p.folder
	output, err := command.CombinedOutput()
	if statusOf(err) != status {
		p.t.Fatalf("toolpact %s: exit status %d, want %d\n%s", args, statusOf(err), status, output)
	}
	for _, text := range printed {
		if !strings.Contains(string(output), text) {
			p.t.Errorf("toolpact %s does not print %q:\n%s", args, text, output)
		}
	}
	return string(output)
}

// serve serves the project's index.html, as it is at each request, for every route.
func (p project) serve() string {
	needBrowser(p.t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/api/broken":
			w.WriteHeader(http.StatusInternalServerError)
		case strings.HasPrefix(r.URL.Path, "/api/"):
			_, _ = io.WriteString(w, "{}")
		default:
			page, _ := os.ReadFile(filepath.Join(p.folder, "index.html"))
			_, _ = io.WriteString(w, `<!doctype html><meta charset="utf-8"><body>`+string(page))
		}
	}))
	p.t.Cleanup(server.Close)
	return server.URL
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func isListening(port string) bool {
	connection, err := net.Dial("tcp", "127.0.0.1:"+port)
	return err == nil && connection.Close() == nil
}

func TestCheckBuildsStartsAndSignsInToAReactApp(t *testing.T) {
	needBrowser(t)
	source := needPackages(t, "react")
	port := freePort(t)
	p := newProject(t, map[string]string{
		"auth.json": `{"cookies": [{"name": "session", "value": "ada", "domain": "127.0.0.1", "path": "/", "expires": -1}], "origins": []}`,
		"toolpact.yaml": `suites:
  - id: notes
    contract: contract.yaml
    cases: [cases.yaml]
    site:
      url: http://127.0.0.1:` + port + `/
      start: npm run build && PORT=` + port + ` npm start
      reset: rm -f notes.json
      storageState: auth.json
      probe: false
`})
	for _, name := range []string{"package.json", "server.js", "app.jsx", "cases.yaml"} {
		p.write(name, readFile(t, filepath.Join(source, name)))
	}
	must(t, os.Symlink(filepath.Join(source, "node_modules"), filepath.Join(p.folder, "node_modules")))

	p.run(0, "capture --output contract.yaml")
	same(t, "the tool that comes later is captured", strings.Contains(p.read("contract.yaml"), "pin_note"), true)
	p.run(0, "check", "2 of 2 script runs passed", "no drift")
	same(t, "the site is left running", isListening(port), false)

	p.edit("app.jsx", "notes.length > 0", "notes.length > 1")
	p.run(1, "check --call-timeout 1s", "pin_note: the tool is gone", "pin_note is not offered now")
	p.run(0, "check --offline", "with the site left out")

	p.edit("auth.json", "ada", "eve")
	p.run(2, "check", "redirects to a sign-in page")
	p.edit("app.jsx", "return (", "return ((")
	p.run(2, "check", "start command failed", "app.jsx")
	same(t, "the site is left running", isListening(port), false)
}

const shopPage = `<button id="pay">Pay</button><script>
	const shop = window.shop = {count: 0, paid: false};
	const n = {type: "integer", minimum: 1, description: "How many."};
	const offer = (name, properties, execute, signal) => document.modelContext.registerTool({
		name, description: "Serves the test of " + name + " well.", inputSchema: {type: "object", properties, required: Object.keys(properties)}, execute}, {signal});
	let full;
	offer("add", {n}, ({n}) => {
		if (shop.paid) return {error: {code: "PAID"}};
		shop.count += n;
		full ??= offer("empty", {}, () => ({count: shop.count = 0}));
		return {count: shop.count};
	});
	if (location.pathname.startsWith("/item/")) offer("read_item", {}, () => location.pathname);
	pay.onclick = () => shop.paid = true;
</script>`

func newShop(t *testing.T) project {
	p := newProject(t, map[string]string{
		"index.html": shopPage,
		"domain.yaml": `state: {count: 0, paid: false}
conditions: {full: state.count > 0}
effects:
  add: {inputs: {n: integer}, steps: [{require: "!state.paid", code: PAID}, {add: {state.count: "${input.n}"}}], result: {count: "${state.count}"}}
  empty: {steps: [{set: {state.count: 0}}]}
  read_item: {}
  pay: {by: person, steps: [{set: {state.paid: true}}]}`,
		"contract.yaml": `toolpact: 1
domain: domain.yaml
tools:
  - name: add
    description: Serves the test of add well.
    inputSchema: {type: object, properties: {n: {type: integer, minimum: 1, description: How many.}}, required: [n]}
  - {name: empty, description: Serves the test of empty well., availableWhen: [full], inputSchema: {type: object, properties: {}, required: []}}
  - {name: read_item, description: Serves the test of read_item well., routes: ["/item/:id"], annotations: {readOnlyHint: true}, inputSchema: {type: object, properties: {}, required: []}}`,
		"cases.yaml": `cases:
  - id: buy
    prompt: Add two.
    script: [{effect: add, args: {n: 2}}, {person: pay}, {effect: add, args: {n: 1}, error: PAID}]
    expect: {calls: [{effect: add}], state: {paid: true}, route: /}`,
	})
	p.write("toolpact.yaml", `suites: [{id: shop, contract: contract.yaml, cases: [cases.yaml],
  site: {url: "`+p.serve()+`", state: window.shop, person: {pay: [{click: "#pay"}]}, callTimeout: 1s, probe: false}}]`)
	return p
}

func TestCheckHoldsASiteToItsContractCasesAndDomain(t *testing.T) {
	newShop(t).run(0, "check", "no drift, scripts 1/1", "nothing came to their route or state: read_item", "skipped, as it cannot be observed here: expect.route")
	for _, row := range [][4]string{ // the file, what is replaced, by what, and what is printed
		{"index.html", "shop.count += n", "shop.count += n + 1", "the result's count of add is 3 on the site, and 2 on the domain"},
		{"index.html", "shop.paid = true", "{ shop.paid = true; shop.count = 0 }", "after pay, the state's count is 0 on the site"},
		{"index.html", `if (shop.paid) return {error: {code: "PAID"}};`, "", "add succeeds on the site, and fails with PAID on the domain"},
		{"index.html", `full ??= offer("empty", {}, () => ({count: shop.count = 0}));`, "", "empty: the tool is gone"},
		{"index.html", "minimum: 1", "minimum: 1, maximum: 9", "now n must be at most 9"},
		{"index.html", `full ??= offer(`, `full ??= offer("bad name", {}, () => 1) && offer(`, "name-illegal"},
		{"index.html", `id="pay"`, `id="pay" hidden`, "#pay: it is hidden"},
		{"toolpact.yaml", "probe: false", "probe: false, routes: [/item/7]", "read_item: readOnlyHint"},
	} {
		t.Run(row[3], func(t *testing.T) {
			p := newShop(t)
			p.edit(row[0], row[1], row[2])
			status := 1
			if row[0] == "toolpact.yaml" {
				status = 0 // a hint that the page lacks takes no safeguard away
			}
			p.run(status, "check", row[3])
		})
	}
}

func TestASiteThatIsDownIsNoVerdict(t *testing.T) {
	p := newShop(t)
	p.run(2, "check --url http://127.0.0.1:"+freePort(t), "did not load")
	p.edit("toolpact.yaml", `person: {pay: [{click: "#pay"}]}, `, "")
	p.run(2, "check", "site.person")
}

func TestAnInterruptStopsAllThatWasStarted(t *testing.T) {
	needBrowser(t)
	p := newProject(t, map[string]string{"index.html": "<script>" + registers("hangs", "execute: () => new Promise(() => {})") + "</script>"})
	scratch, err := os.MkdirTemp("", "") // the test's own is too long for Chromium's socket
	must(t, err)
	defer func() { _ = os.RemoveAll(scratch) }()
	p.write("cases.yaml", "cases: [{id: waits, expect: {calls: [{tool: hangs}]}}]")
	p.write("toolpact.yaml", `suites: [{id: s, contract: none.yaml, site: {url: "`+p.serve()+`", reset: touch started}}]`)
	address := strings.Split(p.read("toolpact.yaml"), `"`)[1]
	command := exec.Command("toolpact", "eval", "--cases", "cases.yaml", "--url", address)
	command.Dir, command.Env = p.folder, append(os.Environ(), "TMPDIR="+scratch)
	must(t, command.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(p.folder, "started")); err == nil {
			break
		}
	}
	same(t, "the reset ran", p.read("started"), "")
	must(t, command.Process.Signal(os.Interrupt))
	same(t, "exit status", statusOf(command.Wait()), 2)
	left, _ := os.ReadDir(scratch)
	same(t, "files left behind", len(left), 0)
}
