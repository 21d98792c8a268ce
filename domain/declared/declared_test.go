package declared

import (
	"errors"
	"strings"
	"testing"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

const shop = `now: 2027-02-28
state:
  count: 2
  prices: {pear: 0.2, apple: 0.1}
  lines: [{id: line-1, quantity: 1}, {id: line-7, quantity: 0}, {id: line-3, quantity: 0}, {id: line-4, quantity: 5}]
view: {panel: null}
effects:
  go:
    inputs: {note: optional string}
`

func read(content string) (domain.Domain, error) {
	f, err := source.Parse("domain.yaml", content)
	if err != nil {
		return nil, err
	}
	return Read(f, func(string) (*value.Value, error) { return value.EmptyObject, nil })
}

// outcome loads the shop with the rest of its effect, runs it, and returns the result or the error.
func outcome(rest string) string {
	d, err := read(shop + "    " + strings.ReplaceAll(rest, "\n", "\n    "))
	if err != nil {
		return err.Error()
	}
	w, _ := d.Start(nil, "")
	done, err := d.Apply(w, domain.Action{Actor: domain.Agent, Effect: d.Describe().Effect("go"), Input: value.EmptyObject})
	if _, refused := errors.AsType[*domain.Refusal](err); err != nil && !refused {
		return "fault: " + err.Error()
	} else if err != nil {
		return err.Error()
	}
	return done.Result.String()
}

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		"[abs(-1.5), floor(-1.5), ceil(-1.5), floor(2), ceil(0.1 + 0.2)]": "[1.5,-2,-1,2,1]", "runningSum([0.1, 0.2, 3])": "[0.1,0.3,3.3]",
		"fromEntries([['a', 1], [2, 2], ['a', 3]])": `{"a":3,"2":2}`, "keyBy(state.lines, 'id')['line-4'].quantity": "5",
		"7 / 2": "3.5", "state.count * 1.5": "3", "2.0 + 1": "3", "sum(values(state.prices))": "0.3", "19.99 * 3": "59.97", "-7 % 2": "-1", "1 == 1.0": "true",
		"state.lines[6 / 2].id": `"line-4"`, "round(2.675, 2)": "2.68", "max([1, 2.5]) - min(1, 2)": "1.5", "9223372036854775807 + 1": "9223372036854776000",
		"state.prices.map(k, k)": `["apple","pear"]`, "{'z': 1, 'a': 2, 'm': 3}.map(k, k)": `["a","m","z"]`, "state.count > 1 ? 'many' : null": `"many"`,
		"input.note == null && !has(input.note)": "true", "get(state.prices, 'fig', 0)": "0", "nextId('line', state.lines)": `"line-8"`,
		"input['note']": "null", "addDays(now, 1)": `"2027-03-01"`, "state.prices == {'apple': 0.1, 'pear': 0.2}": "true", "state.lines.filter(l, l.quantity > 0).size()": "2",
		"[2, 1.5, 3].sort()": "[1.5,2,3]", "[{'p': 129}, {'p': 89.5}].sortBy(f, f.p)[0].p": "89.5", "round(1.256, 2.0)": "1.26", "1 in [1.0]": "true",
		"string(1234567.5) + string(2)": `"1234567.52"`, "get({'a': null}, 'a', 0)": "0", "nextId('o', ['o-99999999999999999999'])": `"o-1"`,
		"state.lines.sortBy(l, -l.quantity)[0].id": `"line-4"`, "state.lines.exists_one(l, l.quantity + 1 == 6)": "true",
	} {
		if got := outcome("result: \"${" + expression + "}\""); got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}

