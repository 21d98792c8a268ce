package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/audit"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/surface"
	"toolpact/internal/report"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/load"
)

func domainFlag() cli.Flag {
	return &cli.StringFlag{Name: "domain", TakesFile: true, Usage: "use `DOMAIN`, a built-in name or a file, in place of the contract's"}
}

func stateFlag() cli.Flag {
	return &cli.StringFlag{Name: "state", TakesFile: true, Usage: "start from the state in `FILE`"}
}

func casesFlag(required bool) cli.Flag {
	return &cli.StringSliceFlag{Name: "cases", Required: required, TakesFile: true, Usage: "the cases: `PATH` is a file or a folder"}
}

func contractFlag(required bool) cli.Flag {
	return &cli.StringFlag{Name: "contract", Required: required, TakesFile: true, Usage: "the `CONTRACT`: a file or the URL of a page"}
}

// suiteFlags are the flags that loadSuite reads.
func suiteFlags(needsContract bool, more ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{casesFlag(true), contractFlag(needsContract), domainFlag(), stateFlag(), browserFlag()}, more...)
}

func specOf(command *cli.Command, contract string) load.Spec {
	spec := load.Spec{Contract: contract, Domain: command.String("domain"), State: command.String("state")}
	if command.IsSet("cases") {
		spec.Cases = command.StringSlice("cases")
	}
	return spec
}

// loadSuite loads a suite, and refuses it if any case does not fit.
func (a *app) loadSuite(ctx context.Context, command *cli.Command, spec load.Spec) (*suite.Suite, error) {
	s, err := a.loader(ctx, command).Suite(spec)
	if err != nil {
		return nil, err
	}
	return s, s.Err()
}

// loadChosenCases loads the suite that the flags name, with only the cases of --case, if there are any.
func (a *app) loadChosenCases(ctx context.Context, command *cli.Command) (*suite.Suite, error) {
	s, err := a.loadSuite(ctx, command, specOf(command, command.String("contract")))
	if err == nil && command.IsSet("case") {
		err = s.Keep(command.StringSlice("case"))
	}
	return s, err
}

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
		Description: `With no --runs, it plays each case's script.

  toolpact eval --contract contracts/ticket/v2.yaml --cases evals/ticket --verbose
  toolpact eval --contract tools.json --cases evals.json --runs runs.jsonl --min-pass-rate 0.9
  toolpact eval --cases evals.json --url http://localhost:3000`,
		Flags: suiteFlags(false, append(siteFlags("play the scripts on the page at `URL`, a fresh one for each case"),
			&cli.StringSliceFlag{Name: "runs", TakesFile: true, Usage: "the runs to grade: `PATH` is a file or a folder"},
			&cli.StringSliceFlag{Name: "case", Usage: "grade only the case `ID`"},
			minimumFlag("min-pass-rate", "pass if this `SHARE` of runs does, 0 to 1", 1),
			minimumFlag("min-score", "pass if the mean score reaches `SCORE`, 0 to 100", 100))...),
		Action: a.eval,
	})
}

func (a *app) eval(ctx context.Context, command *cli.Command) error {
	s, err := a.loadChosenCases(ctx, command)
	if err != nil {
		return err
	}
	opts := eval.Options{
		Store: &a.disk, Detail: detail(command),
		Gate: eval.Gate{MinPassRate: optionalFloat(command, "min-pass-rate"), MinScore: optionalFloat(command, "min-score"), ForScripts: true},
	}
	switch hasRuns := command.IsSet("runs"); {
	case hasRuns && command.IsSet("url"):
		return usage(command, "--url is for scripts, so it does not go with --runs")
	case hasRuns:
		opts.Runs = command.StringSlice("runs")
		if command.IsSet("case") {
			opts.Only = command.StringSlice("case")
		}
	case command.IsSet("url"):
		site, err := a.site(ctx, command)
		if err != nil {
			return err
		}
		opts.Script = site.PlayScript
	case s.Contract == nil:
		return usage(command, "there is nothing to grade or to play the scripts on; give --runs, --contract or --url")
	default:
		opts.Script = (*suite.Case).PlayScript
	}
	step, stop := a.progress("runs graded", 0)
	opts.Progress = step
	result, err := eval.Run(s, opts)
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
		Flags:       suiteFlags(true, &cli.StringSliceFlag{Name: "case", Usage: "audit only the case `ID`"}),
		Action: func(ctx context.Context, command *cli.Command) error {
			s, err := a.loadChosenCases(ctx, command)
			if err != nil {
				return err
			}
			result, err := audit.Run(s)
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
			spec, err := specInProject(command, command.Args().First())
			if err != nil {
				return err
			}
			s, err := a.loadSuite(ctx, command, spec)
			if err != nil {
				return err
			}
			return a.report(command, report.Surface(surface.Of(s)), true)
		},
	})
}

// specInProject is specOf, with what the flags leave out taken from the contract's suite.
func specInProject(command *cli.Command, contract string) (load.Spec, error) {
	settings, err := config(command)
	if err != nil {
		return load.Spec{}, err
	}
	spec, listed := specOf(command, contract), settings.SuiteOf(contract)
	if spec.Cases == nil && spec.Domain == "" {
		spec.Cases = listed.Cases
	}
	spec.Domain, spec.State = cmp.Or(spec.Domain, listed.Domain), cmp.Or(spec.State, listed.State)
	return spec, nil
}
