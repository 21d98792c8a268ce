// Package gitrev reads files as they were at a git revision, without touching the work tree.
package gitrev

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Store is a source.Store of one commit.
type Store struct {
	top string
	// orDisk lets a path outside the repository be read from disk.
	orDisk bool
	// entries maps each path below top to its git mode and object.
	entries  map[string]entry
	children map[string][]fs.DirEntry
}

type entry struct{ name, mode, object string }

const (
	folderMode = "040000"
	linkMode   = "120000"
)

func (e entry) Name() string               { return e.name }
func (e entry) IsDir() bool                { return e.mode == folderMode }
func (e entry) Info() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

func (e entry) Type() fs.FileMode {
	return map[string]fs.FileMode{folderMode: fs.ModeDir, linkMode: fs.ModeSymlink}[e.mode]
}

// ErrOutside is the complaint about a file that git keeps no history of.
var ErrOutside = errors.New("it is outside the repository, so it has no history to compare with; move it in")

// Open returns the store of the commit at which the work tree's history left a
// revision, so that what has landed there since is not taken for a change.
func Open(folder, revision string) (*Store, error) {
	repository, err := Find(folder)
	if err != nil {
		return nil, fmt.Errorf("--against needs git and a repository: %w", err)
	}
	commit, err := repository.mergeBase(revision)
	if err != nil {
		return nil, err
	}
	return repository.At(commit)
}

// At returns the store of a commit. It is empty for the commit "".
func (r Repository) At(commit string) (*Store, error) {
	s := &Store{top: r.top, entries: map[string]entry{}, children: map[string][]fs.DirEntry{}}
	if commit == "" {
		return s, nil
	}
	listing, err := git(r.top, "ls-tree", "-r", "-t", "-z", commit)
	for line := range strings.SplitSeq(listing, "\x00") {
		if details, name, ok := strings.Cut(line, "\t"); ok {
			fields := strings.Fields(details)
			s.entries[name] = entry{path.Base(name), fields[0], fields[2]}
			s.children[path.Dir(name)] = append(s.children[path.Dir(name)], s.entries[name])
		}
	}
	return s, err
}

// OrDisk returns a store that reads a path outside the repository from disk.
func (s *Store) OrDisk() *Store {
	lenient := *s
	lenient.orDisk = true
	return &lenient
}

// inside returns name as git spells it, with the links that the commit holds followed.
func (s *Store) inside(name string) (string, bool) {
	absolute := name
	if !filepath.IsAbs(name) {
		// ".." leads out of the real folder, not out of a link to it.
		here, _ := os.Getwd()
		here, _ = filepath.EvalSymlinks(here)
		absolute = filepath.Join(here, name)
	}
	relative, ok := s.belowTop(absolute)
	if !ok {
		return "", false
	}
	const maxLinks = 40
	done, todo := ".", strings.Split(filepath.ToSlash(relative), "/")
	for links := 0; len(todo) > 0; {
		next := path.Join(done, todo[0])
		if e := s.entries[next]; e.mode == linkMode && links < maxLinks {
			target, _ := git(s.top, "cat-file", "blob", e.object)
			todo, links = slices.Concat(strings.Split(target, "/"), todo[1:]), links+1
		} else {
			done, todo = next, todo[1:]
		}
	}
	return done, true
}

// belowTop follows the links that lead into the repository, and none within it.
func (s *Store) belowTop(absolute string) (string, bool) {
	if parent := filepath.Dir(absolute); parent != absolute {
		if relative, ok := s.belowTop(parent); ok {
			return filepath.Join(relative, filepath.Base(absolute)), true
		}
	}
	resolved, linkErr := filepath.EvalSymlinks(absolute)
	relative, err := filepath.Rel(s.top, resolved)
	return relative, linkErr == nil && err == nil && filepath.IsLocal(relative)
}

// Named returns the paths of the revision's files that have one of the names.
func (s *Store) Named(names ...string) (paths []string) {
	for relative, e := range s.entries {
		if slices.Contains(names, e.name) {
			paths = append(paths, filepath.Join(s.top, relative))
		}
	}
	slices.Sort(paths)
	return paths
}

// Spelt returns a path as git spells it, or "" if it is outside the repository.
func (s *Store) Spelt(name string) string {
	relative, _ := s.inside(name)
	return relative
}

// Has reports whether the revision holds a file or folder.
func (s *Store) Has(name string) bool {
	relative, inside := s.inside(name)
	return !inside || relative == "." || s.entries[relative].object != ""
}

// ReadDir implements source.Store.
func (s *Store) ReadDir(name string) ([]fs.DirEntry, error) {
	relative, inside := s.inside(name)
	switch {
	case !inside && !s.orDisk:
		return nil, ErrOutside
	case !inside:
		return os.ReadDir(name)
	case s.children[relative] == nil:
		return nil, fs.ErrNotExist
	}
	return slices.SortedFunc(slices.Values(s.children[relative]), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// Open implements source.Store.
func (s *Store) Open(name string) (io.ReadCloser, error) {
	relative, inside := s.inside(name)
	if !inside && !s.orDisk {
		return nil, ErrOutside
	} else if !inside {
		return os.Open(name)
	} else if e := s.entries[relative]; e.object == "" || e.IsDir() {
		return nil, fs.ErrNotExist
	}
	command := gitCommand(s.top, "cat-file", "blob", s.entries[relative].object)
	content, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	return &blob{content, command}, err
}

// blob is a file as git streams it.
type blob struct {
	io.ReadCloser
	command *exec.Cmd
}

// Read keeps a failure of git from looking like the end of the file.
func (b *blob) Read(p []byte) (int, error) {
	if b.command.ProcessState != nil {
		return 0, io.EOF
	}
	n, err := b.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) {
		if waitErr := b.command.Wait(); waitErr != nil {
			return n, fmt.Errorf("git cat-file: %w", waitErr)
		}
	}
	return n, err
}

func (b *blob) Close() error {
	_ = b.ReadCloser.Close()
	_ = b.command.Wait()
	return nil
}
