package workbench

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"toolpact/internal/data/source"
)

// watched is the disk, with a note of how each file and folder looked when it was read.
type watched struct {
	source.Store
	mutex  sync.Mutex
	stamps map[string]string
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

// note keeps the first look, since what was made of that may be out of date.
func (w *watched) note(path string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if _, isKnown := w.stamps[path]; !isKnown {
		w.stamps[path] = stamp(path)
	}
}

func (w *watched) Open(path string) (io.ReadCloser, error) {
	w.note(path)
	return w.Store.Open(path)
}

func (w *watched) ReadDir(path string) ([]fs.DirEntry, error) {
	w.note(path)
	return w.Store.ReadDir(path)
}

// changed looks rather than subscribes, which works however an editor saves.
func (w *watched) changed() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for path, then := range w.stamps {
		if stamp(path) != then {
			return true
		}
	}
	return false
}
