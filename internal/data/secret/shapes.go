package secret

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

const secretNames = `token|secret|passw(?:or)?d|passphrase|jwt|bearer|credential|(?:api|access|private|secret)[ _-]?key|authorization|cookie|session[_-]?id|` +
	`(?:recovery|backup)[ _-]?code`

var (
	secretName = text.Regexp(`(?i)(` + secretNames + `)s?$|(^|[_-])(otp|pin|cv[vc])$`)
	// The one group that each of its branches matches is the secret.
	secretInText = text.Regexp(`://[^\s/:@]*:([^\s/@]+)@|(?i:[?&][\w-]*(?:` + secretNames + `|key|sig|signature))=([^\s&#"']{6,})|` +
		`(?i:\b(?:` + secretNames + `)(?: is|:|=) ?["']?(?:bearer |basic )?|\b(?:bearer|basic) )([\w+/=.~-]*\d[\w+/=.~-]*[\w=])|` +
		`\b((?:[sr]k_(?:live|test)_|sk-|gh[pousr]_|github_pat_|xox[abpr]-|AKIA|AIza)[\w-]{12,}|eyJ[\w-]{8,}\.[\w-]+\.[\w-]*)`)
	encodedRun = text.Regexp(`[\w+/.~-]*%[\w%+/.~-]+|[\w+/-]{12,}={0,2}`)
)

// IsName reports whether a key is such as secrets are kept under.
func IsName(key string) bool { return secretName().MatchString(key) }

// InText returns what a text holds that has a secret's label or shape: a URL's password or token, a vendor's key, a JWT.
func InText(said string) (found Set) {
	const shortest = 6
	for _, groups := range secretInText().FindAllStringSubmatch(said, -1) {
		if given := strings.Join(groups[1:], ""); len(given) >= shortest && !strings.Contains(given, "$") {
			found = found.Add(value.Str(given))
		}
	}
	return found
}

// Encoded returns the parts of a text that hold one of the secrets in base64, or percent-encoded.
func (s Set) Encoded(said string) (found Set) {
	if len(s) == 0 {
		return nil
	}
	for _, run := range encodedRun().FindAllString(said, -1) {
		unescaped, _ := url.PathUnescape(run)
		readings := []string{unescaped, strings.ReplaceAll(unescaped, "+", " ")}
		plain := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(unescaped)
		for skipped := range min(4, len(plain)) { // the run may begin with a path
			decoded, _ := base64.RawStdEncoding.DecodeString(plain[skipped:]) // what it could read is enough
			readings = append(readings, string(decoded))
		}
		if s.Text(run) == run && slices.ContainsFunc(readings, func(reading string) bool { return s.Text(reading) != reading }) {
			found = found.Add(value.Str(run))
		}
	}
	return found
}
