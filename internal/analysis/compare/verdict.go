package compare

import (
	"fmt"
	"slices"

	"toolpact/grade"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/runs"
)

// tolerance is the largest drop in pass rate that "unchanged" may hide.
const tolerance = 0.10

func (c *comparison) decide(verdict Verdict, format string, args ...any) {
	c.Verdict, c.Reason = verdict, fmt.Sprintf(format, args...)
}

func (c *comparison) judge() {
	var broke, mended int
	var shift *grade.Shift
	for _, e := range c.Evidence {
		broke, mended = broke+e.Broke, mended+e.Mended
		if e.Shift != nil {
			shift = e.Shift
		} else if e.Method == Recordings && e.Source == runs.Script { // each side's own scripted runs, which have no noise
			for _, compared := range e.Cases {
				if compared.New.PassRate < compared.Old.PassRate {
					broke++
				}
			}
		}
	}
	reworded := slices.ContainsFunc(c.Input.Diff.Changes, func(change diff.Change) bool { return change.Wording })
	if reworded && shift == nil {
		c.RecordAgain = c.reworded()
	}
	if c.unusable == "" {
		c.unusable = c.uncompared()
	}
	switch {
	case broke > 0:
		c.decide(Regressed, "%s that passed before now failed", text.Count(broke, "run"))
	case c.mustPassFailed != nil:
		c.decide(Regressed, "a case that must pass failed: %s", text.List(slices.Compact(c.mustPassFailed)))
	case shift != nil && shift.Significant() && shift.Change < 0:
		c.decide(Regressed, "the pass rate fell by more than chance: %s", Points(*shift))
	case c.fallen != "":
		c.decide(Regressed, "%s", c.fallen)
	case c.unusable != "":
		c.decide(TooLittleData, "%s", c.unusable)
	case shift != nil && shift.Significant():
		c.decide(Improved, "the pass rate rose by more than chance: %s", Points(*shift))
	case mended > 0:
		c.decide(Improved, "%s that failed before now passed, and none broke", text.Count(mended, "run"))
	case shift != nil && shift.Low > -tolerance:
		c.decide(Unchanged, "the pass rate moved within chance, and a drop of %.0f points is ruled out: %s", 100*tolerance, Points(*shift))
	case shift != nil:
		c.decide(TooLittleData, "the runs cannot rule out a drop of %.0f points: %s; record more trials", 100*tolerance, Points(*shift))
	case reworded:
		c.decide(TooLittleData, "nothing broke on replay, but wording changed, and only fresh runs can show how an agent takes it")
	default:
		c.decide(Unchanged, "every run ends as it did")
	}
	c.Passed = c.Verdict != Regressed && c.unusable == ""
}

// uncompared says what was given and could not be compared, or "".
func (c *comparison) uncompared() string {
	has := func(method Method) bool {
		return slices.ContainsFunc(c.Evidence, func(e *Evidence) bool { return e.Method == method })
	}
	losesDomain := func(change diff.Change) bool { return change.Kind == diff.DomainRemoved && change.Accepted == "" }
	switch missing := c.unrecorded(); {
	case slices.ContainsFunc(c.Input.Diff.Changes, losesDomain):
		return "the new version has no domain, so its runs are not held to what the old one's were"
	case c.Agents.AreDisjoint():
		return fmt.Sprintf("the old runs are by %s and the new by %s, so their difference says nothing of the contract; record both versions with one agent",
			text.List(c.Agents.Old), text.List(c.Agents.New))
	case c.New.Runs != nil && !has(Recordings):
		return "no case has a finished recording under both versions"
	case missing != nil:
		return "a case that must pass has no finished recording under the new version: " + text.List(missing)
	case c.Evidence == nil:
		return "no case has runs under both versions"
	}
	return ""
}

// unrecorded returns the cases that must pass, and that the new side's recordings leave out.
func (c *comparison) unrecorded() (ids []string) {
	for _, written := range c.New.Suite.Cases {
		if c.New.Runs != nil && written.MustPass && !c.recorded[written.ID] {
			ids = append(ids, written.ID)
		}
	}
	return ids
}

// reworded returns the cases that use a reworded tool, or all if none does: an agent reads every tool.
func (c *comparison) reworded() (ids []string) {
	var all []string
	for _, written := range c.New.Suite.Cases {
		all = append(all, written.ID)
		if slices.ContainsFunc(c.Input.Diff.Changes, func(change diff.Change) bool { return change.Wording && c.uses(written.ID, &change) }) {
			ids = append(ids, written.ID)
		}
	}
	if ids == nil {
		return all
	}
	return ids
}

// Points words a shift in percentage points.
func Points(s grade.Shift) string {
	return fmt.Sprintf("%+.0f points (95%% interval %+.0f to %+.0f, p = %.2g)", 100*s.Change, 100*s.Low, 100*s.High, s.P)
}
