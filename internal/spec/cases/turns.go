package cases

import (
	"toolpact/grade"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// script gives a case its steps and turns, and returns what the person does and says in them.
func (r reader) script(c *Case, list *value.Value) (cues []Cue) {
	if list != nil {
		c.Script = []Step{}
	}
	for _, node := range list.Items() {
		said := node.Pick(string(runs.ByAgent), string(runs.ByUser))
		if said.Len() == 0 {
			step := r.step(node)
			if c.Script = append(c.Script, step); step.Person != "" && step.Error == "" {
				cues = append(cues, Cue{Node: node, Do: step.Person, Args: step.Args})
			}
			continue
		} else if node.Len() > 1 {
			r.Add(node.Pos(), "a turn is an entry of its own; start another with a dash")
		}
		turn := runs.Turn{By: runs.Speaker(said.Keys()[0]), Text: said.Members()[0].Value.Str(), AfterStep: len(c.Script)}
		if c.Turns = append(c.Turns, turn); turn.By == runs.ByUser {
			cues = append(cues, Cue{Node: node, Say: turn.Text})
		}
	}
	return cues
}

// ScriptTurns returns the script's conversation, from the prompt on, or nil if it has none.
func (c *Case) ScriptTurns() []runs.Turn {
	if c.Turns == nil {
		return nil
	}
	return append([]runs.Turn{{By: runs.ByUser, Text: c.Prompt}}, c.Turns...)
}

func (r reader) turnMatcher(spec *value.Value) *grade.Matcher {
	if spec.Kind() == value.Object && !grade.IsOperators(spec) {
		r.Add(spec.Pos(), "a turn is text, so this could never fit; use operators, such as {$contains: yes}")
	}
	return grade.NewMatcher(spec, r.Problems)
}
