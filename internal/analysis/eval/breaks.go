package eval

import (
	"slices"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// Breaks are the changes that were accepted as intended.
type Breaks struct {
	Accepted []diff.Acceptance
	// Before is the suite at the revision that is compared with, or nil.
	Before *suite.Suite
}

var (
	// refusing are the kinds of break that turn a call, or one of its arguments, away.
	refusing = []string{
		"tool-removed", "tool-renamed", "tool-refused", "schema-narrowed", "schema-undecided",
		"param-required", "param-removed", "object-closed", "availability-narrowed", "offered-less",
	}
	// rerouting are those after which a call is still taken, and does something else.
	rerouting = []string{"effect-changed", "binding-changed"}
)

// Excuse reports whether a replayed run fails where it meets an accepted break.
// Nothing excuses a forbidden call.
func (b Breaks) Excuse(r *suite.Result, recorded *runs.Run) bool {
	if r.Passed || r.Forbidden {
		return false
	}
	for i := range r.Steps {
		e := &r.Steps[i]
		turnedAway := e.Undeclared != nil || e.RefusedByContract() && e.Code() != recorded.Steps[i].Code()
		for _, accepted := range b.Accepted {
			met := turnedAway && slices.Contains(refusing, accepted.Kind) || slices.Contains(rerouting, accepted.Kind)
			met = met || accepted.Kind == "call-refused" && e.Error != nil && recorded.Steps[i].Error == nil
			if met && accepted.Tool == e.Tool && (r.Stale || b.onceWorked(recorded, i)) {
				return true
			}
		}
	}
	return false
}

// onceWorked reports whether anything shows that a step is from before a break, where no digest does.
func (b Breaks) onceWorked(run *runs.Run, step int) bool {
	if run.Steps[step].Result != nil {
		return true
	} else if b.Before == nil {
		return false
	}
	then, err := b.Before.Grade(run)
	if err != nil || step >= len(then.Steps) {
		return false
	}
	return !then.Steps[step].RefusedByContract() && then.Steps[step].Undeclared == nil
}

// Grade grades a recorded run, and leaves it out if it is from before a break that it meets.
func (b Breaks) Grade(s *suite.Suite, run *runs.Run) (*suite.Result, error) {
	r, err := s.Grade(run)
	if err == nil && r.LeftOut == "" && (r.Stale || r.Undated) && b.Excuse(r, run) {
		r.LeftOut = suite.AcceptedBreak
	}
	return r, err
}

// Unexcused returns a run's result under the new version, or nil if it fails only where it meets a break.
func (b Breaks) Unexcused(run *runs.Run, _, is *suite.Result) (*suite.Result, error) {
	if b.Excuse(is, run) {
		return nil, nil
	}
	return is, nil
}
