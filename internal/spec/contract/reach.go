package contract

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// readReach reads who can set a tool off: whether it is a form, and which other origins may call it.
func (r reader) readReach(t *Tool) {
	complain := func(v *value.Value, what string) {
		if v != nil && r.Own {
			r.problems.Add(v.Pos(), "expected %s, not %s", what, text.Brief(v))
		}
	}
	if form := t.Node.Get("form"); form.Str() == ManualForm || form.Str() == AutoForm {
		t.Form, t.formRules = form.Str(), FormRules(t.Schema)
	} else {
		complain(form, `"manual" or "autosubmit"`)
	}
	exposedTo := t.Node.Get("exposedTo")
	if exposedTo.Kind() != value.Array {
		complain(exposedTo, "a list of origins")
	}
	for _, written := range exposedTo.Items() {
		origin, isSecure := originOf(written.Text())
		if !isSecure && t.Node.Get(RefusedKey) == nil { // capture keeps what a browser refused, for lint to tell
			complain(written, "an origin with https, or on this machine")
		}
		if !slices.Contains(t.ExposedTo, origin) {
			t.ExposedTo = append(t.ExposedTo, origin)
		}
	}
}

// originOf returns the origin that a browser takes an address for, and whether it would expose a tool to that.
func originOf(address string) (origin string, isSecure bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return address, err == nil && parsed.Scheme == "file"
	}
	host := strings.ToLower(parsed.Hostname())
	isLocal := host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	origin = parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort)
	return origin, parsed.Scheme != "http" || isLocal
}
