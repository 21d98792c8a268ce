package domain

import "toolpact/internal/data/value"

// Presenter is a Domain that can show a world to someone who is not a programmer.
type Presenter interface {
	// Present returns what the person sees, with what they can decide there.
	Present(w World) ([]Block, error)
}

// Block is one piece of how a domain shows itself. All its strings are plain text.
type Block struct {
	Kind BlockKind
	// Text is a paragraph, or the title of a card or a change.
	Text string
	Tone Tone
	// Rows are those of a table, whose first is its header, or the label and value of each fact.
	Rows [][]string
	// Old and New are the two sides of a change. Either may be empty.
	Old, New string

	// These belong to a card.
	Tags    []string
	Blocks  []Block
	Choices []Choice
}

// BlockKind says how a block is drawn.
type BlockKind string

// The kinds of block.
const (
	TextBlock   BlockKind = "text"
	FactsBlock  BlockKind = "facts"
	TableBlock  BlockKind = "table"
	ChangeBlock BlockKind = "change"
	CardBlock   BlockKind = "card"
)

// Tone colours a block.
type Tone string

// The tones. Focus marks what the page has selected.
const (
	Plain Tone = ""
	Good  Tone = "good"
	Warn  Tone = "warn"
	Bad   Tone = "bad"
	Faint Tone = "faint"
	Focus Tone = "focus"
)

// Tones lists those that have a name.
var Tones = []Tone{Good, Warn, Bad, Faint, Focus}

// Choice is an action that the person can take on a card.
type Choice struct {
	Label  string
	Action string
	// Args are fixed by the state. The person is asked for the action's other inputs, starting from Suggested.
	Args, Suggested *value.Value
}

// Text returns a paragraph.
func Text(tone Tone, text string) Block { return Block{Kind: TextBlock, Tone: tone, Text: text} }

// Facts returns labelled values.
func Facts(rows ...[]string) Block { return Block{Kind: FactsBlock, Rows: rows} }

// Table returns a table whose first row is its header.
func Table(rows [][]string) Block { return Block{Kind: TableBlock, Rows: rows} }

// Change returns struck-out and new text.
func Change(before, after string) Block { return Block{Kind: ChangeBlock, Old: before, New: after} }

// Card returns blocks under a title.
func Card(title string, blocks ...Block) Block {
	return Block{Kind: CardBlock, Text: title, Blocks: blocks}
}

// Present shows a world as its domain would, or else by its state alone. The domain may be nil.
func Present(d Domain, w World) []Block {
	presenter, ok := d.(Presenter)
	if !ok {
		return Outline(w.State)
	}
	blocks, err := presenter.Present(w)
	if err != nil {
		return append([]Block{Text(Bad, "The domain's own view is broken: "+err.Error())}, Outline(w.State)...)
	}
	return blocks
}
