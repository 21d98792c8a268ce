package mcpserve

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// unreadable is the method of a notification that stands, in its place in the order, for a line that is no message.
// The library would end the session at such a line.
const unreadable = "toolpact/unreadable"

// badLine is what is known of that line.
type badLine struct {
	Code int64           `json:"code"`
	ID   json.RawMessage `json:"id"`
	// MayBeCall is set if it speaks of a tool's call.
	MayBeCall bool `json:"mayBeCall"`
}

// copyMessages copies each line that is a message, and a notification for each that is not. It takes a batch apart.
func copyMessages(to *io.PipeWriter, from io.Reader) {
	lines := bufio.NewScanner(source.Decode(from))
	lines.Buffer(nil, source.MaxFileSize)
	var err error
	for err == nil && lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		var batch []json.RawMessage
		if len(line) > 0 && (line[0] != '[' || json.Unmarshal(line, &batch) != nil || len(batch) == 0) {
			batch = []json.RawMessage{line}
		}
		for _, message := range batch {
			_, err = to.Write(append(readable(message), '\n'))
		}
	}
	_ = to.CloseWithError(errors.Join(err, lines.Err())) // it always returns nil
}

func readable(line []byte) []byte {
	bad := badLine{Code: jsonrpc.CodeParseError, MayBeCall: bytes.Contains(line, []byte("tools/call"))}
	if json.Valid(line) {
		message, err := jsonrpc.DecodeMessage(line)
		request, _ := message.(*jsonrpc.Request)
		isCallWithoutID := request != nil && request.Method == "tools/call" && !request.IsCall()
		if err == nil && !isCallWithoutID && len(line) < mcp.DefaultMaxLineLength/2 {
			return bytes.Clone(line)
		}
		bad.Code = jsonrpc.CodeInvalidRequest
		parsed, _ := value.ParseJSON(string(line))
		if id := parsed.Get("id"); id.Kind() == value.String || id.Kind() == value.Number {
			bad.ID = id.AppendJSON(nil)
		}
	}
	params, _ := json.Marshal(bad) // every field is plain data
	notification, _ := jsonrpc.EncodeMessage(&jsonrpc.Request{Method: unreadable, Params: params})
	return notification
}

// reply is the error that JSON-RPC asks for.
func (b badLine) reply() []byte {
	id, _ := value.ParseJSON(string(b.ID))
	problem := value.Obj(value.Field("code", value.Int(b.Code)), value.Field("message", value.Str("send one JSON-RPC message a line, of under 8 MiB")))
	return append(value.Obj(value.Field("jsonrpc", value.Str("2.0")), value.Field("id", id.Or(value.Nil)), value.Field("error", problem)).AppendJSON(nil), '\n')
}
