package invent

import (
	"slices"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// TakesTerms reports whether the slot takes words to look something up by.
func (s *Slot) TakesTerms() bool {
	return s.Type() == "string" && s.Choices() == nil && !s.IsID() && !s.IsDate() && s.Rules.Get("format") == nil
}

const mostPageWords = 16

// commonLetters are in so many words that a search for a part of one finds nearly all.
var commonLetters = []string{"a", "e", "an", "er", "in"}

var longWord = text.Regexp(`\pL{4,}`)

// Terms returns what a search might find something by: the slot's likeliest values, the site's own words, and common letters.
func (in Inventor) Terms(s *Slot) (terms []*value.Value) {
	add := func(candidates ...string) {
		for _, candidate := range candidates {
			if term := value.Str(candidate); !value.Contains(terms, term) && s.Fits(term) {
				terms = append(terms, term)
			}
		}
	}
	likeliest := in.Values(s)
	add(value.List(likeliest[:min(len(likeliest), 4)]...).Texts()...)
	add(textsFor(stems(s.Description()))...)
	add(in.pageWords()...)
	add(commonLetters...)
	return terms
}

// pageWords returns long words from all over what the site has shown, since its first ones are only its menu.
func (in Inventor) pageWords() (sample []string) {
	var words []string
	for _, c := range in.Known.clues {
		if c.origin == InRefusal {
			continue
		}
		for _, word := range longWord().FindAllString(c.value.Str(), 3) {
			if !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	count := min(len(words), mostPageWords)
	for i := range count {
		sample = append(sample, words[i*len(words)/count])
	}
	return sample
}
