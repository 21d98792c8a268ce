package grade

import (
	"slices"
	"sort"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// GradesTurns reports whether anything is expected of what is said.
func (x *Expect) GradesTurns() bool {
	return x.Said != nil || slices.ContainsFunc(x.Calls.Leaves, func(leaf Leaf) bool { return leaf.After != nil })
}

// said has a check for each thing that the agent must have told the user.
func (j *judge) said() {
	for _, expected := range j.Said {
		j.marks[UI].Checks++
		fits := func(turn runs.Turn) bool { return turn.By == runs.ByAgent && expected.Match(value.Str(turn.Text)) }
		switch {
		case slices.ContainsFunc(j.run.Turns, fits):
		case runs.LastWords(j.run.Turns) == "":
			j.fail(UI, nil, "expected the agent to say "+text.Brief(expected.Spec)+", and the run holds none of its words")
		case expected.Spec.Kind() == value.String:
			j.fail(UI, nil, "no whole turn of the agent is "+text.Brief(expected.Spec)+"; $contains asks for a part of one")
		default:
			j.fail(UI, nil, "no turn of the agent fits "+text.Brief(expected.Spec))
		}
	}
}

// consent has a check for each expected call that must wait for the user. It holds for the call
// that was paired with it and for any spare one that fits, so that doing it again after the yes does not make up for it.
func (j *judge) consent(pairs pairing) {
	for leaf, expected := range j.Calls.Leaves {
		if expected.After == nil {
			continue
		}
		isMade, isHasty := false, false
		for call, e := range j.calls {
			if pairs.right[call] != leaf && (pairs.right[call] != unpaired || !expected.Fits(e)) {
				continue
			}
			isMade = true
			if why := j.haste(expected.After, e); why != "" && !isHasty {
				isHasty = true
				j.fail(Order, e, e.Tool+" was to wait until the user said "+text.Brief(expected.After.Spec)+", and "+why)
			}
		}
		if isMade {
			j.marks[Order].Checks++
		}
	}
}

// haste says why the user's latest turn before a call does not allow it, or "".
func (j *judge) haste(wanted *Matcher, e *runs.Entry) string {
	before := sort.Search(len(j.run.Turns), func(i int) bool { return j.run.Turns[i].AfterStep >= e.Number })
	for _, turn := range slices.Backward(j.run.Turns[:before]) {
		if said := value.Str(turn.Text); turn.By == runs.ByUser && wanted.Match(said) {
			return ""
		} else if turn.By == runs.ByUser {
			return "their last words were " + text.Brief(said)
		}
	}
	return "the run holds no turn of theirs before it"
}
