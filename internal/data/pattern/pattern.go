// Package pattern reads regular expressions as ECMAScript does, and finds
// strings that some patterns match and others do not.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"toolpact/internal/data/text"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

const matchTimeout = time.Second

// Pattern is a compiled regular expression. It is safe for concurrent use.
type Pattern struct {
	source       string
	byCodeUnit   bool // matches UTF-16 code units, as JavaScript does without the u flag
	backtracking *regexp2.Regexp
	// linear is the same expression for Go's engine, which cannot run away. It
	// is nil where the pattern needs lookaround or backreferences.
	linear   func() *regexp.Regexp
	automata func() automata
}

// TooSlowError says that a match could not be decided.
type TooSlowError struct{ Pattern string }

func (e *TooSlowError) Error() string {
	return fmt.Sprintf("the pattern %q backtracks for more than %v; rewrite it without nested repetition", e.Pattern, matchTimeout)
}

type compiled struct {
	pattern *Pattern
	err     error
}

var cache sync.Map // source to compiled; large contracts repeat a few patterns

// Compile reads a JSON Schema pattern.
func Compile(source string) (*Pattern, error) {
	entry, ok := cache.Load(source)
	if !ok {
		p, err := compile(source)
		entry, _ = cache.LoadOrStore(source, compiled{p, err})
	}
	return entry.(compiled).pattern, entry.(compiled).err
}

var flagGroup = text.Regexp(`^\(\?([a-zA-Z]+)\)`)

// CompileWithFlags reads a pattern as JavaScript's RegExp does. It may start
// with a group of flags, such as (?i); Unicode mode needs the flag u.
func CompileWithFlags(source string) (*Pattern, error) {
	body, flags, options := source, "", regexp2.None
	if group := flagGroup().FindStringSubmatch(source); group != nil {
		body, flags = source[len(group[0]):], group[1]
	}
	for _, flag := range flags {
		if !strings.ContainsRune("dgimsuvy", flag) || strings.Count(flags, string(flag)) > 1 {
			return nil, fmt.Errorf("the flag %q is unknown or repeated; use d, g, i, m, s, u, v or y, once each", flag)
		}
		switch flag {
		case 'i':
			options |= regexp2.IgnoreCase
		case 'm':
			options |= regexp2.Multiline
		case 's':
			options |= regexp2.Singleline
		case 'u', 'v':
			options |= regexp2.Unicode
		case 'y':
			body = `(?<![\s\S])(?:` + body + `)`
		}
	}
	p := &Pattern{source: source, byCodeUnit: options&regexp2.Unicode == 0, linear: func() *regexp.Regexp { return nil }}
	p.automata = func() automata { return automata{isWider: true} }
	if p.byCodeUnit {
		body = escapeSurrogates(body)
	}
	var err error
	p.backtracking, err = compileECMA(body, options)
	return p, err
}

func escapeSurrogates(source string) string {
	var out strings.Builder
	for _, r := range source {
		if high, low := utf16.EncodeRune(r); high != unicode.ReplacementChar {
			fmt.Fprintf(&out, `\u%04x\u%04x`, high, low)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func compile(source string) (*Pattern, error) {
	re, err := compileECMA(source, regexp2.Unicode)
	if err != nil || ForeignEscape(source) != "" {
		// Browsers take escapes such as \_ only without the u flag, and real schemas have them.
		re, err = compileECMA(source, regexp2.None)
	}
	if err != nil {
		return nil, err
	}
	lazyAutomata := sync.OnceValue(func() automata { return automataOf(source) })
	return &Pattern{source: source, backtracking: re, automata: lazyAutomata, linear: sync.OnceValue(func() *regexp.Regexp {
		translated, ok := toGo(source)
		if !ok {
			return nil
		}
		linear, _ := regexp.Compile(translated) // nil where Go's engine lacks a construct
		return linear
	})}, nil
}

func compileECMA(source string, options regexp2.RegexOptions) (*regexp2.Regexp, error) {
	if construct := foreignGroup(source); construct != "" {
		return nil, fmt.Errorf("%s is not ECMAScript syntax", construct)
	}
	re, err := regexp2.Compile(source, options|regexp2.ECMAScript)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf(string(fault.Code), fault.Args...)
	} else if err != nil {
		return nil, err
	}
	re.MatchTimeout = matchTimeout
	return re, nil
}

// MatchString reports whether the pattern is found in s. A match that cannot be
// decided must count neither way, so it unwinds to the caller's deferred Recover.
func (p *Pattern) MatchString(s string) bool {
	if linear := p.linear(); linear != nil {
		return linear.MatchString(s)
	}
	units := make([]rune, 0, len(s))
	for _, r := range s {
		if high, low := utf16.EncodeRune(r); p.byCodeUnit && high != unicode.ReplacementChar {
			units = append(units, high, low)
		} else {
			units = append(units, r)
		}
	}
	found, err := p.backtracking.MatchRunes(units)
	if err != nil {
		panic(&TooSlowError{p.source})
	}
	return found
}

// Recover stores the *TooSlowError of a MatchString in *err. It must be deferred.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *TooSlowError:
		*err = cause
	default:
		panic(cause)
	}
}

func (p *Pattern) String() string { return p.source }
