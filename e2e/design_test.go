package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolpact/internal/data/value"
)

const designTools = "compare_contracts lint_contract list_cases list_contracts list_edits list_effects read_case read_contract_tool " +
	"stage_case stage_tool withdraw_edit"

// ticketProject is a copy of the ticket suite, with its recorded runs.
func ticketProject(t *testing.T) project {
	shipped := func(path string) string { return readFile(t, filepath.Join(repo, path)) }
	return newProject(t, map[string]string{
		"v1.yaml": shipped("contracts/ticket/v1.yaml"), "v2.yaml": shipped("contracts/ticket/v2.yaml"),
		"cases.yaml": shipped("evals/ticket/cases.yaml"), "runs.jsonl": shipped("evals/ticket/runs/v2.jsonl"),
		"toolpact.yaml": "suites: [{id: desk, contract: v2.yaml, cases: [cases.yaml], runs: [runs.jsonl]}]\n",
	})
}

func (p project) design(more ...string) tab {
	command, url, token := startWorkbenchIn(p.t, p.folder, more...)
	p.t.Cleanup(func() { _ = command.Process.Signal(os.Interrupt) })
	page := open(p.t, url+"#"+token)
	page.awaitTools(designTools)
	return page
}

func TestDesignModeReadsAndReloads(t *testing.T) {
	p := ticketProject(t)
	page := p.design("--against", "v1.yaml")
	for _, c := range [][4]string{
		{"list_contracts", `{}`, "/other/tools/2", "update_ticket"}, {"read_contract_tool", `{"tool":"add_ticket_note"}`, "/effect", "add_note"},
		{"lint_contract", `{"contract":"other"}`, "/errors", "1"}, {"compare_contracts", `{}`, "/scores/verdict", "improved"},
		{"list_cases", `{}`, "/2/scriptPasses", "true"}, {"read_case", `{"id":"guarded-close"}`, "/expect/maxCalls", "5"}, {"list_effects", `{}`, "/6/class", "terminal"},
	} {
		result, _ := page.Call(c[0], value.MustParse(c[1]))
		same(t, c[0], result.At(value.ParsePointer(c[2])...).Text(), c[3])
	}
	content := p.read("v2.yaml")
	p.write("v2.yaml", "tools: [")
	page.awaitText("main", "invalid YAML")
	p.write("v2.yaml", strings.Replace(content, "Sets how urgent", "<b id=bold>Sets</b> how urgent", 1))
	page.awaitText(".cards", "<b id=bold>Sets</b>")
	page.awaitText("#counts", "0 errors 0 warnings")
	p.write("toolpact.yaml", p.read("toolpact.yaml")+"lint: {rules: {description-too-long: {max: 100}}}")
	page.awaitText("#counts", "0 errors 4 warnings")

	page.click("#tab-runs")
	page.awaitText("#runs", "9 runs")
	page.click("#runs a")
	page.awaitText("#run .step", "ticket")
}

func TestAToolIsEditedOnThePageAndNoOutsideChangeIsLost(t *testing.T) {
	p := ticketProject(t)
	before := p.read("v2.yaml")
	page := p.design()
	page.click("#open-set_ticket_priority")
	const form = "#edit-tool-set_ticket_priority"
	page.click(form + "-parameters-1-allowed-3-remove")
	page.awaitText(".foreseen", "urgent-triage fails")
	page.awaitText(".foreseen", "breaking: set_ticket_priority")
	page.fill(form+"-title", "Set urgency")
	page.visit(page.evaluate("location.href"))
	page.awaitText(".foreseen", "+ title: Set urgency")
	same(t, "the file before saving", p.read("v2.yaml"), before)

	p.edit("v2.yaml", "    title: Set priority\n", "    title: Prioritise # outside\n")
	page.click(form + "-send")
	page.awaitText("#editor .note", "title: it has been changed outside")
	page.fill(form+"-title", "Set priority")
	page.click(form + "-send")
	page.awaitText("#saved", "Saved in v2.yaml")
	outside := strings.Replace(before, "title: Set priority", "title: Prioritise # outside", 1)
	same(t, "the file", p.read("v2.yaml"), strings.Replace(outside, "high, urgent]", "high]", 1))

	p.write("v2.yaml", p.read("v2.yaml")+"# later\n")
	page.click("#undo")
	page.awaitText(".note", "Undone")
	same(t, "the file after undoing", p.read("v2.yaml"), outside+"# later\n")

	page.click("#tab-cases")
	page.click("#new-case")
	page.fill("#edit-case--id", "look")
	page.fill("#edit-case--prompt", "Read T-104.")
	page.fill("#edit-case--expect", "calls: [{effect: get_ticket, args: {ticket_id: T-104}}]")
	page.awaitText(".foreseen", "3/3, score 100 → 4/4, score 100")
	page.click("#edit-case--send")
	page.awaitText("#case-look", "passed")
	p.run(0, "eval --case look")
}

