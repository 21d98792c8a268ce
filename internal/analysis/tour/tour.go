// Package tour opens a site's pages, so that their tools are seen.
package tour

import (
	"context"
	"errors"
	"slices"

	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
)

// Routes opens the site's address, the routes that its settings name, and those of a
// contract, which may be nil. It returns those of the contract's that are not there, or lead elsewhere.
func Routes(ctx context.Context, on target.Visit, settings *config.Site, tools *contract.Contract) (missing []string, err error) {
	if err := on.Start(ctx, target.Start{}); err != nil || !on.Senses().Route {
		return nil, err
	}
	visited := []string{contract.RouteOf(settings.Address)}
	for _, route := range slices.Concat(settings.Routes, routesOf(tools)) {
		if contract.IsPattern(route) || slices.Contains(visited, route) {
			continue
		}
		visited = append(visited, route)
		err := on.Start(ctx, target.Start{Route: route})
		switch {
		case errors.Is(err, target.ErrNoPage) && !slices.Contains(settings.Routes, route):
			missing = append(missing, route)
		case err != nil:
			return nil, err
		case !contract.RouteFits(route, on.Route()) && slices.Contains(routesOf(tools), route):
			missing = append(missing, route)
		}
	}
	return missing, nil
}

func routesOf(tools *contract.Contract) (routes []string) {
	if tools != nil {
		for _, t := range tools.Tools {
			routes = append(routes, t.Routes...)
		}
	}
	return routes
}
