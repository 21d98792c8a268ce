package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"toolpact/internal/data/value"
)

// ferryPage has random ids, a clock, a token, a default, a filter, a fare that only large parties change, and a tool that comes later.
var ferryPage = strings.TrimPrefix(examplePrelude, `<!doctype html><meta charset="utf-8"><body>`) + `
localStorage.token ??= "k3y-0f-th3-s3ss10n";
const boats = [{id: "b-10", pier: "north", fare: 4}, {id: "b-20", pier: "south", fare: 6}];
let tickets = [], dropCancel;
const fare = ({boat, seats}) => boats.find(({id}) => id === boat).fare * seats * (seats > 5 ? 0.5 : 1);
const tomorrow = () => new Date(Date.now() + 864e5).toISOString().slice(0, 10);
function draw() {
  show(tickets.length + " tickets");
  if (tickets.length > 0) dropCancel ??= tool("cancel_ticket", {ticket_id: text}, ({ticket_id}) => {
    if (!tickets.some(({id}) => id === ticket_id)) return {error: "No ticket has that id."};
    tickets = tickets.filter(({id}) => id !== ticket_id);
    return show(tickets.length + " tickets");
  });
}
tool("list_boats", {pier: {type: "string", enum: ["north", "south"]}}, ({pier}) => boats.filter((boat) => !pier || boat.pier === pier), {readOnly: true, optional: ["pier"]});
tool("list_tickets", {}, () => ({tickets, owed: tickets.reduce((sum, ticket) => sum + fare(ticket), 0), at: new Date().toISOString()}), {readOnly: true});
tool("book_seats", {boat_id: text, seats: count}, ({boat_id, seats = 1}) => {
  if (!boats.some(({id}) => id === boat_id)) return {error: {code: "NO_BOAT", message: "No boat has that id."}};
  tickets.push({id: crypto.randomUUID(), boat: boat_id, seats, day: tomorrow()});
  draw();
  return "Booked " + tickets.at(-1).id + ", see " + location.origin + "/tickets";
}, {optional: ["seats"]});
draw();
</script>`

// gated is a project that init has written for a page.
func gated(t *testing.T, page string) project {
	p := newProject(t, map[string]string{"index.html": page})
	p.run(0, "init --from "+p.serve(), "wrote site.snapshot.yaml")
	return p
}

func (p project) withoutProbe() project {
	p.edit("toolpact.yaml", "    site:\n", "    site:\n      probe: false\n")
	return p
}

// copied is the project in a folder of its own, with its page on another port.
func (p project) copied(t *testing.T) project {
	other := project{t, t.TempDir()}
	must(t, os.CopyFS(other.folder, os.DirFS(p.folder)))
	other.write("toolpact.yaml", regexp.MustCompile(`http://[\d.:]+`).ReplaceAllString(p.read("toolpact.yaml"), other.serve()))
	return other
}

func (p project) commit() {
	git := exec.Command("sh", "-c", "git init -q && git add . && git commit -qm state")
	git.Dir, git.Env = p.folder, append(os.Environ(), gitEnv...)
	must(p.t, git.Run())
}

