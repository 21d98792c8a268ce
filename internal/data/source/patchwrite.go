package source

import (
	"strings"

	"gopkg.in/yaml.v3"

	"toolpact/internal/data/value"
)

// writer spells new values in a file's own format.
type writer struct {
	isJSON  bool
	newline string
}

func writerFor(f *File) writer {
	w := writer{isJSON: f.IsJSON(), newline: "\n"}
	if strings.Contains(f.Text, "\r\n") {
		w.newline = "\r\n"
	}
	return w
}

// inline spells a value on one line, in a way that is right anywhere.
func (w writer) inline(v *value.Value) string {
	if w.isJSON {
		return v.String()
	}
	list := strings.TrimSpace(encoded(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{yamlNode(v)}}))
	return list[1 : len(list)-1]
}

// indented moves the lines of a text, but for its first, under an indent.
func (w writer) indented(text, indent string) string {
	return strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", w.newline+indent)
}

func (w writer) newEntry(hasKey bool, m value.Member, inFlow, isOnItsLine bool, indent string) string {
	spelt := w.inline(m.Value)
	switch {
	case !inFlow && hasKey:
		return w.indented(BlockYAML(value.Obj(m)), indent)
	case !inFlow:
		return w.indented(BlockYAML(value.List(m.Value)), indent)
	case w.isJSON && isOnItsLine:
		spelt = w.indented(m.Value.Indented(), indent)
	}
	if hasKey {
		return w.inline(value.Str(m.Key)) + ": " + spelt
	}
	return spelt
}

// replacement spells what follows a block's colon or dash. Text that was folded is folded again, if it is long.
func (w writer) replacement(v *value.Value, wasFolded, isBeforeComment bool, indent string) string {
	const width = 110
	words := strings.Fields(v.Str())
	if wasFolded && len(v.Str()) > width/2 && strings.Join(words, " ") == v.Str() && !isBeforeComment && !strings.ContainsFunc(v.Str(), isEscaped) {
		lines := []string{words[0]}
		for _, word := range words[1:] {
			if last := &lines[len(lines)-1]; len(*last)+len(word) < width {
				*last += " " + word
			} else {
				lines = append(lines, word)
			}
		}
		return w.indented(" >-\n"+strings.Join(lines, "\n"), indent+"  ")
	} else if v.Kind() == value.String {
		return " " + strings.TrimSuffix(encoded(yamlNode(v)), "\n")
	}
	return " " + w.inline(v)
}

// isEscaped reports whether YAML can hold a character only in quotes.
func isEscaped(r rune) bool {
	return r < ' ' || r >= 0x7f && r < 0xa0 || r == 0xfeff || r >= 0xfffe && r <= 0xffff
}
