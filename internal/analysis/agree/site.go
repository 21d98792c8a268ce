package agree

import (
	"context"

	"toolpact/internal/analysis/search"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// mostShrinks bounds the fresh starts that shorten a disagreement.
const mostShrinks = 24

// Report is what came of taking the same steps on a domain and on its site.
type Report struct {
	Sequences int `json:"sequences"`
	Steps     int `json:"steps"`
	// Covered is how many of the domain's Behaviours the sequences were to show.
	Covered    int        `json:"covered"`
	Behaviours int        `json:"behaviours"`
	LeftOut    []Omission `json:"leftOut"`
	// Caveats say what else could not be compared.
	Caveats      []string      `json:"caveats"`
	Disagreement *Disagreement `json:"disagreement,omitzero"`
}

// Disagreement is where a site leaves its domain: after the last of the steps, or at the start if there are none.
type Disagreement struct {
	Message string      `json:"message"`
	Steps   []runs.Step `json:"steps"`
}

// OnSite plays sequences that cover a suite's domain on the site too, and stops at the first disagreement that it sees twice.
func OnSite(ctx context.Context, s *suite.Suite, site *config.Site, visit target.Target) (*Report, error) {
	if err := visit.Start(ctx, target.Start{World: s.Initial}); err != nil {
		return nil, err
	}
	seen, err := visit.Observe(ctx, nil)
	if err != nil {
		return nil, err
	}
	scope, omitted := scopeOf(s.Contract, site, seen.Route)
	plan, err := search.Cover(ctx, s, scope)
	if err != nil {
		return nil, err
	}
	r := &Report{Covered: plan.Covered, Behaviours: plan.Behaviours, LeftOut: omitted}
	p := &pair{suite: s, visit: visit, calls: site.AllowedCalls(), report: r}
	for _, sequence := range plan.Sequences {
		found, taken, err := p.play(ctx, sequence)
		r.Sequences++
		r.Steps += taken
		if found != nil && err == nil {
			r.Disagreement, err = p.shortest(ctx, plan, found)
		}
		if err != nil || r.Disagreement != nil {
			return r, err
		}
	}
	return r, nil
}

// shortest returns the fewest steps found to disagree on two fresh starts, or nil.
func (p *pair) shortest(ctx context.Context, plan *search.Plan, found *Disagreement) (_ *Disagreement, err error) {
	best := found
	shows := func(steps []runs.Step) bool {
		if err != nil {
			return false
		}
		var again *Disagreement
		again, _, err = p.play(ctx, steps)
		if again != nil && len(again.Steps) < len(best.Steps) {
			best = again
		}
		return again != nil
	}
	for _, candidate := range plan.Shorter(found.Steps) {
		if shows(candidate) {
			break
		}
	}
	search.Shrink(best.Steps, mostShrinks, shows)
	if err != nil {
		return nil, err
	}
	for _, candidate := range []*Disagreement{best, found} {
		again, _, err := p.play(ctx, candidate.Steps)
		if err != nil {
			return nil, err
		} else if again != nil {
			return &Disagreement{again.Message, search.AllShown(p.suite.Contract, again.Steps)}, nil
		}
	}
	p.caveat("once, but not on a second try, " + best.Message)
	return nil, nil
}
