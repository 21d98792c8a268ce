package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/try"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/spec/runs"
)

func (a *app) tryCommand() *cli.Command {
	return reporting(report.Try(nil), &cli.Command{
		Name: "try", Usage: "make a call, or work out an expression, and show what comes of it", ArgsUsage: "[NAME [ARGS]]...",
		Description: `NAME is a tool or an effect, or person:ACTION. ARGS is an object, as YAML or JSON. It exits 1 if a step fails.
  toolpact try --contract contracts/counter/v1.yaml increment '{amount: 2}' person:accept '{proposalId: proposal-1}'
  toolpact try --domain contracts/review/domain.yaml --expr 'size(state.clauses)'`,
		Flags: suiteFlags(urlFlag("make the calls on the page or server at `ADDRESS`"), offlineFlag(),
			&cli.StringFlag{Name: "case", Usage: "start from the state and setup of the case `ID`"},
			&cli.StringFlag{Name: "expr", Usage: "work out `EXPRESSION` after the steps"}),
		Action: a.try,
	})
}

func stepsIn(command *cli.Command) (steps []runs.Step, err error) {
	for _, word := range command.Args().Slice() {
		last := len(steps) - 1
		switch action, isPersons := strings.CutPrefix(word, "person:"); {
		case isPersons:
			steps = append(steps, runs.Step{Person: action, Args: value.EmptyObject})
		case !strings.HasPrefix(word, "{"):
			steps = append(steps, runs.Step{Tool: word, Args: value.EmptyObject})
		case last < 0 || steps[last].Args != value.EmptyObject:
			return nil, usage(command, "arguments come after the name of their step")
		default:
			f, err := source.Parse("the arguments of "+steps[last].Name()+".yaml", word)
			if err != nil {
				return nil, err
			}
			steps[last].Args = f.Root
		}
	}
	return steps, nil
}

func (a *app) try(ctx context.Context, command *cli.Command) error {
	steps, err := stepsIn(command)
	if err != nil {
		return err
	} else if steps == nil && command.String("expr") == "" {
		return usage(command, "give a tool to call, or --expr")
	}
	chosen, err := chosenSuite(command, command.String("contract"))
	if err != nil {
		return err
	}
	if !command.IsSet("case") {
		chosen.Cases = nil
	}
	s, err := a.loadSuite(ctx, command, chosen.Spec)
	if err != nil {
		return err
	}
	opts := try.Options{On: s.Offline(nil), Steps: steps, Expression: command.String("expr")}
	if command.IsSet("case") {
		if opts.From, err = s.Case(command.String("case")); err != nil {
			return err
		}
	}
	if chosen.Site != nil && (s.Domain == nil || command.IsSet("url")) {
		if _, opts.On, err = a.visit(ctx, chosen.Site); err != nil {
			return err
		}
	} else if s.Domain == nil && steps != nil {
		return usage(command, "nothing would answer the call; give --domain or --url")
	}
	result, err := try.Run(ctx, s, opts)
	if err != nil {
		return err
	}
	return a.report(command, report.Try(result), result.Passed)
}
