package value

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxDepth is the deepest nesting that a parser accepts.
const MaxDepth = 200

const maxNumberLength = 400

// ErrTooDeep is the complaint about nesting past MaxDepth.
var ErrTooDeep = fmt.Errorf("nested more than %d levels deep; flatten it", MaxDepth)

// Builder makes values that have positions, for parsers. It allocates in
// blocks, which is what makes large files fast. The zero Builder is ready.
type Builder struct {
	values   block[Value]
	children block[children]
	items    block[*Value]
	members  block[Member]
}

// block hands out pieces of arrays that grow, so a small document stays small.
type block[T any] struct {
	array []T
	used  int
}

func (b *block[T]) take(n int) []T {
	if b.used+n > len(b.array) {
		b.array, b.used = make([]T, max(n, min(2*len(b.array)+8, 1024))), 0
	}
	b.used += n
	return b.array[b.used-n : b.used : b.used]
}

func (b *block[T]) reset() {
	clear(b.array[:b.used])
	b.used = 0
}

// Scalar returns a string with the given content, or a null, boolean or number
// with the given JSON spelling. A number must have passed CheckNumber.
func (b *Builder) Scalar(kind Kind, text string, pos Pos) *Value {
	v := &b.values.take(1)[0]
	v.kind, v.text, v.pos = kind, text, pos
	return v
}

// Array returns an array of a copy of items.
func (b *Builder) Array(items []*Value, pos Pos) *Value {
	v := b.container(Array, pos)
	v.kids.items = b.items.take(len(items))
	copy(v.kids.items, items)
	return v
}

// Object returns an object of a copy of members, and any members whose key came before.
func (b *Builder) Object(members []Member, pos Pos) (v *Value, repeated []Member) {
	v = b.container(Object, pos)
	kids := v.kids
	kids.members = b.members.take(len(members))[:0]
	if len(members) > scanLimit {
		kids.index = make(map[string]int, len(members))
	}
	for _, m := range members {
		if v.find(m.Key) >= 0 {
			repeated = append(repeated, m)
			continue
		}
		if kids.index != nil {
			kids.index[m.Key] = len(kids.members)
		}
		kids.members = append(kids.members, m)
	}
	return v, repeated
}

func (b *Builder) container(kind Kind, pos Pos) *Value {
	v := b.Scalar(kind, "", pos)
	v.kids = &b.children.take(1)[0]
	return v
}

// CheckNumber refuses a JSON number that no page could receive. Exact
// arithmetic on such a number can take minutes.
func CheckNumber(text string) error {
	if len(text) > maxNumberLength {
		return fmt.Errorf("a number is longer than %d characters; write it as a string", maxNumberLength)
	}
	e := strings.IndexAny(text, "eE")
	if e < 0 && len(text) < 300 {
		return nil
	}
	_, err := strconv.ParseFloat(text, 64)
	if err == nil && e >= 0 {
		if exponent, _ := strconv.Atoi(text[e+1:]); exponent < -maxNumberLength || exponent > maxNumberLength {
			err = strconv.ErrRange
		}
	}
	if err != nil {
		return fmt.Errorf("the number %s is outside the range of a 64-bit float; write it as a string", text)
	}
	return nil
}
