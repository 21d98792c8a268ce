package transcript

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target/answer"
)

type speaker = runs.Speaker

const (
	byAgent = runs.ByAgent
	byUser  = runs.ByUser
	// byNobody is the system, or a tool. What they say is no turn.
	byNobody speaker = ""
)

// collector gathers one transcript: its turns, and its calls, each joined to its result.
type collector struct {
	events []*event
	// open holds the calls that await a result, by id. Real transcripts reuse ids.
	open map[string][]*event
	// message counts the messages so far, and talking is the turn that more text goes on.
	message int
	talking *event
	// streaming holds the calls that are coming in pieces, by their index in the stream.
	streaming map[int]*event
	// seen holds the keys of what a log may repeat.
	seen map[string]bool
	// responses counts those of OpenAI's Responses.
	responses int
	// streamedStep is the step of Gemini's Interactions that deltas belong to.
	streamedStep *value.Value
	rpc          rpcState

	// at is where the transcript starts in its file.
	at                value.Pos
	id, caseID, model string
	// requested is the model that its requests name, which a response may spell otherwise.
	requested string
	// sample is an id that may be a case's.
	sample           string
	end              runs.End
	milliseconds     float64
	usage            usage
	isRecognised     bool
	hasBuiltins      bool // the client has tools of its own, and marks those of servers
	nameless, unread *value.Value
	withoutArguments *value.Value
	// unplaced is a response of which the log does not show the request.
	unplaced *value.Value
}

// event is a turn, or else a call.
type event struct {
	by    speaker
	words strings.Builder

	runs.Step
	id      string
	message int
	// isServed is set for a tool that the log marks as an MCP server's.
	isServed   bool
	isAnswered bool
}

func (e *event) isCall() bool { return e.by == byNobody }

func newCollector(at value.Pos) *collector {
	return &collector{at: at, open: map[string][]*event{}, streaming: map[int]*event{}, seen: map[string]bool{}}
}

// isNew reports whether a key has not come before.
func (c *collector) isNew(key string) bool {
	was := c.seen[key]
	c.seen[key] = true
	return !was
}

func (c *collector) noteModel(name *value.Value) {
	if name.Str() != "<synthetic>" { // Claude Code's own messages
		c.model = cmp.Or(name.Str(), c.model)
	}
}

// nextMessage ends the turn and the streamed calls at hand.
func (c *collector) nextMessage() {
	c.message, c.talking = c.message+1, nil
	for _, call := range c.streaming {
		if call.words.Len() > 0 {
			call.Args = Arguments(value.Str(call.words.String()))
		}
	}
	clear(c.streaming)
}

func (c *collector) say(by speaker, words string) {
	c.nextMessage()
	c.sayMore(by, words)
	c.talking = nil
}

// sayMore adds to the turn at hand.
func (c *collector) sayMore(by speaker, words string) {
	if by == byUser {
		words = typed(words)
	}
	if words == "" || by == byNobody {
		return
	}
	if c.talking == nil || c.talking.by != by {
		c.talking = &event{by: by}
		c.events = append(c.events, c.talking)
	} else if by == byUser {
		c.talking.words.WriteByte('\n')
	}
	c.talking.words.WriteString(words)
}

// ask notes a call. Where there is no id, the tool's name stands in for it.
// One that an earlier message made and that is still open is the same call again, as when a stream is followed by its whole.
func (c *collector) ask(node *value.Value, id, name string, args *value.Value) *event {
	if name == "" {
		c.nameless = node
	}
	made := &event{id: cmp.Or(id, name), message: c.message, Step: runs.Step{Tool: name, Args: Arguments(args)}}
	// Claude Code and Codex name a server's tools mcp__server__tool.
	if parts := strings.SplitN(name, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		made.Tool, made.isServed = parts[2], true
	} else if len(parts) == 2 && c.hasBuiltins { // older versions of Codex leave the first part out
		made.Tool, made.isServed = parts[1], true
	}
	for _, open := range c.open[made.id] {
		if id != "" && open.message != c.message && open.isSame(made) && !c.hasHeardSince(open) {
			open.message = c.message
			return open
		}
	}
	c.events, c.open[made.id], c.talking = append(c.events, made), append(c.open[made.id], made), nil
	return made
}

