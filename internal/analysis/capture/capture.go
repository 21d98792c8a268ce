// Package capture writes the tools of live pages as one contract.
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
	"toolpact/internal/target/browser"
)

var (
	browserMembers = []string{"name", "title", "description", "inputSchema", "outputSchema", "annotations"}
	pageOnly       = append([]string{"routes", contract.DroppedKey, contract.RefusedKey}, browserMembers...)
)

// Result is a captured contract.
type Result struct {
	Document *value.Value
	// Gone names the tools of the earlier contract that the pages no longer register.
	Gone []string
}

// Pages captures each URL. What an earlier contract holds that no page can
// show is kept: its bindings, and its tools of other routes or later states.
func Pages(b *browser.Browser, urls []string, earlier *contract.Contract) (Result, error) {
	byRoute := len(urls) > 1 || earlier != nil && slices.ContainsFunc(earlier.Tools, func(t *contract.Tool) bool { return t.Routes != nil })
	var tools []*value.Value
	var routes []string
	threw := false
	index, clue := map[string]int{}, "a page does that with document.modelContext.registerTool, or a form's toolname"
	for _, url := range urls {
		page, err := b.Open(url)
		if err != nil {
			return Result{}, err
		}
		route := contract.RouteOf(source.Redacted(url))
		for _, found := range page.Tools() {
			tool := declaration(found)
			if _, seen := index[tool.String()]; !seen {
				index[tool.String()], tools = len(tools), append(tools, tool)
			}
			if i := index[tool.String()]; byRoute && !slices.Contains(tools[i].Get("routes").Texts(), route) {
				tools[i] = tools[i].With("routes", tools[i].Get("routes").Append(value.Str(route)))
			}
		}
		if thrown := page.Thrown(); thrown != "" {
			clue = "it threw " + text.Clip(thrown, 200)
			threw = true
		}
		page.Close()
		routes = append(routes, route)
	}
	if tools == nil {
		return Result{}, fmt.Errorf("%s registers no tool; %s", strings.Join(urls, ", "), clue)
	}
	// The order of registration varies from load to load.
	slices.SortStableFunc(tools, func(a, b *value.Value) int { return strings.Compare(a.Get("name").Text(), b.Get("name").Text()) })
	root := value.Obj(value.Field("toolpact", value.Int(source.FormatVersion)))
	if earlier == nil {
		return Result{Document: root.With("tools", value.List(tools...))}, nil
	}
	if earlier.Own {
		root = earlier.File.Root
	}
	tools, gone := over(earlier, tools, routes)
	if threw && gone != nil {
		return Result{}, fmt.Errorf("the page did not register %s, but %s; mend that, and capture again", text.List(gone), clue)
	}
	return Result{root.With("tools", value.List(tools...)), gone}, nil
}

func declaration(found browser.Tool) *value.Value {
	tool := found.Declaration.Pick(browserMembers...)
	if dropped := found.Declaration.Without(browserMembers...); dropped.Len() > 0 {
		tool = tool.With(contract.DroppedKey, dropped)
	}
	if found.Refused != "" {
		tool = tool.With(contract.RefusedKey, value.Str(found.Refused))
	}
	return tool
}

// over lays captured tools on an earlier contract, in its order.
func over(earlier *contract.Contract, captured []*value.Value, routes []string) (tools []*value.Value, gone []string) {
	for _, old := range earlier.Tools {
		elsewhere := slices.DeleteFunc(slices.Clone(old.Routes), func(route string) bool { return slices.Contains(routes, route) })
		visited := old.Routes == nil || len(elsewhere) < len(old.Routes)
		kept := old.Declaration().Merge(old.Node.Pick("effect", "bind", "availableWhen", "ui", "routes"))
		if earlier.Own {
			kept = old.Node
		}
		i := slices.IndexFunc(captured, func(tool *value.Value) bool { return tool.Get("name").Str() == old.Name })
		switch {
		case i >= 0 && visited:
			tool := kept.Without(slices.DeleteFunc(slices.Clone(pageOnly), func(key string) bool { return captured[i].Get(key) != nil })...).Merge(captured[i])
			if all := slices.Concat(elsewhere, captured[i].Get("routes").Texts()); len(elsewhere) > 0 {
				slices.SortStableFunc(all, func(a, b string) int {
					return cmp.Compare(uint(slices.Index(old.Routes, a)), uint(slices.Index(old.Routes, b)))
				})
				tool = tool.With("routes", value.Strings(all))
			} else if old.Routes == nil && captured[i].Get("routes").Len() == len(routes) {
				tool = tool.Without("routes") // it is still on every page
			}
			tools, captured = append(tools, tool), slices.Delete(captured, i, i+1)
		case !visited || old.AvailableWhen != nil:
			tools = append(tools, kept)
		case len(elsewhere) > 0:
			tools = append(tools, kept.With("routes", value.Strings(elsewhere)))
		default:
			gone = append(gone, old.Name)
		}
	}
	return append(tools, captured...), gone
}
