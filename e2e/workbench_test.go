package e2e

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/page"
)

// startWorkbench starts toolpact serve, and returns its address and the person's token.
func startWorkbench(t *testing.T, args ...string) (command *exec.Cmd, url, token string) {
	command = exec.Command("toolpact", append([]string{"serve"}, args...)...)
	command.Dir = repo
	stderr, _ := command.StderrPipe()
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Process.Kill() })
	first, _ := bufio.NewReader(stderr).ReadString('\n')
	url, token, found := strings.Cut(strings.TrimSpace(strings.TrimPrefix(first, "The workbench is at ")), "#")
	if !found {
		t.Fatal(first)
	}
	return command, url, token
}

// workbench is startWorkbench, with a function that interrupts the server.
func workbench(t *testing.T, args ...string) (url, token string, stop func()) {
	command, url, token := startWorkbench(t, args...)
	return url, token, func() {
		must(t, command.Process.Signal(os.Interrupt))
		must(t, command.Wait())
	}
}

type tab struct {
	t *testing.T
	*page.Page
}

func open(t *testing.T, url string) tab {
	needBrowser(t)
	site, err := page.Open(t.Context(), config.NewSite(url), func(context.Context) error { return nil })
	must(t, err)
	t.Cleanup(site.Close)
	visit, _ := site.Open(t.Context())
	must(t, visit.Start(t.Context(), target.Start{}))
	return tab{t, visit.(*page.Page)}
}

func (p tab) take(step runs.Step) (*value.Value, *domain.Refusal) {
	p.t.Helper()
	reply, err := p.Take(p.t.Context(), target.Request{Step: step})
	must(p.t, err)
	return reply.Result, reply.Error
}

func (p tab) Call(tool string, args *value.Value) (*value.Value, *domain.Refusal) {
	return p.take(runs.Step{Tool: tool, Args: args})
}

// await waits for what the page does in its own time.
func (p tab) await(what string, get func() string, want string) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(get(), want); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%s: got %q, want %q", what, get(), want)
		}
	}
}

func (p tab) awaitTools(want string) {
	p.t.Helper()
	p.await("the registered tools", func() string {
		_, err := p.Observe(p.t.Context(), nil)
		must(p.t, err)
		tools, _ := p.Tools(p.t.Context())
		return "[" + strings.Join(target.Names(tools), " ") + "]"
	}, "["+want+"]")
}

func (p tab) awaitText(selector, want string) {
	p.t.Helper()
	p.await(selector, func() string {
		seen, _ := p.Observe(p.t.Context(), []string{selector})
		return seen.Page.At("0", "text").Str()
	}, want)
}

func (p tab) click(selector string) {
	p.t.Helper()
	if _, refusal := p.take(runs.Step{Person: runs.Click, Args: value.Obj(value.Field("selector", value.Str(selector)))}); refusal != nil {
		p.t.Fatal(refusal)
	}
}

// photograph saves a picture for the docs, when they are being rewritten.
func (p tab) photograph(name, scheme string) {
	if !*update {
		return
	}
	_, err := chromedp.Call(p.Tab(), emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	must(p.t, err)
	must(p.t, chromedp.Do(p.Tab(), chromedp.EmulateViewport(1280, 860), chromedp.Evaluate[chromedp.Void]("scrollTo(0, 0)")))
	picture, err := chromedp.Run(p.Tab(), chromedp.CaptureScreenshot())
	must(p.t, err)
	must(p.t, os.WriteFile(filepath.Join(repo, "docs", name), picture, 0o666))
}

func TestAnAgentAndAPersonTakeTheClauseCaseToAccepted(t *testing.T) {
	out := filepath.Join(t.TempDir(), "runs.jsonl")
	url, token, stop := workbench(t, "--contract", "contracts/clause/v1.yaml", "--cases", "evals/clause", "--case", "walkthrough", "--out", out)
	page := open(t, url+"#"+token)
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
			page.awaitText("#do-"+step.Get("person").Str()+":disabled", step.Get("person").Str())
			continue
		case tool == "":
			page.click("#do-" + step.Get("person").Str() + ":enabled")
		default:
			result, refusal := page.Call(tool, step.Get("args"))
			same(t, tool+" is refused", refusal, nil)
			same(t, tool+" gives what its replay does", value.Equal(result, step.Get("result")), true)
		}
		page.awaitTools(offeredAfter[i])
		if i == 1 {
			page.photograph("live-eval.png", "light")
		}
	}
	page.awaitText("main", "Only now does the agreement change")
	page.click("#finish")
	page.awaitText("#score", "100 passed")
	page.awaitTools("")
	stop()
	same(t, "the recording holds the token", strings.Contains(readFile(t, out), token), false)
	graded := report(t, 0, "eval", "--contract", "contracts/clause/v1.yaml", "--cases", "evals/clause", "--runs", out)
	same(t, "runs", graded.Get("summary").Pick("source", "runs", "score").String(), `{"source":"agent","runs":1,"score":100}`)
}

