package runs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

const (
	batchSize   = 64 << 10
	maxProblems = 20
)

// IsRunsFile reports whether a file in a folder of runs should be read.
func IsRunsFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".jsonl" || extension == ".ndjson"
}

// batch is some whole lines of a file, and what came of them.
type batch[T any] struct {
	text      string
	firstLine int
	results   []T
	problems  []error
	hopeless  bool // the rest of the file would fail the same way
	done      chan struct{}
}

// Files is some runs files.
type Files struct {
	Store source.Store
	// Paths are files and folders.
	Paths []string
	// KeepValues must be set if a run's arguments or results are used after work
	// has returned. Otherwise the next run reuses their memory, which is much faster.
	KeepValues bool
}

// Each calls work for every run, on all cores,
// and then collect for each result in file order. Memory does not grow with the
// files. The error names the lines that could not be read or worked on, or says
// that the files hold no run.
//
// A line that was cut off is an interrupted run, whose Case is "" if the line
// stops before it. So is a run that a dead recorder left beside a file.
func Each[T any](ctx context.Context, from Files, work func(*Run) (T, error), collect func(T)) error {
	files, err := source.Expand(from.Store, from.Paths, IsRunsFile)
	count := 0
	counting := func(result T) {
		count++
		collect(result)
	}
	finder := newDraftFinder(from.Store)
	for _, path := range files {
		// These come first, so that one that a recorder adopts meanwhile is not missed.
		left, findErr := finder.orphansOf(path, false)
		left.close()
		err = errors.Join(err, findErr, eachWithOrphans(ctx, from, path, left, work, counting))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil && files != nil && count == 0 {
		err = fmt.Errorf("no run in %s", text.List(files))
	}
	return err
}

func eachWithOrphans[T any](ctx context.Context, from Files, path string, left orphans, work func(*Run) (T, error), collect func(T)) error {
	err := eachIn(ctx, from, path, func(run *Run) (T, error) {
		left.see(run)
		return work(run)
	}, collect)
	for _, o := range left {
		if !o.unsaved() {
			continue
		}
		if result, workErr := work(o.run); workErr != nil {
			err = errors.Join(err, source.Problem{Location: source.Location{File: o.path}, Message: workErr.Error()})
		} else {
			collect(result)
		}
	}
	return err
}

func eachIn[T any](ctx context.Context, from Files, path string, work func(*Run) (T, error), collect func(T)) error {
	file, err := from.Store.Open(path)
	if err != nil {
		return source.Unreadable(path, err)
	}
	defer func() { _ = file.Close() }()

	workers := runtime.GOMAXPROCS(0)
	todo, inOrder, stop := make(chan *batch[T]), make(chan *batch[T], 2*workers), make(chan struct{})
	for range workers {
		go func() {
			var parser value.Parser
			for b := range todo {
				b.process(path, &parser, from.KeepValues, work)
				close(b.done)
			}
		}()
	}
	var readErr error
	go func() {
		defer close(inOrder)
		defer close(todo)
		readErr = split(source.Decode(file), func(text string, firstLine int) bool {
			b := &batch[T]{text: text, firstLine: firstLine, done: make(chan struct{})}
			select {
			case <-stop:
				return false
			case <-ctx.Done():
				return false
			default:
				inOrder <- b
				todo <- b
				return true
			}
		})
	}()

	var problems []error
	stopped := false
	for b := range inOrder {
		<-b.done
		if stopped {
			continue
		}
		for _, result := range b.results {
			collect(result)
		}
		problems = append(problems, b.problems...)
		stopped = b.hopeless || len(problems) >= maxProblems
		if stopped {
			problems = problems[:min(len(problems), maxProblems)]
			close(stop)
		}
	}
	if readErr != nil {
		problems = append(problems, source.Unreadable(path, readErr))
	}
	return errors.Join(problems...)
}

// split calls emit with pieces of r that end at line ends, until it returns false.
func split(r io.Reader, emit func(text string, firstLine int) bool) error {
	var pending bytes.Buffer
	for line := 1; ; {
		size, err := io.CopyN(&pending, r, batchSize)
		whole := pending.Len()
		if err == nil {
			whole = bytes.LastIndexByte(pending.Bytes()[whole-int(size):], '\n') + 1
			if whole > 0 {
				whole += pending.Len() - int(size)
			}
		} else if !errors.Is(err, io.EOF) {
			return err
		}
		text := string(pending.Next(whole))
		if text != "" && !emit(text, line) || err != nil {
			return nil
		}
		line += strings.Count(text, "\n")
		if pending.Len() > source.MaxFileSize {
			return fmt.Errorf("line %d is %w", line, source.ErrTooLarge)
		}
	}
}

func (b *batch[T]) process(path string, parser *value.Parser, keepValues bool, work func(*Run) (T, error)) {
	number, rest := b.firstLine-1, b.text
	for line := range strings.Lines(b.text) {
		rest = rest[len(line):]
		// Joining files with cat leaves their byte order marks at the starts of lines.
		number, line = number+1, strings.TrimPrefix(line, "\ufeff")
		if strings.TrimSpace(line) == "" {
			continue
		}
		if !keepValues {
			parser.Recycle()
		}
		run, err := parseLine(parser, line, number)
		if opensIndentedObject(line, rest) {
			err = errNotLines
		}
		var result T
		if err == nil {
			result, err = work(run)
		}
		if err == nil {
			b.results = append(b.results, result)
			continue
		}
		// A problem that has a place of its own is not this line's.
		if _, elsewhere := errors.AsType[source.Problem](err); elsewhere {
			b.problems, b.hopeless = append(b.problems, err), true
			return
		}
		b.problems = append(b.problems, source.Problem{Location: source.Location{File: path, Line: number}, Message: err.Error()})
		if b.hopeless = errors.Is(err, errNotLines); b.hopeless {
			return
		}
	}
}

var errNotLines = errors.New("a runs file holds one whole run on each line, ended by LF or CRLF; jq -c makes such lines")

// opensIndentedObject tells the first line of indented JSON from a run that was cut off after one byte.
func opensIndentedObject(line, rest string) bool {
	return strings.TrimSpace(line) == "{" && strings.HasPrefix(strings.TrimSpace(rest), `"`)
}

func parseLine(parser *value.Parser, line string, number int) (*Run, error) {
	if !utf8.ValidString(line) {
		line = withoutSplitCharacter(line)
		if _, cut := cutOff(line); !cut || !utf8.ValidString(line) {
			return nil, source.ErrEncoding
		}
	}
	if strings.IndexByte(line, 0) >= 0 {
		return nil, source.ErrEncoding
	}
	if strings.HasPrefix(strings.TrimSpace(line), "[") {
		return nil, errNotLines
	}
	node, err := parser.Parse(line)
	if err == nil {
		return Decode(node)
	}
	if start, cut := cutOff(line); cut {
		return start.run(parser, number)
	}
	if strings.Contains(line, "}\r{") {
		return nil, errNotLines
	}
	return nil, err
}

// withoutSplitCharacter drops the first bytes of a character from the end of a line.
func withoutSplitCharacter(line string) string {
	line = strings.TrimRight(line, "\r\n")
	for i := max(len(line)-utf8.UTFMax+1, 0); i < len(line); i++ {
		if !utf8.FullRuneInString(line[i:]) {
			return line[:i]
		}
	}
	return line
}

// StartsWithRun reports whether content is that of a runs file, whatever its name.
func StartsWithRun(content io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(source.Decode(content), batchSize))
	line, _, _ := strings.Cut(strings.TrimSpace(string(start)), "\n")
	run, err := parseLine(new(value.Parser), line, 1)
	return err == nil && run.Case != ""
}
