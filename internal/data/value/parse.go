package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// SyntaxError is a fault in JSON text.
type SyntaxError struct {
	Pos     Pos
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// RepeatedKey is the complaint about a key that an object has twice.
func RepeatedKey(m Member) *SyntaxError {
	return &SyntaxError{m.KeyPos, fmt.Sprintf("the key %q appears twice in this object; remove one", m.Key)}
}

// Parser reads JSON texts. Reusing one saves allocations. The zero Parser is ready.
type Parser struct {
	builder Builder
	decoder jsontext.Decoder
	input   bytes.Buffer
	text    string
	items   []*Value // of the arrays that are open
	members []Member // of the objects that are open
	faults  []error
}

// ParseJSON reads one JSON value. The error joins one or more *SyntaxError.
func ParseJSON(text string) (*Value, error) { return new(Parser).Parse(text) }

// MustParse is ParseJSON for text that is part of the program.
func MustParse(text string) *Value {
	v, err := ParseJSON(text)
	if err != nil {
		panic(err)
	}
	return v
}

// Parse is ParseJSON.
func (p *Parser) Parse(text string) (*Value, error) {
	p.start(text)
	v := p.next()
	if rest := p.rest(); v != nil && rest != "" {
		p.faults = append(p.faults, &SyntaxError{Pos(len(text) - len(rest) + 1), "invalid JSON: more text follows the first value"})
	}
	if p.faults != nil {
		return nil, errors.Join(p.faults...)
	}
	return v, nil
}

// Recycle lets later texts overwrite every value that p has returned. Their strings stay valid.
func (p *Parser) Recycle() {
	p.builder.values.reset()
	p.builder.children.reset()
	p.builder.items.reset()
	p.builder.members.reset()
}

// ParseAll reads any number of JSON values, as in JSON Lines.
func ParseAll(text string) (values []*Value, err error) {
	var p Parser
	for p.start(text); p.faults == nil && p.rest() != ""; {
		values = append(values, p.next())
	}
	return values, errors.Join(p.faults...)
}

func (p *Parser) start(text string) {
	p.text, p.items, p.members, p.faults = text, p.items[:0], p.members[:0], nil
	// The decoder reads a bytes.Buffer in place and never writes to it.
	p.input = *bytes.NewBuffer(unsafe.Slice(unsafe.StringData(text), len(text)))
	// Repeated keys are left to Builder, which reports them all. Lone surrogate
	// escapes, which browsers do emit, become U+FFFD.
	p.decoder.Reset(&p.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (p *Parser) next() *Value {
	v, err := p.value(0)
	if err != nil {
		p.faults = append(p.faults, p.explain(err))
		return nil
	}
	return v
}

func (p *Parser) rest() string { return strings.TrimLeft(p.text[p.decoder.InputOffset():], " \t\r\n") }

func (p *Parser) explain(err error) *SyntaxError {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		end := len(strings.TrimRight(p.text, " \t\r\n"))
		return &SyntaxError{Pos(end + 1), "invalid JSON: the text ends too early; is it cut off?"}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		message := "invalid JSON: " + syntax.Err.Error()
		switch rest := p.text[min(int(syntax.ByteOffset), len(p.text)):]; {
		case strings.HasPrefix(rest, "/"):
			message = "invalid JSON: comments are not allowed; remove this one, or use YAML"
		case strings.HasPrefix(rest, ","):
			message = "invalid JSON: a comma with nothing after it; remove it"
		}
		return &SyntaxError{Pos(syntax.ByteOffset + 1), message}
	}
	return &SyntaxError{Pos(p.decoder.InputOffset()), err.Error()}
}

func (p *Parser) value(depth int) (*Value, error) {
	next := p.decoder.PeekKind()
	if next == '{' || next == '[' {
		if _, err := p.decoder.ReadToken(); err != nil {
			return nil, err
		}
		if depth >= MaxDepth {
			return nil, ErrTooDeep
		}
		if next == '{' {
			return p.object(Pos(p.decoder.InputOffset()), depth+1)
		}
		return p.array(Pos(p.decoder.InputOffset()), depth+1)
	}
	text, pos, err := p.scalar()
	if err != nil {
		return nil, err
	}
	kind := Bool
	switch next {
	case '"':
		kind = String
	case 'n':
		kind = Null
	case '0':
		kind = Number
		if err := CheckNumber(text); err != nil {
			p.faults = append(p.faults, &SyntaxError{pos, err.Error()})
		}
	}
	return p.builder.Scalar(kind, text, pos), nil
}

// scalar returns a slice of the source where it can, to spare a copy.
func (p *Parser) scalar() (string, Pos, error) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return "", 0, err
	}
	end := int(p.decoder.InputOffset())
	start := end - len(raw)
	switch {
	case raw[0] != '"':
		return p.text[start:end], Pos(start + 1), nil
	case bytes.IndexByte(raw, '\\') < 0:
		return p.text[start+1 : end-1], Pos(start + 1), nil
	}
	content, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked the syntax
	return string(content), Pos(start + 1), nil
}

func (p *Parser) array(pos Pos, depth int) (*Value, error) {
	first := len(p.items)
	for p.decoder.PeekKind() != ']' {
		item, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		p.items = append(p.items, item)
	}
	v := p.builder.Array(p.items[first:], pos)
	p.items = p.items[:first]
	_, err := p.decoder.ReadToken()
	return v, err
}

func (p *Parser) object(pos Pos, depth int) (*Value, error) {
	first := len(p.members)
	for p.decoder.PeekKind() != '}' {
		key, keyPos, err := p.scalar()
		if err != nil {
			return nil, err
		}
		child, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		p.members = append(p.members, Member{key, child, keyPos})
	}
	v, repeated := p.builder.Object(p.members[first:], pos)
	for _, m := range repeated {
		p.faults = append(p.faults, RepeatedKey(m))
	}
	p.members = p.members[:first]
	_, err := p.decoder.ReadToken()
	return v, err
}
