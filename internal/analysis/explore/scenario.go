package explore

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Step is a step that was taken, and how things stood afterwards.
type Step struct {
	runs.Step
	// Submitted marks a form that waited for a person, and that toolpact then submitted.
	Submitted bool
	// Invalid marks arguments that the schema refuses.
	Invalid bool
	Route   string
	Offered []*contract.Tool
	Trace   target.Trace
}

// Succeeded reports whether the step was taken and not refused. A result that breaks its schema is still one.
func (s *Step) Succeeded() bool { return s.Error == nil || s.Code() == runs.InvalidOutput }

// Answer is what an agent is told.
func (s *Step) Answer() *value.Value { return new(s.Plain()).Answer() }

// Call returns a step that is yet to be taken.
func Call(tool string, args *value.Value) Step { return Step{Step: runs.Step{Tool: tool, Args: args}} }

// Scenario is steps from a fresh start. Each holds the outcome that it had, by which ids that differ from run to run are followed.
type Scenario struct {
	Route string
	Steps []Step
}

// With returns the scenario with further steps.
func (s Scenario) With(steps ...Step) Scenario {
	return Scenario{s.Route, slices.Concat(s.Steps, steps)}
}

// Without returns the scenario less the steps from one index up to another.
func (s Scenario) Without(from, to int) Scenario {
	return Scenario{s.Route, slices.Concat(s.Steps[:from], s.Steps[to:])}
}

// Last returns the last step.
func (s Scenario) Last() *Step { return &s.Steps[len(s.Steps)-1] }

// Lead returns the scenario less its last steps.
func (s Scenario) Lead(last int) Scenario { return s.Without(len(s.Steps)-last, len(s.Steps)) }

// mostTries bounds the scenarios that are played to shrink one.
const mostTries = 24

// Shrink returns the fewest steps of a scenario for which a test still holds. It keeps the last ones.
func (x *Explorer) Shrink(s Scenario, keep int, holds func(Scenario) bool) Scenario {
	tries := 0
	try := func(shorter Scenario) bool {
		if len(shorter.Steps) == len(s.Steps) || tries >= mostTries || x.Err() != nil {
			return false
		}
		tries++
		if !holds(shorter) {
			return false
		}
		s = shorter
		return true
	}
	lead := func() int { return len(s.Steps) - keep }
	if try(s.Without(0, lead())) {
		return s
	}
	// Reads and refusals rarely matter, so they go together.
	isIdle := func(step Step) bool { return step.Tool != "" && (!step.Succeeded() || x.surveys(x.Tool(step.Tool))) }
	try(Scenario{s.Route, slices.Concat(slices.DeleteFunc(slices.Clone(s.Steps[:lead()]), isIdle), s.Steps[lead():])})
	for size := max(lead()/3, 1); size > 0 && lead() > 1; size /= 2 {
		for end := lead(); end > 0; end -= size {
			try(s.Without(max(end-size, 0), end))
		}
	}
	return s
}

// submission is the click that sends a form.
func submission(tool string) runs.Step {
	selector := `form[toolname="` + tool + `"] :is(button:not([type]), [type=submit])`
	return runs.Step{Person: runs.Click, Args: value.Obj(value.Field("selector", value.Str(selector)))}
}

// Spelt is a step as a script has it.
type Spelt struct {
	runs.Step
	// As names its result, if a later step takes from that.
	As string
	// Of is the index of the scenario's step that it stands for.
	Of int
}

// Written returns the step as a cases file spells it.
func (s Spelt) Written() *value.Value {
	if s.As == "" {
		return cases.Written(s.Step)
	}
	return cases.Written(s.Step).With("as", value.Str(s.As))
}

// Spell returns the scenario as a script. Each argument for which changes is true becomes a
// reference to the earlier result that it came from; whole is false if one has none.
func (s Scenario) Spell(changes func(step int, path value.Path) bool) (script []Spelt, whole bool) {
	whole = true
	for i, step := range s.Steps {
		spelt := Spelt{Step: step.Bare(), Of: i}
		value.WalkScalars(step.Args, func(path value.Path, given *value.Value) {
			if !changes(i, path) {
				return
			}
			reference := s.reference(script, given)
			spelt.Args, whole = spelt.Args.Set(path, reference.Or(given)), whole && reference != nil
		})
		script = append(script, spelt)
		if step.Submitted {
			script = append(script, Spelt{Step: submission(step.Tool), Of: i})
		}
	}
	return script, whole
}

// reference returns the $from of the first result that holds a value, and names that result. It is nil if none does.
func (s Scenario) reference(script []Spelt, wanted *value.Value) (reference *value.Value) {
	for i := range script {
		if script[i].Tool == "" {
			continue
		}
		name := script[i].As
		for n := 1; name == "" || slices.ContainsFunc(script, func(other Spelt) bool { return other.As == name && other.Of != script[i].Of }); n++ {
			name = strings.TrimSuffix(strings.ReplaceAll(script[i].Tool, ".", "_")+"-"+strconv.Itoa(n), "-1")
		}
		value.WalkScalars(s.Steps[script[i].Of].Answer(), func(path value.Path, held *value.Value) {
			from := value.Obj(value.Field("$from", value.Str(strings.Join(append([]string{name}, path...), "."))))
			if value.Equal(held, wanted) && (reference == nil || reference.Len() > 1) {
				reference = from
			} else if pattern := patternFor(held.Str(), wanted.Text()); reference == nil && pattern != "" && wanted.Kind() == value.String {
				reference = from.With("$pattern", value.Str(pattern))
			}
		})
		if reference != nil {
			script[i].As = name
			return reference
		}
	}
	return nil
}

// patternFor returns a regular expression that finds an id in prose by the words before it, or "".
func patternFor(prose, id string) string {
	before, _, found := strings.Cut(prose, id)
	if !found {
		return ""
	}
	group := `([\w-]+)`
	if strings.ContainsAny(id, ".:/@") {
		group = `([\w.:/@-]*\w)`
	}
	for size := min(6, len(before)); ; size = min(2*size, len(before)) {
		lead := regexp.QuoteMeta(strings.ToValidUTF8(before[len(before)-size:], ""))
		lead = invent.Token().ReplaceAllStringFunc(lead, func(token string) string {
			if strings.ContainsAny(token, "0123456789") {
				return `[\w-]+`
			}
			return token
		})
		if size == len(before) {
			lead = "^" + lead
		}
		if finder, err := regexp.Compile(lead + group); err == nil && slices.Equal(finder.FindStringSubmatch(prose)[min(1, len(finder.FindStringSubmatch(prose))):], []string{id}) {
			return lead + group
		} else if size == len(before) {
			return ""
		}
	}
}
