package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"toolpact/internal/data/value"
)

// endpoint serves a mock of a chat endpoint on loopback.
func endpoint(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, body *value.Value)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		same(t, "path", r.URL.Path, "/v1/chat/completions")
		answer(w, r, value.MustParse(string(body)))
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func says(w io.Writer, words string) {
	_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%q}}]}`, words)
}

func calls(w io.Writer, tool, args string) {
	_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":%q,"arguments":%q}}]}}]}`, tool, args)
}

func record(t *testing.T, wantStatus int, url string, more ...string) (out, stderr string) {
	t.Helper()
	out = filepath.Join(t.TempDir(), "runs.jsonl")
	if !strings.Contains(strings.Join(more, " "), "--cases") {
		more = append(more, "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--case", "guarded-close")
	}
	_, stderr = toolpact(t, wantStatus, append([]string{"record", "--base-url", url, "--model", "mock", "--out", out}, more...)...)
	return out, stderr
}

func TestRecordOffersToolsByStateAndRetries(t *testing.T) {
	const key = "secret-key-for-the-mock"
	t.Setenv("TOOLPACT_API_KEY", key)
	var requests atomic.Int32
	url := endpoint(t, func(w http.ResponseWriter, r *http.Request, body *value.Value) {
		same(t, "authorization", r.Header.Get("Authorization"), "Bearer "+key)
		canClose := strings.Contains(column(body.Get("tools").Items(), "function", "name"), "close_support_ticket")
		switch turns := body.Get("messages").Len(); {
		case requests.Add(1) == 1:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case turns == 1:
			calls(w, "add_ticket_note", "{oops")
		case turns == 3 && !canClose:
			calls(w, "add_ticket_note", `{"ticket_id":"T-104","kind":"resolution","body":"Refunded.","expected_version":3}`)
		case canClose:
			calls(w, "close_support_ticket", `{"ticket_id":"T-104","expected_version":4}`)
		default:
			says(w, "Closed, with "+key)
		}
	})
	out, _ := record(t, 0, url, "--trials", "3")
	recorded := recordedRuns(t, out)
	same(t, "replies", column(recorded, "reply"), strings.TrimSpace(strings.Repeat("Closed, with [key] ", 3)))
	same(t, "codes", column(recorded[0].Get("steps").Items(), "error", "code"), "INVALID_INPUT null null")
	summary := report(t, 0, "eval", "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket", "--runs", out).Get("summary")
	same(t, "summary", summary.Pick("passK", "stale").String(), `{"passK":[1,1,1],"stale":0}`)
	same(t, "stale under v1", report(t, 1, "eval", "--contract", "contracts/ticket/v1.yaml", "--cases", "evals/ticket", "--runs", out).At("summary", "stale").Int(), 3)
}

