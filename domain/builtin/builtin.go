// Package builtin lists the domains that are written in Go.
package builtin

import (
	"maps"
	"slices"

	"toolpact/domain"
	"toolpact/domain/clause"
	"toolpact/domain/ticket"
)

var domains = map[string]func() domain.Domain{
	"clause": clause.New,
	"ticket": ticket.New,
}

// Names returns the names of the built-in domains.
func Names() []string { return slices.Sorted(maps.Keys(domains)) }

// Named returns the built-in domain of that name, or nil.
func Named(name string) domain.Domain {
	if create := domains[name]; create != nil {
		return create()
	}
	return nil
}
