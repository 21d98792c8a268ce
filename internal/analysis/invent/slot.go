package invent

import (
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// Slot is one place in a tool's arguments that takes a plain value.
type Slot struct {
	Path value.Path
	// Optional slots can be left out, with the part of the arguments at Holder.
	Optional bool
	Holder   value.Path
	// Rules has the slot's keywords, with those of its references and of the branch that is taken.
	Rules *value.Value
	// List has the keywords of the array that the slot is an item of, if it is one.
	List *value.Value

	tool  *contract.Tool
	node  *value.Value
	words []string
}

// Name spells the slot for people.
func (s *Slot) Name() string { return s.Path.String() }

// Type returns the slot's JSON type.
func (s *Slot) Type() string { return typeOf(s.Rules) }

// IsNumber reports whether the slot takes numbers.
func (s *Slot) IsNumber() bool { return s.Type() == "number" || s.Type() == "integer" }

// Is reports whether one of some words, apart by spaces, is in the slot's name.
func (s *Slot) Is(words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(s.words, word) })
}

var saysID = text.Regexp(`(?i)\b(id|identifier|uuid|sku|slug)s?\b`)

// IsID reports whether the slot names something that the site has.
func (s *Slot) IsID() bool {
	isNamedSo := s.Is("id uuid sku slug ref reference code key handle token cursor") && !s.Is("zip postal post country")
	return s.Choices() == nil && s.Type() != "boolean" && (isNamedSo || saysID().MatchString(s.Description()) && !s.IsQuery())
}

// IsLike reports whether two slots take the same kind of thing, by their names.
func (s *Slot) IsLike(other *Slot) bool {
	isBare := slices.Equal(s.words, []string{"id"}) || slices.Equal(other.words, []string{"id"})
	return slices.Equal(s.words, other.words) && !s.IsNumber() || s.IsID() && other.IsID() && (isBare || slices.Equal(s.words, other.words))
}

// IsQuery reports whether the slot takes text to search for.
func (s *Slot) IsQuery() bool { return s.Is("query q search keyword term filter contain") }

// Description returns what the schema says of the slot.
func (s *Slot) Description() string {
	return s.Rules.Get("description").Or(s.List.Get("description")).Str()
}

// Choices returns the fixed values of the slot, if it has them.
func (s *Slot) Choices() []*value.Value {
	if constant := s.Rules.Get("const"); constant != nil {
		return []*value.Value{constant}
	}
	return s.Rules.Get("enum").Items()
}

// Fits reports whether the slot's schema takes a value.
func (s *Slot) Fits(v *value.Value) bool {
	if v == nil || !v.HasType(s.Type()) && s.Choices() == nil {
		return false
	}
	violations, err := s.tool.Rules().ValidatePart(s.node, v)
	return err == nil && violations == nil
}

func typeOf(rules *value.Value) string {
	for _, name := range rules.Get("type").Texts() {
		if name != "null" {
			return name
		}
	}
	switch {
	case rules.Get("properties") != nil:
		return "object"
	case rules.Get("items") != nil:
		return "array"
	}
	return "string"
}

// Bounds on a schema's slots, since it may be recursive or vast.
const (
	deepestSlot = 5
	mostSlots   = 40
)

// Slots returns the slots of a tool. Of a union's branches it takes the first, and of an array one item.
func Slots(t *contract.Tool) []*Slot {
	finder := slotFinder{tool: t}
	finder.walk(t.Rules().Root, Slot{tool: t})
	return finder.slots
}

type slotFinder struct {
	tool  *contract.Tool
	slots []*Slot
}

// rulesOf merges the facets of a node's first branch that is not null. Where each branch is a constant, they are an enum.
func (f *slotFinder) rulesOf(node *value.Value) *value.Value {
	var first *value.Value
	var constants []*value.Value
	for _, branch := range f.tool.Rules().Branches(node) {
		merged := value.EmptyObject
		for _, facet := range slices.Backward(branch) {
			merged = merged.Merge(facet).With("properties", schema.PropertiesOf([]*value.Value{facet, merged}))
		}
		if constant := merged.Get("const"); constant != nil {
			constants = append(constants, constant)
		}
		if first == nil && merged.Get("type").Str() != "null" {
			first = merged
		}
	}
	if len(constants) > 1 {
		return first.Without("const").With("enum", value.List(constants...))
	}
	return first.Or(value.EmptyObject)
}

func (f *slotFinder) walk(node *value.Value, at Slot) {
	rules := f.rulesOf(node)
	switch kind := typeOf(rules); {
	case len(at.Path) > deepestSlot || len(f.slots) >= mostSlots && at.Optional:
	case kind == "object" || at.Path == nil:
		required := rules.Get("required").Texts()
		for i, m := range rules.Get("properties").Members() {
			inner := at
			inner.Path, inner.List, inner.words = at.Path.To(m.Key), nil, stems(m.Key)
			// An inner object of which nothing is required still needs something in it.
			if !slices.Contains(required, m.Key) && (at.Path == nil || required != nil || i > 0) {
				inner.Optional, inner.Holder = true, inner.Path
			}
			if m.Key != "" {
				f.walk(m.Value, inner)
			}
		}
	case kind == "array" && rules.Get("prefixItems") == nil && rules.Get("items").Kind() != value.Array:
		inner := at
		inner.List = rules
		for i := range min(max(rules.Get("minItems").Int(), 1), 5) {
			inner.Path = at.Path.To(strconv.Itoa(i))
			f.walk(rules.Get("items").Or(value.True), inner)
		}
	default:
		at.Rules, at.node = rules, node
		f.slots = append(f.slots, &at)
	}
}

// Put returns arguments with a value in the slot, and the objects and arrays that lead to it.
func (s *Slot) Put(args, v *value.Value) *value.Value {
	for i, token := range s.Path {
		if args.At(s.Path[:i]...) == nil && isDigits(token) {
			args = args.Set(s.Path[:i], value.EmptyArray)
		}
	}
	return args.Set(s.Path, v)
}
