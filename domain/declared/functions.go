package declared

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"toolpact/internal/data/value"
)

// function is one that toolpact adds to CEL. It takes from least to most arguments of any type.
type function struct {
	name        string
	least, most int
	call        func(args ...ref.Val) ref.Val
}

// The hidden functions that rewrite puts in place of CEL's own behaviour.
const (
	inKeyOrder = "@inKeyOrder"
	orNull     = "@orNull"
)

// standIns replace those of CEL's functions that tell whole numbers from others.
var standIns = map[string]string{
	"sort": "@sort", "@sortByAssociatedKeys": "@sort", "string": "@string",
	operators.Add: "@+", operators.Subtract: "@-", operators.Multiply: "@*", operators.Divide: "@/", operators.Modulo: "@%",
}

var functions = []function{
	{"@+", 2, 2, add},
	{"@-", 2, 2, subtract},
	{"@*", 2, 2, multiply},
	{"@/", 2, 2, dividing(exactly("/", (*big.Rat).Quo))},
	{"@%", 2, 2, dividing(exactly("%", remainder))},
	{"@sort", 1, 2, sortByKeys},
	{"@string", 1, 1, func(args ...ref.Val) ref.Val {
		if f, ok := args[0].(types.Double); ok {
			return types.String(value.Float(float64(f)).Text())
		}
		return args[0].ConvertToType(types.StringType)
	}},
	{inKeyOrder, 1, 1, func(args ...ref.Val) ref.Val {
		if args[0].Type() != types.MapType {
			return args[0]
		}
		return onJSON(func(v ...*value.Value) (*value.Value, error) { return v[0], nil })(args...)
	}},
	{orNull, 2, 2, get},
	{"get", 2, 3, get},
	{"sum", 1, 1, sum},
	{"round", 1, 2, round},
	{"abs", 1, 1, ofNumber("abs", absolute)},
	{"floor", 1, 1, ofNumber("floor", floor)},
	{"ceil", 1, 1, ofNumber("ceil", ceil)},
	{"runningSum", 1, 1, runningSum},
	{"fromEntries", 1, 1, onJSON(fromEntries)},
	{"keyBy", 2, 2, onJSON(keyBy)},
	{"min", 1, 2, extreme(-1)},
	{"max", 1, 2, extreme(1)},
	{"keys", 1, 1, onJSON(listOf(func(m value.Member) *value.Value { return value.Str(m.Key) }))},
	{"values", 1, 1, onJSON(listOf(func(m value.Member) *value.Value { return m.Value }))},
	{"merge", 2, 2, onJSON(merge)},
	{"without", 2, 2, onJSON(without)},
	{"nextId", 2, 2, onJSON(func(v ...*value.Value) (*value.Value, error) { return nextID(v[0].Text(), v[1]), nil })},
	{"isDate", 1, 1, onJSON(isDate)},
	{"addDays", 2, 2, onJSON(addDays)},
}

func (f function) declaration() cel.EnvOption {
	var overloads []cel.FunctionOpt
	for count := f.least; count <= f.most; count++ {
		params := make([]*cel.Type, count)
		for i := range params {
			params[i] = cel.DynType
		}
		overloads = append(overloads, cel.Overload(fmt.Sprint(f.name, "_", count), params, cel.DynType, cel.FunctionBinding(f.call)))
	}
	return cel.Function(f.name, overloads...)
}

// costs charges toolpact's functions for the size of what they handle. CEL would charge 1.
type costs struct{}

func (costs) CallCost(_, overload string, args []ref.Val, result ref.Val) *uint64 {
	if !isOwn[overload] || strings.HasPrefix(overload, "get") || strings.HasPrefix(overload, orNull) {
		return nil
	}
	cost := uint64(1)
	for _, val := range []ref.Val{args[0], args[len(args)-1], result} {
		if sized, ok := val.(traits.Sizer); ok {
			cost += uint64(sized.Size().(types.Int)) / 8
		}
	}
	return &cost
}

var isOwn = func() map[string]bool {
	overloads := map[string]bool{}
	for _, f := range functions {
		for count := f.least; count <= f.most; count++ {
			overloads[f.name+"_"+strconv.Itoa(count)] = true
		}
	}
	return overloads
}()

// onJSON adapts a function of JSON values.
func onJSON(call func(...*value.Value) (*value.Value, error)) func(...ref.Val) ref.Val {
	return func(args ...ref.Val) ref.Val {
		values := make([]*value.Value, len(args))
		for i, arg := range args {
			var err error
			if values[i], err = fromCEL(arg); err != nil {
				return types.WrapErr(err)
			}
		}
		result, err := call(values...)
		if err != nil {
			return types.WrapErr(err)
		}
		return toCEL(result)
	}
}

