package declared

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"cel.dev/cel-go/common/types/ref"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
)

func TestShortArithmeticIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func() ref.Val {
		return number(float64(r.Int64N(1<<r.IntN(40)+1)-500) / []float64{1, 10, 100, 1e4, 1e6}[r.IntN(5)])
	}
	for range 20_000 {
		a, b := draw(), draw()
		for got, want := range map[ref.Val]ref.Val{
			add(a, b): exactly("+", (*big.Rat).Add)(a, b), subtract(a, b): exactly("-", (*big.Rat).Sub)(a, b),
			multiply(a, b): exactly("*", (*big.Rat).Mul)(a, b),
		} {
			if got != want {
				t.Fatalf("with %v and %v: got %v, want %v", a, b, got, want)
			}
		}
	}
}

func TestWhatPlainlyFitsPassesTheValidator(t *testing.T) {
	properties := value.MustParse(`[{"type":"integer","minimum":1,"maximum":3}, {"type":"string","minLength":2,"maxLength":3},
		{"enum":["a",1]}, {"type":["string","null"]}, {"pattern":"^a"}, {"minimum":0.1}]`)
	values := value.MustParse(`[0, 1, 3, 4, 1.5, 0.1, 1e-400, 1.0000000000000000001, "", "a", "é", "éé", "bcde", null, [], true]`)
	fitting := 0
	for _, property := range properties.Items() {
		object := value.MustParse(`{"required":["x"]}`).Set(value.Path{"properties", "x"}, property)
		for _, v := range append(values.Items(), nil) {
			if input := value.Obj(value.Field("x", v)); plainlyFits(domain.InputsOf(object), input) {
				fitting++
				if err := domain.Validate(schema.New(object), input); err != nil {
					t.Errorf("%s against %s: %v", input, property, err)
				}
			}
		}
	}
	if fitting < 5 {
		t.Errorf("only %d inputs took the short way", fitting)
	}
}
