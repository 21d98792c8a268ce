package audit

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/solve"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Bounds on the calls that are tried as a stray write. One that gets through shows the gap.
const (
	straysPerTool = 8
	mostStrays    = 100
)

// strays returns calls that might succeed as stray writes: those that the
// suite's scripts make, and for each tool one that its schema allows.
func strays(s *suite.Suite) (calls []runs.Step) {
	wanted := func(t *contract.Tool) bool { return t != nil && !s.Contract.OnlyReads(t) && len(calls) < mostStrays }
	counts := map[string]int{}
	for _, c := range s.Cases {
		script, _ := c.Script() // the case's own audit reports the error
		for _, step := range script {
			counts[step.Tool]++
			if wanted(s.Contract.Tool(step.Tool)) && counts[step.Tool] <= straysPerTool {
				calls = append(calls, runs.Step{Tool: step.Tool, Args: step.Args})
			}
		}
	}
	for _, t := range s.Contract.Tools {
		if !wanted(t) {
			continue
		}
		if args, answer := solve.ExampleCall(t.Schema); answer == solve.Found {
			calls = append(calls, runs.Step{Tool: t.Name, Args: args})
		}
	}
	return calls
}

// strayWrites adds, for each tool, the first call after the script that writes.
func (s *spoiler) strayWrites() {
	done := map[string]bool{}
	for _, call := range s.known {
		for _, args := range []*value.Value{call.Args, s.withKnownIDs(call)} {
			if done[call.Tool] {
				continue
			}
			steps := s.withCurrentVersions(append(slices.Clone(s.script), runs.Step{Tool: call.Tool, Args: args}))
			session, err := s.suite.Replay(s.Start, steps, nil)
			if err != nil {
				continue
			}
			// A call that the case lists as optional is no stray.
			last := &session.Ledger[len(steps)-1]
			optional := slices.ContainsFunc(s.expected(last), func(i int) bool { return !s.Expect.Calls.Leaves[i].Required })
			if isWrite(last) && (s.suite.Domain == nil || last.Changed()) && !optional {
				done[call.Tool] = true
				s.add("stray-write", steps, "set extra: reads, or forbid "+last.Effect, "the agent also calls %s %s", call.Tool, text.Brief(last.Args))
			}
		}
	}
}

// withKnownIDs swaps a call's made-up strings for those that a script passes under the same name.
func (s *spoiler) withKnownIDs(call runs.Step) *value.Value {
	args := call.Args
	for _, key := range args.Keys() {
		for _, step := range slices.Concat(s.script, s.known) {
			if known := step.Args.Get(key); known != nil && s.otherRecord(known) != nil {
				args = args.With(key, known)
				break
			}
		}
	}
	return args
}

// otherRecord returns another id of the collection that has v as one, or nil.
func (s *spoiler) otherRecord(v *value.Value) *value.Value {
	if v.Kind() != value.String {
		return nil
	}
	return siblingID(s.reference.Final.State, v.Str(), 3)
}

func siblingID(state *value.Value, id string, depth int) *value.Value {
	if state.Get(id).Kind() == value.Object {
		for _, m := range state.Members() {
			if m.Key != id && m.Value.Kind() == value.Object {
				return value.Str(m.Key)
			}
		}
	}
	if items := state.Items(); slices.ContainsFunc(items, func(item *value.Value) bool { return item.Get("id").Str() == id }) {
		for _, item := range items {
			if other := item.Get("id"); other.Kind() == value.String && other.Str() != id {
				return other
			}
		}
	}
	for i := 0; depth > 1 && i < len(state.Members()); i++ {
		if other := siblingID(state.Members()[i].Value, id, depth-1); other != nil {
			return other
		}
	}
	return nil
}

// otherValue returns a different value that the tool, and if it has a fixed set the effect, takes at path.
func (s *spoiler) otherValue(e *runs.Entry, path value.Path) *value.Value {
	tool, v := s.suite.Contract.Tool(e.Tool), e.Args.At(path...)
	if effect := s.suite.Contract.EffectOf(tool); effect != nil {
		if input := effect.Input(s.inputPath(e, path).String()); input != nil && len(input.Values) > 1 {
			return input.Values[slices.IndexFunc(input.Values, func(other *value.Value) bool { return !value.Equal(other, v) })]
		}
	}
	different := schema.New(value.Obj(value.Field("type", value.Str(v.Kind().String()))).Set(value.Path{"not", "const"}, v))
	if v.Kind() == value.Number { // a near miss is likelier to get past the domain
		different = schema.New(different.Root.With("examples", value.List(value.Float(v.Float()+1), value.Float(v.Float()-1))))
	}
	other, _ := solve.Example(tool.Schema, tool.SchemaAt(path).Or(value.True), different)
	return other
}

// versionParam returns the argument of a tool that guards against stale writes, or nil.
func (s *spoiler) versionParam(name string) value.Path {
	tool := s.suite.Contract.Tool(name)
	if tool == nil {
		return nil
	}
	for _, b := range s.suite.Contract.Supplies(tool) {
		if effect := s.suite.Contract.EffectOf(tool); effect != nil && effect.Input(b.Input).Version {
			return b.From
		}
	}
	return nil
}

// maxVersion bounds the search for a record's current version.
const maxVersion = 32

// withCurrentVersions gives each refused write the version that lets it
// through, as an agent that reads first would. A stale one would otherwise
// turn most spoilt runs into harmless refusals.
func (s *spoiler) withCurrentVersions(steps []runs.Step) []runs.Step {
	steps, world := slices.Clone(steps), s.Start
	try := func(step runs.Step) (domain.World, bool) {
		session, err := s.suite.Replay(world, []runs.Step{step}, nil)
		return session.World, err == nil && session.Ledger[0].Error == nil
	}
	for i, step := range steps {
		next, ok := try(step)
		path := s.versionParam(step.Tool)
		for n := 0; !ok && path != nil && step.Error == nil && n < 2*maxVersion; n++ {
			// Try the versions near the script's, and then the small ones.
			guess := max(steps[i].Args.At(path...).Int()-maxVersion/2, 0) + n
			if n >= maxVersion {
				guess = n - maxVersion
			}
			step.Args = step.Args.Set(path, value.Int(guess))
			if next, ok = try(step); ok {
				steps[i] = step
			}
		}
		world = next
	}
	return steps
}
