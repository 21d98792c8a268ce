package probe

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/lint"
)

var resultLost = &Check{
	Rule: lint.Rule{
		ID: "result-lost", Severity: lint.Warning,
		Summary: "A result, or a part of it, does not survive as JSON.",
		Reason:  "The agent gets {}, null or the word undefined in its place. Return plain objects, lists, text and finite numbers.",
		Bad:     `tool("list_piers", {}, () => new Map([["north", 3]]), {readOnly: true})`,
		Good:    `tool("list_piers", {}, () => ({north: 3, since: new Date(0), note: undefined}), {readOnly: true})`,
	},
	NeedsPage: true,
	Step: func(_ *prober, _ *explore.Tool, step *explore.Step) string {
		if step.Invalid || !isJudged(step) {
			return ""
		}
		return step.Trace.Lost
	},
}

var resultBreaksSchema = &Check{
	Rule: lint.Rule{
		ID: "result-breaks-schema", Severity: lint.Error,
		Summary: "A result does not fit the tool's own `outputSchema`.",
		Reason:  "Clients that check it throw the result away, and others misread it. Mend the result or the schema.",
		Bad:     `tool("get_year", {}, () => ({year: "1998"}), {readOnly: true, outputSchema: {properties: {year: {type: "integer"}}}})`,
		Good:    `tool("get_year", {}, () => ({year: 1998}), {readOnly: true, outputSchema: {properties: {year: {type: "integer"}}}})`,
	},
	Step: func(_ *prober, _ *explore.Tool, step *explore.Step) string {
		if step.Invalid || step.Code() != runs.InvalidOutput || step.Trace.Lost != "" {
			return ""
		}
		return step.Error.Message
	},
}

var resultHuge = &Check{
	Rule: lint.Rule{
		ID: "result-huge", Severity: lint.Warning, Max: 20_000,
		Summary: "One result is so long that it crowds out the conversation.",
		Reason:  "Clients cut it off, or it fills the model's context. Return less, and take a parameter for the rest.",
		Bad:     `tool("get_log", {}, () => "Wind from the west. ".repeat(2000), {readOnly: true})`,
		Good:    `tool("get_log", {}, () => "Wind from the west. ".repeat(200), {readOnly: true})`,
	},
	Step: func(p *prober, _ *explore.Tool, step *explore.Step) string {
		limit, size := p.settings.Limit(&p.check.Rule), len(step.Result.Text())
		isMedia := step.Result.At("content", "0", "data") != nil // a model is not shown an image as text
		if step.Invalid || step.Result == nil || isMedia || size <= limit+len(step.Args.String()) || asksForMuch(step.Args) {
			return ""
		}
		return fmt.Sprintf("the result has over %s characters", text.Number(max(size/10_000*10_000, limit)))
	},
}

// asksForMuch reports whether a call has asked for a long result itself.
func asksForMuch(args *value.Value) bool {
	return slices.ContainsFunc(args.Members(), func(m value.Member) bool { return m.Value.Float() >= 1000 })
}

var (
	garbage = text.Regexp(`\bNaN\b|\[object \w+\]|\bundefined\b|\bInvalid Date\b`)
	// Prose may speak of such things.
	aboutCode = text.Regexp("(?i)undefined (behaviou?r|variable|reference|value)|javascript|typeof|[`'\"](NaN|undefined)[`'\"] (is|means)|\\bNaN means|" +
		`(zero|result|limit|function|term|slope) (is|are|remains) undefined`)
)

// garbled returns the first text that has a value which a program failed to fill in, cut to the part that shows it.
func garbled(texts []string, passedIn string) string {
	for _, said := range texts {
		at := garbage().FindStringIndex(said)
		if at != nil && !strings.Contains(passedIn, said[at[0]:at[1]]) && !aboutCode().MatchString(said) && !engineError().MatchString(said) {
			return strconv.Quote(strings.ToValidUTF8(said[max(at[0]-40, 0):min(at[1]+40, len(said))], ""))
		}
	}
	return ""
}

func textsOf(v *value.Value) (texts []string) {
	value.WalkScalars(v, func(_ value.Path, scalar *value.Value) { texts = append(texts, scalar.Str()) })
	return texts
}

