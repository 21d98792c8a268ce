package declared

import (
	"errors"
	"fmt"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"toolpact/internal/data/value"
)

// objectOf builds an object from a list. Of two items with one key, the later stands.
func objectOf(list *value.Value, entry func(item *value.Value) (key, content *value.Value, err error)) (*value.Value, error) {
	if list.Kind() != value.Array {
		return nil, fmt.Errorf("expected a list, not %s", list.Kind().Noun())
	}
	var members []value.Member
	places := map[string]int{}
	for _, item := range list.Items() {
		key, content, err := entry(item)
		if err != nil {
			return nil, err
		} else if key.Kind() != value.String && key.Kind() != value.Number {
			return nil, fmt.Errorf("a key must be text or a number, not %s", key.Kind().Noun())
		}
		if i, isTaken := places[key.Text()]; isTaken {
			members[i].Value = content
		} else {
			places[key.Text()], members = len(members), append(members, value.Field(key.Text(), content))
		}
	}
	return value.Obj(members...), nil
}

func fromEntries(v ...*value.Value) (*value.Value, error) {
	return objectOf(v[0], func(pair *value.Value) (key, content *value.Value, err error) {
		if len(pair.Items()) != 2 {
			return nil, nil, errors.New("fromEntries needs a list of [key, value] pairs")
		}
		return pair.Index(0), pair.Index(1), nil
	})
}

func keyBy(v ...*value.Value) (*value.Value, error) {
	return objectOf(v[0], func(record *value.Value) (key, content *value.Value, err error) {
		return record.Get(v[1].Text()), record, nil
	})
}

func runningSum(args ...ref.Val) ref.Val {
	list, ok := args[0].(traits.Lister)
	if !ok {
		return types.NewErr("runningSum needs a list, not %s", typeName(args[0]))
	}
	var totals []ref.Val
	var total ref.Val = types.IntZero
	for each := list.Iterator(); each.HasNext() == types.True; {
		if total = add(total, each.Next()); types.IsError(total) {
			return total
		}
		totals = append(totals, total)
	}
	return types.NewRefValList(adapter{}, totals)
}
