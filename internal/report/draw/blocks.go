package draw

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	g "maragu.dev/gomponents"

	"toolpact/domain"
)

// Blocks draws what a domain shows. Where choice is nil, a card's choices are left out.
func Blocks(blocks []domain.Block, choice func(domain.Choice) g.Node) g.Node {
	return g.Map(blocks, func(b domain.Block) g.Node {
		switch b.Kind {
		case domain.FactsBlock:
			return El("dl.facts", g.Map(b.Rows, func(row []string) g.Node { return El("", Say("dt", row[0]), Say("dd", row[1])) }))
		case domain.TableBlock:
			return Table(b.Rows)
		case domain.ChangeBlock:
			return change(b)
		case domain.CardBlock:
			return card(b, choice)
		}
		return Say("p.prose."+string(b.Tone), b.Text)
	})
}

func card(b domain.Block, choice func(domain.Choice) g.Node) g.Node {
	tags := g.Map(b.Tags, func(tag string) g.Node { return Tag(domain.Plain, tag) })
	content := g.Group{El(".head", Say("h3", b.Text), tags), Blocks(b.Blocks, choice)}
	if choice != nil && b.Choices != nil {
		content = append(content, El(".choices", g.Map(b.Choices, choice)))
	}
	return El("article.card", g.If(b.Tone != domain.Plain, g.Attr("data-tone", string(b.Tone))), content)
}

func change(b domain.Block) g.Node {
	before, after := markedWords(b.Old, b.New)
	spec := ".change"
	if len(b.Old)+len(b.New) < 60 {
		spec += ".short"
	}
	return El(spec,
		g.If(b.Text != "", Say("span.faint", b.Text)),
		g.If(b.Old != "", El("del", before)),
		g.If(b.New != "", El("ins", after)))
}

// markedWords marks the words in which two texts differ, if they are long and mostly alike.
func markedWords(before, after string) (g.Node, g.Node) {
	const fewestWords = 8
	a, b := strings.SplitAfter(before, " "), strings.SplitAfter(after, " ")
	if min(len(a), len(b)) < fewestWords {
		return Text(before), Text(after)
	}
	var was, is g.Group
	doneA, doneB, changed := 0, 0, 0
	words := func(all []string, from, to int) g.Node { return Text(strings.Join(all[from:to], "")) }
	for _, d := range lcs.DiffLines(a, b) {
		was = append(was, words(a, doneA, d.Start), El("mark", words(a, d.Start, d.End)))
		is = append(is, words(b, doneB, d.ReplStart), El("mark", words(b, d.ReplStart, d.ReplEnd)))
		doneA, doneB, changed = d.End, d.ReplEnd, changed+d.End-d.Start+d.ReplEnd-d.ReplStart
	}
	if 2*changed > len(a)+len(b) {
		return Text(before), Text(after)
	}
	return append(was, words(a, doneA, len(a))), append(is, words(b, doneB, len(b)))
}

// Diff draws a unified diff.
func Diff(unified string) g.Node {
	var lines g.Group
	for line := range strings.Lines(unified) {
		switch line[0] {
		case '-':
			lines = append(lines, Say("del", line))
		case '+':
			lines = append(lines, Say("ins", line))
		case '@':
			lines = append(lines, Say("span.faint", line))
		default:
			lines = append(lines, Text(line))
		}
	}
	return El("pre.diff", lines)
}