func TestInitWritesAGateThatHoldsThePage(t *testing.T) {
	t.Parallel()
	first := gated(t, ferryPage)
	first.run(0, "check", "4 of 4 tools", "it does as in its snapshot")
	written := first.read("site.snapshot.yaml") + first.read("contracts/site/v1.yaml")
	first.run(0, "capture --output contracts/site/v1.yaml", "is up to date")
	first.run(0, "check --update", "site.snapshot.yaml is up to date", "v1.yaml is up to date")
	same(t, "the files after an update", first.read("site.snapshot.yaml")+first.read("contracts/site/v1.yaml"), written)
	first.run(2, "check --offline --output site.snapshot.yaml", "is an input too")

	for name, change := range map[string]struct {
		old, new string
		status   int
		printed  string
	}{
		"a sum":             {"seats > 5", "seats > 9", 1, "list_tickets: owed was"},
		"a filter":          {"boat.pier === pier", "true", 1, "list_boats: the result had 1 item and has 2"},
		"a default":         {"seats = 1", "seats = 2", 1, "tickets[0].seats was 1, and is now 2"},
		"a date":            {"864e5", "0", 1, "tickets[0].day was"},
		"a side effect":     {"  draw();\n  return", "  boats[1].fare++; draw();\n  return", 1, "fare was 6, and is now 7"},
		"a field":           {"{tickets, owed", "{tickets, owes", 1, "owed is gone"},
		"a guard":           {"if (!tickets.some", "if (!tickets && !tickets.some", 1, `it was refused with "No ticket has that id.", and now gives`},
		"the record":        {"id !== ticket_id", "id !== tickets.at(-1).id", 1, "list_tickets: tickets[0]"},
		"a refusal":         {"NO_BOAT", "NOT_FOUND", 1, "the refusal was"},
		"a call":            {"if (!boats.some", "if (seats > 8 || !boats.some", 1, "it succeeded, and is now refused"},
		"an id":             {`"Booked " + tickets.at(-1).id`, `"Booked"`, 1, "book_seats: the result was"},
		"a route":           {"  draw();\n  return", "  history.pushState(null, '', '/done'); draw();\n  return", 1, "the route was /, and is now /done"},
		"a tool that lags":  {"tickets.length > 0)", "tickets.length > 1)", 1, "cancel_ticket is no longer on offer"},
		"a tool too early":  {"tickets.length > 0)", "true)", 1, "cancel_ticket is now on offer"},
		"live data":         {"fare: 4}", "get fare() { return Math.random() }}", 1, `list {tool: "list_boats", path: "*.fare"} under site.changing`},
		"new fields, order": {`{id: "b-10", pier: "north",`, `{pier: "north", deck: 2, id: "b-10",`, 0, "PASS"},
		"wording, timing":   {`show(tickets.length + " tickets");` + "\n  if", `setTimeout(show, 300, "Tickets: " + tickets.length);` + "\n  if", 0, "PASS"},
		"a new tool":        {"\ndraw();\n", "\ndraw(); tool('get_tide', {}, () => 'Noon.', {readOnly: true});\n", 0, "PASS"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := first.copied(t).withoutProbe()
			p.edit("index.html", change.old, change.new)
			p.run(change.status, "check", change.printed)
		})
	}

	t.Run("what may not be called is not, and does not pass", func(t *testing.T) {
		t.Parallel()
		p := first.copied(t).withoutProbe()
		p.edit("toolpact.yaml", "probe: false", "probe: false\n      calls: read")
		p.run(1, "check", "the step was not taken, as site.calls for this address is read")
	})

	t.Run("a change is accepted by an update, and listed for review", func(t *testing.T) {
		t.Parallel()
		p := first.copied(t)
		p.commit()
		p.edit("index.html", "seats > 5", "seats > 9")
		p.edit("index.html", `tool("list_boats"`, "tool('get_tide', {}, () => 'Noon.', {readOnly: true});\n"+`tool("list_boats"`)
		p.run(0, "check --update --against HEAD", "review: list_tickets: in the snapshot, owed was")
		same(t, "the new tool is in the contract", strings.Contains(p.read("contracts/site/v1.yaml"), "get_tide"), true)
		same(t, "the new tool is in the snapshot", strings.Contains(p.read("site.snapshot.yaml"), "covers: get_tide"), true)
	})

	t.Run("a snapshot that holds less is a weaker suite", func(t *testing.T) {
		t.Parallel()
		p := first.copied(t)
		p.commit()
		snapshot, settings := p.read("site.snapshot.yaml"), p.read("toolpact.yaml")
		for _, lowering := range [][4]string{
			{"site.snapshot.yaml", "pier: south}", "pier: north}", `no longer holds pier as "south"`},
			{"site.snapshot.yaml", "owed: 4,", "owed: <number>,", `owed was 4, and is now "<number>"`},
			{"site.snapshot.yaml", "owed: 4,", "", "owed is gone"},
			{"site.snapshot.yaml", "refused: No ticket has that id.", "result: done", "and now gives"},
			{"site.snapshot.yaml", "book_seats, cancel_ticket,", "book_seats,", "cancel_ticket is no longer on offer"},
			{"site.snapshot.yaml", snapshot[strings.LastIndex(snapshot, "  - covers:"):], "", "list_tickets: in the snapshot, its scenarios have lost"},
			{"site.snapshot.yaml", "pages:", "findings: [{rule: call-hangs, tool: book_seats}]\npages:", "lets a finding stand: call-hangs"},
			{"site.snapshot.yaml", "pages:", "shapesOnly: true\npages:", "only the shapes"},
			{"toolpact.yaml", "    snapshot: site.snapshot.yaml\n", "", "no longer held to a snapshot"},
			{"toolpact.yaml", "    site:\n", "    site:\n      changing: [{tool: list_tickets, path: owed}]\n", "no longer holds owed of list_tickets"},
		} {
			p.edit(lowering[0], lowering[1], lowering[2])
			p.run(1, "check --offline --against HEAD", lowering[3], "weakening a safeguard")
			p.write("site.snapshot.yaml", snapshot)
			p.write("toolpact.yaml", settings)
		}
		p.edit("toolpact.yaml", "127.0.0.1", "localhost")
		p.run(0, "check --offline --against HEAD", "1 change: 1 to review", "url changed")
	})
}

