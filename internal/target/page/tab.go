package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	cdptarget "github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/webmcp"
	"github.com/chromedp/chromedp"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// session is the protocol session of a tab, or of a frame of another site.
type session struct{ ctx context.Context }

// frame is a document's script context, and the session that reaches it. With no script, it is the session's top one.
type frame struct {
	session *session
	id      cdp.FrameID
	script  string
}

// tab is one tab, with cookies and storage of its own, and what its events have told.
type tab struct {
	site  *Site
	top   frame
	close func()
	// hook identifies the script that runs in each new document, and hookSource is its text.
	hook       cdppage.ScriptIdentifier
	hookSource string
	used       bool
	// spoilt is set once the tab holds what a wipe does not reach: a worker, another origin, a frozen script.
	spoilt atomic.Bool
	// hasOverflowed is set by an answer over largestAnswer, until that is reported.
	hasOverflowed atomic.Bool
	// cachedData is set once the answer to a script's request may have been cached.
	cachedData atomic.Bool

	mutex sync.Mutex
	// changed is closed, and replaced, at each event.
	changed chan struct{}
	frames  []frame
	// foreign holds the cross-site frames, which Chromium runs as targets of their own, until they are attached.
	foreign []cdptarget.ID
	loading bool
	// documents counts those of the top frame, and status is the last one's.
	documents, documentsAtWipe int
	status                     *network.Response
	traffic                    traffic
	thrown                     []string
	dialogs                    dialogs
	// answers holds the first response to each invocation.
	answers map[string]*value.Value
}

func (s *Site) newTab(ctx context.Context) (*tab, error) {
	t := &tab{site: s, changed: make(chan struct{}), answers: map[string]*value.Value{}, top: frame{session: &session{}}}
	t.top.session.ctx, t.close = chromedp.NewContext(s.browser.ctx, chromedp.WithNewBrowserContext(), chromedp.WithListener(t.listener(t.top.session)))
	err := t.attach(ctx, t.top.session)
	if err == nil {
		t.mutex.Lock()
		t.top.id = cdp.FrameID(chromedp.FromContext(t.top.session.ctx).Target.TargetID)
		t.mutex.Unlock()
		s.gate.addTab(t.top.id)
		// The same zone everywhere, so that what a page shows does not depend on the machine.
		err = tell(ctx, t.top.session, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "UTC"})
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *tab) attach(ctx context.Context, s *session) error {
	if err := chromedp.Do(s.ctx); err != nil {
		return err
	}
	// The raw events are read here, since the library's decoder stops at a lone surrogate.
	responses, _ := chromedp.FromContext(s.ctx).Target.Subscribe(webmcp.ToolResponded.Method) // it ends with the tab
	go func() {
		for raw := range responses {
			t.noteAnswer(string(raw))
		}
	}()
	if err := tell(ctx, s, webmcp.Enable, cdp.Empty{}); err != nil {
		return cmp.Or(ctx.Err(), errors.New("this browser has no WebMCP; use a current Chromium or Chrome"))
	}
	// The library turns these on, and each slows every load.
	return errors.Join(tell(ctx, s, css.Disable, cdp.Empty{}), tell(ctx, s, dom.Disable, cdp.Empty{}), tell(ctx, s, log.Disable, cdp.Empty{}))
}

var invocationID = text.Regexp(`"invocationId":"([^"]+)"`)

// largestAnswer is far more than any agent can read, and keeps exploring from copying hundreds of such.
const largestAnswer = 16 << 20

func (t *tab) noteAnswer(raw string) {
	if len(raw) > largestAnswer {
		t.hasOverflowed.Store(true)
	}
	response, err := value.ParseJSON(raw)
	id := response.Get("invocationId").Str()
	if match := invocationID().FindStringSubmatch(raw); err != nil && match != nil {
		id, response = match[1], value.Obj(value.Field("errorText", value.Str("the result cannot be read: "+err.Error())))
	}
	t.update(func() { t.answers[id] = cmp.Or(t.answers[id], response) })
}

// update makes a change to what is known, and wakes whoever waits for one.
func (t *tab) update(change func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *tab) read(look func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	look()
}

// await waits until a test of what is known holds, and reports whether it did within the limit.
func (t *tab) await(ctx context.Context, limit time.Duration, holds func() bool) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		t.mutex.Lock()
		done, changed := holds(), t.changed
		t.mutex.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-timer.C:
			return false
		case <-ctx.Done():
			return false
		case <-t.top.session.ctx.Done():
			return false
		}
	}
}

// mostThrown bounds the errors that are kept of a page that throws without end.
const mostThrown = 1000

