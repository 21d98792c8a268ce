package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// The marks that stand for what is not held. A type's name in angle brackets stands for any value of that type.
const (
	anyPart  = "<*>"
	anyValue = "<any>"
	// markedValue is anyValue where the settings say so.
	markedValue = "<changing>"
)

func markFor(kind value.Kind) *value.Value { return value.Str("<" + kind.String() + ">") }

var wholeMarks = []string{anyValue, markedValue, "<string>", "<number>", "<boolean>", "<array>", "<object>"}

// isWild reports whether a held value stands for more than itself.
func isWild(held *value.Value) bool {
	return slices.Contains(wholeMarks, held.Str()) || strings.Contains(held.Str(), anyPart)
}

// fits reports whether a held scalar stands for a value.
func fits(held, got *value.Value) bool {
	switch mark := held.Str(); {
	case got == nil:
		return false
	case value.Equal(held, got), mark == anyValue, mark == markedValue, mark == markFor(got.Kind()).Str() && isWild(held):
		return true
	}
	return got.Kind() == value.String && strings.Contains(held.Str(), anyPart) && fitsParts(strings.Split(held.Str(), anyPart), got.Str())
}

// fitsParts reports whether a text begins with the first part, ends with the last, and has the others in order between.
func fitsParts(parts []string, said string) bool {
	rest, ok := strings.CutPrefix(said, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		_, after, found := strings.Cut(rest, part)
		rest, ok = after, ok && found
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

// common returns what some runs' values share, with marks for the rest. A mark of the earlier snapshot stays if it still fits,
// since runs may agree by chance, and so does its order of keys.
func common(seen []*value.Value, earlier *value.Value) *value.Value {
	first := seen[0]
	all := func(holds func(*value.Value) bool) bool {
		return !slices.ContainsFunc(seen, func(v *value.Value) bool { return !holds(v) })
	}
	each := func(part func(*value.Value) *value.Value) (parts []*value.Value) {
		for _, v := range seen {
			parts = append(parts, part(v))
		}
		return parts
	}
	switch {
	case isWild(earlier) && earlier.Str() != markedValue && all(func(v *value.Value) bool { return fits(earlier, v) }):
		return earlier
	case !all(func(v *value.Value) bool { return v.Kind() == first.Kind() }):
		return value.Str(anyValue)
	case first.Kind() == value.Object:
		var members []value.Member
		for _, key := range slices.Concat(earlier.Keys(), first.Without(earlier.Keys()...).Keys()) {
			if parts := each(func(v *value.Value) *value.Value { return v.Get(key) }); !slices.Contains(parts, nil) {
				members = append(members, value.Field(key, common(parts, earlier.Get(key))))
			}
		}
		shared := value.Obj(members...)
		// Records under ids that are new on each run are held as a list.
		if !all(func(v *value.Value) bool { return !slices.ContainsFunc(v.Without(shared.Keys()...).Keys(), isRecordID) }) && shared.Get(anyPart) == nil {
			records := each(func(v *value.Value) *value.Value { return byNewIDs(v, shared.Keys()) })
			return shared.With(anyPart, common(records, earlier.Get(anyPart)))
		}
		return shared
	case first.Kind() == value.Array && all(func(v *value.Value) bool { return v.Len() == first.Len() }):
		items := make([]*value.Value, first.Len())
		for i := range items {
			items[i] = common(each(func(v *value.Value) *value.Value { return v.Index(i) }), earlier.Index(i))
		}
		return value.List(items...)
	case all(func(v *value.Value) bool { return value.Equal(v, first) }):
		return first
	case first.Kind() == value.String:
		return commonText(value.List(seen...).Texts())
	}
	return markFor(first.Kind())
}

// piece is a word, a number or an id, or one character between them. A moment's day is apart from its time, as it seldom differs.
var piece = text.Regexp(`(?s)<\*>|\d{4}-\d\d-\d\dT|[\pL\d]+(?:[-_:.][\pL\d]+)*|.`)

var manyMarks = text.Regexp(`<\*>(?:[-_]*<\*>)+`)

// commonText marks the pieces in which some texts differ, or else all between their common start and end.
func commonText(texts []string) *value.Value {
	pieces := piece().FindAllString(texts[0], -1)
	for _, other := range texts[1:] {
		pieces = commonPieces(pieces, piece().FindAllString(other, -1))
	}
	held := manyMarks().ReplaceAllString(strings.Join(pieces, ""), anyPart)
	if held == anyPart {
		return markFor(value.String)
	}
	return value.Str(held)
}

func commonPieces(a, b []string) []string {
	if len(a) == len(b) {
		for i := range a {
			if a[i] != b[i] {
				a[i] = anyPart
			}
		}
		return a
	}
	start, end, most := 0, 0, min(len(a), len(b))
	for start < most && a[start] == b[start] {
		start++
	}
	for start+end < most && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return slices.Concat(a[:start], []string{anyPart}, a[len(a)-end:])
}

func isRecordID(key string) bool {
	return invent.LooksLikeID(key) && strings.ContainsAny(key, "0123456789") || isIndex(key)
}

// byNewIDs lists the values of an object, but for those under some keys that are known.
func byNewIDs(v *value.Value, known []string) *value.Value {
	var records []*value.Value
	for _, m := range v.Without(known...).Members() {
		records = append(records, m.Value)
	}
	return value.List(records...)
}

// eachKey holds the shape of each item of a list, however many there are.
const eachKey = "$each"

// shapeOf returns the fields that some values share, and their types. A list that is empty now keeps the earlier snapshot's shape.
func shapeOf(seen []*value.Value, earlier *value.Value) *value.Value {
	if len(seen) == 0 {
		return earlier
	}
	kind := seen[0].Kind()
	if kind == value.Null || earlier.Str() == anyValue || slices.ContainsFunc(seen, func(v *value.Value) bool { return v.Kind() != kind }) {
		return value.Str(anyValue)
	}
	var inner []*value.Value
	switch kind {
	case value.Array:
		for _, v := range seen {
			inner = append(inner, slices.DeleteFunc(slices.Clone(v.Items()), isCountOfRest)...)
		}
		if each := shapeOf(inner, earlier.Get(eachKey)); each != nil {
			return value.EmptyObject.With(eachKey, each)
		}
	case value.Object:
		shape := value.EmptyObject
		for _, key := range seen[0].Keys() {
			inner = nil
			for _, v := range seen {
				inner = append(inner, v.Get(key))
			}
			if !isRecordID(key) && !slices.Contains(inner, nil) {
				shape = shape.With(key, shapeOf(inner, earlier.Get(key)))
			}
		}
		return shape
	case value.String:
		if slices.Contains(wholeMarks, seen[0].Str()) {
			return seen[0]
		}
	}
	return markFor(kind)
}

// rewritten returns v with each part that change gives another value for replaced, outermost first.
func rewritten(v *value.Value, at value.Path, change func(value.Path, *value.Value) *value.Value) *value.Value {
	if changed := change(at, v); changed != nil {
		return changed
	}
	switch v.Kind() {
	case value.Array:
		items := make([]*value.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = rewritten(item, at.To(strconv.Itoa(i)), change)
		}
		return value.List(items...)
	case value.Object:
		members := make([]value.Member, v.Len())
		for i, m := range v.Members() {
			members[i] = value.Field(m.Key, rewritten(m.Value, at.To(m.Key), change))
		}
		return value.Obj(members...)
	}
	return v
}