const lockPage = `<input id="word" type="password"><button onclick="isOpen = word.value === 'hunter2-sesame'">Open</button><script>
let isOpen = false;
localStorage.token = "k3y-0f-th3-s3ss10n";
document.modelContext.registerTool({name: "get_safe", description: "Says what is in the safe, once it is open.", annotations: {readOnlyHint: true},
  execute: () => ({gold: isOpen ? 7 : 0, echo: "by " + word.value, link: "/x?k=" + localStorage.token, apiKey: "f1xed-api-key", tip: "Mind the gap."})});
</script>`

func TestTheSnapshotHoldsAScriptAndNoSecret(t *testing.T) {
	t.Parallel()
	p := gated(t, lockPage)
	same(t, "the finding stands", strings.Contains(p.read("site.snapshot.yaml"), "rule: secret-in-result"), true)
	p.run(0, "check", "1 in the baseline")
	p.write("cases.yaml", `cases: [{id: open, script: [{fill: "#word", value: hunter2-sesame}, {click: button}, {tool: get_safe}]}]`)
	p.write("toolpact.yaml", p.read("toolpact.yaml")+"    cases: [cases.yaml]\n")
	p.run(1, "check", "the snapshot does not have its script")
	p.run(0, "check --update")
	for _, secret := range []string{"hunter2", "s3ss10n", "f1xed"} {
		same(t, "the snapshot holds "+secret, strings.Contains(p.read("site.snapshot.yaml"), secret), false)
	}
	p.withoutProbe()
	p.edit("index.html", "? 7", "? 8")
	same(t, "the report holds the password", strings.Contains(p.run(1, "check", "gold was 7, and is now 8"), "hunter2"), false)

	p.edit("toolpact.yaml", "probe: false", "probe: false\n      changing: [{tool: get_safe, path: gold}]")
	p.run(0, "check")
	p.run(0, "check --update")
	p.edit("index.html", "the gap", "the step")
	p.run(1, "check", "tip was")
	p.edit("index.html", "the step", "the gap")
	p.edit("toolpact.yaml", "changing: [{tool: get_safe, path: gold}]", "")
	p.run(1, "check", `gold was "<changing>"`)
}

func TestTheSnapshotFillsACartFromTwoPages(t *testing.T) {
	t.Parallel()
	p := gated(t, strings.TrimPrefix(examplePrelude, `<!doctype html><meta charset="utf-8"><body>`)+`
const cart = JSON.parse(sessionStorage.cart ?? "[]"), here = location.pathname.split("/")[2];
show(cart);
document.body.insertAdjacentHTML("beforeend", '<a href="/item/11">Mug</a> <a href="/item/12">Tea</a>');
if (here) tool("add_this", {}, () => { sessionStorage.cart = JSON.stringify([...cart, here]); setTimeout(() => location.href = "/cart"); return "Added." });
if (location.pathname === "/cart") tool("get_cart", {}, () => ({cart}), {readOnly: true});
</script>`).withoutProbe()
	page := p.read("index.html")
	for _, mistake := range []string{"[here]", `[...cart, "11"]`} {
		p.write("index.html", strings.Replace(page, "[...cart, here]", mistake, 1))
		p.run(1, "check", "get_cart: cart")
	}
	p.write("index.html", strings.Replace(page, "execute(args),", `({error: "Sign in."}),`, 1))
	p.run(2, "check --update", "no call succeeds any more, so nothing was written")
}

func TestANewWarningFailsAndPointsAtTheSource(t *testing.T) {
	t.Parallel()
	const page = `<script>
document.modelContext.registerTool({name: "get_tide",
  description: "Tells the time of the next high tide.", annotations: {readOnlyHint: "true"},
  execute: () => ({at: "noon"})});
</script>`
	p := gated(t, page)
	p.write("README.md", "get_tide: Tells the time of the next high tide.")
	p.commit()
	p.run(0, "check")
	p.edit("index.html", `"noon"`, `"noon", height: NaN + " m"`)
	p.run(1, "check --output report.md --also github", "::warning file=index.html,line=3,col=17,title=text-garbled")
	p.run(0, "check --update", "now lets text-garbled stand on get_tide")
	p.edit("index.html", `"noon"`, `"one"`)
	p.run(1, "check --format github", "::error file=index.html,line=3,col=17,title=snapshot-value")
	p.write("copy.js", page)
	p.commit()
	p.run(1, "check --format github", "::error file=site.snapshot.yaml")
}

