package runs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolpact/internal/data/source"
)

// Line returns the run as a line of a runs file.
func (r Run) Line() []byte {
	r.Version = source.FormatVersion
	line, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // every field is plain data
	return append(line, '\n')
}

// Log is a runs file that is open for adding to.
type Log struct{ file *os.File }

// OpenLog opens or creates a runs file. Recorders call it first, so that a bad path costs no recording.
func OpenLog(path string) (*Log, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	var start [2]byte
	if _, err := file.ReadAt(start[:], 0); err == nil && (start == [2]byte{0xff, 0xfe} || start == [2]byte{0xfe, 0xff}) {
		return nil, errors.Join(fmt.Errorf("%s is UTF-16, and runs are added as UTF-8; convert it or name a new file", path), file.Close())
	}
	return &Log{file}, nil
}

// Append adds a run in a single write, so that the lines of two recorders
// never mix. If it fails, the error holds the run.
func (l *Log) Append(run Run) error {
	line := run.Line()
	// A last line that was cut off must not swallow this one. At worst this adds a blank line.
	var last [1]byte
	if info, err := l.file.Stat(); err == nil && info.Size() > 0 {
		if _, err := l.file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
			line = append([]byte{'\n'}, line...)
		}
	}
	if _, err := l.file.Write(line); err != nil {
		return fmt.Errorf("%w; the run that could not be saved is:\n%s", err, run.Line())
	}
	return nil
}

// Close flushes the file to disk and closes it.
func (l *Log) Close() error {
	_ = l.file.Sync() // pipes and devices cannot
	return l.file.Close()
}
