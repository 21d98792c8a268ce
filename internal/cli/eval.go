package cli

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/audit"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/surface"
	"toolpact/internal/report"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
)

func minimumFlag(name, usage string, most float64) cli.Flag {
	return &cli.FloatFlag{Name: name, Usage: usage, HideDefault: true, Validator: func(given float64) error {
		if given >= 0 && given <= most {
			return nil
		}
		return fmt.Errorf("it must be from 0 to %g", most)
	}}
}

func optionalFloat(command *cli.Command, name string) *float64 {
	if !command.IsSet(name) {
		return nil
	}
	return new(command.Float(name))
}

func (a *app) evalCommand() *cli.Command {
	return reporting(report.Eval(nil), &cli.Command{
		Name: "eval", Usage: "replay runs and grade them", Before: wantArgs(0, 0),
		Description: `With no --runs, it plays each case's script: on the site, if --url or the suite names one.
  toolpact eval

  toolpact eval --contract contracts/ticket/v2.yaml --cases evals/ticket --verbose
  toolpact eval --contract tools.json --cases evals.json --runs runs.jsonl --min-pass-rate 0.9
  toolpact eval --cases evals.json --url http://localhost:3000`,
		Flags: suiteFlags(urlFlag("play the scripts on the page or server at `ADDRESS`, afresh for each case"), offlineFlag(),
			&cli.StringSliceFlag{Name: "runs", TakesFile: true, Usage: "the runs to grade: `PATH` is a file or a folder"},
			&cli.StringSliceFlag{Name: "case", Usage: "grade only the case `ID`"},
			minimumFlag("min-pass-rate", "pass if this `SHARE` of runs does, 0 to 1", 1),
			minimumFlag("min-score", "pass if the mean score reaches `SCORE`, 0 to 100", 100)),
		Action: a.eval,
	})
}

func (a *app) eval(ctx context.Context, command *cli.Command) error {
	chosen, s, err := a.loadChosenCases(ctx, command)
	if err != nil {
		return err
	}
	opts := eval.Options{
		Store: &a.disk, Detail: detail(command),
		Gate: config.Gate{MinPassRate: optionalFloat(command, "min-pass-rate"), MinScore: optionalFloat(command, "min-score"), ForScripts: true},
	}
	switch hasRuns := command.IsSet("runs"); {
	case hasRuns && command.IsSet("url"):
		return usage(command, "--url is for scripts, so it does not go with --runs")
	case hasRuns:
		opts.Runs, opts.Accepted = command.StringSlice("runs"), eval.Breaks{Accepted: chosen.Accept}
		if command.IsSet("case") {
			opts.Only = command.StringSlice("case")
		}
	case chosen.Site != nil:
		_, visit, err := a.visit(ctx, chosen.Site)
		if err != nil {
			return err
		}
		opts.Script = func(c *suite.Case) (*suite.Result, error) { return c.PlayOn(ctx, visit) }
		opts.MustPlay = true
	case s.Contract == nil:
		return usage(command, "there is nothing to grade or to play the scripts on; give --runs, --contract or --url")
	default:
		opts.Script = (*suite.Case).PlayScript
	}
	step, stop := a.progress("runs graded", 0)
	opts.Progress = step
	result, err := eval.Run(ctx, s, opts)
	stop()
	if err != nil {
		return err
	}
	defer result.Close()
	return a.report(command, report.Eval(result), result.Passed)
}

func (a *app) auditCommand() *cli.Command {
	return reporting(report.Audit(nil), &cli.Command{
		Name: "audit", Usage: "test the cases: spoil each script, and list what no check catches", Before: wantArgs(0, 0),
		Description: "  toolpact audit --contract contracts/ticket/v2.yaml --cases evals/ticket",
		Flags:       suiteFlags(&cli.StringSliceFlag{Name: "case", Usage: "audit only the case `ID`"}),
		Action: func(ctx context.Context, command *cli.Command) error {
			_, s, err := a.loadChosenCases(ctx, command)
			if err != nil {
				return err
			} else if s.Contract == nil {
				return usage(command, "audit needs --contract")
			}
			result, err := audit.Run(ctx, s)
			if err != nil {
				return err
			}
			return a.report(command, report.Audit(result), result.Passed)
		},
	})
}

func (a *app) surfaceCommand() *cli.Command {
	return reporting(report.Surface(nil), &cli.Command{
		Name: "surface", Usage: "show which tools an agent has when, and what only a person may do", ArgsUsage: "CONTRACT", Before: wantArgs(1, 1),
		Description: `As markdown it also draws the phases that the cases walk through: those of
--cases, or else of the contract's suite in toolpact.yaml.

  toolpact surface contracts/clause/v1.yaml --format markdown`,
		Flags: []cli.Flag{casesFlag(false), domainFlag(), stateFlag(), configFlag(), browserFlag()},
		Action: func(ctx context.Context, command *cli.Command) error {
			chosen, err := chosenSuite(command, command.Args().First())
			if err != nil {
				return err
			}
			s, err := a.loadSuite(ctx, command, chosen.Spec)
			if err != nil {
				return err
			}
			return a.report(command, report.Surface(surface.Of(s)), true)
		},
	})
}
