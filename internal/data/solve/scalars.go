package solve

import (
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/value"
)

// formatExamples has every format that the validator asserts.
var formatExamples = map[string]string{
	"date": "2027-01-15", "time": "09:30:00Z", "date-time": "2027-01-15T09:30:00Z", "duration": "P1D",
	"period": "2027-01-15T09:30:00Z/P1D", "email": "ada@example.com", "hostname": "example.com",
	"ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "uuid": "123e4567-e89b-42d3-a456-426614174000",
	"uri": "https://example.com/", "iri": "https://example.com/", "uri-reference": "/example", "iri-reference": "/example",
	"uri-template": "/example/{id}", "json-pointer": "/example", "relative-json-pointer": "0/example",
	"regex": "example", "semver": "1.0.0",
}

// noFormat is a string that has none of the formats.
const noFormat = `[\ {%`

// longestBuilt bounds the strings and lists worth showing as an example.
const longestBuilt = 1 << 20

func (sh shape) buildString() (*value.Value, Answer) {
	if sh.length.least > sh.length.most || slices.ContainsFunc(sh.avoid, func(p *pattern.Pattern) bool { return slices.Contains(sh.match, p) }) {
		return nil, None
	} else if sh.length.least > longestBuilt {
		return nil, Undecided
	}
	var plain []*value.Value
	for _, format := range sh.formats {
		plain = append(plain, value.Str(formatExamples[format]))
	}
	for _, word := range []string{"example", "other", "Example 1"} {
		size := max(min(len(word), sh.length.most), sh.length.least)
		plain = append(plain, value.Str(strings.Repeat(word, size/len(word)+1)[:size]))
	}
	if v, answer := sh.confirm(false, plain...); answer == Found {
		return v, Found
	}
	query := pattern.Query{Match: sh.match, Avoid: sh.avoid, MinLength: sh.length.least, MaxLength: sh.length.most}
	if query.MaxLength == math.MaxInt {
		query.MaxLength = -1
	}
	for _, v := range sh.excluded {
		if v.Kind() == value.String {
			query.Avoid = pushPattern(query.Avoid, "^"+regexp.QuoteMeta(v.Str())+"$")
		}
	}
	shortest, answer := pattern.Find(query)
	if answer != Found {
		return nil, answer
	}
	// A few characters read better than none.
	query.MinLength = max(query.MinLength, 3)
	if longer, answer := pattern.Find(query); answer == Found {
		return sh.confirm(false, value.Str(longer), value.Str(shortest), value.Str(noFormat))
	}
	return sh.confirm(false, value.Str(shortest), value.Str(noFormat))
}

var one = big.NewRat(1, 1)

func (sh shape) buildNumber(whole bool) (*value.Value, Answer) {
	var stride *big.Rat
	if whole {
		stride = one
	} else {
		sh.offStride = push(sh.offStride, one)
	}
	for _, multiple := range sh.multiples {
		stride = leastCommonMultiple(stride, multiple)
	}
	if stride != nil {
		if slices.ContainsFunc(sh.offStride, func(off *big.Rat) bool { return new(big.Rat).Quo(stride, off).IsInt() }) {
			return nil, None
		}
		candidates, exhaustive := sh.onGrid(stride)
		return sh.confirm(exhaustive, candidates...)
	}
	if sh.low.limit != nil && sh.high.limit != nil && sh.low.limit.Cmp(sh.high.limit) >= 0 {
		if sh.low.limit.Cmp(sh.high.limit) > 0 || sh.low.open || sh.high.open {
			return nil, None
		}
		return sh.confirm(true, number(sh.low.limit))
	}
	var candidates []*value.Value
	for _, parts := range []int64{2, 10, 1000, 1_000_000_000} {
		finer, _ := sh.onGrid(big.NewRat(1, parts))
		candidates = append(candidates, finer...)
	}
	return sh.confirm(false, candidates...)
}

// onGrid returns multiples of stride within the bounds, nearest to 1 first, and whether these are all.
func (sh shape) onGrid(stride *big.Rat) (candidates []*value.Value, exhaustive bool) {
	wanted := 12 + len(sh.excluded)
	start := one
	if !sh.low.admits(start, 1) {
		start = sh.low.limit
	} else if !sh.high.admits(start, -1) {
		start = sh.high.limit
	}
	steps := new(big.Rat).Quo(start, stride)
	above := new(big.Int).Neg(new(big.Int).Div(new(big.Int).Neg(steps.Num()), steps.Denom()))
	first := new(big.Rat).Mul(new(big.Rat).SetInt(above), stride)
	exhaustive = true
	for _, direction := range []int{1, -1} {
		at, step, end := first, stride, sh.high
		if direction < 0 {
			at, step, end = new(big.Rat).Sub(first, stride), new(big.Rat).Neg(stride), sh.low
		}
		for taken := 0; end.admits(at, -direction); at, taken = new(big.Rat).Add(at, step), taken+1 {
			if taken == wanted {
				exhaustive = false
				break
			}
			if sh.low.admits(at, 1) && sh.high.admits(at, -1) {
				candidates = append(candidates, number(at))
			}
		}
	}
	return candidates, exhaustive
}

// admits reports whether n is on the inner side of the bound: above for direction 1, below for -1.
func (b bound) admits(n *big.Rat, direction int) bool {
	return b.limit == nil || n.Cmp(b.limit) == direction || n.Cmp(b.limit) == 0 && !b.open
}

func leastCommonMultiple(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	ratio := new(big.Rat).Quo(a, b)
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(ratio.Denom()))
}

func number(exact *big.Rat) *value.Value {
	digits, _ := exact.FloatPrec()
	return new(value.Builder).Scalar(value.Number, exact.FloatString(digits), 0)
}
