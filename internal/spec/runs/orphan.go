package runs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// orphan is the draft of a recorder that died.
type orphan struct {
	path string
	file io.Closer
	// run is nil if the recorder died before it had written a step.
	run *Run
	// saved is set if the runs file has the run too: the recorder died just after adding it.
	saved atomic.Bool
}

// orphans are those of one runs file. They stay locked until they are closed.
type orphans []*orphan

// draftFinder lists each folder once, however many runs files it holds.
type draftFinder struct {
	store    source.Store
	byFolder map[string][]string
}

func newDraftFinder(store source.Store) draftFinder {
	return draftFinder{store, map[string][]string{}}
}

// followLink returns the file that path stands for, since drafts lie beside that.
func followLink(path string) string {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeSymlink {
		return path
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (f draftFinder) draftsOf(runsPath string) (paths []string) {
	runsPath = followLink(runsPath)
	folder := filepath.Dir(runsPath)
	names, listed := f.byFolder[folder]
	if !listed {
		entries, _ := f.store.ReadDir(folder) // a pipe has no folder
		for _, entry := range entries {
			if name, ok := strings.CutSuffix(entry.Name(), draftExtension); ok && entry.Type().IsRegular() {
				names = append(names, name)
			}
		}
		f.byFolder[folder] = names
	}
	for _, name := range names {
		if strings.TrimSuffix(name, filepath.Ext(name)) == filepath.Base(runsPath) {
			paths = append(paths, filepath.Join(folder, name+draftExtension))
		}
	}
	return paths
}

func (f draftFinder) orphansOf(runsPath string, exclusive bool) (found orphans, err error) {
	for _, path := range f.draftsOf(runsPath) {
		o, openErr := openOrphan(f.store, path, exclusive)
		switch {
		case openErr == nil:
			found = append(found, o)
		case errors.Is(openErr, errLocked), errors.Is(openErr, fs.ErrNotExist): // it is under way, or has just been saved
		default:
			err = errors.Join(err, source.Unreadable(path, openErr))
		}
	}
	return found, err
}

func openOrphan(store source.Store, path string, exclusive bool) (_ *orphan, err error) {
	content, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = content.Close()
		}
	}()
	if file, onDisk := content.(*os.File); onDisk {
		if info, err := file.Stat(); err == nil && info.Size() == 0 {
			return nil, errLocked // or about to be
		}
		if err := lock(file, exclusive); errors.Is(err, errLocked) {
			return nil, err
		}
	}
	run, err := readDraft(content)
	return &orphan{path: path, file: content, run: run}, err
}

// readDraft returns the run of the last line that lacks no step of an earlier one.
func readDraft(content io.Reader) (fullest *Run, err error) {
	text, err := io.ReadAll(io.LimitReader(content, source.MaxFileSize))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		run, err := parseLine(new(value.Parser), line, 1)
		if err != nil {
			return nil, err
		}
		if len(run.Steps) > 0 && (fullest == nil || len(run.Steps) >= len(fullest.Steps)) {
			fullest = run
		}
	}
	return fullest, nil
}

// see notes a run of the runs file. It is safe for concurrent use.
func (all orphans) see(run *Run) {
	for _, o := range all {
		if o.run != nil && o.run.ID == run.ID && len(run.Steps) >= len(o.run.Steps) {
			o.saved.Store(true)
		}
	}
}

func (o *orphan) unsaved() bool { return o.run != nil && !o.saved.Load() }

func (all orphans) close() {
	for _, o := range all {
		_ = o.file.Close()
	}
}

// adoptOrphans moves the runs of dead recorders into the runs file.
func (l *Log) adoptOrphans() error {
	found, _ := newDraftFinder(source.Disk{}).orphansOf(l.path, true) // whoever grades the file is told
	if found == nil {
		return nil
	}
	defer found.close()
	see := func(run *Run) (struct{}, error) {
		found.see(run)
		return struct{}{}, nil
	}
	_ = eachIn(context.Background(), Files{Store: source.Disk{}}, l.path, see, func(struct{}) {}) // a bad line must not stop a recording
	for _, o := range found {
		if o.unsaved() {
			if err := l.Append(*o.run); err != nil {
				return err
			}
		}
		discard(o.file.(*os.File))
	}
	return nil
}
