package declared

import (
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// drawing adds what one entry of "show" draws.
type drawing func(*run) ([]domain.Block, error)

// blockKind is one kind of entry: the key that names it, and the others that it takes.
type blockKind struct {
	key   string
	takes []string
	// draw is given the entry with its expressions worked out.
	draw func(entry *value.Value) []domain.Block
}

var blockKinds = []blockKind{
	{"card", []string{"tags", "tone", "show", "actions"}, drawCard},
	{"text", []string{"tone"}, func(entry *value.Value) []domain.Block {
		return []domain.Block{domain.Text(toneOf(entry), domain.InWords(entry.Get("text")))}
	}},
	{"facts", nil, drawFacts},
	{"table", nil, func(entry *value.Value) []domain.Block { return domain.Records(entry.Get("table")) }},
	{"change", nil, func(entry *value.Value) []domain.Block {
		side := func(key string) string { return domain.InWords(entry.At("change", key).Or(nil)) }
		return []domain.Block{domain.Change(side("old"), side("new"))}
	}},
}

func toneOf(entry *value.Value) domain.Tone {
	if tone := domain.Tone(entry.Get("tone").Str()); slices.Contains(domain.Tones, tone) {
		return tone
	}
	return domain.Plain
}

func drawCard(entry *value.Value) []domain.Block {
	card := domain.Card(domain.InWords(entry.Get("card")))
	card.Tone = toneOf(entry)
	for _, tag := range entry.Get("tags").AsList() {
		if tag.IsSet() && tag.Text() != "" {
			card.Tags = append(card.Tags, domain.InWords(tag))
		}
	}
	return []domain.Block{card}
}

func drawFacts(entry *value.Value) []domain.Block {
	var rows [][]string
	for _, m := range entry.Get("facts").Members() {
		rows = append(rows, []string{m.Key, domain.InWords(m.Value)})
	}
	return []domain.Block{domain.Facts(rows...)}
}

// compileShow compiles the domain's own view. What that reads is no part of how the domain behaves, so it gets a compiler of its own.
func (c *compiler) compileShow(written *value.Value, world *scope) drawing {
	if written == nil {
		return nil
	}
	apart := &compiler{Problems: c.Problems, model: &model{effects: c.effects}, clues: map[string]domain.Clues{}}
	apart.description.Effects = c.description.Effects
	return apart.entries(written, world)
}

func (c *compiler) entries(list *value.Value, scope *scope) drawing {
	var all []drawing
	for _, node := range list.Items() {
		all = append(all, c.repeated(node, scope))
	}
	return func(r *run) (blocks []domain.Block, err error) {
		for _, draw := range all {
			drawn, err := draw(r)
			if err != nil {
				return nil, err
			}
			blocks = append(blocks, drawn...)
		}
		return blocks, nil
	}
}

// repeated compiles an entry, which "each" draws once for each record.
func (c *compiler) repeated(node *value.Value, scope *scope) drawing {
	name := node.Get("each").Str()
	if name == "" {
		if node.Get("in") != nil {
			c.Add(node.KeyPos("in"), `"in" goes with "each", a name for each item`)
		}
		return c.entry(node, scope)
	}
	over, item := c.collection(node, scope)
	draw := c.entry(node, c.declare(scope, name, node.Get("each").Pos(), false, item))
	return func(r *run) (blocks []domain.Block, err error) {
		records, _, err := over.open(r)
		for _, e := range entries(records) {
			if err != nil {
				break
			}
			var drawn []domain.Block
			r.names = append(r.names, r.bind(name, e.record, nil))
			drawn, err = draw(r)
			r.names, blocks = r.names[:len(r.names)-1], append(blocks, drawn...)
		}
		return blocks, err
	}
}

func (c *compiler) entry(node *value.Value, scope *scope) drawing {
	i := slices.IndexFunc(blockKinds, func(kind blockKind) bool { return node.Get(kind.key) != nil })
	if i < 0 {
		c.Add(node.Pos(), "this needs one of the keys card, text, facts, table and change")
		return nil
	}
	kind := blockKinds[i]
	for _, m := range node.Without(slices.Concat(kind.takes, []string{kind.key, "each", "in", "if"})...).Members() {
		if !strings.HasPrefix(m.Key, "x-") {
			c.Add(m.KeyPos, "%q does not go with %q; start another entry with a dash", m.Key, kind.key)
		}
	}
	wanted, content := c.condition(node.Get("if"), scope), c.template(node.Pick(kind.key, "tags", "tone"), scope)
	inside, choices := c.entries(node.Get("show"), scope), c.choices(node.Get("actions"), scope)
	return func(r *run) ([]domain.Block, error) {
		if holds, err := wanted.holds(r); !holds {
			return nil, err
		}
		entry, err := content(r)
		if err != nil {
			return nil, err
		}
		blocks := kind.draw(entry)
		if kind.key != "card" {
			return blocks, nil
		}
		if blocks[0].Blocks, err = inside(r); err == nil {
			blocks[0].Choices, err = choices(r)
		}
		return blocks, err
	}
}

func (c *compiler) choices(list *value.Value, scope *scope) func(*run) ([]domain.Choice, error) {
	var tests []*expression
	var contents []template
	for _, node := range list.Items() {
		c.checkAction(node)
		tests, contents = append(tests, c.condition(node.Get("if"), scope)), append(contents, c.template(node.Pick("do", "label", "args"), scope))
	}
	return func(r *run) (choices []domain.Choice, err error) {
		for i, content := range contents {
			holds, err := tests[i].holds(r)
			if err != nil {
				return nil, err
			} else if !holds {
				continue
			}
			action, err := content(r)
			if err != nil {
				return nil, err
			}
			choices = append(choices, domain.Choice{Label: action.Get("label").Str(), Action: action.Get("do").Str(), Args: action.Get("args")})
		}
		return choices, nil
	}
}

func (c *compiler) checkAction(node *value.Value) {
	name := node.Get("do")
	e := c.effects[name.Str()]
	if e == nil || !e.Allows(domain.Person) {
		c.Add(name.Pos(), "a person has no action %s; %s", name, text.Suggest(name.Str(), c.description.EffectNames(domain.Person)))
		return
	}
	for _, m := range node.Get("args").Members() {
		if e.Input(m.Key) == nil && m.Key != spread {
			c.Add(m.KeyPos, "%s has no input %q; %s", e.Name, m.Key, text.Suggest(m.Key, e.InputNames()))
		}
	}
}

// Present shows what waits for the person, and then the domain's own view or its state.
func (m *model) Present(w domain.World) ([]domain.Block, error) {
	blocks, state := []domain.Block(nil), w.State
	if m.takesProposals {
		blocks, state = m.approvalCards(w), state.Without(proposals, intents)
	}
	if m.show == nil {
		return append(blocks, domain.Outline(state)...), nil
	}
	own, err := m.show(&run{World: w})
	return append(blocks, own...), err
}
