package server

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// tap takes results off a connection before the library reads them. It would
// reorder keys, round big numbers, and drop the very faults that lint looks for.
type tap struct {
	mcp.Connection
	link link

	mutex   sync.Mutex
	awaited jsonrpc.ID
	into    *string
}

type keepKey struct{}

// keeping returns a context whose request has its result put into a string.
func keeping(ctx context.Context, into *string) context.Context {
	return context.WithValue(ctx, keepKey{}, into)
}

func (t *tap) read(kept *string) string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return *kept
}

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.link.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	into, isKept := ctx.Value(keepKey{}).(*string)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && isKept {
		t.mutex.Lock()
		t.awaited, t.into = request.ID, into
		t.mutex.Unlock()
	}
	return t.Connection.Write(ctx, message)
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.Error != nil {
		return message, err
	}
	var opening struct{ ProtocolVersion string }
	if !t.awaited.IsValid() && json.Unmarshal(response.Result, &opening) == nil && opening.ProtocolVersion != "" {
		t.link.agreeOn(opening.ProtocolVersion) // in time for the notification that follows
	} else if t.into != nil && response.ID == t.awaited {
		*t.into, response.Result = string(response.Result), []byte("{}")
		t.into = nil
	}
	return message, err
}