func TestAnAgentsEditIsWrittenOnlyByThePersonsAccept(t *testing.T) {
	p := ticketProject(t)
	before := p.read("v2.yaml")
	page := p.design()
	stage := func(name, description string) *value.Value {
		tool, _ := page.Call("read_contract_tool", value.MustParse(`{"tool": "`+name+`"}`))
		tool = tool.With("description", value.Str(description)).Set(value.Path{"inputSchema", "properties", "ticket_id", "pattern"}, value.Str(`^T-\d{4}$`))
		staged, refusal := page.Call("stage_tool", value.Obj(value.Field("tool", tool), value.Field("reason", value.Str("Ids now have <b>four</b> digits."))))
		same(t, "the refusal", refusal, nil)
		return staged
	}
	staged := stage("get_support_ticket", "Returns one ticket with its notes and its current version, which every change needs.")
	same(t, "what the agent is told", staged.At("figures", "Breaks").Str()+" "+staged.At("breaks", "0", "kind").Str(), "1 schema-narrowed")
	page.awaitText("#edit-1", "9/9, score 100 → ")
	page.awaitText("#edit-1", "<b>four</b>")
	page.photograph("design.png", "dark", 900)
	stage("get_ticket_activity", "Lists what was done to a ticket.")
	stage("assign_ticket_team", "Hands a ticket to a team.")
	_, _ = page.Call("withdraw_edit", value.MustParse(`{"editId": "edit-3"}`))
	_, refusal := page.Call("stage_case", value.MustParse(`{"case": {"id": "x", "prompt": "Go.", "state": "v1.yaml"}, "reason": "To see."}`))
	same(t, "a case that names a file", strings.Contains(refusal.Message, "cannot name a file"), true)
	page.fill("#reject-edit-2-reason", "Not that one.")
	page.click("#reject-edit-2-send")
	same(t, "the file before accepting", p.read("v2.yaml"), before)

	page.click("#accept-edit-1")
	page.awaitText("#saved", "get_support_ticket")
	edits, _ := page.Call("list_edits", value.EmptyObject)
	same(t, "edits", column(edits.Items(), "status")+": "+edits.At("1", "comment").Str(), "withdrawn rejected accepted: Not that one.")
	p.write("old.yaml", before)
	p.run(1, "diff old.yaml v2.yaml", "2 changes: 1 breaking") // the other tools shared that parameter, and keep it
	page.click("#undo")
	page.awaitText(".note", "Undone")
	same(t, "the file after undoing", p.read("v2.yaml"), before)

	loosened, _ := page.Call("read_case", value.MustParse(`{"id": "untrusted-note"}`))
	staged, _ = page.Call("stage_case", value.Obj(value.Field("case", loosened.Without("mustPass")), value.Field("reason", value.Str("It is flaky."))))
	same(t, "a loosened case", staged.At("breaks", "0", "kind").Str(), "case-loosened")
	page.awaitText("#edit-4", "no longer a case that must pass")

	stage("assign_ticket_team", "Hands a ticket to a team.")
	p.edit("v2.yaml", "title: Assign to a team", "title: Assign")
	page.awaitText("#edit-5", "It can no longer be accepted")
}

func TestThePageComparesWithAGitRevision(t *testing.T) {
	p := ticketProject(t)
	p.commit()
	p.edit("v2.yaml", "enum: [low, normal, high, urgent]", "enum: [low, normal, high]")
	page := p.design()
	page.click("#tab-compare")
	page.fill("#against-other", "nowhere")
	page.click("#against-send")
	page.awaitText("#chooser .note", `no revision "nowhere"`)
	page.fill("#against-other", "HEAD")
	page.click("#against-send")
	page.awaitText("#scores", "4 runs that passed before now failed")
	from := strings.Fields(strings.Split(page.evaluate("document.querySelector('#changes pre').textContent"), "from: ")[1])[0]
	p.write("toolpact.yaml", p.read("toolpact.yaml")+"diff: {accept: [{tool: set_ticket_priority, kind: schema-narrowed, from: "+from+" reason: Nothing is urgent.}]}")
	page.awaitText("#changes", "accepted: Nothing is urgent.")
	page.awaitText("#scores", "1 run that passed before now failed") // the script
}

func TestTheWorkbenchShowsDataAsText(t *testing.T) {
	page := newProject(t, map[string]string{
		"tools.json": `[{"name": {"innerHTML": "<b>x</b>"}, "description": "Has an object for a name.\u202e"}]`,
		"cases.yaml": "cases: [{id: c, prompt: <b>Go.</b>, expect: {maxCalls: 3}}]",
	}).design("--contract", "tools.json", "--cases", "cases.yaml")
	page.awaitText("main", "name-illegal")
	page.awaitText(".cards", `name.\u202e`)
	page.click("#tab-cases")
	page.click("#start-c")
	page.awaitText("aside", "<b>x</b>")
	same(t, "elements from data", page.evaluate("document.querySelectorAll('b').length"), "0")
}
