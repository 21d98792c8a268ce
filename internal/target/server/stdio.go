package server

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/target/process"
)

// child is a server that toolpact runs, and talks to on its standard input and output.
type child struct {
	process *process.Process
	input   io.WriteCloser
	// output is not the command's own pipe, which is closed on exit with the last answer unread.
	output *os.File
}

// lastBreath is how long a process that is ending gets to do so, and to be read to the end.
const lastBreath = 500 * time.Millisecond

func spawn(command, folder string) (link, error) {
	c := &child{process: process.New(command, folder)}
	output, childsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c.output, c.process.Stdout = output, childsEnd
	if c.input, err = c.process.StdinPipe(); err == nil {
		err = c.process.Start()
	}
	_ = childsEnd.Close() // the child has its own copy
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	go func() {
		<-c.process.Ended
		time.Sleep(lastBreath)
		_ = output.Close() // what the server left running may hold the other end
	}()
	return c, nil
}

func (c *child) Connect(ctx context.Context) (mcp.Connection, error) {
	return (&mcp.IOTransport{Reader: io.NopCloser(newMessages(c.output)), Writer: c.input}).Connect(ctx)
}

func (*child) agreeOn(string) {}

func (c *child) explain(err error) error {
	if junk, ok := errors.AsType[junkError](err); ok {
		return junk
	}
	if !c.endsWithin(lastBreath) {
		return fmt.Errorf("the connection to the server broke: %w%s", err, c.lastWords())
	}
	return fmt.Errorf("%w (%v)%s", errDied, c.process.ProcessState, c.lastWords())
}

func (c *child) lastWords() string { return source.RedactedIn(c.process.LastWords()) }

func (c *child) endsWithin(limit time.Duration) bool {
	select {
	case <-c.process.Ended:
		return true
	case <-time.After(limit):
		return false
	}
}

// cut closes the server's input first, which is MCP's way to ask it to end.
func (c *child) cut(hangUp func()) {
	_ = c.input.Close() // the library may have
	c.endsWithin(lastBreath / 5)
	c.process.Stop()
	go hangUp() // it waits for the output to close
}

// junkError is a line of a server's output that is no message.
type junkError string

func (line junkError) Error() string {
	return fmt.Sprintf("the server printed %q, which is no JSON-RPC message; it must log to standard error",
		text.Clip(source.RedactedIn(string(line)), 100))
}

// messages reads a server's output, and fails at the first line that is no message.
type messages struct {
	lines  *bufio.Scanner
	unread []byte
}

func newMessages(output io.Reader) *messages {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, mcp.DefaultMaxLineLength)
	return &messages{lines: lines}
}

func (m *messages) Read(into []byte) (int, error) {
	for len(m.unread) == 0 {
		if !m.lines.Scan() {
			return 0, cmp.Or(m.lines.Err(), io.EOF)
		}
		line := bytes.TrimSpace(m.lines.Bytes())
		if len(line) == 0 {
			continue
		} else if !json.Valid(line) || !bytes.Contains(line, []byte(`"jsonrpc"`)) {
			return 0, junkError(line)
		}
		m.unread = append(bytes.Clone(line), '\n')
	}
	n := copy(into, m.unread)
	m.unread = m.unread[n:]
	return n, nil
}
