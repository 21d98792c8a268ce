// Package text words the small parts of messages: counts, lists, suggestions
// and the words inside an identifier.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Count returns "1 tool" or "2,000 tools".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number returns n with commas between thousands.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

const longestList = 20

// List joins items with commas, and counts those past the twentieth.
func List(items []string) string {
	if more := len(items) - longestList; more > 0 {
		return fmt.Sprintf("%s and %s more", strings.Join(items[:longestList], ", "), Number(more))
	}
	return strings.Join(items, ", ")
}

// Clip shortens s to at most limit characters.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	count, cut := 0, 0
	for i := range s {
		count++
		if count == limit {
			cut = i
		} else if count > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// Brief returns a value short enough for a message.
func Brief(v fmt.Stringer) string { return Clip(v.String(), 100) }

// Closest returns the candidate that word is probably a misspelling of, or "".
// Letter case, "_" and "-" do not count.
func Closest(word string, candidates []string) string {
	word = Fold(word)
	// Distances are in half edits, so that a swap of neighbours, the commonest slip, can win a tie.
	best, least := "", 2*min(utf8.RuneCountInString(word)/4, 2)+1
	for _, candidate := range candidates {
		folded := Fold(candidate)
		if gap := len(folded) - len(word); gap > 4 || gap < -4 {
			continue
		}
		distance := 2 * levenshtein.ComputeDistance(word, folded)
		if distance == 4 && isSwap(word, folded) {
			distance = 1
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best
}

// Fold returns an identifier in lower case, without "_" and "-".
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// isSwap reports whether a and b differ only by two neighbouring letters changing places.
func isSwap(a, b string) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Suggest ends a message about an unknown word: with the likely intended
// candidate, or else with all of them.
func Suggest(word string, candidates []string) string {
	if closest := Closest(word, candidates); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	if len(candidates) == 0 {
		return "there are none to choose from"
	}
	return "choose from " + List(candidates)
}

// Words splits prose or an identifier into lower-case words, at punctuation
// and where camelCase starts a new word.
func Words(s string) []string {
	words := make([]string, 0, len(s)/5+1)
	start, afterLower := -1, false
	for i, r := range s {
		inWord := r >= 'a' && r <= 'z' || r != ' ' && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
		upper := inWord && unicode.IsUpper(r)
		if start >= 0 && (!inWord || upper && afterLower) {
			words, start = append(words, strings.ToLower(s[start:i])), -1
		}
		if inWord && start < 0 {
			start = i
		}
		afterLower = inWord && !upper
	}
	if start >= 0 {
		words = append(words, strings.ToLower(s[start:]))
	}
	return words
}

// Printable spells out the characters of s that could move a terminal's
// cursor, reorder a line or hide in it.
func Printable(s string) string {
	if strings.IndexFunc(s, isUnprintable) < 0 {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if isUnprintable(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isUnprintable(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	const nonJoiner, joiner = 0x200c, 0x200d // part of ordinary Persian and emoji
	return r != nonJoiner && r != joiner && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// PrintableLines is Printable for text whose line ends and tabs are its own.
func PrintableLines(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		content := strings.TrimRight(line, "\r\n")
		cells := strings.Split(content, "\t")
		for i, cell := range cells {
			cells[i] = Printable(cell)
		}
		out.WriteString(strings.Join(cells, "\t") + line[len(content):])
	}
	return out.String()
}
