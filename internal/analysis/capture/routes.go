package capture

import (
	"path"
	"slices"
	"strings"

	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
)

// newNamer returns what names a route in a contract: a named route that covers it, else itself with its ids as :id.
func newNamer(named []string, sightings []target.Sighting) func(route string) string {
	offers := map[string]string{}
	for _, s := range sightings {
		if _, seen := offers[s.Route]; !seen && s.Tools != nil {
			offers[s.Route] = toolNames(s)
		}
	}
	return func(route string) string {
		for _, wantPattern := range []bool{false, true} {
			for _, name := range named {
				if contract.IsPattern(name) == wantPattern && contract.RouteFits(name, route) {
					return name
				}
			}
		}
		if parent := path.Dir(route); hasLikeSibling(route, offers) {
			route = parent + "/:id"
		}
		return contract.Generalised(route)
	}
}

func toolNames(s target.Sighting) string {
	var names []string
	for _, tool := range s.Tools {
		names = append(names, tool.Get("name").Text())
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// hasLikeSibling reports whether a route such as /hotel/ritz has a neighbour with the same tools, and other ones than the page above.
func hasLikeSibling(route string, offers map[string]string) bool {
	parent := path.Dir(route)
	if strings.Trim(parent, "/#!") == "" || strings.HasSuffix(parent, "#") || offers[route] == "" || offers[route] == offers[parent] {
		return false
	}
	for other, tools := range offers {
		if other != route && path.Dir(other) == parent && tools == offers[route] && !strings.Contains(path.Base(route), ".") {
			return true
		}
	}
	return false
}