func get(args ...ref.Val) ref.Val {
	holder, ok := args[0].(traits.Mapper)
	if !ok {
		return types.NewErr("get needs an object, not %s", typeName(args[0]))
	} else if member, found := holder.Find(args[1]); found && member != types.NullValue {
		return member
	} else if len(args) == 3 {
		return args[2]
	}
	return types.NullValue
}

func sum(args ...ref.Val) ref.Val {
	list, ok := args[0].(traits.Lister)
	if !ok {
		return types.NewErr("sum needs a list, not %s", typeName(args[0]))
	}
	var total ref.Val = types.IntZero
	for each := list.Iterator(); each.HasNext() == types.True && !types.IsError(total); {
		total = add(total, each.Next())
	}
	return total
}

func extreme(direction types.Int) func(...ref.Val) ref.Val {
	return func(args ...ref.Val) ref.Val {
		list, ok := args[0].(traits.Lister)
		if len(args) == 2 {
			list, ok = types.NewRefValList(adapter{}, args), true
		}
		if !ok || list.Size() == types.IntZero {
			return types.NewErr("min and max need two values, or a list that is not empty")
		}
		best := list.Get(types.IntZero)
		for each := list.Iterator(); each.HasNext() == types.True; {
			item := each.Next()
			if order := compare(item, best); types.IsError(order) {
				return order
			} else if order == direction {
				best = item
			}
		}
		return best
	}
}

// compare returns -1, 0, 1 or an error.
func compare(a, b ref.Val) ref.Val {
	if comparer, ok := a.(traits.Comparer); ok && !types.IsError(comparer.Compare(b)) {
		return comparer.Compare(b)
	}
	return types.NewErr("cannot compare %s with %s", typeName(a), typeName(b))
}

// sortByKeys sorts a list by itself, or by a second list of keys. Equal items keep their order.
func sortByKeys(args ...ref.Val) (failure ref.Val) {
	list, isList := args[0].(traits.Lister)
	keys, areKeys := args[len(args)-1].(traits.Lister)
	if !isList || !areKeys {
		return types.NewErr("only a list can be sorted, not %s", typeName(args[0]))
	}
	type keyed struct{ item, key ref.Val }
	pairs := make([]keyed, list.Size().(types.Int))
	for i := range pairs {
		pairs[i] = keyed{list.Get(types.Int(i)), keys.Get(types.Int(i))}
	}
	slices.SortStableFunc(pairs, func(a, b keyed) int {
		order, ok := compare(a.key, b.key).(types.Int)
		if !ok {
			failure = compare(a.key, b.key)
		}
		return int(order)
	})
	items := make([]ref.Val, len(pairs))
	for i, pair := range pairs {
		items[i] = pair.item
	}
	return cmp.Or[ref.Val](failure, types.NewRefValList(adapter{}, items))
}

func needObjects(values ...*value.Value) error {
	for _, v := range values {
		if v.Kind() != value.Object {
			return fmt.Errorf("expected an object, not %s", v.Kind().Noun())
		}
	}
	return nil
}

func listOf(part func(value.Member) *value.Value) func(...*value.Value) (*value.Value, error) {
	return func(v ...*value.Value) (*value.Value, error) {
		items := make([]*value.Value, len(v[0].Members()))
		for i, m := range sorted(v[0].Members()) {
			items[i] = part(m)
		}
		return value.List(items...), needObjects(v[0])
	}
}

func merge(v ...*value.Value) (*value.Value, error) { return v[0].Merge(v[1]), needObjects(v...) }
func without(v ...*value.Value) (*value.Value, error) {
	return v[0].Without(v[1].Texts()...), needObjects(v[0])
}

// nextID returns prefix-N, one past the highest N among a collection's keys or its items' ids.
func nextID(prefix string, collection *value.Value) *value.Value {
	ids, highest := collection.Keys(), 0
	for _, item := range collection.Items() {
		ids = append(ids, item.Get("id").Or(item).Str())
	}
	for _, id := range ids {
		if digits, ok := strings.CutPrefix(id, prefix+"-"); ok {
			if n, err := strconv.Atoi(digits); err == nil && n < math.MaxInt {
				highest = max(highest, n)
			}
		}
	}
	return value.Str(prefix + "-" + strconv.Itoa(highest+1))
}

func isDate(v ...*value.Value) (*value.Value, error) {
	_, err := time.Parse(time.DateOnly, v[0].Str())
	return value.Of(err == nil), nil
}

func addDays(v ...*value.Value) (*value.Value, error) {
	day, err := time.Parse(time.DateOnly, v[0].Str())
	const mostDays = 10_000 * 366
	if err != nil || !v[1].IsInteger() || math.Abs(v[1].Float()) > mostDays {
		return nil, fmt.Errorf("addDays needs a date as YYYY-MM-DD and a whole number of days, not %s and %s", v[0], v[1])
	}
	return value.Str(day.AddDate(0, 0, v[1].Int()).Format(time.DateOnly)), nil
}
