package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/check"
	"toolpact/internal/report"
	"toolpact/internal/spec/config"
)

func (a *app) checkCommand() *cli.Command {
	return reporting(report.Check(nil), &cli.Command{
		Name: "check", Usage: "check all that toolpact.yaml lists: contracts, cases, runs and sites", Before: wantArgs(0, 0),
		Description: `With --against, it also diffs each contract and compares its scores with a git revision.
  toolpact check
  toolpact check --update
  toolpact check --against origin/main --format markdown`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "against", Usage: "compare with the git revision `REV`"},
			&cli.BoolFlag{Name: "update", Usage: "first write each site's contract and snapshot again, from what it does now"},
			&cli.StringFlag{Name: "also", Usage: "with --output, also print the report in `FORMAT`"},
			urlFlag("check the site at `ADDRESS`, in place of its url"), offlineFlag(), configFlag(),
		}, siteFlags()...),
		Action: a.check,
	})
}

func (a *app) check(ctx context.Context, command *cli.Command) error {
	settings, err := project(command)
	switch {
	case err != nil:
		return err
	case settings.File == nil:
		return errors.New("there is no toolpact.yaml here or above; toolpact init writes one")
	case command.IsSet("against") && command.String("against") == "":
		return usage(command, "--against needs a revision")
	case command.Bool("update") && command.Bool("offline"):
		return usage(command, "give --update or --offline, not both")
	case command.IsSet("also") && outputPath(command) == "":
		return usage(command, "--also goes with --output")
	}
	if err := report.Check(nil).CheckFormat(cmp.Or(command.String("also"), "text")); err != nil {
		return err
	}
	if err := checkURLFlag(command, settings); err != nil {
		return err
	}
	if command.Bool("update") {
		if err := a.update(ctx, command, settings); err != nil {
			return err
		}
	}
	opts := check.Options{Loader: a.loader(ctx, command), SignIn: a.secrets, Against: command.String("against"), Detail: detail(command)}
	if !command.Bool("offline") {
		opts.Site = func(listed *config.Site) (*config.Site, error) {
			return siteSettings(command, command.String("url"), listed)
		}
		opts.OpenSite = a.openSite
	}
	var stop func()
	opts.Progress, stop = a.progress("runs and steps checked", 0)
	result, err := check.Run(ctx, settings, opts)
	stop()
	if err != nil {
		return err
	}
	defer result.Close()
	if also := command.String("also"); also != "" {
		write := func(w io.Writer) error {
			return report.Check(result).Write(w, also, report.Options{Verbose: command.Bool("verbose")})
		}
		if err := a.secrets().Masking(write)(a.stdout); err != nil {
			return err
		}
	}
	return a.report(command, report.Check(result), result.Passed)
}

// checkURLFlag makes sure that --url stands for one site.
func checkURLFlag(command *cli.Command, settings *config.Project) error {
	if !command.IsSet("url") {
		return nil
	}
	addresses := map[string]bool{}
	for _, s := range settings.Suites {
		if s.Site != nil {
			addresses[s.Site.Address] = true
		}
	}
	switch {
	case command.Bool("offline"):
		return usage(command, "give --url or --offline, not both")
	case command.String("url") == "":
		return usage(command, "--url needs an address")
	case len(addresses) != 1:
		return usage(command, "--url replaces the url of one site, and %s lists %d", settings.File.Path, len(addresses))
	}
	return nil
}
