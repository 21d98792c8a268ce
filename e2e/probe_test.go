package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"toolpact/internal/analysis/probe"
	"toolpact/internal/data/value"
)

// examplePrelude defines what the checks' examples are written in.
const examplePrelude = `<!doctype html><meta charset="utf-8"><body><output></output><script>
const text = {type: "string"}, count = {type: "integer", minimum: 1, maximum: 9}, flag = {type: "boolean"};
const show = (shown) => document.querySelector("output").textContent = "Now: " + shown;
const fits = (schema, given) => schema === count ? Number.isInteger(given) && given >= 1 && given <= 9 : typeof given === schema.type;
function tool(name, properties, execute, {optional = [], readOnly = false, outputSchema, unchecked} = {}) {
  const required = Object.keys(properties).filter((key) => !optional.includes(key));
  const wrongIn = (args) => Object.keys(properties).find((key) => key in args ? !fits(properties[key], args[key]) : required.includes(key));
  const mounted = new AbortController();
  document.modelContext.registerTool({
    name, description: "Serves the example of " + name + ".", inputSchema: {type: "object", properties, required}, outputSchema,
    annotations: {readOnlyHint: readOnly},
    execute: (args) => !unchecked && wrongIn(args) ? {error: "Give another " + wrongIn(args) + "."} : execute(args),
  }, {signal: mounted.signal})?.catch(() => {});
  return () => mounted.abort();
}
function form(name, onsubmit) {
  document.body.insertAdjacentHTML("beforeend",
    '<form toolname="' + name + '" tooldescription="Serves the example." toolautosubmit><input name="who" required><button>Go</button></form>');
  document.forms[0].onsubmit = (event) => { event.preventDefault(); onsubmit(event) };
}
`

// exampleSite serves a script after the prelude, and lists the requests that were not for the page.
func exampleSite(t *testing.T, script string) (address string, requests func() string) {
	needBrowser(t)
	var guard sync.Mutex
	var seen strings.Builder
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			_, _ = io.WriteString(w, examplePrelude+script+"\n</script>")
			return
		}
		guard.Lock()
		defer guard.Unlock()
		fmt.Fprintln(&seen, r.Method, r.URL.Path)
		if r.URL.Path == "/api/broken" {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, func() string {
		guard.Lock()
		defer guard.Unlock()
		return seen.String()
	}
}

func probed(t *testing.T, address string, flags ...string) *value.Value {
	return report(t, 0, append([]string{"probe", address, "--fail-on", "never"}, flags...)...)
}

func TestEachCheckFindsItsExampleAndNotItsTwin(t *testing.T) {
	for _, check := range probe.Checks {
		t.Run(check.ID, func(t *testing.T) {
			t.Parallel()
			faulty, _ := exampleSite(t, check.Bad)
			same(t, "the findings on the faulty page", column(probed(t, faulty).Get("findings").Items(), "rule"), check.ID)
			sound, _ := exampleSite(t, check.Good)
			same(t, "the findings on the sound page", column(probed(t, sound).Get("findings").Items(), "message"), "")
		})
	}
}

const toolsThatTell = `const tells = (name, annotations) => document.modelContext.registerTool({name, description: "Tells the server.", annotations,
  execute: async () => { await fetch("/" + name); return show(name) }});
tells("look", {readOnlyHint: true}); tells("jot", {}); tells("pay", {consequentialHint: true}); tells("raze", {destructiveHint: true});`

func TestProbeCallsOnlyWhatItMay(t *testing.T) {
	for flags, want := range map[string]string{"--calls read": "look", "": "look jot", "--calls all": "look jot pay raze"} {
		address, requests := exampleSite(t, toolsThatTell)
		result := probed(t, address, strings.Fields(flags)...)
		for _, tool := range result.Get("tools").Items() {
			name := tool.Get("name").Str()
			same(t, flags+" calls "+name, strings.Contains(requests(), "/"+name), strings.Contains(want, name))
			same(t, flags+" says why not "+name, strings.Contains(tool.Get("untested").Str(), "not called"), !strings.Contains(want, name))
		}
		same(t, "the tools", result.Get("tools").Len(), 4)
	}
}

