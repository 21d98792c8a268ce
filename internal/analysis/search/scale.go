package search

import (
	"math"
	"slices"
	"strconv"
	"time"

	"toolpact/internal/data/value"
)

// Numbers and dates lie on a scale, which is counted in grains.

const secondsInDay = 24 * 60 * 60

func dayNumber(date string) (float64, bool) {
	if len(date) != len(time.DateOnly) {
		return 0, false
	}
	t, err := time.Parse(time.DateOnly, date)
	return float64(t.Unix() / secondsInDay), err == nil
}

func day(n float64) *value.Value {
	return value.Str(time.Unix(int64(n)*secondsInDay, 0).UTC().Format(time.DateOnly))
}

func isDay(v *value.Value) bool {
	_, ok := dayNumber(v.Str())
	return ok
}

// rounded drops the error of binary arithmetic.
func rounded(f float64) float64 {
	if f == math.Trunc(f) {
		return f
	}
	f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', 15, 64), 64)
	return f
}

// decimal returns nil for a number that JSON cannot hold.
func decimal(f float64) *value.Value {
	if f = rounded(f); math.IsInf(f, 0) || math.IsNaN(f) {
		return nil
	}
	return value.Float(f)
}

func inGrains(f, grain float64) float64 { return rounded(f / grain) }

// grain is the least step between two numbers of a slot. Only a fine one goes between whole numbers unasked.
func (s *slot) grain(fine bool) float64 {
	if step := s.rules.Get("multipleOf").Float(); step > 0 {
		return step
	} else if fine && slices.Contains(s.rules.Get("type").Texts(), "number") {
		return cent
	}
	return 1
}

// onScale returns where a number or a date lies.
func onScale(v *value.Value) (float64, bool) {
	if v.Kind() == value.Number {
		return v.Float(), true
	}
	return dayNumber(v.Str())
}

// between returns a value half way from low to high, or nil if they are neighbours.
func (s *slot) between(low, high *value.Value, fine bool) *value.Value {
	from, _ := onScale(low)
	to, _ := onScale(high)
	grain, at := 1.0, day
	if low.Kind() == value.Number {
		grain, at = s.grain(fine && to-from <= 1), decimal
	}
	first, last := math.Floor(inGrains(from, grain))+1, math.Ceil(inGrains(to, grain))-1
	if middle := rounded(math.Floor(first/2+last/2) * grain); first <= last && from < middle && middle < to {
		return at(middle)
	}
	return nil
}
