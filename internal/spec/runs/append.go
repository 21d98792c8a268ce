package runs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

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

// Log is a runs file that is being added to. It is safe for concurrent use.
type Log struct {
	// Warn, if set, is told the first time that a run under way cannot be kept on disk.
	Warn func(error)

	path string
	// stream is set for a pipe or device. A file is opened for each run, since an editor may have replaced it.
	stream *os.File

	mutex    sync.Mutex
	drafts   map[string]*draft // by the run's id
	noDrafts bool
}

// OpenLog opens or creates a runs file, and adds the runs that dead recorders
// left beside it. Recorders call it first, so that a bad path costs no recording.
func OpenLog(path string) (*Log, error) {
	file, err := openToAppend(path)
	if err != nil {
		return nil, err
	}
	l := &Log{path: path, drafts: map[string]*draft{}}
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		l.stream, l.noDrafts = file, true
		return l, nil
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	return l, l.adoptOrphans()
}

func openToAppend(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	var start [2]byte
	if _, err := file.ReadAt(start[:], 0); err == nil && (start == [2]byte{0xff, 0xfe} || start == [2]byte{0xfe, 0xff}) {
		_ = file.Close()
		return nil, fmt.Errorf("%s is UTF-16, and runs are added as UTF-8; convert it or name a new file", path)
	}
	return file, nil
}

// Draft keeps a run that is under way, so that it outlives a recorder that is
// killed. A later call for the same run writes only the steps that it has gained.
func (l *Log) Draft(run Run) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.noDrafts {
		return
	}
	if err := l.draft(run); err != nil {
		l.noDrafts = true // the run can still be saved when it ends
		if l.Warn != nil {
			l.Warn(err)
		}
	}
}

func (l *Log) draft(run Run) error {
	if l.drafts[run.ID] == nil {
		d, err := newDraft(l.path)
		if err != nil {
			return err
		}
		l.drafts[run.ID] = d
	}
	return l.drafts[run.ID].update(run)
}

// Append adds a run in a single write, so that the lines of two recorders never
// mix. Once it has returned, the run is on disk. If it fails, the error holds the run.
func (l *Log) Append(run Run) error {
	line := run.Line()
	if err := l.write(line); err != nil {
		return fmt.Errorf("%w; the run that could not be saved is:\n%s", err, line)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if d := l.drafts[run.ID]; d != nil {
		discard(d.file)
		delete(l.drafts, run.ID)
	}
	return nil
}

func (l *Log) write(line []byte) error {
	if l.stream != nil {
		_, err := l.stream.Write(line)
		return err
	}
	file, err := openToAppend(l.path)
	if err != nil {
		return err
	}
	// A last line that was cut off must not swallow this one. At worst this adds a blank line.
	var last [1]byte
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
			line = append([]byte{'\n'}, line...)
		}
	}
	_, err = file.Write(line)
	return errors.Join(err, file.Sync(), file.Close())
}

// Close lets go of the file. The draft of a run that was not saved stays, for the next recorder.
func (l *Log) Close() (err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.noDrafts = true
	for _, d := range l.drafts {
		err = errors.Join(err, d.file.Close())
	}
	if l.stream != nil {
		err = errors.Join(err, l.stream.Close())
	}
	return err
}
