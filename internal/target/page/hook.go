package page

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

//go:embed hook/*.js
var hookFiles embed.FS

var hookBody = sync.OnceValue(func() string {
	var body strings.Builder
	entries, _ := hookFiles.ReadDir("hook") // they are part of the program
	for _, entry := range entries {
		content, _ := hookFiles.ReadFile("hook/" + entry.Name())
		body.Write(content)
	}
	return body.String()
})

// hookSettings is what the hook is told.
type hookSettings struct {
	// Now is the time at which the page's clock starts, or "" for the real one.
	Now           string `json:"now"`
	HorizonOfLoad int64  `json:"horizonOfLoad"`
	// Late is set where the frame's own scripts have run already.
	Late bool `json:"late"`
	// While Guarded, calls are traced, and a WebSocket may send only to WritableHosts.
	Guarded       bool     `json:"guarded"`
	WritableHosts []string `json:"writableHosts"`
	// LocalStorage is what a fresh start has there.
	LocalStorage *value.Value `json:"localStorage"`
	Hasty        bool         `json:"hasty"`
}

const (
	hookName = `globalThis[Symbol.for("toolpact")]`
	// hookURL marks the hook's frames in a stack.
	hookURL = "toolpact:hook"
)

func (s hookSettings) script() string {
	s.HorizonOfLoad = horizonOfLoad.Milliseconds()
	return fmt.Sprintf(`((settings, hook) => { "use strict"; if (%s) return;
Object.defineProperty(globalThis, Symbol.for("toolpact"), { value: hook });
%s})(%s, {});
//# sourceURL=%s`, hookName, hookBody(), value.From(s), hookURL)
}

// errFrozen says that a script of the page keeps it from answering at all.
var errFrozen = errors.New("the page never yields: one of its scripts runs on and on")

// longestFreeze bounds one question to the page.
const longestFreeze = 10 * time.Second

// ask calls one of the hook's functions in a frame.
func (f frame) ask(ctx context.Context, function string, args ...*value.Value) (*value.Value, error) {
	return f.evaluate(ctx, fmt.Sprintf("%s.%s(...%s)", hookName, function, value.List(args...)))
}

// scriptError is what an expression threw.
type scriptError string

func (e scriptError) Error() string { return string(e) }

// evaluate returns an expression's value as JSON has it, with a Map as an object and a Set as a list.
func (f frame) evaluate(ctx context.Context, expression string) (*value.Value, error) {
	const plain = `(key, v) => v instanceof Map ? Object.fromEntries(v) : v instanceof Set ? [...v] : typeof v === "bigint" ? String(v) : v`
	bounded, cancel := context.WithTimeout(ctx, longestFreeze)
	defer cancel()
	got, err := send(bounded, f.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:   "(async () => JSON.stringify(await (" + expression + "\n), " + plain + "))()",
		AwaitPromise: new(true), ReturnByValue: new(true), UniqueContextID: f.script,
	})
	switch {
	case err != nil && ctx.Err() == nil && bounded.Err() != nil:
		return nil, errFrozen
	case err != nil:
		return nil, err
	case got.ExceptionDetails != nil:
		return nil, scriptError(firstLine(thrownBy(got.ExceptionDetails)))
	case len(got.Result.Value) == 0:
		return nil, nil
	}
	spelt, err := value.ParseJSON(string(got.Result.Value))
	if err != nil {
		return nil, err
	}
	return value.ParseJSON(spelt.Str())
}

func thrownBy(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return cmp.Or(details.Exception.Description, string(details.Exception.Value), details.Text)
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return text.Clip(source.RedactedIn(line), 300)
}

// send gives a command to one of the browser's sessions, for as long as ctx lasts.
func send[P, R any](ctx context.Context, session *session, command cdp.Command[P, R], params P) (R, error) {
	return cdp.Call(ctx, chromedp.FromContext(session.ctx).Target, command, params)
}

// tell is send for a command whose result says nothing.
func tell[P, R any](ctx context.Context, session *session, command cdp.Command[P, R], params P) error {
	_, err := send(ctx, session, command, params)
	return err
}
