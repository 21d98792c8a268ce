package declared

import (
	"math"
	"math/big"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"toolpact/internal/data/value"
)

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
	if a, b, ok := inSmallUnits(args); ok {
		return number((a + b) / smallUnits)
	}
	return exactly("+", (*big.Rat).Add)(args...)
}

func subtract(args ...ref.Val) ref.Val {
	if subtractor, ok := args[0].(traits.Subtractor); ok && args[0].Type() != types.DoubleType {
		if difference := subtractor.Subtract(args[1]); !types.IsError(difference) {
			return difference
		}
	}
	if a, b, ok := inSmallUnits(args); ok {
		return number((a - b) / smallUnits)
	}
	return exactly("-", (*big.Rat).Sub)(args...)
}

func multiply(args ...ref.Val) ref.Val {
	if a, b, ok := inSmallUnits(args); ok {
		return number(a * b / (smallUnits * smallUnits))
	}
	return exactly("*", (*big.Rat).Mul)(args...)
}

const smallUnits = 1e4

// inSmallUnits returns two short decimals, such as prices, as whole numbers whose product a float64 holds
// exactly. One division then rounds just as big.Rat would, at a fraction of the cost.
func inSmallUnits(args []ref.Val) (a, b float64, ok bool) {
	convert := func(val ref.Val) (float64, bool) {
		f, isNumber := asFloat(val)
		units := math.Round(f * smallUnits)
		return units, isNumber && math.Abs(units) < 1<<26 && units/smallUnits == f
	}
	a, aIsShort := convert(args[0])
	b, bIsShort := convert(args[1])
	return a, b, aIsShort && bIsShort
}

// round takes halves away from zero, as prices do.
func round(args ...ref.Val) ref.Val {
	exact, digits, isNumber := asDecimal(args[0]), 0.0, true
	if len(args) == 2 {
		digits, isNumber = asFloat(args[1])
	}
	if exact == nil || !isNumber || digits != math.Trunc(digits) || digits < 0 || digits > 20 {
		return types.NewErr("round needs a number, and 0 to 20 digits")
	}
	rounded, _ := new(big.Rat).SetString(exact.FloatString(int(digits)))
	return fromDecimal(rounded)
}

// ofNumber returns a function of one number, which it works on exactly.
func ofNumber(name string, operate func(*big.Rat) *big.Rat) func(...ref.Val) ref.Val {
	return func(args ...ref.Val) ref.Val {
		exact := asDecimal(args[0])
		if exact == nil {
			return types.NewErr("%s needs a number, not %s", name, typeName(args[0]))
		}
		return fromDecimal(operate(exact))
	}
}

func absolute(x *big.Rat) *big.Rat { return x.Abs(x) }

// floor relies on Div being Euclidean, and a denominator being positive.
func floor(x *big.Rat) *big.Rat { return x.SetInt(new(big.Int).Div(x.Num(), x.Denom())) }
func ceil(x *big.Rat) *big.Rat  { return x.Neg(floor(x.Neg(x))) }
