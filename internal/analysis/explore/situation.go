package explore

import (
	"slices"
	"strings"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
)

// Situation is a route with a set of tools.
type Situation struct {
	Name, Route string
	Tools       []string
	// Way is the first scenario that was found to lead to it.
	Way Scenario
	// visits holds, for each time that it was explored, the writes that had been made on the way.
	visits []string
	// firstReads are the reads that were made there first, if no write was on the way.
	firstReads []Step
}

func (x *Explorer) situation(name string) *Situation {
	if i := slices.IndexFunc(x.Situations, func(s *Situation) bool { return s.Name == name }); i >= 0 {
		return x.Situations[i]
	}
	return nil
}

func (x *Explorer) situationOf(route string, offered []*contract.Tool) string {
	return x.Generalised(route) + " " + strings.Join(target.Names(offered), " ")
}

// Generalised returns a route with :id for its last segment, if that looks like an id or was passed as one.
func (x *Explorer) Generalised(route string) string {
	route = contract.Generalised(strings.TrimSuffix(route, "#/"))
	cut := strings.LastIndex(route, "/") + 1
	if isBelowAPage := strings.Trim(route[:cut], "/#!") != ""; isBelowAPage && x.ids[route[cut:]] {
		return route[:cut] + ":id"
	}
	return route
}

// noteIDs notes the ids among a call's arguments. The tool is nil for a person's step.
func (x *Explorer) noteIDs(t *contract.Tool, args *value.Value) {
	if t == nil || x.Page == nil {
		return
	}
	for _, s := range x.Tool(t.Name).slots {
		if given := args.At(s.Path...); given != nil && s.IsID() {
			x.ids[given.Text()] = true
		}
	}
}

func idsNeeded(t *Tool) int {
	return len(slices.DeleteFunc(slices.Clone(t.slots), func(s *invent.Slot) bool { return s.Optional || !s.IsID() }))
}
