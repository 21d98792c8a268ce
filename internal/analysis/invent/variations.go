package invent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/target"
)

// Kind says how a variation departs from a call that works.
type Kind int8

// The kinds. From Forbidden on, the schema refuses them.
const (
	Base Kind = iota
	// Fullest gives every optional slot.
	Fullest
	// Without leaves one optional slot out.
	Without
	// Other gives a slot another of its values: of its enum, or seen on the site.
	Other
	// Bound gives it the least or the most that it takes.
	Bound
	// Unknown gives it something that the site cannot have.
	Unknown
	// Markup gives it text that looks like an element.
	Markup
	Forbidden
	Missing
)

// Variation is a call that differs in one thing from one that works.
type Variation struct {
	Kind Kind
	Args *value.Value
	// Slot is what differs, and Value what it is given. Limit is the bound that a forbidden number is beyond.
	Slot         *Slot
	Value, Limit *value.Value
}

// IsValid reports whether the schema takes the variation.
func (v *Variation) IsValid() bool { return v.Kind < Forbidden }

// UnknownText is what no site has.
const UnknownText = "no-such-thing"

// MarkupOf returns the name of the element that a tool's markup would make.
func MarkupOf(tool string) string { return target.MarkupPrefix + value.Str(tool).Digest()[:3] }

// Variations returns the calls to try around one that works: the forbidden ones first, since those should change nothing.
func (in Inventor) Variations(t *contract.Tool, base *value.Value) []Variation {
	slots := Slots(t)
	v := varier{Inventor: in, tool: t, base: base, slots: slots}
	v.add(Variation{Kind: Base, Args: base})
	fullest := base
	for _, s := range slots {
		if fullest.At(s.Path...) == nil {
			fullest = in.fill(fullest, s, 0)
		}
	}
	v.add(Variation{Kind: Fullest, Args: fullest})
	for _, s := range slots {
		v.vary(s)
	}
	slices.SortStableFunc(v.all, func(a, b Variation) int { return cmp.Compare(min(b.Kind/Forbidden, 1), min(a.Kind/Forbidden, 1)) })
	return v.all
}

type varier struct {
	Inventor
	tool  *contract.Tool
	base  *value.Value
	slots []*Slot
	all   []Variation
}

func (v *varier) add(variation Variation) {
	isRepeat := slices.ContainsFunc(v.all, func(other Variation) bool { return value.Equal(other.Args, variation.Args) })
	if !isRepeat && Fits(v.tool, variation.Args) == variation.IsValid() {
		v.all = append(v.all, variation)
	}
}

// with returns the base with a value in one slot, and with what the object that holds it needs.
func (v *varier) with(s *Slot, given *value.Value) *value.Value {
	args := s.Put(v.base, given)
	for _, other := range v.slots {
		if other.Optional && slices.Equal(other.Holder, s.Holder) && args.At(other.Path...) == nil {
			args = v.fill(args, other, 0)
		}
	}
	return args
}

func (v *varier) vary(s *Slot) {
	give := func(kind Kind, values ...*value.Value) {
		for _, given := range values {
			if given != nil {
				v.add(Variation{Kind: kind, Args: v.with(s, given), Slot: s, Value: given})
			}
		}
	}
	if s.Optional && v.base.At(s.Holder...) != nil {
		v.add(Variation{Kind: Without, Args: v.base.Set(s.Holder, nil), Slot: s})
	} else if !s.Optional && len(s.Path) == 1 {
		v.add(Variation{Kind: Missing, Args: v.base.Set(s.Path, nil), Slot: s})
	}
	values := v.Values(s)
	switch {
	case s.Choices() != nil || s.Type() == "boolean":
		give(Other, values...)
		if s.Type() == "string" {
			give(Forbidden, value.Str(UnknownText))
		}
	case s.IsID():
		likely, possible := v.seen(s)
		count := cmp.Or(len(likely), len(possible))
		if !v.tool.Hint(contract.ReadOnlyHint) { // a read is cheap, and one record may be the odd one
			count = min(count, mostRecords)
		}
		give(Other, values[:min(max(count, 2), len(values))]...)
		give(Unknown, v.unknownID(s))
	case s.IsNumber():
		give(Other, values[:min(len(values), 2)]...)
		v.varyNumber(s, give)
	default:
		give(Other, values[:min(len(values), 3)]...)
		v.varyText(s, give)
	}
	if last := len(s.Path) - 1; s.List != nil && s.Path[last] == "0" && len(values) > 1 {
		v.add(Variation{Kind: Bound, Args: v.with(s, values[0]).Set(s.Path[:last].To("1"), values[1])})
		v.add(Variation{Kind: Bound, Args: v.with(s, values[0]).Set(s.Path[:last], value.EmptyArray)})
		// A list whose first item is taken and whose second is not shows whether a call is all or nothing.
		v.add(Variation{Kind: Bound, Args: v.with(s, values[1]).Set(s.Path[:last].To("1"), values[1])})
		if unknown := v.unknownID(s); s.IsID() && unknown != nil {
			v.add(Variation{Kind: Bound, Args: v.with(s, values[0]).Set(s.Path[:last].To("1"), unknown)})
		}
	}
}

