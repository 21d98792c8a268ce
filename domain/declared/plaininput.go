package declared

import (
	"unicode/utf8"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// plainlyFits reports whether an input surely passes its schemas. It knows only the commonest
// keywords, and is there because the validator is a quarter of the cost of a small step.
func plainlyFits(inputs []domain.Input, given *value.Value) bool {
	for i := range inputs {
		input := &inputs[i]
		v := given.Get(input.Name)
		if v == nil && input.Required {
			return false
		}
		for _, keyword := range input.Schema.Members() {
			if v != nil && !plainlyHolds(keyword, v) {
				return false
			}
		}
	}
	return given.Kind() == value.Object
}

func plainlyHolds(keyword value.Member, v *value.Value) bool {
	// A float64 can hide the fraction of a long number, so only short ones are judged here.
	const longestNumber = 12
	if v.Kind() == value.Number && (len(v.Text()) > longestNumber || v.Float() == 0 && v.Text() != "0") {
		return false
	}
	limit := keyword.Value
	switch keyword.Key {
	case "description", "default":
		return true
	case "type":
		return v.HasType(limit.Str())
	case "enum":
		return v.Kind() == value.String && value.Contains(limit.Items(), v)
	case "minimum":
		return v.Kind() == value.Number && (v.Float() > limit.Float() || v.Text() == limit.Text())
	case "maximum":
		return v.Kind() == value.Number && (v.Float() < limit.Float() || v.Text() == limit.Text())
	case "minLength":
		return utf8.RuneCountInString(v.Str()) >= limit.Int()
	case "maxLength":
		return len(v.Str()) <= limit.Int()
	}
	return false
}
