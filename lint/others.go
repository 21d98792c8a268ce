package lint

import (
	"cmp"
	"slices"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Others are the rules that another engine runs: those of probe. They share
// the settings and the documentation of these. The program sets them as it starts.
var Others []*Rule

// All returns Rules and Others.
func All() []*Rule { return slices.Concat(Rules, Others) }

// Judge applies the settings to the findings of another engine. It is for one report.
type Judge struct {
	Config
	baseline map[Known]int
}

// NewJudge returns a judge with the whole of the settings' baseline still to use.
func NewJudge(c Config) *Judge { return &Judge{c, c.Baseline.remaining()} }

// Level returns the level of a rule's findings, which may be Off.
func (c Config) Level(rule *Rule) Severity { return c.level(rule) }

// Limit returns a rule's limit.
func (c Config) Limit(rule *Rule) int { return c.limit(rule) }

// Fails reports whether a finding of that level fails the gate.
func (c Config) Fails(level Severity) bool { return level.AtLeast(cmp.Or(c.FailOn, Error)) }

// Ignores reports whether the settings leave a finding out.
func (j *Judge) Ignores(finding Known) bool {
	return slices.ContainsFunc(j.Ignore, func(ig *Ignore) bool { return ig.covers(&Finding{Rule: finding.Rule, Tool: finding.Tool}) })
}

// LetsStand reports whether a finding is in the baseline, and uses that entry up.
func (j *Judge) LetsStand(finding Known) bool {
	j.baseline[finding]--
	return j.baseline[finding] >= 0
}

// File returns the baseline as ReadBaseline reads it.
func (b Baseline) File() string {
	return value.From(baselineFile{Version: source.FormatVersion, Findings: b}).Indented() + "\n"
}

// IsOther reports whether a rule is one of Others.
func IsOther(id string) bool {
	return slices.ContainsFunc(Others, func(rule *Rule) bool { return rule.ID == id })
}
