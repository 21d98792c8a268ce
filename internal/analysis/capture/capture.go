// Package capture writes the tools that a site was seen to offer as one contract.
package capture

import (
	"cmp"
	"fmt"
	"slices"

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

// Of returns the contract that some sightings make. What an earlier one holds
// that no site can show is kept: its bindings, and its tools of other routes or later states.
func Of(in Input) Result {
	return in.result(gather(in.Sightings, newNamer(in.namedRoutes(), in.Sightings), nil), 0)
}

// Versions returns what to hold the earlier contract against: the tools as they were first declared, and then as they were declared anew.
func Versions(in Input) (versions []Result) {
	g := gather(in.Sightings, newNamer(in.namedRoutes(), in.Sightings), in.Earlier)
	for version := range max(g.versions(), 1) {
		versions = append(versions, in.result(g, version))
	}
	return versions
}

func (in Input) result(g gathered, version int) Result {
	named, seen, visited := in.namedRoutes(), g.tools(version), slices.Concat(g.visited, in.Missing)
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