func TestSteps(t *testing.T) {
	for steps, want := range map[string]string{
		"steps: [{each: line, in: state.lines, where: line.quantity == 0, steps: {remove: line}}]\nresult: ${state.lines.map(l, l.id)}": `["line-1","line-4"]`,
		"steps:\n- {find: last, in: state.lines, id: \"'line-4'\"}\n- {find: first, in: state.lines, where: first.quantity == 1}\n" +
			"- remove: first\n- add: {last.quantity: 1}\nresult: ${[first.id, last.quantity, state.lines[2].quantity]}": `["line-1",6,6]`,
		"steps: {add: {\"state.prices['fig']\": 0.1}}\nresult: ${state.count} at ${state.prices['fig']}": `"2 at 0.1"`,
		"steps: {find: line, in: state.lines, id: \"'x'\"}":                                              `NOT_FOUND: there is no line "x"; the valid ids are line-1, line-7, line-3, line-4`,
		"steps:\n- let: {known: \"${state.lines.exists(l, l.id == 'line-1')}\"}\n- {each: l, in: state.lines, where: l.id == 'line-1', steps: {add: {l.quantity: 1}}}\n" +
			"- {if: '!known', append: {state.lines: {}}}\nresult: ${[size(state.lines), state.lines[0].quantity]}": "[4,2]",
		"steps: {let: {k: a}}\nresult: {a: 0, '${k}': 1, 'n-${state.count}': 2, '${state.count}': 3}": `{"a":1,"n-2":2,"2":3}`,
		"result: {\"${'...'}\": 1, ...: '${state.prices}'}":                                           `{"pear":0.2,"apple":0.1,"...":1}`,
		"result: {'${nope}': 1, '${': 2}":                                                             `{"${nope}":1,"${":2}`,
		"steps: {set: {\"state.prices['n${state.count}']\": 7}}\nresult: ${state.prices['n2']}":       "7",
		"steps: {require: state.count > 5}":                                                           "PRECONDITION_FAILED: this must hold: state.count > 5",
	} {
		if got := outcome(steps); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", steps, got, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for rest, want := range map[string]string{
		"result: ${state.cuont}":                              `domain.yaml:10:20: state has no field "cuont"; did you mean "count"?`,
		"result: ${input.notes}":                              `input has no field "notes"; did you mean "note"?`,
		"result: ${count + 1}":                                "did you mean state.count?",
		"result: ${state.lines.map(l, l.quantiy)}":            `did you mean "quantity"?`,
		"result: ${state.lines.length}":                       "write size(x)",
		"result: ${state.count === 2}":                        "write == or !=",
		"result: ${summ([1])}":                                `did you mean "sum"?`,
		"steps: {require: ! state.count}":                     "the YAML tag ! is not supported",
		"result: ${Math.round(2.5)}":                          "need no prefix",
		"result: state.count":                                 "write ${state.count} for its value",
		"view: {pannel: cart}":                                `did you mean "panel"?`,
		"stepz: []":                                           `domain.yaml:10:5: unknown key "stepz"; did you mean "steps"?`,
		"steps: {sett: {}}":                                   `did you mean "set"?`,
		"steps: {set: {count: 1}}":                            "did you mean state.count?",
		"steps: {guard: nope}":                                `guards has no "nope"`,
		"steps: {require: 1}":                                 "must be of type string or boolean",
		"steps: {require: size(state.lines)}":                 "must be true or false",
		"steps: [{set: {state.count: 1}}, {require: 'true'}]": "guards run before any change",
		"class: read\nsteps: {set: {state.count: 1}}":         "is no read",

		"result: ${1 / (state.count - 2)}":                                                        "fault: the effect go: domain.yaml:10:15: division by zero, in `1 / (state.count - 2)`",
		"result: {'${input.note}': 1}":                                                            "a key must be text or a number, not null",
		"steps: {set: {\"state.prices[${input.note}]\": 1}}":                                      "it takes no ${ }",
		"result: ${[1, 'a'].sort()}":                                                              "cannot compare",
		"steps: {each: i, in: lists.range(40), steps: {append: {state.lines: '${state}'}}}":       "stopped at the cost limit",
		"result: ${state.lines[0].colour}":                                                        "fault: the effect go: domain.yaml:10:15: no such key: colour",
		"steps: {set: {state.prices.fig.net: 1}}":                                                 "fault: the effect go: domain.yaml:10:19: state.prices.fig is nothing",
		"result: ${lists.range(999).map(a, lists.range(999).map(b, lists.range(999).map(c, a)))}": "stopped at the cost limit",
		"result: ${['ab']" + strings.Repeat(".map(s, s + s)", 40) + "}":                           "stopped at the cost limit",
		"steps: {each: a, in: lists.range(9999), steps: {each: b, in: lists.range(9999)}}":        "stopped at the cost limit",
	} {
		if got := outcome(rest); !strings.Contains(got, want) {
			t.Errorf("%s:\ngot  %.300s\nwant %s", rest, got, want)
		}
	}
}

func TestExactlyOnePhaseHolds(t *testing.T) {
	d, err := read(shop + "    steps: {add: {state.count: 1}}\nphases: {few: state.count < 3, many: state.count > 3}")
	if err != nil {
		t.Fatal(err)
	}
	w, _ := d.Start(nil, "")
	_, afterStep := d.Apply(w, domain.Action{Actor: domain.Agent, Effect: d.Describe().Effect("go"), Input: value.EmptyObject})
	_, atStart := d.Start(value.MustParse(`{"count":3}`), "")
	for _, err := range []error{afterStep, atStart} {
		if err == nil || !strings.Contains(err.Error(), "exactly one phase must hold, and these do: none") {
			t.Errorf("got %v", err)
		}
	}
}

