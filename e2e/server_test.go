package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/value"
)

// gallery serves a tool that answers with a picture, and brings another tool.
func gallery(t *testing.T) (address string) {
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
		s := mcp.NewServer(&mcp.Implementation{Name: "gallery"}, nil)
		add := func(name string, then func()) {
			tool := &mcp.Tool{
				Name: name, Description: "Serves the test of " + name + " well.", InputSchema: value.MustParse(`{"type":"object"}`),
				Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
			}
			s.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				then()
				picture := &mcp.ImageContent{MIMEType: "image/png", Data: []byte("png")}
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "a cat"}, picture}}, nil
			})
		}
		add("show_picture", func() { add("close_picture", func() {}) })
		return s
	}, nil))
	t.Cleanup(web.Close)
	return "mcp:" + web.URL + "/?key=hush"
}

const showPicture = `{toolpact: 1, cases: [{id: show, prompt: Show it., script: [{tool: show_picture}], expect: {calls: [{tool: show_picture}]}}]}`

func TestAServerIsLintedAsMCP(t *testing.T) {
	stdout, _ := toolpact(t, 0, "lint", gallery(t), "--format", "json")
	same(t, "a browser's advice", strings.Contains(stdout, "hint-dropped"), false)
	same(t, "the key is shown", strings.Contains(stdout, "hush"), false)
}

func TestAServerIsCalledOverStdio(t *testing.T) {
	inner, _ := serveMCP(t, "ticket", "contracts/ticket/v2.yaml", "guarded-close")
	address := "mcp:" + strings.Join(inner.Args, " ")
	cases := tempFile(t, "cases.yaml", `{toolpact: 1, cases: [{id: read, prompt: Read it.,
	  script: [{tool: get_support_ticket, args: {ticket_id: T-104}}], expect: {calls: [{tool: get_support_ticket}]}}]}`)
	toolpact(t, 0, "eval", "--url", address, "--cases", cases)
}

// standBetween connects to a site through serve --mcp.
func standBetween(t *testing.T, address string) (session *mcp.ClientSession, out string) {
	out = filepath.Join(t.TempDir(), "runs.jsonl")
	cases := tempFile(t, "cases.yaml", showPicture)
	command := exec.Command("toolpact", "serve", "--mcp", "--url", address, "--cases", cases, "--case", "show", "--out", out)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "tester"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	must(t, err)
	return session, out
}

func TestServeStandsBetweenAnAgentAndASite(t *testing.T) {
	page := func(t *testing.T) string {
		const reply = `{content: [{type: "text", text: "a cat"}, {type: "image", mimeType: "image/png", data: "cG5n"}]}`
		show := registers("show_picture", `execute() {`+registers("close_picture", "")+` return `+reply+`}`)
		return site(t, map[string]string{"index.html": "<script>" + show + "</script>"}) + "/"
	}
	for name, open := range map[string]func(*testing.T) string{"server": gallery, "page": page} {
		t.Run(name, func(t *testing.T) {
			session, out := standBetween(t, open(t))
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "show_picture"})
			must(t, err)
			listed, err := session.ListTools(t.Context(), nil)
			must(t, err)
			must(t, session.Close())
			same(t, "tools afterwards", len(listed.Tools), 2)
			picture, _ := result.Content[len(result.Content)-1].(*mcp.ImageContent)
			same(t, "the picture arrives", picture != nil && string(picture.Data) == "png", true)
			same(t, "recorded", column(recordedRuns(t, out)[0].At("steps", "0", "content").Items(), "type"), "text image")
		})
	}
}

func TestAnOutputSchemaNeedsStructuredContent(t *testing.T) {
	s := mcp.NewServer(&mcp.Implementation{Name: "counter"}, nil)
	object := value.MustParse(`{"type":"object"}`)
	said := []mcp.Content{&mcp.TextContent{Text: `{"count":1}`}}
	for name, result := range map[string]*mcp.CallToolResult{
		"structured": {Content: said, StructuredContent: map[string]int{"count": 1}}, "plain": {Content: said}, "broken": {Content: said, IsError: true},
	} {
		tool := &mcp.Tool{Name: name, InputSchema: object, OutputSchema: object}
		s.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return result, nil })
	}
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, nil))
	t.Cleanup(web.Close)
	cases := tempFile(t, "cases.yaml", `cases: [{id: all, expect: {calls: [{tool: structured}, {tool: plain}, {tool: broken}]}}]`)
	steps := report(t, 1, "eval", "--url", "mcp:"+web.URL, "--cases", cases).At("runs", "0", "steps").Items()
	same(t, "codes", column(steps, "error", "code"), "null INVALID_OUTPUT TOOL_ERROR")
}

func TestOtherCasesArePlayedOnTheOnlySuitesSite(t *testing.T) {
	address := gallery(t)
	p := newProject(t, map[string]string{
		"toolpact.yaml": `suites: [{id: gallery, contract: contract.yaml, site: {url: "` + address + `"}}]`,
		"contract.yaml": `{toolpact: 1, tools: [{name: show_picture, description: Shows it.}]}`,
		"other.yaml":    showPicture,
	})
	p.run(0, "eval --cases other.yaml", "1 of 1 script run")
	p.edit("contract.yaml", "show_picture", "hide_picture")
	p.run(0, "eval --cases other.yaml --url "+address)
}
