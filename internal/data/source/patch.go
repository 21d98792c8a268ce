package source

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"toolpact/internal/data/value"
)

// Patch returns the file's text, changed as little as will make it hold want. Comments and layout stay.
// Where a value with an anchor changes, the anchor moves to its next use, so that no other value changes with it.
func (f *File) Patch(want *value.Value) (patched string, err error) {
	refusal := fmt.Errorf("%s: this edit cannot be made without rewriting the file; make it in your editor", f.Path)
	p := &patcher{File: f, writer: writerFor(f), meant: map[*span]*value.Value{}, lost: map[*span]bool{}}
	root := f.spans()
	if !root.isOrderly(0, len(f.Text)) {
		return "", refusal
	}
	p.note(root, f.Root)
	patched = f.Text[:root.start] + p.patch(root, f.Root, want) + f.Text[root.end:]
	if again, err := Parse(f.Path, patched); err != nil || !value.Equal(again.Root, want) {
		return "", refusal
	}
	return patched, nil
}

// isOrderly reports whether each part lies after the last. It is false for the YAML that spans cannot follow, such as explicit keys.
func (s *span) isOrderly(from, to int) bool {
	at := s.body
	for _, e := range s.entries {
		if !slices.IsSorted([]int{at, e.start, e.keyEnd, e.lead, e.end}) || !e.value.isOrderly(e.lead, e.end) {
			return false
		}
		at = e.end
	}
	return slices.IsSorted([]int{from, s.start, s.body, at, s.end, to})
}

type patcher struct {
	*File
	writer
	// meant holds the value of each span that has an anchor, and lost those whose anchor is not in the new text so far.
	meant map[*span]*value.Value
	lost  map[*span]bool
}

const mergeKey = "<<"

func (p *patcher) note(s *span, v *value.Value) {
	if s.anchor != "" {
		p.meant[s] = v
	}
	for i, e := range s.entries {
		p.note(e.value, v.Get(e.key).Or(v.Index(i)).Or(value.Nil))
	}
}

// drop notes that the anchors in a span are gone.
func (p *patcher) drop(s *span) {
	if s.anchor != "" {
		p.lost[s] = true
	}
	for _, e := range s.entries {
		p.drop(e.value)
	}
}

// keep returns a span's text, with each anchor that has been lost put back at its first use.
func (p *patcher) keep(s *span) string {
	if s.kind == yaml.AliasNode && p.lost[s.target] {
		delete(p.lost, s.target)
		return "&" + s.target.anchor + " " + p.inline(p.meant[s.target])
	} else if len(p.lost) == 0 {
		return p.Text[s.start:s.end]
	}
	var out strings.Builder
	at := s.start
	for _, e := range s.entries {
		out.WriteString(p.Text[at:e.value.start] + p.keep(e.value))
		at = e.value.end
	}
	return out.String() + p.Text[at:s.end]
}

// canPatch reports whether a collection can be changed entry by entry.
func canPatch(s *span, old, want *value.Value) bool {
	return len(s.entries) > 0 && want.Len() > 0 && old.Kind() == want.Kind()
}

func (p *patcher) patch(s *span, old, want *value.Value) string {
	if value.Equal(old, want) {
		return p.keep(s)
	} else if !canPatch(s, old, want) {
		p.drop(s)
		return p.inline(want)
	}
	p.lost[s] = s.anchor != ""
	var out strings.Builder
	out.WriteString(p.Text[s.body:s.entries[0].start])
	pairs, done := pairEntries(s, old, want), 0
	for i, pair := range pairs {
		for ; pair.old >= 0 && done <= pair.old; done++ {
			if done < pair.old {
				p.drop(s.entries[done].value)
			}
		}
		out.WriteString(p.gap(s, i, pair.old) + p.entry(s, old, pair))
	}
	for _, e := range s.entries[done:] {
		p.drop(e.value)
	}
	return p.withoutAnchor(s) + out.String() + p.Text[s.entries[len(s.entries)-1].end:s.end]
}

