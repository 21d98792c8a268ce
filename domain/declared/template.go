package declared

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"toolpact/internal/data/value"
)

// template computes a value. Text is text, unless it holds ${expression}.
type template func(*run) (*value.Value, error)

func constant(v *value.Value) template { return func(*run) (*value.Value, error) { return v, nil } }

// spread is the key that copies in the fields of an object, as in JavaScript.
const spread = "..."

func (c *compiler) template(v *value.Value, scope *scope) template {
	if v.Kind() == value.String {
		return c.textTemplate(v, scope)
	} else if v.Len() == 0 {
		return constant(v)
	}
	var parts []template
	for _, item := range v.Items() {
		parts = append(parts, c.template(item, scope))
	}
	for _, m := range v.Members() {
		parts = append(parts, c.template(m.Value, scope))
	}
	return func(r *run) (_ *value.Value, err error) {
		values := make([]*value.Value, len(parts))
		for i, part := range parts {
			if values[i], err = part(r); err != nil {
				return nil, err
			}
		}
		if v.Kind() == value.Array {
			return value.List(values...), nil
		}
		members := make([]value.Member, len(values))
		for i, m := range v.Members() {
			members[i] = value.Field(m.Key, values[i])
		}
		built := value.Obj(members...)
		if base := built.Get(spread); base == nil {
			return built, nil
		} else if base.Kind() == value.Object {
			return base.Merge(built.Without(spread)), nil
		}
		return nil, fmt.Errorf("%s: only an object can be spread", c.File.Locate(v.KeyPos(spread)))
	}
}

// unmarked matches text that starts as a field of some name does.
var unmarked = regexp.MustCompile(`^(?:\w+\()?(\w+)(?:\.[a-zA-Z_]|\[)`)

func (c *compiler) textTemplate(v *value.Value, scope *scope) template {
	pieces, err := split(v.Str())
	if err != nil {
		c.Add(v.Pos(), "%v", err)
	}
	if match := unmarked.FindStringSubmatch(v.Str()); match != nil && scope.find(match[1]) != nil && !strings.Contains(v.Str(), "${") {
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
