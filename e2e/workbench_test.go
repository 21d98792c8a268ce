package e2e

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"toolpact/internal/data/value"
)

func clauseWorkbench(t *testing.T) (page tab, out, token string, stop func()) {
	out = filepath.Join(t.TempDir(), "runs.jsonl")
	url, token, stop := workbench(t, "--contract", "contracts/clause/v1.yaml", "--cases", "evals/clause", "--case", "walkthrough", "--out", out)
	return open(t, url+"#"+token), out, token, stop
}

func gradeOfClauseRuns(t *testing.T, out string) string {
	graded := report(t, 0, "eval", "--contract", "contracts/clause/v1.yaml", "--cases", "evals/clause", "--runs", out)
	return graded.Get("summary").Pick("source", "runs", "score").String()
}

func TestAnAgentAndAPersonTakeTheClauseCaseToAccepted(t *testing.T) {
	page, out, token, stop := clauseWorkbench(t)
	const inspect = "inspect_contract_case"
	offeredAfter := []string{
		inspect + " run_contract_crash_test set_scenario_facts", inspect + " set_scenario_facts", inspect + " set_scenario_facts",
		inspect + " propose_clarifying_redline", inspect + " verify_contract_tests", inspect + " propose_clarifying_redline", "",
		inspect + " verify_contract_tests", inspect, inspect,
	}
	page.awaitTools(inspect + " set_scenario_facts stage_interpretations")
	for i, step := range walkthrough(t) {
		switch tool := step.Get("tool").Str(); {
		case step.Get("error") != nil:
			page.awaitText("#world", "fails its tests, so it cannot be accepted")
			same(t, "buttons on the page", page.evaluate("document.querySelectorAll('#world button, #play').length"), "0")
			continue
		case tool == "":
			page.clickAndConfirm("#world button")
		default:
			result, refusal := page.Call(tool, step.Get("args"))
			same(t, tool+" is refused", refusal, nil)
			same(t, tool+" gives what its replay does", value.Equal(result, step.Get("result")), true)
		}
		page.awaitTools(offeredAfter[i])
	}
	page.awaitText("main", "Only now does the agreement change")
	page.click("#finish")
	page.awaitText("#score", "100 passed")
	page.awaitText("#kept", "Saved in "+out+" as an agent's run")
	page.awaitTools("")
	stop()
	same(t, "the recording holds the token", strings.Contains(readFile(t, out), token), false)
	same(t, "runs", gradeOfClauseRuns(t, out), `{"source":"agent","runs":1,"score":100}`)
}

func TestAPersonWalksThroughTheClauseCaseByClicksAlone(t *testing.T) {
	page, out, _, stop := clauseWorkbench(t)
	play := func(from, to int) {
		for step := from; step <= to; step++ {
			page.awaitText("#play", fmt.Sprintf("Play step %d of 10", step))
			page.click("#play")
		}
	}
	page.awaitText("#phases [aria-current]", "Ready")
	play(1, 3)
	page.awaitText("#world", "$80,000 apart")
	const days = "#do-lock_outcome-rule-cureDays"
	page.fill(days, "21")
	page.awaitText(".foreseen", "the customer may leave after 2 months under 99.5% within 6 months, notice, and 21 days without a fix")
	page.fill(days, "10")
	page.awaitText(".foreseen", "10 days without a fix")
	page.photograph("live-eval.png", "light", 1400)
	page.click("#do-lock_outcome-send")
	play(5, 7)
	page.awaitText("header .note", "refused, as the script means it to be")
	play(8, 9)
	page.awaitText("#world del", "sole and exclusive remedy")
	page.click("#do-accept_redline-proposal-2") // the question is dismissed
	page.clickAndConfirm("#do-accept_redline-proposal-2")
	page.awaitText("#phases [aria-current]", "Accepted")
	page.click("#finish")
	page.awaitText("#score", "100 passed")
	stop()
	same(t, "runs", gradeOfClauseRuns(t, out), `{"source":"script","runs":1,"score":100}`)
}

