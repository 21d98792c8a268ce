// Package invent makes up a tool's arguments, from its schema and from what a site has shown.
// Its own values are inert: reserved example names, and no paths, shell or SQL.
package invent

import (
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/answer"
)

// Origin is where a value was seen.
type Origin int8

// The origins.
const (
	InResult Origin = iota
	InProse
	InRefusal
	OnPage
)

// clue is a value that a site has shown, with the words that stood around it.
type clue struct {
	value *value.Value
	// key is the name that it had, folded, and words those of the key and of what held it.
	key    string
	words  []string
	tool   string
	origin Origin
	// made is set for what a write gave back, which is likely what the next call is about.
	made bool
}

// Known is the values that have been seen, oldest first.
type Known struct {
	clues []clue
	seen  map[string]bool
	// favourites holds, for some slots, values that were found to work well.
	favourites map[string][]*value.Value
}

const (
	mostClues   = 3000
	itemsRead   = 20
	longestClue = 200
)

// Then returns what k knows, followed by what another does. It is not for learning.
func (k *Known) Then(other *Known) *Known {
	return &Known{clues: slices.Concat(k.clues, other.clues), favourites: other.favourites}
}

// Favour makes some values the first that a slot is given.
func (k *Known) Favour(s *Slot, values []*value.Value) {
	if k.favourites == nil {
		k.favourites = map[string][]*value.Value{}
	}
	k.favourites[s.tool.Name+" "+s.Name()] = values
}

func (k *Known) add(c clue) {
	id := c.key + "\x00" + strings.Join(c.words, " ") + "\x00" + c.value.String()
	if len(k.clues) >= mostClues || k.seen[id] || c.value.Text() == "" || len(c.value.Text()) > longestClue {
		return
	}
	if k.seen == nil {
		k.seen = map[string]bool{}
	}
	k.seen[id] = true
	k.clues = append(k.clues, c)
}

// Learn notes the values in what a tool gave back, in JSON inside its text and in its prose too.
func (k *Known) Learn(call runs.Step, isWrite bool) {
	from := clue{tool: call.Tool, made: isWrite && call.Error == nil, words: stems(call.Tool)}
	if call.Error != nil {
		from.origin = InRefusal
		had := len(k.clues)
		k.prose(call.Error.Message+" "+strings.TrimSuffix(call.Error.Recovery, answer.UsualRecovery), from)
		// What a refusal repeats of the call is known not to work.
		k.clues = append(k.clues[:had], slices.DeleteFunc(k.clues[had:], func(c clue) bool { return holds(call.Args, c.value) })...)
	}
	k.walk(call.Result, from)
	for _, block := range call.Content.Items() {
		k.walk(block.Get("text"), from)
	}
}

// LearnPage notes the ids that a page shows.
func (k *Known) LearnPage(seen target.Inspection) {
	k.walk(seen.IDs, clue{origin: OnPage})
	for _, link := range seen.Links {
		if segments := strings.FieldsFunc(contract.RouteOf(link.URL), func(r rune) bool { return strings.ContainsRune("/#!", r) }); len(segments) > 1 {
			k.add(clue{value: value.Str(segments[len(segments)-1]), key: "id", words: stems(segments[len(segments)-2]), origin: OnPage})
		}
	}
	for _, line := range seen.Text {
		k.prose(line, clue{origin: OnPage})
		if len(line) <= 40 {
			k.add(clue{value: value.Str(line), origin: OnPage})
		}
	}
}

func (k *Known) walk(v *value.Value, at clue) {
	switch v.Kind() {
	case value.Object:
		for _, m := range v.Members() {
			if LooksLikeID(m.Key) && (m.Value.Kind() == value.Object || !isSnakeCase(m.Key)) { // records by their ids
				k.add(clue{value.Str(m.Key), "id", at.words, at.tool, at.origin, at.made})
			}
			inner := at
			inner.key, inner.words = text.Fold(m.Key), stems(m.Key)
			if m.Value.Kind() < value.Array || isVague(m.Key) {
				inner.words = slices.Concat(inner.words, at.words)
			}
			k.walk(m.Value, inner)
		}
	case value.Array:
		for _, item := range v.Items()[:min(v.Len(), itemsRead)] {
			k.walk(item, at)
		}
	case value.String, value.Number:
		if parsed, _ := value.ParseJSON(v.Str()); parsed.Kind() >= value.Array {
			k.walk(parsed, at)
			return
		}
		at.value = v
		if at.key != "" || !strings.Contains(v.Str(), " ") {
			k.add(at)
		}
		if strings.Contains(v.Str(), " ") {
			at.origin = max(at.origin, InProse)
			k.prose(v.Str(), at)
		}
	}
}