func TestProbeWritesToNoOtherHostAndFollowsNoHarmfulLink(t *testing.T) {
	other, otherRequests := exampleSite(t, "")
	address, requests := exampleSite(t, `document.body.insertAdjacentHTML("beforeend",
  '<a href="/about">About</a> <a href="/logout">Bye</a> <a href="/x/7">Delete this</a> <a href="/x/8">Abmelden</a> <a href="`+other+`/away">Away</a>');
tool("send", {}, () => fetch("`+other+`/inbox", {method: "POST", mode: "no-cors"}).then(() => show("sent")))`)
	result := probed(t, address)
	same(t, "what the other host got", otherRequests(), "")
	same(t, "the call counts as reached", result.At("tools", "0", "succeeded").Int(), 0)
	same(t, "the block is told", strings.Contains(result.Get("caveats").String(), "site.hosts"), true)
	same(t, "the findings", result.Get("findings").Len(), 0)
	for path, want := range map[string]bool{"/about": true, "/logout": false, "/x/7": false, "/x/8": false} {
		same(t, "following "+path, strings.Contains(requests(), path), want)
	}
}

func TestWhatOnlyAPersonCanAllowIsUntestedAndNoCrash(t *testing.T) {
	address, _ := exampleSite(t, `tool("copy", {}, () => navigator.clipboard.writeText("a link").then(() => show("copied")))`)
	result := probed(t, address)
	same(t, "the findings", column(result.Get("findings").Items(), "message"), "")
	same(t, "why it is untested", strings.Contains(column(result.Get("tools").Items(), "untested"), "NotAllowedError"), true)
}

func TestProbeFindsATermThatASearchHasRecordsFor(t *testing.T) {
	address, _ := exampleSite(t, `const teas = {"TEA-OOL": "Oolong", "TEA-ROO": "Rooibos"};
tool("search_teas", {query: text}, ({query}) => Object.keys(teas).filter((sku) => query && teas[sku].includes(query)).map((sku) => ({sku})), {readOnly: true});
tool("get_totals", {}, () => ({net_cents: 0, basket_cents: 0}), {readOnly: true});
tool("add_to_basket", {sku: text}, ({sku}) => teas[sku] ? show(sku) : {error: "Unknown sku " + sku + ". Use search_teas."});
show("a menu, a menu"); document.body.append("Oolong")`)
	result := probed(t, address)
	same(t, "the untested tools", strings.Contains(result.Get("tools").String(), "untested"), false)
	same(t, "the findings", column(result.Get("findings").Items(), "message"), "")
}

const listOfPiers = `const piers = Array.from({length: 7}, (_, i) => ({id: "pier-" + i, depth: 2 + i}));
tool("list_piers", {}, () => piers, {readOnly: true});
`

