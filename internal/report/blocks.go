package report

import (
	"toolpact/domain"
	"toolpact/internal/run/suite"
	"toolpact/lint"
)

// Block is one piece of a report, for a page to show. All its strings are plain text.
type Block struct {
	// Kind is heading, line, item, table, code or verdict.
	Kind  string     `json:"kind"`
	Text  string     `json:"text,omitempty"`
	Tone  string     `json:"tone,omitempty"`
	Depth int        `json:"depth,omitzero"`
	Rows  [][]string `json:"rows,omitempty"`
}

// Blocks renders v for a page.
func (v View) Blocks() []Block {
	var b blocks
	v.describe(&Doc{out: &b})
	return b
}

// Story is the view of a run as its domain tells it.
func Story(ledger suite.Ledger, narrator domain.Narrator) View {
	return View{describe: func(d *Doc) { d.story(ledger, narrator) }}
}

type blocks []Block

var toneNames = map[tone]string{good: "good", bad: "bad", warn: "warn", faint: "faint"}

func (b *blocks) add(block Block)         { *b = append(*b, block) }
func (b *blocks) heading(_ int, s string) { b.add(Block{Kind: "heading", Text: s}) }
func (b *blocks) line(t tone, s string)   { b.add(Block{Kind: "line", Text: s, Tone: toneNames[t]}) }
func (b *blocks) table(rows [][]string)   { b.add(Block{Kind: "table", Rows: rows}) }
func (b *blocks) code(_, s string)        { b.add(Block{Kind: "code", Text: s}) }
func (b *blocks) diagram(string)          {}

func (b *blocks) item(depth int, t tone, s string) {
	b.add(Block{Kind: "item", Text: s, Tone: toneNames[t], Depth: depth})
}

func (b *blocks) findings(findings []lint.Finding) {
	for i := range findings {
		b.item(0, severityTones[findings[i].Severity], about(&findings[i]))
	}
}

func (b *blocks) fold(title string, inside func()) {
	b.heading(0, title)
	inside()
}

func (b *blocks) verdict(passed bool, s string, body func()) {
	t := bad
	if passed {
		t = good
	}
	b.add(Block{Kind: "verdict", Text: s, Tone: toneNames[t]})
	body()
}
