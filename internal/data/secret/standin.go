package secret

import (
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Fillers returns values of a secret's type and length that owe nothing else to it.
func Fillers(secret *value.Value) (fillers []*value.Value) {
	length := utf8.RuneCountInString(secret.Text())
	if secret.Kind() == value.Number {
		for _, digit := range []string{"1", "5", "9"} {
			fillers = append(fillers, value.MustParse(strings.Repeat(digit, length)))
		}
		return fillers
	}
	for _, unit := range []string{"x", "y", "0", "Xx0-"} {
		fillers = append(fillers, value.Str(strings.Repeat(unit, length)[:length]))
	}
	return fillers
}

// Like returns the name of a secret that is replayed as standIn.
func Like(standIn *value.Value) *value.Value {
	if standIn.Kind() == value.Number {
		return value.Str("[secret number like " + standIn.Text() + "]")
	}
	return value.Str("[secret like " + standIn.Str() + "]")
}

var likeName = text.Regexp(`\[secret (?:number like ([1-9]\d*)|like ([^\]]*))\]`)

// WithStandIns returns a scalar with the stand-in in place of each name that Like gave.
func WithStandIns(scalar *value.Value) *value.Value {
	if !strings.Contains(scalar.Str(), "[secret ") {
		return scalar
	}
	if match := likeName().FindStringSubmatch(scalar.Str()); match != nil && match[0] == scalar.Str() && match[1] != "" {
		return value.MustParse(match[1])
	}
	return value.Str(likeName().ReplaceAllString(scalar.Str(), "$1$2"))
}
