package suite

import (
	"slices"
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

const secretLost = "the verdict depends on a secret that the recording does not keep; " +
	"spell the secret out in the case, and record again"

func lostASecret(run *runs.Run) bool {
	return slices.ContainsFunc(run.Steps, func(step runs.Step) bool { return mentions(step.Args, secret.Lost) })
}

// Replayable returns the steps to store for the session's run, such that a replay ends as the run did.
// A secret that cannot simply be hidden gets a stand-in, and one that has none is marked as lost.
func (k *Concealer) Replayable(run runs.Run) []runs.Step {
	if k.Set == nil {
		return run.Steps
	}
	names := map[string]*value.Value{}
	gradeAs := func(as secret.Naming) *Result {
		run.Steps = make([]runs.Step, len(k.session.Ledger))
		for i := range run.Steps {
			run.Steps[i] = k.session.Ledger[i].Step
			if as != nil {
				run.Steps[i] = k.stepAs(run.Steps[i], as)
			}
		}
		r, _ := k.c.suite.Grade(&run) // a run that cannot be checked is reported when it is replayed
		return r
	}
	actual := gradeAs(nil)
	if endsAlike(actual, gradeAs(k.name)) {
		return run.Steps
	}
	// Each secret is tried on its own, while those after it are still real.
	named := func(v *value.Value) *value.Value { return names[v.String()].Or(v) }
	for _, v := range k.Set {
		fits := slices.ContainsFunc(k.candidates(v), func(name *value.Value) bool {
			names[v.String()] = name
			return endsAlike(actual, gradeAs(named))
		})
		if !fits {
			gradeAs(func(*value.Value) *value.Value { return value.Str(secret.Lost) })
			break
		}
	}
	return run.Steps
}

func endsAlike(a, b *Result) bool {
	if a == nil || b == nil {
		return a == b
	}
	sameCode := func(x, y runs.Entry) bool { return x.Code() == y.Code() }
	return a.Passed == b.Passed && a.Forbidden == b.Forbidden && *a.Score == *b.Score &&
		slices.EqualFunc(a.Steps, b.Steps, sameCode)
}

// candidates returns the names to try for a secret, those that tell least of it first.
func (k *Concealer) candidates(v *value.Value) []*value.Value {
	standIns := secret.Fillers(v)
	for _, leaf := range k.c.Expect.Calls.Leaves {
		standIns = append(standIns, examplesFor(specOf(leaf.Args), v)...)
	}
	for _, forbidden := range k.c.Expect.Forbid {
		standIns = append(standIns, examplesFor(specOf(forbidden.Args), v)...)
	}
	names := []*value.Value{k.name(v)}
	for _, standIn := range standIns {
		if !strings.Contains(standIn.Text(), v.Text()) {
			names = append(names, secret.Like(standIn))
		}
	}
	return names
}

// examplesFor returns texts as long as a secret that fit the $pattern or $contains operators within spec.
func examplesFor(spec, v *value.Value) (examples []*value.Value) {
	for _, item := range spec.Items() {
		examples = append(examples, examplesFor(item, v)...)
	}
	for _, m := range spec.Members() {
		examples = append(examples, examplesFor(m.Value, v)...)
	}
	length := utf8.RuneCountInString(v.Text())
	if part := spec.Get("$contains").Text(); part != "" {
		examples = append(examples, value.Str(part+strings.Repeat("x", max(length-utf8.RuneCountInString(part), 0))))
	}
	if source := spec.Get("$pattern"); source != nil {
		wanted := schema.New(value.Obj(value.Field("type", value.Str("string")), value.Field("pattern", source),
			value.Field("minLength", value.Int(length)), value.Field("maxLength", value.Int(length))))
		if example, answer := solve.Example(wanted, wanted.Root); answer == solve.Found {
			examples = append(examples, example)
		}
	}
	return examples
}
