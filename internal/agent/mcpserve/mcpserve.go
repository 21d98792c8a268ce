// Package mcpserve offers a live run to an MCP client over standard input and output.
package mcpserve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/value"
	"toolpact/internal/run/live"
	"toolpact/internal/spec/runs"
)

// Visit is what a client did.
type Visit struct {
	// Listed is set once it has listed the tools, which clients do at each start. Engaged is set once it has made a call or fetched the task.
	Listed, Engaged bool
	// Finished is set if it closed the server's input or asked it to stop, and had taken every answer.
	Finished bool
}

// Options says how to serve.
type Options struct {
	Version string
	// Agent names the model in the run. By default, the client's name and version do.
	Agent string
	In    io.Reader
	Out   io.Writer
	// Stop is closed when the client asks the server to stop by a signal.
	Stop <-chan struct{}
}

type server struct {
	*mcp.Server
	session *live.Session
	agent   string

	mutex sync.Mutex
	// offered holds the declaration of each tool on offer, as JSON.
	offered map[string]string
	visit   Visit

	// counting guards begun and ended, which count the calls.
	counting     sync.Mutex
	begun, ended int
	fault        error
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
	messages, in := io.Pipe()
	go copyMessages(in, opts.In)
	go s.awaitStop(ctx, opts.Stop, in, hangUp)
	out := &output{Writer: opts.Out, hangUp: hangUp}
	err := s.Run(ctx, inOrder{&mcp.IOTransport{Reader: messages, Writer: out}, func(bad badLine) { s.refuseLine(ctx, bad, out) }})
	if errors.Is(err, io.EOF) || ctx.Err() != nil {
		err = nil
	} else if err != nil {
		err = fmt.Errorf("the MCP session broke: %w", err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err = errors.Join(err, s.fault)
	s.visit.Finished = err == nil && ctx.Err() == nil
	return s.visit, err
}

// awaitStop takes a request to stop for the end of the input, unless a call is in flight or just about to be.
func (s *server) awaitStop(ctx context.Context, stop <-chan struct{}, in io.Closer, hangUp func()) {
	const timeToArrive = 50 * time.Millisecond
	select {
	case <-ctx.Done():
		return
	case <-stop:
	}
	s.counting.Lock()
	ended := s.ended
	s.counting.Unlock()
	time.Sleep(timeToArrive)
	s.counting.Lock()
	defer s.counting.Unlock()
	if s.begun > ended {
		hangUp()
	}
	_ = in.Close() // closing a pipe cannot fail
}

func (s *server) count(calls *int) {
	s.counting.Lock()
	defer s.counting.Unlock()
	*calls++
}

// refuseLine answers a line that is no message. If it may have been a forbidden call, the run shows it.
func (s *server) refuseLine(ctx context.Context, bad badLine, out io.Writer) {
	if bad.MayBeCall {
		_, err := s.session.Call(ctx, live.UnreadableCall, value.EmptyObject)
		s.mutex.Lock()
		s.visit.Engaged, s.fault = true, cmp.Or(s.fault, err)
		s.mutex.Unlock()
	}
	_, _ = out.Write(bad.reply()) // that hangs up if it fails
}

// output ends the session once the client has stopped reading.
type output struct {
	io.Writer
	hangUp func()
	mutex  sync.Mutex
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	n, err := o.Writer.Write(p)
	if err != nil {
		o.hangUp()
	}
	return n, err
}

func (*output) Close() error { return nil }

// watch notes who the client is, and sends the calls of tools that are not on
// offer to the executor too, so that refused attempts are recorded.
func (s *server) watch(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		call, isCall := request.(*mcp.CallToolRequest)
		s.mutex.Lock()
		if from, ok := request.(interface{ ClientInfo() *mcp.Implementation }); ok && (isCall || method == "tools/list" || method == "prompts/get") {
			s.visit.Listed, s.visit.Engaged = true, s.visit.Engaged || method != "tools/list"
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
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && list != nil && !isModern(request) {
			forOlderClients(list)
		}
		return result, err
	}
}

func (s *server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s.count(&s.begun)
	defer s.count(&s.ended)
	args, err := value.ParseJSON(string(request.Params.Arguments))
	if err != nil && len(request.Params.Arguments) > 0 {
		args = value.Str(string(request.Params.Arguments)) // for the executor to refuse
	}
	step, err := s.session.Call(ctx, request.Params.Name, args)
	err = errors.Join(err, s.offer(ctx))
	result := resultOf(step.Outcome, isModern(request))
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
