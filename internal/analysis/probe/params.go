package probe

import (
	"net/url"
	"slices"
	"strings"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/target"
	"toolpact/lint"
)

// bookkeeping names parameters that rightly leave no trace which a page can show.
const bookkeeping = "reason token key idempotency request confirm confirmed password secret version revision cvv cvc card source context intent force locale"

var paramIgnored = &Check{
	Rule: lint.Rule{
		ID: "param-ignored", Severity: lint.Warning,
		Summary: "A parameter is never read, is read under another name, or never has an effect.",
		Reason:  "The agent believes that it has set or filtered something. Use the parameter, or take it out of the schema.",
		Bad:     `tool("list_piers", {limit: count}, ({max = 9}) => ["north", "south", "east"].slice(0, max), {readOnly: true})`,
		Good:    `tool("list_piers", {limit: count, closed: flag}, ({limit, closed}) => ["north", "south", "east"].slice(0, limit), {readOnly: true})`,
	},
	Tool: func(p *prober, t *explore.Tool) {
		if len(t.Benches) == 0 || p.has(t.Name, writeDoesNothing, callHangs, resultLost) {
			return
		}
		for _, slot := range invent.Slots(t.Tool) {
			suspect := paramSuspect{prober: p, tool: t, slot: slot}
			if s, why := suspect.find(); why != "" {
				p.prove(proof{tool: t, subject: slot.Name(), scenario: s, keep: 2, shows: func(s explore.Scenario) string {
					if !suspect.isAlike(s) {
						return ""
					}
					return why
				}})
			}
		}
	},
}

// paramSuspect looks into one parameter.
type paramSuspect struct {
	*prober
	tool *explore.Tool
	slot *invent.Slot
}

func (s paramSuspect) given(trial *explore.Trial) *value.Value { return trial.Args.At(s.slot.Path...) }

// varied returns a bench's valid trials that differ from its base call in this parameter alone, the base first.
func (s paramSuspect) varied(b *explore.Bench) (all []*explore.Trial) {
	for _, trial := range b.Trials {
		isOwn := trial.Kind == invent.Base || trial.Slot != nil && trial.Slot.Name() == s.slot.Name()
		if isOwn && trial.IsValid() && isJudged(trial.Step()) && (trial.Fresh || trial.Step().Succeeded()) {
			all = append(all, trial)
		}
	}
	return all
}

// find returns two calls that end alike, if no value of the parameter has shown an effect and some should have.
func (s paramSuspect) find() (explore.Scenario, string) {
	if s.slot.Is(bookkeeping) && !s.slot.IsID() || len(s.slot.Choices()) == 1 {
		return explore.Scenario{}, ""
	}
	for _, b := range s.tool.Benches {
		if slices.ContainsFunc(s.varied(b), func(trial *explore.Trial) bool { return s.showsEffect(trial, s.varied(b)[0]) }) {
			return explore.Scenario{}, ""
		}
	}
	for _, b := range slices.Backward(s.tool.Benches) {
		varied := s.varied(b)
		if len(varied) < 2 {
			continue
		}
		why, witness := s.whyItShould(varied)
		if why == "" || !s.tool.Reads() && !s.allAlike(b, varied) {
			continue
		}
		return b.Lead.With(explore.Call(s.tool.Name, varied[0].Args), explore.Call(s.tool.Name, witness.Args)), why + s.misnaming()
	}
	return explore.Scenario{}, ""
}

// showsEffect reports whether a value made a difference, or can be seen to have been taken.
func (s paramSuspect) showsEffect(trial, base *explore.Trial) bool {
	step, given := trial.Step(), s.given(trial)
	if !step.Succeeded() {
		return true
	}
	if given != nil && slices.ContainsFunc(step.Trace.Requests, func(request target.Exchange) bool {
		sent, _ := url.QueryUnescape(request.Sent)
		return !s.isBackground(request) && (strings.Contains(request.Sent, s.slot.Path[len(s.slot.Path)-1]) ||
			slices.Contains(strings.Split(request.Path, "/"), given.Text()) ||
			len(given.Text()) > 2 && strings.Contains(request.Sent+sent+request.Path, given.Text()))
	}) {
		return true // the server's part cannot be seen
	}
	if s.tool.Reads() {
		leadsElsewhere := s.tool.Moves && len(s.Changes(base.After, trial.After, nil, explore.InText)) > 0
		return leadsElsewhere || len(s.Changes(s.answerOf(base), s.answerOf(trial), nil)) > 0
	}
	return given != nil && given.Kind() == value.String && slices.ContainsFunc(s.Changes(trial.Before, trial.After, nil), func(c explore.Change) bool {
		return strings.Contains(c.New+c.Path, given.Str()) && !strings.Contains(c.Args, given.Str()) && !value.Equal(given, s.given(base))
	})
}

