package site

import (
	"net/url"
	"strings"

	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
)

// shortestSecret is the length below which a value would be met by chance.
const shortestSecret = 8

var (
	secretName = text.Regexp(`(?i)token|secret|jwt|bearer|[cx]srf|passw|credential|key$|auth($|[^o]|oriz)|sess|(^|[._-])sid$`)
	tokenShape = text.Regexp(`^[\w.+/=%~:|-]{16,}$`)
	// ordinary fits words, as in "production" and "Europe/Amsterdam", dates and URLs.
	ordinary = text.Regexp(`^([A-Z]?[a-z]{1,14}([ /_.-]|$))+$|^\d{4}-\d\d-\d\d([T ]\d\d:|$)|^https?://`)
)

// Secrets returns the values that sign toolpact in to a site. Open reports those that cannot be read.
func Secrets(settings *config.Site) secret.Set {
	var s signIn
	headers, _ := config.HeaderValues(settings.Headers)
	for name, given := range headers {
		if strings.EqualFold(name, "cookie") {
			for pair := range strings.SplitSeq(given, ";") {
				key, held, _ := strings.Cut(strings.TrimSpace(pair), "=")
				s.note(key, held, true)
			}
		} else if _, credentials, hasScheme := strings.Cut(given, " "); hasScheme && secretName().MatchString(name) {
			s.note(name, credentials, true)
		} else {
			s.note(name, given, false)
		}
	}
	for name, given := range settings.HeaderVariables() {
		s.note(name, given, true)
	}
	if settings.StorageState == "" {
		return s.Set
	}
	if f, err := source.Load(source.Disk{}, settings.StorageState); err == nil {
		for _, cookie := range f.Root.Get("cookies").Items() {
			s.note(cookie.Get("name").Str(), cookie.Get("value").Str(), cookie.Get("httpOnly").IsTrue())
		}
		for _, origin := range f.Root.Get("origins").Items() {
			for _, item := range origin.Get("localStorage").Items() {
				s.note(item.Get("name").Str(), item.Get("value").Str(), false)
			}
		}
	}
	return s.Set
}

type signIn struct{ secret.Set }

// note keeps a value whose name or shape is a secret's. A guarded one is kept unless it is ordinary.
func (s *signIn) note(name, given string, guarded bool) {
	if decoded, err := url.PathUnescape(given); err == nil && decoded != given {
		s.note(name, decoded, guarded)
	}
	if parsed, err := value.ParseJSON(given); err == nil && parsed.Kind() != value.Number {
		value.WalkScalars(parsed, func(path value.Path, scalar *value.Value) {
			key := name
			if len(path) > 0 {
				key = path[len(path)-1]
			}
			s.note(key, scalar.Str(), guarded && len(path) == 0)
		})
		return
	}
	given = strings.TrimPrefix(given, "Bearer ")
	isToken := tokenShape().MatchString(given) && strings.Trim(given, "0123456789.") != ""
	if len(given) >= shortestSecret && (secretName().MatchString(name) || (guarded || isToken) && !ordinary().MatchString(given)) {
		s.Set = s.Add(value.Str(given))
	}
}
