package transcript

import (
	"slices"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target/answer"
)

// collector gathers the calls of one transcript, and joins each to its result.
type collector struct {
	calls []*call
	// open holds the calls that await a result, by id. Real transcripts reuse ids.
	open         map[string][]*call
	streaming    map[int]*call
	serverAsked  []string // the ids of an MCP server's own open requests
	model, reply string
	recognised   bool
	// nameless and unread are calls that cannot be imported.
	nameless, unread *value.Value
}

type call struct {
	runs.Step
	id string
	// streamed is the arguments so far of a call that comes in pieces.
	streamed *strings.Builder
}

// ask notes a call. Where there is no id, the tool's name stands in for it.
func (c *collector) ask(node *value.Value, id, name string, args *value.Value) *call {
	if name == "" {
		c.nameless = node
	}
	// Claude Code names a server's tools mcp__server__tool.
	if parts := strings.SplitN(name, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		name = parts[2]
	}
	made := &call{id: id, Step: runs.Step{Tool: name, Args: Arguments(args)}}
	if c.open == nil {
		c.open = map[string][]*call{}
	}
	c.calls, c.open[id], c.recognised = append(c.calls, made), append(c.open[id], made), true
	return made
}

// answer gives the oldest open call of an id its outcome.
func (c *collector) answer(id string, output *value.Value, failed bool) {
	if len(c.open[id]) == 0 {
		return
	}
	made := c.open[id][0]
	c.open[id] = c.open[id][1:]
	if isTextParts(output) {
		output = value.Str(TextOf(output))
	}
	made.Outcome = answer.Read(output, nil)
	switch {
	case failed && made.Error == nil:
		made.Outcome = answer.Failed("%s", output.Get("message").Or(output).Or(value.Str("the tool failed")).Text())
	case made.Error == nil && made.Result.Kind() < value.Array && made.Content == nil && output.Kind() < value.Array:
		made.Result = output // "42" from a tool that gives text is text
	}
	if made.Error != nil {
		made.Error.Recovery = "" // the agent was told none
	}
}

// oldestOpen returns the id of the first call of a tool that awaits its result.
func (c *collector) oldestOpen(tool string) string {
	for _, made := range c.calls {
		if made.Tool == tool && slices.Contains(c.open[made.id], made) {
			return made.id
		}
	}
	return ""
}

// answersServer reports whether a reply is to a request of the MCP server, and closes that request.
func (c *collector) answersServer(id string) bool {
	i := slices.Index(c.serverAsked, id)
	if i >= 0 {
		c.serverAsked = slices.Delete(c.serverAsked, i, i+1)
	}
	return i >= 0
}

func (c *collector) finish() (steps []runs.Step) {
	for _, made := range c.calls {
		if made.streamed != nil {
			made.Args = Arguments(value.Str(made.streamed.String()))
		}
		steps = append(steps, made.Step)
	}
	return steps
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

// TextOf returns the text of a message's content: a string, or a list of parts.
func TextOf(content *value.Value) string {
	said := content.Str()
	for _, part := range content.Items() {
		if !part.Get("thought").IsTrue() {
			said += part.Get("text").Str()
		}
	}
	return said
}