func TestProbeJudgesPagesAtTheEdgesOfItsChecks(t *testing.T) {
	for name, page := range map[string]struct{ script, rules string }{
		"a form that answers the same for each number": {`form("halve", (event) => event.respondWith(Promise.resolve(show(1.5))));
Object.assign(document.forms[0].who, {type: "number", min: 10, max: 90})`, "param-ignored"},
		"a ceiling that never filters": {listOfPiers + `tool("find_piers", {max_depth: count}, ({max_depth}) => piers, {readOnly: true})`, "param-ignored"},
		"a number that is repeated and not kept": {`let boats = []; tool("list_boats", {}, () => boats, {readOnly: true});
tool("add_boat", {seats: count}, ({seats}) => { show(boats.push({seats: 1})); return "It has " + seats })`, "param-ignored"},
		"one odd record":       {listOfPiers + `tool("get_keeper", {id: text}, ({id}) => id === "pier-6" ? null.name : {keeper: id}, {readOnly: true})`, "call-crashes"},
		"a query as a pattern": {`tool("search", {query: text}, ({query}) => ({hit: new RegExp(query).test("a"), query}), {readOnly: true})`, "call-crashes"},
		"two who get the one berth": {`let holder; tool("get_berth", {}, () => ({holder}), {readOnly: true});
tool("book_berth", {name: text}, async ({name}) => { if (holder) return {error: "Taken."}; await fetch("/api/wait"); return show(holder = name) })`, "calls-race"},
		"markup that another tool shows": {`let sign = ""; tool("set_sign", {words: text}, ({words}) => show(sign = words));
tool("preview", {}, () => { document.querySelector("output").innerHTML = sign; return "Shown." })`, "argument-is-markup"},
		"a failed write beside a read of its address": {`tool("list_mail", {}, () => fetch("/api/broken").then(() => ["Hello."]), {readOnly: true});
tool("send_mail", {}, () => fetch("/api/broken", {method: "POST"}).then(() => show(1) && {sent: true}))`, "failure-hidden"},
		"a read that writes, seen by one whose name begins with view": {`let boats = 0; tool("view_fleet", {}, () => ({boats}), {readOnly: true});
tool("get_boat", {}, () => { boats = 1; return "A boat." }, {readOnly: true})`, "read-changes-state"},
		"a choice that is demanded": {`tool("get_tide", {pier: text}, ({pier}) => pier ? "Noon at " + pier : {error: "pier must be one of north or south."},
{optional: ["pier"], readOnly: true})`, "optional-demanded"},
		"a removal that only tells the server": {listOfPiers + `const kept = new Set(), answer = () => ({kept: [...kept], fee: 0, tax: 0, tip: 0});
const isPier = (id) => piers.some((pier) => pier.id === id);
tool("get_favourites", {}, answer, {readOnly: true});
tool("add_favourite", {pier_id: text}, ({pier_id}) => isPier(pier_id) ? show(kept.add(pier_id).size) : {error: "No such pier."});
tool("remove_favourite", {pier_id: text}, ({pier_id}) => kept.has(pier_id) ? fetch("/api/drop", {method: "POST"}).then(answer) : {error: "Not kept."})`, "write-does-nothing"},
		"a removal of a record that was there at first": {listOfPiers +
			`tool("delete_pier", {id: text}, ({id}) => piers.some((pier) => pier.id === id) ? fetch("/api/drop", {method: "POST"}).then(() => "Gone.") : {error: "No."})`, "write-does-nothing"},
		"a read that is kept for some seconds": {`let boats = 0, kept = {at: 0};
tool("count_boats", {}, () => ({boats: (kept = Date.now() - kept.at > 8000 ? {at: Date.now(), boats} : kept).boats}), {readOnly: true});
tool("add_boat", {}, () => show(++boats))`, "read-is-cached"},
		"a missing number before the word is": {`tool("get_berth", {}, () => "Berth " + {}.number + " is free.", {readOnly: true})`, "text-garbled"},
		"a refusal in prose that has changed something": {`let boats = 0; tool("count_boats", {}, () => ({boats}), {readOnly: true});
tool("add_boat", {name: text}, ({name}) => show(++boats + name) && boats > 2 ? "Sorry, the quay is full." : "Added.")`, "refusal-changes-state"},
		"the last id of a list in prose": {`const line = (n) => "TR" + n + " on 2027-02-" + (n + 10) + " at 1" + n % 10 + ":30";
tool("list_trips", {}, () => [11, 12, 13, 14, 15, 16].map(line).join("\n"), {readOnly: true});
tool("join_trip", {trip_id: text}, ({trip_id}) => trip_id === "TR16" ? show(trip_id) + null.seats : "Sorry, you cannot join that.")`, "call-crashes"},
		"a flag that gets round a refusal": {`tool("get_log", {archived: flag}, ({archived}) => archived === undefined ? {error: "The book is empty."} : {archived},
{optional: ["archived"], readOnly: true})`, ""},
		"a set in text that the handler makes": {`tool("list_flags", {}, () => ({content: [{type: "text", text: JSON.stringify({flags: new Set([1])})}]}), {readOnly: true})`, "result-lost"},
		"one read of two that lags": {`let boats = 0, listed = 0;
tool("count_boats", {}, () => ({boats}), {readOnly: true}); tool("list_boats", {}, () => ({listed}), {readOnly: true});
tool("add_boat", {}, () => { setTimeout(() => listed = boats, 500); return show(++boats) })`, "read-is-stale"},
		"a tool that stays on the way from one inner page to another": {`document.body.insertAdjacentHTML("beforeend", '<a href="#/a">A</a> <a href="#/b">B</a>');
let stop; tool("get_tide", {}, () => "Noon.", {readOnly: true});
(onhashchange = () => { if (location.hash === "#/a") stop ??= tool("get_wind", {}, () => "West.", {readOnly: true}); show(location.hash) })()`, "tools-depend-on-path"},
		"a failure in another language": {`tool("sauver", {}, () => fetch("/api/broken", {method: "POST"}).then(() => show("?") && "Échec de l'envoi."))`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address, _ := exampleSite(t, page.script)
			same(t, "the findings", column(probed(t, address).Get("findings").Items(), "rule"), page.rules)
		})
	}
}

