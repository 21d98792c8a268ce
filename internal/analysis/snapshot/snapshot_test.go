package snapshot

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/spec/snapfile"
)

var noon = time.Date(2027, 3, 10, 12, 34, 56, 0, time.UTC)

func TestWhatPlaysHaveInCommon(t *testing.T) {
	for _, c := range []struct{ plays, earlier, want string }{
		{`[{"a":1,"b":2},{"b":3,"a":1}]`, `null`, `{"a":1,"b":"<number>"}`},
		{`[{"x1":1,"n":1},{"x2":1,"n":1}]`, `null`, `{"n":1,"<*>":[1]}`},
		{`[{"note":1,"n":1},{"n":1}]`, `null`, `{"n":1}`},
		{`[[1],[1,2]]`, `null`, `"<array>"`},
		{`[null,"a"]`, `null`, `"<any>"`},
		{`["Order A-17 costs 4.50.","Order B-9 costs 4.50."]`, `null`, `"Order <*> costs 4.50."`},
		{`["Tip: rest well. Total 3","Tip: go. Total 3"]`, `null`, `"Tip: <*>. Total 3"`},
		{`["2027-01-18T10:00:00.153Z","2027-01-18T10:07:13.2Z"]`, `null`, `"2027-01-18T<*>"`},
		{`[{"a":1,"b":2},{"a":1,"b":2}]`, `{"b":"<number>","a":"<string>"}`, `{"b":"<number>","a":1}`},
		{`[1,1]`, `"<changing>"`, `1`},
	} {
		if got := common(value.MustParse(c.plays).Items(), value.MustParse(c.earlier)).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.plays, got, c.want)
		}
	}
}

func TestOnlyReadingsOfAClockAreMarked(t *testing.T) {
	for said, want := range map[string]string{
		`"2027-03-10T12:34:56Z"`:      `"<string>"`,
		`"Saved at 12:34."`:           `"Saved at <*>."`,
		`"2027-03-24T12:34:56Z"`:      `"2027-03-24T<*>"`,
		`"2027-03-10T13:04:56.120Z"`:  `"2027-03-10T<*>"`,
		fmt.Sprint(noon.UnixMilli()):  `"<number>"`,
		`"2027-03-11T09:00:00Z"`:      `"2027-03-11T09:00:00Z"`,
		`"2027-03-11T23:59:59Z"`:      `"2027-03-11T23:59:59Z"`,
		`"2024-03-10T08:15:27Z"`:      `"2024-03-10T08:15:27Z"`,
		`["Open 09:00 to 17:30",250]`: `["Open 09:00 to 17:30",250]`,
	} {
		if got := withoutMoments(value.MustParse(said), noon).String(); got != want {
			t.Errorf("%s: got %s, want %s", said, got, want)
		}
	}
}

func scenarioOf(results ...*value.Value) *snapfile.Scenario {
	s := &snapfile.Scenario{Covers: "get", Now: noon, Page: snapfile.Page{Route: "/"}}
	for _, result := range results {
		step := runs.Step{Tool: "get", Args: value.EmptyObject}
		s.Steps = append(s.Steps, snapfile.Step{Step: step, Said: value.EmptyObject.With(snapfile.Result, result), Page: s.Page})
	}
	return s
}

func (c comparer) holds(held, got *value.Value) bool {
	return c.compare(scenarioOf(held), &played{Scenario: *scenarioOf(got)}) == nil
}

func TestWhatAHeldValueLetsThrough(t *testing.T) {
	weekLater := comparer{timing: timing{moves: []int{3, 7}}}
	doubting := weekLater
	doubting.doubted = []change{{path: value.Path{snapfile.Result}}}
	for _, c := range []struct {
		comparer
		held, got string
		want      bool
	}{
		{comparer{}, `{"a":[{"b":1}]}`, `{"c":0,"a":[{"d":0,"b":1.0}]}`, true},
		{comparer{}, `{"a":null}`, `{}`, false},
		{comparer{}, `{"a":"<any>"}`, `{}`, false},
		{comparer{}, `[1,2]`, `[2,1]`, false},
		{comparer{}, `[1]`, `[1,1]`, false},
		{comparer{}, `"<number>"`, `"1"`, false},
		{comparer{}, `"<string>"`, `null`, false},
		{comparer{}, `"a<*>a"`, `"a"`, false},
		{comparer{}, `"#<*> costs 4"`, `"#7 costs 5"`, false},
		{comparer{}, `"Found: [{\"a\":1}]"`, `"Found: [{\"b\":2, \"a\":1}]"`, true},
		{comparer{}, `"Found: [{\"a\":1}]"`, `"Found: [{\"a\":2}]"`, false},
		{comparer{}, `[1,2,3,4,5,6,7,8,9,10,11,12]`, `[1,2,3,4,5,6,7,8,9,10,10,11,12]`, false},
		{comparer{}, `{"n":1,"<*>":[4]}`, `{"x9":4,"n":1}`, true},
		{comparer{}, `{"n":1,"<*>":[4]}`, `{"n":1}`, false},
		{comparer{}, `{"$each":{"a":"<number>"}}`, `[{"a":1},{"a":2,"b":0}]`, true},
		{comparer{}, `{"$each":{"a":"<number>"}}`, `[{"a":1},{"b":0}]`, false},
		{comparer{}, `"2027-03-10"`, `"2027-03-17"`, false},
		{weekLater, `"2001-01-01 to 2027-03-10"`, `"2001-01-01 to 2027-03-17"`, true},
		{weekLater, `"2027-03-10"`, `"2027-03-18"`, false},
		{weekLater, `"2027-03-10"`, `"2027-03-10"`, true},
		{doubting, `"2027-03-10"`, `"2027-03-10"`, false},
		{doubting, `"2027-03-10"`, `"2027-03-13"`, true},
		{doubting, `"2027-03-10"`, `"2027-03-17"`, false},
	} {
		if got := c.holds(tidier{}.tidy(value.MustParse(c.held)), tidier{}.tidy(value.MustParse(c.got))); got != c.want {
			t.Errorf("%s against %s: got %v", c.held, c.got, got)
		}
	}
}