// withoutAnchor returns what stands between a span's anchor and its body.
func (p *patcher) withoutAnchor(s *span) string {
	if s.anchor == "" {
		return ""
	}
	return strings.TrimLeft(p.Text[s.start+len("&"+s.anchor):s.body], " ")
}

// gap returns what goes before the entry at a place, which was the old entry of that index, or is new.
func (p *patcher) gap(s *span, place, old int) string {
	written := func(i int) string { return p.Text[s.entries[i-1].end:s.entries[i].start] }
	switch {
	case place == 0 && old > 0 && !s.isFlow:
		return strings.TrimLeft(written(old), " \t\r\n") // its comments
	case place == 0:
		return ""
	case old > 0:
		return written(old)
	}
	lineBreak := p.newline + p.indentAt(s.entries[0].start)
	last := len(s.entries) - 1
	switch {
	case s.isFlow && strings.ContainsAny(p.Text[s.body:s.entries[0].start], "\r\n"):
		return "," + lineBreak
	case s.isFlow:
		return ", "
	case s.kind == yaml.SequenceNode && last > 0 && strings.Contains(written(last), p.newline+p.newline):
		return p.newline + lineBreak
	}
	return lineBreak
}

// indentAt returns the white space that puts a line's text under an offset.
func (p *patcher) indentAt(at int) string {
	before := p.Text[strings.LastIndexAny(p.Text[:at], "\r\n")+1 : at]
	if strings.TrimSpace(before) == "" {
		return before
	}
	return strings.Repeat(" ", countChars(before))
}

func (p *patcher) entry(s *span, old *value.Value, pair pairing) string {
	indent := p.indentAt(s.entries[0].start)
	if pair.old < 0 {
		isOnItsLine := strings.ContainsAny(p.Text[s.body:s.entries[0].start], "\r\n")
		return p.newEntry(s.kind == yaml.MappingNode, pair.Member, s.isFlow, isOnItsLine, indent)
	}
	e := s.entries[pair.old]
	if e.key == mergeKey && s.kind == yaml.MappingNode {
		return p.Text[e.start:e.value.start] + p.keep(e.value) + p.Text[e.value.end:e.end]
	}
	key, was := p.Text[e.start:e.keyEnd], old.Index(pair.old)
	if s.kind == yaml.MappingNode {
		was = old.Get(e.key)
	}
	if pair.Key != e.key {
		key = p.inline(value.Str(pair.Key))
	}
	head, tail := key+p.Text[e.keyEnd:e.lead], p.Text[e.value.end:e.end]
	if value.Equal(was, pair.Value) || canPatch(e.value, was, pair.Value) {
		space, patched := p.Text[e.lead:e.value.start], p.patch(e.value, was, pair.Value)
		if strings.HasPrefix(patched, p.newline) { // where an anchor stood
			space = strings.TrimRight(space, " ")
		}
		if !value.Equal(was, pair.Value) && losesItsFirst(e.value, was, pair.Value) {
			space = withoutCommentLines(space)
		}
		return head + space + patched + tail
	}
	p.drop(e.value)
	if s.isFlow {
		return head + p.Text[e.lead:e.value.start] + p.inline(pair.Value) + tail
	}
	if header := p.Text[e.value.start:e.value.end]; e.value.isFolded {
		header, _, _ = strings.Cut(header, p.newline)
		if i := strings.Index(header, " #"); i >= 0 {
			tail = header[i:]
		}
	}
	return head + p.replacement(pair.Value, e.value.isFolded, strings.TrimSpace(tail) != "", indent) + tail
}

func losesItsFirst(s *span, old, want *value.Value) bool {
	return !slices.ContainsFunc(pairEntries(s, old, want), func(pair pairing) bool { return pair.old == 0 })
}

// withoutCommentLines takes the comments above a block's first entry from the space before it.
func withoutCommentLines(space string) string {
	lines := slices.Collect(strings.Lines(space))
	if len(lines) < 3 {
		return space
	}
	return lines[0] + lines[len(lines)-1]
}
