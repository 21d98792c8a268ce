package page

import (
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// traffic is the requests of a tab's scripts.
type traffic struct {
	open map[network.RequestID]*exchange
	// made holds those since the step began.
	made []*exchange
}

// exchange is one request, and what came of it.
type exchange struct {
	method, address, body string
	kind                  network.ResourceType
	since                 time.Time
	status                int
	// failure is the browser's reason, where there was no answer.
	failure string
}

func (x *exchange) path() string {
	path, _, _ := strings.Cut(x.address, "?")
	return path
}

const (
	// A request that stays open for longer is taken for a long poll.
	longestRequest = 5 * time.Second
	mostExchanges  = 1000
)

var mayBeCached = text.Regexp(`(?i)max-age=[1-9]|immutable`)

func (t *tab) noteTraffic(event any) {
	open := t.traffic.open
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		// Only these can bring a tool or a change. A frame's document may finish in another session.
		if e.Type != network.ResourceTypeScript && e.Type != network.ResourceTypeFetch && e.Type != network.ResourceTypeXHR || e.LoaderID == "" {
			return
		}
		if open == nil {
			t.traffic.open = map[network.RequestID]*exchange{}
		}
		x := &exchange{method: e.Request.Method, address: e.Request.URL, kind: e.Type, since: time.Now()}
		for _, part := range e.Request.PostDataEntries {
			x.body += string(part.Bytes)
		}
		t.traffic.open[e.RequestID] = x
		if len(t.traffic.made) < mostExchanges {
			t.traffic.made = append(t.traffic.made, x)
		}
	case *network.EventResponseReceived:
		if e.Type == network.ResourceTypeDocument && e.FrameID == t.top.id {
			t.status = e.Response
		}
		x := open[e.RequestID]
		if x == nil {
			return
		}
		x.status = int(e.Response.Status)
		if x.kind != network.ResourceTypeScript && isCacheable(value.From(e.Response.Headers)) {
			t.cachedData.Store(true)
		}
		// A body that the page never reads never finishes. The hook sees those that it does read.
		if x.kind == network.ResourceTypeFetch {
			delete(open, e.RequestID)
		}
	case *network.EventLoadingFinished:
		delete(open, e.RequestID)
	case *network.EventLoadingFailed:
		if x := open[e.RequestID]; x != nil && !e.Canceled {
			x.failure = e.ErrorText
		}
		delete(open, e.RequestID)
	}
}

func isCacheable(headers *value.Value) bool {
	return slices.ContainsFunc(headers.Members(), func(m value.Member) bool {
		name := strings.ToLower(m.Key)
		return name == "last-modified" || name == "expires" || name == "cache-control" && mayBeCached().MatchString(m.Value.Str())
	})
}

// isQuiet reports whether no request is open that is worth waiting for. The tab must be locked.
func (t *tab) isQuiet() bool {
	t.site.mutex.Lock()
	defer t.site.mutex.Unlock()
	quiet := true
	for _, x := range t.traffic.open {
		if time.Since(x.since) > longestRequest {
			t.site.longLived[x.path()] = true
		}
		quiet = quiet && t.site.longLived[x.path()]
	}
	return quiet
}
