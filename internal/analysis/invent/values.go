package invent

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"toolpact/internal/data/solve"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// Inventor chooses values.
type Inventor struct {
	Known *Known
	// Today is the site's date.
	Today time.Time
	// Seed picks among the plain values.
	Seed uint64
}

const mostValues = 12

// Values returns what a slot might take, the likeliest to succeed first.
func (in Inventor) Values(s *Slot) (values []*value.Value) {
	add := func(candidates ...*value.Value) {
		for _, v := range candidates {
			if v = s.coerced(v); len(values) < mostValues && !value.Contains(values, v) && s.Fits(v) {
				values = append(values, v)
			}
		}
	}
	if choices := s.Choices(); choices != nil {
		isBlank := func(v *value.Value) bool { return v.Text() == "" || v.Kind() == value.Null }
		add(slices.DeleteFunc(slices.Clone(choices), isBlank)...)
		add(choices...)
		return values
	}
	add(in.Known.favourites[s.tool.Name+" "+s.Name()]...)
	likely, possible := in.seen(s)
	hinted := s.hinted()
	switch {
	case s.IsID() || s.IsQuery():
		add(slices.Concat(likely[:min(len(likely), 8)], hinted, possible[:min(len(possible), 8)], in.Plain(s))...)
	case s.IsFreeText() || s.IsNumber() || s.IsDate():
		plain := in.Plain(s)
		first := min(len(plain), 2)
		add(slices.Concat(plain[:first], likely[:min(len(likely), 4)], hinted, plain[first:], possible)...)
	default:
		add(slices.Concat(hinted[:min(len(hinted), 2)], likely[:min(len(likely), 4)], in.Plain(s), hinted, possible)...)
	}
	if example, answer := solve.Example(s.tool.Rules(), s.node); answer == solve.Found && len(values) < 2 {
		add(example)
	}
	return values
}

// coerced gives a number that was seen in text to a slot for numbers, and the reverse.
func (s *Slot) coerced(v *value.Value) *value.Value {
	if parsed, _ := value.ParseJSON(v.Str()); s.IsNumber() && parsed.Kind() == value.Number {
		return parsed
	} else if s.Type() == "string" && v.Kind() == value.Number && s.Choices() == nil {
		return value.Str(v.Text())
	}
	return v
}

// IsFreeText reports whether the slot takes words of the caller's own.
func (s *Slot) IsFreeText() bool {
	const prose = "text title name note comment message body description content summary subject label reason review memo caption bio nickname"
	return s.Type() == "string" && s.Choices() == nil && s.Is(prose) && !s.IsID() && !s.tool.Hint(contract.ReadOnlyHint)
}

// hinted returns the values that the slot's own schema suggests.
func (s *Slot) hinted() (values []*value.Value) {
	values = slices.Concat(s.Rules.Get("examples").Items(), s.Rules.Get("default").AsList())
	isExample := regexp.MustCompile(`(?i)e\.g\.|such as|example|\blike\b|one of`).MatchString(s.Description())
	for _, phrase := range offered(s.Description(), isExample) {
		// An example of an address or a path could be a real one.
		if !strings.ContainsAny(phrase, `/\@;|&$`) {
			values = append(values, value.Str(phrase))
		}
	}
	return values
}

// likelyFit is the score from which a seen value is tried before a plain one.
const likelyFit = 40

// seen ranks the values that the site has shown.
func (in Inventor) seen(s *Slot) (likely, possible []*value.Value) {
	type ranked struct {
		clue
		score int
	}
	var all []ranked
	judge := s.judge()
	for i, c := range in.Known.clues {
		if score := judge(c); score > 0 {
			if c.made { // the newest of those first
				score += 4 + min(i*4/len(in.Known.clues), 3)
			}
			all = append(all, ranked{c, score})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return b.score - a.score })
	for _, r := range all {
		v := r.value
		if words := strings.Fields(v.Str()); s.IsQuery() && len(words) > 1 {
			v = value.Str(slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) }))
		}
		switch v = s.coerced(v); {
		case len(likely)+len(possible) >= 2*mostValues:
			return likely, possible
		case value.Contains(likely, v) || value.Contains(possible, v) || !s.Fits(v):
		case r.score >= likelyFit:
			likely = append(likely, v)
		default:
			possible = append(possible, v)
		}
	}
	return likely, possible
}

var idWords = strings.Fields("id uuid sku slug ref reference code key number no")

var dateOrScore = text.Regexp(`^(\d{4}-\d\d-\d\d|\d{1,2}[-:]\d{1,2}|\d+\.\d\d)$`)

// judge returns how well a seen value suits the slot, by the names around both.
func (s *Slot) judge() func(clue) int {
	name := strings.Join(s.words, "")
	isID, isQuery, description := s.IsID(), s.IsQuery(), s.Description()+" "+s.tool.Description
	// What the slot is about: "book" for book_id, and for a bare id what the tool is about.
	subjects := slices.DeleteFunc(slices.Clone(s.words), func(word string) bool { return slices.Contains(idWords, word) })
	if len(subjects) == 0 {
		subjects = stems(s.tool.Name)
	}
	return func(c clue) (score int) {
		isAbout := slices.ContainsFunc(subjects, func(word string) bool {
			return slices.Contains(c.words, word) || isID && strings.HasPrefix(strings.ToLower(c.value.Str()), word)
		})
		keyIsID := slices.ContainsFunc(idWords, func(word string) bool { return strings.HasSuffix(strings.TrimSuffix(c.key, "s"), word) })
		switch key := strings.TrimSuffix(c.key, "s"); {
		case key == name && !slices.Contains(idWords, name):
			score = 90
		case key == name && name != "id":
			score = 60
		case isID && keyIsID:
			score = 35
		case isQuery && slices.Contains([]string{"title", "name", "label", "subject"}, key):
			score = 50
		case isID && c.key == "" && (isSnakeCase(c.value.Str()) || dateOrScore().MatchString(c.value.Str())):
			score = 4
		case c.origin == InRefusal && c.tool == s.tool.Name:
			score = 42
		case isID && c.key == "" && LooksLikeID(c.value.Str()):
			score = 25
		case isID && c.key == "" && isDigits(c.value.Str()):
			score = 12
		case isAbout && c.value.Kind() == value.String && !isID:
			score = 10
		case c.value.Kind() == value.String && !s.IsNumber():
			return 3
		default:
			return 0
		}
		if isAbout {
			score += 35
		}
		if c.tool != "" && c.tool != s.tool.Name && strings.Contains(description, c.tool) {
			score += 10
		}
		return score
	}
}
