package source

import (
	"net/url"
	"strings"

	"toolpact/internal/data/text"
)

// Redacted returns a URL as it may be shown: without its user and password, the
// values of its query, or the part of its fragment that holds values. A server's
// command loses its arguments and variables. Any other path is returned as it is.
func Redacted(path string) string {
	if IsServer(path) {
		return redactServer(path)
	} else if !IsURL(path) {
		return path
	}
	return redact(path)
}

var urlInText = text.Regexp(`(?i)https?://[^\s"]*(?:=\.\.\.|[^\s".,:;)])`)

// RedactedIn applies Redacted to each URL in a message.
func RedactedIn(message string) string { return urlInText().ReplaceAllStringFunc(message, redact) }

// redact works on the text, because a URL that does not parse is the likeliest to be printed.
func redact(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority := rest
	// Where it does not parse, the password may hold one of these.
	if _, err := url.Parse(address); err == nil {
		authority = rest[:strings.IndexAny(rest+"/", "/?#")]
	}
	return scheme + "://" + RedactedRoute(rest[strings.LastIndexByte(authority, '@')+1:])
}

// RedactedRoute is Redacted for a path on a site.
func RedactedRoute(route string) string {
	rest, fragment, _ := strings.Cut(route, "#")
	shown, query, _ := strings.Cut(rest, "?")
	separator := "?"
	for parameter := range strings.SplitSeq(query, "&") {
		// One with no value, or only base64's padding, may itself be the token.
		if name, given, _ := strings.Cut(parameter, "="); strings.Trim(given, "=") != "" {
			shown += separator + name + "=..."
			separator = "&"
		}
	}
	if route, _, _ := strings.Cut(fragment, "?"); route != "" && !strings.Contains(route, "=") {
		shown += "#" + route
	}
	return shown
}
