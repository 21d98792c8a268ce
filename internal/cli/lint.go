package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/check"
	"toolpact/internal/analysis/fix"
	"toolpact/internal/data/atomicfile"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/load"
	"toolpact/lint"
)

// choiceFlag takes one of a few words.
func choiceFlag(name, usage string, choices ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage + ": " + strings.Join(choices, ", "), Validator: func(given string) error {
		if !slices.Contains(choices, given) {
			return fmt.Errorf("%s", text.Suggest(given, choices))
		}
		return nil
	}}
}

func (a *app) lintCommand() *cli.Command {
	return reporting(report.Lint(nil), &cli.Command{
		Name: "lint", Usage: "find what is wrong with contracts", ArgsUsage: "CONTRACT...", Before: wantArgs(1, many),
		Description: `A contract is a YAML or JSON file, a folder of them, or the address of a page or server.

  toolpact lint tools.json
  toolpact lint contracts --target webmcp,openai --fail-on warning
  toolpact lint tools.json --fix --dry-run`,
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{Name: "target", Usage: "where the tools must work, `T,...`: " + text.List(value.From(lint.Targets).Texts()) + " (default: what the file shows, else webmcp)"},
			choiceFlag("fail-on", "the mildest `LEVEL` that fails (default: error)", "error", "warning", "info", "never"),
			choiceFlag("preset", "the `NAME` of a preset; strict raises info to warning", "default", "strict"),
			&cli.BoolFlag{Name: "fix", Usage: "make the edits that are certain, keeping comments and layout"},
			&cli.BoolFlag{Name: "dry-run", Usage: "with --fix, show the edits as a diff and change nothing"},
			&cli.StringFlag{Name: "baseline", TakesFile: true, Usage: "let the findings in `FILE` stand"},
			&cli.StringFlag{Name: "write-baseline", TakesFile: true, Usage: "write today's findings to `FILE`, for --baseline"},
			&cli.StringSliceFlag{Name: "cases", TakesFile: true, Usage: "replay the scripts in `PATH`, to measure results"},
			domainFlag(), configFlag(),
		}, siteFlags()...),
		Action: a.lint,
	})
}

func (a *app) lint(ctx context.Context, command *cli.Command) error {
	if command.Bool("dry-run") && (!command.Bool("fix") || command.IsSet("write-baseline") || command.String("format") != "text") {
		return usage(command, "--dry-run goes with --fix, and writes only a diff")
	}
	settings, err := project(command)
	if err != nil {
		return err
	}
	run := func(loader load.Loader) (*lint.Report, error) { return lintPaths(command, loader, settings) }
	loader := a.loader(ctx, command)
	result, err := run(loader)
	if err == nil && command.IsSet("write-baseline") {
		err = a.spare(command, "write-baseline", aBaseline)
	}
	if err == nil && command.Bool("fix") {
		err = a.spareOutput(command) // before any edit is saved
	}
	if err == nil && command.Bool("fix") {
		var mended fix.Edits
		if result, mended, err = fix.Plan(loader, result, run); err == nil && command.Bool("dry-run") && len(mended) > 0 {
			return cmp.Or(a.writeString(command, text.PrintableLines(mended.Diff())), errGate)
		} else if err == nil {
			err = mended.Save(func(path string, edits int) { a.tell("%s: made %s", path, text.Count(edits, "edit")) })
		}
	}
	if err != nil {
		return err
	}
	if path := command.String("write-baseline"); path != "" {
		probes := keptBaseline(path, func(known lint.Known) bool { return lint.IsOther(known.Rule) })
		if err = atomicfile.WriteString(path, append(result.Baseline(), probes...).File()); err == nil {
			a.tell("wrote %s; name it with --baseline, or as lint.baseline in toolpact.yaml", path)
		}
		return err
	}
	return a.report(command, report.Lint(result), result.Passed)
}

// lintPaths lints each contract under the settings of its suite, if it has one.
func lintPaths(command *cli.Command, loader load.Loader, settings *config.Project) (*lint.Report, error) {
	contracts, err := loader.Contracts(command.Args().Slice(), command.String("domain"))
	if err != nil {
		return nil, err
	}
	var subjects []lint.Subject
	for _, c := range contracts {
		listed := settings.SuiteOf(asGiven(command, c.File.Path))
		subject := lint.Subject{Contract: c}
		if subject.Config, err = lintSettings(command, loader, listed.Lint); err == nil && listed.Domain != "" && !command.IsSet("domain") {
			c.Domain, err = loader.Domain(listed.Domain)
		}
		if err != nil {
			return nil, err
		}
		if command.IsSet("cases") {
			loaded, err := suite.LoadFor(loader, c, load.Spec{Cases: command.StringSlice("cases")})
			if err != nil {
				return nil, err
			}
			subject.ResultSizes = check.ResultSizes(loaded)
		}
		subjects = append(subjects, subject)
	}
	result := lint.Run(subjects...)
	for _, subject := range subjects {
		result.Add(subject.Config, subject.Config.UnusedIgnores(false))
	}
	return result, nil
}

// asGiven returns the argument that a contract came from. A page's path lacks the URL's credentials.
func asGiven(command *cli.Command, path string) string {
	for _, arg := range command.Args().Slice() {
		if source.Redacted(arg) == path {
			return arg
		}
	}
	return path
}

func lintSettings(command *cli.Command, loader load.Loader, settings lint.Config) (_ lint.Config, err error) {
	if command.IsSet("target") {
		if settings.Targets, err = lint.ParseTargets(strings.Split(strings.Join(command.StringSlice("target"), ","), ",")); err != nil {
			return settings, err
		}
	}
	if command.IsSet("preset") {
		settings.Strict = command.String("preset") == "strict"
	}
	settings.FailOn = cmp.Or(lint.Severity(command.String("fail-on")), settings.FailOn)
	settings.BaselinePath = cmp.Or(command.String("baseline"), settings.BaselinePath)
	if command.IsSet("write-baseline") {
		return settings, nil
	}
	return config.WithBaseline(loader.Store, settings)
}

func (a *app) explainCommand() *cli.Command {
	return reporting(report.Rules(nil), &cli.Command{
		Name: "explain", Usage: "list the rules of lint and probe, or document one", ArgsUsage: "[RULE]", Before: wantArgs(0, 1),
		Description: "  toolpact explain\n  toolpact explain hint-not-boolean",
		Action: func(_ context.Context, command *cli.Command) error {
			if !command.Args().Present() {
				return a.report(command, report.Rules(lint.All()), true)
			}
			rule, err := lint.Find(command.Args().First())
			if err != nil {
				return err
			}
			return a.report(command, report.Rules([]*lint.Rule{rule}), true)
		},
	})
}
