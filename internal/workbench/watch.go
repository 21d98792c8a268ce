package workbench

import (
	"fmt"
	"io"
	"io/fs"
	"os"

	"toolpact/internal/data/source"
)

// watched is the disk, with a note of how each file and folder looked when it was read.
type watched struct {
	source.Store
	stamps map[string]string
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

func (w watched) Open(path string) (io.ReadCloser, error) {
	w.stamps[path] = stamp(path)
	return w.Store.Open(path)
}

func (w watched) ReadDir(path string) ([]fs.DirEntry, error) {
	w.stamps[path] = stamp(path)
	return w.Store.ReadDir(path)
}

// changed looks rather than subscribes, which works however an editor saves.
func (w watched) changed() bool {
	for path, then := range w.stamps {
		if stamp(path) != then {
			return true
		}
	}
	return false
}
