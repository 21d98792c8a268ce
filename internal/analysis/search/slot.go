package search

import (
	"slices"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

// slot is a place in a call's arguments, with the values worth trying there.
type slot struct {
	name     string
	schema   *schema.Schema
	node     *value.Value
	optional bool
	// rules are the schema's keywords, and clues the constants that the domain holds this input against.
	rules *value.Value
	clues []*value.Value
	// fixed values are tried in every state. If exhaustive, the schema allows no other.
	fixed      []*value.Value
	exhaustive bool
	// compared are the stems of the fields that the domain holds this input against, and named those that it sounds like.
	compared, named        []string
	mostNamed              int
	isNumber, isNumberedID bool
	// drawn are the values from the state at hand. isShort is set if it may have more.
	drawn   []*value.Value
	isShort bool

	properties []*slot
	item       *slot
	branches   []*slot
	accepted   map[string]bool
}

func (s *slot) accepts(v *value.Value) bool {
	key := v.String()
	fits, known := s.accepted[key]
	if !known {
		violations, err := s.schema.ValidatePart(s.node, v)
		fits = err == nil && violations == nil
		s.accepted[key] = fits
	}
	return fits
}

// add returns list with those values that fit the slot and are new, until it is most long.
func (s *slot) add(list []*value.Value, most int, values ...*value.Value) []*value.Value {
	for _, v := range values {
		if v != nil && len(list) < most && !value.Contains(list, v) && s.accepts(v) {
			list = append(list, v)
		}
	}
	return list
}

// each visits the slot and all within it.
func (s *slot) each(visit func(*slot)) {
	if s == nil {
		return
	}
	visit(s)
	s.item.each(visit)
	for _, inner := range slices.Concat(s.properties, s.branches) {
		inner.each(visit)
	}
}

func (s *slot) draw(f *fields) {
	s.drawn, s.isShort = nil, false
	for _, name := range s.compared {
		// A field that was not met at all may stand in a record that was passed over.
		s.isShort = s.isShort || f.short[name] || len(f.short) > 0 && f.byStem[name] == nil
		for _, v := range f.byStem[name] {
			if s.isNumber {
				s.drawn = s.add(s.drawn, mostDrawn, around(v)...)
			} else {
				s.drawn = s.add(s.drawn, mostDrawn, v)
			}
		}
	}
	s.isShort = s.isShort || len(s.drawn) == mostDrawn
	for i := 0; i < len(s.named) && s.drawn == nil; i++ {
		s.drawn = s.add(s.drawn, s.mostNamed, f.byStem[s.named[i]]...)
		s.isShort = s.isShort || f.short[s.named[i]] || len(s.drawn) == s.mostNamed && len(f.byStem[s.named[i]]) > s.mostNamed
	}
}

// mostNested bounds the values of an object or list within the arguments.
const mostNested = 8

// values returns what to try in the state that was last drawn from. Nil stands for leaving the slot out.
func (s *slot) values() []*value.Value {
	const unbounded = 1 << 20
	all := s.add(slices.Clone(s.drawn), unbounded, s.fixed...)
	for _, branch := range s.branches {
		all = s.add(all, len(all)+mostNested, branch.values()...)
	}
	if s.properties != nil {
		objects, _ := s.objects(mostNested, nil)
		all = s.add(all, len(all)+mostNested, objects...)
	}
	if s.item != nil {
		items := s.item.values()
		var lists []*value.Value
		for i, item := range items {
			lists = append(lists, value.List(item))
			if i < 2 { // the same item twice, and two different ones
				lists = append(lists, value.List(items[0], item))
			}
		}
		all = s.add(all, len(all)+mostNested, lists...)
	}
	if s.optional {
		return append([]*value.Value{nil}, all...)
	}
	return all
}

// objects returns every combination of the properties' values. If those are more than most, it returns
// the plainest one and each of bases, with one property changed at a time.
func (s *slot) objects(most int, bases []*value.Value) (objects []*value.Value, isAll bool) {
	choices, count, plainest := make([][]*value.Value, len(s.properties)), 1, value.EmptyObject
	for i, p := range s.properties {
		if choices[i] = p.values(); len(choices[i]) == 0 {
			return nil, false
		}
		count, plainest = min(count*len(choices[i]), most+1), plainest.With(p.name, choices[i][0])
	}
	if count <= most {
		objects = []*value.Value{value.EmptyObject}
		for i, p := range s.properties {
			var longer []*value.Value
			for _, object := range objects {
				for _, v := range choices[i] {
					longer = append(longer, object.With(p.name, v))
				}
			}
			objects = longer
		}
		return objects, true
	}
	for _, base := range append([]*value.Value{plainest}, bases...) {
		objects = append(objects, base)
		for i, p := range s.properties {
			for _, v := range choices[i] {
				objects = append(objects, base.With(p.name, v))
			}
		}
	}
	return objects, false
}
