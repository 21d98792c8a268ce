package target

import (
	"slices"
	"strings"
	"sync"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// Sighting is the tools that a site declared at one moment.
type Sighting struct {
	// Route is "" on a server.
	Route string
	// Tools are in the form of a contract's, and include those that the browser refused.
	Tools []*value.Value
	// Clue may explain a tool that is missing, as in "it threw TypeError".
	Clue string
}

// Lookout collects a site's sightings, and reads each declaration once. It is safe for concurrent use.
type Lookout struct {
	mutex     sync.Mutex
	sightings []Sighting
	seen      map[string]bool
	tools     map[string]*contract.Tool
}

// Note keeps a sighting, and returns those of its tools that an agent can call.
func (l *Lookout) Note(s Sighting) (offered []*contract.Tool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.seen == nil {
		l.seen, l.tools = map[string]bool{}, map[string]*contract.Tool{}
	}
	var whole strings.Builder
	whole.WriteString(s.Route + s.Clue)
	for _, declaration := range s.Tools {
		spelt := declaration.String()
		whole.WriteString(spelt)
		if l.tools[spelt] == nil {
			l.tools[spelt] = contract.ToolOf(declaration)
		}
		if declaration.Get(contract.RefusedKey) == nil {
			offered = append(offered, l.tools[spelt])
		}
	}
	if key := whole.String(); !l.seen[key] {
		l.seen[key] = true
		l.sightings = append(l.sightings, s)
	}
	return offered
}

// Sightings implements Site.
func (l *Lookout) Sightings() []Sighting {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.sightings)
}