// mostRecords is how many of those that were seen a write is tried on.
const mostRecords = 5

// unknownID returns an id of the usual shape that names nothing.
func (v *varier) unknownID(s *Slot) *value.Value {
	like := regexp.MustCompile(`\d`).ReplaceAllString(v.base.At(s.Path...).Str(), "9")
	for _, id := range slices.Concat([]*value.Value{value.Str(UnknownText), value.Int(987654), value.Str("00000000-0000-4000-8000-000000000009")}, s.patterned(), []*value.Value{value.Str(like)}) {
		if s.Fits(id) && !value.Contains(v.Values(s)[:min(len(v.Values(s)), 2)], id) {
			return id
		}
	}
	return nil
}

func (v *varier) varyNumber(s *Slot, give func(Kind, ...*value.Value)) {
	least, most := s.Bounds()
	give(Bound, least.Or(value.Int(0)), most.Or(value.Int(1000)))
	if least != nil && most != nil {
		give(Other, s.middle())
	}
	if s.Type() == "number" && s.Is("amount price cost total budget rate weight percent fee tip sum") {
		give(Other, value.Float(100.01)) // no even share of it is whole cents
	}
	beyond := func(limit *value.Value, by float64) {
		if limit != nil {
			given := value.Float(limit.Float() + by)
			v.add(Variation{Kind: Forbidden, Args: v.with(s, given), Slot: s, Value: given, Limit: limit})
		}
	}
	beyond(least, -1)
	beyond(least, -4) // a zero is often refused by chance
	beyond(most, 1)
	give(Forbidden, value.Str(UnknownText))
}

func (v *varier) varyText(s *Slot, give func(Kind, ...*value.Value)) {
	if s.IsDate() {
		give(Bound, value.Str(v.Today.AddDate(0, 0, -400).Format(time.DateOnly)))
	} else if s.Type() == "string" {
		element := MarkupOf(v.tool.Name)
		give(Unknown, value.Str(s.sized(UnknownText)))
		if term := v.Values(s); v.tool.Hint(contract.ReadOnlyHint) && s.TakesTerms() && len(term) > 0 {
			give(Other, value.Str(strings.ToUpper(term[0].Str())), value.Str(strings.ToLower(term[0].Str())))
			give(Unknown, value.Str("C++ (basics")) // no regular expression
		}
		give(Markup, value.Str(`"><`+element+">a</"+element+">"), value.Str("<"+element+">"))
		if n := len(v.all); n > 1 && v.all[n-2].Kind == Markup {
			v.all = v.all[:n-1] // the short one is only for a slot that has no room for the other
		}
	}
	if most := s.Rules.Get("maxLength"); most != nil && most.Int() < longestText && most.Int() >= 0 {
		give(Bound, value.Str(strings.Repeat("a", most.Int())))
		give(Forbidden, value.Str(strings.Repeat("b", most.Int()+1)))
	}
	if s.Rules.Get("pattern") != nil || s.Rules.Get("format") != nil {
		give(Forbidden, value.Str(UnknownText))
	}
}