// answerOf pictures a read's answer, less any field that only repeats the parameter.
func (s paramSuspect) answerOf(trial *explore.Trial) *explore.Picture {
	return s.picture(*trial.Step())
}

func (s paramSuspect) picture(step explore.Step) *explore.Picture {
	name := s.slot.Path[len(s.slot.Path)-1]
	if echo := step.Result.Get(name); listsIn(step.Result) != nil && echo.Kind() < value.Array && step.Result.Kind() == value.Object {
		step.Result = step.Result.Without(name)
	}
	step.Args = value.EmptyObject
	picture := explore.NewPicture()
	picture.AddAnswer(step)
	return picture
}

// watched returns the traces of the calls that gave the parameter and were watched.
func (s paramSuspect) watched() (traces []target.Trace) {
	for _, trial := range successes(s.tool) {
		if s.Page != nil && !s.tool.IsForm() && s.given(trial) != nil && (trial.Kind == invent.Base || trial.Kind == invent.Fullest) {
			traces = append(traces, trial.Step().Trace)
		}
	}
	return traces
}

func (s paramSuspect) isUnread() bool {
	return s.watched() != nil && !slices.ContainsFunc(s.watched(), func(trace target.Trace) bool { return slices.Contains(trace.Read, s.slot.Path[0]) })
}

// stray returns a name that the handler looks for and the schema lacks, or "".
func (s paramSuspect) stray() string {
	for _, trace := range s.watched() {
		for _, name := range trace.Strays {
			isProtocol := slices.Contains([]string{"then", "toJSON", "length", "nodeType", "type", "arguments", "params", "input", "signal"}, name) || strings.ContainsAny(name[:min(len(name), 1)], "$_@~")
			if !isProtocol && s.tool.Params().Get(name) == nil {
				return name
			}
		}
	}
	return ""
}

func (s paramSuspect) misnaming() string {
	if stray := s.stray(); stray != "" {
		return "; the handler reads " + stray + ", which the schema does not have"
	} else if s.isUnread() {
		return "; the handler never reads it"
	}
	return ""
}

// whyItShould says why the data at hand should have shown an effect, with the trial that is most telling. It is "" if it need not have.
func (s paramSuspect) whyItShould(varied []*explore.Trial) (why string, witness *explore.Trial) {
	last := varied[0]
	for _, trial := range varied {
		if !value.Equal(trial.Args, varied[0].Args) {
			last = trial
		}
	}
	plain := "no value of " + s.slot.Name() + " changes anything"
	result := varied[0].Step().Result
	rows, isList := rowsIn(result), listsIn(result) != nil
	switch {
	case s.tool.Reads() && (isList && rows == 0 || saysNo(result) && !isList && len(result.Text()) < 80):
		return "", nil // there was nothing for it to act on
	case s.isUnread() || s.stray() != "" && s.slot.Type() != "boolean":
		return plain, last
	case !s.tool.Reads():
		if s.slot.Type() == "boolean" || s.slot.IsDate() && s.slot.Optional || s.Page == nil && !s.isShownByReads(last) {
			return "", nil
		}
		return plain, last
	}
	for _, trial := range varied {
		if isTelling := s.isTelling(trial, varied, rows); isTelling && trial.Kind == invent.Base {
			return plain, last
		} else if isTelling {
			return plain, trial
		}
	}
	return "", nil
}

// isShownByReads reports whether a read has a field with the parameter's name, which a write should then change.
func (s paramSuspect) isShownByReads(trial *explore.Trial) bool {
	return trial.After != nil && trial.After.HasField(s.slot.Path[len(s.slot.Path)-1])
}

