package lint

import (
	"slices"
	"strings"
)

// wordSet is a set of lower-case English words.
type wordSet map[string]bool

func setOf(words string) wordSet {
	fields := strings.Fields(words)
	set := make(wordSet, len(fields))
	for _, word := range fields {
		set[word] = true
	}
	return set
}

// first returns the first of words that is in the set, as it stands or in the plural, or "".
func (s wordSet) first(words []string) string {
	if i := slices.IndexFunc(words, s.has); i >= 0 {
		return words[i]
	}
	return ""
}

func (s wordSet) has(word string) bool { return s[word] || s[stem(word)] }

// stem drops the ending of a plural or of a verb's third person.
func stem(word string) string {
	switch n := len(word); {
	case n < 4 || word[n-1] != 's' || word[n-2] == 's' || word[n-2] == 'u':
		return word
	case strings.HasSuffix(word, "ies"):
		return word[:n-3] + "y"
	case strings.HasSuffix(word, "ches"), strings.HasSuffix(word, "shes"), strings.HasSuffix(word, "sses"), strings.HasSuffix(word, "xes"):
		return word[:n-2]
	}
	return word[:len(word)-1]
}

var (
	fillerWords = setOf("a an the this that these those of to for in on by with from and or is are be it its tool function " +
		"given specified specific provided current all one some your their use used will can")
	readVerbs = setOf("get list search find read fetch retrieve lookup query show view describe count inspect browse return " +
		"check compare calculate estimate preview validate")
	writeVerbs = setOf("create add update edit modify change set replace overwrite delete remove erase destroy purge drop clear " +
		"cancel send submit post publish save write insert upload move rename assign close merge approve reject reset archive " +
		"book reserve buy purchase pay transfer refund place subscribe unsubscribe register invite revoke grant enable disable wipe truncate")
	otherVerbs = setOf("do handle manage process run execute perform open navigate click select filter sort toggle share start stop make go")
)

var (
	nounsToo = setOf("book refund pay transfer purchase")
	records  = setOf("details policy policies stub stubs status history rules info eligibility")
)

// startsWithNoun reports whether a first word that could be a verb is none, as in refund_policy.
func startsWithNoun(words []string) bool {
	return len(words) > 1 && (nounsToo[words[0]] && records[words[1]] || hasPhrase(words[:2], "add", "ons") || hasPhrase(words[:2], "update", "check"))
}

// verb returns the first verb among a name's words, where a prefix or a noun may come before it.
func (t *Tool) verb() string {
	for i, word := range t.NameWords {
		if (readVerbs[word] || writeVerbs[word] || otherVerbs[word]) && !startsWithNoun(t.NameWords[i:]) {
			return word
		}
	}
	return ""
}

// leadVerb returns the verb that the description starts with, or "".
func (t *Tool) leadVerb() string {
	if startsWithNoun(t.Words) {
		return ""
	}
	for _, word := range t.Words[:min(len(t.Words), 5)] {
		word = stem(word)
		if readVerbs[word] || writeVerbs[word] || otherVerbs[word] {
			return word
		} else if !fillerWords[word] && !strings.HasSuffix(word, "ly") {
			break
		}
	}
	return ""
}

// readsLikeLookup reports whether the name says that the tool only reads, and nothing else says otherwise.
func (t *Tool) readsLikeLookup() bool {
	return readVerbs[t.verb()] && t.verb() != "check" && t.verb() != "return" && !writeVerbs[t.leadVerb()] &&
		!slices.Contains(t.NameWords, "or") && !slices.Contains(t.NameWords, "and")
}

// hasPhrase reports whether words holds the given ones in a row.
func hasPhrase(words []string, phrase ...string) bool {
	for i := 0; i+len(phrase) <= len(words); i++ {
		if slices.Equal(words[i:i+len(phrase)], phrase) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// triggers finds any of some strings, each two bytes or longer, in one pass over a text.
type triggers struct {
	parts []string
	// starts has a bit for the first two bytes of each part.
	starts *[1 << 10]uint64
}

func triggersOf(parts ...string) triggers {
	t := triggers{parts, new([1 << 10]uint64)}
	for _, part := range parts {
		start := uint(part[0])<<8 | uint(part[1])
		t.starts[start/64] |= 1 << (start % 64)
	}
	return t
}

func (t triggers) foundIn(s string) bool {
	for i := 0; i+1 < len(s); i++ {
		start := uint(s[i])<<8 | uint(s[i+1])
		if t.starts[start/64]>>(start%64)&1 != 0 && slices.ContainsFunc(t.parts, func(part string) bool { return part[0] == s[i] && strings.HasPrefix(s[i:], part) }) {
			return true
		}
	}
	return false
}
