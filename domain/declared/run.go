package declared

import (
	"slices"
	"strconv"

	"cel.dev/cel-go/interpreter"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// run is one effect or condition at work. Nothing leaves it unless every step succeeds.
type run struct {
	domain.World
	input    *value.Value
	actor    domain.Actor
	readings *[]domain.Reading // set while the run is watched
	names    []*binding        // innermost last
	// records are all the bindings into the state, in scope or waiting for their turn of a loop.
	records []*binding
	cost    uint64
}

// binding is the value of a name. For a record of the state it is the record as it is now.
type binding struct {
	name string
	// path is nil for a plain value, and for a record that has since been removed.
	path  value.Path
	value *value.Value
}

func (r *run) lookup(name string) *binding {
	for _, b := range slices.Backward(r.names) {
		if b.name == name {
			return b
		}
	}
	return nil
}

// ResolveName implements interpreter.Activation.
func (r *run) ResolveName(name string) (any, bool) {
	if b := r.lookup(name); b != nil && b.path != nil {
		return toCEL(r.State.At(b.path...)), true
	} else if b != nil {
		return toCEL(b.value), true
	}
	switch name {
	case "state":
		return toCEL(r.State), true
	case "input":
		return toCEL(r.input), true
	case "view":
		return toCEL(r.View), true
	case "now":
		return r.Now, true
	case "actor":
		return string(r.actor), true
	}
	return nil, false
}

// Parent implements interpreter.Activation.
func (r *run) Parent() interpreter.Activation { return nil }

// bind names a value, or the record at path.
func (r *run) bind(name string, v *value.Value, path value.Path) *binding {
	b := &binding{name, path, v}
	if path != nil {
		r.records = append(r.records, b)
	}
	return b
}

// charge adds the size of a value to the cost, up to the limit.
func (r *run) charge(v *value.Value) {
	r.cost += 1 + uint64(len(v.Str()))/64
	for i := 0; i < len(v.Items()) && r.cost <= maxCost; i++ {
		r.charge(v.Index(i))
	}
	for i := 0; i < len(v.Members()) && r.cost <= maxCost; i++ {
		r.charge(v.Members()[i].Value)
	}
}

// write changes the state, and keeps each named record pointing at itself.
func (r *run) write(path value.Path, v *value.Value) {
	last := len(path) - 1
	removesItem := v == nil && r.State.At(path[:last]...).Kind() == value.Array
	for _, b := range r.records {
		if len(b.path) <= last || !slices.Equal(b.path[:last], path[:last]) {
			continue
		}
		if b.path[last] == path[last] && (v == nil || len(b.path) > len(path)) {
			b.value, b.path = r.State.At(b.path...), nil
		} else if removesItem {
			own, _ := strconv.Atoi(b.path[last])
			if removed, _ := strconv.Atoi(path[last]); own > removed {
				b.path = slices.Concat(path[:last], value.Path{strconv.Itoa(own - 1)}, b.path[last+1:])
			}
		}
	}
	// A write copies each container on its path, so a loop of them has a cost.
	r.cost += uint64(len(r.records)+r.State.At(path[:last]...).Len()) / 64
	r.State = r.State.Set(path, v)
}