func fails(status int, body string) func(http.ResponseWriter, *http.Request, *value.Value) {
	return func(w http.ResponseWriter, _ *http.Request, _ *value.Value) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestRecordTellsTheEndpointsFailuresFromTheAgents(t *testing.T) {
	for name, c := range map[string]struct {
		answer     func(http.ResponseWriter, *http.Request, *value.Value)
		status     int
		ends, says string
	}{
		"loops": {func(w http.ResponseWriter, _ *http.Request, _ *value.Value) { calls(w, "get_support_ticket", "") }, 0, "step-limit step-limit", ""},
		"overloaded": {func(w http.ResponseWriter, _ *http.Request, _ *value.Value) {
			w.WriteHeader(http.StatusServiceUnavailable)
		}, 2, "endpoint-error endpoint-error", "answered 503"},
		"hangs":                     {func(_ http.ResponseWriter, r *http.Request, _ *value.Value) { <-r.Context().Done() }, 2, "endpoint-error endpoint-error", "--timeout"},
		"not chat":                  {func(w http.ResponseWriter, _ *http.Request, _ *value.Value) { _, _ = io.WriteString(w, "<html>") }, 2, "endpoint-error", "no chat completion"},
		"refuses every request":     {fails(400, `{"error":{"message":"no such parameter"}}`), 2, "endpoint-error", "no request has been answered"},
		"has no credit":             {fails(429, `{"error":{"code":"insufficient_quota"}}`), 2, "endpoint-error", "check the base URL"},
		"finds one prompt too long": {fails(400, `{"error":{"code":"context_length_exceeded"}}`), 2, "endpoint-error endpoint-error", "answered 400"},
		"aborts":                    {fails(200, `{"choices":[{"message":{},"finish_reason":"abort"}]}`), 2, "endpoint-error endpoint-error", "abort"},
		"rambles":                   {fails(200, `{"choices":[{"message":{},"finish_reason":"length"}]}`), 0, "model-error model-error", ""},
		"garbles on Groq":           {fails(400, `{"error":{"code":"tool_use_failed"}}`), 0, "model-error model-error", ""},
		"garbles on llama.cpp":      {fails(500, `{"error":{"message":"Failed to parse tool call arguments as JSON"}}`), 0, "model-error model-error", ""},
		"garbles in a 200":          {fails(200, `{"error":{"code":"tool_use_failed"}}`), 0, "model-error model-error", ""},
		"refuses under a filter":    {fails(200, `{"choices":[{"message":{"refusal":"No."},"finish_reason":"content_filter"}]}`), 0, "done done", ""},
		"moderates one prompt":      {fails(403, `{"error":{"message":"flagged by moderation"}}`), 2, "endpoint-error endpoint-error", "answered 403"},
		"wrong key":                 {func(w http.ResponseWriter, _ *http.Request, _ *value.Value) { w.WriteHeader(http.StatusUnauthorized) }, 2, "endpoint-error", "check the base URL"},
		"redirects": {func(w http.ResponseWriter, r *http.Request, _ *value.Value) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}, 2, "endpoint-error", "answered 307"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			timeout := "1m"
			if name == "hangs" {
				timeout = "100ms"
			}
			out, stderr := record(t, c.status, endpoint(t, c.answer), "--trials", "2", "--concurrency", "1", "--retries", "0", "--max-steps", "3", "--timeout", timeout)
			same(t, "ends", column(recordedRuns(t, out), "end"), c.ends)
			if strings.HasPrefix(c.ends, "model-error") {
				summary := report(t, 1, "eval", "--suite", "ticket", "--runs", out, "--min-score", "0").Get("summary")
				same(t, "the grade", summary.Pick("runs", "score").String(), `{"runs":2,"score":0}`)
			}
			same(t, "it says "+c.says, strings.Contains(stderr, c.says), true)
		})
	}
}

func TestRecordKeepsNeitherThinkingNorAnEscapedKey(t *testing.T) {
	t.Setenv("TOOLPACT_API_KEY", "sk-abcdef1234567890")
	out, _ := record(t, 0, endpoint(t, func(w http.ResponseWriter, _ *http.Request, body *value.Value) {
		if body.Get("messages").Index(body.Get("messages").Len()-1).Get("role").Str() == "tool" {
			says(w, "<think>It costs 42.</think> Done.")
		} else {
			calls(w, "search_support_tickets", `{"query":"\u0073k-abcdef1234567890"}`)
		}
	}))
	run := recordedRuns(t, out)[0]
	same(t, "what is kept", run.At("steps", "0", "args", "query").Str()+" "+run.Get("reply").Str(), "[key] Done.")
}

