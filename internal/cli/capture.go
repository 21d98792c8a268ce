package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"toolpact/domain"
	"toolpact/internal/analysis/capture"
	"toolpact/internal/analysis/export"
	"toolpact/internal/analysis/snapshot"
	"toolpact/internal/analysis/tour"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/load"
	"toolpact/internal/spec/snapfile"
	"toolpact/internal/target"
)

func (a *app) captureCommand() *cli.Command {
	return reporting(report.Contract(nil, ""), &cli.Command{
		Name: "capture", Usage: "write the tools of live pages, or of a server, as one contract", ArgsUsage: "[ADDRESS...]",
		Description: `With no address, it opens the routes of the suite's site and plays its cases, to see the
tools that come later. If --output is a contract already, its bindings and comments are kept.
  toolpact capture http://localhost:3000/ http://localhost:3000/cart --output contracts/shop.yaml
  toolpact capture --output contracts/shop.yaml`,
		Flags:  append([]cli.Flag{casesFlag(false), suiteFlag(), configFlag()}, siteFlags()...),
		Action: a.capture,
	})
}

func (a *app) capture(ctx context.Context, command *cli.Command) error {
	earlier, err := earlierContract(command.String("output"))
	if err != nil {
		return err
	}
	var captured capture.Result
	if command.Args().Present() && !command.IsSet("cases") {
		captured, err = a.captureAddresses(ctx, command, command.Args().Slice(), earlier)
	} else {
		captured, err = a.captureSuite(ctx, command, earlier)
	}
	if err != nil {
		return err
	}
	if captured.Gone != nil {
		a.tell("no longer registered, and so left out: %s", text.List(captured.Gone))
	}
	comments := ""
	if earlier != nil && value.Equal(earlier.File.Root, captured.Document) {
		a.tell("%s is up to date", earlier.File.Path)
		return nil
	} else if earlier != nil && !earlier.File.IsJSON() {
		comments = earlier.File.Text
	}
	if !command.IsSet("format") && isJSONFile(command.String("output")) {
		_ = command.Set("format", "json")
	}
	return a.report(command, report.Contract(captured.Document, comments), true)
}

// captureSuite sees a site's tools on each of its routes, and after each step of each case.
func (a *app) captureSuite(ctx context.Context, command *cli.Command, earlier *contract.Contract) (captured capture.Result, err error) {
	listed, err := listedSuite(command, "")
	if err != nil {
		return captured, err
	} else if listed.Site == nil && !command.Args().Present() {
		return captured, usage(command, "capture needs an ADDRESS, or a suite with a site")
	}
	settings, err := siteSettings(command, command.Args().First(), listed.Site)
	if err != nil {
		return captured, err
	}
	settings.Routes = append(slices.Clip(settings.Routes), command.Args().Tail()...)
	opened, visit, err := a.visit(ctx, settings)
	if err != nil {
		return captured, err
	}
	in := capture.Input{Earlier: earlier, Routes: settings.Routes, Due: map[string]bool{}}
	if in.Missing, err = tour.Routes(ctx, visit, settings, earlier); err != nil {
		return captured, err
	}
	paths := listed.Cases
	if command.IsSet("cases") {
		paths = command.StringSlice("cases")
	}
	cases, err := a.casesToPlay(ctx, command, listed.Spec, paths)
	if err != nil {
		return captured, err
	}
	if err := a.playToSee(ctx, visit, cases, in.Due); err != nil {
		return captured, err
	}
	if err := a.replayToSee(ctx, visit, listed, settings); err != nil {
		return captured, err
	}
	in.Sightings = opened.Sightings()
	captured = capture.Of(in)
	return captured, captured.Usable(source.Redacted(settings.Address))
}

// playToSee plays cases for the tools that they bring, and notes those that they call.
func (a *app) playToSee(ctx context.Context, on target.Target, cases []*suite.Case, called map[string]bool) error {
	for _, c := range cases {
		result, err := c.PlayOn(ctx, on)
		if err != nil {
			return err
		} else if !result.Passed {
			a.tell("%s does not pass, so later tools may be missing: %s", c.ID, result.FirstFailure())
		}
		for j := range result.Steps {
			called[result.Steps[j].Tool] = true
		}
	}
	return nil
}

// replayToSee plays a suite's snapshot, if it has one, for the tools that only exploring came to.
func (a *app) replayToSee(ctx context.Context, on target.Visit, listed *config.Suite, site *config.Site) error {
	if _, err := os.Stat(listed.Snapshot); err != nil {
		return nil
	}
	held, err := snapfile.Load(&a.disk, listed.Snapshot)
	if err != nil {
		return err
	}
	player := snapshot.Player{Site: site, Visit: on, Now: time.Now, Progress: func() {}}
	_, err = player.Replay(ctx, held, &contract.Contract{})
	return err
}

// casesToPlay loads cases for a contract that may be out of date. One that names a tool which it lacks as yet is played without it.
func (a *app) casesToPlay(ctx context.Context, command *cli.Command, spec load.Spec, paths []string) ([]*suite.Case, error) {
	if paths == nil {
		return nil, nil
	}
	spec.Cases, spec.Live = paths, true
	// The contract may be what is being written, so it does not count as an input.
	loader := a.loader(ctx, command)
	loader.Store = source.Disk{}
	bare, err := suite.Load(loader, load.Spec{Cases: paths, Live: true})
	if err != nil {
		return nil, err
	}
	cases := slices.Clone(bare.Cases)
	bound, _ := suite.Load(loader, spec)
	for i := 0; bound != nil && i < len(cases); i++ {
		if bound.Cases[i].Err == nil {
			cases[i] = bound.Cases[i]
		}
	}
	return cases, nil
}

func isJSONFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// earlierContract returns the contract that writing to a path would replace, or nil.
func earlierContract(path string) (*contract.Contract, error) {
	if !source.IsDocument(path) || source.IsAddress(path) {
		return nil, nil
	}
	content, err := source.ReadText(source.Disk{}, path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(content) == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	f, err := source.Parse(path, content)
	var earlier *contract.Contract
	if err == nil {
		earlier, err = contract.Read(f)
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s was left as it is; mend or remove it, and try again", err, path)
	}
	return earlier, nil
}

func (a *app) exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "write a contract as registerTool code, or as a plain tools list", ArgsUsage: "CONTRACT", Before: wantArgs(1, 1),
		Description: "  toolpact export contracts/ticket/v2.yaml --output tools.js\n  toolpact export contracts/ticket/v2.yaml --format json",
		Flags:       []cli.Flag{choiceFlag("format", "the `FORMAT` (default: js, or json for such an --output)", "js", "json"), outputFlag(), browserFlag()},
		Action: func(ctx context.Context, command *cli.Command) error {
			c, err := a.loader(ctx, command).Contract(command.Args().First(), "")
			if err != nil {
				return err
			}
			for _, t := range c.Tools {
				if effect := c.EffectOf(t); effect != nil && !effect.Allows(domain.Agent) {
					return c.File.Problem(t.Node.Pos(), "%s would let an agent %s, which only a person may; remove the tool", t.Name, effect.Name)
				}
			}
			if isJSONFile("." + cmp.Or(command.String("format"), command.String("output"))) {
				return a.writeString(command, export.List(c))
			}
			return a.writeString(command, export.Module(c))
		},
	}
}
