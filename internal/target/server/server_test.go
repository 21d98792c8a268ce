package server

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "serve" {
		serve(os.Args[2])
		return
	}
	os.Exit(m.Run())
}

const countTool = `{"name":"count","inputSchema":{"type":"object","maxProperties":9007199254740993,"properties":{}}}`

// serve is a server that writes its own JSON, so that it can be as faulty as its manner says.
func serve(manner string) {
	if manner == "junk" {
		fmt.Println("Listening on stdio")
	}
	count := 0
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := value.MustParse(lines.Text())
		reply := func(members string) { fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.Get("id"), members) }
		switch method, tool := request.Get("method").Str(), request.At("params", "name").Str(); {
		case manner == "mute":
		case manner == "crash", tool == "die":
			fmt.Fprintln(os.Stderr, "out of memory")
			os.Exit(3)
		case method == "initialize":
			reply(`"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"s","version":"1"}}`)
		case method == "tools/list" && (manner == "loop" || request.At("params", "cursor") == nil):
			reply(`"result":{"nextCursor":"2","tools":[` + strings.Replace(countTool, "{", `{"_meta":{},`, 1) + `]}`)
		case method == "tools/list":
			reply(fmt.Sprintf(`"result":{"tools":[{"name":"after_%d"}]}`, count))
		case tool == "count":
			count++
			reply(fmt.Sprintf(`"result":{"content":[],"structuredContent":{"n":%d,"id":9007199254740993}}`, count))
		case tool == "refuse":
			reply(`"result":{"isError":true,"content":[{"type":"text","text":"no"}]}`)
		case tool == "reject":
			reply(`"error":{"code":-32602,"message":"bad"}`)
		}
	}
}

func stdio(manner string) *config.Site {
	return config.NewSite(`mcp:"` + os.Args[0] + `" serve ` + manner)
}

func start(t *testing.T, settings *config.Site, resets *int) (target.Site, target.Visit, error) {
	t.Helper()
	site, err := Open(t.Context(), settings, func(context.Context) error { *resets++; return nil })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	visit, _ := site.Open(t.Context())
	return site, visit, visit.Start(t.Context(), target.Start{})
}

// expect calls a tool, and checks how its result, or its code and message, begin.
func expect(t *testing.T, visit target.Visit, tool, want string) {
	t.Helper()
	reply, err := visit.Take(t.Context(), target.Request{Step: runs.Step{Tool: tool, Args: value.EmptyObject}})
	got := reply.Result.String()
	if reply.Error != nil {
		got = reply.Error.Code + " " + reply.Error.Message
	}
	if err != nil || !strings.HasPrefix(got, want) {
		t.Errorf("%s: got %s and %v, want %s", tool, got, err, want)
	}
}

func TestStdio(t *testing.T) {
	settings, resets := stdio("plain"), 0
	site, visit, err := start(t, settings, &resets)
	if err != nil {
		t.Fatal(err)
	}
	if got := value.List(site.Sightings()[0].Tools...).String(); got != "["+countTool+`,{"name":"after_0"}]` {
		t.Errorf("the tools are %s", got)
	}
	expect(t, visit, "count", `{"n":1,"id":9007199254740993}`)
	if tool, _ := visit.Find(t.Context(), "after_1"); tool == nil {
		t.Error("the tool that a call brought is not found")
	}
	expect(t, visit, "refuse", "TOOL_ERROR no")
	expect(t, visit, "reject", "TOOL_ERROR bad (JSON-RPC error -32602)")
	settings.CallTimeout = 50 * time.Millisecond
	expect(t, visit, "hang", "TIMEOUT")
	settings.CallTimeout = time.Minute
	expect(t, visit, "count", `{"n":2`)
	expect(t, visit, "die", "TOOL_ERROR the server died (exit status 3); it printed:\n  out of memory")
	expect(t, visit, "count", "TOOL_ERROR the server died")
	if err := visit.Start(t.Context(), target.Start{}); err != nil || resets != 2 {
		t.Fatalf("got %v after %d resets", err, resets)
	}
	expect(t, visit, "count", `{"n":1`)
	if _, err := visit.Take(t.Context(), target.Request{Step: runs.Step{Person: "pay"}}); err == nil {
		t.Error("a person's step was taken")
	}
}

func TestAServerThatDoesNotStart(t *testing.T) {
	for manner, want := range map[string]string{
		"junk": `printed "Listening on stdio"`, "mute": "did not answer in", "crash": "out of memory", "loop": "does not end",
	} {
		settings := stdio(manner)
		if manner == "mute" {
			settings.StartTimeout = 100 * time.Millisecond
		}
		if _, _, err := start(t, settings, new(0)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", manner, err, want)
		}
	}
}

func TestClosingStopsWhatTheServerStarted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is for sh")
	}
	settings := stdio("plain")
	settings.Folder = t.TempDir()
	helper := `(trap 'touch stopped; exit' TERM; touch ready; while :; do sleep 0.1; done) 2>/dev/null & ` +
		`until [ -e ready ]; do sleep 0.01; done; `
	settings.Address = strings.Replace(settings.Address, "mcp:", "mcp:"+helper, 1)
	site, _, err := start(t, settings, new(0))
	site.Close()
	if _, missing := os.Stat(settings.Folder + "/stopped"); err != nil || missing != nil {
		t.Error(err, missing)
	}
}

func TestHTTP(t *testing.T) {
	var web *httptest.Server
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
		s, count := mcp.NewServer(&mcp.Implementation{Name: "s"}, &mcp.ServerOptions{PageSize: 1}), 0
		for name, act := range map[string]func(){"count": func() { count++ }, "die": web.CloseClientConnections} {
			tool := &mcp.Tool{Name: name, InputSchema: value.MustParse(`{"type":"object"}`)}
			s.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				act()
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(count)}}}, nil
			})
		}
		return s
	}, nil)
	web = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/mcp?key=hush", http.StatusTemporaryRedirect)
		case r.Header.Get("X-Key") != "k" || r.URL.RawQuery != "key=hush":
			w.WriteHeader(http.StatusUnauthorized)
		case r.Header.Get("Mcp-Session-Id") != "" && r.Header.Get("Mcp-Protocol-Version") == "":
			t.Error("a request names no version")
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(web.Close)
	at := func(path, key string) *config.Site {
		settings := config.NewSite("mcp:" + web.URL + path + "?key=hush")
		settings.Headers = map[string]string{"X-Key": key}
		return settings
	}
	for want, settings := range map[string]*config.Site{"no redirect is followed": at("/moved", "k"), "401": at("/mcp", "x")} {
		_, _, err := start(t, settings, new(0))
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hush") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	site, visit, err := start(t, at("/mcp", "k"), new(0))
	if err != nil || len(site.Sightings()[0].Tools) != 2 {
		t.Fatal(err, site.Sightings())
	}
	expect(t, visit, "count", "1")
	expect(t, visit, "count", "2")
	expect(t, visit, "die", "TOOL_ERROR the server died")
	if err := visit.Start(t.Context(), target.Start{}); err != nil {
		t.Fatal(err)
	}
	expect(t, visit, "count", "1")
}
