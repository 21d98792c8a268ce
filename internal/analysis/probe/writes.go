package probe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/lint"
)

var failureHidden = &Check{
	Rule: lint.Rule{
		ID: "failure-hidden", Severity: lint.Error,
		Summary: "A call reports success, though its request failed.",
		Reason:  "The agent tells the person that it is done, and it is not. Wait for the response, check `ok`, and refuse.",
		Bad:     `tool("save_note", {}, async () => { await fetch("/api/broken", {method: "POST"}); return show("Saved.") })`,
		Good:    `tool("save_note", {}, async () => (await fetch("/api/broken", {method: "POST"})).ok ? show("Saved.") : {error: "Not saved."})`,
	},
	NeedsPage: true,
	Step: func(p *prober, t *explore.Tool, step *explore.Step) string {
		if step.Invalid || !step.Succeeded() || !isJudged(step) || saysUnderWay().MatchString(step.Result.String()) || saysNo(step.Result) {
			return ""
		}
		if said := step.Result.Str(); said != "" && !t.Reads() && !saysDone().MatchString(said) {
			return "" // it may own up in other words, or in another language
		}
		requests := step.Trace.Requests
		for i, request := range requests {
			// A write may look before it acts, and a read may have something to fall back on.
			matters := isWrite(request) && !t.Reads() || t.Reads() && request.Failure >= "500" && isEmptyHanded(step)
			wasMadeGood := slices.ContainsFunc(requests[i+1:], func(later target.Exchange) bool { return later.Failure == "" && later.Method == request.Method })
			if request.Failure != "" && matters && !wasMadeGood && !p.isBackground(request) {
				return fmt.Sprintf("it answers %s, though %s %s failed with %s", text.Brief(step.Result), request.Method, contract.RouteOf(request.Path), request.Failure)
			}
		}
		return ""
	},
}

var saysDone = text.Regexp(`(?i)\b(ok|done|success\w*|thanks?|sent|set|paid|put|now|[a-z]{2,}ed)\b`)

var negative = text.Regexp(`(?i)\b(no|not|nothing|none|cannot|unable|unknown|invalid|missing|already|unchanged|failed|sorry|must|please|only)\b|n't|\bfalse\b|^null$|^(\{\}|\[\])$|:0[,}]`)

var aboutTheCall = text.Regexp(`(?i)^(ok|success|status|result|message|note|reason|warning|detail|count)$|ed(_?count)?$`)

// saysNo reports whether a result that is no refusal may still say that nothing was done.
func saysNo(result *value.Value) bool {
	outline := result
	for _, m := range result.Members() {
		// A record's own fields say nothing of the call.
		if m.Value.Kind() >= value.Array || result.Len() > 3 && !aboutTheCall().MatchString(m.Key) {
			outline = outline.Without(m.Key)
		}
	}
	return (outline.Len() > 0 || result.Len() == 0) && negative().MatchString(outline.Text())
}

// leavesNoTrace are the verbs of calls whose effect is outside the page, or which are often asked for what already is.
var leavesNoTrace = strings.Fields("clear reset undo close save empty discard cancel abandon logout print copy share download export play send")

var writeDoesNothing = &Check{
	Rule: lint.Rule{
		ID: "write-does-nothing", Severity: lint.Warning,
		Summary: "A write reports success, and nothing changes: no read, nothing stored or sent, and nothing on the page.",
		Reason:  "The agent tells the person that it is done. Make the change, or refuse the call.",
		Bad:     `let size = 1` + "\n" + `tool("set_size", {to: count}, ({to}) => { size === to; show(size); return "Set." }); show(size)`,
		Good:    `let size = 1` + "\n" + `tool("set_size", {to: count}, ({to}) => show(size = to)); show(size)`,
	},
	Tool: func(p *prober, t *explore.Tool) {
		if t.Reads() || !t.Changes() && !t.Navigates() || p.has(t.Name, callCrashes, readIsStale) {
			return
		}
		done := slices.DeleteFunc(successes(t), func(trial *explore.Trial) bool { return saysNo(trial.Step().Result) })
		_ = neverChanges(p, t, done) || removesNothing(p, t, done) || takesUnknownID(p, t, done)
	},
}

// showsNothing says that a call succeeds with no change that lasts, or "".
func showsNothing(p *prober, s explore.Scenario, message string) string {
	e := p.effectOf(s, aWhile)
	isBlind := p.Page == nil && len(e.reads) == 0 || e.after.Page.Opaque
	if !e.Succeeded() || !isJudged(&e.Step) || saysNo(e.Result) || isBlind || p.sendsWrite(&e.Step) || len(p.Changes(e.before, e.after, nil)) > 0 {
		return ""
	}
	return message
}