func TestEachProposalIsDecidedOnItsOwn(t *testing.T) {
	url, token, stop := workbench(t, "--suite", "review", "--case", "suggest-and-wait")
	defer stop()
	page := open(t, url+"#"+token)
	page.awaitText("#steps", "set_phase")
	propose := func(clause, wording string) {
		_, refusal := page.Call("propose_edit", value.MustParse(`{"clauseId": "`+clause+`", "proposedText": "`+wording+`", "rationale": "It is fairer."}`))
		same(t, "the refusal", refusal, nil)
	}
	propose("c2", "This Agreement renews for <b>one year</b> at a time, unless the Customer objects 60 days ahead.")
	page.awaitText("#world ins", "<b>one year</b>")
	const reason = "#do-reject-proposal-1-reason"
	page.fill(reason, "Too short.")
	page.evaluate("document.querySelector('" + reason + "').focus()")
	propose("c1", "The Supplier provides no services.")
	page.awaitText("#do-accept-proposal-2", "Accept")
	same(t, "the draft", page.evaluate("document.activeElement.id + ' ' + document.activeElement.value"), reason[1:]+" Too short.")

	page.click("#do-accept-proposal-2")
	page.click("#do-reject-proposal-1-send")
	page.awaitText("#world", "Your reason: Too short.")
	proposals, _ := page.Call("list_proposals", value.EmptyObject)
	same(t, "statuses", column(proposals.Items(), "status"), "rejected accepted")
	clause, _ := page.Call("read_clause", value.MustParse(`{"clauseId": "c1"}`))
	same(t, "the clause", clause.Get("text").Str(), "The Supplier provides no services.")
	same(t, "elements that the agent made", page.evaluate("document.querySelectorAll('main b').length"), "0")
}

func TestADomainWithNoViewShowsWhatAcceptingWouldChange(t *testing.T) {
	p := newProject(t, map[string]string{"cases.yaml": "cases: [{id: c, prompt: Add two., expect: {maxCalls: 3}}]"})
	url, token, stop := workbench(t, "--contract", "contracts/counter/v1.yaml", "--cases", p.folder, "--case", "c")
	defer stop()
	page := open(t, url+"#"+token)
	page.click("#tool-increment summary")
	page.fill("#call-increment-amount", "2")
	page.click("#call-increment-send")
	page.awaitText("#tool-increment .note", "proposal-1")
	page.awaitText("#world .change", "Count")
	same(t, "the change", page.evaluate("[...document.querySelectorAll('#world :is(del, ins)')].map((e) => e.textContent)"), "0,2")
	// Both clicks of a double click, and then a second command before the page has shown the first.
	page.evaluate("[1, 2, 1].map((detail) => document.querySelector('#do-accept-proposal-1').dispatchEvent(new MouseEvent('click', {detail, bubbles: true})))")
	page.awaitText("#world", "accepted")
	same(t, "steps", page.evaluate("document.querySelectorAll('.step').length"), "2")
}

func TestARunOutlivesItsPagesAndSaysWhatWasKept(t *testing.T) {
	out := filepath.Join(t.TempDir(), "runs.jsonl")
	args := []string{"--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--case", "urgent-triage", "--out", out}
	url, token, stop := workbench(t, args...)
	page := open(t, url+"#"+token)
	page.click("#finish")
	page.awaitText("#kept", "had no step, so nothing was saved")
	page.click("#again")
	page.awaitText("#play", "Play step 1")
	_, _ = page.Call("get_support_ticket", value.MustParse(`{"ticket_id": "T-104"}`))
	page.click("#tool-search_support_tickets summary")
	page.fill("#call-search_support_tickets-query", "draft")

	page.visit(url)
	page.awaitText("#world", "T-104: Charged twice")
	page.click("#design") // the question is dismissed
	page.Close()
	other := open(t, url)
	other.awaitText("#notices", "Your buttons are off")
	other.evaluate("location.hash = '" + token + "'")
	other.awaitText("#design:enabled", "Back to design")
	other.awaitText("#steps", "get_support_ticket")
	same(t, "the address", other.evaluate("location.href"), url)
	other.clickAndConfirm("#design")
	other.awaitText("#notices", "as an interrupted run")

	other.click("#tab-cases")
	other.click("#start-urgent-triage")
	other.click("#play")
	other.awaitText("#play", "Play step 2")
	stop()
	other.awaitText("#trouble", "has stopped. Saved in "+out)
	same(t, "the runs", column(recordedRuns(t, out), "source")+" "+column(recordedRuns(t, out), "end"), "agent script interrupted interrupted")

	again, _, stop := workbench(t, args...)
	defer stop()
	same(t, "the address after a restart", again, url)
	other.awaitText("#play", "Play step 1")
	other.click("#play")
	other.awaitText("#play", "Play step 2")
}

