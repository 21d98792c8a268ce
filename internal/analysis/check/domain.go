package check

import (
	"context"
	"errors"
	"slices"

	"toolpact/internal/analysis/agree"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/search"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/load"
	"toolpact/internal/target"
)

// The budgets, in steps. Every check searches, so that is kept quick; two versions are compared only when they differ.
const (
	searchBudget  = 1_500
	changesBudget = 30_000
)

func (c *suiteCheck) searchDomain(ctx context.Context) (err error) {
	if c.loaded.Domain != nil {
		c.report.Domain, err = search.Run(ctx, c.loaded, searchBudget, c.lint)
	}
	return err
}

// playDomain holds the site to its domain, on calls that toolpact picks.
func (s *siteCheck) playDomain(ctx context.Context) error {
	if s.loaded.Domain == nil || !s.site.Probe {
		return nil
	}
	return s.whilePickingCalls(ctx, func() (err error) {
		s.result.Domain, err = agree.OnSite(ctx, s.loaded, s.site, s.visit)
		return err
	})
}

// whilePickingCalls runs all the calls on s.visit that no user wrote.
func (s *siteCheck) whilePickingCalls(ctx context.Context, play func() error) error {
	page, isPage := s.visit.(target.Inspector)
	if !isPage {
		return play()
	}
	if err := page.Guard(ctx, true); err != nil {
		return err
	}
	return errors.Join(play(), page.Guard(ctx, false))
}

// behaviour adds the changes that only running the two domains shows.
func (c *comparison) behaviour(ctx context.Context, before *contract.Contract) error {
	if before.Domain == nil || c.loaded.Domain == nil || !mayBehaveOtherwise(before, c.loaded.Contract, c.report.Diff) {
		return nil
	}
	loader := load.Loader{Store: c.store.OrDisk()}
	old, err := suite.LoadFor(loader, before, c.old.Spec)
	if err != nil {
		old, err = suite.LoadFor(loader, before, load.Spec{State: c.old.State})
	}
	if err != nil {
		// A change that mends a broken suite must be able to land.
		c.report.DomainCaveat = "The old and the new domain were not run side by side, because the old one does not load"
		return nil
	}
	changes, complete, err := search.Changes(ctx, old, c.loaded, c.report.Diff.Changes, changesBudget)
	if !complete {
		c.report.DomainCaveat = "Running the old and the new domain side by side was cut off, so they may differ further"
	}
	c.report.Diff.Add(changes, c.gate)
	return err
}

// mayBehaveOtherwise reports whether the domain has changed, or the way from a tool to its effect.
func mayBehaveOtherwise(before, after *contract.Contract, changes *diff.Report) bool {
	binding := func(t *contract.Tool) *value.Value {
		return t.Node.Pick("bind", "availableWhen", "ui").With("effect", value.Str(t.Effect))
	}
	return slices.ContainsFunc(changes.Changes, func(c diff.Change) bool {
		was, is := before.Tool(c.Tool), after.Tool(c.Tool)
		if c.NewTool != "" {
			is = after.Tool(c.NewTool)
		}
		return c.Tool == diff.DomainTool || was != nil && is != nil && !value.Equal(binding(was), binding(is))
	})
}

// Departure returns where the site left its domain on the calls that toolpact picked, or nil.
func (r *SiteReport) Departure() *agree.Disagreement {
	if r == nil || r.Domain == nil {
		return nil
	}
	return r.Domain.Disagreement
}
