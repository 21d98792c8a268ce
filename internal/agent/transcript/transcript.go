// Package transcript turns other tools' transcripts into runs. It never drops a call, and never counts one twice.
package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
)

// Options say whose runs they are, and which calls to leave out.
type Options struct {
	// Case and Agent, if set, stand for each transcript's own.
	Case, Agent string
	// Cases, if set, returns those to pair by prompt. It is called only for a transcript that names none.
	Cases func() ([]*cases.Case, error)
	// IgnoreBuiltin leaves out the tools of a client that marks those of its MCP servers.
	IgnoreBuiltin bool
	// Ignore holds names, in which * is any text.
	Ignore []string
}

// Read returns the runs in a file of JSON, JSON Lines or server-sent events. Subagents are the lines of their logs, if those are kept apart.
func Read(file, content string, opts Options, subagents ...*value.Value) ([]runs.Run, error) {
	f := &source.File{Path: file, Text: withoutEventFraming(content)}
	if strings.EqualFold(filepath.Ext(file), ".eval") {
		return nil, f.Problem(0, "this is Inspect's archive; give the file that inspect log convert --to json makes of it")
	}
	items, err := f.JSONValues()
	if err != nil {
		return nil, err
	} else if len(items) == 1 {
		items = items[0].AsList()
	}
	items = interleave(items, subagents)
	var l log
	if !slices.ContainsFunc(formats, func(f format) bool { return f.file != nil && f.file(&l, items) }) {
		l.read(items)
	}
	if l.problem != nil {
		return nil, f.Problem(0, "%v", l.problem)
	} else if l.transcripts == nil {
		l.begin(nil)
	}
	var all []runs.Run
	problems, name := f.Problems(), strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	for i, c := range l.transcripts {
		run := c.run(opts)
		run.ID = cmp.Or(run.ID, fmt.Sprintf("%s-%d", name, i+1))
		if at, err := c.problem(); err != nil {
			problems.Add(at, "%v", err)
		} else if err := pair(&run, c, opts); err != nil {
			problems.Add(c.at, "%v", err)
		}
		all = append(all, run)
	}
	return all, problems.Err()
}

// withoutEventFraming blanks all but the data of server-sent events, so that each position stays.
func withoutEventFraming(content string) string {
	isFraming := func(line string) bool {
		return slices.ContainsFunc([]string{"data:", "event:", "id:", "retry:", ":"}, func(field string) bool { return strings.HasPrefix(line, field) })
	}
	if !isFraming(content) && !strings.Contains(content, "\ndata:") {
		return content
	}
	var data strings.Builder
	for line := range strings.Lines(content) {
		payload, isData := strings.CutPrefix(line, "data:")
		switch {
		case isData && strings.TrimSpace(payload) != "[DONE]":
			data.WriteString("     " + payload)
		case isFraming(line):
			data.WriteString("\n")
		default:
			data.WriteString(line)
		}
	}
	return data.String()
}

func (c *collector) problem() (value.Pos, error) {
	switch {
	case c.unread != nil:
		return c.unread.Pos(), errors.New("this tool call is in a shape that import does not read; save the transcript as OpenAI chat messages")
	case !c.isRecognised:
		return c.at, errors.New("this is no transcript that import reads; toolpact import --help lists the formats")
	case c.unplaced != nil:
		return c.unplaced.Pos(), errors.New("requests overlap here, so nothing shows which this answers; log each with its response, as {request, response}")
	case c.nameless != nil:
		return c.nameless.Pos(), errors.New("this tool call has no name")
	case c.withoutArguments != nil:
		return c.withoutArguments.Pos(), errors.New("the spans do not hold the messages or the calls' arguments; turn on content capture, and record again")
	}
	return 0, nil
}

func (c *collector) ignores(call *event, opts Options) bool {
	return opts.IgnoreBuiltin && c.hasBuiltins && !call.isServed || slices.ContainsFunc(opts.Ignore, func(pattern string) bool {
		fits, _ := path.Match(pattern, call.Tool)
		return fits || pattern == call.Tool
	})
}

func (c *collector) run(opts Options) runs.Run {
	c.nextMessage()
	run := runs.Run{
		ID: c.id, Case: cmp.Or(opts.Case, c.caseID), Source: runs.Agent, Agent: cmp.Or(opts.Agent, c.model),
		Usage: c.usage.total(), Milliseconds: c.milliseconds, End: c.end,
	}
	for i, e := range c.events {
		isAfterResult := i > 0 && c.events[i-1].isAnswered && (i+1 == len(c.events) || !c.events[i+1].isCall())
		turn := runs.Turn{By: e.by, Text: e.words.String(), AfterStep: len(run.Steps)}
		if turn.By == byAgent {
			turn.Text = Spoken(turn.Text)
		}
		switch last := len(run.Turns) - 1; {
		case e.isCall() && !c.ignores(e, opts):
			run.Steps = append(run.Steps, e.Step)
		case e.isCall() || strings.TrimSpace(turn.Text) == "":
		case last >= 0 && turn.By == byAgent && run.Turns[last].By == byAgent && run.Turns[last].Text == turn.Text && !isAfterResult:
			// A stream was followed by the message that it made.
		default:
			run.Turns = append(run.Turns, turn)
		}
	}
	run.Reply = runs.LastWords(run.Turns)
	return run
}
