// Package adopt takes a site as it is today for what it should be: it gives the contract and the snapshot that the site passes.
package adopt

import (
	"context"
	"slices"
	"strings"

	"toolpact/internal/analysis/capture"
	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/analysis/probe"
	"toolpact/internal/analysis/snapshot"
	"toolpact/internal/analysis/tour"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/snapfile"
	"toolpact/internal/target"
	"toolpact/lint"
)

// Input is a site, and what there is of its suite so far.
type Input struct {
	snapshot.Player
	Opened target.Site
	// Contract and Snapshot are nil where there is none yet.
	Contract *contract.Contract
	Snapshot *snapfile.File
	// ContractOnly is set for a suite that keeps no snapshot.
	ContractOnly bool
	Cases        []*suite.Case
	Lint         lint.Config
}

// Result is what the site does today.
type Result struct {
	Captured capture.Result
	// Tools is the captured contract.
	Tools    *contract.Contract
	Snapshot *snapfile.File
	// Probe is nil where the site is not probed.
	Probe *finding.Report
	// Unsteady names the steps that did not go the same way each time, and so are not held.
	Unsteady []string
}

type adoption struct {
	Input
	Result
	seen       capture.Input
	seeds      []explore.Scenario
	drafts     []*snapfile.Scenario
	keepsState bool
}

// Run explores the site, plays its cases, and records the snapshot.
func Run(ctx context.Context, in Input) (*Result, error) {
	a := &adoption{Input: in, keepsState: in.Snapshot != nil && in.Snapshot.ShapesOnly}
	a.Scripts = snapshot.Scripts(in.Cases)
	a.seen = capture.Input{Earlier: in.Contract, Routes: in.Site.Routes, Due: map[string]bool{}}
	var err error
	if a.seen.Missing, err = tour.Routes(ctx, in.Visit, in.Site, in.Contract); err != nil {
		return nil, err
	}
	if err := a.playCases(ctx); err != nil {
		return nil, err
	}
	update, err := a.BeginUpdate(ctx, in.Snapshot)
	if err != nil {
		return nil, err
	}
	if err := a.explore(ctx, update); err != nil {
		return nil, err
	}
	if err := a.capture(); err != nil || in.ContractOnly {
		return &a.Result, err
	}
	if a.Result.Snapshot, a.Unsteady, err = update.Finish(ctx, a.drafts, a.Tools, a.keepsState); err != nil {
		return nil, err
	}
	a.Result.Snapshot.Findings = a.standing()
	return &a.Result, a.capture() // recording may have brought further tools
}

func (a *adoption) playCases(ctx context.Context) error {
	for _, c := range a.Cases {
		result, err := c.PlayOn(ctx, a.Visit)
		if err != nil {
			return err
		}
		a.seeds = append(a.seeds, tour.Seeds(c, result)...)
		for _, step := range result.Steps {
			a.seen.Due[step.Tool] = true
		}
	}
	return nil
}

func (a *adoption) explore(ctx context.Context, update *snapshot.Update) error {
	if !a.Site.Probe {
		return nil
	}
	exploring := explore.Options{Site: a.Site, Seeds: a.seeds, Now: update.Clock, Progress: a.Progress}
	probed := probe.Run(ctx, a.Visit, probe.Options{Options: exploring, Lint: a.Lint})
	if a.keepsState = probed.Explorer.KeepsState; !a.ContractOnly {
		a.drafts = a.Drafts(probed.Explorer)
	}
	for _, situation := range probed.Explorer.Situations {
		if contract.IsPattern(situation.Route) {
			a.seen.Routes = append(slices.Clip(a.seen.Routes), situation.Route)
		}
	}
	a.Probe = probed.Report(a.Lint)
	return probed.Explorer.Close()
}

func (a *adoption) capture() (err error) {
	address := source.Redacted(a.Site.Address)
	a.seen.Sightings = a.Opened.Sightings()
	a.Captured = capture.Of(a.seen)
	if err := a.Captured.Usable(address); err != nil {
		return err
	}
	a.Tools, err = a.Captured.Contract(address, a.Contract)
	return err
}

// standing returns the findings that the snapshot lets stand.
func (a *adoption) standing() lint.Baseline {
	if a.Probe == nil && a.Input.Snapshot != nil {
		return a.Input.Snapshot.Findings
	} else if a.Probe == nil {
		return nil
	}
	return slices.SortedFunc(slices.Values(a.Probe.Baseline()), func(x, y lint.Known) int {
		return strings.Compare(x.Tool+" "+x.Rule+" "+x.At, y.Tool+" "+y.Rule+" "+y.At)
	})
}