func (t *tab) listener(s *session) func(event any) {
	return func(event any) {
		t.update(func() {
			t.noteFrames(s, event)
			t.noteTraffic(event)
			switch e := event.(type) {
			case *runtime.EventExceptionThrown:
				if len(t.thrown) < mostThrown {
					t.thrown = append(t.thrown, thrownBy(e.ExceptionDetails))
				}
			case *cdppage.EventJavascriptDialogOpening:
				answer := t.dialogs.answer(e)
				go func() { _ = tell(s.ctx, s, cdppage.HandleJavaScriptDialog, answer) }() // the page may have gone
			case *cdppage.EventWindowOpen, *inspector.EventTargetCrashed:
				t.spoilt.Store(true)
			}
		})
	}
}

func (t *tab) noteFrames(s *session, event any) {
	switch e := event.(type) {
	case *runtime.EventExecutionContextCreated:
		about, _ := value.ParseJSON(string(e.Context.AuxData))
		if id := cdp.FrameID(about.Get("frameId").Str()); about.Get("isDefault").IsTrue() && id != t.top.id && t.top.id != "" {
			t.frames = append(t.frames, frame{s, id, e.Context.UniqueID})
		}
		if source.IsURL(e.Context.Origin) && e.Context.Origin != originOf(t.site.base) {
			t.spoilt.Store(true)
		}
	case *runtime.EventExecutionContextDestroyed:
		t.frames = slices.DeleteFunc(t.frames, func(f frame) bool { return f.session == s && f.script == e.ExecutionContextUniqueID })
	case *runtime.EventExecutionContextsCleared:
		t.frames = slices.DeleteFunc(t.frames, func(f frame) bool { return f.session == s || s == t.top.session })
	case *cdptarget.EventAttachedToTarget:
		if e.TargetInfo.Type != "worker" { // that kind ends with its page
			t.spoilt.Store(true)
		}
		if e.TargetInfo.Type == "iframe" {
			t.foreign = append(t.foreign, e.TargetInfo.TargetID)
		}
	case *cdppage.EventFrameRequestedNavigation:
		t.loading = t.loading || e.FrameID == t.top.id && e.Disposition == cdppage.ClientNavigationDispositionCurrentTab && source.IsURL(e.URL)
	case *cdppage.EventFrameStartedLoading:
		t.loading = t.loading || e.FrameID == t.top.id
	case *cdppage.EventFrameStoppedLoading:
		t.loading = t.loading && e.FrameID != t.top.id
	case *cdppage.EventFrameNavigated:
		if e.Frame.ID == t.top.id {
			t.documents++
			clear(t.traffic.open)
		}
	}
}

// attachForeign reaches the frames of other sites that have come since it was last called.
func (t *tab) attachForeign(ctx context.Context) (found bool) {
	var foreign []cdptarget.ID
	t.read(func() { foreign, t.foreign = t.foreign, nil })
	for _, id := range foreign {
		s := &session{}
		s.ctx, _ = chromedp.NewContext(t.top.session.ctx, chromedp.WithTargetID(id), chromedp.WithListener(t.listener(s))) // it ends with the tab
		_ = t.attach(ctx, s)                                                                                               // the frame may be gone again
	}
	return foreign != nil
}

// install has the hook run in each new document.
func (t *tab) install(ctx context.Context, settings hookSettings) error {
	script := settings.script()
	if script == t.hookSource {
		return nil
	}
	if t.hook != "" {
		if err := tell(ctx, t.top.session, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: t.hook}); err != nil {
			return err
		}
	}
	added, err := send(ctx, t.top.session, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	t.hook, t.hookSource = added.Identifier, script
	return err
}

const loadTimeout = 30 * time.Second

// navigate returns once the document has come, with the server's answer. That is nil where only the fragment changed.
func (t *tab) navigate(ctx context.Context, address string) (answer *network.Response, err error) {
	var before int
	t.read(func() { before, t.status = t.documents, nil })
	bounded, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	started, err := send(bounded, t.top.session, cdppage.Navigate, cdppage.NavigateParams{URL: address})
	if err == nil && started.ErrorText == "" && started.LoaderID != "" {
		t.await(bounded, loadTimeout, func() bool { return t.documents > before })
	}
	t.read(func() { answer = t.status })
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bounded.Err() != nil:
		t.spoilt.Store(true)
		return nil, fmt.Errorf("the page did not load in %v", loadTimeout)
	case answer != nil && answer.Status >= http.StatusBadRequest:
		return answer, fmt.Errorf("the server answered %d %s", answer.Status, answer.StatusText)
	case err == nil && started.ErrorText != "":
		err = errors.New(started.ErrorText)
	}
	if err != nil {
		return nil, fmt.Errorf("the page did not load: %w", err)
	}
	return answer, nil
}