// isVague reports whether a key says nothing of what it holds.
func isVague(key string) bool {
	return slices.Contains([]string{"items", "results", "result", "data", "list", "rows", "records", "entries", "matches", "value"}, key)
}

var (
	// Token is a word of prose that could be passed on.
	Token  = text.Regexp(`[\pL\d]+(?:[-_:.@/][\pL\d]+)*`)
	quoted = text.Regexp("[\"“`]([^\"”`\n]{1,60})[\"”`]|(?:^|[\\s(\\[])['‘]([^'’\n]{1,60})['’]")
	listed = text.Regexp(`(?i)(?::|\b(?:are|of|like|e\.g\.|such as|example|try|use)\b[:,]?)\s+([^:;()\n]+?)(?:\.(?:\s|$)|[;)\n]|$)`)
	joiner = text.Regexp(`\s*(?:,|\||\bor\b|\band\b)\s*`)
)

func (k *Known) prose(said string, at clue) {
	said = text.Clip(said, 5000)
	outer := at.words
	at.key = ""
	if start := strings.IndexAny(said, "{["); start >= 0 && at.origin != OnPage {
		if parsed, _ := value.ParseJSON(said[start:]); parsed.Kind() >= value.Array {
			k.walk(parsed, clue{tool: at.tool, made: at.made, words: outer})
		}
	}
	tokens := Token().FindAllString(said, -1)
	for i, token := range tokens {
		if LooksLikeID(token) || isDigits(token) {
			at.value, at.words = value.Str(token), slices.Concat(stems(strings.Join(tokens[max(i-2, 0):i], " ")), outer)
			k.add(at)
		}
	}
	at.words = outer
	for _, phrase := range offered(said, at.origin == InRefusal) {
		at.value = value.Str(phrase)
		k.add(at)
	}
}

// offered returns what some prose quotes, and with lists also what it lists.
func offered(said string, lists bool) (phrases []string) {
	for _, match := range quoted().FindAllStringSubmatch(said, itemsRead) {
		phrases = append(phrases, match[1]+match[2])
	}
	if !lists {
		return phrases
	}
	for _, match := range listed().FindAllStringSubmatch(said, itemsRead) {
		for _, phrase := range joiner().Split(match[1], itemsRead) {
			if phrase = strings.Trim(phrase, ` "'`+"`"); phrase != "" && strings.Count(phrase, " ") <= 2 {
				phrases = append(phrases, phrase)
			}
		}
	}
	return phrases
}

var idShape = text.Regexp(`^[\w.:@/-]{2,80}$`)

// LooksLikeID reports whether a word is more likely a code than language.
func LooksLikeID(word string) bool {
	hasDigit := strings.ContainsAny(word, "0123456789")
	isCode := len(word) >= 3 && word == strings.ToUpper(word) || strings.Contains(word, "_")
	return idShape().MatchString(word) && !isDigits(word) && (hasDigit || isCode)
}

// isSnakeCase reports whether a word is such as programs name their fields and tools with.
func isSnakeCase(word string) bool {
	return strings.Contains(word, "_") && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") == ""
}

func isDigits(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// stems returns the words of a name, each without a plural's ending.
func stems(name string) []string {
	words := text.Words(name)
	for i, word := range words {
		if stem, ok := strings.CutSuffix(word, "ies"); ok && len(stem) > 1 {
			words[i] = stem + "y"
		} else if len(word) > 2 && !strings.HasSuffix(word, "ss") {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	return words
}
