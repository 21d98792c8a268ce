package invent

import (
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// Attempts looks for arguments that a tool takes, by changing what each refusal points at.
type Attempts struct {
	Inventor
	tool  *contract.Tool
	slots []*Slot
	// at is which of each slot's values is in use, and full whether the optional slots are.
	at    map[*Slot]int
	full  bool
	turn  int
	tried []*value.Value
}

// Attempts begins with the likeliest value of each required slot, or, for another record, the one so many further on.
func (in Inventor) Attempts(t *contract.Tool, further int) *Attempts {
	a := &Attempts{Inventor: in, tool: t, slots: Slots(t), at: map[*Slot]int{}}
	for _, s := range a.slots {
		a.at[s] = further
	}
	return a
}

// Next returns arguments that fit the schema and have not been tried, or nil. The refusal is that of the last ones.
func (a *Attempts) Next(refusal *domain.Refusal) *value.Value {
	for range 3 * mostValues {
		if a.tried != nil {
			a.move(refusal)
			refusal = nil
		}
		args := a.args()
		isNew := !value.Contains(a.tried, args)
		a.tried = append(a.tried, args)
		if isNew && Fits(a.tool, args) {
			return args
		}
	}
	if args, _ := solve.ExampleCall(a.tool.Rules()); args != nil && !value.Contains(a.tried, args) {
		a.tried = append(a.tried, args)
		return args
	}
	return nil
}

// Fits reports whether a tool's schema takes some arguments.
func Fits(t *contract.Tool, args *value.Value) bool {
	violations, err := t.Rules().Validate(args)
	return err == nil && violations == nil
}

func (a *Attempts) args() *value.Value {
	args := value.EmptyObject
	for _, s := range a.slots {
		if !s.Optional || a.full {
			args = a.fill(args, s, a.at[s])
		}
	}
	// A record that lists no fields has no slot.
	for _, name := range a.tool.Rules().Root.Get("required").Texts() {
		if node := a.tool.Params().Get(name); args.Get(name) == nil && node != nil {
			example, _ := solve.Example(a.tool.Rules(), node)
			args = args.With(name, example)
		}
	}
	return args
}

// fill gives a slot one of its values, and another than a slot like it has: nothing moves from a place to itself.
func (in Inventor) fill(args *value.Value, s *Slot, index int) *value.Value {
	values := in.Values(s)
	for i := range values {
		v := values[(index+i)%len(values)]
		if v.Kind() != value.String && !s.IsID() || !holds(args, v) || i == len(values)-1 {
			return s.Put(args, v)
		}
	}
	return args
}

func holds(container, v *value.Value) (found bool) {
	value.MapScalars(container, func(scalar *value.Value) *value.Value {
		found = found || value.Equal(scalar, v)
		return scalar
	})
	return found
}

// move changes the slots that a refusal names or quotes, or else each in turn.
func (a *Attempts) move(refusal *domain.Refusal) {
	last := a.tried[len(a.tried)-1]
	var used, named []*Slot
	for _, s := range a.slots {
		if given := last.At(s.Path...); given != nil {
			used = append(used, s)
		}
		if refusal != nil && s.IsNamedIn(refusal, last) {
			named = append(named, s)
		}
	}
	a.turn++
	lacksNamed := slices.ContainsFunc(named, func(s *Slot) bool { return !slices.Contains(used, s) })
	if len(used) < len(a.slots) && (lacksNamed || used == nil || a.turn%5 == 0) || a.full && a.turn%5 == 0 {
		a.full = !a.full
		return
	}
	if named == nil || a.turn%4 == 0 {
		named = used
		if ids := slices.DeleteFunc(slices.Clone(used), func(s *Slot) bool { return !s.IsID() }); len(ids) > 0 && a.turn%2 == 1 {
			named = ids
		}
	}
	if len(named) == 0 {
		return
	}
	moved := named[a.turn%len(named)]
	for _, s := range a.slots {
		if s == moved || moved.IsDate() && s.IsDate() { // a range moves as one
			a.at[s]++
		}
	}
	// What the refusal has just taught may now stand first.
	if first := a.Values(moved); len(first) > 0 && !slices.ContainsFunc(a.tried, func(args *value.Value) bool { return holds(args, first[0]) }) {
		a.at[moved] = 0
	}
}

// IsNamedIn reports whether a refusal speaks of the slot, or of the value that it was given.
func (s *Slot) IsNamedIn(refusal *domain.Refusal, args *value.Value) bool {
	said := stems(refusal.Code + " " + refusal.Message)
	if given := args.At(s.Path...).Str(); len(given) > 2 && strings.Contains(refusal.Message, given) {
		return true
	}
	return slices.ContainsFunc(s.words, func(word string) bool { return len(word) > 2 && slices.Contains(said, word) })
}
