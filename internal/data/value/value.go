// Package value is toolpact's one representation of JSON. Files, arguments,
// results and domain state are all immutable trees of *Value, so a changed
// tree shares every part that did not change.
//
// A nil *Value means "absent". Every method accepts it, so lookups chain:
// v.Get("a").Get("b").Str().
package value

import (
	"math"
	"slices"
	"strconv"
	"sync/atomic"
)

// Kind is a JSON type.
type Kind uint8

// The kinds. Absent is the kind of a nil *Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"absent", "null", "boolean", "number", "string", "array", "object"}[k]
}

// Noun returns the kind as it reads in a sentence.
func (k Kind) Noun() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "a list", "an object"}[k]
}

// Pos is a place in a source file: a byte offset plus one. Zero is no place.
type Pos uint32

// Value is an immutable JSON value.
type Value struct {
	kind Kind
	pos  Pos
	text string // a string's content, or the JSON spelling of any other scalar
	kids *children
}

type children struct {
	items   []*Value
	members []Member
	index   map[string]int // covers members[:len(index)]; nil for small objects
	// extended is set by the one Append that may use the spare capacity of items.
	extended atomic.Bool
}

// Member is one key of an object.
type Member struct {
	Key    string
	Value  *Value
	KeyPos Pos
}

// Shared constants.
var (
	Nil         = &Value{kind: Null, text: "null"}
	True        = &Value{kind: Bool, text: "true"}
	False       = &Value{kind: Bool, text: "false"}
	EmptyObject = Obj()
	EmptyArray  = List()
)

// Str returns a string value.
func Str(s string) *Value { return &Value{kind: String, text: s} }

// Int returns a whole number.
func Int[N int | int64](n N) *Value {
	return &Value{kind: Number, text: strconv.FormatInt(int64(n), 10)}
}

// Float returns a finite number, spelt as JavaScript would.
func Float(f float64) *Value {
	if f == 0 {
		return Int(0)
	}
	format := byte('f')
	if size := math.Abs(f); size < 1e-6 || size >= 1e21 {
		format = 'e'
	}
	return &Value{kind: Number, text: strconv.FormatFloat(f, format, -1, 64)}
}

// Of returns True or False.
func Of(b bool) *Value {
	if b {
		return True
	}
	return False
}

// List returns an array that owns items.
func List(items ...*Value) *Value {
	return &Value{kind: Array, kids: &children{items: slices.Clip(items)}}
}

// Strings returns an array of strings.
func Strings(texts []string) *Value {
	items := make([]*Value, len(texts))
	for i, text := range texts {
		items[i] = Str(text)
	}
	return List(items...)
}

// Field returns a member for Obj.
func Field(key string, v *Value) Member { return Member{Key: key, Value: v} }

// Obj returns an object that owns members, whose keys must differ. Absent
// values are left out.
func Obj(members ...Member) *Value {
	present := members[:0]
	for _, m := range members {
		if m.Value != nil {
			present = append(present, m)
		}
	}
	return &Value{kind: Object, kids: &children{members: present, index: indexOf(present)}}
}

// Up to this many members, a scan is faster than a map.
const scanLimit = 24

func indexOf(members []Member) map[string]int {
	if len(members) <= scanLimit {
		return nil
	}
	index := make(map[string]int, len(members))
	for i, m := range members {
		index[m.Key] = i
	}
	return index
}

// Kind returns v's type.
func (v *Value) Kind() Kind {
	if v == nil {
		return Absent
	}
	return v.kind
}

// Pos returns where v was written, if it came from a file.
func (v *Value) Pos() Pos {
	if v == nil {
		return 0
	}
	return v.pos
}

// Str returns a string's content, and "" for any other kind.
func (v *Value) Str() string {
	if v.Kind() != String {
		return ""
	}
	return v.text
}

// Text returns a string's content, and the JSON of any other value.
func (v *Value) Text() string {
	if v.Kind() == String || v.Kind() == Number {
		return v.text
	}
	return v.String()
}

// IsTrue reports whether v is the boolean true.
func (v *Value) IsTrue() bool { return v.Kind() == Bool && v.text == "true" }

// IsFalse reports whether v is the boolean false.
func (v *Value) IsFalse() bool { return v.Kind() == Bool && v.text == "false" }

// IsSet reports whether v is neither absent nor null.
func (v *Value) IsSet() bool { return v.Kind() > Null }

// Or returns v, or fallback when v is absent or null.
func (v *Value) Or(fallback *Value) *Value {
	if v.IsSet() {
		return v
	}
	return fallback
}

// Float returns a number's value, and 0 for any other kind.
func (v *Value) Float() float64 {
	if v.Kind() != Number {
		return 0
	}
	f, _ := strconv.ParseFloat(v.text, 64) // checked when the number was made
	return f
}

// Int returns a number's whole part.
func (v *Value) Int() int { return int(max(min(v.Float(), 1<<62), -(1 << 62))) }

// IsInteger reports whether v is a number with no fraction, such as 2 or 2.0.
func (v *Value) IsInteger() bool {
	f := v.Float()
	return v.Kind() == Number && f == math.Trunc(f)
}

// HasType reports whether v is of the named JSON Schema type.
func (v *Value) HasType(name string) bool {
	return v.Kind().String() == name || name == "integer" && v.IsInteger()
}

// Items returns an array's items. The caller must not change the slice.
func (v *Value) Items() []*Value {
	if v.Kind() != Array {
		return nil
	}
	return slices.Clip(v.kids.items)
}

// Members returns an object's members in order. The caller must not change the slice.
func (v *Value) Members() []Member {
	if v.Kind() != Object {
		return nil
	}
	return v.kids.members
}

// Len returns the number of items or members.
func (v *Value) Len() int { return len(v.Items()) + len(v.Members()) }

// Depth counts the levels of nesting below v.
func (v *Value) Depth() (levels int) {
	for _, item := range v.Items() {
		levels = max(levels, 1+item.Depth())
	}
	for _, m := range v.Members() {
		levels = max(levels, 1+m.Value.Depth())
	}
	return levels
}

// Keys returns an object's keys in order.
func (v *Value) Keys() []string {
	keys := make([]string, len(v.Members()))
	for i, m := range v.Members() {
		keys[i] = m.Key
	}
	return keys
}

// AsList returns an array's items, no items for an absent or null value, and
// any other value as a list of one.
func (v *Value) AsList() []*Value {
	if v.IsSet() && v.kind != Array {
		return []*Value{v}
	}
	return v.Items()
}

// Texts returns the Text of each of AsList.
func (v *Value) Texts() []string {
	var texts []string
	for _, item := range v.AsList() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Get returns the value of an object's key.
func (v *Value) Get(key string) *Value {
	if i := v.find(key); i >= 0 {
		return v.kids.members[i].Value
	}
	return nil
}

// KeyPos returns where key was written, or else where v was.
func (v *Value) KeyPos(key string) Pos {
	if i := v.find(key); i >= 0 {
		return v.kids.members[i].KeyPos
	}
	return v.Pos()
}

// Index returns an array's item.
func (v *Value) Index(i int) *Value {
	if items := v.Items(); i >= 0 && i < len(items) {
		return items[i]
	}
	return nil
}

func (v *Value) find(key string) int {
	if v.Kind() != Object {
		return -1
	}
	members, index := v.kids.members, v.kids.index
	if index != nil {
		if i, ok := index[key]; ok {
			return i
		}
	}
	for i := len(index); i < len(members); i++ {
		if members[i].Key == key {
			return i
		}
	}
	return -1
}
