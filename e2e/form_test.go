package e2e

import (
	"strings"
	"testing"
)

func bookingForm(attributes string) string {
	return `<form toolname="book_table" tooldescription="Books a table at the bistro." ` + attributes + `>
	<input name=time type=time required><input name=initials pattern="[\p{L}--[a-z]]+"><select name=slot></select><button>Go</button></form>
	<script>addEventListener("submit", (e) => { e.preventDefault(); e.respondWith(Promise.resolve("booked")) })</script>`
}

func TestAFormIsCheckedAsItsBrowserChecksIt(t *testing.T) {
	url := site(t, map[string]string{"auto.html": bookingForm("toolautosubmit"), "manual.html": bookingForm("")})
	toolpact(t, 0, "lint", url+"/auto.html")
	cases := tempFile(t, "cases.yaml", `toolpact: 1
cases:
  - id: book
    prompt: Book a table.
    expect: {calls: [{tool: book_table}]}
    script:
      - {tool: book_table, args: {time: 6pm}}
      - {tool: book_table, args: {time: "18:30", extra: x}}
      - {tool: book_table, args: {time: "18:30", initials: Ab}}
      - {tool: book_table, args: {time: "18:30", initials: AB}}
`)
	steps := report(t, 0, "eval", "--url", url+"/auto.html", "--cases", cases).At("runs", "0", "steps").Items()
	same(t, "codes", column(steps, "error", "code"), "INVALID_INPUT INVALID_INPUT INVALID_INPUT null")

	changes := report(t, 1, "diff", url+"/manual.html", url+"/auto.html").Get("changes").Items()
	same(t, "changes", column(changes, "kind")+" "+column(changes, "weakened"), "form-unattended true")
}

func TestAnExportKeepsExposedToAndFollowsPatterns(t *testing.T) {
	contract := tempFile(t, "contract.yaml", `toolpact: 1
tools:
  - {name: book_hotel, description: Books it., routes: ["/hotel/:id"], exposedTo: ["https://partner.example"]}
  - {name: list_rooms, description: Lists them., routes: ["/hotel/:id/rooms"]}
  - {name: open_help, description: Opens it., routes: ["/*"]}
  - {name: send_message, description: Sends it., form: manual}
`)
	module, _ := toolpact(t, 0, "export", contract)
	url := site(t, map[string]string{"tools.js": module, "hotel/7.html": `<script type="module">
	import { tools, registerTools } from "/tools.js";
	await registerTools(Object.fromEntries(tools.map((t) => [t.name, async () => "ok"])));</script>`})
	tools := report(t, 0, "capture", url+"/hotel/7.html").Get("tools").Items()
	same(t, "tools", column(tools, "name"), "book_hotel open_help")
	same(t, "exposedTo", column(tools, "exposedTo"), `["https://partner.example"] null`)

	surface, _ := toolpact(t, 0, "surface", contract)
	same(t, "surface shows routes", strings.Contains(surface, "/hotel/:id/rooms"), true)
}

func TestAFormHasNoResultUntilItIsSubmitted(t *testing.T) {
	p := newProject(t, map[string]string{
		"index.html": bookingForm("") + "<script>" + registers("echo", "execute: (args) => args") + "</script>",
		"cases.yaml": `cases:
  - id: book
    script: [{tool: book_table, args: {time: "18:30"}, as: booked}, {click: button}, {tool: echo, args: {said: {$from: booked}}}]
    expect: {calls: [{tool: book_table}, {tool: echo}]}`,
	})
	play := "eval --cases cases.yaml --url " + p.serve()
	p.run(0, play)
	p.edit("cases.yaml", "{click: button}, ", "")
	p.run(1, play, "booked has no result yet")
}
