package source

import (
	"io"
	"maps"
	"slices"
	"sync"
)

// Tracked is the disk, with a note of each file that was opened. The zero Tracked is ready, and safe for concurrent use.
type Tracked struct {
	Disk
	mutex  sync.Mutex
	opened map[string]bool
}

// Open implements Store.
func (t *Tracked) Open(path string) (io.ReadCloser, error) {
	t.Note(path)
	return t.Disk.Open(path)
}

// Note counts a file as opened.
func (t *Tracked) Note(path string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.opened == nil {
		t.opened = map[string]bool{}
	}
	t.opened[path] = true
}

// Opened returns the paths that Open was given.
func (t *Tracked) Opened() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Sorted(maps.Keys(t.opened))
}
