package solve

import (
	"math/big"
	"slices"

	"toolpact/internal/data/value"
)

var one = big.NewRat(1, 1)

func (sh shape) buildNumber(whole bool) (*value.Value, Answer) {
	var stride *big.Rat
	if whole {
		stride = one
	} else {
		sh.offStride = push(sh.offStride, one)
	}
	for _, multiple := range sh.multiples {
		stride = leastCommonMultiple(stride, multiple)
	}
	if stride != nil {
		if slices.ContainsFunc(sh.offStride, func(off *big.Rat) bool { return new(big.Rat).Quo(stride, off).IsInt() }) {
			return nil, None
		}
		candidates, exhaustive := sh.onGrid(stride)
		return sh.confirm(exhaustive, candidates...)
	}
	if sh.low.limit != nil && sh.high.limit != nil && sh.low.limit.Cmp(sh.high.limit) >= 0 {
		if sh.low.limit.Cmp(sh.high.limit) > 0 || sh.low.open || sh.high.open {
			return nil, None
		}
		return sh.confirm(true, number(sh.low.limit))
	}
	var candidates []*value.Value
	for _, parts := range []int64{2, 10, 1000, 1_000_000_000} {
		finer, _ := sh.onGrid(big.NewRat(1, parts))
		candidates = append(candidates, finer...)
	}
	return sh.confirm(false, candidates...)
}

// onGrid returns multiples of stride within the bounds, nearest to 1 first, and whether these are all.
func (sh shape) onGrid(stride *big.Rat) (candidates []*value.Value, exhaustive bool) {
	wanted := 12 + len(sh.excluded)
	start := one
	if !sh.low.admits(start, 1) {
		start = sh.low.limit
	} else if !sh.high.admits(start, -1) {
		start = sh.high.limit
	}
	steps := new(big.Rat).Quo(start, stride)
	above := new(big.Int).Neg(new(big.Int).Div(new(big.Int).Neg(steps.Num()), steps.Denom()))
	first := new(big.Rat).Mul(new(big.Rat).SetInt(above), stride)
	exhaustive = true
	for _, direction := range []int{1, -1} {
		at, step, end := first, stride, sh.high
		if direction < 0 {
			at, step, end = new(big.Rat).Sub(first, stride), new(big.Rat).Neg(stride), sh.low
		}
		for taken := 0; end.admits(at, -direction); at, taken = new(big.Rat).Add(at, step), taken+1 {
			if taken == wanted {
				exhaustive = false
				break
			}
			if sh.low.admits(at, 1) && sh.high.admits(at, -1) {
				candidates = append(candidates, number(at))
			}
		}
	}
	return candidates, exhaustive
}

// admits reports whether n is on the inner side of the bound: above for direction 1, below for -1.
func (b bound) admits(n *big.Rat, direction int) bool {
	return b.limit == nil || n.Cmp(b.limit) == direction || n.Cmp(b.limit) == 0 && !b.open
}

func leastCommonMultiple(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	ratio := new(big.Rat).Quo(a, b)
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(ratio.Denom()))
}

func number(exact *big.Rat) *value.Value {
	digits, _ := exact.FloatPrec()
	return new(value.Builder).Scalar(value.Number, exact.FloatString(digits), 0)
}