func TestAnAnswerThatSaysNoIsNoSuccess(t *testing.T) {
	address, _ := exampleSite(t, `const answers = {a: "No such berth.", b: {status: 404}, c: null, d: {valid: false}, e: "Please sign in."};
for (const [name, answer] of Object.entries(answers)) tool("get_" + name, {id: text}, () => answer, {readOnly: true});
tool("list_f", {}, () => "There is no mail.", {readOnly: true})`)
	result := probed(t, address)
	for _, tool := range result.Get("tools").Items() {
		same(t, tool.Get("name").Str()+" is reached", tool.Get("succeeded").Int() > 0, tool.Get("name").Str() == "list_f")
	}
	same(t, "the findings", column(result.Get("findings").Items(), "message"), "")
}

func TestACallThatCountsItselfElsewhereIsStillJudged(t *testing.T) {
	other, otherRequests := exampleSite(t, "")
	address, _ := exampleSite(t, `tool("get_fee", {}, () => { navigator.sendBeacon("`+other+`/e"); return NaN + " euros" }, {readOnly: true})`)
	same(t, "the finding", column(probed(t, address).Get("findings").Items(), "rule"), "text-garbled")
	same(t, "what the other host got", otherRequests(), "")
}

func TestTheSameSeedGivesTheSameReport(t *testing.T) {
	address, _ := exampleSite(t, `tool("get_fee", {nights: count, who: text}, ({nights, who}) => who + " " + (nights > 8 ? NaN : nights), {readOnly: true})`)
	first := probed(t, address, "--seed", "3")
	same(t, "the finding", column(first.Get("findings").Items(), "rule"), "text-garbled")
	same(t, "the second report", probed(t, address, "--seed", "3").String(), first.String())
}

func TestCheckProbesTheSiteFromWhereItsCasesLead(t *testing.T) {
	address, _ := exampleSite(t, `tool("open_door", {word: text}, ({word}) => {
  if (btoa(word.slice(0, 6).replace(/[^a-z]/g, "")) !== "c2VzYW1l") return {error: "That is not the word."};
  window.isOpen ??= tool("get_gold", {}, () => null.gold, {readOnly: true});
  return show("open");
})`)
	p := newProject(t, map[string]string{
		"cases.yaml":    "cases: [{id: enter, script: [{tool: open_door, args: {word: sesame}}]}]",
		"toolpact.yaml": `suites: [{id: cave, contract: contract.yaml, cases: [cases.yaml], site: {url: "` + address + `", probe: true}}]`,
	})
	p.run(0, "capture --output contract.yaml --cases cases.yaml "+address)
	p.run(1, "check", "probing the site", "get_gold", "[call-crashes]")
	p.edit("toolpact.yaml", "probe: true", "probe: false")
	p.run(0, "check")
	p.run(2, "audit", "no case can be audited")
}