// isTelling reports whether a read's value asks for something else than it got.
func (s paramSuspect) isTelling(trial *explore.Trial, varied []*explore.Trial, rows int) bool {
	given := s.given(trial)
	switch {
	case given == nil || s.slot.IsDate() || s.slot.Type() == "boolean":
		return false
	case s.slot.IsNumber() && s.slot.Is("limit count size top first") || s.slot.IsNumber() && s.slot.Is("max") && s.slot.Is("result item"):
		return given.Int() >= 1 && given.Int() < rows
	case s.slot.IsNumber() && s.slot.Is("page offset skip"):
		return false
	case s.slot.IsNumber() && s.slot.Is("max most below under"):
		return slices.ContainsFunc(s.fieldsLikeIt(trial), func(field *value.Value) bool { return field.Float() > given.Float() })
	case s.slot.IsNumber() && s.slot.Is("min least above over"):
		return slices.ContainsFunc(s.fieldsLikeIt(trial), func(field *value.Value) bool { return field.Float() < given.Float() })
	case s.slot.IsNumber():
		return !s.slot.Optional && rows == 0 && trial.Kind == invent.Bound
	case s.slot.Choices() != nil:
		isOther := func(field *value.Value) bool {
			return value.Contains(s.slot.Choices(), field) && !value.Equal(field, given)
		}
		isEach := len(varied) >= min(len(s.slot.Choices()), 3) && trial != varied[0] && !s.slot.Is("min max least")
		return isEach && (slices.ContainsFunc(s.fieldsLikeIt(trial), isOther) || rows >= 3 || rows == 0)
	}
	return trial.Kind == invent.Unknown && (s.slot.IsQuery() || s.slot.IsID() && !s.slot.Is("cursor token") || len(s.fieldsLikeIt(trial)) > 0)
}

// fieldsLikeIt returns the values in a result's lists whose names share a word with the parameter's.
func (s paramSuspect) fieldsLikeIt(trial *explore.Trial) (fields []*value.Value) {
	value.WalkScalars(trial.Step().Result, func(path value.Path, field *value.Value) {
		if len(path) > 1 && s.slot.Is(strings.Join(text.Words(path[len(path)-1]), " ")) {
			fields = append(fields, field)
		}
	})
	return fields
}

// rowsIn returns the length of a result's longest list, or for prose its lines less a heading.
func rowsIn(result *value.Value) int {
	if lists := listsIn(result); lists != nil {
		return slices.Max(lists)
	}
	return strings.Count(strings.TrimSpace(result.Str()), "\n")
}

// allAlike reports whether a write ends the same from a fresh start with each of a few values.
func (s paramSuspect) allAlike(b *explore.Bench, varied []*explore.Trial) bool {
	base := explore.Call(s.tool.Name, varied[0].Args)
	others := slices.DeleteFunc(slices.Clone(varied[1:]), func(trial *explore.Trial) bool { return value.Equal(trial.Args, base.Args) })
	if len(others) > 3 {
		others = append(others[:1], others[len(others)-2:]...)
	}
	return len(others) > 0 && !slices.ContainsFunc(others, func(trial *explore.Trial) bool {
		return !s.isAlike(b.Lead.With(base, explore.Call(s.tool.Name, trial.Args)))
	})
}

// isAlike reports whether a scenario ends the same with either of its last two calls.
func (s paramSuspect) isAlike(both explore.Scenario) bool {
	first, second := both.Lead(1), both.Lead(2).With(*both.Last())
	a, b := s.effectOf(first, 0), s.effectOf(second, 0)
	if !a.Succeeded() || !b.Succeeded() || value.Equal(a.Args, b.Args) || s.tool.Reads() && listsIn(a.Result) != nil && rowsIn(a.Result) < rowsIn(both.Last().Result) {
		return false
	}
	differences := func(a, b effect, control []explore.Change) []explore.Change {
		if s.tool.Reads() {
			return slices.Concat(s.Changes(s.picture(a.Step), s.picture(b.Step), control), s.Changes(a.after, b.after, control, explore.InText))
		}
		if s.slot.IsNumber() && a.after.HasField(s.slot.Path[len(s.slot.Path)-1]) && !s.sendsWrite(&a.Step) {
			return s.Changes(a.after, b.after, control) // the answer may repeat a number that the reads show was not kept
		}
		return slices.Concat(s.Changes(s.picture(a.Step), s.picture(b.Step), control), s.Changes(a.after, b.after, control))
	}
	// A server shows only what its reads do. If the call has changed none, as when the record was there already, nothing follows.
	if s.Page == nil && !s.tool.Reads() && (s.KeepsState || len(s.Changes(a.before, a.after, nil)) == 0) {
		return false
	}
	if s.tool.Reads() && isEmptyHanded(&a.Step) || a.after.Page.Opaque && !s.tool.Reads() && !s.isUnread() {
		return false
	}
	if len(differences(a, b, nil)) == 0 {
		return true
	}
	// What differs between two runs of one call, such as a new id, is no effect.
	control := differences(a, s.effectOf(first, 0), nil)
	return len(control) > 0 && len(control) <= 6 && !s.KeepsState && len(differences(a, b, control)) == 0
}

