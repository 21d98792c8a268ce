package pattern

import (
	"iter"
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/text"
)

// token is one character of a pattern, or one backslash and the character after it.
type token struct {
	text    string
	rest    string // the pattern from this token on
	inClass bool
}

func tokens(source string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for inClass := false; source != ""; {
			_, size := utf8.DecodeRuneInString(source)
			if source[0] == '\\' {
				_, escaped := utf8.DecodeRuneInString(source[1:])
				size += escaped
			}
			t := token{source[:size], source, inClass}
			inClass = t.text == "[" || inClass && t.text != "]"
			source = source[size:]
			if !yield(t) {
				return
			}
		}
	}
}

var ecmaGroup = text.Regexp(`^\(\?(?:[=!]|<|[ims]*(?:-[ims]+)?:)`)

// foreignGroup returns the start of the first group that only other dialects have, such as (?i).
func foreignGroup(source string) string {
	for t := range tokens(source) {
		if !t.inClass && strings.HasPrefix(t.rest, "(?") && !ecmaGroup().MatchString(t.rest) {
			return string([]rune(t.rest + " ")[:3])
		}
	}
	return ""
}

// ForeignEscape returns the first construct that has a meaning in other
// dialects and is plain text to ECMAScript, such as \A or [:alpha:].
func ForeignEscape(source string) string {
	for t := range tokens(source) {
		if len(t.text) == 2 && t.text[0] == '\\' && strings.ContainsAny(t.text, "AZzGQ") {
			return t.text
		}
		if end := strings.Index(t.rest, ":]"); t.inClass && strings.HasPrefix(t.rest, "[:") && end > 2 && end < 9 {
			return t.rest[:end+2]
		}
	}
	return ""
}

const ecmaSpace = `\t\n\v\f\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`

var unicodeEscape = text.Regexp(`^\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})`) // surrogates aside

// toGo respells a valid ECMAScript pattern for Go's regexp package. It gives
// up wherever the two could differ in meaning.
func toGo(source string) (string, bool) {
	var out strings.Builder
	skip := 0
	for t := range tokens(source) {
		switch {
		case skip > 0:
			skip--
		case !t.inClass && (strings.HasPrefix(t.rest, "[]") || strings.HasPrefix(t.rest, "[^]")),
			!t.inClass && strings.HasPrefix(t.rest, "(?") && !strings.HasPrefix(t.rest, "(?:"),
			!t.inClass && strings.HasPrefix(t.rest, "{0") && len(t.rest) > 2 && t.rest[2] != ',' && t.rest[2] != '}',
			t.inClass && (strings.HasPrefix(t.rest, `-\s`) || strings.HasPrefix(t.rest, `\s-`) && !strings.HasPrefix(t.rest, `\s-]`)):
			return "", false
		case t.text == "." && !t.inClass:
			out.WriteString(`[^\n\r\x{2028}\x{2029}]`)
		case t.text == "[" && t.inClass:
			out.WriteString(`\[`)
		case t.text == `\s` && t.inClass:
			out.WriteString(ecmaSpace)
		case t.text == `\s`:
			out.WriteString("[" + ecmaSpace + "]")
		case t.text == `\S` && !t.inClass:
			out.WriteString("[^" + ecmaSpace + "]")
		case t.text == `\u` && unicodeEscape().MatchString(t.rest):
			out.WriteString(`\x{` + t.rest[2:6] + "}")
			skip = 4
		case t.text[0] == '\\' && !sameEscape(t):
			return "", false
		default:
			out.WriteString(t.text)
		}
	}
	return out.String(), true
}

// sameEscape reports whether an escape means the same in both dialects.
func sameEscape(t token) bool {
	if len(t.text) != 2 {
		return false
	}
	c := t.text[1]
	isWord := c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
	return !isWord || strings.IndexByte("dDwWtnrfv", c) >= 0 ||
		!t.inClass && (c == 'b' || c == 'B') || c == 'x' && !strings.HasPrefix(t.rest, `\x{`)
}
