package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/webmcp"
	"github.com/chromedp/chromedp"

	"toolpact/internal/data/value"
)

var (
	//go:embed hook.js
	hookScript string
	//go:embed list.js
	listScript string
	//go:embed observe.js
	observeScript string
)

const (
	loadTimeout = 30 * time.Second
	// Real apps register their tools up to 250 ms after the load event.
	quietAfterLoad = 400 * time.Millisecond
	quietAfterCall = 60 * time.Millisecond
	longestSettle  = 6 * time.Second
	pollInterval   = 20 * time.Millisecond
)

// Page is one tab, with cookies and storage of its own.
type Page struct {
	// Context is the tab's, for chromedp actions.
	Context context.Context
	// CallTimeout bounds each call of a tool.
	CallTimeout time.Duration

	close    func()
	mutex    sync.Mutex
	frames   []frame
	requests map[network.RequestID]bool
	// foreign holds the cross-site frames, which Chromium runs as targets of their own, until they are attached.
	foreign []target.ID
	thrown  string
}

// Thrown returns the page's first uncaught error, or "".
func (p *Page) Thrown() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.thrown
}

// frame is a document's script context, and the session that reaches it.
type frame struct {
	session *context.Context
	id      cdp.FrameID
	script  string
}

// Open loads a URL, and waits until its tools have settled.
func (b *Browser) Open(url string) (*Page, error) {
	p := &Page{requests: map[network.RequestID]bool{}, CallTimeout: 30 * time.Second}
	p.Context, p.close = chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext(), chromedp.WithListener(p.listener(&p.Context)))
	if err := p.load(url); err != nil {
		p.Close()
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	return p, nil
}

// Close closes the tab.
func (p *Page) Close() { p.close() }

func (p *Page) load(url string) error {
	if err := chromedp.Do(p.Context); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(p.Context, loadTimeout)
	defer cancel()
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hookScript}); err != nil {
		return err
	} else if _, err := chromedp.Call(ctx, webmcp.Enable, cdp.Empty{}); err != nil {
		return errors.New("this browser has no WebMCP; use a current Chromium or Chrome")
	}
	response, err := chromedp.Run(ctx, chromedp.NavigateResponse(url))
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the page did not load in %v", loadTimeout)
	case err != nil:
		return fmt.Errorf("the page did not load: %w", err)
	case response != nil && response.Status >= 400:
		return fmt.Errorf("the server answered %d %s", response.Status, response.StatusText)
	}
	if supported, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean(document.modelContext)")); err != nil || !supported {
		return errors.Join(err, errors.New("document.modelContext is absent; WebMCP needs https or localhost, and a current Chromium or Chrome"))
	}
	p.settle(quietAfterLoad, true)
	return nil
}

func (p *Page) listener(session *context.Context) func(event any) {
	return func(event any) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		switch e := event.(type) {
		case *runtime.EventExecutionContextCreated:
			if about, _ := value.ParseJSON(string(e.Context.AuxData)); about.Get("isDefault").IsTrue() {
				p.frames = append(p.frames, frame{session, cdp.FrameID(about.Get("frameId").Str()), e.Context.UniqueID})
			}
		case *runtime.EventExecutionContextDestroyed:
			p.frames = slices.DeleteFunc(p.frames, func(f frame) bool { return f.session == session && f.script == e.ExecutionContextUniqueID })
		case *runtime.EventExecutionContextsCleared:
			p.frames = slices.DeleteFunc(p.frames, func(f frame) bool { return f.session == session })
		case *runtime.EventExceptionThrown:
			if thrown := e.ExceptionDetails.Exception; thrown != nil && p.thrown == "" {
				p.thrown, _, _ = strings.Cut(thrown.Description, "\n")
			}
		case *target.EventAttachedToTarget:
			if e.TargetInfo.Type == "iframe" {
				p.foreign = append(p.foreign, e.TargetInfo.TargetID)
			}
		case *network.EventRequestWillBeSent:
			// Only these can bring a tool. A frame's document may finish in another session.
			if e.Type == network.ResourceTypeScript || e.Type == network.ResourceTypeFetch || e.Type == network.ResourceTypeXHR {
				p.requests[e.RequestID] = true
			}
		case *network.EventLoadingFinished:
			delete(p.requests, e.RequestID)
		case *network.EventLoadingFailed:
			delete(p.requests, e.RequestID)
		case *page.EventJavascriptDialogOpening:
			// An open dialog blocks the page. Confirming it is a person's decision, so it is dismissed.
			go func() {
				_, _ = chromedp.Call(*session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: e.Type == "beforeunload"})
			}()
		}
	}
}

// Tool is a tool that a page registers, or tried to.
type Tool struct {
	// Declaration is what the author wrote, where that could be seen.
	Declaration *value.Value
	// Refused is the browser's reason, if it refused the registration.
	Refused string

	frame          frame
	waitsForPerson bool
}

// Tools returns the tools of every frame as they are now.
func (p *Page) Tools() []Tool {
	tools, _ := p.list()
	return tools
}

func (p *Page) list() (tools []Tool, busy bool) {
	p.mutex.Lock()
	foreign := p.foreign
	p.foreign = nil
	p.mutex.Unlock()
	for _, id := range foreign {
		session := new(context.Context)
		*session, _ = chromedp.NewContext(p.Context, chromedp.WithTargetID(id), chromedp.WithListener(p.listener(session))) // it ends with the tab
		_, _ = chromedp.Call(*session, webmcp.Enable, cdp.Empty{})                                                          // the frame may be gone again
	}
	p.mutex.Lock()
	frames, busy := slices.Clone(p.frames), len(p.requests) > 0 || foreign != nil
	p.mutex.Unlock()
	for _, f := range frames {
		listing, _ := evaluate(*f.session, f.script, listScript) // a frame that is going away has no tools
		busy = busy || listing.Get("busy").IsTrue()
		for _, entry := range listing.Get("entries").Items() {
			tools = append(tools, Tool{entry.Get("tool"), entry.Get("refused").Str(), f, entry.Get("waitsForPerson").IsTrue()})
		}
	}
	return tools, busy
}

// evaluate runs a script that gives JSON text. An empty script context is the top frame's.
func evaluate(session context.Context, script string, source string) (*value.Value, error) {
	ctx, cancel := context.WithTimeout(session, longestSettle)
	defer cancel()
	result, err := chromedp.Run(ctx, chromedp.Evaluate[string](source, chromedp.EvalAwaitPromise, func(params *runtime.EvaluateParams) { params.UniqueContextID = script }))
	if err != nil {
		return nil, err
	}
	return value.ParseJSON(result)
}

// settle waits until the tools have not changed for a while. After a load it
// also waits for a first tool, and for timers and requests that could bring more.
func (p *Page) settle(quiet time.Duration, afterLoad bool) {
	start, changed, last := time.Now(), time.Now(), ""
	for ; time.Since(start) < longestSettle && p.Context.Err() == nil; time.Sleep(pollInterval) {
		tools, busy := p.list()
		var now strings.Builder
		for _, t := range tools {
			now.WriteString(t.Declaration.String() + t.Refused)
		}
		if now.String() != last {
			changed, last = time.Now(), now.String()
		}
		if time.Since(changed) >= quiet && (!afterLoad || !busy && tools != nil) {
			return
		}
	}
}

// Observe returns, for each selector, what it finds in the top frame.
func (p *Page) Observe(selectors []string) (*value.Value, error) {
	return evaluate(p.Context, "", "(\n"+observeScript+")("+value.Strings(selectors).String()+")")
}
