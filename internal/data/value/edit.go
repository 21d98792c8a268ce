package value

import (
	"slices"
	"strconv"
	"strings"
)

// With returns object v with key set to child, or removed when child is absent.
func (v *Value) With(key string, child *Value) *Value {
	old, i := v.Members(), v.find(key)
	if child == nil && i < 0 {
		return v
	}
	members := append(make([]Member, 0, len(old)+1), old...)
	if i < 0 {
		members = append(members, Field(key, child))
	} else {
		members[i].Value = child
	}
	// Existing keys kept their places, so the old index still serves.
	if child != nil && v.Kind() == Object && len(members)-len(v.kids.index) <= scanLimit {
		return &Value{kind: Object, pos: v.pos, kids: &children{members: members, index: v.kids.index}}
	}
	rebuilt := Obj(members...)
	rebuilt.pos = v.Pos()
	return rebuilt
}

// Merge returns object v with each member of other set.
func (v *Value) Merge(other *Value) *Value {
	members := append(make([]Member, 0, v.Len()+other.Len()), v.Members()...)
	for _, m := range other.Members() {
		if i := v.find(m.Key); i >= 0 {
			members[i].Value = m.Value
		} else {
			members = append(members, m)
		}
	}
	return Obj(members...)
}

// Pick returns an object with those of keys that v has.
func (v *Value) Pick(keys ...string) *Value {
	var members []Member
	for _, key := range keys {
		if found := v.Get(key); found != nil {
			members = append(members, Field(key, found))
		}
	}
	if members == nil {
		return EmptyObject
	}
	return Obj(members...)
}

// Without returns object v less the given keys.
func (v *Value) Without(keys ...string) *Value {
	return Obj(slices.DeleteFunc(slices.Clone(v.Members()), func(m Member) bool { return slices.Contains(keys, m.Key) })...)
}

// Append returns array v with an item added at its end. A chain of appends
// shares one backing array, so a long run's ledger does not hold a copy for each step.
func (v *Value) Append(item *Value) *Value {
	items := v.Items()
	if v.Kind() == Array && cap(v.kids.items) > len(items) && v.kids.extended.CompareAndSwap(false, true) {
		items = v.kids.items
	}
	return &Value{kind: Array, kids: &children{items: append(items, item)}}
}

// Path leads from a value to one inside it, by keys and decimal indexes.
type Path []string

var (
	pointerEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// ParsePointer reads a JSON Pointer, such as /a/0/b.
func ParsePointer(pointer string) Path {
	path := strings.Split(pointer, "/")[1:]
	for i, token := range path {
		path[i] = pointerUnescaper.Replace(token)
	}
	return path
}

// Pointer spells p as a JSON Pointer.
func (p Path) Pointer() string {
	var b strings.Builder
	for _, token := range p {
		b.WriteString("/" + pointerEscaper.Replace(token))
	}
	return b.String()
}

// String spells p for people: tickets.T-104.notes[0].
func (p Path) String() string {
	var b strings.Builder
	for i, token := range p {
		switch {
		case token != "" && strings.Trim(token, "0123456789") == "":
			b.WriteString("[" + token + "]")
		case i > 0 && token != "[]":
			b.WriteString("." + token)
		default:
			b.WriteString(token)
		}
	}
	return b.String()
}

// To returns p extended by one step, without sharing its tail.
func (p Path) To(token string) Path { return append(slices.Clip(p), token) }

// At returns the value that path leads to.
func (v *Value) At(path ...string) *Value {
	for _, token := range path {
		if v.Kind() == Array {
			v = v.Index(indexIn(token))
		} else {
			v = v.Get(token)
		}
	}
	return v
}

func indexIn(token string) int {
	if i, err := strconv.Atoi(token); err == nil {
		return i
	}
	return -1
}

// Set returns v with the value at path replaced, or removed when child is
// absent. Objects missing on the way are made, and an index past the end of an
// array appends.
func (v *Value) Set(path Path, child *Value) *Value {
	if len(path) == 0 {
		return child
	}
	child = v.At(path[0]).Set(path[1:], child)
	if v.Kind() != Array {
		return v.With(path[0], child)
	}
	items, i := slices.Clone(v.Items()), indexIn(path[0])
	switch inside := v.Index(i) != nil; {
	case inside && child == nil:
		items = slices.Delete(items, i, i+1)
	case inside:
		items[i] = child
	case child != nil:
		items = append(items, child)
	}
	return List(items...)
}

// MapScalars returns v with change applied to each value that is no object or array.
func MapScalars(v *Value, change func(*Value) *Value) *Value {
	switch v.Kind() {
	case Absent:
		return nil
	case Object:
		members := slices.Clone(v.Members())
		for i := range members {
			members[i].Value = MapScalars(members[i].Value, change)
		}
		return Obj(members...)
	case Array:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = MapScalars(items[i], change)
		}
		return List(items...)
	}
	return change(v)
}

// WalkScalars visits each value in v that is no object or array.
func WalkScalars(v *Value, visit func(Path, *Value)) { walkScalars(v, nil, visit) }

func walkScalars(v *Value, path Path, visit func(Path, *Value)) {
	if v != nil && v.Kind() < Array {
		visit(path, v)
	}
	for i, item := range v.Items() {
		walkScalars(item, path.To(strconv.Itoa(i)), visit)
	}
	for _, m := range v.Members() {
		walkScalars(m.Value, path.To(m.Key), visit)
	}
}
