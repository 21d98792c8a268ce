package cases

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Substitute returns v with each {$from: NAME.path} replaced by what find gives for it.
func Substitute(v *value.Value, find func(reference *value.Value) *value.Value) *value.Value {
	if reference := v.Get("$from"); reference != nil {
		return find(v)
	}
	for i, item := range v.Items() {
		if replaced := Substitute(item, find); replaced != item {
			v = v.Set(value.Path{strconv.Itoa(i)}, replaced.Or(value.Nil))
		}
	}
	for _, m := range v.Members() {
		if replaced := Substitute(m.Value, find); replaced != m.Value {
			v = v.With(m.Key, replaced)
		}
	}
	return v
}

// SplitPath reads "loans[0].id" and "loans.0.id" alike.
func SplitPath(written string) value.Path {
	return strings.FieldsFunc(written, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// ParseReference splits "lent.loans[0].id" into the name of a result and a path in it.
func ParseReference(reference *value.Value) (name string, path value.Path) {
	parts := SplitPath(reference.Get("$from").Str())
	if len(parts) == 0 {
		return "", nil
	}
	return parts[0], parts[1:]
}

// Follow returns the part of a named result that a reference asks for. With a
// $pattern, that is the first group that the pattern finds in the part's text.
func Follow(reference *value.Value, results map[string]*value.Value) (*value.Value, error) {
	name, path := ParseReference(reference)
	found := results[name].At(path...)
	if found == nil {
		return nil, fmt.Errorf("nothing is at %s: %s is %s", reference.Get("$from").Str(), name, text.Brief(results[name]))
	}
	written := reference.Get("$pattern")
	if written == nil {
		return found, nil
	}
	wanted, _ := regexp.Compile(written.Str()) // reading the case has checked it
	groups := wanted.FindStringSubmatch(found.Text())
	if groups == nil {
		return nil, fmt.Errorf("%s finds nothing in %s, which is %s", written, reference.Get("$from").Str(), text.Brief(found))
	}
	return value.Str(groups[min(1, len(groups)-1)]), nil
}

// checkReferences finds a $from that names no earlier step.
func (r reader) checkReferences(steps []Step) {
	var names []string
	for _, step := range steps {
		Substitute(step.Args, func(reference *value.Value) *value.Value {
			if name, _ := ParseReference(reference); !slices.Contains(names, name) {
				r.Add(reference.Pos(), `no earlier step has "as: %s"; %s`, name, text.Suggest(name, names))
			}
			if _, err := regexp.Compile(reference.Get("$pattern").Str()); err != nil {
				r.Add(reference.KeyPos("$pattern"), "the pattern does not compile: %v", err)
			}
			if other := reference.Without("$from", "$pattern").Keys(); len(other) > 0 {
				r.Add(reference.KeyPos(other[0]), "only $pattern may stand beside $from")
			}
			return reference
		})
		if step.As != "" {
			names = append(names, step.As)
		}
	}
}
