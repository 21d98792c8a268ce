// Package page drives Chromium, to list and call the WebMCP tools of a live page.
package page

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"toolpact/internal/data/source"
	"toolpact/internal/spec/config"
	"toolpact/internal/target"
)

// Site is a web site, open in a browser of its own.
type Site struct {
	target.Lookout
	settings *config.Site
	base     *url.URL
	browser  *browser
	gate     *gate
	signIn   storageState
	reset    func(context.Context) error
	// pictures counts the screenshots that were asked for.
	pictures atomic.Int32

	mutex sync.Mutex
	// longLived holds the paths of requests that were seen to stay open, and are not waited for again.
	longLived map[string]bool
	// askedFor holds the route that was opened for each that the site redirected it to.
	askedFor map[string]string
}

// Open starts a browser for a site. Reset is called before each fresh start.
func Open(ctx context.Context, settings *config.Site, reset func(context.Context) error) (*Site, error) {
	base, err := url.Parse(settings.Address)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%s is no valid URL; check its port, and percent-encode any password", source.Redacted(settings.Address))
	}
	s := &Site{settings: settings, base: base, reset: reset, longLived: map[string]bool{}, askedFor: map[string]string{}}
	headers, err := config.HeaderValues(settings.Headers)
	if err != nil {
		return nil, err
	}
	if s.signIn, err = readStorageState(settings.StorageState); err != nil {
		return nil, err
	}
	if s.browser, err = launch(ctx, settings.Browser); err != nil {
		return nil, err
	}
	if s.gate, err = openGate(ctx, s.browser, base, headers, settings.Hosts); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Open implements target.Site.
func (s *Site) Open(context.Context) (target.Visit, error) { return &Page{site: s}, nil }

// Close implements target.Site.
func (s *Site) Close() { s.browser.close() }

// resolve returns the URL of a route, which must be on the site.
func (s *Site) resolve(route string) (*url.URL, error) {
	if route == "" {
		return s.base, nil
	}
	address, err := s.base.Parse(route)
	if err != nil || originOf(address) != originOf(s.base) {
		return nil, fmt.Errorf("%s is not a path on the site", source.Redacted(route))
	}
	return address, nil
}

func originOf(address *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}

// Sightings implements target.Site. Where its address redirects, the tools count as that address's.
func (s *Site) Sightings() []target.Sighting {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sightings := s.Lookout.Sightings()
	for i := range sightings {
		sightings[i].Route = cmp.Or(s.askedFor[sightings[i].Route], sightings[i].Route)
	}
	return sightings
}

// noteRedirect notes where the site's own address leads, as from / to /en/.
func (s *Site) noteRedirect(asked, landed string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if asked == routeOf(s.base.String()) {
		s.askedFor[landed] = asked
	}
}