var textGarbled = &Check{
	Rule: lint.Rule{
		ID: "text-garbled", Severity: lint.Warning,
		Summary: "A result, or the page after a call, holds `undefined`, `NaN` or `[object Object]`.",
		Reason:  "The agent passes it on as a fact. Find the value that is missing or of the wrong type.",
		Bad:     `tool("get_fee", {}, () => ({}).fee * 2 + " euros", {readOnly: true})`,
		Good:    `tool("get_fee", {}, () => "4 euros", {readOnly: true})`,
	},
	Step: func(p *prober, t *explore.Tool, step *explore.Step) string {
		if step.Invalid || step.Trace.Lost != "" || !isJudged(step) || step.Result.Str() == "undefined" || p.afterInvalid {
			return ""
		}
		if said := garbled(append(textsOf(step.Answer()), textsOf(step.Content)...), step.Args.String()+t.Description); said != "" {
			return "the answer holds " + said
		}
		return ""
	},
	Tool: func(p *prober, t *explore.Tool) {
		onPage := func(before, after *explore.Picture, step *explore.Step) string {
			if before != nil && garbled(before.Page.Text, "") != "" {
				return ""
			}
			return garbled(after.Page.Text, step.Args.String())
		}
		shows := func(s explore.Scenario) string {
			r := p.Play(s.Lead(1))
			before := r.Look(nil)
			step := r.Take(*s.Last())
			if said := onPage(before, r.Look(nil), &step); said != "" && !t.Moves {
				return "the page then shows " + said
			} else if said != "" {
				return "the page that it leads to shows " + said
			}
			return ""
		}
		for _, trial := range successes(t) {
			if trial.After != nil && onPage(trial.Before, trial.After, trial.Step()) != "" && p.prove(proof{tool: t, scenario: trial.Scenario, shows: shows}) {
				return
			}
		}
	},
}

// noteSecrets reads the session's secrets where a result has something that could be one.
func (p *prober) noteSecrets(r *explore.Run, step *explore.Step) {
	p.secrets, p.afterInvalid = nil, r.IsSpoilt
	if p.Page != nil && target.LongToken().MatchString(step.Answer().String()) {
		p.secrets = r.Secrets()
	}
}

var secretInResult = &Check{
	Rule: lint.Rule{
		ID: "secret-in-result", Severity: lint.Error,
		Summary: "A result holds the session's cookie or token.",
		Reason:  "It goes to the model and into its logs, and whoever reads it there can act as the visitor. Leave it out.",
		Bad:     `localStorage.token = "t0ps3cret-4bcd3f"` + "\n" + `tool("get_account", {}, () => ({name: "Ada", ref: localStorage.token}), {readOnly: true})`,
		Good:    `localStorage.userId = "u53r-4bcd3f-0001"` + "\n" + `tool("get_account", {}, () => ({name: "Ada", ref: localStorage.userId}), {readOnly: true})`,
	},
	NeedsPage: true,
	Step: func(p *prober, _ *explore.Tool, step *explore.Step) string {
		answer := step.Answer().String() + step.Content.String()
		for _, name := range slices.Sorted(maps.Keys(p.secrets)) {
			if strings.Contains(answer, p.secrets[name]) && !strings.Contains(step.Args.String(), p.secrets[name]) {
				return "the answer holds " + name
			}
		}
		return ""
	},
}

var argumentIsMarkup = &Check{
	Rule: lint.Rule{
		ID: "argument-is-markup", Severity: lint.Error,
		Summary: "Text in an argument becomes an element of the page.",
		Reason:  "Whatever an agent has read elsewhere can then run script here. Use textContent, or escape it.",
		Bad:     `tool("add_note", {note: text}, ({note}) => { document.body.innerHTML = note; return "Added." })`,
		Good:    `tool("add_note", {note: text}, ({note}) => show(note))`,
	},
	NeedsPage: true,
	Tool: func(p *prober, t *explore.Tool) {
		for _, trial := range trials(t) {
			if trial.Kind != invent.Markup || strings.Contains(strings.ToLower(trial.Slot.Name()+trial.Slot.Description()), "html") {
				continue
			}
			shows := func(s explore.Scenario) string {
				if !slices.Contains(p.Play(s).Inspect().Markup, invent.MarkupOf(t.Name)) {
					return ""
				}
				return "the text of " + trial.Slot.Name() + " becomes an element of the page"
			}
			if slices.Contains(trial.After.Page.Markup, invent.MarkupOf(t.Name)) {
				if p.prove(proof{tool: t, scenario: trial.Scenario, shows: shows}) {
					return
				}
			} else if s, found := markupElsewhere(p, t, trial); found && p.prove(proof{tool: t, scenario: s, keep: 2, shows: shows}) {
				return
			}
		}
	},
}

// markupElsewhere looks for a text that a write took: after other tools, and on the neighbouring pages if its own does not show it.
func markupElsewhere(p *prober, t *explore.Tool, trial *explore.Trial) (explore.Scenario, bool) {
	isShownHere := slices.ContainsFunc(trial.After.Page.Text, func(line string) bool { return strings.Contains(line, trial.Value.Str()) })
	if t.Reads() || !trial.Step().Succeeded() {
		return explore.Scenario{}, false
	}
	r := p.Play(trial.Scenario)
	for _, call := range p.OthersAfter(trial.Scenario) {
		if r.Peek(call); slices.Contains(r.Inspect().Markup, invent.MarkupOf(t.Name)) {
			return trial.With(call), true
		}
	}
	if isShownHere {
		return explore.Scenario{}, false
	}
	for _, move := range p.MovesAfter(trial.Scenario) {
		if r := p.Play(trial.With(move)); slices.Contains(r.Inspect().Markup, invent.MarkupOf(t.Name)) {
			return r.Scenario, true
		}
	}
	return explore.Scenario{}, false
}
