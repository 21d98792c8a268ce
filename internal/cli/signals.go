package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"
)

// tidier holds what must be undone before the process ends.
type tidier struct {
	mutex sync.Mutex
	// expected is set once the command has something to save or stop, and so is worth waiting for.
	expected bool
	steps    []func()
	// terminated, if set, is closed at SIGTERM, which then lets the command end by itself.
	terminated chan struct{}
}

// onTerminate returns a channel that is closed at the first SIGTERM, in place of the command's context ending.
func (t *tidier) onTerminate() <-chan struct{} {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.terminated = make(chan struct{})
	return t.terminated
}

// passesOn reports whether the command takes the signal itself.
func (t *tidier) passesOn(received os.Signal) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if received != syscall.SIGTERM || t.terminated == nil {
		return false
	}
	close(t.terminated)
	return true
}

func (t *tidier) expect() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.expected = true
}

func (t *tidier) isExpected() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.expected
}

func (t *tidier) add(step func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.steps = append(t.steps, step)
}

func (t *tidier) run() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, step := range slices.Backward(t.steps) {
		step()
	}
}

var errInterrupted = errors.New("interrupted")

// longestGoodbye is how long a command has to wind up after a signal.
const longestGoodbye = 10 * time.Second

// untilSignal runs a command, and is the one place that handles signals. The first
// ends the command's context, and a second stops waiting for it. Either way, all is tidied up.
func (a *app) untilSignal(run func(context.Context) error) error {
	defer a.tidy.run()
	signals, brokenPipes := make(chan os.Signal, 2), make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Caught, a closed standard output is an error like any other, and does not kill the process.
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- run(ctx) }()
	select {
	case err := <-done:
		return err
	case received := <-signals:
		if !a.tidy.passesOn(received) {
			cancel()
		}
	}
	if !a.tidy.isExpected() {
		return errInterrupted
	}
	select {
	case err := <-done:
		if errors.Is(err, context.Canceled) {
			return errInterrupted
		}
		return err
	case <-signals:
	case <-time.After(longestGoodbye):
	}
	return errInterrupted
}
