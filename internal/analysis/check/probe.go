package check

import (
	"context"
	"slices"
	"time"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/probe"
	"toolpact/internal/analysis/snapshot"
	"toolpact/lint"
)

// replaySnapshot holds the site to what it did.
func (s *siteCheck) replaySnapshot(ctx context.Context) (err error) {
	if s.snapshot == nil {
		return nil
	}
	player := snapshot.Player{
		Site: s.site, Visit: s.visit, Scripts: snapshot.Scripts(s.loaded.Cases), SignIn: s.opts.SignIn(), Now: time.Now, Progress: s.opts.Progress,
	}
	s.result.Snapshot, err = player.Replay(ctx, s.snapshot, s.loaded.Contract)
	return err
}

// probeSite looks for the faults that no case names. With a snapshot it explores as on that day, and any new warning fails.
func (s *siteCheck) probeSite(ctx context.Context) error {
	if !s.site.Probe {
		return nil
	}
	exploring, settings := explore.Options{Site: s.site, Seeds: s.seeds, Now: time.Now(), Progress: s.opts.Progress}, s.lint
	if s.snapshot != nil {
		exploring.Now, settings.Baseline = s.result.Snapshot.Clock, slices.Concat(settings.Baseline, s.snapshot.Findings)
		if !settings.Fails(lint.Warning) {
			settings.FailOn = lint.Warning
		}
	}
	result := probe.Run(ctx, s.visit, probe.Options{Options: exploring, Lint: settings})
	if err := result.Explorer.Close(); err != nil {
		return err
	}
	s.result.Probe = result.Report(settings)
	return nil
}