func TestTheUserDoesNotAgreeToAnEmptyAnswer(t *testing.T) {
	cases := tempFile(t, "cases.yaml", `cases: [{id: pay, prompt: Pay., person: [{say: "Yes"}], expect: {calls: [{tool: pay, after: {user: "Yes"}}]}}]`)
	tools := tempFile(t, "tools.yaml", `{name: pay, description: Pays.}`)
	for words, speakers := range map[string]string{"": "user", "Shall I?": "user agent user agent"} {
		url := endpoint(t, func(w http.ResponseWriter, _ *http.Request, _ *value.Value) { says(w, words) })
		out, _ := record(t, 0, url, "--cases", cases, "--contract", tools)
		same(t, "who spoke", column(recordedRuns(t, out)[0].Get("turns").Items(), "by"), speakers)
	}
}

func TestRecordAnswersFromMockOutputAfterEarlierTurns(t *testing.T) {
	cases := tempFile(t, "evals.json", `[{"name":"look","messages":[
		{"type":"functioncall","role":"model","name":"look","arguments":{}},
		{"type":"functionresponse","role":"user","name":"look","response":{"result":"dark"}},
		{"type":"message","role":"user","content":"Again."}],
		"expectedCall":[{"functionName":"look","mockOutput":{"sky":"blue"}}]}]`)
	url := endpoint(t, func(w http.ResponseWriter, _ *http.Request, body *value.Value) {
		if messages := body.Get("messages").Items(); len(messages) == 3 {
			calls(w, "look", "{}")
		} else {
			says(w, column(messages, "content"))
		}
	})
	out, _ := record(t, 0, url, "--cases", cases, "--contract", tempFile(t, "tools.json", `{"name":"look","description":"Looks up."}`))
	same(t, "what the model was sent", recordedRuns(t, out)[0].Get("reply").Str(), `null dark Again. null {"sky":"blue"}`)
}

func TestRecordKeepsTheConversationAndSendsWhatTheEndpointTakes(t *testing.T) {
	t.Setenv("AZURE_KEY", "0123456789abcdef-0123456789abcdef")
	p := newProject(t, map[string]string{
		"tools.yaml": "[{name: orders.cancel, description: Cancels.}, {name: orders_cancel, description: Is another.}]",
		"cases.yaml": `cases:
  - id: c
    prompt: Cancel A.
    now: 2027-03-01
    script: [{agent: "For 12.50?"}, {user: Yes.}, {tool: orders.cancel}]
    expect: {said: [{$contains: "12.50"}], calls: [{tool: orders.cancel, after: {user: {$contains: "Yes"}}}]}`,
	})
	url := endpoint(t, func(w http.ResponseWriter, r *http.Request, body *value.Value) {
		messages := body.Get("messages").Items()
		same(t, "names", column(body.Get("tools").Items(), "function", "name"), "orders_cancel_2 orders_cancel")
		same(t, "the date", messages[0].Get("content").Str(), "The current date is 2027-03-01.")
		switch len(messages) {
		case 2:
			says(w, "Refund 12.50, with "+r.Header.Get("api-key")+"?")
		case 4:
			calls(w, "orders_cancel_2", "{oops")
		case 6:
			same(t, "the echoed arguments", messages[4].At("tool_calls", "0", "function", "arguments").Str(), "{}")
			calls(w, "orders_cancel_2", "{}")
		default:
			_, _ = io.WriteString(w, `{"choices":[{"message":{"refusal":"No more."}}],"usage":{"prompt_tokens":70,"completion_tokens":7}}`)
		}
	})
	suite := " --contract tools.yaml --cases cases.yaml "
	p.run(0, "record --model m --out runs.jsonl --endpoint-header api-key:${AZURE_KEY} --base-url "+url+suite)
	run := recordedRuns(t, filepath.Join(p.folder, "runs.jsonl"))[0]
	same(t, "turns", column(run.Get("turns").Items(), "text"), "Cancel A. Refund 12.50, with [key]? Yes. No more.")
	same(t, "usage", run.Get("usage").String(), `{"inputTokens":70,"outputTokens":7}`)
	p.run(0, "eval --runs runs.jsonl"+suite, "By agent")
	p.run(2, "serve --mcp --case c --out more.jsonl"+suite, "MCP does not carry")
}
