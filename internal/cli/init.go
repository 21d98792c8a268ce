package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/adopt"
	"toolpact/internal/analysis/origin"
	"toolpact/internal/analysis/scaffold"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/report"
	"toolpact/internal/spec/config"
	"toolpact/lint"
)

func (a *app) initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "write a working project: from a site, from a list of tools, or from an example", ArgsUsage: "[DIR]", Before: wantArgs(0, 1),
		Description: `Given an address, it explores the site, and writes its contract, its snapshot and toolpact.yaml.
It overwrites no file of yours.

  toolpact init --from http://localhost:3000/
  toolpact init --from tools.json
  toolpact init demo --example clause`,
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{Name: "from", TakesFile: true, Usage: "start from the site at `ADDRESS`, of which several may be given, or from a file of tools"},
			&cli.StringFlag{Name: "example", Usage: "start from the example `NAME`: " + text.List(scaffold.Examples()) + " (default: ticket)"},
			&cli.BoolFlag{Name: "draft-domain", Usage: "with --from, also write a domain to fill in, with an effect for each tool"},
			&cli.StringFlag{Name: "reset", Usage: "run `COMMAND` before each fresh start, for state that a server keeps"},
			callsFlag(),
		}, siteFlags()...),
		Action: a.init,
	}
}

func (a *app) init(ctx context.Context, command *cli.Command) error {
	folder := cmp.Or(command.Args().First(), ".")
	files, err := a.projectFiles(ctx, command, folder)
	if err != nil {
		return err
	}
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
}

func (a *app) projectFiles(ctx context.Context, command *cli.Command, folder string) (scaffold.Files, error) {
	from := command.StringSlice("from")
	switch hasFile := slices.ContainsFunc(from, func(given string) bool { return !source.IsAddress(given) }); {
	case len(from) == 0 && command.IsSet("draft-domain"):
		return nil, usage(command, "--draft-domain goes with --from")
	case len(from) == 0:
		return scaffold.Example(cmp.Or(command.String("example"), "ticket"))
	case command.IsSet("example"):
		return nil, usage(command, "give --example or --from, not both")
	case hasFile && len(from) > 1:
		return nil, usage(command, "give --from one file, or only addresses that start with http://, https:// or mcp:")
	case hasFile:
		tools, err := a.loader(ctx, command).Contract(from[0], "")
		if err != nil {
			return nil, err
		}
		return scaffold.FromTools(tools, command.Bool("draft-domain"))
	}
	return a.siteFiles(ctx, command, folder, from)
}

// siteFiles explores each site, once it is clear that the result can be kept.
func (a *app) siteFiles(ctx context.Context, command *cli.Command, folder string, addresses []string) (scaffold.Files, error) {
	sites, err := sitesOf(command, folder, addresses)
	if err != nil {
		return nil, err
	}
	if err := scaffold.CheckFree(folder, scaffold.PathsFor(sites, command.Bool("draft-domain"))); err != nil {
		return nil, err
	}
	for _, s := range sites {
		result, err := a.adopt(ctx, s.Settings, adopt.Input{})
		if err != nil {
			return nil, err
		}
		linted := lint.Run(lint.Subject{Contract: result.Tools, Config: lint.Config{Targets: s.Settings.LintTargets()}})
		if s.Contract, s.Snapshot = result.Tools, result.Snapshot; !linted.Passed {
			s.Standing = linted.Baseline()
		}
		finder := origin.New(result.Tools.Tools, nil)
		for i := range linted.Findings {
			finder.MoveFinding(&linted.Findings[i])
		}
		for i := range result.Probe.Findings {
			finder.Move(&result.Probe.Findings[i].Location, result.Probe.Findings[i].Tool)
		}
		if err := a.report(command, report.Adopted(source.Redacted(s.Settings.Address), result, linted), true); err != nil {
			return nil, err
		}
	}
	return scaffold.FromSites(sites, command.Bool("draft-domain")), nil
}

// sitesOf makes one site of the addresses that share an origin.
func sitesOf(command *cli.Command, folder string, addresses []string) (sites []*scaffold.Site, err error) {
	for _, address := range addresses {
		if i := slices.IndexFunc(sites, func(s *scaffold.Site) bool { return config.SameSite(s.Settings.Address, address) }); i >= 0 {
			sites[i].AddRoute(address)
			continue
		}
		settings, err := siteSettings(command, address, config.NewSite(address))
		if err != nil {
			return nil, err
		}
		settings.Reset, settings.Folder = command.String("reset"), "."
		if _, err := os.Stat(folder); err == nil {
			settings.Folder = folder
		}
		if settings.Start == "" && len(sites) == 0 {
			settings.Start = scaffold.StartCommand(filepath.Join(folder, "package.json"), address)
		}
		site, err := scaffold.NewSite(settings, folder, len(sites))
		if err != nil {
			return nil, err
		}
		sites = append(sites, site)
	}
	return sites, nil
}
