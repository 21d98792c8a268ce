package probe

import (
	"slices"
	"strings"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/lint"
)

// engineError fits what a runtime says of a mistake in a program, as against what a program says of its input.
var engineError = text.Regexp(`Cannot (read|set) propert|Cannot destructure|is not (a function|iterable|a constructor|defined\b)|` +
	`before initialization|Assignment to constant|Cannot convert \w+.* to (object|a BigInt|primitive)|Cannot use 'in' operator|Maximum call stack|` +
	`Invalid (time value|array length|count value|string length|regular expression)|Reduce of empty array|Converting circular structure|` +
	`serialize a BigInt|Failed to execute '|is not valid JSON|Unexpected (token|end of JSON)|Cannot assign to read only|is not extensible|` +
	`digits argument must|URI malformed|undefined is not|Traceback \(most recent|'NoneType' object|nil pointer dereference|^the server died|` +
	`could not be serialized|(?i:failed to (serialize|stringify))`)

// unpermitted marks what the browser refuses only because no person is there to allow it, such as the clipboard.
const unpermitted = "NotAllowedError"

const callCrashesID = "call-crashes"

var callCrashes = &Check{
	Rule: lint.Rule{
		ID: callCrashesID, Severity: lint.Error,
		Summary: "A call that the schema allows runs into a mistake in the handler.",
		Reason:  "The agent learns nothing that it can act on. Handle the case, or refuse it with a message that says what to send.",
		Bad:     `tool("greet", {name: text}, ({name}) => "Hello, " + name.trim(), {optional: ["name"], readOnly: true})`,
		Good:    `tool("greet", {name: text}, ({name = "you"}) => { if (!name) throw new TypeError("Give a name."); return "Hello, " + name }, {optional: ["name"], readOnly: true})`,
	},
	Step: func(_ *prober, _ *explore.Tool, step *explore.Step) string {
		if step.Invalid || step.Error == nil || !isJudged(step) || !engineError().MatchString(step.Error.Message) {
			return ""
		}
		said, _, _ := strings.Cut(step.Error.Message, "\n")
		if strings.Contains(said, unpermitted) {
			return ""
		}
		return "the call fails with " + text.Clip(strings.TrimPrefix(said, "the page threw meanwhile: "), 200)
	},
}

var callHangs = &Check{
	Rule: lint.Rule{
		ID: "call-hangs", Severity: lint.Error,
		Summary: "A call never answers, and nothing asks the person for anything.",
		Reason:  "The agent waits until its client gives up. Settle the promise on every path.",
		Bad:     `tool("get_tide", {}, () => new Promise(() => {}), {readOnly: true})`,
		Good:    `tool("get_tide", {}, () => new Promise((done) => setTimeout(done, 8000, "High at noon.")), {readOnly: true})`,
	},
	Tool: func(p *prober, t *explore.Tool) {
		for _, s := range t.Hangs {
			shows := func(s explore.Scenario) string {
				r := p.Play(s.Lead(1))
				buttons := r.Inspect().Buttons
				// A new button is the page asking the person to confirm.
				if step := r.Take(*s.Last()); step.Code() != runs.Timeout || !isJudged(&step) || r.Inspect().Buttons > buttons {
					return ""
				}
				return "the call does not answer"
			}
			if !s.Last().Invalid && p.prove(proof{tool: t, scenario: s, shows: shows}) {
				return
			}
		}
	},
}

var cannotAnswer = text.Regexp(`(?i)respondWith|submit button`)

var formUnanswered = &Check{
	Rule: lint.Rule{
		ID: "form-unanswered", Severity: lint.Error,
		Summary: "A form takes an agent's values and cannot tell it the outcome.",
		Reason:  "The agent is told of a failure, whatever happened. After preventDefault, call event.respondWith; and give the form a submit button.",
		Bad:     `form("join", (event) => show("Joined")) // as for tool("join")`,
		Good:    `form("join", (event) => event.respondWith(Promise.resolve(show("Joined as " + event.target.who.value)))) // as for tool("join")`,
	},
	NeedsPage: true,
	Step: func(_ *prober, t *explore.Tool, step *explore.Step) string {
		if !t.IsForm() || step.Error == nil || !cannotAnswer().MatchString(step.Error.Message) {
			return ""
		}
		return "the browser says: " + text.Clip(step.Error.Message, 200)
	},
}

var toolNotReady = &Check{
	Rule: lint.Rule{
		ID: "tool-not-ready", Severity: lint.Warning,
		Summary: "A tool fails when it is called as soon as it is registered.",
		Reason:  "Agents call a tool when they see it. Register it once the app is ready, or have it wait.",
		Bad:     `let tide; setTimeout(() => tide = "noon", 900)` + "\n" + `tool("get_tide", {}, () => tide ?? {error: "Not loaded."}, {readOnly: true})`,
		Good:    `const tide = new Promise((done) => setTimeout(done, 900, "noon"))` + "\n" + `tool("get_tide", {}, () => tide, {readOnly: true})`,
	},
	NeedsPage: true,
	Site: func(p *prober) {
		holdsNothing := map[string]bool{}
		for _, t := range p.Tools {
			if len(t.Benches) == 0 || len(t.Benches[0].Way.Steps) > 0 || holdsNothing[t.Benches[0].Way.Route] {
				continue
			}
			s := t.Benches[0].Way.With(t.Benches[0].Base)
			if early, held := callEarly(p, s); held == 0 {
				holdsNothing[s.Route] = true
			} else if isEmptyHanded(&early) {
				p.prove(proof{tool: t, scenario: s, shows: func(s explore.Scenario) string { return showsNotReady(p, s) }})
			}
		}
	},
}

func callEarly(p *prober, s explore.Scenario) (step explore.Step, held int) {
	r := p.Start(s.Route, target.Manner{Hasty: true})
	held = r.Held()
	r.Behave(target.Manner{})
	return r.Take(*s.Last()), held
}

// isEmptyHanded reports whether a call failed, or gave only empty lists.
func isEmptyHanded(step *explore.Step) bool {
	lists := listsIn(step.Result)
	return isJudged(step) && (!step.Succeeded() || lists != nil && slices.Max(lists) == 0)
}

func showsNotReady(p *prober, s explore.Scenario) string {
	early, _ := callEarly(p, s)
	late := p.Play(s).Last()
	if !isEmptyHanded(&early) || isEmptyHanded(late) || !late.Succeeded() {
		return ""
	}
	return "called as soon as it is registered, it answers " + text.Brief(early.Answer().At("error", "message").Or(early.Result)) + "; a moment later it works"
}

// listsIn returns the length of each list at the top of a result.
func listsIn(result *value.Value) (lengths []int) {
	if result.Kind() == value.Array {
		return []int{result.Len()}
	}
	for _, m := range result.Members() {
		lengths = append(lengths, listsIn(m.Value)...)
	}
	return lengths
}
