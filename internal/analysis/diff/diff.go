// Package diff says what changed between two contracts, and proves what it breaks.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"toolpact/internal/data/parallel"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Level is how a change bears on agents that worked before.
type Level string

// The levels, worst first.
const (
	Breaking Level = "breaking"
	Unknown  Level = "unknown" // neither a witness nor a proof was found
	Review   Level = "review"  // every call still works, but an agent may choose differently
	Safe     Level = "safe"
)

var levels = []Level{Breaking, Unknown, Review, Safe}

// Change is one difference in one tool, or in the domain.
type Change struct {
	// Tool is the old name, and NewTool the new one if it differs.
	Tool    string `json:"tool"`
	NewTool string `json:"newTool,omitempty"`
	Kind    string `json:"kind"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	// Witness is a call that the old version accepts and the new one refuses.
	Witness *value.Value `json:"witness,omitzero"`
	// Steps are the shortest calls that show a change in what the domain does.
	Steps []runs.Step `json:"steps,omitempty"`
	// Weakened marks a safety hint that now claims less danger, or a safeguard that the domain has lost.
	Weakened bool `json:"weakened,omitzero"`
	// Wording marks a change to what an agent reads, which no replay can judge.
	Wording bool `json:"wording,omitzero"`
	// From identifies this very change, for an acceptance.
	From string `json:"from"`
	// Accepted is the reason given for an intended change.
	Accepted string `json:"accepted,omitempty"`
	Fails    bool   `json:"fails"`
	source.Location

	// Effect is what the tool does, or did.
	Effect string `json:"-"`
	pos    value.Pos
	// formerly are the tests for entries that earlier releases printed for this change.
	formerly []func(Acceptance) bool
}

// Report is the changes between two contracts, worst first.
type Report struct {
	Passed  bool     `json:"passed"`
	Summary Summary  `json:"summary"`
	Changes []Change `json:"changes"`
}

// Summary counts the changes of each level.
type Summary struct {
	Breaking int `json:"breaking"`
	Unknown  int `json:"unknown"`
	Review   int `json:"review"`
	Safe     int `json:"safe"`
	Weakened int `json:"weakened"`
	Accepted int `json:"accepted"`
}

// Threshold is the mildest change that fails the gate.
type Threshold string

// Thresholds lists them from the laxest. The default is "weakened".
var Thresholds = []string{"never", "breaking", "unknown", "weakened", "review"}

func (t Threshold) fails(c *Change) bool {
	rank := string(c.Level)
	if c.Weakened {
		rank = "weakened"
	}
	i := slices.Index(Thresholds, rank)
	return c.Accepted == "" && i >= 0 && i <= slices.Index(Thresholds, cmp.Or(string(t), "weakened"))
}

// Options are the gate's settings.
type Options struct {
	FailOn Threshold
	Accept []Acceptance
}

// pair is one tool in both versions. Either may be nil.
type pair struct{ old, new *contract.Tool }

// own makes c a change of this tool.
func (p pair) own(c *Change) {
	t := cmp.Or(p.old, p.new)
	c.Tool, c.Effect = t.Name, t.Effect
	if p.new != nil && p.new.Name != t.Name {
		c.NewTool = p.new.Name
	}
}

// Contracts compares two versions.
func Contracts(before, after *contract.Contract, opts Options) *Report {
	pairs := pairTools(before, after)
	found := parallel.Map(pairs, func(p pair) []Change {
		if p.old != nil && p.new != nil && value.Equal(p.old.Node, p.new.Node) {
			return nil
		}
		d := toolDiff{pair: p, before: before, after: after}
		d.compare()
		d.tellFromNamesakes()
		return d.changes
	})
	changes := slices.Concat(found...)
	for i := range changes {
		changes[i].Location = after.File.Locate(changes[i].pos)
	}
	changes = append(changes, domainChanges(before, after, pairs)...)
	r := &Report{Passed: true}
	r.Add(changes, opts)
	return r
}

// Add judges changes, and counts them in the report.
func (r *Report) Add(changes []Change, opts Options) {
	counts := map[Level]*int{Breaking: &r.Summary.Breaking, Unknown: &r.Summary.Unknown, Review: &r.Summary.Review, Safe: &r.Summary.Safe}
	for i := range changes {
		c := &changes[i]
		if j := slices.IndexFunc(opts.Accept, c.isAcceptedBy); j >= 0 {
			c.Accepted = opts.Accept[j].Reason
			r.Summary.Accepted++
		}
		*counts[c.Level]++
		if c.Weakened {
			r.Summary.Weakened++
		}
		c.Fails = opts.FailOn.fails(c)
		r.Passed = r.Passed && !c.Fails
	}
	r.Changes = append(r.Changes, changes...)
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return slices.Index(levels, a.Level) - slices.Index(levels, b.Level) })
}

// toolDiff collects the changes to one tool.
type toolDiff struct {
	pair
	before, after *contract.Contract
	changes       []Change
}

// add records a change.
func (d *toolDiff) add(kind string, level Level, was, is *value.Value, format string, args ...any) *Change {
	c := Change{Kind: kind, Level: level, Message: fmt.Sprintf(format, args...), From: Digest(kind, was, is), pos: is.Pos()}
	d.own(&c)
	if d.new != nil {
		c.pos = cmp.Or(c.pos, d.new.Node.Pos())
	}
	d.changes = append(d.changes, c)
	return &d.changes[len(d.changes)-1]
}