func neverChanges(p *prober, t *explore.Tool, done []*explore.Trial) bool {
	isOptional := t.Params().Len() == 0 && (t.Navigates() || slices.ContainsFunc(text.Words(t.Name), func(word string) bool { return slices.Contains(leavesNoTrace, word) }))
	// What shows on the page for a while may be no more than a notice. The proof waits for that to pass.
	changesData := func(trial *explore.Trial) bool {
		return p.sendsWrite(trial.Step()) || len(p.Changes(trial.Before, trial.After, nil, explore.InRead, explore.InStore, explore.InPlace)) > 0
	}
	if len(done) == 0 || isOptional || p.Page == nil && !t.Removes() && !slices.ContainsFunc(done, editsAShownField) || slices.ContainsFunc(done, changesData) {
		return false
	}
	const message = "it reports success, and no call of it changes anything"
	// One value may be what is set already, so each that changed the page is looked at again.
	tried := 0
	for _, trial := range done {
		if len(p.Changes(trial.Before, trial.After, nil)) > 0 {
			if tried++; tried > 4 || showsNothing(p, trial.Scenario, message) == "" {
				return false
			}
		}
	}
	// A tool that was only ever asked for what already is proves nothing.
	isVaried := t.Params().Len() == 0 || t.Removes() || slices.ContainsFunc(done, func(trial *explore.Trial) bool { return !value.Equal(trial.Args, done[0].Args) })
	if !isVaried || t.Removes() && !slices.ContainsFunc(done, namesARecord) {
		return false
	}
	first := done[max(slices.IndexFunc(done, namesARecord), 0)]
	return p.prove(proof{tool: t, scenario: first.Scenario, shows: func(s explore.Scenario) string {
		if t.Removes() && !stillHolds(p.effectOf(s, 0)) {
			return ""
		}
		return showsNothing(p, s, message)
	}})
}

// namesARecord reports whether a trial's call is about something that the site showed before it.
// Of a list of whole records that cannot be told, as the values may each be shown and never together.
func namesARecord(trial *explore.Trial) bool {
	const listOfNames = 2
	return trial.Step().Args.Depth() <= listOfNames && isShown(trial.Step().Args, trial.Before)
}

// editsAShownField reports whether a trial gives a record that the reads show another value for a field that they show.
func editsAShownField(trial *explore.Trial) bool {
	return namesARecord(trial) && slices.ContainsFunc(trial.Args.Members(), func(m value.Member) bool {
		return m.Value.Kind() == value.String && trial.Kind < invent.Unknown && trial.Before.HasField(m.Key) && !trial.Before.Holds(m.Value)
	})
}

func isShown(args *value.Value, picture *explore.Picture) (shown bool) {
	value.WalkScalars(args, func(_ value.Path, given *value.Value) { shown = shown || picture.Holds(given) })
	return shown
}

func stillHolds(e effect) bool { return isShown(e.Args, e.after) }

// removesNothing finds a removal after which the reads list the record as before, whatever the page says.
func removesNothing(p *prober, t *explore.Tool, done []*explore.Trial) bool {
	isIdle := func(before, after *explore.Picture) bool {
		return len(p.Changes(before, after, nil, explore.InRead)) == 0
	}
	named := slices.DeleteFunc(slices.Clone(done), func(trial *explore.Trial) bool { return !namesARecord(trial) })
	isRemoval := slices.ContainsFunc(text.Words(t.Name), func(word string) bool { return word == "remove" || word == "delete" || word == "cancel" })
	if !isRemoval || len(named) == 0 || slices.ContainsFunc(done, func(trial *explore.Trial) bool { return !isIdle(trial.Before, trial.After) }) {
		return false
	}
	return p.prove(proof{tool: t, scenario: named[0].Scenario, shows: func(s explore.Scenario) string {
		e := p.effectOf(s, aWhile)
		// A list of all that there is, such as a catalogue, rightly keeps what leaves a cart. Then something else changes.
		isElsewhere := len(p.Changes(e.before, e.after, nil, explore.InStore, explore.InPlace)) > 0 || p.Page != nil && len(p.Changes(e.before, e.after, nil, explore.InText)) > 3
		if !e.Succeeded() || saysNo(e.Result) || !stillHolds(e) || !isIdle(e.before, e.after) || isElsewhere || saysUnderWay().MatchString(e.Result.String()) ||
			!p.isListedWhereItShouldGo(e) {
			return ""
		}
		return "it reports success, and the reads list the record as before"
	}})
}

