package chat

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// secrets keeps the key, and the credentials in the base URL, out of runs and
// messages, should the endpoint repeat them.
type secrets struct {
	// inErrors hides them all. inAnswers hides only those that a model would not write by chance.
	inErrors, inAnswers *strings.Replacer
}

const (
	shortestHidden = 4  // hiding a dummy such as "x" would garble a message
	shortestKey    = 8  // a shorter one may be part of any word
	shortestToken  = 20 // nothing this long comes by chance
)

// plainWords matches the dummies that local servers take: "anything", "lm-studio", "NOT_NEEDED", "12345678".
var plainWords = text.Regexp(`^(?:[A-Z]?[a-z]+|[A-Z]+)(?:[-_ ](?:[A-Z]?[a-z]+|[A-Z]+))*$|^[0-9]+$`)

func isRealKey(key string) bool {
	if len(key) >= shortestToken {
		return true
	}
	return len(key) >= shortestKey && (strings.HasPrefix(key, "sk-") || !plainWords().MatchString(key))
}

func newSecrets(e Endpoint, base *url.URL) secrets {
	keys := []string{e.Key}
	for _, given := range e.Headers {
		_, token, _ := strings.Cut(given, " ") // as in "Bearer TOKEN"
		keys = append(keys, cmp.Or(token, given))
	}
	if password, ok := base.User.Password(); ok {
		basic := base64.StdEncoding.EncodeToString([]byte(base.User.Username() + ":" + password))
		keys = append(keys, password, basic)
	}
	// These may as well be a date or a model's name, which the model's own text must keep.
	others := []string{base.User.Username()}
	for name, values := range base.Query() {
		for _, given := range values {
			others = append(others, cmp.Or(given, name))
		}
	}
	var all, certain []string
	for _, secret := range slices.Concat(keys, others) {
		if len(secret) >= shortestHidden {
			all = append(all, secret)
		}
		if len(secret) >= shortestToken || slices.Contains(keys, secret) && isRealKey(secret) {
			certain = append(certain, secret)
		}
	}
	return secrets{inErrors: hiding(all), inAnswers: hiding(certain)}
}

// hiding replaces each secret, as it is and as JSON or a URL spells it.
func hiding(secrets []string) *strings.Replacer {
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) }) // one may start with another
	var pairs []string
	for _, secret := range secrets {
		quoted := value.Str(secret).String()
		for _, spelling := range []string{quoted[1 : len(quoted)-1], url.QueryEscape(secret), secret} {
			pairs = append(pairs, spelling, "[key]")
		}
	}
	return strings.NewReplacer(pairs...)
}

// fromAnswer returns a part of the endpoint's answer without the secrets.
func (s secrets) fromAnswer(v *value.Value) *value.Value {
	switch v.Kind() {
	case value.String:
		return value.Str(s.inAnswers.Replace(v.Str()))
	case value.Array:
		var items []*value.Value
		for _, item := range v.Items() {
			items = append(items, s.fromAnswer(item))
		}
		return value.List(items...)
	case value.Object:
		var members []value.Member
		for _, m := range v.Members() {
			members = append(members, value.Field(s.inAnswers.Replace(m.Key), s.fromAnswer(m.Value)))
		}
		return value.Obj(members...)
	}
	return v
}
