package declared

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/value"
)

// combine returns a place's new value from its old one and a step's operand.
type combine func(old, operand *value.Value) (*value.Value, error)

func setTo(_, operand *value.Value) (*value.Value, error) { return operand, nil }

func addTo(old, operand *value.Value) (*value.Value, error) {
	if operand.Kind() != value.Number {
		return nil, fmt.Errorf("add needs a number, not %s", operand.Kind().Noun())
	}
	return fromCEL(add(toCEL(old.Or(value.Int(0))), toCEL(operand)))
}

func appendTo(old, operand *value.Value) (*value.Value, error) {
	if old.IsSet() && old.Kind() != value.Array {
		return nil, fmt.Errorf("append needs a list there, not %s", old.Kind().Noun())
	}
	return old.Append(operand), nil
}

func mergeInto(old, operand *value.Value) (*value.Value, error) { return merge(old, operand) }

func (c *compiler) noteChange(node *value.Value) {
	if slices.ContainsFunc(c.calls, func(called string) bool { return strings.HasPrefix(called, "guards.") }) {
		c.Add(node.Pos(), `a guard cannot change the state; move this under "routines"`)
	}
	if c.changed == nil {
		c.changed = node
	}
}

// changing compiles a step that maps places to operands, and changes each in turn.
func changing(key string, apply combine) func(*compiler, *value.Value, *scope) (step, *scope) {
	return func(c *compiler, node *value.Value, scope *scope) (step, *scope) {
		c.noteChange(node)
		var all []step
		for _, m := range node.Get(key).Members() {
			target, compute := c.target(snippet{m.Key, m.KeyPos}, scope), c.template(m.Value, scope)
			all = append(all, func(r *run) error {
				path, err := target.locate(r)
				if err != nil {
					return err
				}
				operand, err := compute(r)
				if err != nil {
					return err
				}
				updated, err := apply(r.State.At(path...), operand)
				if err != nil {
					return target.fault("%v", err)
				}
				r.write(path, updated)
				return nil
			})
		}
		return sequence(all), scope
	}
}

func (c *compiler) remove(node *value.Value, scope *scope) (step, *scope) {
	c.noteChange(node)
	var all []step
	for _, written := range node.Get("remove").AsList() {
		target := c.target(whole(written), scope)
		all = append(all, func(r *run) error {
			path, err := target.locate(r)
			if err == nil && r.State.At(path...) != nil {
				r.write(path, nil)
			}
			return err
		})
	}
	return sequence(all), scope
}
