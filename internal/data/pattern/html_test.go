package pattern

import "testing"

// Each attribute has a value that fits it whole, and one that does not.
var htmlPatterns = map[string][2]string{
	`[0-9]{5}`:            {"12345", "123456"},
	`a|b`:                 {"b", "ab"},
	`[\p{L}--[a-z]]+`:     {"ÉA", "Éa"},
	`[\w--\d--_]`:         {"a", "_"},
	`[[a-m]&&[h-z]]`:      {"i", "a"},
	`[^[a-c][x-z]]`:       {"m", "y"},
	`[^\d--5]`:            {"5", "4"},
	`[a\-\&\]]+\.(?:x|y)`: {"a-&].x", "b.x"},
	`[[^a]--^]`:           {"b", "^"},
}

func TestFromHTML(t *testing.T) {
	for attribute, values := range htmlPatterns {
		source, ok := FromHTML(attribute)
		p, err := Compile("^(?:" + source + ")$")
		if !ok || err != nil || !p.MatchString(values[0]) || p.MatchString(values[1]) {
			t.Errorf("%s became %s (%t, %v)", attribute, source, ok, err)
		}
	}
	for _, invalid := range []string{
		`[a-z-]`, `[\w-.]`, `[(]`, `[a|b]`, `[a..]`, `a\-b`, `\_`, `a{`, `a]`, `[a`, `(a`, `a)(b`, `[a-z--b]`, `[ab--c]`, `[a--b&&c]`, `[z-a]`,
	} {
		if source, ok := FromHTML(invalid); ok {
			t.Errorf("%s became %s", invalid, source)
		}
	}
}

func FuzzFromHTML(f *testing.F) {
	for attribute := range htmlPatterns {
		f.Add(attribute)
	}
	f.Fuzz(func(t *testing.T, attribute string) {
		if source, ok := FromHTML(attribute); ok {
			if _, err := Compile("^(?:" + source + ")?$"); err != nil {
				t.Errorf("%q became %q, which cannot be anchored: %v", attribute, source, err)
			}
		}
	})
}
