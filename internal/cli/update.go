package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/adopt"
	"toolpact/internal/analysis/snapshot"
	"toolpact/internal/data/atomicfile"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/snapfile"
)

// adopt opens a site, and takes it as it is.
func (a *app) adopt(ctx context.Context, site *config.Site, in adopt.Input) (*adopt.Result, error) {
	opened, visit, err := a.visit(ctx, site)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	step, stop := a.progress("steps taken", 0)
	defer stop()
	in.Opened, in.Player = opened, snapshot.Player{Site: site, Visit: visit, SignIn: a.secrets(), Now: time.Now, Progress: step}
	return adopt.Run(ctx, in)
}

// update writes each site's contract and snapshot again.
func (a *app) update(ctx context.Context, command *cli.Command, settings *config.Project) error {
	hasSite := false
	for _, s := range settings.Suites {
		if s.Site == nil {
			continue
		}
		hasSite = true
		if err := a.updateSuite(ctx, command, s); err != nil {
			return err
		}
	}
	if !hasSite {
		return usage(command, "--update writes what a site does, and %s lists none", settings.File.Path)
	}
	return nil
}

func (a *app) updateSuite(ctx context.Context, command *cli.Command, s *config.Suite) error {
	site, err := siteSettings(command, command.String("url"), s.Site)
	if err != nil {
		return err
	}
	in, err := a.suiteSoFar(ctx, command, s)
	if err != nil {
		return err
	}
	if in.Snapshot != nil && site.AllowedCalls().IsBelow(s.Site.AllowedCalls()) {
		return usage(command, "at that address site.calls is only %s, so the snapshot would lose its writes; set site.calls", site.AllowedCalls())
	}
	result, err := a.adopt(ctx, site, in)
	if err != nil {
		return err
	}
	if err := a.tellOfLosses(in, result); err != nil {
		return err
	}
	if result.Captured.Gone != nil {
		a.tell("no longer registered, and so left out: %s", text.List(result.Captured.Gone))
	}
	if result.Unsteady != nil {
		a.tell("not held, as they did not go the same way each time: %s", text.List(result.Unsteady))
	}
	switch {
	case source.IsAddress(s.Contract):
	case in.Contract != nil && value.Equal(in.Contract.File.Root, result.Captured.Document):
		a.tell("%s is up to date", s.Contract)
	case isJSONFile(s.Contract):
		err = a.saveFile(s.Contract, result.Captured.Document.Indented()+"\n")
	default:
		err = a.saveFile(s.Contract, result.Captured.Text(in.Contract))
	}
	if err != nil || s.Snapshot == "" {
		return err
	}
	if in.Snapshot != nil && in.Snapshot.Text() == result.Snapshot.Text() {
		a.tell("%s is up to date", s.Snapshot)
		return nil
	}
	for _, known := range result.Snapshot.Findings {
		if in.Snapshot == nil || !slices.Contains(in.Snapshot.Findings, known) {
			a.tell("the snapshot now lets %s stand on %s; toolpact probe shows it", known.Rule, known.Tool)
		}
	}
	return a.saveFile(s.Snapshot, result.Snapshot.Text())
}

// tellOfLosses names the tools that no longer work. Where that is all of them, the site is not in a state to be taken as it is.
func (a *app) tellOfLosses(in adopt.Input, result *adopt.Result) error {
	if in.Snapshot == nil {
		return nil
	}
	before, now := snapshot.Uncovered(in.Snapshot, result.Tools), snapshot.Uncovered(result.Snapshot, result.Tools)
	lost := slices.DeleteFunc(slices.Clone(now), func(tool string) bool { return slices.Contains(before, tool) })
	if len(lost) > 0 && !slices.ContainsFunc(result.Tools.Names(), func(tool string) bool { return !slices.Contains(now, tool) }) {
		return errors.New("no call succeeds any more, so nothing was written; toolpact check shows the refusals, and an expired sign-in is the usual cause")
	} else if len(lost) > 0 {
		a.tell("no call of %s succeeds any more", text.List(lost))
	}
	return nil
}

// suiteSoFar loads what there is of a suite's files. One that is there must load, since it is about to be replaced.
func (a *app) suiteSoFar(ctx context.Context, command *cli.Command, s *config.Suite) (in adopt.Input, err error) {
	if in.Lint, err = config.WithBaseline(&a.disk, s.Lint); err != nil {
		return in, err
	}
	if in.Contract, err = earlierContract(s.Contract); err != nil {
		return in, err
	}
	in.ContractOnly = s.Snapshot == ""
	if _, missing := os.Stat(s.Snapshot); !in.ContractOnly && !errors.Is(missing, fs.ErrNotExist) {
		if in.Snapshot, err = snapfile.Load(&a.disk, s.Snapshot); err != nil {
			return in, fmt.Errorf("%w\n%s was left as it is; mend or remove it, and update again", err, s.Snapshot)
		}
	}
	in.Cases, err = a.casesToPlay(ctx, command, s.Spec, s.Cases)
	return in, err
}

func (a *app) saveFile(path, content string) error {
	err := atomicfile.WriteString(path, content)
	if err == nil {
		a.tell("wrote %s", path)
	}
	return err
}
