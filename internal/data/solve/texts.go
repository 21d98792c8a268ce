package solve

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// noFormat is a string that has none of the formats.
const noFormat = `[\ {%`

// longestBuilt bounds the strings and lists worth showing as an example.
const longestBuilt = 1 << 20

var digit = text.Regexp(`\d`)

func (sh shape) buildString() (*value.Value, Answer) {
	if sh.length.least > sh.length.most || slices.ContainsFunc(sh.avoid, func(p *pattern.Pattern) bool { return slices.Contains(sh.match, p) }) {
		return nil, None
	} else if sh.length.least > longestBuilt {
		return nil, Undecided
	}
	var plain []*value.Value
	for _, format := range sh.formats {
		example := schema.Formats()[format].Example
		padding := strings.Repeat("a", max(sh.length.least-len(example), 0))
		plain = append(plain, value.Str(example+padding), value.Str(padding+example))
	}
	for _, word := range []string{"example", "other", "Example 1"} {
		size := max(min(len(word), sh.length.most), sh.length.least)
		plain = append(plain, value.Str(strings.Repeat(word, size/len(word)+1)[:size]))
	}
	for _, format := range sh.otherFormats { // its shape, with numbers out of range
		plain = append(plain, value.Str(digit().ReplaceAllString(schema.Formats()[format].Example, "9")))
	}
	if v, answer := sh.confirm(false, plain...); answer == Found {
		return v, Found
	}
	v, answer := sh.findString(sh.query(false))
	if answer == Undecided && len(sh.formats)+len(sh.otherFormats) > 0 {
		return onlyFound(sh.findString(sh.query(true)))
	}
	return v, answer
}

// query asks for the shape's strings. Since patterns only bound a format, it takes more than those, or with surely fewer.
func (sh shape) query(surely bool) pattern.Query {
	q := pattern.Query{Match: sh.match, Avoid: sh.avoid, MinLength: sh.length.least, MaxLength: sh.length.most}
	if q.MaxLength == math.MaxInt {
		q.MaxLength = -1
	}
	grammar := func(name string, isInner bool) *pattern.Pattern {
		if isInner {
			return schema.Whole(schema.Formats()[name].Some)
		}
		return schema.Whole(schema.Formats()[name].All)
	}
	for _, name := range sh.formats {
		q.Match = push(q.Match, grammar(name, surely))
	}
	for _, name := range sh.otherFormats {
		q.Avoid = push(q.Avoid, grammar(name, !surely))
	}
	var excluded []string
	for _, v := range sh.excluded {
		if v.Kind() == value.String {
			excluded = append(excluded, regexp.QuoteMeta(v.Str()))
		}
	}
	if excluded != nil {
		q.Avoid = pushPattern(q.Avoid, "^(?:"+strings.Join(excluded, "|")+")$")
	}
	return q
}

func (sh shape) findString(query pattern.Query) (*value.Value, Answer) {
	shortest, answer := pattern.Find(query)
	if answer != Found {
		return nil, answer
	}
	// A few characters read better than none.
	if query.MinLength = max(query.MinLength, 3); len(shortest) < query.MinLength {
		if longer, answer := pattern.Find(query); answer == Found {
			return sh.confirm(false, value.Str(longer), value.Str(shortest), value.Str(noFormat))
		}
	}
	return sh.confirm(false, value.Str(shortest), value.Str(noFormat))
}

func isAsserted(format *value.Value) bool {
	_, isKnown := schema.Formats()[format.Str()]
	return isKnown
}
