package pattern

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/text"
)

// FromHTML respells an input's pattern attribute, which is read with the flag v, for Compile. It is not anchored.
// It fails where a browser would ignore the attribute, and on classes of strings such as \q{ab}.
func FromHTML(attribute string) (source string, ok bool) {
	r := setReader{rest: attribute}
	var out strings.Builder
	for r.rest != "" && !r.failed {
		if r.take("[") {
			out.WriteString(r.class(0))
		} else {
			out.WriteString(r.match(outsideClass()))
		}
	}
	if r.failed {
		return "", false
	}
	_, err := Compile(out.String())
	return out.String(), err == nil
}

// The flag v allows far fewer escapes and bare characters than a plain pattern does.
const (
	setEscape       = `\\[dDsSwW]|\\[pP]\{[\w=]+\}`
	characterEscape = `\\[fnrtv^$\\.*+?()[\]{}|/]|\\c[A-Za-z]|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\}`
)

var (
	outsideClass = text.Regexp(`^(?:` + setEscape + `|` + characterEscape + `|\\[bB\d]|\\k<[^>]+>|\{\d+(?:,\d*)?\}|[^\\\]{}])`)
	classEscape  = text.Regexp(`^(?:` + setEscape + `)`)
	classLetter  = text.Regexp(`^(?:` + characterEscape + "|\\\\[b0&!#%,:;<=>@`~-]|" + `[^()[\]{}/\\|-])`)
)

const (
	// reservedPairs are the characters that may not stand twice in a row in a class.
	reservedPairs = "&!#$%*+,.:;<=>?@^`~"
	deepestClass  = 100
	anyCharacter  = `[\s\S]`
)

// setReader reads a pattern from left to right.
type setReader struct {
	rest   string
	failed bool
}

func (r *setReader) take(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *setReader) match(wanted *regexp.Regexp) string {
	found := wanted.FindString(r.rest)
	r.rest, r.failed = r.rest[len(found):], r.failed || found == ""
	return found
}

// operand is a part of a class: a class of its own, or else what may stand between plain brackets.
type operand struct {
	text              string
	isNested, isRange bool
}

func (o operand) alone() string {
	if o.isNested {
		return o.text
	}
	return "[" + o.text + "]"
}

// class reads up to its closing bracket. Operations on sets become lookaheads before one character.
func (r *setReader) class(depth int) string {
	negation := ""
	if r.take("^") {
		negation = "^"
	}
	var operands []operand
	operator, isPlain := "", true
	for !r.failed && !r.take("]") {
		if len(operands) == 1 && (strings.HasPrefix(r.rest, "--") || strings.HasPrefix(r.rest, "&&")) {
			operator = r.rest[:2]
		}
		if !r.take(operator) || depth > deepestClass {
			r.failed = true
			break
		}
		next := r.operand(depth)
		operands, isPlain = append(operands, next), isPlain && operator == "" && !next.isNested
		r.failed = r.failed || operator != "" && (next.isRange || operands[0].isRange)
	}
	var plain, alone []string
	for _, o := range operands {
		plain, alone = append(plain, o.text), append(alone, o.alone())
	}
	var test string
	switch {
	case r.failed || isPlain:
		return "[" + negation + strings.Join(plain, "") + "]"
	case operator == "--":
		test = "(?=" + alone[0] + ")(?!" + strings.Join(alone[1:], "|") + ")"
	case operator == "&&":
		test = "(?=" + strings.Join(alone, ")(?=") + ")"
	default:
		test = "(?=" + strings.Join(alone, "|") + ")"
	}
	if negation != "" {
		test = "(?!" + test + ")"
	}
	return "(?:" + test + anyCharacter + ")"
}

func (r *setReader) operand(depth int) operand {
	if r.take("[") {
		return operand{text: r.class(depth + 1), isNested: true}
	} else if classEscape().MatchString(r.rest) {
		return operand{text: r.match(classEscape())}
	}
	first := r.letter()
	if strings.HasPrefix(r.rest, "--") || !r.take("-") {
		return operand{text: first}
	}
	return operand{text: first + "-" + r.letter(), isRange: true}
}

func (r *setReader) letter() string {
	letter := r.match(classLetter())
	if len(letter) == 1 && strings.Contains(reservedPairs, letter) && strings.HasPrefix(r.rest, letter) {
		r.failed = true
	}
	switch escaped, size := utf8.DecodeLastRuneInString(letter); {
	case letter == "^":
		return `\^` // it may come to stand first
	case len(letter) == size+1 && strings.ContainsRune("&!#%,:;<=>@`~", escaped):
		return string(escaped) // only the flag v allows these escapes
	}
	return letter
}