func TestTheShapeOfAListIsThatOfItsItems(t *testing.T) {
	for _, c := range []struct{ plays, earlier, want string }{
		{`[[{"a":1,"b":"x","c":null}],[{"a":2,"c":1},{"a":3,"c":1}]]`, `null`, `{"$each":{"a":"<number>","c":"<any>"}}`},
		{`[[],[]]`, `null`, `"<array>"`},
		{`[[],[]]`, `{"$each":"<string>"}`, `{"$each":"<string>"}`},
	} {
		if got := shapeOf(value.MustParse(c.plays).Items(), value.MustParse(c.earlier)).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.plays, got, c.want)
		}
	}
}

func TestNoSecretIsLeftInWhatASiteSaid(t *testing.T) {
	const signIn = "s3cr3t/va+lue"
	for said, want := range map[string]string{
		`"/feed?u=s3cr3t%2Fva%2Blue&page=2"`:                                    `"/feed?u=<*>&page=2"`,
		`"as QmVhcmVyIHMzY3IzdC92YStsdWU= here"`:                                `"as <*> here"`,
		`"db://app:hunter22@db.example/?token=abcdef&n=1"`:                      `"db://app:<*>@db.example/?token=<*>&n=1"`,
		`"Your API key: k-12345678. It has 1200 tokens."`:                       `"Your API key: <*>. It has 1200 tokens."`,
		`{"api_keys":[{"name":"main","value":"abcdef"}]}`:                       `{"api_keys":[{"name":"main","value":"<*>"}]}`,
		`[{"name":"password","value":"abcdef"},{"otp":"1234","pin":4821}]`:      `[{"name":"password","value":"<*>"},{"otp":"<*>","pin":"<number>"}]`,
		`{"shipping":"standard","tokens":1200,"tip":"The secret is patience."}`: `{"shipping":"standard","tokens":1200,"tip":"The secret is patience."}`,
	} {
		result := value.MustParse(said)
		if got := (tidier{secrets: secretsIn(result).Add(value.Str(signIn))}).tidy(result).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAMarkSpreadsToWhatWasTheSameByChance(t *testing.T) {
	s := scenarioOf(value.MustParse(`[{"tip":"Go <*>.","id":"<string>","n":"<number>"},{"tip":"Go north.","id":"pier-12","n":1},{"n":2}]`))
	spreadMarks([]*snapfile.Scenario{s})
	const want = `{"result":[{"tip":"Go <*>.","id":"<string>","n":"<number>"},{"tip":"Go <*>.","id":"pier-12","n":1},{"n":2}]}`
	if got := s.Steps[0].Said.String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func randomValue(r *rand.Rand, depth int) *value.Value {
	words := []string{"a", "b-1", " ", "<*>", "<string>", "<as above>", "<changing> ", "yes", ": ", "\n", "é", "#", "[1]", "{", "2027-03-10T", "~", "?", ","}
	switch kind := r.IntN(7); {
	case kind < 2 && depth < 3:
		v := []*value.Value{value.EmptyArray, value.EmptyObject}[kind]
		for i := range r.IntN(4) {
			v = v.Set(value.Path{fmt.Sprint(i)}, randomValue(r, depth+1))
		}
		return v
	case kind < 4:
		return []*value.Value{value.Nil, value.True, value.Int(r.IntN(3))}[r.IntN(3)]
	}
	var said strings.Builder
	for range r.IntN(5) {
		said.WriteString(words[r.IntN(len(words))])
	}
	return value.Str(said.String())
}

func TestASnapshotOnceWrittenAndReadHoldsEachOfItsPlays(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		plays := []*value.Value{tidier{}.tidy(randomValue(r, 0))}
		for range 2 {
			plays = append(plays, []*value.Value{plays[0], tidier{}.tidy(randomValue(r, 0))}[r.IntN(2)])
		}
		held := common(plays, nil)
		written := (&snapfile.File{Now: noon, Scenarios: []*snapfile.Scenario{scenarioOf(held, held)}}).Text()
		parsed, err := source.Parse("s.yaml", written)
		if err != nil {
			t.Fatal(err, written)
		}
		read, err := snapfile.Read(parsed)
		if err != nil {
			t.Fatal(err, written)
		}
		for _, play := range plays {
			if changes := (comparer{}).compare(read.Scenarios[0], &played{Scenario: *scenarioOf(play, play)}); changes != nil {
				t.Fatalf("%s\n%s", changes[0].message(), written)
			}
		}
	}
}
