package capture

import (
	"slices"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
)

// sighted is one tool as one or more routes declare it.
type sighted struct {
	declaration *value.Value
	routes      []string
}

// place is where a tool is declared.
type place struct{ route, tool, refusal string }

// gathered holds the distinct declarations that each place was seen with, the first one first.
type gathered struct {
	places   []place
	declared map[place][]*value.Value
	visited  []string
}

// gather sorts sightings by place. A limit that changes with the page's state is left out, unless promised has it.
func gather(sightings []target.Sighting, name func(route string) string, promised *contract.Contract) gathered {
	g := gathered{declared: map[place][]*value.Value{}}
	for _, s := range sightings {
		route := name(s.Route)
		if !slices.Contains(g.visited, route) {
			g.visited = append(g.visited, route)
		}
		for _, declaration := range s.Tools {
			at := place{route, declaration.Get("name").Text(), declaration.Get(contract.RefusedKey).Str()}
			if g.declared[at] == nil {
				g.places = append(g.places, at)
			}
			g.declared[at] = appendNew(g.declared[at], declaration)
		}
	}
	for at, declarations := range g.declared {
		var pinned *value.Value
		if promised != nil && promised.Tool(at.tool) != nil {
			pinned = promised.Tool(at.tool).Declaration()
		}
		g.declared[at] = steady(declarations, pinned)
	}
	return g
}

func appendNew(list []*value.Value, v *value.Value) []*value.Value {
	if value.Contains(list, v) {
		return list
	}
	return append(list, v)
}

// versions returns the most declarations that any place has.
func (g gathered) versions() (most int) {
	for _, declarations := range g.declared {
		most = max(most, len(declarations))
	}
	return most
}

// tools returns one version of each tool, or else its first, in the order of their names, since that of registration varies from load to load.
func (g gathered) tools(version int) (tools []*sighted) {
	byDigest := map[string]*sighted{}
	for _, at := range g.places {
		declaration := g.declared[at][0]
		if version < len(g.declared[at]) {
			declaration = g.declared[at][version]
		}
		digest := declaration.Digest()
		if byDigest[digest] == nil {
			byDigest[digest] = &sighted{declaration: declaration}
			tools = append(tools, byDigest[digest])
		}
		byDigest[digest].routes = append(byDigest[digest].routes, at.route)
	}
	slices.SortStableFunc(tools, func(a, b *sighted) int {
		return strings.Compare(a.declaration.Get("name").Text(), b.declaration.Get("name").Text())
	})
	return tools
}

// stateful are the keywords that pages fill in from their state, such as the ids in a cart.
var stateful = []string{"enum", "anyOf", "oneOf", "const", "default", "minimum", "maximum", "maxItems"}

// steady returns the declarations without the limits in which they differ.
// One that pinned has is kept: an enum with every value that was offered, and any other as it was first.
func steady(declarations []*value.Value, pinned *value.Value) (distinct []*value.Value) {
	declarations = slices.Clone(declarations)
	for _, path := range varyingLimits(declarations) {
		var limit *value.Value
		if pinned.At(path...) != nil {
			limit = declarations[0].At(path...)
		}
		if limit != nil && path[len(path)-1] == "enum" {
			limit = everyItem(declarations, path)
		}
		for i, declaration := range declarations {
			if declaration.At(path...) != nil {
				declarations[i] = declaration.Set(path, limit)
			}
		}
	}
	for _, declaration := range declarations {
		distinct = appendNew(distinct, declaration)
	}
	return distinct
}

func varyingLimits(declarations []*value.Value) (paths []value.Path) {
	for _, other := range declarations[1:] {
		for _, change := range value.Diff(declarations[0].Get("inputSchema"), other.Get("inputSchema")) {
			for i, token := range change.Path {
				if slices.Contains(stateful, token) && (i == 0 || change.Path[i-1] != "properties") {
					path := append(value.Path{"inputSchema"}, change.Path[:i+1]...)
					if !slices.ContainsFunc(paths, func(known value.Path) bool { return slices.Equal(known, path) }) {
						paths = append(paths, path)
					}
					break
				}
			}
		}
	}
	return paths
}

func everyItem(declarations []*value.Value, path value.Path) *value.Value {
	var items []*value.Value
	for _, declaration := range declarations {
		for _, item := range declaration.At(path...).Items() {
			items = appendNew(items, item)
		}
	}
	return value.List(items...)
}
