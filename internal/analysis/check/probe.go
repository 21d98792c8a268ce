package check

import (
	"context"
	"time"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/probe"
	"toolpact/internal/run/suite"
)

// probeSite looks for the faults that no case names.
func (s *siteCheck) probeSite(ctx context.Context) error {
	if !s.site.Probe {
		return nil
	}
	exploring := explore.Options{Site: s.site, Seeds: s.seeds, Now: time.Now()}
	result := probe.Run(ctx, s.visit, probe.Options{Options: exploring, Lint: s.lint})
	if err := result.Explorer.Close(); err != nil {
		return err
	}
	s.result.Probe = result.Report(s.lint)
	return nil
}

// noteSeed lets probe go on from a case's script, as far as that holds only calls that probe may repeat.
func (s *siteCheck) noteSeed(c *suite.Case, played *suite.Result) {
	if c.State != nil || c.URL != "" || c.Setup != nil {
		return
	}
	var seed explore.Scenario
	for i := range played.Steps {
		step := &played.Steps[i]
		if t := s.loaded.Contract.Tool(step.Tool); t == nil || step.Error != nil || !s.site.MayCall(t) || t.TakesSecrets() {
			break
		}
		seed = seed.With(explore.Step{Step: step.Step})
	}
	if seed.Steps != nil {
		s.seeds = append(s.seeds, seed)
	}
}
