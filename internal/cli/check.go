package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/project"
	"toolpact/internal/analysis/scaffold"
	"toolpact/internal/data/text"
	"toolpact/internal/report"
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
		Name: "check", Usage: "lint and evaluate all that toolpact.yaml lists", Before: wantArgs(0, 0),
		Description: `With --against, it also diffs each contract and compares its scores with a git revision.

  toolpact check
  toolpact check --against origin/main --format markdown`,
		Flags: []cli.Flag{&cli.StringFlag{Name: "against", Usage: "compare with the git revision `REV`"}, configFlag(), browserFlag()},
		Action: func(ctx context.Context, command *cli.Command) error {
			settings, err := config(command)
			switch {
			case err != nil:
				return err
			case settings.File == nil:
				return errors.New("there is no toolpact.yaml here or above; toolpact init writes one")
			case command.IsSet("against") && command.String("against") == "":
				return usage(command, "--against needs a revision")
			}
			step, stop := a.progress("runs graded", 0)
			result, err := settings.Check(project.Options{Loader: a.loader(ctx, command), Against: command.String("against"), Detail: detail(command), Progress: step})
			stop()
			if err != nil {
				return err
			}
			defer result.Close()
			return a.report(command, report.Check(result), result.Passed)
		},
	})
}
