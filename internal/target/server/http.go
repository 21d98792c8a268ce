package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/spec/config"
)

// endpoint is the one URL that requests go to, and the headers that they carry.
type endpoint struct {
	address *url.URL
	headers map[string]string
}

func newEndpoint(address string, settings *config.Site) (endpoint, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return endpoint{}, errors.New("it is no valid URL; check its port, and percent-encode any password")
	}
	headers, err := config.HeaderValues(settings.Headers)
	return endpoint{parsed, headers}, err
}

// remote is a session with a server over streamable HTTP.
type remote struct {
	endpoint
	transport *http.Transport

	mutex sync.Mutex
	// version is the protocol's, once agreed. Behind a tap, the library does not learn of it.
	version string
	// trouble is what went wrong with the last message that was posted.
	trouble error
}

func newRemote(to endpoint) *remote {
	return &remote{endpoint: to, transport: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}}
}

// Connect tells the library only the origin, so that none of its errors can hold a token.
func (r *remote) Connect(ctx context.Context) (mcp.Connection, error) {
	client := &http.Client{
		Transport:     r,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	origin := r.address.Scheme + "://" + r.address.Host
	transport := &mcp.StreamableClientTransport{Endpoint: origin, HTTPClient: client, MaxRetries: 1}
	return transport.Connect(ctx)
}

func (r *remote) agreeOn(version string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.version = version
}

// RoundTrip implements http.RoundTripper.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL = r.address
	if user := r.address.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	for name, given := range r.headers {
		request.Header.Set(name, given)
	}
	r.mutex.Lock()
	if r.version != "" {
		request.Header.Set("Mcp-Protocol-Version", r.version)
	}
	r.mutex.Unlock()
	response, err := r.transport.RoundTrip(request)
	if request.Method == http.MethodPost && request.Context().Err() == nil {
		r.mutex.Lock()
		r.trouble = troubleWith(response, err, r.version != "")
		r.mutex.Unlock()
	}
	return response, err
}

func troubleWith(response *http.Response, err error, wasUp bool) error {
	switch {
	case err != nil && wasUp:
		return fmt.Errorf("%w, or can no longer be reached: %w", errDied, err)
	case err != nil:
		return fmt.Errorf("the server cannot be reached: %w", err)
	case response.StatusCode == http.StatusUnauthorized, response.StatusCode == http.StatusForbidden:
		return fmt.Errorf("the server answers %s; give the site headers that are signed in", response.Status)
	case response.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("the server answers %s", response.Status)
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("the server answers %s, and no redirect is followed; give the address that it leads to", response.Status)
	}
	return nil
}

func (r *remote) explain(err error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case r.trouble != nil:
		return r.trouble
	case r.version == "":
		return fmt.Errorf("the server does not speak MCP over streamable HTTP: %w", err)
	}
	return fmt.Errorf("%w, or broke off its answer: %w", errDied, err)
}

func (*remote) lastWords() string { return "" }

// cut ends the session, but does not wait long on a server that is stuck.
func (r *remote) cut(hangUp func()) {
	done := make(chan struct{})
	go func() {
		hangUp()
		r.transport.CloseIdleConnections()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(time.Second):
	}
}