func TestProposals(t *testing.T) {
	d, err := read(`state: {stock: 3}
effects:
  take:
    approval: true
    inputs: {amount: {type: integer, default: 1}, reason: string}
    steps:
      - {require: input.amount <= state.stock, code: TOO_FEW}
      - add:
          state.stock: ${-input.amount}
`)
	if err != nil {
		t.Fatal(err)
	}
	w, _ := d.Start(nil, "")
	for _, c := range []struct {
		actor               domain.Actor
		effect, input, code string
		stock               int
	}{
		{domain.Agent, "take", `{"amount":3,"reason":"all"}`, "", 3},
		{domain.Agent, "take", `{}`, "INVALID_INPUT", 3},
		{domain.Person, "take", `{"amount":2}`, "", 3},
		{domain.Agent, "take", `{"amount":1,"reason":"less"}`, "PERSON_INPUT_FIXED", 3},
		{domain.Agent, "take", `{"reason":"a gift"}`, "", 3},
		{domain.Agent, "take", `{"reason":"a loan"}`, "", 3},
		{domain.Person, "accept", `{"proposalId":"proposal-2"}`, "", 1},
		{domain.Person, "accept", `{"proposalId":"proposal-2"}`, "ALREADY_SETTLED", 1},
		{domain.Person, "accept", `{"proposalId":"proposal-3"}`, "ALREADY_SETTLED", 1},
		{domain.Person, "accept", `{"proposalId":"proposal-1"}`, "TOO_FEW", 1},
		{domain.Person, "reject", `{"proposalId":"proposal-1"}`, "", 1},
		{domain.Person, "take", `{"reason":"mine"}`, "", 0},
	} {
		done, err := d.Apply(w, domain.Action{Actor: c.actor, Effect: d.Describe().Effect(c.effect), Input: value.MustParse(c.input)})
		code := ""
		if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
			code = refusal.Code
		} else {
			w = done.World
		}
		if code != c.code || w.State.Get("stock").Int() != c.stock {
			t.Fatalf("%+v: got %v, and the state %s", c, err, w.State)
		}
	}
}

func TestProposalsKeepToWhen(t *testing.T) {
	d, err := read(`state: {open: true}
conditions: {open: state.open}
effects: {take: {approval: true, when: open, inputs: {amount: integer}}}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		actor        domain.Actor
		state, input string
		refused      bool
	}{
		{domain.Agent, `{"open":true}`, `{"amount":1}`, false},
		{domain.Agent, `{"open":false}`, `{"amount":1}`, true},
		{domain.Person, `{"open":true}`, `{}`, false},
		{domain.Person, `{"open":false}`, `{}`, true},
	} {
		w, _ := d.Start(value.MustParse(c.state), "")
		_, err := d.Apply(w, domain.Action{Actor: c.actor, Effect: d.Describe().Effect("take"), Input: value.MustParse(c.input)})
		refusal, refused := errors.AsType[*domain.Refusal](err)
		if refused != c.refused || refused && refusal.Code != domain.InvalidPhase {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestLetInABlock(t *testing.T) {
	const loop = "each: l, in: state.lines, "
	for _, c := range []struct{ steps, result, want string }{
		{"{if: 'true', let: {n: 5}}", "n", "5"},
		{"{if: 'false', let: {n: 5}}", "n", "0"},
		{"{steps: {steps: {let: {n: 5}}}}", "n", "5"},
		{"{if: 'true', " + loop + "collect: {n: 5}}", "n", "[5,5,5,5]"},
		{"{" + loop + "steps: {let: {n: '${n + l.quantity}'}}, collect: {all: '${n}'}}", "all + [n]", "[1,1,1,6,6]"},
		{"{" + loop + "where: n == 0, steps: {let: {n: '${l.quantity}'}}}", "n", "1"},
		{"{find: l, in: state.lines, where: 'true'}, {if: 'true', let: {l: 5}}", "l.quantity", "1"},
		{"{if: 'true', let: {m: 5}}", "m", `unknown name "m"`},

		{"{let: {n: '${n + 1}'}}", "n", "1"},
		{"{if: 'true', steps: [{let: {n: 5}}, {set: {state.count: '${n}'}}]}", "state.count", "5"},
		{"{" + loop + "steps: {let: {n: '${l.quantity}'}}, collect: {all: '${n}'}}", "all + [n]", "[1,0,0,5,5]"},
		{"{if: 'true', let: {n: 5}}, {let: {n: 7}}", "n", "7"},
	} {
		got := outcome("steps: [{let: {n: 0}}, " + c.steps + "]\nresult: ${" + c.result + "}")
		if isRefusal := strings.Contains(c.want, " "); got != c.want && (!isRefusal || !strings.Contains(got, c.want)) {
			t.Errorf("%s:\ngot  %s\nwant %s", c.steps, got, c.want)
		}
	}
}

func FuzzDomain(f *testing.F) {
	f.Add("steps: [{each: l, in: state.lines, steps: {remove: l}, collect: {ids: '${l.id}'}}, {if: ids == [], merge: {state.prices: {a: 1}}}]\nresult: x${ids[0]}")
	f.Add("steps: [{find: l, in: state.lines, where: l.quantity > 0}, {let: {a: '${l}'}}, {append: {'state.lines': {...: '${a}'}}}]")
	f.Fuzz(func(t *testing.T, rest string) {
		if first := outcome(rest); first != outcome(rest) {
			t.Fatalf("%q gave %s, and then something else", rest, first)
		}
	})
}
