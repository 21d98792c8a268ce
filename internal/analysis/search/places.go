package search

import (
	"slices"

	"toolpact/internal/data/value"
)

// place is a slot within one call's arguments.
type place struct {
	*slot
	// held is nil where the slot was left out.
	held *value.Value
	// with returns the call's arguments with another value here.
	with func(*value.Value) *value.Value
}

// setting tells apart the places of one slot by all the other arguments.
type setting struct {
	*slot
	others string
}

func (p place) setting() setting { return setting{p.slot, p.with(value.Nil).String()} }

// places visits each slot of the call.
func (c *call) places(visit func(place)) {
	place{c.root, c.args, func(v *value.Value) *value.Value { return v }}.walk(visit)
}

func (p place) walk(visit func(place)) {
	visit(p)
	for _, branch := range p.branches {
		if p.held == nil || branch.accepts(p.held) {
			place{branch, p.held, p.with}.walk(visit)
		}
	}
	for _, inner := range p.properties {
		if p.held.Kind() == value.Object {
			place{inner, p.held.Get(inner.name), func(v *value.Value) *value.Value { return p.with(p.held.With(inner.name, v)) }}.walk(visit)
		}
	}
	// The last item stands for all.
	if items := p.held.Items(); p.item != nil && len(items) > 0 {
		rest := slices.Clip(items[:len(items)-1])
		place{p.item, items[len(rest)], func(v *value.Value) *value.Value { return p.with(value.List(append(rest, v)...)) }}.walk(visit)
	}
}

// placesOf returns where a slot stands in some calls, once for each setting.
func placesOf(s *slot, calls []*call) (places []place) {
	seen := map[setting]bool{}
	for _, c := range calls {
		c.places(func(p place) {
			if p.slot != s {
				return
			}
			if key := p.setting(); !seen[key] {
				seen[key], places = true, append(places, p)
			}
		})
	}
	return places
}

// heldBy returns the values that a slot has in some calls, as JSON.
func heldBy(s *slot, calls []*call) map[string]bool {
	held := map[string]bool{}
	for _, c := range calls {
		c.places(func(p place) {
			if p.slot == s && p.held != nil {
				held[p.held.String()] = true
			}
		})
	}
	return held
}
