// Package process runs the commands that a user names, and stops all that they start.
package process

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"toolpact/internal/data/text"
)

// Process is a shell command that is running, or has run.
type Process struct {
	*exec.Cmd
	output tail
	// Ended is closed once the command has.
	Ended chan struct{}
	err   error
}

// New returns a command that is yet to start. What it prints is kept, unless its Stdout is set otherwise.
func New(command, folder string) *Process {
	p := &Process{Cmd: shell(command), Ended: make(chan struct{})}
	p.Dir, p.Stdout, p.Stderr = folder, &p.output, &p.output
	p.WaitDelay = 100 * time.Millisecond // for what it left running, which holds its output open
	return p
}

// Start starts the command.
func (p *Process) Start() error {
	if err := p.Cmd.Start(); err != nil {
		return err
	}
	go func() {
		if p.err = p.Wait(); errors.Is(p.err, exec.ErrWaitDelay) {
			p.err = nil
		}
		close(p.Ended)
	}()
	return nil
}

// Err returns why a command that has ended failed, with the last that it printed.
func (p *Process) Err() error {
	if p.err == nil {
		return nil
	}
	return fmt.Errorf("%w%s", p.err, p.LastWords())
}

// LastWords returns the end of what the command printed, to follow a sentence.
func (p *Process) LastWords() string {
	said := strings.TrimSpace(colours().ReplaceAllString(p.output.String(), ""))
	if said == "" {
		return ""
	}
	lines := strings.Split(strings.ReplaceAll(said, "\r", ""), "\n")
	return "; it printed:\n  " + strings.Join(lines[max(len(lines)-10, 0):], "\n  ")
}

var colours = text.Regexp("\x1b\\[[0-9;]*[A-Za-z]")

// Run runs a command to its end.
func Run(ctx context.Context, command, folder string) error {
	p := New(command, folder)
	if err := p.Start(); err != nil {
		return err
	}
	select {
	case <-p.Ended:
		return p.Err()
	case <-ctx.Done():
		p.Stop()
		return ctx.Err()
	}
}

// tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	kept  []byte
}

func (t *tail) Write(more []byte) (int, error) {
	const size = 4 << 10
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, more...)
	t.kept = t.kept[max(len(t.kept)-size, 0):]
	return len(more), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return string(t.kept)
}