// isListedWhereItShouldGo reports whether a record is still shown by a read that is named after the same thing as the call,
// or that shows it only once earlier calls have put it there.
func (p *prober) isListedWhereItShouldGo(e effect) bool {
	r := p.Start(e.run.Route, target.Manner{})
	atFirst := r.Read(r.Survey())
	return slices.ContainsFunc(e.reads, func(read explore.Step) bool {
		isFair := atFirst.Of(read.Tool).HasReads() || !isShown(e.Args, atFirst)
		isOwnList := lastWord(read.Tool) == lastWord(e.Tool)
		return isShown(e.Args, e.after.Of(read.Tool)) && (isOwnList || isFair && !isShown(e.Args, atFirst.Of(read.Tool)))
	})
}

func lastWord(name string) string {
	words := append([]string{""}, text.Words(name)...)
	return strings.TrimSuffix(words[len(words)-1], "s")
}

// takesUnknownID finds a call that reports success for a record that is not there. To remove one twice is no fault.
func takesUnknownID(p *prober, t *explore.Tool, done []*explore.Trial) bool {
	for _, trial := range done {
		if t.Removes() || trial.Kind != invent.Unknown || !trial.Slot.IsID() || trial.Slot.Optional {
			continue
		}
		if len(p.Changes(trial.Before, trial.After, nil, explore.InRead, explore.InStore, explore.InPlace)) == 0 {
			message := "it reports success for a " + trial.Slot.Name() + " that names nothing, and nothing changes"
			return p.prove(proof{tool: t, scenario: trial.Scenario, shows: func(s explore.Scenario) string { return showsNothing(p, s, message) }})
		}
	}
	return false
}

var refusalChangesState = &Check{
	Rule: lint.Rule{
		ID: "refusal-changes-state", Severity: lint.Error,
		Summary: "A call is refused, and has changed something all the same.",
		Reason:  "The agent takes it that nothing happened, and tries again. Check first, and change afterwards.",
		Bad: `let mugs = 0` + "\n" + `tool("count_mugs", {}, () => ({mugs}), {readOnly: true})` + "\n" +
			`tool("add_mug", {}, () => show(++mugs) && mugs > 2 ? {error: "Two at most."} : "Added.")`,
		Good: `let mugs = 0` + "\n" + `tool("count_mugs", {}, () => ({mugs}), {readOnly: true})` + "\n" +
			`tool("add_mug", {}, () => mugs < 2 ? show(++mugs) : {error: "Two at most."})`,
	},
	Tool: func(p *prober, t *explore.Tool) {
		changed := func(step *explore.Step, before, after *explore.Picture) []explore.Change {
			// A crash or a hang is told as that, and a form that cannot answer was not refused.
			if step.Succeeded() || step.Code() == runs.Timeout || isUnsure(step) || engineError().MatchString(step.Error.Message) || cannotAnswer().MatchString(step.Error.Message) {
				return nil
			}
			return slices.DeleteFunc(p.Changes(before, after, nil, explore.InRead, explore.InStore), func(c explore.Change) bool {
				return isOfTheView(c) || c.Part == explore.InStore && isCounter(c)
			})
		}
		shows := func(s explore.Scenario) string {
			e := p.effectOf(s, aWhile)
			if changes := changed(&e.Step, e.before, e.after); len(changes) > 0 && isJudged(&e.Step) {
				return "it is refused with " + text.Clip(e.Error.Error(), 100) + ", and yet " + tell(changes[0])
			}
			return ""
		}
		tried := 0
		for _, trial := range trials(t) {
			if !t.Reads() && tried < 4 && len(changed(trial.Step(), trial.Before, trial.After)) > 0 {
				if tried++; p.prove(proof{tool: t, scenario: trial.Scenario, shows: shows}) {
					return
				}
			}
		}
	},
}

// isUnsure reports whether a call was taken as declined on less than its own words, such as a flag in its result.
func isUnsure(step *explore.Step) bool {
	return step.Code() == explore.Declined && step.Result.Kind() != value.String
}

// isCounter reports whether a stored value only counts on, as the next id does, or is saved for the first time.
func isCounter(c explore.Change) bool {
	before, _ := strconv.Atoi(strings.Trim(c.Old, `"`))
	after, err := strconv.Atoi(strings.Trim(c.New, `"`))
	return err == nil && after == before+1 || c.Old == "" && !strings.Contains(c.Path, "[")
}
