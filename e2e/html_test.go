package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// openReport opens a file of the project in Chromium. The server has no other file.
func (p project) openReport(name string) tab {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			p.t.Errorf("the report asks for %s", r.URL)
		}
		_, _ = w.Write([]byte(p.read(name)))
	}))
	p.t.Cleanup(server.Close)
	return open(p.t, server.URL)
}

func (p tab) visible(selector string) string {
	return p.evaluate("[...document.querySelectorAll('" + selector + "')].filter((e) => e.checkVisibility()).length")
}

func TestAnHTMLReportLeadsFromTheVerdictToEachRun(t *testing.T) {
	p := ticketProject(t)
	p.write("runs.jsonl", p.read("runs.jsonl")+
		`{"id": "<b>bad</b>", "case": "urgent-triage", "source": "agent", "reply": "</script><b>Done</b>", "steps": [`+
		`{"tool": "set_ticket_priority", "args": {"ticket_id": "T-104", "priority": "low", "expected_version": 3}}]}`+"\n")
	p.run(1, "eval --runs runs.jsonl --format html -o eval.html")
	page := p.openReport("eval.html")
	page.awaitText("main > :first-child", "Fail: 1 of 10 agent runs failed")
	same(t, "runs", page.visible(".run"), "10")
	page.fill("#failing", "Fails on state")
	same(t, "runs and rows that fail on state", page.visible(".run")+" "+page.visible("tr[data-entry]"), "1 1")
	page.click(".run[data-failing] summary")
	page.awaitText(".run[data-failing] .trace", "</script><b>Done</b>")
	page.awaitText(".run[data-failing] .change", "Tickets › T-104 › Priority")
	page.fill("#words", "guarded")
	same(t, "runs that fit both filters", page.visible(".run"), "0")
	same(t, "elements from data", page.evaluate("document.querySelectorAll('b').length"), "0")

	p.run(1, "compare v2.yaml v1.yaml --cases cases.yaml --runs runs.jsonl --format html -o compare.html")
	page = p.openReport("compare.html")
	page.click("td a")
	page.awaitText(".run[open] .sides", "Old")
}

func TestAFailedStepOnAPageHasAScreenshotUnlessItShowsASecret(t *testing.T) {
	p := newProject(t, map[string]string{
		"index.html": "<h1>Shop</h1><script>" + registers("buy", `execute() { return {error: "Sold out."} }`) + "</script>",
		"cases.yaml": "cases: [{id: buy, prompt: Buy it., expect: {calls: [{tool: buy}]}}]",
	})
	command := "eval --cases cases.yaml --format html --header X-Api-Key:k3y-0f-the-s1te-77 --url " + p.serve()
	same(t, "screenshots", strings.Count(p.run(1, command, "The page after this step"), "data:image/jpeg"), 1)
	p.edit("index.html", "Shop", `<template shadowrootmode="open">k3y-0f-the-s1te-77</template>`)
	same(t, "screenshots of a secret", strings.Count(p.run(1, command), "data:image/jpeg"), 0)
}

func TestAReportHidesWhatEitherVersionMarksAsSecret(t *testing.T) {
	const marked = "[{name: sign_in, description: Signs in., inputSchema: {type: object, properties: {password: {type: string, writeOnly: true}}}}]"
	p := newProject(t, map[string]string{
		"marked.yaml": marked, "plain.yaml": strings.Replace(marked, ", writeOnly: true", "", 1),
		"domain.yaml": "state: {users: [{password: stored-one}]}\neffects: {sign_in: {inputs: {password: string}}}",
		"cases.yaml":  "cases: [{id: c, prompt: Use typed-one., expect: {calls: [{tool: sign_in, args: {password: typed-one}}]}}]",
	})
	for _, versions := range []string{"marked.yaml plain.yaml", "plain.yaml marked.yaml"} {
		page := p.run(0, "compare --domain domain.yaml --cases cases.yaml --format html "+versions, "Use [secret].")
		same(t, "secrets in the report", strings.Count(page, "stored-one")+strings.Count(page, "typed-one"), 0)
	}
}
