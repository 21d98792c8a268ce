package diff

import (
	"cmp"
	"fmt"
	"slices"

	"toolpact/internal/data/parallel"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/contract"
)

// pairTools pairs the tools of two versions: by name, then by effect, then by likeness.
func pairTools(before, after *contract.Contract) (pairs []pair) {
	oldTools, newTools := visibleTo(before, after), visibleTo(after, before)
	partner, taken := map[*contract.Tool]*contract.Tool{}, map[*contract.Tool]bool{}
	link := func(old, t *contract.Tool) {
		if partner[old] == nil && !taken[t] {
			partner[old], taken[t] = t, true
		}
	}
	// Pages may each have a tool of one name, so a name can stand for several.
	namesakes := make(map[string][]*contract.Tool, len(newTools))
	for _, t := range newTools {
		namesakes[t.Name] = append(namesakes[t.Name], t)
	}
	// Where routes were split or merged, a tool has more than one counterpart.
	further := map[*contract.Tool][]*contract.Tool{}
	for _, old := range oldTools {
		for _, t := range namesakes[old.Name] {
			switch {
			case !old.SharesPageWith(t):
			case old.Routes == nil && t.Routes == nil:
				link(old, t)
			case partner[old] == nil:
				partner[old], taken[t] = t, true
			default:
				further[old], taken[t] = append(further[old], t), true
			}
		}
	}
	for _, old := range oldTools {
		for _, t := range namesakes[old.Name] {
			link(old, t)
		}
	}
	gone := slices.DeleteFunc(slices.Clone(oldTools), func(t *contract.Tool) bool { return partner[t] != nil })
	added := slices.DeleteFunc(slices.Clone(newTools), func(t *contract.Tool) bool { return taken[t] })
	for _, likely := range renames(gone, added) {
		link(likely.old, likely.new)
	}
	for _, old := range oldTools {
		pairs = append(pairs, pair{old, partner[old]})
		for _, t := range further[old] {
			pairs = append(pairs, pair{old, t})
		}
	}
	for _, t := range added {
		if !taken[t] {
			pairs = append(pairs, pair{nil, t})
		}
	}
	return pairs
}

// visibleTo returns c's tools that can be held against other. A live page
// shows neither the tools of other routes nor those of later states.
func visibleTo(c, other *contract.Contract) []*contract.Tool {
	if !other.IsLive() {
		return c.Tools
	}
	route, here := contract.RouteOf(other.File.Path), map[string]bool{}
	for _, t := range c.Tools {
		here[t.Name] = here[t.Name] || t.IsOn(route)
	}
	return slices.DeleteFunc(slices.Clone(c.Tools), func(t *contract.Tool) bool {
		if other.Tool(t.Name) != nil { // the page has it, whichever routes the contract names
			return !t.IsOn(route) && here[t.Name]
		}
		return !t.IsOn(route) || t.AvailableWhen != nil
	})
}

// Comparable says why a page cannot be held against a contract, if it cannot: the contract does not know its route.
func Comparable(a, b *contract.Contract) error {
	if a.IsLive() {
		a, b = b, a
	}
	if a.IsLive() || !source.IsURL(b.File.Path) {
		return nil
	}
	route := contract.RouteOf(b.File.Path)
	if slices.ContainsFunc(a.Tools, func(t *contract.Tool) bool { return t.IsOn(route) }) {
		return nil
	}
	return fmt.Errorf("no tool of %s lists the route %s, so there is nothing to compare; open a route that it lists, or add this one", a.File.Path, route)
}

const (
	leastLikeness = 0.6
	// A feature that more tools share than this tells none of them apart, and is not looked up.
	commonFeature = 32
)

// renames returns the pairs that may be one tool under two names, likeliest first.
func renames(gone, added []*contract.Tool) []pair {
	type candidate struct {
		pair
		likeness float64
	}
	features, index := map[*contract.Tool][]string{}, map[string][]*contract.Tool{}
	for _, t := range added {
		features[t] = featuresOf(t)
		for _, feature := range append(identities(t), features[t]...) {
			index[feature] = append(index[feature], t)
		}
	}
	candidates := slices.Concat(parallel.Map(gone, func(old *contract.Tool) (likely []candidate) {
		own, seen := featuresOf(old), map[*contract.Tool]bool{}
		for _, feature := range append(identities(old), own...) {
			for i := 0; len(index[feature]) <= commonFeature && i < len(index[feature]); i++ {
				if t := index[feature][i]; !seen[t] {
					seen[t], likely = true, append(likely, candidate{pair{old, t}, likeness(old, t, own, features[t])})
				}
			}
		}
		return slices.DeleteFunc(likely, func(c candidate) bool { return c.likeness < leastLikeness })
	})...)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	pairs := make([]pair, len(candidates))
	for i, c := range candidates {
		pairs[i] = c.pair
	}
	return pairs
}

func likeness(old, t *contract.Tool, oldFeatures, features []string) float64 {
	if t.Effect == old.Effect {
		return 1 + jaccard(oldFeatures, features)
	} else if t.Effect != t.Name && old.Effect != old.Name {
		return 0 // bound to different effects, they are different tools however alike
	}
	return jaccard(oldFeatures, features)
}

func identities(t *contract.Tool) []string {
	return []string{"effect " + t.Effect, "text " + t.Description}
}

// featuresOf returns a tool's words and parameter names, sorted.
func featuresOf(t *contract.Tool) []string {
	features := text.Words(t.Description)
	for _, word := range text.Words(t.Name) {
		features = append(features, "name "+word)
	}
	for _, param := range t.Params().Keys() {
		features = append(features, "param "+param)
	}
	slices.Sort(features)
	return slices.Compact(features)
}

func jaccard(a, b []string) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		order := cmp.Compare(a[i], b[j])
		if order == 0 {
			shared++
		}
		if order <= 0 {
			i++
		}
		if order >= 0 {
			j++
		}
	}
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}
