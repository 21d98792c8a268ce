// Package capture writes the tools that a site was seen to offer as one contract.
package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
)

// pageOnly are the keys of a tool that a site decides. The rest are the contract's own.
var pageOnly = []string{"name", "title", "description", "inputSchema", "annotations", "form", "exposedTo", "routes", contract.DroppedKey, contract.RefusedKey}

// Input is what was seen, and what was known before.
type Input struct {
	Sightings []target.Sighting
	// Missing are routes that were asked for and are not there.
	Missing []string
	// Earlier is the contract to bring up to date, or nil.
	Earlier *contract.Contract
	// Routes are those that the settings name, patterns included.
	Routes []string
	// Due names the tools with availableWhen that should have been seen.
	Due map[string]bool
}

// Result is a captured contract.
type Result struct {
	Document *value.Value
	// Gone names the tools of the earlier contract that should have been seen, and were not.
	Gone []string
	// Unreached names those that were kept unseen, since no visit came to their route or state.
	Unreached []string
	// Clue may explain a tool that is missing.
	Clue string
}

// sighted is one tool as one or more routes declare it.
type sighted struct {
	declaration *value.Value
	routes      []string
}

// Of returns the contract that some sightings make. What an earlier one holds
// that no site can show is kept: its bindings, and its tools of other routes or later states.
func Of(in Input) Result {
	named := in.namedRoutes()
	seen, visited := gather(in.Sightings, newNamer(named, in.Sightings))
	visited = append(visited, in.Missing...)
	var r Result
	for _, s := range in.Sightings {
		r.Clue = cmp.Or(r.Clue, s.Clue)
	}
	root := value.Obj(value.Field("toolpact", value.Int(source.FormatVersion)))
	var tools []*value.Value
	byRoute := len(visited) > 1
	if in.Earlier != nil {
		if in.Earlier.Own {
			root = in.Earlier.File.Root
		}
		usesRoutes := slices.ContainsFunc(in.Earlier.Tools, func(t *contract.Tool) bool { return t.Routes != nil })
		byRoute = usesRoutes
		layer := overlay{in: in, result: &r, seen: seen, visited: visited, named: named, usesRoutes: usesRoutes}
		tools, seen = layer.apply()
	}
	for _, s := range seen {
		tool := s.declaration
		if byRoute {
			tool = tool.With("routes", value.Strings(s.routes))
		}
		tools = append(tools, tool)
	}
	r.Document = root.With("tools", value.List(tools...))
	return r
}

// namedRoutes returns the routes that the contract or the settings name.
func (in Input) namedRoutes() (routes []string) {
	for _, route := range in.Routes {
		routes = append(routes, contract.RouteOf(route))
	}
	if in.Earlier != nil {
		for _, t := range in.Earlier.Tools {
			routes = append(routes, t.Routes...)
		}
	}
	return routes
}

// gather returns each tool in the order of their names, since that of registration varies from load to load.
func gather(sightings []target.Sighting, name func(route string) string) (tools []*sighted, visited []string) {
	type place struct{ route, tool, refusal string }
	var places []place
	declared := map[place]*value.Value{}
	for _, s := range sightings {
		route := name(s.Route)
		if !slices.Contains(visited, route) {
			visited = append(visited, route)
		}
		for _, declaration := range s.Tools {
			at := place{route, declaration.Get("name").Text(), declaration.Get(contract.RefusedKey).Str()}
			if declared[at] == nil {
				places = append(places, at)
				declared[at] = declaration
			}
			declared[at] = steady(declared[at], declaration)
		}
	}
	byDigest := map[string]*sighted{}
	for _, at := range places {
		digest := declared[at].Digest()
		if byDigest[digest] == nil {
			byDigest[digest] = &sighted{declaration: declared[at]}
			tools = append(tools, byDigest[digest])
		}
		byDigest[digest].routes = append(byDigest[digest].routes, at.route)
	}
	slices.SortStableFunc(tools, func(a, b *sighted) int {
		return strings.Compare(a.declaration.Get("name").Text(), b.declaration.Get("name").Text())
	})
	return tools, visited
}

// stateful are the keywords that pages fill in from their state, such as the ids in a cart.
var stateful = []string{"enum", "anyOf", "oneOf", "const", "default", "minimum", "maximum", "maxItems"}

// steady returns a declaration without the limits that another sighting of the tool has otherwise.
func steady(declaration, other *value.Value) *value.Value {
	for _, change := range value.Diff(declaration.Get("inputSchema"), other.Get("inputSchema")) {
		for i, token := range change.Path {
			if slices.Contains(stateful, token) && (i == 0 || change.Path[i-1] != "properties") {
				declaration = declaration.Set(append(value.Path{"inputSchema"}, change.Path[:i+1]...), nil)
				break
			}
		}
	}
	return declaration
}

// Text returns the document as YAML, with the comments of an earlier contract, which may be nil.
func (r Result) Text(earlier *contract.Contract) string {
	if earlier == nil || earlier.File.IsJSON() {
		return source.YAML(r.Document, "")
	}
	return source.YAML(r.Document, earlier.File.Text)
}

// Contract reads the document as the whole of what a site offers, with an earlier contract's domain.
func (r Result) Contract(address string, earlier *contract.Contract) (*contract.Contract, error) {
	c := &contract.Contract{File: &source.File{Path: address}}
	if r.Document.Get("tools").Len() > 0 {
		f, err := source.Parse(address, r.Text(earlier))
		if err != nil {
			return nil, err
		}
		if c, err = contract.Read(f); err != nil {
			return nil, err
		}
	}
	c.Whole = true
	if earlier != nil {
		c.Domain = earlier.Domain
	}
	return c, nil
}

// Usable says why the capture should not stand for the site, if it should not.
func (r Result) Usable(address string) error {
	switch {
	case r.Document.Get("tools").Len() == 0 && source.IsServer(address):
		return fmt.Errorf("%s has no tool", address)
	case r.Document.Get("tools").Len() == 0:
		return fmt.Errorf("%s registers no tool; %s", address, cmp.Or(r.Clue, "a page does that with document.modelContext.registerTool, or a form's toolname"))
	case r.Gone != nil && r.Clue != "":
		return fmt.Errorf("%s did not register %s, but %s; mend that, and capture again", address, text.List(r.Gone), r.Clue)
	}
	return nil
}