var saysConditional = text.Regexp(`(?i)\b(required|needed|necessary|must)\b|at least one|either|unless`)

var optionalDemanded = &Check{
	Rule: lint.Rule{
		ID: "optional-demanded", Severity: lint.Warning,
		Summary: "A parameter that the schema calls optional is always demanded.",
		Reason:  "An agent leaves it out, and is refused. List it under `required`, or give it a default.",
		Bad:     `tool("get_tide", {pier: text}, ({pier}) => pier ? "Noon at " + pier : {error: "pier is required."}, {optional: ["pier"], readOnly: true})`,
		Good:    `tool("get_tide", {pier: text}, ({pier = "north"}) => "Noon at " + pier, {optional: ["pier"], readOnly: true})`,
	},
	Tool: func(p *prober, t *explore.Tool) {
		for _, trial := range trials(t) {
			slot := trial.Slot
			if trial.Kind != invent.Without || !trial.Fresh || trial.Step().Succeeded() || saysConditional().MatchString(slot.Description()+" "+t.Description) {
				continue
			}
			worksWithout := slices.ContainsFunc(successes(t), func(other *explore.Trial) bool { return other.Args.At(slot.Holder...) == nil })
			if worksWithout || p.has(t.Name, callCrashes) || worksOtherwise(p, t, trial) {
				continue
			}
			p.prove(proof{tool: t, subject: slot.Holder.String(), scenario: trial.Scenario, shows: func(s explore.Scenario) string {
				with := *s.Last()
				with.Args = with.Args.Set(slot.Holder, t.Benches[0].Base.Args.At(slot.Holder...))
				without := p.Play(s).Last()
				if without.Succeeded() || !isJudged(without) || !asksFor(slot, without) || offersAnotherWay(t, slot, without.Error.Message) ||
					!p.Play(s.Lead(1).With(with)).Last().Succeeded() {
					return ""
				}
				return "without " + slot.Holder.String() + " the call is refused: " + text.Clip(without.Error.Message, 150)
			}})
		}
	},
}

var (
	saysAlternative = text.Regexp(`(?i)at least one|either|nothing to|\bwhen\b|\bif\b`)
	saysChoice      = text.Regexp(`(?i)one of|\bor\b`)
)

var saysMissing = text.Regexp(`(?i)\b(required?|missing|must|needs?|needed|provide|specify|give|expected|undefined)\b`)

// asksFor reports whether a refusal is about the parameter. One about a record may only be got round by it, as by "force".
func asksFor(slot *invent.Slot, refused *explore.Step) bool {
	return slot.IsNamedIn(refused.Error, refused.Args) || saysMissing().MatchString(refused.Error.Message)
}

// offersAnotherWay reports whether a refusal says that the parameter is needed only at times, or that another would do.
func offersAnotherWay(t *explore.Tool, slot *invent.Slot, refusal string) bool {
	namesAnother := slices.ContainsFunc(t.Params().Keys(), func(name string) bool {
		return name != slot.Path[0] && strings.Contains(text.Fold(refusal), text.Fold(name))
	})
	return saysAlternative().MatchString(refusal) || saysChoice().MatchString(refusal) && namesAnother
}

// worksOtherwise reports whether a call can do without the parameter given other choices, or other optional ones.
func worksOtherwise(p *prober, t *explore.Tool, refused *explore.Trial) bool {
	r := p.Play(refused.Lead(1))
	for _, other := range t.Benches[0].Trials {
		if args := other.Args.Set(refused.Slot.Holder, nil); other.IsValid() && invent.Fits(t.Tool, args) {
			if step := r.Peek(explore.Call(t.Name, args)); step.Succeeded() {
				return true
			}
		}
	}
	return false
}