const designTools = "compare_contracts lint_contract list_cases list_contracts list_effects read_case read_contract_tool"

func TestDesignModeReadsAndReloads(t *testing.T) {
	if *update {
		url, token, _ := workbench(t, "--contract", "contracts/ticket/v1.yaml", "--cases", "evals/ticket")
		open(t, url+"#"+token).photograph("design.png", "dark")
	}
	content := readFile(t, filepath.Join(repo, "contracts/ticket/v2.yaml"))
	path, out := tempFile(t, "v2.yaml", content), filepath.Join(t.TempDir(), "runs.jsonl")
	url, token, stop := workbench(t, "--contract", path, "--cases", "evals/ticket", "--against", "contracts/ticket/v1.yaml", "--out", out)
	page := open(t, url+"#"+token)
	page.awaitTools(designTools)
	for _, c := range [][4]string{
		{"list_contracts", `{}`, "/other/tools/2", "update_ticket"}, {"read_contract_tool", `{"tool":"add_ticket_note"}`, "/effect", "add_note"},
		{"lint_contract", `{"contract":"other"}`, "/errors", "1"}, {"compare_contracts", `{}`, "/scores/verdict", "too-little-data"},
		{"list_cases", `{}`, "/2/scriptPasses", "true"}, {"read_case", `{"id":"guarded-close"}`, "/expect/maxCalls", "5"}, {"list_effects", `{}`, "/6/class", "terminal"},
	} {
		result, _ := page.Call(c[0], value.MustParse(c[1]))
		same(t, c[0], result.At(value.ParsePointer(c[2])...).Text(), c[3])
	}

	must(t, os.WriteFile(path, []byte("tools: ["), 0o666))
	page.awaitText("main", "invalid YAML")
	must(t, os.WriteFile(path, []byte(strings.Replace(content, "Sets how urgent", "<b id=bold>Sets</b> how urgent", 1)), 0o666))
	page.awaitText(".cards", "<b id=bold>Sets</b>")

	page.click("#start")
	page.awaitText("aside", "Tools on offer: 6")
	page.click("aside summary")
	page.click("#call-search_support_tickets")
	page.awaitText(".steps", "INVALID_INPUT")
	page.click("#design")
	page.awaitTools(designTools)
	stop()
	same(t, "a run typed into the form", recordedRuns(t, out)[0].Pick("source", "end").String(), `{"source":"script","end":"interrupted"}`)
}

func TestTheWorkbenchShowsDataAsTextAndFollowsTheSettings(t *testing.T) {
	tools := tempFile(t, "tools.json", `[{"name": {"innerHTML": "<b>x</b>"}, "description": "Has an object for a name."}]`)
	cases, settings := tempFile(t, "cases.yaml", "cases: [{id: c, prompt: Go., expect: {maxCalls: 3}}]"), tempFile(t, "toolpact.yaml", "toolpact: 1")
	url, token, stop := workbench(t, "--contract", tools, "--cases", cases, "--config", settings)
	defer stop()
	page := open(t, url+"#"+token)
	page.awaitText("main", "name-illegal")
	must(t, os.WriteFile(settings, []byte("lint: {rules: {description-too-long: {max: 5}}}"), 0o666))
	page.awaitText("main", "description-too-long")
	page.click("#start")
	page.awaitText("aside", "<b>x</b>")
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
		{"call", `{"tool":"inspect_contract_case"}`, "Accept", "*/*", 200, "a call that could not be read"},
		{"person", accept, "Accept", "*/*", 403, "only the person"},
		{"person", accept, "X-Toolpact-Token", "guess", 403, "only the person"},
		{"mode", `{}`, "Accept", "*/*", 403, "only the person"},
		{"finish", `{}`, "Accept", "*/*", 403, "only the person"},
		{"person", accept, "X-Toolpact-Token", token, 200, `"revision":1`},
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
