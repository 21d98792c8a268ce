// Package server calls the tools of an MCP server, over standard input and output or streamable HTTP.
package server

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/spec/config"
	"toolpact/internal/target"
)

// Site is an MCP server. Each run has a process or a session of its own.
type Site struct {
	target.Lookout
	settings *config.Site
	reset    func(context.Context) error
	dial     func() (link, error)

	mutex sync.Mutex
	// sessions is nil once the site is closed.
	sessions map[*session]bool
}

// Open returns the server that some settings name. Reset is called before each fresh start.
func Open(_ context.Context, settings *config.Site, reset func(context.Context) error) (target.Site, error) {
	s := &Site{settings: settings, reset: reset, sessions: map[*session]bool{}}
	switch rest := strings.TrimSpace(strings.TrimPrefix(settings.Address, "mcp:")); {
	case rest == "":
		return nil, errors.New("the address names no server; write mcp:COMMAND or mcp:URL")
	case source.IsURL(rest):
		to, err := newEndpoint(rest, settings)
		if err != nil {
			return nil, s.named(err)
		}
		s.dial = func() (link, error) { return newRemote(to), nil }
	default:
		s.dial = func() (link, error) { return spawn(rest, settings.Folder) }
	}
	return s, nil
}

// Open implements target.Site.
func (s *Site) Open(context.Context) (target.Visit, error) { return &Visit{site: s}, nil }

// Close implements target.Site. It also ends the visits that were left open.
func (s *Site) Close() {
	s.mutex.Lock()
	open := s.sessions
	s.sessions = nil
	s.mutex.Unlock()
	for one := range open {
		one.close()
	}
}

// begin returns a session that is yet to connect, and that Close will end.
func (s *Site) begin() (*session, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.sessions == nil {
		return nil, errors.New("it has been closed")
	}
	over, err := s.dial()
	if err != nil {
		return nil, err
	}
	begun := newSession(over)
	s.sessions[begun] = true
	return begun, nil
}

func (s *Site) end(one *session) {
	one.close()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.sessions, one)
}

// startLimit is shorter than a page's by default, since a server has nothing to build.
func (s *Site) startLimit() time.Duration {
	const usual = 15 * time.Second
	if s.settings.Node.Get("startTimeout") != nil {
		return s.settings.StartTimeout
	}
	return min(usual, s.settings.StartTimeout)
}

func (s *Site) named(err error) error {
	return fmt.Errorf("%s: %w", source.Redacted(s.settings.Address), err)
}
