package declared

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"toolpact/internal/value"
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

// arithmetic names the function that stands in for each operator.
var arithmetic = map[string]string{
	operators.Add: "@+", operators.Subtract: "@-", operators.Multiply: "@*", operators.Divide: "@/", operators.Modulo: "@%",
}

var functions = []function{
	{"@+", 2, 2, add},
	{"@-", 2, 2, subtract},
	{"@*", 2, 2, exactly("*", (*big.Rat).Mul)},
	{"@/", 2, 2, dividing(exactly("/", (*big.Rat).Quo))},
	{"@%", 2, 2, dividing(exactly("%", remainder))},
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

func asFloat(val ref.Val) (float64, bool) {
	switch n := val.(type) {
	case types.Int:
		return float64(n), true
	case types.Uint:
		return float64(n), true
	case types.Double:
		return float64(n), true
	}
	return 0, false
}

// asDecimal reads a number as it is written, so that 0.1 is one tenth.
func asDecimal(val ref.Val) *big.Rat {
	if whole, ok := val.(types.Int); ok {
		return new(big.Rat).SetInt64(int64(whole))
	}
	if f, ok := asFloat(val); ok && !math.IsInf(f, 0) && !math.IsNaN(f) {
		return value.Float(f).Rat()
	}
	return nil
}

func fromDecimal(exact *big.Rat) ref.Val {
	if exact.IsInt() && exact.Num().IsInt64() {
		return types.Int(exact.Num().Int64())
	}
	f, _ := exact.Float64()
	return number(f)
}

// exactly returns an operator on JSON's one kind of number: 7 / 2 is 3.5, and 0.1 + 0.2 is 0.3.
func exactly(symbol string, operate func(result, a, b *big.Rat) *big.Rat) func(...ref.Val) ref.Val {
	return func(args ...ref.Val) ref.Val {
		a, b := asDecimal(args[0]), asDecimal(args[1])
		if a == nil || b == nil {
			return types.NewErr("cannot compute %s %s %s", typeName(args[0]), symbol, typeName(args[1]))
		}
		return fromDecimal(operate(a, a, b))
	}
}

func typeName(val ref.Val) string {
	if v, err := fromCEL(val); err == nil {
		return v.Kind().Noun()
	}
	return val.Type().TypeName()
}

func remainder(result, a, b *big.Rat) *big.Rat {
	times := new(big.Rat).Quo(a, b)
	times.SetInt(new(big.Int).Quo(times.Num(), times.Denom()))
	return result.Sub(a, times.Mul(times, b))
}

func dividing(operate func(...ref.Val) ref.Val) func(...ref.Val) ref.Val {
	return func(args ...ref.Val) ref.Val {
		if divisor, ok := asFloat(args[1]); ok && divisor == 0 {
			return types.NewErr("division by zero")
		}
		return operate(args...)
	}
}

func add(args ...ref.Val) ref.Val {
	// Strings, lists, times, and whole numbers that do not overflow are CEL's own business.
	if adder, ok := args[0].(traits.Adder); ok && args[0].Type() != types.DoubleType {
		if total := adder.Add(args[1]); !types.IsError(total) {
			return total
		}
	}
	return exactly("+", (*big.Rat).Add)(args...)
}

func subtract(args ...ref.Val) ref.Val {
	if subtractor, ok := args[0].(traits.Subtractor); ok && args[0].Type() != types.DoubleType {
		if difference := subtractor.Subtract(args[1]); !types.IsError(difference) {
			return difference
		}
	}
	return exactly("-", (*big.Rat).Sub)(args...)
}

func get(args ...ref.Val) ref.Val {
	holder, ok := args[0].(traits.Mapper)
	if !ok {
		return types.NewErr("get needs an object, not %s", typeName(args[0]))
	} else if member, found := holder.Find(args[1]); found {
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

// round takes halves away from zero, as prices do.
func round(args ...ref.Val) ref.Val {
	exact, digits := asDecimal(args[0]), types.IntZero
	if len(args) == 2 {
		digits, _ = args[1].(types.Int)
	}
	if exact == nil || digits < 0 || digits > 20 {
		return types.NewErr("round needs a number, and 0 to 20 digits")
	}
	rounded, _ := new(big.Rat).SetString(exact.FloatString(int(digits)))
	return fromDecimal(rounded)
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
			comparer, ok := item.(traits.Comparer)
			if !ok || types.IsError(comparer.Compare(best)) {
				return types.NewErr("cannot compare %s with %s", typeName(item), typeName(best))
			} else if comparer.Compare(best) == direction {
				best = item
			}
		}
		return best
	}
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
			n, _ := strconv.Atoi(digits)
			highest = max(highest, n)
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
	if err != nil || !v[1].IsInteger() {
		return nil, fmt.Errorf("addDays needs a date as YYYY-MM-DD and a whole number, not %s and %s", v[0], v[1])
	}
	return value.Str(day.AddDate(0, 0, v[1].Int()).Format(time.DateOnly)), nil
}
