package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// Each transcript has the agent add 1, which gives {"sum":1}, and then add 2, which fails.
var transcripts = map[string]string{
	"OpenAI chat, with a reused id": `{"messages":[
		{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"add","arguments":"{\"n\":1}"}},{"id":"c","function":{"name":"add","arguments":"{\"n\":2}"}}]},
		{"role":"tool","tool_call_id":"c","content":[{"type":"text","text":"{\"sum\":1}"}]},{"role":"tool","tool_call_id":"c","content":"Error: full"}]}`,
	"OpenAI legacy": `[{"role":"assistant","function_call":{"name":"add","arguments":"{\"n\":1}"}},{"role":"function","name":"add","content":"{\"sum\":1}"},
		{"role":"assistant","function_call":{"name":"add","arguments":"{\"n\":2}"}},{"role":"function","name":"add","content":"Error: full"}]`,
	"OpenAI stream": `{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"add","arguments":"{\"n\""}},{"index":1,"id":"b","function":{"name":"add"}}]}}]}
		{"choices":[{"delta":{"tool_calls":[{"index":1,"function":{"arguments":"{\"n\":2}"}},{"index":0,"function":{"arguments":":1}"}}]}}]}
		{"role":"tool","tool_call_id":"b","content":"Error: full"}
		{"role":"tool","tool_call_id":"a","content":"{\"sum\":1}"}`,
	"OpenAI Responses": `{"input":[{"type":"reasoning"},{"type":"function_call","id":"fc","call_id":"c","name":"add","arguments":"{\"n\":1}"},
		{"type":"function_call_output","call_id":"c","output":[{"type":"input_text","text":"{\"sum\":1}"}]}],
		"output":[{"type":"mcp_call","name":"add","arguments":"{\"n\":2}","output":null,"error":"Error: full"}]}`,
	"Anthropic, in a Claude Code log": `{"type":"summary"}
		{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"mcp__sums__add","input":{"n":1}},{"type":"tool_use","id":"b","name":"add","input":{"n":2}}]}}
		{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"b","content":"Error: full","is_error":true},{"type":"tool_result","tool_use_id":"a","content":"{\"sum\":1}"}]}}`,
	"Gemini, in both spellings": `{"contents":[{"role":"model","parts":[{"functionCall":{"id":"g","name":"add","args":{"n":1}}},{"function_call":{"id":null,"name":"add","args":{"n":2}},"text":null}]},
		{"role":"user","parts":[{"functionResponse":{"name":"add","response":{"output":{"sum":1}}}}]},
		{"role":"user","parts":[{"function_response":{"name":"add","response":{"error":"Error: full"}},"function_call":null}]}]}`,
	"MCP, out of order and with a request of the server": `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add","arguments":{"n":1}}}
		{"jsonrpc":"2.0","id":"1","method":"tools/call","params":{"name":"add","arguments":{"n":2}}}
		{"jsonrpc":"2.0","id":1,"method":"sampling/createMessage"}
		{"jsonrpc":"2.0","id":1,"error":{"code":-1,"message":"no sampling"}}
		{"jsonrpc":"2.0","id":"1","result":{"content":[{"type":"text","text":"Error: full"}],"isError":true}}
		{"direction":"in","message":{"jsonrpc":"2.0","id":1,"result":{"content":[],"structuredContent":{"sum":1}}}}`,
}

func TestEachFormatGivesTheSameSteps(t *testing.T) {
	const want = `[{"tool":"add","args":{"n":1},"result":{"sum":1}},{"tool":"add","args":{"n":2},"error":{"code":"TOOL_ERROR","message":"Error: full","recovery":""}}]`
	for name, content := range transcripts {
		if all, err := Read("log.json", content, Options{Case: "sums"}); err != nil || len(all) != 1 || value.From(all[0].Steps).String() != want {
			t.Errorf("%s: got %s, %v", name, value.From(all), err)
		}
	}
}

func samples(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.[js]s*")
	all := map[string]string{}
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		all[filepath.Base(path)] = string(content)
	}
	if len(all) < 20 {
		t.Fatalf("only %d samples", len(all))
	}
	return all
}

// told spells a run's turns and steps in order.
func told(run runs.Run) string {
	var parts []string
	for i := 0; i <= len(run.Steps); i++ {
		for _, turn := range run.Turns {
			if turn.AfterStep == i {
				parts = append(parts, string(turn.By)+": "+turn.Text)
			}
		}
		if i < len(run.Steps) {
			parts = append(parts, run.Steps[i].Tool+run.Steps[i].Args.String()+cmp.Or(run.Steps[i].Code(), run.Steps[i].Result.String()))
		}
	}
	return strings.Join(parts, " | ")
}

