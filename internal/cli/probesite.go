package cli

import (
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/capture"
	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/analysis/probe"
	"toolpact/internal/data/source"
	"toolpact/internal/spec/config"
)

func (a *app) probeSite(ctx context.Context, command *cli.Command) (*finding.Report, error) {
	listed := &config.Suite{}
	settings, err := project(command)
	if err != nil {
		return nil, err
	}
	listed.Lint = settings.Lint
	if !command.Args().Present() || command.IsSet("suite") {
		if listed, err = listedSuite(command, ""); err != nil {
			return nil, err
		} else if listed.Site == nil && !command.Args().Present() {
			return nil, usage(command, "probe needs an ADDRESS or a CONTRACT, or a suite with a site")
		}
	}
	opts := probe.Options{Options: explore.Options{Seed: command.Uint64("seed"), Budget: command.Int("budget"), Now: time.Now()}}
	if opts.Site, err = siteSettings(command, command.Args().First(), listed.Site); err != nil {
		return nil, err
	}
	if opts.Lint, err = lintSettings(command, a.loader(ctx, command), listed.Lint); err != nil {
		return nil, err
	}
	opened, visit, err := a.visit(ctx, opts.Site)
	if err != nil {
		return nil, err
	}
	var stop func()
	opts.Progress, stop = a.progress("steps taken", 0)
	result := probe.Run(ctx, visit, opts)
	stop()
	if err := result.Explorer.Close(); err != nil {
		return nil, err
	}
	if err := capture.Of(capture.Input{Sightings: opened.Sightings()}).Usable(source.Redacted(opts.Site.Address)); err != nil {
		return nil, err
	}
	return result.Report(opts.Lint), nil
}