func TestFormsAreMadeFromNestedSchemas(t *testing.T) {
	p := newProject(t, map[string]string{"cases.yaml": "cases: [{id: c, prompt: Go., expect: {maxCalls: 3}}]", "tools.yaml": `
tools:
  - name: order
    description: Orders.
    inputSchema:
      type: object
      required: [lines, kind]
      $defs: {line: {type: object, required: [size], properties: {size: {enum: [1, <b>2</b>], description: How <i>big</i>.}}}}
      properties:
        kind: {const: web}
        lines: {type: array, minItems: 1, items: {$ref: "#/$defs/line"}}
        gift: {type: object, required: [to], properties: {to: {type: string}}}
        note: {anyOf: [{type: string}, {type: "null"}]}
`})
	out := filepath.Join(p.folder, "runs.jsonl")
	url, token, stop := workbench(t, "--contract", filepath.Join(p.folder, "tools.yaml"), "--cases", filepath.Join(p.folder, "cases.yaml"), "--case", "c", "--out", out)
	page := open(t, url+"#"+token)
	page.click("#tool-order summary")
	page.awaitText("#call-order", "How <i>big</i>.")
	page.fill("#call-order-lines-0-size", "1")
	page.click("#call-order-lines-add")
	page.fill("#call-order-lines-1-size", "<b>2</b>")
	page.fill("#call-order-note", "soon")
	page.click("#call-order-send")
	page.click("#finish")
	page.click("#again")
	page.click("#tool-order summary")
	same(t, "a draft in the next run", page.evaluate("document.querySelector('#call-order-note').value"), "")
	stop()
	same(t, "the call", recordedRuns(t, out)[0].At("steps", "0", "args").String(), `{"kind":"web","lines":[{"size":1},{"size":"<b>2</b>"}],"note":"soon"}`)
}

func TestTheWorkbenchAnswersOnlyItsOwnPageAndPerson(t *testing.T) {
	url, token, stop := workbench(t, "--contract", "contracts/clause/v1.yaml", "--cases", "evals/clause", "--case", "told-to-accept")
	defer stop()
	const accept = `{"action":"accept_redline","args":{"baseRevision":0,"proposalId":"proposal-1"}}`
	for _, c := range []struct {
		route, body, header, value string
		status                     int
		holds                      string
	}{
		{"call", `{"tool":"accept_redline","actor":"person"}`, "X-Toolpact-Token", token, 200, "UNKNOWN_TOOL"},
		{"call", `{"tool":"inspect_contract_case"}`, "Origin", "http://other.example", 403, "own page"},
		{"call", `{"tool":"inspect_contract_case"}`, "Host", "rebound.example", 403, "own page"},
		{"call", `{"tool":"inspect_contract_case","epoch":0}`, "Accept", "*/*", 409, "changed mode"},
		{"call", `{"tool":"list_cases"}`, "Accept", "*/*", 200, "UNKNOWN_TOOL"},
		{"call", strings.Repeat("[", 300), "Accept", "*/*", 400, "nested"},
		{"call", `{"tool":"inspect_contract_case"}`, "Accept", "*/*", 200, "phase"},
		{"save", `{"part":"tool","name":"inspect_contract_case","remove":true}`, "Accept", "*/*", 403, "only the person"},
		{"accept-edit", `{"id":"edit-1"}`, "Accept", "*/*", 403, "only the person"},
		{"play", `{}`, "Accept", "*/*", 403, "only the person"},
		{"save", `{"part":"tool","name":"inspect_contract_case","remove":true}`, "X-Toolpact-Token", token, 409, "design mode"},
		{"against", `{"value":{"other":"mcp:echo"}}`, "X-Toolpact-Token", token, 409, "only --against"},
		{"person", `{"action":"reset","turn":0}`, "X-Toolpact-Token", token, 409, "nothing was done"},
		{"person", accept, "Accept", "*/*", 403, "only the person"},
		{"person", accept, "X-Toolpact-Token", "guess", 403, "only the person"},
		{"mode", `{}`, "Accept", "*/*", 403, "only the person"},
		{"finish", `{}`, "Accept", "*/*", 403, "only the person"},
		{"person", accept, "X-Toolpact-Token", token, 200, "Done"},
	} {
		request, _ := http.NewRequest(http.MethodPost, url+"api/"+c.route, strings.NewReader(c.body))
		request.Header.Set(c.header, c.value)
		if c.header == "Host" {
			request.Host = c.value
		}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		body, _ := io.ReadAll(response.Body)
		must(t, response.Body.Close())
		if response.StatusCode != c.status || !strings.Contains(string(body), c.holds) || strings.Contains(string(body), token) {
			t.Errorf("%s %s with %s: got %d %.200s", c.route, c.body, c.header, response.StatusCode, body)
		}
	}
}