// backend serves a page whose tools ask it for the day, and keep notes on it.
func backend(t *testing.T, script string, lateBy *atomic.Int32) string {
	needBrowser(t)
	var guard sync.Mutex
	var notes []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		guard.Lock()
		defer guard.Unlock()
		now := time.Now().UTC()
		switch r.Method + r.URL.Path {
		case "GET/due":
			_, _ = fmt.Fprintf(w, `{"due": "%s", "at": "%s"}`, now.AddDate(0, 0, 3+int(lateBy.Load())).Format(time.DateOnly), now.Format("2006-01-02 15:04"))
		case "GET/book":
			_, _ = fmt.Fprintf(w, `{"ok": %t, "day": %q}`, r.URL.RawQuery >= now.Format(time.DateOnly), r.URL.RawQuery)
		case "POST/notes":
			note, _ := io.ReadAll(r.Body)
			notes = append(notes, string(note))
		case "DELETE/notes":
			notes = nil
		case "GET/notes":
			_, _ = fmt.Fprintf(w, `{"count": %d}`, len(notes))
		default:
			_, _ = io.WriteString(w, examplePrelude+"const ask = (path) => fetch(path).then((reply) => reply.json());\n"+script+"\n</script>")
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestASnapshotOfAServersDatesHoldsOnALaterDay(t *testing.T) {
	t.Parallel()
	var lateBy atomic.Int32
	p := newProject(t, nil)
	p.run(0, "init --from "+backend(t, `tool("get_due", {}, () => ask("/due"), {readOnly: true});
tool("get_slot", {day: {type: "string", format: "date"}}, ({day}) => ask("/book?" + day), {readOnly: true})`, &lateBy))
	same(t, "the server's time is held", strings.Contains(p.read("site.snapshot.yaml"), "at: <string>"), true)
	p.write("site.snapshot.yaml", regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllStringFunc(p.read("site.snapshot.yaml"), func(written string) string {
		day, _ := time.Parse(time.DateOnly, written)
		return day.AddDate(0, 0, -45).Format(time.DateOnly)
	}))
	p.run(0, "check")
	p.run(0, "check --update", "site.snapshot.yaml is up to date")
	lateBy.Store(1)
	p.run(1, "check", "get_due: due was")
	p.run(0, "check --update", "wrote site.snapshot.yaml")
}

func TestWhereWritesOutliveAStartOnlyShapesAreHeldUntilThereIsAReset(t *testing.T) {
	t.Parallel()
	address := backend(t, `tool("count_notes", {}, () => ask("/notes"), {readOnly: true});
tool("add_note", {}, () => fetch("/notes", {method: "POST"}).then(() => show(Math.random()) && {added: true}))`, nil)
	p := newProject(t, nil)
	p.run(0, "init --from "+address, "holds only outcomes and the shapes")
	same(t, "the count is held by its type", strings.Contains(p.read("site.snapshot.yaml"), "count: <number>"), true)
	p.run(0, "check", "Give the site a reset command")
	p.write("reset.js", `fetch("`+address+`/notes", {method: "DELETE"})`)
	p.edit("toolpact.yaml", "    site:\n", "    site:\n      reset: node reset.js\n")
	p.run(0, "check --update")
	same(t, "the count after a write is held", strings.Contains(p.read("site.snapshot.yaml"), "count: 1"), true)
}

func TestTheWorkbenchAnswersFromTheSite(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"index.html": lockPage,
		"cases.yaml": `cases: [{id: look, prompt: Look., expect: {calls: [{tool: get_safe, result: {gold: 0}}], page: [{selector: button}]}}]`,
	})
	p.write("toolpact.yaml", `suites: [{id: safe, contract: contract.yaml, cases: [cases.yaml], site: {url: "`+p.serve()+`", probe: false}}]`)
	p.run(0, "check --update", "wrote contract.yaml")
	url, token, stop := workbench(t, "--config", filepath.Join(p.folder, "toolpact.yaml"), "--case", "look", "--out", filepath.Join(p.folder, "runs.jsonl"))
	page := open(t, url+"#"+token)
	page.awaitTools("get_safe")
	result, _ := page.Call("get_safe", value.EmptyObject)
	same(t, "the site's answer", result.Get("tip").Str(), "Mind the gap.")
	page.click("#finish")
	page.awaitTools("")
	stop()
	p.run(0, "eval --runs runs.jsonl", "1 of 1 agent run passed")
}
