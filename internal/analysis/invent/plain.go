package invent

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

var saysDate = text.Regexp(`(?i)YYYY-MM-DD|ISO[ -]?8601|\\d\{4\}-|\[0-9\]\{4\}-`)

// IsDate reports whether the slot takes a day or a moment.
func (s *Slot) IsDate() bool {
	format := s.Rules.Get("format").Str()
	isSaid := saysDate().MatchString(s.Description() + s.Rules.Get("pattern").Str() + format)
	return s.Type() == "string" && s.Choices() == nil && (strings.HasPrefix(format, "date") || isSaid || s.Is("date deadline due checkin checkout"))
}

// byName gives plain values by the words of a slot's name or format. The first that applies comes first.
var byName = []struct{ words, values string }{
	{"email mail", "ada@example.com|grace@example.org"},
	{"url uri link website href", "https://example.com/|https://example.org/about"},
	{"phone tel telephone mobile", "2025550123|+12025550123|202-555-0124|2025550199"},
	{"zip postal postcode", "12345|90210|AB1 2CD"},
	{"time", "12:00|18:30|19:00|09:00|12:00:00|12:00:00Z|18:30:00Z"},
	{"colour color", "#336699|red|#993366|blue"},
	{"country", "US|France|DE"},
	{"currency", "USD|EUR"},
	{"language locale lang", "en|en-US|fr"},
	{"city destination origin location place", "Paris|London|New York|LON|NYC"},
	{"address street", "1 Example Street|2 Example Road"},
	{"first given", "Ada|Grace"},
	{"last surname family", "Example|Sample"},
	{"name guest customer author", "Ada Example|Grace Sample|Sample"},
	{"uuid", "00000000-0000-4000-8000-000000000001|00000000-0000-4000-8000-000000000002"},
}

func textsFor(words []string) (texts []string) {
	for _, kind := range byName {
		if slices.ContainsFunc(strings.Fields(kind.words), func(word string) bool { return slices.Contains(words, word) }) {
			texts = append(texts, strings.Split(kind.values, "|")...)
		}
	}
	return texts
}

var plainTexts = []string{"Sample text", "Other words", "Example note", "Third remark"}

// Plain returns ordinary values for a slot, which owe nothing to the site. Not all need fit its schema.
func (in Inventor) Plain(s *Slot) (values []*value.Value) {
	switch {
	case s.Type() == "boolean":
		return []*value.Value{value.True, value.False}
	case s.IsNumber():
		return s.plainNumbers()
	case s.IsDate():
		return in.plainDates(s)
	}
	texts := textsFor(append(slices.Clip(s.words), s.Rules.Get("format").Str()))
	if s.Is("month") {
		texts = append(texts, in.Today.AddDate(0, 1, 0).Format("2006-01"), in.Today.Format("2006-01"))
	}
	for i := range plainTexts {
		texts = append(texts, plainTexts[(uint64(i)+in.Seed)%uint64(len(plainTexts))])
	}
	for _, said := range append(texts, "sample", "other") {
		values = append(values, value.Str(s.sized(said)))
	}
	return append(values, s.patterned()...)
}

// sized pads or cuts a text to the slot's lengths.
func (s *Slot) sized(said string) string {
	for len(said) < min(s.Rules.Get("minLength").Int(), longestText) {
		said += " and more"
	}
	if most := s.Rules.Get("maxLength"); most != nil && len(said) > most.Int() {
		return said[:max(most.Int(), 0)]
	}
	return said
}

// longestText bounds the texts that are made to meet a length.
const longestText = 5000

// patterned returns two different texts that fit the slot's pattern.
func (s *Slot) patterned() (values []*value.Value) {
	if s.Rules.Get("pattern") == nil && s.Rules.Get("format") == nil {
		return nil
	}
	for range 2 {
		unlike := value.EmptyObject.Set(value.Path{"not", "enum"}, value.List(append(slices.Clone(values), value.Str(""))...))
		if example, answer := solve.Example(s.tool.Rules(), s.node, schema.New(unlike)); answer == solve.Found {
			values = append(values, example)
		}
	}
	return values
}

// Bounds returns the least and the greatest number that the slot takes. Either may be nil.
func (s *Slot) Bounds() (least, most *value.Value) {
	step := cmp.Or(s.Rules.Get("multipleOf").Float(), 1)
	least, most = s.Rules.Get("minimum"), s.Rules.Get("maximum")
	if bound := s.Rules.Get("exclusiveMinimum"); bound.Kind() == value.Number {
		least = value.Float(bound.Float() + step)
	}
	if bound := s.Rules.Get("exclusiveMaximum"); bound.Kind() == value.Number {
		most = value.Float(bound.Float() - step)
	}
	return least, most
}

// middle returns a number about half way between the slot's two bounds.
func (s *Slot) middle() *value.Value {
	least, most := s.Bounds()
	step := cmp.Or(s.Rules.Get("multipleOf").Float(), 1)
	return value.Float(least.Float() + step*math.Round((most.Float()/2-least.Float()/2)/step))
}

func (s *Slot) plainNumbers() (values []*value.Value) {
	usual := []float64{2, 1, 3, 10, 100}
	switch {
	case s.Is("page index position"):
		usual = []float64{1, 0, 2}
	case s.Is("offset skip"):
		usual = []float64{0, 1, 2}
	case s.Is("max most below under budget"):
		usual = []float64{1000, 100, 10, 2, 1}
	}
	least, most := s.Bounds()
	step := cmp.Or(s.Rules.Get("multipleOf").Float(), 1)
	if least != nil {
		usual = append(usual, least.Float()+step, least.Float())
	}
	if least != nil && most != nil {
		usual = append(usual, s.middle().Float())
	}
	for _, n := range usual {
		values = append(values, value.Float(n))
	}
	return append(values, most.AsList()...)
}

// plainDates returns days that lie ahead first. The end of a range is always two days after its start.
func (in Inventor) plainDates(s *Slot) (values []*value.Value) {
	if s.Is("birth birthday dob born") {
		return []*value.Value{value.Str("1990-01-15"), value.Str("1985-06-20")}
	}
	later := 0
	if s.Is("end to out checkout until return inbound departure depart leave due before") && !s.Is("outbound") {
		later = 2
	}
	if s.Is("departure depart") && slices.ContainsFunc(s.tool.Params().Keys(), func(key string) bool { return strings.Contains(text.Fold(key), "return") }) {
		later = 0
	}
	for _, days := range []int{14, 31, 3, 15, 16, 18, 19, 20, 1, 0, -7} { // each weekday is among them
		day := in.Today.AddDate(0, 0, days+later)
		for _, layout := range []string{time.DateOnly, "2006-01-02T12:00:00Z", "2006-01-02T12:00", "2006-01"} {
			if v := value.Str(day.Format(layout)); s.Fits(v) && (layout != time.DateOnly || !s.Is("time datetime timestamp at")) {
				values = append(values, v)
				break
			}
		}
	}
	return values
}
