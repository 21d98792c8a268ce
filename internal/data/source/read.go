package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"toolpact/internal/data/atomicfile"
)

// MaxFileSize bounds a document, and one line of a runs file.
const MaxFileSize = 64 << 20

// Complaints that readers of other formats share.
var (
	ErrEncoding = errors.New("this is not UTF-8 text; save the file as UTF-8, or as UTF-16 with a byte order mark")
	ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it", MaxFileSize>>20)
)

// Store is where files come from: the disk, a git revision or the binary
// itself. Unlike an fs.FS it takes paths as users type them.
type Store interface {
	Open(path string) (io.ReadCloser, error)
	ReadDir(path string) ([]fs.DirEntry, error)
}

// Disk is the file system.
type Disk struct{}

// Open implements Store.
func (Disk) Open(path string) (io.ReadCloser, error) { return os.Open(path) }

// ReadDir implements Store.
func (Disk) ReadDir(path string) ([]fs.DirEntry, error) {
	// Opening a named pipe to find out would use it up.
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return nil, fs.ErrInvalid
	}
	return os.ReadDir(path)
}

// Overlay reads some files as they would be after an edit.
type Overlay struct {
	Store
	// Texts are by path.
	Texts map[string]string
}

// Open implements Store.
func (o Overlay) Open(path string) (io.ReadCloser, error) {
	if content, isEdited := o.Texts[path]; isEdited {
		return io.NopCloser(strings.NewReader(content)), nil
	}
	return o.Store.Open(path)
}

// Decode returns r as UTF-8. A byte order mark says how to read r, and is dropped.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadText returns a file's content as UTF-8.
func ReadText(store Store, path string) (string, error) {
	r, err := store.Open(path)
	if err != nil {
		return "", Unreadable(path, err)
	}
	defer func() { _ = r.Close() }()
	var content strings.Builder
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			content.Grow(int(min(info.Size(), MaxFileSize)))
		}
	}
	size, err := io.Copy(&content, io.LimitReader(Decode(bufio.NewReaderSize(r, 64<<10)), MaxFileSize+1))
	if size > MaxFileSize {
		err = ErrTooLarge
	}
	if err != nil {
		return "", Unreadable(path, err)
	}
	return content.String(), nil
}

// Rewrite replaces a file's content, in the encoding that its byte order mark names.
func Rewrite(path, content string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return Unreadable(path, err)
	}
	for _, marked := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		if sample, _ := marked.NewEncoder().String(" "); bytes.HasPrefix(old, []byte(sample[:2])) {
			content, _ = marked.NewEncoder().String(content) // valid UTF-8 fits them all
		}
	}
	return atomicfile.WriteString(path, content)
}

// Unreadable words an error from opening or reading path.
func Unreadable(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", Problem{Location{File: path}, "cannot be read"}.Error(), err)
}

// Load reads and parses a document.
func Load(store Store, path string) (*File, error) {
	content, err := ReadText(store, path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content)
}

// Expand replaces each folder in paths by the wanted files below it, in name
// order, and drops repeats. Hidden files and node_modules are left out.
func Expand(store Store, paths []string, wanted func(path string) bool) ([]string, error) {
	var files []string
	for _, path := range paths {
		found, isFolder := below(store, path, wanted, false)
		switch {
		case IsAddress(path):
			files = append(files, path)
		case !isFolder:
			files = append(files, filepath.Clean(path))
		case len(found) == 0:
			return nil, Problem{Location{File: path}, "this folder holds no file of the kind wanted here"}
		}
		files = append(files, found...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(path string) (repeat bool) {
		repeat, seen[path] = seen[path], true
		return repeat
	}), nil
}

func below(store Store, folder string, wanted func(string) bool, viaLink bool) (files []string, isFolder bool) {
	entries, err := store.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		linked := false
		if entry.Type() == fs.ModeSymlink {
			_, err := store.ReadDir(path)
			linked = err == nil
		}
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case linked && viaLink: // it may be a loop, and loading it will say that it is a folder
			files = append(files, path)
		case entry.IsDir() || linked:
			deeper, readable := below(store, path, wanted, viaLink || linked)
			if !readable {
				deeper = []string{path} // loading it will say why
			}
			files = append(files, deeper...)
		case wanted(path):
			files = append(files, path)
		}
	}
	return files, err == nil
}
