package diff

import (
	"fmt"
	"strings"
	"testing"

	"toolpact/domain"
	"toolpact/domain/builtin"
	"toolpact/domain/declared"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// declare reads a domain. The name of a state file is taken for its JSON.
func declare(t *testing.T, content string) domain.Domain {
	t.Helper()
	f, err := source.Parse("domain.yaml", content)
	if err != nil {
		t.Fatal(err)
	}
	d, err := declared.Read(f, value.ParseJSON)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func modelled(t *testing.T, tools string, d domain.Domain) *contract.Contract {
	t.Helper()
	c := read(t, "tools: ["+tools+"]\ndomain: x")
	c.Domain = d
	return c
}

const bank = `name: bank
now: 2027-01-01
state: {cash: 5, owner: {age: 30, name: Ada}}
view: {panel: null}
phases: {rich: state.cash > 0, poor: state.cash <= 0}
conditions: {adult: state.owner.age > 17}
guards: {covered: {require: input.n <= state.cash}}
routines: {clear: {set: {state.cash: 0}}}
effects:
  pay:
    description: Pays a bill.
    class: terminal
    untrusted: true
    version: v
    when: rich
    inputs: {n: integer, v: integer}
    steps:
      - guard: covered
      - require: input.v == 1
      - do: clear
    result: {left: ["${state.cash}"]}
    view: {panel: paid}
  look: {}
`

// edited compares the bank with a copy in which each text of a pair has replaced the other.
func edited(t *testing.T, pairs ...string) *Report {
	t.Helper()
	after := strings.NewReplacer(pairs...).Replace(bank)
	if after == bank {
		t.Fatalf("%q changes nothing", pairs)
	}
	return Contracts(modelled(t, "{name: pay}", declare(t, bank)), modelled(t, "{name: pay}", declare(t, after)), Options{})
}

func TestEachChangeToADomainIsNamedAtItsLine(t *testing.T) {
	const review, weakened = "review domain-changed: ", "weakened effect-weakened: the effect pay "
	digests := map[string]bool{}
	for _, c := range []struct {
		was, is string
		line    int
		want    string
	}{
		{"name: bank", "name: till", 1, review + `the name changed from "bank" to "till"`},
		{"2027-01-01", "2027-01-02", 2, review + "the clock changed"},
		{"cash: 5,", "cash: 6,", 3, review + "the starting state's field cash changed from 5 to 6$"},
		{"30, name: Ada", "31, name: Bo", 3, review + "the starting state's field owner changed at age from 30 to 31, and in 1 more place"},
		{"panel: null", "panel: null, tab: 1", 4, review + "the view's field tab is new"},
		{"cash <= 0", "cash < 1", 5, review + "the phase poor changed"},
		{"> 17", "> 20", 6, review + "the condition adult changed"},
		{"{adult: state.owner.age > 17}", "{}", 6, review + "the condition adult is gone"},
		{"input.n <= state.cash", "'true'", 7, review + "the guard covered changed at step 1 from"},
		{"state.cash: 0", "state.cash: 1", 8, review + "the routine clear changed at step 1"},
		{"  look: {}\n", "", 9, review + "the effect look is gone"},
		{"look: {}", "look: {}\n  peek: {result: 1}", 24, review + "the effect peek is new"},
		{"a bill", "all", 11, review + "the description of the effect pay changed"},
		{"n: integer", "n: number", 16, review + "the input n of the effect pay changed at type"},
		{"n: integer", "n: optional integer", 16, review + "the input n of the effect pay changed at optional"},
		{"      - require: input.v == 1\n", "", 17, review + `the steps of the effect pay lost 1 step at step 2: {"require":"input.v == 1"}`},
		{"- do: clear", "- do: clear\n      - do: clear", 21, review + "the steps of the effect pay gained 1 step at step 4"},
		{"- guard: covered", "- require: 'true'\n      - guard: covered", 18, review + "the steps of the effect pay gained 1 step at step 1"},
		{"v == 1", "v == 2", 19, review + `the steps of the effect pay changed at step 2 from {"require":"input.v == 1"} to {`},
		{"${state.cash}", "${state.cash + 1}", 21, review + "the result of the effect pay changed at left[0]"},
		{"{panel: paid}", "{}", 22, review + "the view's field panel of the effect pay is gone"},
		{"class: terminal", "class: write", 12, weakened + "is no longer terminal"},
		{"    class: terminal\n", "", 10, weakened + "is no longer terminal"},
		{"untrusted: true", "untrusted: false", 13, weakened + "no longer marks its result as untrusted"},
		{"    version: v\n", "", 10, weakened + "no longer takes v as the version"},
		{"version: v", "version: n", 14, weakened + "no longer takes v as the version"},
		{"    when: rich\n", "", 10, weakened + "needed rich, and is now always allowed"},
		{"when: rich", "when: [rich, poor]", 15, weakened + "needed rich, and is now allowed on poor"},
		{"look: {}", "look: {class: terminal}", 23, review + `"class" of the effect look changed from read to terminal`},
		{"look: {}", "look: {untrusted: true}", 23, review + `"untrusted" of the effect look`},
		{"look: {}", "look: {when: adult}", 23, review + `"when" of the effect look changed from nothing to adult`},
		{"look: {}", "look: {by: person}", 23, review + `"by" of the effect look changed from agent to person`},
	} {
		t.Run(c.want, func(t *testing.T) {
			r := edited(t, c.was, c.is)
			expect(t, r, c.want)
			for _, got := range r.Changes {
				if got.File != "domain.yaml" || got.Line != c.line || got.Tool != DomainTool || got.Fails != got.Weakened {
					t.Errorf("want line %d: %+v", c.line, got)
				}
				if digests[got.From] && !got.Weakened {
					t.Errorf("another change has the digest %s", got.From)
				}
				digests[got.From] = true
			}
		})
	}
}

func TestAStepIsLostAtEitherEnd(t *testing.T) {
	with := func(steps string) *contract.Contract {
		return modelled(t, "{name: go}", declare(t, "effects: {go: {steps: ["+steps+"{let: {n: 1}}]}}"))
	}
	expect(t, Contracts(with("{require: true}, "), with(""), Options{}),
		`review domain-changed: the steps of the effect go lost 1 step at step 1: {"require":"true"}$`)
	expect(t, Contracts(with("{let: {n: 1}}, "), with(""), Options{}),
		"review domain-changed: the steps of the effect go lost 1 step at step 2")
}

func TestLayoutIsNoChange(t *testing.T) {
	expect(t, edited(t,
		"name: bank\nnow: 2027-01-01", "now: 2027-01-01 # the clock\nname: bank\nx-note: 1",
		"state.cash > 0", "'${ state.cash>0 }'", "Pays a bill.", ">\n      Pays\n      a bill.",
		"when: rich", "when: [rich]\n    by: agent", "n: integer", "n: {type: integer}",
		"guard: covered", "{guard: [covered], x-why: 1}", "{require: input.n <= state.cash}", "[{require: input.n<=state.cash}]",
		"${state.cash}", "${ state.cash }", "look: {}", "look: {result: {ok: true}, steps: [], class: read}"))
}

func TestARenameLosesNoSafeguard(t *testing.T) {
	for _, pairs := range [][]string{{"rich", "solvent"}, {"version: v", "version: w", "v: integer", "w: integer", "input.v", "input.w"}} {
		if r := edited(t, pairs...); !r.Passed || r.Summary.Review == 0 {
			t.Errorf("%q: got %+v", pairs, r.Changes)
		}
	}
}

func TestAConditionIsKnownByItsTest(t *testing.T) {
	with := func(conditions, when string) *contract.Contract {
		return modelled(t, "{name: go}", declare(t, "conditions: {"+conditions+"}\neffects: {go: {when: "+when+"}}"))
	}
	for conditions, passes := range map[string]bool{"x: true, b: false": true, "x: true, b: true": false, "b: true, x: true": false} {
		if r := Contracts(with("x: true, a: false", "a"), with(conditions, "b"), Options{}); r.Passed != passes {
			t.Errorf("%s: got %+v", conditions, r.Changes)
		}
	}
}

func TestAStateInItsOwnFile(t *testing.T) {
	with := func(n int) *contract.Contract {
		return modelled(t, "{name: go}", declare(t, fmt.Sprintf("effects: {go: {}}\nstate: '{\"n\": %d}'", n)))
	}
	r := Contracts(with(1), with(2), Options{})
	expect(t, r, "review domain-changed: the starting state's field n changed from 1 to 2")
	if r.Changes[0].Line != 2 {
		t.Errorf("got line %d", r.Changes[0].Line)
	}
}

func TestAuthority(t *testing.T) {
	const lost, other = "weakened authority-weakened: ", `review domain-changed: "by"`
	const agent, person, approval = "class: write", "class: write, by: person", "approval: true"
	for _, r := range []row{
		{"approval dropped", approval, agent, lost + "go waited for a person's approval"},
		{"given to agents", person, agent, lost + "only a person could go,"},
		{"opened to proposals", person, approval, lost + "only a person could ask to go,"},
		{"approval added", agent, approval, other},
		{"kept for people", approval, person, other},
	} {
		for tools, owner := range map[string]string{"{name: t, effect: go}": "t", "{name: look}": DomainTool} {
			side := func(effect string) *contract.Contract {
				return modelled(t, tools, declare(t, "effects: {look: {}, go: {"+effect+"}}"))
			}
			report := Contracts(side(r.was), side(r.is), Options{})
			expect(t, report, r.want)
			if c := report.Changes[0]; c.Weakened && c.Tool != owner {
				t.Errorf("%s: told under %s, want %s", r.name, c.Tool, owner)
			}
		}
	}
}

func TestAStoredEntryForAuthorityStands(t *testing.T) {
	before := modelled(t, "{name: go}", declare(t, "effects: {go: {approval: true}}"))
	after := modelled(t, "{name: go}", declare(t, "effects: {go: {class: write}}"))
	if r := Contracts(before, after, Options{Accept: []Acceptance{{Tool: "go", Kind: "authority-weakened", From: "d8a31650a34d", Reason: "meant"}}}); !r.Passed {
		t.Errorf("got %+v", r.Changes)
	}
}

func TestAToolThatMovesToAWeakerEffect(t *testing.T) {
	d := declare(t, "effects: {ask: {approval: true, class: terminal}, act: {untrusted: true}}")
	expect(t, Contracts(modelled(t, "{name: t, effect: ask}", d), modelled(t, "{name: t, effect: act}", d), Options{}),
		"breaking effect-changed",
		"weakened authority-weakened: ask waited for a person's approval, and now applies at once, as act",
		"weakened effect-weakened: with act in place of ask, its effect is no longer terminal")
}

func TestTheWholeDomain(t *testing.T) {
	own, ticket := declare(t, "effects: {go: {}}"), builtin.Named("ticket")
	compare := func(was, is domain.Domain) *Report {
		return Contracts(modelled(t, "{name: go}", was), modelled(t, "{name: go}", is), Options{})
	}
	expect(t, compare(ticket, builtin.Named("ticket")))
	expect(t, compare(nil, ticket), "review domain-added: the contract now has the built-in domain ticket")
	dropped := compare(own, nil)
	expect(t, dropped, "weakened domain-removed: the contract no longer has the domain in domain.yaml")
	if at := dropped.Changes[0].Location; at.File != "tools.yaml" || at.Line != 2 || dropped.Changes[0].From == compare(ticket, nil).Changes[0].From {
		t.Errorf("got %+v", dropped.Changes[0])
	}
	swapped := compare(own, ticket)
	swapped.Changes = swapped.Changes[:3]
	expect(t, swapped, "review domain-swapped", "review domain-changed: the effect go is gone", "review domain-changed: the effect")
	if r := compare(ticket, declare(t, "effects: {set_priority: {}}")); r.Passed {
		t.Errorf("a swap hid the loss of a version: %+v", r.Changes)
	}
	gone := &contract.Contract{File: &source.File{Path: "tools.yaml"}}
	expect(t, Contracts(modelled(t, "{name: go}", own), gone, Options{}), "breaking tool-removed")
}

func TestToolsAreJudgedByTheirDomain(t *testing.T) {
	d := declare(t, `phases: {day: true, night: false}
conditions: {busy: true}
effects: {t: {inputs: {a: optional any, k: {default: 1}}}}`)
	const a = "inputSchema: {properties: {a: {}}}, "
	for _, r := range []row{
		{"every phase", "", "availableWhen: [day, night]", ""},
		{"a condition for every phase", "availableWhen: [busy]", "availableWhen: [day, night]", "review availability-widened"},
		{"one phase", "", "availableWhen: [day]", "breaking availability-narrowed"},
		{"routes are no phases", "", "routes: [day, night]", "breaking routes-narrowed"},
		{"the default as a constant", a, a + "bind: {k: {const: 1}}", ""},
		{"another constant", a, a + "bind: {k: {const: 2}}", "breaking binding-changed"},
		{"an input that the effect lacks", a, a + "bind: {z: {const: 2}}", ""},
		{"a new parameter for a default", a, "inputSchema: {properties: {a: {}, k: {}}}", "safe param-added"},
		{"no longer supplied", a, "inputSchema: {properties: {b: {}}}", "breaking param-removed\nsafe param-added"},
		{"fed by a required parameter", "inputSchema: {properties: {a: {}, b: {}}, required: [b]}",
			"inputSchema: {properties: {a: {}, b: {}}, required: [b]}, bind: {a: b}", "breaking binding-changed"},
		{"a constant dropped", a + "bind: {k: {const: 2}}", a, "breaking binding-changed"},
		{"a constant made required", a + "bind: {k: {const: 2}}", "inputSchema: {properties: {a: {}, k: {}}, required: [k]}", "breaking param-required"},
		{"a constant made optional", a + "bind: {k: {const: 2}}", "inputSchema: {properties: {a: {}, k: {}}}", "breaking binding-changed\nsafe param-added"},
	} {
		t.Run(r.name, func(t *testing.T) {
			expect(t, Contracts(modelled(t, "{name: t, "+r.was+"}", d), modelled(t, "{name: t, "+r.is+"}", d), Options{}), r.lines()...)
		})
	}
}
