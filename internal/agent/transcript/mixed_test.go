package transcript

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

func toldOfEach(all []runs.Run, err error) string {
	if err != nil {
		return err.Error()
	}
	var each []string
	for _, run := range all {
		each = append(each, fmt.Sprintf("%s: %s (%s)", run.Agent, told(run), cmp.Or(run.End, runs.Done)))
	}
	return strings.Join(each, "\n")
}

func claudeLine(role, content, more string) string {
	return fmt.Sprintf(`{"type":%q,"sessionId":"s","message":{"role":%[1]q,"model":"m","content":%s}%s}`+"\n", role, content, more)
}

func modelSpan(start int, model, asked, said string) string {
	message := func(role, words string) string {
		return value.Str(fmt.Sprintf(`[{"role":%q,"parts":[{"type":"text","content":%q}]}]`, role, words)).String()
	}
	return fmt.Sprintf(`{"traceId":"t","spanId":"%d","startTimeUnixNano":"%[1]d","attributes":{"gen_ai.request.model":%q,`+
		`"gen_ai.input.messages":%s,"gen_ai.output.messages":%s}}`, start, model, message("user", asked), message("assistant", said))
}

func TestWordsAndCallsStayWithWhoeverMadeThem(t *testing.T) {
	const (
		hi      = `{"role":"user","content":"Hi"}`
		sure    = `{"role":"assistant","content":"Sure?"}`
		payItem = `{"type":"function_call","call_id":"1","name":"pay"}`
	)
	request := func(model, messages string) string { return `{"model":"` + model + `","messages":[` + messages + `]}` }
	exchange := func(model, messages, said string) string {
		return `{"request":` + request(model, messages) + `,"response":{"choices":[{"message":` + said + `}]}}`
	}
	stored := func(asked, id, output string) string {
		return `{"request":{"model":"m",` + asked + `},"response":{"object":"response","id":"` + id + `","output":[` + output + `]}}`
	}
	inspect := func(sample string) string { return `{"eval":{"model":"m"},"samples":[{` + sample + `}]}` }
	prompt := claudeLine("user", `"Hi"`, "")
	for name, c := range map[string]struct{ content, want string }{
		"a queued prompt":   {prompt + `{"type":"attachment","sessionId":"s","attachment":{"type":"queued_command","prompt":"No"}}`, "user: Hi | user: No (done)"},
		"words after a tag": {claudeLine("user", `"<system-reminder>x</system-reminder>\nNo"`, ""), ": user: No (done)"},
		"a chosen answer":   {claudeLine("user", `[]`, `,"toolUseResult":{"answers":{"Pay?":"Yes"}}`), "agent: Pay? | user: Yes (done)"},
		"an outage":         {prompt + claudeLine("assistant", `[]`, `,"isApiErrorMessage":true`), "(endpoint-error)"},
		"an interruption":   {prompt + claudeLine("user", `"[Request interrupted by user]"`, ""), "user: Hi (interrupted)"},
		"a stream's error":  {hi + `{"type":"message_start"}{"type":"error","error":{}}`, "(endpoint-error)"},
		"a cut-off stream":  {hi + `{"type":"response.created"}`, "(interrupted)"},
		"no more tokens":    {`{"role":"assistant","content":"It","stop_reason":"max_tokens"}`, "(model-error)"},
		"thinking":          {`{"role":"assistant","content":"<think>42</think> No."}`, ": agent: No. (done)"},
		"two models": {
			exchange("a", hi, sure) + exchange("b", hi, `{"role":"assistant","content":"42?"}`) + exchange("a", hi+","+sure+`,{"role":"user","content":"Yes"}`, sure),
			"a: user: Hi | agent: Sure? | user: Yes | agent: Sure? (done)\nb: user: Hi | agent: 42? (done)",
		},
		"overlapping requests": {request("a", hi) + request("b", hi) + strings.Repeat(`{"choices":[{"message":`+sure+`}]}`, 2), "requests overlap"},
		"a stored conversation": {
			stored(`"input":"A"`, "r1", "") + stored(`"input":"B"`, "r2", "") + stored(`"input":[],"previous_response_id":"r1"`, "r3", payItem),
			"m: user: A | pay{}null (done)\nm: user: B (done)",
		},
		"a call that awaits approval": {`{"type":"mcp_approval_request","id":"1","name":"pay"}`, ": pay{}null (done)"},
		"an approved call": {
			`{"type":"mcp_approval_request","id":"1","name":"pay"}{"type":"mcp_call","id":"2","approval_request_id":"1","name":"pay","output":"ok"}`, `: pay{}"ok" (done)`,
		},
		"an older Codex":     {`{"type":"session_meta","payload":{}}{"type":"response_item","payload":{"type":"function_call","name":"shop__pay"}}`, ": pay{}null (done)"},
		"a judge in a trace": {modelSpan(1, "a", "Hi", "No") + modelSpan(2, "judge", "Grade", "42"), "a: user: Hi | agent: No (done)"},
		"trials in a trace":  {modelSpan(1, "a", "Hi", "No") + modelSpan(2, "b", "Hi", "42"), "a: user: Hi | agent: No (done)\nb: user: Hi | agent: 42 (done)"},
		"another convention": {`{"traceId":"t","attributes":{"gen_ai.request.model":"m","gen_ai.completion.0.tool_calls.0.name":"pay"}}`, "does not read"},
		"spans with no text": {`{"traceId":"t","attributes":{"gen_ai.request.model":"m"}}`, "content capture"},
		"examples":           {inspect(`"messages":[{"role":"assistant","content":"42","source":"input"},{"role":"user","content":"Hi","source":"input"}]`), "m: user: Hi (done)"},
		"a trimmed call":     {inspect(`"messages":[` + hi + `],"events":[{"event":"tool","id":"1","function":"pay","result":"ok"}]`), `user: Hi | pay{}"ok" (done)`},
		"a hosted call": {
			inspect(`"messages":[{"role":"assistant","content":[{"type":"tool_use","tool_type":"mcp_call","id":"1","name":"pay","arguments":"{\"n\":1}","result":"ok"}]}]`),
			`pay{"n":1}"ok"`,
		},
	} {
		if got := toldOfEach(Read("log.jsonl", c.content, Options{Case: "c", IgnoreBuiltin: true})); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestASubagentsCallsJoinItsSession(t *testing.T) {
	session := filepath.Join(t.TempDir(), "s")
	files := map[string]string{
		session + ".jsonl": claudeLine("user", `"Hi"`, `,"timestamp":"1"`) + claudeLine("user", `"Yes"`, `,"timestamp":"3"`),
		filepath.Join(session, "subagents", "agent-1.jsonl"): claudeLine("assistant", `[{"type":"tool_use","id":"1","name":"pay"}]`, `,"timestamp":"2","isSidechain":true`),
	}
	var paths []string
	for path, content := range files {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	for _, given := range [][]string{paths, {session + ".jsonl"}} {
		if got := toldOfEach(ReadFiles(&source.Disk{}, given, Options{Case: "c"})); got != ": user: Hi | pay{}null | user: Yes (done)" {
			t.Errorf("%v: got %s", given, got)
		}
	}
}

func TestAPromptIsNotFoundInALongerWord(t *testing.T) {
	if holdsWhole("Look up A-12", "Look up A-1") || !holdsWhole("Please: Look up A-1.", "Look up A-1") {
		t.Error("a prompt must stand whole")
	}
}
