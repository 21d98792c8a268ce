package contract

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"toolpact/internal/data/text"
)

// RouteOf returns the route of a page's URL: its path, and its fragment if that is a path too.
func RouteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	route := cmp.Or(parsed.Path, "/")
	if fragment, _, _ := strings.Cut(parsed.Fragment, "?"); strings.HasPrefix(strings.TrimPrefix(fragment, "!"), "/") {
		route += "#" + fragment
	}
	return route
}

// IsPattern reports whether a route stands for many.
func IsPattern(route string) bool {
	return strings.Contains(route, "/:") || strings.HasSuffix(route, "/*")
}

// RouteFits reports whether a pattern covers a route, or all of another pattern.
// A segment such as :id stands for any one, and a last * for any rest. A closing slash does not count.
func RouteFits(pattern, route string) bool {
	if pattern == route {
		return true
	}
	wanted, got := strings.Split(strings.TrimSuffix(pattern, "/"), "/"), strings.Split(strings.TrimSuffix(route, "/"), "/")
	for i, segment := range wanted {
		switch {
		case segment == "*" && i == len(wanted)-1:
			return true
		case i >= len(got) || got[i] == "*":
			return false
		case segment != got[i] && (!strings.HasPrefix(segment, ":") || got[i] == ""):
			return false
		}
	}
	return len(wanted) == len(got)
}

// IsOn reports whether the tool is registered on a route.
func (t *Tool) IsOn(route string) bool {
	return t.Routes == nil || slices.ContainsFunc(t.Routes, func(own string) bool { return RouteFits(own, route) })
}

// SharesPageWith reports whether some page registers both tools.
func (t *Tool) SharesPageWith(other *Tool) bool {
	return t.Routes == nil || other.Routes == nil || slices.ContainsFunc(other.Routes, t.IsOn) || slices.ContainsFunc(t.Routes, other.IsOn)
}

// looksLikeID fits 42, bk-41 and a UUID, and not v2, step1 or a file's name.
var looksLikeID = text.Regexp(`^(\d+|[\w-]*[-_]\d[\w-]*|[\w-]*\d{2}[\w-]*|[0-9a-f-]{8,}\d[0-9a-f-]*)$`)

// Generalised returns a route with each segment that looks like an id as :id.
func Generalised(route string) string {
	segments := strings.Split(route, "/")
	for i, segment := range segments {
		if looksLikeID().MatchString(segment) {
			segments[i] = ":id"
		}
	}
	return strings.Join(segments, "/")
}
