// Package mcpserve offers a live run to an MCP client over standard input and output.
package mcpserve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/value"
	"toolpact/internal/run/live"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Visit is what a client did.
type Visit struct {
	// Engaged is set once it has listed or called tools. A client that only checks the connection makes no run.
	Engaged bool
	// Finished is set if it closed the server's input, and had taken every answer.
	Finished bool
}

// Options says how to serve.
type Options struct {
	Version string
	// Agent names the model in the run. By default, the client's name and version do.
	Agent string
	In    io.Reader
	Out   io.Writer
}

type server struct {
	*mcp.Server
	session *live.Session
	agent   string

	mutex sync.Mutex
	// offered holds the declaration of each tool on offer, as JSON.
	offered map[string]string
	visit   Visit
	fault   error
}

// Serve serves one client until it leaves or ctx ends.
func Serve(ctx context.Context, session *live.Session, opts Options) (Visit, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	s := &server{session: session, agent: opts.Agent, offered: map[string]string{}}
	s.Server = mcp.NewServer(&mcp.Implementation{Name: "toolpact", Version: opts.Version},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}}})
	session.Credit(runs.Agent, opts.Agent)
	s.AddPrompt(&mcp.Prompt{Name: "task", Description: "What the person asks for."}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: session.Case.Prompt}}}}, nil
	})
	s.AddReceivingMiddleware(s.watch)
	if err := s.offer(ctx); err != nil {
		return Visit{}, err
	}
	err := s.Run(ctx, inOrder{&mcp.IOTransport{Reader: io.NopCloser(opts.In), Writer: output{opts.Out, hangUp}}})
	if errors.Is(err, io.EOF) || ctx.Err() != nil {
		err = nil
	} else if err != nil {
		err = fmt.Errorf("the MCP session broke; the client must send one JSON-RPC message a line: %w", err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err = errors.Join(err, s.fault)
	s.visit.Finished = err == nil && ctx.Err() == nil
	return s.visit, err
}

// output ends the session once the client has stopped reading.
type output struct {
	io.Writer
	hangUp func()
}

func (o output) Write(p []byte) (int, error) {
	n, err := o.Writer.Write(p)
	if err != nil {
		o.hangUp()
	}
	return n, err
}

func (output) Close() error { return nil }

// watch notes who the client is, and sends the calls of tools that are not on
// offer to the executor too, so that refused attempts are recorded.
func (s *server) watch(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		call, isCall := request.(*mcp.CallToolRequest)
		s.mutex.Lock()
		if from, ok := request.(interface{ ClientInfo() *mcp.Implementation }); ok && (isCall || method == "tools/list") {
			s.visit.Engaged = true
			if client := from.ClientInfo(); client != nil && s.agent == "" {
				s.session.Credit(runs.Agent, client.Name+" "+client.Version)
			}
		}
		refused := isCall && s.offered[call.Params.Name] == ""
		s.mutex.Unlock()
		if refused {
			return s.call(ctx, call)
		} else if method == "tools/list" { // a live target's tools may change by themselves
			if err := s.offer(ctx); err != nil {
				return nil, err
			}
		}
		return next(ctx, method, request)
	}
}

func (s *server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	args, err := value.ParseJSON(string(request.Params.Arguments))
	if err != nil && len(request.Params.Arguments) > 0 {
		args = value.Str(string(request.Params.Arguments)) // for the executor to refuse
	}
	step, err := s.session.Call(ctx, request.Params.Name, args)
	err = errors.Join(err, s.offer(ctx))
	result := resultOf(step.Outcome)
	for _, words := range s.session.Hear(ctx, false) {
		result.Content = append(result.Content, &mcp.TextContent{Text: "The person says: " + words})
	}
	s.mutex.Lock()
	s.fault = cmp.Or(s.fault, err)
	s.mutex.Unlock()
	return result, nil
}

// offer brings the server's tools up to date. The library notifies the client of a change.
func (s *server) offer(ctx context.Context) (err error) {
	defer func() {
		if refusal := recover(); refusal != nil { // the library's way to refuse a schema
			err = fmt.Errorf("the contract cannot be served over MCP: %v", refusal)
		}
	}()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := map[string]string{}
	declarations, err := s.session.Tools(ctx)
	if err != nil {
		return err
	}
	for _, declaration := range declarations {
		name := declaration.Get("name").Str()
		if now[name] != "" {
			continue // calls go to the first tool of a name
		}
		now[name] = declaration.String()
		if s.offered[name] != now[name] {
			s.AddTool(toolFor(declaration), s.call)
		}
	}
	for name := range s.offered {
		if now[name] == "" {
			s.RemoveTools(name)
		}
	}
	s.offered = now
	return nil
}

func toolFor(declaration *value.Value) *mcp.Tool {
	tool := &mcp.Tool{
		Name: declaration.Get("name").Str(), Title: declaration.Get("title").Str(), Description: declaration.Get("description").Str(),
		InputSchema: declaration.Get("inputSchema").With("type", value.Str("object")),
	}
	if output := declaration.Get("outputSchema"); output.Get("type").Str() == "object" {
		tool.OutputSchema = output
	}
	hints := declaration.Get("annotations")
	if hints.Len() == 0 {
		return tool
	}
	// MCP's nearest word for consequential is destructive. WebMCP's own hints go along as metadata.
	tool.Annotations = &mcp.ToolAnnotations{
		ReadOnlyHint: hints.Get(contract.ReadOnlyHint).IsTrue(), IdempotentHint: hints.Get("idempotentHint").IsTrue(),
		DestructiveHint: new(hints.Get("destructiveHint").Or(hints.Get(contract.ConsequentialHint)).IsTrue()),
	}
	isMCP := hints.Pick("title", "idempotentHint", "openWorldHint").Len() > 0
	if isMCP && hints.Pick("destructiveHint", contract.ConsequentialHint).Len() == 0 {
		tool.Annotations.DestructiveHint = nil // which MCP takes for true
	}
	tool.Annotations.Title = hints.Get("title").Str()
	if openWorld := hints.Get("openWorldHint"); openWorld != nil {
		tool.Annotations.OpenWorldHint = new(openWorld.IsTrue())
	}
	tool.Meta = mcp.Meta{"webmcp/annotations": hints}
	return tool
}
