package declared

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"toolpact/internal/data/value"
)

// adapter shows JSON values to CEL without copying them.
type adapter struct{}

func (adapter) NativeToValue(native any) ref.Val {
	if v, ok := native.(*value.Value); ok {
		return toCEL(v)
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}

func toCEL(v *value.Value) ref.Val {
	switch v.Kind() {
	case value.Bool:
		return types.Bool(v.IsTrue())
	case value.Number:
		if text := v.Text(); !strings.Contains(text, ".") { // a failed parse is costly
			if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
				return types.Int(whole)
			}
		}
		return number(v.Float())
	case value.String:
		return types.String(v.Str())
	case value.Array:
		return types.NewDynamicList(adapter{}, v.Items())
	case value.Object:
		return object{v}
	}
	return types.NullValue
}

// number gives CEL an int wherever JSON has no fraction, so that 2.0 can index a list.
func number(f float64) ref.Val {
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return types.NewErr("the result is not a finite number")
	case f == math.Trunc(f) && math.Abs(f) < 1<<53:
		return types.Int(f)
	}
	return types.Double(f)
}

// maxBuilt bounds the values and characters that one expression may build.
const maxBuilt = 1 << 20

var errTooLarge = errors.New("the result is too large")

func fromCEL(val ref.Val) (*value.Value, error) {
	budget := maxBuilt
	return convert(val, &budget)
}

func convert(val ref.Val, budget *int) (*value.Value, error) {
	*budget--
	if *budget < 0 {
		return nil, errTooLarge
	}
	switch val := val.(type) {
	case object:
		return val.json, nil
	case *types.Err:
		return nil, val
	case types.Null:
		return value.Nil, nil
	case types.Bool:
		return value.Of(bool(val)), nil
	case types.String:
		return value.Str(string(val)), nil
	case types.Int:
		return value.Int(int64(val)), nil
	case types.Double, types.Uint:
		f, _ := asFloat(val)
		if failure, ok := number(f).(*types.Err); ok {
			return nil, failure
		}
		return value.Float(f), nil
	case types.Timestamp:
		return value.Str(val.Format(time.RFC3339)), nil
	case *types.Optional:
		if !val.HasValue() {
			return value.Nil, nil
		}
		return convert(val.GetValue(), budget)
	case traits.Lister:
		var items []*value.Value
		for each := val.Iterator(); each.HasNext() == types.True; {
			item, err := convert(each.Next(), budget)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return value.List(items...), nil
	case traits.Mapper:
		var members []value.Member
		for each := val.Iterator(); each.HasNext() == types.True; {
			key := each.Next()
			if key.Type() != types.StringType {
				return nil, errors.New("the keys of an object must be strings")
			}
			member, err := convert(val.Get(key), budget)
			if err != nil {
				return nil, err
			}
			members = append(members, value.Field(keyText(key), member))
		}
		return value.Obj(sorted(members)...), nil
	}
	return nil, fmt.Errorf("JSON cannot hold a %s", val.Type().TypeName())
}

func sorted(members []value.Member) []value.Member {
	return slices.SortedFunc(slices.Values(members), func(a, b value.Member) int { return strings.Compare(a.Key, b.Key) })
}

// keyText reads a key as JavaScript does, where cart[7] is cart["7"].
func keyText(key ref.Val) string {
	if s, ok := key.(types.String); ok {
		return string(s)
	}
	return fmt.Sprint(key.Value())
}

// object is a JSON object as a CEL map. It iterates in key order, so the order
// in which keys were written never changes a result.
type object struct{ json *value.Value }

var _ traits.Mapper = object{}

func (o object) Type() ref.Type { return types.MapType }
func (o object) Value() any     { return o.json }
func (o object) Size() ref.Val  { return types.Int(o.json.Len()) }

func (o object) Find(key ref.Val) (ref.Val, bool) {
	if member := o.json.Get(keyText(key)); member != nil {
		return toCEL(member), true
	}
	return nil, false
}

func (o object) Get(key ref.Val) ref.Val {
	if member, found := o.Find(key); found {
		return member
	}
	return types.NewErr("no such key: %s", keyText(key))
}

func (o object) Contains(key ref.Val) ref.Val { return types.Bool(o.json.Get(keyText(key)) != nil) }

func (o object) Iterator() traits.Iterator {
	keys := o.json.Keys()
	slices.Sort(keys)
	return types.NewStringList(adapter{}, keys).Iterator()
}

func (o object) Equal(other ref.Val) ref.Val {
	if other.Type() != types.MapType {
		return types.False
	}
	v, err := fromCEL(other)
	return types.Bool(err == nil && value.Equal(o.json, v))
}

func (o object) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("an object cannot become a %v", to)
}

func (o object) ConvertToType(to ref.Type) ref.Val {
	switch to {
	case types.MapType:
		return o
	case types.TypeType:
		return types.MapType
	}
	return types.NewErr("an object cannot become a %s", to.TypeName())
}
