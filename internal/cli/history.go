package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/history"
	"toolpact/internal/data/source"
	"toolpact/internal/report"
)

func (a *app) historyCommand() *cli.Command {
	return reporting(report.History(nil), &cli.Command{
		Name: "history", Usage: "score a suite at each git revision that changed it", ArgsUsage: "[REV]", Before: wantArgs(0, 1),
		Description: `It goes back from REV, or else from the work tree. It opens no site.
  toolpact history
  toolpact history origin/main --suite shop --format html -o history.html`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "limit", Value: 30, Validator: positive[int], Usage: "show the last `N` revisions"},
			&cli.StringFlag{Name: "contract", TakesFile: true, Usage: "follow the file `CONTRACT`, in place of a suite"},
			&cli.StringSliceFlag{Name: "runs", TakesFile: true, Usage: "the runs to grade: `PATH` is a file or a folder"},
			casesFlag(false), domainFlag(), stateFlag(), suiteFlag(), configFlag(),
		},
		Action: a.history,
	})
}

func (a *app) history(ctx context.Context, command *cli.Command) error {
	settings, err := project(command)
	if err != nil {
		return err
	}
	chosen, err := chosenSuite(command, command.String("contract"))
	if err != nil {
		return err
	} else if chosen.Contract == "" {
		return usage(command, "there is no suite to follow; give --contract, or list one in toolpact.yaml")
	}
	if command.IsSet("runs") {
		chosen.Runs = command.StringSlice("runs")
	}
	opts := history.Options{Suite: chosen, From: command.Args().First(), Limit: command.Int("limit"), Disk: &a.disk}
	if command.IsSet("runs") || command.IsSet("cases") || command.IsSet("domain") || command.IsSet("state") || settings.SuiteOf(chosen.Contract).ID == "" {
		chosen.ID = "" // the flags hold for every revision
	} else {
		opts.Settings = settings.File.Path
	}
	for _, flag := range []string{"cases", "runs"} {
		for _, path := range command.StringSlice(flag) {
			if _, err := os.Stat(path); err != nil && opts.From == "" {
				return source.Unreadable(path, err)
			}
		}
	}
	var stop func()
	opts.Progress, stop = a.progress("revisions scored", 0)
	result, err := history.Run(ctx, opts)
	stop()
	if err != nil {
		return err
	}
	return a.report(command, report.History(result), true)
}
