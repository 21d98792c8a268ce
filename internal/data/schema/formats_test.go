package schema

import (
	"testing"

	"toolpact/internal/data/value"
)

func TestFormatsFollowTheirRFCs(t *testing.T) {
	for format, c := range map[string]struct{ good, bad []string }{
		"email":        {[]string{"a.b+c@example.com", `"a b"@example.com`, "a@[IPv6:::1]"}, []string{"@example.com", "a..b@example.com", "a@-example.com"}},
		"uri":          {[]string{"https://u:p@[::1]:80/a%20b?q=1#x", "urn:isbn:1"}, []string{"https://example.com/a b", "/a", "http://[:::]/", "https://example.com/é"}},
		"iri":          {[]string{"https://example.com/é"}, []string{"https://example.com/a b"}},
		"uri-template": {[]string{"/a{?var,b*}", "{+path:3}"}, []string{"/a{", "{a b}"}},
	} {
		s := New(value.Obj(value.Field("format", value.Str(format))))
		for i, text := range append(c.good, c.bad...) {
			if violations, err := s.Validate(value.Str(text)); err != nil || (violations == nil) != (i < len(c.good)) {
				t.Errorf("%s of %q: got %v, %v", format, text, violations, err)
			}
		}
	}
}
