package capture

import (
	"slices"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// overlay lays what was seen on an earlier contract.
type overlay struct {
	in      Input
	result  *Result
	seen    []*sighted
	visited []string
	named   []string
	// usesRoutes is set if the contract says which page has which tool.
	usesRoutes bool
}

// apply returns the earlier tools as they are now, in their order, and the tools that are new.
func (o *overlay) apply() (tools []*value.Value, added []*sighted) {
	taken := map[*sighted]bool{}
	for _, old := range o.in.Earlier.Tools {
		kept := old.Node
		if !o.in.Earlier.Own {
			kept = old.Declaration().Merge(old.Node.Pick("effect", "bind", "availableWhen", "ui", "routes"))
		}
		elsewhere := slices.DeleteFunc(slices.Clone(old.Routes), func(route string) bool {
			return slices.ContainsFunc(o.visited, func(visited string) bool { return contract.RouteFits(route, visited) })
		})
		wasVisited := old.Routes == nil || len(elsewhere) < len(old.Routes)
		switch now := o.counterpart(old, taken); {
		case now != nil:
			taken[now] = true
			tools = append(tools, updated(kept, now.declaration).With("routes", o.routes(old, now, elsewhere)))
		case !wasVisited || old.AvailableWhen != nil && !o.in.Due[old.Name]:
			tools = append(tools, kept)
			o.result.Unreached = append(o.result.Unreached, old.Name)
		case len(elsewhere) > 0:
			tools = append(tools, kept.With("routes", value.Strings(elsewhere)))
		default:
			o.result.Gone = append(o.result.Gone, old.Name)
		}
	}
	return tools, slices.DeleteFunc(o.seen, func(s *sighted) bool { return taken[s] })
}

// counterpart returns what was seen of a tool: one of its name on its own routes, or else on any.
func (o *overlay) counterpart(old *contract.Tool, taken map[*sighted]bool) (best *sighted) {
	isOnly := !slices.ContainsFunc(o.in.Earlier.Tools, func(t *contract.Tool) bool { return t != old && t.Name == old.Name })
	for _, s := range o.seen {
		switch {
		case taken[s] || s.declaration.Get("name").Text() != old.Name:
		case slices.ContainsFunc(s.routes, old.IsOn):
			return s
		case best == nil && isOnly:
			best = s
		}
	}
	return best
}

// updated keeps an output schema that only the contract has: results are held to it all the same.
func updated(kept, declaration *value.Value) *value.Value {
	for _, key := range pageOnly {
		if key != "routes" && declaration.Get(key) == nil {
			kept = kept.Without(key)
		}
	}
	return kept.Merge(declaration)
}

func (o *overlay) routes(old *contract.Tool, now *sighted, unvisited []string) *value.Value {
	if old.Routes == nil {
		// A page that nobody named, such as one of plain text, does not count against "every page".
		lacks := func(route string) bool { return slices.Contains(o.named, route) && !slices.Contains(now.routes, route) }
		if !o.usesRoutes || old.AvailableWhen != nil || !slices.ContainsFunc(o.visited, lacks) {
			return nil
		}
	}
	var routes []string
	for _, route := range old.Routes {
		isSeen := slices.ContainsFunc(now.routes, func(seen string) bool { return contract.RouteFits(route, seen) })
		if isSeen || slices.Contains(unvisited, route) {
			routes = append(routes, route)
		}
	}
	for _, route := range now.routes {
		if old.Routes == nil || !old.IsOn(route) {
			routes = append(routes, route)
		}
	}
	if slices.Equal(routes, old.Routes) {
		return old.Node.Get("routes")
	}
	return value.Strings(routes)
}
