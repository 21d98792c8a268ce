package mcpserve

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// inOrder reads no further message until the last request has been
// answered. The library would run requests at once, so that calls sent
// together entered the ledger in any order, or were dropped at the end of input.
type inOrder struct {
	mcp.Transport
	// onBadLine is called, in its turn, for each line that is no message.
	onBadLine func(badLine)
}

func (t inOrder) Connect(ctx context.Context) (mcp.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	closed := make(chan struct{})
	return &orderedConn{Connection: conn, onBadLine: t.onBadLine, closed: closed, markClosed: sync.OnceFunc(func() { close(closed) })}, err
}

type orderedConn struct {
	mcp.Connection
	onBadLine  func(badLine)
	closed     chan struct{}
	markClosed func()

	mutex    sync.Mutex
	pending  jsonrpc.ID
	answered chan struct{}
}

func (c *orderedConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	if c.answered != nil { // only this goroutine sets it
		select {
		case <-c.answered:
		case <-c.closed:
		case <-ctx.Done():
		}
	}
	message, err := c.next(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.mutex.Lock()
		c.pending, c.answered = request.ID, make(chan struct{})
		c.mutex.Unlock()
	}
	return message, err
}

func (c *orderedConn) next(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := c.Connection.Read(ctx)
		request, isRequest := message.(*jsonrpc.Request)
		if !isRequest || request.Method != unreadable {
			return message, err
		}
		var bad badLine
		_ = json.Unmarshal(request.Params, &bad) // a client that sends this method itself gets an error all the same
		c.onBadLine(bad)
	}
}

func (c *orderedConn) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok && c.pending.IsValid() && response.ID == c.pending {
		c.pending = jsonrpc.ID{}
		close(c.answered)
	}
	return err
}

func (c *orderedConn) Close() error {
	c.markClosed()
	return c.Connection.Close()
}
