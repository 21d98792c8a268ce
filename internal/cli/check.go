package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/check"
	"toolpact/internal/analysis/scaffold"
	"toolpact/internal/data/text"
	"toolpact/internal/report"
	"toolpact/internal/spec/config"
)

func (a *app) initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "write a working project to start from", ArgsUsage: "[DIR]", Before: wantArgs(0, 1),
		Description: `Writes toolpact.yaml, contracts/ and evals/. It never overwrites a file.

  toolpact init
  toolpact init demo --example clause
  toolpact init --from tools.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "example", Usage: "start from the example `NAME`: " + text.List(scaffold.Examples()) + " (default: ticket)"},
			&cli.StringFlag{Name: "from", TakesFile: true, Usage: "start from the tools of `CONTRACT`, a file or URL, with a draft domain and a first case"},
			browserFlag(),
		},
		Action: func(ctx context.Context, command *cli.Command) error {
			files, err := a.projectFiles(ctx, command)
			if err != nil {
				return err
			}
			folder := cmp.Or(command.Args().First(), ".")
			written, err := scaffold.Write(folder, files)
			for _, path := range written {
				a.tell("wrote %s", path)
			}
			if err == nil && folder == "." {
				a.tell("Next: toolpact check")
			} else if err == nil {
				a.tell("Next: cd %s && toolpact check", folder)
			}
			return err
		},
	}
}

func (a *app) projectFiles(ctx context.Context, command *cli.Command) (scaffold.Files, error) {
	if !command.IsSet("from") {
		return scaffold.Example(cmp.Or(command.String("example"), "ticket"))
	} else if command.IsSet("example") {
		return nil, usage(command, "give --example or --from, not both")
	}
	tools, err := a.loader(ctx, command).Contract(command.String("from"), "")
	if err != nil {
		return nil, err
	}
	return scaffold.From(tools)
}

func (a *app) checkCommand() *cli.Command {
	return reporting(report.Check(nil), &cli.Command{
		Name: "check", Usage: "check all that toolpact.yaml lists: contracts, cases, runs and sites", Before: wantArgs(0, 0),
		Description: `With --against, it also diffs each contract and compares its scores with a git revision.
  toolpact check
  toolpact check --against origin/main --format markdown`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "against", Usage: "compare with the git revision `REV`"},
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
	}
	if err := checkURLFlag(command, settings); err != nil {
		return err
	}
	opts := check.Options{Loader: a.loader(ctx, command), Against: command.String("against"), Detail: detail(command)}
	if !command.Bool("offline") {
		opts.Site = func(listed *config.Site) (*config.Site, error) {
			return siteSettings(command, command.String("url"), listed)
		}
		opts.OpenSite = a.openSite
	}
	var stop func()
	opts.Progress, stop = a.progress("runs graded", 0)
	result, err := check.Run(ctx, settings, opts)
	stop()
	if err != nil {
		return err
	}
	defer result.Close()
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
