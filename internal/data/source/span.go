package source

import (
	"strings"

	"gopkg.in/yaml.v3"

	"toolpact/internal/data/value"
)

// span is where one value is written. Offsets are into the file's text.
type span struct {
	// start is before any anchor, and body after it. A block's end takes in the rest of its last line.
	start, body, end int
	kind             yaml.Kind
	isFlow           bool
	isFolded         bool
	anchor           string
	// target is what an alias names.
	target  *span
	entries []spanEntry
}

// spanEntry is one key with its value, or one item.
type spanEntry struct {
	key string
	// start is at the key or the dash. keyEnd is after the key, and lead after its colon or the dash.
	start, keyEnd, lead, end int
	value                    *span
}

// mapper finds where each value ends, which the parsers do not say.
type mapper struct {
	*File
	anchors map[*yaml.Node]*span
}

func (f *File) spans() *span {
	m := mapper{f, map[*yaml.Node]*span{}}
	if f.IsJSON() {
		return m.ofJSON(f.Root)
	}
	var document yaml.Node
	_ = yaml.Unmarshal([]byte(f.Text), &document) // the file has been parsed
	return m.ofYAML(document.Content[0], 0)
}

func (m mapper) ofJSON(v *value.Value) *span {
	s := &span{start: int(v.Pos()) - 1, body: int(v.Pos()) - 1, kind: yaml.ScalarNode, isFlow: true}
	for _, item := range v.Items() {
		inner := m.ofJSON(item)
		s.entries = append(s.entries, spanEntry{start: inner.start, keyEnd: inner.start, lead: inner.start, end: inner.end, value: inner})
	}
	for _, member := range v.Members() {
		e := spanEntry{key: member.Key, start: int(member.KeyPos) - 1, value: m.ofJSON(member.Value)}
		e.keyEnd, e.end = m.afterQuoted(e.start), e.value.end
		e.lead = m.afterMark(e.keyEnd, ":")
		s.entries = append(s.entries, e)
	}
	switch v.Kind() {
	case value.Array:
		s.kind, s.end = yaml.SequenceNode, m.afterBracket(s)
	case value.Object:
		s.kind, s.end = yaml.MappingNode, m.afterBracket(s)
	case value.String:
		s.end = m.afterQuoted(s.start)
	default:
		s.end = m.afterLetters(s.start, v.String())
	}
	return s
}

// ofYAML maps a node, which is written from lead on.
func (m mapper) ofYAML(n *yaml.Node, lead int) *span {
	s := &span{start: int(m.PosAt(n.Line, n.Column)) - 1, kind: n.Kind, isFlow: n.Style&yaml.FlowStyle != 0, anchor: n.Anchor}
	if s.body = s.start; n.Anchor != "" {
		s.body, m.anchors[n] = m.skipBlank(m.afterMark(s.start, "&"+n.Anchor)), s
	}
	switch {
	case n.Kind == yaml.AliasNode:
		s.target, s.end = m.anchors[n.Alias], s.start+len("*"+n.Value)
	case n.Kind != yaml.ScalarNode:
		m.collection(n, s)
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		s.end = m.afterQuoted(s.body)
	case n.Style&(yaml.FoldedStyle|yaml.LiteralStyle) != 0:
		s.isFolded, s.end = true, m.afterLetters(m.endOfLine(s.body), n.Value)
	case n.Value == "" && n.Anchor == "":
		s.start, s.body, s.end = lead, lead, lead
	default:
		s.end = m.afterLetters(s.body, n.Value)
	}
	return s
}

func (m mapper) collection(n *yaml.Node, s *span) {
	at := s.body
	for i := 0; i < len(n.Content); i++ {
		var e spanEntry
		switch {
		case n.Kind == yaml.MappingNode:
			key := m.ofYAML(n.Content[i], at)
			e = spanEntry{key: n.Content[i].Value, start: key.start, keyEnd: key.end, lead: m.afterMark(key.end, ":")}
			i++
		case s.isFlow:
			e.start = int(m.PosAt(n.Content[i].Line, n.Content[i].Column)) - 1
			e.keyEnd, e.lead = e.start, e.start
		default:
			e.lead = m.afterMark(at, "-")
			e.start, e.keyEnd = e.lead-1, e.lead-1
		}
		e.value = m.ofYAML(n.Content[i], e.lead)
		if e.end = e.value.end; !s.isFlow {
			e.end = m.endOfLine(e.end)
		}
		s.entries, at = append(s.entries, e), e.end
	}
	if s.end = at; s.isFlow {
		s.end = m.afterBracket(s)
	}
}

// skipBlank passes white space and comments.
func (m mapper) skipBlank(at int) int {
	for at < len(m.Text) && strings.IndexByte(" \t\r\n#", m.Text[at]) >= 0 {
		if m.Text[at] == '#' {
			at = m.endOfLine(at)
		} else {
			at++
		}
	}
	return at
}

// afterMark returns the end of a mark that comes next, or at if it does not.
func (m mapper) afterMark(at int, mark string) int {
	if next := m.skipBlank(at); strings.HasPrefix(m.Text[next:], mark) {
		return next + len(mark)
	}
	return at
}

func (m mapper) afterBracket(s *span) int {
	at := s.body + 1
	if len(s.entries) > 0 {
		at = s.entries[len(s.entries)-1].end
	}
	return min(m.skipBlank(m.afterMark(at, ","))+1, len(m.Text))
}

func (m mapper) endOfLine(at int) int {
	at = min(at, len(m.Text))
	if i := strings.IndexAny(m.Text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(m.Text)
}

func (m mapper) afterQuoted(start int) int {
	quote := m.Text[start]
	for at := start + 1; at < len(m.Text); at++ {
		switch {
		case quote == '"' && m.Text[at] == '\\', quote == '\'' && strings.HasPrefix(m.Text[at:], "''"):
			at++
		case m.Text[at] == quote:
			return at + 1
		}
	}
	return len(m.Text)
}

// afterLetters returns the end of text that has no escapes, and so differs from its content only in white space.
func (m mapper) afterLetters(at int, content string) int {
	for _, word := range strings.Fields(content) {
		at += max(strings.Index(m.Text[at:], word), 0) + len(word)
		at = min(at, len(m.Text))
	}
	return at
}