// hasHeardSince reports whether the user has spoken since a call, after which the same call is another.
func (c *collector) hasHeardSince(call *event) bool {
	for _, e := range slices.Backward(c.events) {
		if e == call || e.by == byUser {
			return e != call
		}
	}
	return false
}

func (e *event) isSame(other *event) bool {
	if !e.isCall() {
		return e.by == other.by && strings.TrimSpace(e.words.String()) == strings.TrimSpace(other.words.String())
	}
	return other.isCall() && e.id == other.id && e.Tool == other.Tool && value.Equal(e.Args, other.Args)
}

// stream adds a piece to a call's arguments. A piece with a name starts a call.
func (c *collector) stream(node *value.Value, index int, id, name, piece string) {
	call := c.streaming[index]
	if call == nil || name != "" && (id != call.id || id == "") && (id != "" || name != call.Tool || isWholeJSON(call.words.String())) {
		if call != nil {
			call.Args = Arguments(value.Str(call.words.String()))
		}
		call = c.ask(node, id, name, nil)
		c.streaming[index] = call
	}
	call.words.WriteString(piece)
}

func isWholeJSON(written string) bool {
	_, err := value.ParseJSON(written)
	return err == nil
}

// answer gives the oldest open call of an id its outcome.
func (c *collector) answer(id string, output *value.Value, failed bool) {
	if len(c.open[id]) == 0 {
		return
	}
	made := c.open[id][0]
	c.open[id], made.isAnswered = c.open[id][1:], true
	if isTextParts(output) {
		output = value.Str(TextOf(output))
	}
	made.Outcome = answer.Read(output, nil)
	switch {
	case failed && made.Error == nil:
		made.Outcome = answer.Failed("%s", complaintIn(output))
	case made.Error == nil && made.Result.Kind() < value.Array && made.Content == nil && output.Kind() < value.Array:
		made.Result = output // "42" from a tool that gives text is text
	}
	if made.Error != nil {
		made.Error.Recovery = "" // the agent was told none
	}
}

func complaintIn(output *value.Value) string {
	if said := output.Get("message").Or(output); said.Len() > 0 || said.Str() != "" {
		return said.Text()
	}
	return "the tool failed"
}

// answerByName is answer for a format in which either side may lack the id.
func (c *collector) answerByName(id, tool string, output *value.Value, failed bool) {
	if len(c.open[id]) == 0 {
		var oldest *event
		for _, calls := range c.open {
			if len(calls) > 0 && calls[0].Tool == tool && (oldest == nil || slices.Index(c.events, calls[0]) < slices.Index(c.events, oldest)) {
				oldest = calls[0]
			}
		}
		if oldest != nil {
			id = oldest.id
		}
	}
	if c.answer(id, output, failed); len(c.open[id]) == 0 {
		delete(c.open, id)
	}
}

// Arguments reads a call's arguments, which may be JSON text. Text that is not
// JSON stays text, for the executor to refuse.
func Arguments(written *value.Value) *value.Value {
	if written.Kind() != value.String {
		return written.Or(value.EmptyObject)
	} else if strings.TrimSpace(written.Str()) == "" {
		return value.EmptyObject
	}
	parsed, _ := value.ParseJSON(written.Str())
	return parsed.Or(written)
}

func isTextParts(content *value.Value) bool {
	return len(content.Items()) > 0 && !slices.ContainsFunc(content.Items(), func(part *value.Value) bool {
		return !strings.HasSuffix(part.Get("type").Str(), "text")
	})
}

func label(v *value.Value) string {
	if !v.IsSet() {
		return ""
	}
	return v.Text()
}
