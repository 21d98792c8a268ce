package page

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"toolpact/internal/data/value"
	"toolpact/internal/target"
)

// blankPath is an empty page on the site's origin, which the gate serves itself. Storage is cleared and seeded there.
const blankPath = "/.toolpact-blank"

// gate sees the browser's requests before they leave, those of workers and other sites' frames included.
type gate struct {
	browser *browser
	origin  string
	headers map[string]string
	// writable are the hosts that the user named.
	writable []string

	mutex sync.Mutex
	// guarded is set while toolpact picks the calls.
	guarded bool
	// tops holds the tabs' main frames.
	tops    map[cdp.FrameID]bool
	blocked []string
}

func openGate(ctx context.Context, b *browser, base *url.URL, headers map[string]string, hosts []string) (*gate, error) {
	g := &gate{browser: b, origin: originOf(base), headers: headers, tops: map[cdp.FrameID]bool{}}
	_, own, _ := strings.Cut(g.origin, "://")
	g.writable = append([]string{own}, hosts...)
	paused, _ := b.session().Subscribe(fetch.RequestPaused.Method) // it ends with the browser
	go func() {
		for raw := range paused {
			event, _ := value.ParseJSON(string(raw))
			go g.decide(event)
		}
	}()
	return g, g.guard(ctx, false)
}

// guard turns on or off the blocking of what could write to, or lead to, a host that the user did not name.
func (g *gate) guard(ctx context.Context, on bool) error {
	g.mutex.Lock()
	g.guarded = on
	g.mutex.Unlock()
	patterns := []*fetch.RequestPattern{{URLPattern: "*" + blankPath}}
	if on || len(g.headers) > 0 {
		patterns = []*fetch.RequestPattern{{URLPattern: "*"}}
	}
	_, err := cdp.Call(ctx, g.browser.session(), fetch.Enable, fetch.EnableParams{Patterns: patterns})
	return err
}

// decide answers one paused request. It may be gone by then, which is no matter.
func (g *gate) decide(event *value.Value) {
	ctx, session, id := g.browser.ctx, g.browser.session(), fetch.RequestID(event.Get("requestId").Str())
	address, err := url.Parse(event.At("request", "url").Str())
	if err != nil {
		address = &url.URL{}
	}
	method, isDocument := event.At("request", "method").Str(), event.Get("resourceType").Str() == "Document"
	isOwn := originOf(address) == g.origin
	g.mutex.Lock()
	leaves := g.guarded && !isOwn && isDocument && g.tops[cdp.FrameID(event.Get("frameId").Str())]
	writes := g.guarded && !isOwn && !slices.Contains(g.writable, address.Host) && !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, method)
	// A call that only counts itself has gone as it would have.
	isCounting := event.Get("resourceType").Str() == "Ping" || target.Analytics().MatchString(address.Host+address.Path)
	if leaves || writes && !isCounting {
		g.blocked = append(g.blocked, address.Host)
	}
	g.mutex.Unlock()
	switch {
	case address.Path == blankPath:
		headers := []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}}
		body := []byte(`<!doctype html><link rel="icon" href="data:,">`)
		_, _ = cdp.Call(ctx, session, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: id, ResponseCode: http.StatusOK, ResponseHeaders: headers, Body: body})
	case leaves: // with no content, the browser stays where it is
		_, _ = cdp.Call(ctx, session, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: id, ResponseCode: http.StatusNoContent})
	case writes:
		_, _ = cdp.Call(ctx, session, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonBlockedByClient})
	case isOwn && len(g.headers) > 0:
		_, _ = cdp.Call(ctx, session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id, Headers: g.withHeaders(event.At("request", "headers"))})
	default:
		_, _ = cdp.Call(ctx, session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id})
	}
}

func (g *gate) withHeaders(own *value.Value) (all []*fetch.HeaderEntry) {
	replaced := map[string]bool{}
	for name, given := range g.headers {
		replaced[strings.ToLower(name)] = true
		all = append(all, &fetch.HeaderEntry{Name: name, Value: given})
	}
	for _, m := range own.Members() {
		if !replaced[strings.ToLower(m.Key)] {
			all = append(all, &fetch.HeaderEntry{Name: m.Key, Value: m.Value.Str()})
		}
	}
	return all
}

// takeBlocked returns the hosts that requests were kept from since it was last called.
func (g *gate) takeBlocked() (hosts []string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	hosts, g.blocked = g.blocked, nil
	return hosts
}

func (g *gate) addTab(top cdp.FrameID) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.tops[top] = true
}
