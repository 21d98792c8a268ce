package pattern

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMatchesAsJavaScriptDoes(t *testing.T) {
	for _, c := range []struct {
		compile       func(string) (*Pattern, error)
		pattern, text string
		want          bool
	}{
		{Compile, `^a$`, "a\n", false}, {Compile, `^(?=a)a$`, "a\n", false}, {Compile, `^\s$`, "\u00a0", true}, {Compile, `^.$`, "\r", false},
		{Compile, `^\d$`, "٣", false}, {Compile, `^\w$`, "é", false}, {Compile, `^\p{L}$`, "é", true}, {Compile, `^.$`, "😀", true},
		{Compile, `^(a)\1$`, "aa", true}, {Compile, `^[\w-\.]+\_$`, "a-b._", true}, {Compile, `\u0020`, " ", true}, {Compile, `\Aa`, "a", false},
		{CompileWithFlags, `(?i)^gr[ae]y$`, "GREY", true}, {CompileWithFlags, `(?m)^two$`, "one\rtwo", true}, {CompileWithFlags, `(?y)b`, "ab", false},
		{CompileWithFlags, `^.$`, "😀", false}, {CompileWithFlags, `(?u)^.$`, "😀", true}, {CompileWithFlags, `^😀$`, "😀", true},
	} {
		if p, err := c.compile(c.pattern); err != nil || p.MatchString(c.text) != c.want {
			t.Errorf("%s on %q: want %t (%v)", c.pattern, c.text, c.want, err)
		}
	}
}

func TestOtherDialectsDoNotCompile(t *testing.T) {
	for _, source := range []string{`(?i)a`, `(?P<n>a)`, `(?#c)`, `(?>a)`, `a++`, `[z-a]`, `(`} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%s compiled", source)
		}
	}
}

func TestARunawayMatchIsAnError(t *testing.T) {
	match := func(source string) (err error) {
		defer Recover(&err)
		p, _ := Compile(source)
		p.MatchString(strings.Repeat("a", 80) + "b")
		return nil
	}
	if _, slow := errors.AsType[*TooSlowError](match(`^(?=a)(a|aa)+\1$`)); !slow {
		t.Error("backtracking was not stopped")
	}
	if err := match(`^(a|aa)+$`); err != nil {
		t.Errorf("a regular pattern needs no backtracking: %v", err)
	}
}

// The two engines must agree wherever both apply, and what Find returns must match.
func FuzzEnginesAgree(f *testing.F) {
	for _, seed := range []string{`^[\w-\.]+@\S+$`, `[\s-]\b.{1,2}\u00e9`, `[^[a]|(?:x*?)\x41`, `a{,2}]`} {
		f.Add(seed, "a-b@c é")
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		if len(source) > 24 || len(text) > 24 || !utf8.ValidString(source+text) {
			return
		}
		p, err := compile(source)
		if err != nil || p.linear() == nil {
			return
		}
		example, answer := Find(Query{Match: []*Pattern{p}, MaxLength: -1})
		for _, s := range []string{text, example} {
			if slow, err := p.backtracking.MatchString(s); err == nil && slow != p.MatchString(s) {
				t.Fatalf("%q on %q: the backtracking engine says %t", source, s, slow)
			}
		}
		if answer == Found && !p.MatchString(example) || answer == None && p.MatchString(text) {
			t.Fatalf("%q: Find answers %d with %q", source, answer, example)
		}
	})
}
