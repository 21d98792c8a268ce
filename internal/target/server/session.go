package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/value"
)

// link is one way to reach a server.
type link interface {
	mcp.Transport
	// agreeOn tells the link which version of the protocol the server chose.
	agreeOn(version string)
	// explain says why an exchange broke off. Its error is errDied if the server has gone.
	explain(error) error
	// lastWords returns what the server has complained of, to follow a sentence.
	lastWords() string
	// cut frees all that the link holds, having called hangUp.
	cut(hangUp func())
}

var (
	errDied   = errors.New("the server died")
	errSilent = errors.New("the server did not answer")
)

// session is one conversation with a server. It takes one request at a time.
type session struct {
	link link
	tap  *tap
	// client is set once the server has initialised.
	client atomic.Pointer[mcp.ClientSession]
	// changed is set when the server says that its tools have.
	changed atomic.Bool
	close   func()
}

func newSession(over link) *session {
	s := &session{link: over, tap: &tap{link: over}}
	s.close = sync.OnceFunc(func() {
		over.cut(func() {
			if client := s.client.Load(); client != nil {
				_ = client.Close() // it says only how the server took the parting
			}
		})
	})
	return s
}

// The last version that opens with "initialize" is tried first, since some servers answer nothing before that.
const (
	handshakeVersion = "2025-11-25"
	latestVersion    = ""
)

func (s *session) connect(ctx context.Context, version string, limit time.Duration) error {
	client := mcp.NewClient(&mcp.Implementation{Name: "toolpact", Version: "1"}, &mcp.ClientOptions{
		Capabilities:           &mcp.ClientCapabilities{}, // no roots, which would replace those on the server's command line
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { s.changed.Store(true) },
	})
	return s.within(ctx, limit, func(ctx context.Context) error {
		connected, err := client.Connect(ctx, s.tap, &mcp.ClientSessionOptions{ProtocolVersion: version})
		if err == nil {
			s.link.agreeOn(connected.InitializeResult().ProtocolVersion)
			s.client.Store(connected)
		}
		return err
	})
}

// within bounds an exchange. The library does not, while it writes to a server that has stopped reading.
func (s *session) within(ctx context.Context, limit time.Duration, exchange func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- exchange(bounded) }()
	var err error
	select {
	case err = <-done:
	case <-bounded.Done():
		err = bounded.Err()
	}
	switch refused := refusalIn(err); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case bounded.Err() != nil:
		return fmt.Errorf("%w in %v", errSilent, limit)
	case refused != nil:
		return refused
	}
	return s.link.explain(err)
}

// refusalIn returns the JSON-RPC error that the server sent, or nil. The library's own have the same type.
func refusalIn(err error) *jsonrpc.Error {
	refused, _ := errors.AsType[*jsonrpc.Error](err)
	if refused == nil || libraryErrors[refused.Message] {
		return nil
	}
	return refused
}

var libraryErrors = map[string]bool{"rejected by transport": true, "client is closing": true, "server is closing": true}

// request returns a result as the server wrote it.
func (s *session) request(ctx context.Context, limit time.Duration, send func(context.Context) error) (*value.Value, error) {
	var written string
	if err := s.within(ctx, limit, func(ctx context.Context) error { return send(keeping(ctx, &written)) }); err != nil {
		return nil, err
	}
	result, err := value.ParseJSON(s.tap.read(&written))
	if err != nil {
		return nil, fmt.Errorf("the server's answer cannot be read: %w", err)
	}
	return result, nil
}

func (s *session) call(ctx context.Context, limit time.Duration, tool string, args *value.Value) (*value.Value, error) {
	return s.request(ctx, limit, func(ctx context.Context) error {
		_, err := s.client.Load().CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
		return err
	})
}

const mostPages = 1000

// list returns the declarations on every page of the server's list.
func (s *session) list(ctx context.Context, limit time.Duration) (tools []*value.Value, err error) {
	s.changed.Store(false)
	cursor, seen := "", map[string]bool{}
	for !seen[cursor] && len(seen) < mostPages {
		seen[cursor] = true
		params := &mcp.ListToolsParams{Cursor: cursor}
		page, err := s.request(ctx, limit, func(ctx context.Context) error {
			_, err := s.client.Load().ListTools(ctx, params)
			return err
		})
		if err != nil {
			return nil, err
		} else if page.Get("tools").Kind() != value.Array {
			return nil, errors.New(`the answer has no "tools"`)
		}
		for _, tool := range page.Get("tools").Items() {
			tools = append(tools, tool.Pick("name", "title", "description", "inputSchema", "outputSchema", "annotations"))
		}
		if cursor = page.Get("nextCursor").Str(); cursor == "" {
			return tools, nil
		}
	}
	return nil, fmt.Errorf("the list does not end; page %d still has a nextCursor", len(seen))
}

// announcesChanges reports whether the server says that its tools may change.
func (s *session) announcesChanges() bool {
	can := s.client.Load().InitializeResult().Capabilities
	return can != nil && can.Tools != nil && can.Tools.ListChanged
}
