package runs

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolpact/internal/data/value"
)

// fragment is the start of a JSON object whose writer stopped half way.
type fragment struct {
	// closed is the text up to its last whole value, with the open brackets closed.
	closed string
	// inStep is set if the last of the steps in closed was not written to its end.
	inStep bool
}

// cutOff reports whether line is a proper prefix of a JSON object.
func cutOff(line string) (fragment, bool) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "{") {
		return fragment{}, false
	}
	decoder := jsontext.NewDecoder(strings.NewReader(line), jsontext.AllowInvalidUTF8(true))
	var end int
	var closers, member string
	var inStep bool
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return fragment{line[:end] + closers, inStep}, errors.Is(err, io.ErrUnexpectedEOF)
		}
		depth, offset := decoder.StackDepth(), int(decoder.InputOffset())
		if depth == 0 || depth > value.MaxDepth {
			return fragment{}, false
		}
		container, tokens := decoder.StackIndex(depth)
		isKey := container == '{' && tokens%2 == 1
		if isKey && depth == 1 {
			member = token.String()
		}
		mayGoOn := token.Kind() == '0' && offset == len(line) // 12 may be the start of 125
		if isKey || mayGoOn {
			continue
		}
		switch token.Kind() {
		case '{':
			closers = "}" + closers
		case '[':
			closers = "]" + closers
		case '}', ']':
			closers = closers[1:]
		}
		end, inStep = offset, member == "steps" && depth > 2
	}
}

// run returns what the fragment holds, as an interrupted run. Its Case is "" if that was not reached.
func (f fragment) run(parser *value.Parser, lineNumber int) (*Run, error) {
	node, err := parser.Parse(f.closed)
	if err != nil {
		return nil, err
	}
	steps := node.Get("steps").Or(value.List())
	if f.inStep && steps.Kind() == value.Array {
		last := steps.Len() - 1
		// The call was made, whatever came of it.
		call := steps.Index(last).Pick("tool", "person", "args")
		steps = value.List(steps.Items()[:last]...)
		if call.Get("tool") != nil || call.Get("person") != nil {
			steps = steps.Append(call)
		}
	}
	place := value.Str(fmt.Sprint("line ", lineNumber))
	whole := value.Obj(value.Field("id", place), value.Field("case", place), value.Field("source", value.Str(string(Agent))))
	whole = whole.Merge(node.Without("page", "turns", "end")).With("steps", steps)
	run, err := Decode(whole)
	if err != nil {
		return nil, err
	}
	run.End = Interrupted
	if node.Get("case") == nil {
		run.ID, run.Case = place.Str(), ""
	}
	return run, nil
}
