package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/finding"
	"toolpact/internal/analysis/probe"
	"toolpact/internal/analysis/search"
	"toolpact/internal/data/atomicfile"
	"toolpact/internal/data/source"
	"toolpact/internal/report"
	"toolpact/internal/spec/config"
	"toolpact/lint"
)

// probeRules are the rules that probe runs, on sites and on domains.
func probeRules() []*lint.Rule { return slices.Concat(probe.Rules(), search.Rules) }

func callsFlag() cli.Flag {
	return choiceFlag("calls", "which `TOOLS` may be called unasked (default: write for a page on this machine, else read)", config.CallChoices...)
}

func (a *app) probeCommand() *cli.Command {
	return reporting(report.Probe(nil), &cli.Command{
		Name: "probe", Usage: "find the faults of a site, or of a contract's domain, with no case written", ArgsUsage: "[ADDRESS | CONTRACT]", Before: wantArgs(0, 1),
		Description: `With no argument, it probes the suite's site.
  toolpact probe http://localhost:3000/
  toolpact probe "mcp:npx my-server" --calls write
  toolpact probe contracts/review/v1.yaml`,
		Flags: append([]cli.Flag{
			callsFlag(),
			&cli.Uint64Flag{Name: "seed", Usage: "choose among values by the number `N`; the same gives the same report"},
			&cli.IntFlag{Name: "budget", Validator: positive[int], HideDefault: true, Usage: "stop after `N` steps (default: enough for most)"},
			choiceFlag("fail-on", "the mildest `LEVEL` that fails (default: error)", "error", "warning", "info", "never"),
			&cli.StringFlag{Name: "baseline", TakesFile: true, Usage: "let the findings in `FILE` stand"},
			&cli.StringFlag{Name: "write-baseline", TakesFile: true, Usage: "add today's findings to `FILE`, for --baseline"},
			&cli.StringFlag{Name: "write-cases", TakesFile: true, Usage: "write each finding's steps to the new `FILE`, as cases"},
			casesFlag(false), domainFlag(), stateFlag(), suiteFlag(), configFlag(),
		}, siteFlags()...),
		Action: a.probe,
	})
}

func (a *app) probe(ctx context.Context, command *cli.Command) error {
	run := a.probeSite
	if given := command.Args().First(); given != "" && !source.IsAddress(given) {
		run = a.probeDomain
	}
	result, err := run(ctx, command)
	if err != nil {
		return err
	}
	if err := a.saveCases(command, result); err != nil {
		return err
	}
	if command.IsSet("write-baseline") {
		return a.saveBaseline(command, result)
	}
	return a.report(command, report.Probe(result), result.Passed)
}

// saveBaseline replaces probe's findings in a baseline, and keeps lint's.
func (a *app) saveBaseline(command *cli.Command, result *finding.Report) error {
	path := command.String("write-baseline")
	if err := a.spare(command, "write-baseline", aBaseline); err != nil {
		return err
	}
	isLints := func(known lint.Known) bool { return !lint.IsOther(known.Rule) }
	err := atomicfile.WriteString(path, append(keptBaseline(path, isLints), result.Baseline()...).File())
	if err == nil {
		a.tell("wrote %s; name it with --baseline, or as lint.baseline in toolpact.yaml", path)
	}
	return err
}

// keptBaseline returns some of the entries of a baseline file, which need not be there.
func keptBaseline(path string, keep func(lint.Known) bool) lint.Baseline {
	earlier, _ := config.WithBaseline(source.Disk{}, lint.Config{BaselinePath: path})
	return slices.DeleteFunc(earlier.Baseline, func(known lint.Known) bool { return !keep(known) })
}

func (a *app) saveCases(command *cli.Command, result *finding.Report) error {
	path := command.String("write-cases")
	if path == "" {
		return nil
	} else if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already; give --write-cases another file", path)
	}
	written := result.Cases()
	if written == nil {
		a.tell("no finding has steps, so %s was not written", path)
		return nil
	}
	err := atomicfile.WriteString(path, source.YAML(a.secrets().Value(written), ""))
	if err == nil {
		a.tell("wrote %s", path)
	}
	return err
}
