package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/parallel"
	"toolpact/internal/report"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/lint"
)

// loadBoth loads the contracts OLD and NEW at once.
func (a *app) loadBoth(ctx context.Context, command *cli.Command) (before, after *contract.Contract, err error) {
	type loaded struct {
		*contract.Contract
		err error
	}
	loader := a.loader(ctx, command)
	both := parallel.Map(command.Args().Slice(), func(path string) (l loaded) {
		l.Contract, l.err = loader.Contract(path, command.String("domain"))
		return l
	})
	if err := errors.Join(both[0].err, both[1].err); err != nil {
		return nil, nil, err
	}
	return both[0].Contract, both[1].Contract, diff.Comparable(both[0].Contract, both[1].Contract)
}

func (a *app) diffCommand() *cli.Command {
	return reporting(report.Diff(nil), &cli.Command{
		Name: "diff", Usage: "show what changed between two contracts, and what it breaks", ArgsUsage: "OLD NEW", Before: wantArgs(2, 2),
		Description: `By default it fails on a breaking change, an undecided one, or a weakened safety hint.

  toolpact diff contracts/ticket/v1.yaml contracts/ticket/v2.yaml
  toolpact diff contract.yaml http://localhost:3000`,
		Flags: append([]cli.Flag{choiceFlag("fail-on", "the mildest `CHANGE` that fails (default: weakened)", diff.Thresholds...), domainFlag(), configFlag()}, siteFlags()...),
		Action: func(ctx context.Context, command *cli.Command) error {
			settings, err := project(command)
			if err != nil {
				return err
			}
			before, after, err := a.loadBoth(ctx, command)
			if err != nil {
				return err
			}
			result := diff.Contracts(before, after, diff.Options{
				FailOn: cmp.Or(diff.Threshold(command.String("fail-on")), diff.Threshold(settings.DiffFailOn)), Accept: settings.SuiteOf(command.Args().Get(1)).Accept,
			})
			return a.report(command, report.Diff(result), result.Passed)
		},
	})
}

func (a *app) compareCommand() *cli.Command {
	runsFlag := func(name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, TakesFile: true, Usage: usage}
	}
	return reporting(report.Compare(nil), &cli.Command{
		Name: "compare", Usage: "score two contract versions side by side", ArgsUsage: "OLD NEW", Before: wantArgs(2, 2),
		Description: `Scripts and --runs are replayed on both versions, which is exact. Separate
recordings are tested against chance. It fails on the verdict "regressed", and
where the runs could not be compared.

  toolpact compare v1.yaml v2.yaml --cases evals
  toolpact compare v1.yaml v2.yaml --cases evals --old-runs v1.jsonl --new-runs v2.jsonl`,
		Flags: []cli.Flag{
			casesFlag(true), runsFlag("runs", "replay the runs in `PATH` on both versions"),
			runsFlag("old-runs", "the runs in `PATH` were recorded under OLD"), runsFlag("new-runs", "the runs in `PATH` were recorded under NEW"),
			&cli.StringSliceFlag{Name: "case", Usage: "compare only the case `ID`"}, domainFlag(), stateFlag(), browserFlag(),
		},
		Action: a.compare,
	})
}

func (a *app) compare(ctx context.Context, command *cli.Command) error {
	if command.IsSet("old-runs") != command.IsSet("new-runs") {
		return usage(command, "--old-runs and --new-runs go together")
	}
	before, after, err := a.loadBoth(ctx, command)
	if err != nil {
		return err
	}
	side := func(c *contract.Contract, runsFlag string) (s compare.Side, err error) {
		s = compare.Side{Store: &a.disk, Lint: lint.Run(lint.Subject{Contract: c}).Counts}
		if command.IsSet(runsFlag) {
			s.Runs = command.StringSlice(runsFlag)
		}
		s.Suite, err = suite.LoadFor(a.loader(ctx, command), c, specOf(command, ""))
		if err == nil && command.IsSet("case") {
			err = s.Suite.Keep(command.StringSlice("case"))
		}
		return s, err
	}
	in := compare.Input{Diff: diff.Contracts(before, after, diff.Options{}), SharedStore: &a.disk, Keep: detail(command).Runs}
	if command.IsSet("case") {
		in.Only = command.StringSlice("case")
	}
	if command.IsSet("runs") {
		in.Shared = command.StringSlice("runs")
	}
	if in.Old, err = side(before, "old-runs"); err != nil {
		return err
	}
	if in.New, err = side(after, "new-runs"); err != nil {
		return err
	}
	step, stop := a.progress("runs graded", 0)
	in.Progress = step
	result, err := compare.Run(ctx, in)
	stop()
	if err != nil {
		return err
	}
	return a.report(command, report.Compare(result), result.Passed)
}
