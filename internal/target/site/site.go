// Package site brings up what an address names, and takes it down again.
package site

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/spec/config"
	"toolpact/internal/target"
	"toolpact/internal/target/page"
	"toolpact/internal/target/process"
	"toolpact/internal/target/server"
)

// running is a site with the process that serves it, if toolpact started that.
type running struct {
	target.Site
	server *process.Process
}

func (r running) Close() {
	r.Site.Close()
	r.server.Stop()
}

// Open returns the site of some settings, having started it if it was down and they say how.
func Open(ctx context.Context, settings *config.Site) (target.Site, error) {
	if !source.IsAddress(settings.Address) {
		return nil, notAnAddress(settings.Address)
	}
	started, err := start(ctx, settings)
	if err != nil {
		return nil, err
	}
	opened, err := open(ctx, settings)
	switch {
	case started == nil:
		return opened, err
	case err != nil:
		started.Stop()
		return nil, err
	}
	return running{opened, started}, nil
}

// notAnAddress repeats no part of what it is given that may be a password or a token.
func notAnAddress(given string) error {
	if strings.ContainsAny(given, "@?#") {
		return errors.New("the address is no URL; start it with http:// or https://, or with mcp: for a server")
	}
	return fmt.Errorf("%q is no URL; start it with http:// or https://, or with mcp: for a server", given)
}

func open(ctx context.Context, settings *config.Site) (target.Site, error) {
	reset := func(ctx context.Context) error {
		if settings.Reset == "" {
			return nil
		}
		bounded, cancel := context.WithTimeout(ctx, settings.StartTimeout)
		defer cancel()
		if err := process.Run(bounded, settings.Reset, settings.Folder); err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("the site's reset command failed: %w", err))
		}
		return nil
	}
	if source.IsServer(settings.Address) {
		return server.Open(ctx, settings, reset)
	}
	return page.Open(ctx, settings, reset)
}

// start runs the site's start command unless the address answers, and waits until it does.
func start(ctx context.Context, settings *config.Site) (*process.Process, error) {
	address := strings.TrimPrefix(settings.Address, "mcp:")
	if settings.Start == "" || !source.IsURL(address) || answers(ctx, address) {
		return nil, nil
	}
	p := process.New(settings.Start, settings.Folder)
	// Some development servers stop when their input ends, and others open a browser.
	input, err := p.StdinPipe()
	if err != nil {
		return nil, err
	}
	p.Env = append(os.Environ(), "BROWSER=none")
	if err := p.Start(); err != nil {
		return nil, errors.Join(err, input.Close())
	}
	if err := awaitAnswer(ctx, p, address, settings.StartTimeout); err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

func awaitAnswer(ctx context.Context, p *process.Process, address string, limit time.Duration) error {
	deadline, ended := time.After(limit), p.Ended
	for !answers(ctx, address) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ended:
			if err := p.Err(); err != nil {
				return fmt.Errorf("the site's start command failed: %w", err)
			}
			ended = nil // it may have left a server running
		case <-deadline:
			return fmt.Errorf("%s did not answer within %v of the start command; check its port, or raise startTimeout%s",
				source.Redacted(address), limit, p.LastWords())
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

// answers reports whether a server is up. A proxy in front of one that is still starting answers 502 to 504.
func answers(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return true // opening it will say what is wrong
	}
	request.Close = true
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		return untrusted
	}
	_ = response.Body.Close()
	return response.StatusCode < http.StatusBadGateway || response.StatusCode > http.StatusGatewayTimeout
}
