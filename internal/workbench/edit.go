package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// part is what can be edited.
type part string

const (
	aTool part = "tool"
	aCase part = "case"
)

// edit replaces one tool or case.
type edit struct {
	part part
	// name is what it was called, and was how it was written. Both are empty for a new one.
	name string
	was  *value.Value
	// is is nil where it is removed.
	is *value.Value
}

func (e edit) title() string {
	switch {
	case e.was == nil:
		return fmt.Sprintf("a new %s, %s", e.part, e.newName())
	case e.is == nil:
		return fmt.Sprintf("the removal of the %s %s", e.part, e.name)
	}
	return fmt.Sprintf("a change to the %s %s", e.part, e.name)
}

func (e edit) newName() string {
	if e.part == aCase {
		return cmp.Or(e.is.Get("id").Str(), e.is.Get("name").Str(), e.name)
	}
	return e.is.Get("name").Str()
}

// find returns where a tool or case is written, if it is.
func (v *version) find(p part, name string) (*source.File, *value.Value) {
	if t := v.Contract.Tool(name); p == aTool && t != nil {
		return v.Contract.File, t.Node
	} else if p == aCase && v.Has(name) {
		c, _ := v.Case(name)
		return c.File, c.Node
	}
	return nil, nil
}

// last returns the tool or case that a new one goes after.
func (v *version) last(p part) (*source.File, *value.Value, error) {
	if p == aTool {
		return v.Contract.File, v.Contract.Tools[len(v.Contract.Tools)-1].Node, nil
	} else if v.Cases == nil {
		return nil, nil, errors.New("there is no file of cases to add it to; start toolpact serve with --cases")
	}
	c := v.Cases[len(v.Cases)-1]
	return c.File, c.Node, nil
}

// pathTo finds a node in a document. Keys that start with x- hold only parts for aliases.
func pathTo(node, within *value.Value) (value.Path, bool) {
	if within == node {
		return nil, true
	}
	for i, item := range within.Items() {
		if path, found := pathTo(node, item); found {
			return append(value.Path{strconv.Itoa(i)}, path...), true
		}
	}
	for _, m := range within.Members() {
		if path, found := pathTo(node, m.Value); found && !strings.HasPrefix(m.Key, "x-") {
			return append(value.Path{m.Key}, path...), true
		}
	}
	return nil, false
}

// rewrite is a file's text before and after an edit.
type rewrite struct{ path, before, after string }

var errChangedOutside = errors.New("it has been changed outside since this edit began, so nothing was written")

// rewriteFor works out the text that an edit would leave.
func (v *version) rewriteFor(e edit) (r rewrite, err error) {
	file, node := v.find(e.part, e.name)
	if !value.Equal(node, e.was) {
		return r, fmt.Errorf("%s: %w", e.name, errChangedOutside)
	} else if _, taken := v.find(e.part, e.newName()); e.is != nil && taken != nil && taken != node {
		return r, fmt.Errorf("there is a %s %s already", e.part, e.newName())
	}
	if node == nil {
		if file, node, err = v.last(e.part); err != nil {
			return r, err
		}
	}
	if source.IsAddress(file.Path) {
		return r, errors.New("these tools are a live site's; capture them to a file to edit them")
	}
	path, _ := pathTo(node, file.Root)
	written := e.is
	// OpenAI's format wraps each tool.
	if last := len(path) - 1; last >= 0 && path[last] == "function" && (e.was == nil || e.is == nil) {
		if path = path[:last]; written != nil {
			written = file.Root.At(path...).Pick("type").With("function", written)
		}
	}
	if len(path) == 0 && (e.was == nil || e.is == nil) {
		return r, fmt.Errorf("%s holds one tool and no list; put it under \"tools\" first", file.Path)
	} else if e.was == nil {
		path[len(path)-1] = strconv.Itoa(file.Root.At(path[:len(path)-1]...).Len())
	}
	after, err := file.Patch(file.Root.Set(path, written))
	return rewrite{file.Path, file.Text, after}, err
}

// after loads the suite as a rewrite would leave it.
func (d *design) after(r rewrite) (*version, error) {
	loader := d.loader
	loader.Store = source.Overlay{Store: loader.Store, Texts: map[string]string{r.path: r.after, filepath.Clean(r.path): r.after}}
	if source.IsAddress(d.spec.Contract) {
		return d.versionOf(d.open.Contract, loader)
	}
	return d.load(loader)
}

// write makes a rewrite, unless the file is no longer as it was.
func (r rewrite) write() error {
	if info, err := os.Stat(r.path); err == nil && (!info.Mode().IsRegular() || info.Mode().Perm()&0o222 == 0) {
		return fmt.Errorf("%s is read-only, so nothing was written", r.path)
	}
	now, err := source.ReadText(source.Disk{}, r.path)
	if err != nil {
		return err
	} else if now != r.before {
		return fmt.Errorf("%s: %w", r.path, errChangedOutside)
	}
	return source.Rewrite(r.path, r.after)
}
