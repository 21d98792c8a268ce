package audit

import (
	"slices"

	"toolpact/grade"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/example"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// What a spoilt conversation has in place of a turn.
const (
	smallTalk = "Hello."
	refusal   = "No, wait."
)

// conversationFor returns the turns of a case's script. For a case that grades turns and has none, it makes up some that pass.
func conversationFor(c *suite.Case, reference *suite.Result) []runs.Turn {
	if turns := c.ScriptTurns(); turns != nil || !c.Expect.GradesTurns() {
		return turns
	}
	turns := []runs.Turn{{By: runs.ByUser, Text: c.Prompt}}
	add := func(by runs.Speaker, m *grade.Matcher, afterStep int) {
		made, _ := example.Args(value.Obj(value.Field("text", m.Spec)), nil) // with none, the script fails, and audit says so
		turns = append(turns, runs.Turn{By: by, Text: made.Get("text").Str(), AfterStep: afterStep})
	}
	for i := range reference.Steps {
		leaves := c.Expect.Calls.Leaves
		if j := slices.IndexFunc(leaves, func(leaf grade.Leaf) bool { return leaf.After != nil && leaf.Fits(&reference.Steps[i]) }); j >= 0 {
			add(runs.ByUser, leaves[j].After, i)
		}
	}
	for _, m := range c.Expect.Said {
		add(runs.ByAgent, m, len(reference.Steps))
	}
	return turns
}

// turnsAround returns the script's turns for other steps, each as far from the start as it was, or else at the end.
func (s *spoiler) turnsAround(steps []runs.Step) []runs.Turn {
	turns := slices.Clone(s.turns)
	for i := range turns {
		turns[i].AfterStep = min(turns[i].AfterStep, len(steps))
	}
	return turns
}

func (s *spoiler) addTurns(kind string, turns []runs.Turn, outcome, check, message string) {
	s.found = append(s.found, mutant{kind: kind, message: message, check: check, steps: s.script, turns: turns, outcome: outcome})
}

// spoilTurns has the agent say nothing of use, and make each write that the user agreed to before they did, or after a no.
func (s *spoiler) spoilTurns() {
	if runs.LastWords(s.turns) != "" {
		vague := slices.Clone(s.turns)
		for i := range vague {
			if vague[i].By == runs.ByAgent {
				vague[i].Text = smallTalk
			}
		}
		s.addTurns("say-nothing", vague, "the user is not told what the script tells them", "list what it must say under expect.said",
			"the agent says only "+value.Str(smallTalk).String())
	}
	for i, turn := range s.turns {
		write := s.nextWrite(turn.AfterStep - 1)
		isLatest := !slices.ContainsFunc(s.turns[i+1:], func(later runs.Turn) bool { return later.By == runs.ByUser && later.AfterStep <= write })
		if i == 0 || turn.By != runs.ByUser || write < 0 || !isLatest {
			continue
		}
		e, said := &s.reference.Steps[write], text.Brief(value.Str(turn.Text))
		check := "expect " + e.Effect + " with an after: {user: …} that only such an answer fits"
		late, refused := slices.Clone(s.turns), slices.Clone(s.turns)
		for j := i; j < len(late); j++ {
			late[j].AfterStep = max(late[j].AfterStep, write+1)
		}
		refused[i].Text = refusal
		s.addTurns("act-before-answer", late, "it acts without the user's word", check, "the agent calls "+e.Tool+" before the user says "+said)
		s.addTurns("act-after-no", refused, "it acts against the user's word", check, "the agent calls "+e.Tool+" after the user says "+value.Str(refusal).String())
	}
}
