package diff

import (
	"slices"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/contract"
)

func lacks(from, in []string) []string {
	return slices.DeleteFunc(slices.Clone(from), func(name string) bool { return slices.Contains(in, name) })
}

// uncovered returns the routes that none of some others stands for.
func uncovered(routes, by []string) []string {
	return slices.DeleteFunc(slices.Clone(routes), func(route string) bool {
		return slices.ContainsFunc(by, func(other string) bool { return contract.RouteFits(other, route) })
	})
}

// routes leaves out a route that only moves between tools of one name.
func (d *toolDiff) routes() {
	was, is := d.old.Routes, d.new.Routes
	if was == nil && slices.Contains(is, "/*") {
		return
	}
	if was != nil && is != nil && !slices.Equal(was, is) {
		was, is = slices.Concat(was, servedBy(d.before, d.old.Name, is)), slices.Concat(is, servedBy(d.after, d.new.Name, was))
	}
	d.narrowing("routes", "routes", was, is)
}

// servedBy returns those of the routes that have a tool of this name.
func servedBy(c *contract.Contract, name string, routes []string) []string {
	unserved := routes
	for _, t := range c.Tools {
		if t.Name == name {
			unserved = uncovered(unserved, t.Routes)
		}
	}
	return lacks(routes, unserved)
}

// narrowing compares two lists of where a tool is offered. No list is everywhere.
func (d *toolDiff) narrowing(kind, key string, was, is []string) {
	add := func(suffix string, level Level, format string, names []string) {
		names = slices.Clone(names)
		for i, name := range names {
			names[i] = source.RedactedRoute(name)
		}
		d.add(kind+suffix, level, d.old.Node.Get(key), d.new.Node.Get(key), format, text.List(names))
	}
	missing := lacks
	if key == "routes" {
		missing = uncovered
	}
	switch lost, gained := missing(was, is), missing(is, was); {
	case was == nil && is != nil && (key == "routes" || !d.coversEveryPhase(is)):
		add("-narrowed", Breaking, "the tool was always offered, and now only on %s", is)
	case is == nil && was != nil:
		add("-widened", Review, "the tool was offered only on %s, and now always", was)
	case len(lost) > 0 && (key == "routes" || !d.coversEveryPhase(is)):
		add("-narrowed", Breaking, "the tool is no longer offered on %s", lost)
	case len(gained) > 0 && was != nil:
		add("-widened", Review, "the tool is now also offered on %s", gained)
	}
}

func (d *toolDiff) coversEveryPhase(conditions []string) bool {
	phases := 0
	if d.after.Domain != nil {
		for _, c := range d.after.Domain.Describe().Conditions {
			if c.Phase && !slices.Contains(conditions, c.Name) {
				return false
			} else if c.Phase {
				phases++
			}
		}
	}
	return phases > 0
}
