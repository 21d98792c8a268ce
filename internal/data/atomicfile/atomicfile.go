// Package atomicfile writes a file so that a reader, a crash or a full disk
// leaves either the old content or the new.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteString is Write for content that is at hand.
func WriteString(path, content string) error {
	return Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

// Write replaces path with what fill writes. It keeps the file's permissions,
// follows a symbolic link, and writes straight to a device or pipe.
func Write(path string, fill func(io.Writer) error) error {
	err := write(path, fill)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: cannot be written: %w", path, pathError.Err)
	}
	return err
}

func write(path string, fill func(io.Writer) error) error {
	existing, statErr := os.Stat(path)
	if statErr == nil && !existing.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(buffered(file, fill), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), ".toolpact-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }() // gone already, if all went well
	if statErr == nil {
		err = file.Chmod(existing.Mode().Perm())
	}
	if err := errors.Join(err, buffered(file, fill), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func buffered(file *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 64<<10)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}
