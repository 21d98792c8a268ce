// Package compare grades two versions of a contract side by side, and says
// whether the scores moved by more than chance.
package compare

import (
	"context"
	"errors"
	"slices"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// Verdict is the answer.
type Verdict string

// The verdicts.
const (
	Regressed     Verdict = "regressed"
	Improved      Verdict = "improved"
	Unchanged     Verdict = "unchanged"
	TooLittleData Verdict = "too-little-data"
)

// Side is one version, with any runs that were recorded under it.
type Side struct {
	Suite *suite.Suite
	Store source.Store
	Runs  []string
	Lint  lint.Counts
}

// Input is what to compare.
type Input struct {
	Old, New Side
	Diff     *diff.Report
	// Shared are runs to replay on both sides, from SharedStore.
	Shared      []string
	SharedStore source.Store
	// Replays, if set, is given how each does under both versions. It returns the new result to go by, or nil for none.
	Replays func(run *runs.Run, was, is *suite.Result) (*suite.Result, error)
	// Accepted are the intended breaks, which the new side's stale runs may meet.
	Accepted eval.Breaks
	// Only, if set, names the cases whose runs are compared.
	Only []string
	// Keep is how many runs of each kind stay in memory, to be shown.
	Keep int
	// Progress, if set, is called after each run.
	Progress func()
}

// Report is the comparison.
type Report struct {
	// Passed is false for a regression, and where the runs given could not be compared.
	Passed  bool    `json:"passed"`
	Verdict Verdict `json:"verdict"`
	// Reason says why, in a sentence.
	Reason string `json:"reason"`
	// RecordAgain names the cases whose fresh runs would settle a change of wording.
	RecordAgain  []string    `json:"recordAgain"`
	AddedCases   []string    `json:"addedCases"`
	RemovedCases []string    `json:"removedCases"`
	OldLint      lint.Counts `json:"oldLint"`
	NewLint      lint.Counts `json:"newLint"`
	// OldTokens and NewTokens estimate what the tools add to each request.
	OldTokens int          `json:"oldTokens"`
	NewTokens int          `json:"newTokens"`
	Agents    Agents       `json:"agents"`
	Diff      diff.Summary `json:"diff"`
	Causes    []*Cause     `json:"causes"`
	Evidence  []*Evidence  `json:"evidence"`

	OldDomain domain.Domain `json:"-"`
	NewDomain domain.Domain `json:"-"`
	// Secrets are those of either version, since only one may mark them.
	Secrets secret.Set `json:"-"`
}

// Method is how some evidence was got.
type Method string

// The methods. The first two are exact.
const (
	Scripts    Method = "scripts"
	Replay     Method = "replay"
	Recordings Method = "recordings"
)

// Evidence is the runs of one source under both versions.
type Evidence struct {
	Method Method      `json:"method"`
	Source runs.Source `json:"source"`
	Old    Overall     `json:"old"`
	New    Overall     `json:"new"`
	// Broke and Mended count the runs that flipped, where the method is exact.
	Broke  int `json:"broke"`
	Mended int `json:"mended"`
	// Shift is set for recordings.
	Shift *grade.Shift `json:"shift,omitzero"`
	// Cases come largest drop first.
	Cases []*Case `json:"cases"`
	// Pairs are the runs that were kept, those that moved first.
	Pairs []Pair `json:"-"`
}

// Overall sums up one side.
type Overall struct {
	eval.Totals
	PassK  []float64            `json:"passK"`
	Agents []*eval.AgentSummary `json:"agents"`
}

// Case is one case under both versions.
type Case struct {
	ID       string      `json:"id"`
	MustPass bool        `json:"mustPass"`
	Old      eval.Totals `json:"old"`
	New      eval.Totals `json:"new"`
	Broke    int         `json:"broke"`
	// Failure is what goes wrong under the new version, for a case that dropped.
	Failure string `json:"failure,omitempty"`
	// Causes are the contract's changes that may be why.
	Causes []string `json:"causes"`
}

// Dropped reports whether the case does worse under the new version.
func (c *Case) Dropped() bool {
	return c.Broke > 0 || c.New.PassRate < c.Old.PassRate || c.New.PassRate == c.Old.PassRate && c.New.Score < c.Old.Score
}

type comparison struct {
	Input
	*Report
	// tools holds, for each case, the tools that its runs called.
	tools          map[string]map[string]bool
	mustPassFailed []string
	// fallen says which of several agents does worse.
	fallen string
	// recorded holds the cases of which the new side has a recording that counts.
	recorded map[string]bool
	// unusable says why the runs given are no evidence.
	unusable string
}

// Run compares the two sides.
func Run(ctx context.Context, in Input) (*Report, error) {
	c := &comparison{Input: in, Report: &Report{OldLint: in.Old.Lint, NewLint: in.New.Lint, Diff: in.Diff.Summary}, tools: map[string]map[string]bool{}}
	c.AddedCases, c.RemovedCases = onlyIn(in.New.Suite, in.Old.Suite), onlyIn(in.Old.Suite, in.New.Suite)
	var broken []error
	for _, newCase := range in.New.Suite.Cases {
		// A case that fits only one version is a finding. One that fits neither is a mistake.
		if oldCase, err := in.Old.Suite.Case(newCase.ID); err != nil || oldCase.Err != nil {
			broken = append(broken, newCase.Err)
		}
	}
	if err := errors.Join(broken...); err != nil {
		return nil, err
	}
	for _, gather := range []func(context.Context) error{c.scripts, c.replay, c.findAgents, c.recordings} {
		if err := gather(ctx); err != nil {
			return nil, err
		}
	}
	c.OldDomain, c.NewDomain = in.Old.Suite.Domain, in.New.Suite.Domain
	c.OldTokens, c.NewTokens = in.Old.Suite.Contract.Tokens(), in.New.Suite.Contract.Tokens()
	if in.Keep > 0 {
		c.Secrets = slices.Concat(in.Old.Suite.Secrets(), in.New.Suite.Secrets())
	}
	c.groupCauses()
	c.judge()
	return c.Report, nil
}

func onlyIn(a, b *suite.Suite) (ids []string) {
	for _, c := range a.Cases {
		if !b.Has(c.ID) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