func TestEachSampleGivesTheSameConversation(t *testing.T) {
	const want = `agent: Adding. | add{"n":1}{"sum":1} | add{"n":2}TOOL_ERROR | agent: It is full.`
	withoutPrompt := regexp.MustCompile(`result|steps|vercel-.*stream|exec`)
	withoutUsage := regexp.MustCompile(`vercel.*(ui|messages)`)
	for name, content := range samples(t) {
		all, err := Read(name, content, Options{Case: "sums", IgnoreBuiltin: true})
		if err != nil || len(all) != 1 {
			t.Errorf("%s: got %d runs, %v", name, len(all), err)
			continue
		}
		got, hasPrompt := strings.CutPrefix(told(all[0]), "user: Add. | ")
		if got != want || hasPrompt == withoutPrompt.MatchString(name) || all[0].End != "" {
			t.Errorf("%s: got %s %s", name, told(all[0]), all[0].End)
		}
		if !withoutUsage.MatchString(name) && (all[0].Usage != runs.Usage{InputTokens: 300, OutputTokens: 30} || all[0].Agent != "m" && name != "codex-exec.jsonl") {
			t.Errorf("%s: got %v by %q", name, all[0].Usage, all[0].Agent)
		}
	}
}

func TestTrialsThatAreAlikeStayApart(t *testing.T) {
	all := samples(t)
	for _, name := range []string{"chat-requests.jsonl", "chat-pairs.jsonl", "chat-stream.sse", "responses-stream.jsonl", "gemini-interactions.jsonl", "langchain.json"} {
		read, err := Read(name, all[name]+all[name], Options{Case: "sums"})
		if err != nil || len(read) != 2 || told(read[0]) != told(read[1]) || len(read[0].Steps) != 2 {
			t.Errorf("%s twice: got %d runs, %v", name, len(read), err)
		}
	}
}

func TestAClientsOwnToolsAreKeptUnlessIgnored(t *testing.T) {
	for _, c := range []struct {
		opts Options
		want int
	}{{Options{Case: "sums"}, 3}, {Options{Case: "sums", Ignore: []string{"Re*"}}, 2}} {
		if all, _ := Read("log.jsonl", samples(t)["claude-code.jsonl"], c.opts); len(all[0].Steps) != c.want || all[0].Turns[2].AfterStep != c.want {
			t.Errorf("ignoring %v: got %s", c.opts.Ignore, told(all[0]))
		}
	}
}

func TestARetryAfterInputIsOneCall(t *testing.T) {
	const asked = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"f"}} {"jsonrpc":"2.0","id":1,"result":{"resultType":"input_required"}}`
	const again = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"f","requestState":"x"}} {"jsonrpc":"2.0","id":2,"result":{"content":[{"text":"ok"}]}}`
	for content, want := range map[string]string{asked: "f{}TOOL_ERROR", asked + again: `f{}"ok"`} {
		if all, _ := Read("log.jsonl", content, Options{Case: "c"}); told(all[0]) != want {
			t.Errorf("got %s, want %s", told(all[0]), want)
		}
	}
}

func TestAReportGivesARunForEachCaseAndTrial(t *testing.T) {
	all, err := Read("report.json", `{"config":{"model":"m"},"results":{"results":[
		{"test":{"name":"a"},"runIndex":1,"stepIndex":1,"response":{"functionName":"f","args":{}}},
		{"test":{"name":"a"},"runIndex":1,"stepIndex":2,"response":{"functionName":"g","args":"{oops"}},
		{"test":{},"runIndex":1,"stepIndex":1,"response":null},
		{"test":{"name":"a"},"runIndex":2,"stepIndex":1,"outcome":"error"}]}}`, Options{})
	var got []string
	for _, run := range all {
		got = append(got, run.Case+":"+value.Int(len(run.Steps)).String()+string(run.End))
	}
	if err != nil || strings.Join(got, " ") != "a:2 2:0 a:0endpoint-error" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWhatIsNoTranscriptIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		`{"version":1}`: "no transcript", `[]`: "no transcript", `{"messages":[{"role":"user"}]}`: "pass --case", "{}\n{": "log.json:2:2: invalid JSON",
		`{"case":"a","messages":[{"role":"assistant","tool_calls":[{}]}]}`:                  "no name",
		`[{"role":"user","content":"Go."},{"type":"TOOL_CALL_START","toolCallName":"add"}]`: "does not read",
		`{"traceId":"t","attributes":{"gen_ai.tool.name":"add"}}`:                           "turn on content capture",
	} {
		if _, err := Read("log.json", content, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range transcripts {
		f.Add(content)
	}
	for _, content := range samples(f) {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		all, err := Read("log.json", content, Options{Case: "any"})
		for i := 0; err == nil && i < len(all); i++ {
			line, _ := value.ParseJSON(string(all[i].Line()))
			if back, err := runs.Decode(line); err != nil || len(back.Steps) != len(all[i].Steps) {
				t.Fatalf("the run cannot be read back: %v\n%s", err, all[i].Line())
			}
		}
	})
}
