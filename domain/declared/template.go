package declared

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// template computes a value. Text is text, unless it holds ${expression}.
type template func(*run) (*value.Value, error)

func constant(v *value.Value) template { return func(*run) (*value.Value, error) { return v, nil } }

// spread is the key that copies in the fields of an object, as in JavaScript.
const spread = "..."

func (c *compiler) template(v *value.Value, scope *scope) template {
	switch {
	case v.Kind() == value.String:
		return c.textTemplate(v, scope)
	case v.Len() == 0:
		return constant(v)
	case v.Kind() == value.Array:
		return c.listTemplate(v, scope)
	}
	return c.objectTemplate(v, scope)
}

func (c *compiler) listTemplate(v *value.Value, scope *scope) template {
	var parts []template
	for _, item := range v.Items() {
		parts = append(parts, c.template(item, scope))
	}
	return func(r *run) (*value.Value, error) {
		items, err := computeAll(r, parts)
		return value.List(items...), err
	}
}

func computeAll(r *run, parts []template) (values []*value.Value, err error) {
	values = make([]*value.Value, len(parts))
	for i, part := range parts {
		if values[i], err = part(r); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (c *compiler) objectTemplate(v *value.Value, scope *scope) template {
	var parts []template
	computedKeys := map[string]template{}
	for _, m := range v.Members() {
		parts = append(parts, c.template(m.Value, scope))
		if compute := c.keyTemplate(m.Key, m.KeyPos, scope); compute != nil {
			computedKeys[m.Key] = compute
		}
	}
	return func(r *run) (*value.Value, error) {
		values, err := computeAll(r, parts)
		if err != nil {
			return nil, err
		}
		var base *value.Value
		members := make([]value.Member, 0, len(values))
		for i, m := range v.Members() {
			if m.Key == spread {
				base = values[i]
				continue
			}
			if compute := computedKeys[m.Key]; compute != nil {
				key, err := compute(r)
				if err != nil {
					return nil, err
				}
				m.Key = key.Text()
			}
			if len(computedKeys) > 0 { // two keys may come out the same, and then the later one stands
				members = slices.DeleteFunc(members, func(earlier value.Member) bool { return earlier.Key == m.Key })
			}
			members = append(members, value.Field(m.Key, values[i]))
		}
		if base == nil {
			return value.Obj(members...), nil
		} else if base.Kind() != value.Object {
			return nil, fmt.Errorf("%s: only an object can be spread", c.File.Locate(v.KeyPos(spread)))
		}
		return base.Merge(value.Obj(members...)), nil
	}
}

// keyTemplate returns nil for a key that is plain text. So is one whose ${…} does not compile,
// because format version 1 takes any text as a key.
func (c *compiler) keyTemplate(written string, pos value.Pos, scope *scope) template {
	if !strings.Contains(written, "${") {
		return nil
	}
	trial := *c
	trial.Problems = c.File.Problems()
	compute := trial.textTemplate(textAt(written, pos), scope)
	if trial.Err() != nil {
		return nil
	}
	return func(r *run) (*value.Value, error) {
		key, err := compute(r)
		if err == nil && key.Kind() != value.String && key.Kind() != value.Number {
			err = fmt.Errorf("%s: a key must be text or a number, not %s", c.File.Locate(pos), key.Kind().Noun())
		}
		return key, err
	}
}

// unmarked matches text that starts as a field of some name does.
var unmarked = text.Regexp(`^(?:\w+\()?(\w+)(?:\.[a-zA-Z_]|\[)`)

func (c *compiler) textTemplate(v *value.Value, scope *scope) template {
	pieces, err := split(v.Str())
	if err != nil {
		c.Add(v.Pos(), "%v", err)
	}
	if match := unmarked().FindStringSubmatch(v.Str()); match != nil && scope.find(match[1]) != nil && !strings.Contains(v.Str(), "${") {
		c.Add(v.Pos(), "this would be plain text; write ${%s} for its value, or ${%q} for the text", v.Str(), v.Str())
	}
	parts := make([]template, len(pieces))
	for i, piece := range pieces {
		parts[i] = constant(value.Str(piece.text))
		if piece.isExpression {
			parts[i] = c.compile(snippet{strings.TrimSpace(piece.text), v.Pos()}, scope).value
		}
	}
	if len(parts) == 1 {
		return parts[0] // alone, an expression keeps its type
	}
	return func(r *run) (*value.Value, error) {
		var joined strings.Builder
		for _, part := range parts {
			piece, err := part(r)
			if err != nil {
				return nil, err
			}
			joined.WriteString(piece.Text())
			if joined.Len() > maxBuilt {
				return nil, fmt.Errorf("%s: %w", c.File.Locate(v.Pos()), errTooLarge)
			}
		}
		return value.Str(joined.String()), nil
	}
}

type piece struct {
	text         string
	isExpression bool
}

// split cuts s into text and expressions.
func split(s string) (pieces []piece, err error) {
	for s != "" {
		before, rest, found := strings.Cut(s, "${")
		if before != "" {
			pieces = append(pieces, piece{text: before})
		}
		if !found {
			break
		}
		end := closingBrace(rest)
		if end < 0 {
			return nil, errors.New("a ${ is never closed; inside [...] or {...}, put the whole value in quotes")
		}
		pieces, s = append(pieces, piece{rest[:end], true}), rest[end+1:]
	}
	// A block scalar ends in a line break that nobody means.
	if len(pieces) == 2 && pieces[0].isExpression && pieces[1].text == "\n" {
		pieces = pieces[:1]
	}
	return pieces, nil
}

// closingBrace finds the end of an expression, past its own strings and maps.
func closingBrace(s string) int {
	var quote byte
	for i, depth := 0, 0; i < len(s); i++ {
		switch c := s[i]; {
		case quote != 0 && c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return -1
}
