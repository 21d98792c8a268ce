package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/load"
)

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", TakesFile: true, Usage: "the project's settings `FILE` (default: the nearest toolpact.yaml)"}
}

func domainFlag() cli.Flag {
	return &cli.StringFlag{Name: "domain", TakesFile: true, Usage: "use `DOMAIN`, a built-in name or a file, in place of the contract's"}
}

func stateFlag() cli.Flag {
	return &cli.StringFlag{Name: "state", TakesFile: true, Usage: "start from the state in `FILE`"}
}

func casesFlag(required bool) cli.Flag {
	return &cli.StringSliceFlag{Name: "cases", Required: required, TakesFile: true, Usage: "the cases: `PATH` is a file or a folder"}
}

func suiteFlag() cli.Flag {
	return &cli.StringFlag{Name: "suite", Usage: "take what other flags leave out from the suite `ID` of toolpact.yaml (default: that of the contract, else the only one, unless --domain, or --cases with an address or --runs, is given)"}
}

func offlineFlag() cli.Flag {
	return &cli.BoolFlag{Name: "offline", Usage: "leave the suite's site out"}
}

// suiteFlags are the flags that chosenSuite reads.
func suiteFlags(more ...cli.Flag) []cli.Flag {
	contract := &cli.StringFlag{Name: "contract", TakesFile: true, Usage: "the `CONTRACT`: a file, or the address of a page or server"}
	return slices.Concat([]cli.Flag{casesFlag(false), contract, domainFlag(), stateFlag(), suiteFlag(), configFlag()}, more, siteFlags())
}

// project returns the project's settings, which are empty outside a project.
func project(command *cli.Command) (*config.Project, error) { return projectIn(source.Disk{}, command) }

func projectIn(store source.Store, command *cli.Command) (*config.Project, error) {
	path := command.String("config")
	if path == "" {
		if path = config.Find(); path == "" {
			return &config.Project{}, nil
		}
	}
	return config.Load(store, path)
}

func specOf(command *cli.Command, contract string) load.Spec {
	spec := load.Spec{Contract: contract, Domain: command.String("domain"), State: command.String("state")}
	if command.IsSet("cases") {
		spec.Cases = command.StringSlice("cases")
	}
	return spec
}

// listedSuite returns the suite of toolpact.yaml that a command means: that of --suite, else of
// the contract, else, unless the flags stand alone, the only one. With none, it has the project's own settings.
func listedSuite(command *cli.Command, contract string) (*config.Suite, error) {
	settings, err := project(command)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, s := range settings.Suites {
		ids = append(ids, s.ID)
	}
	switch id := command.String("suite"); {
	case id != "" && settings.Suite(id) == nil:
		return nil, fmt.Errorf("there is no suite %q; %s", id, text.Suggest(id, ids))
	case id != "":
		return settings.Suite(id), nil
	case contract != "" || standsAlone(command) || ids == nil:
		return settings.SuiteOf(contract), nil
	case len(ids) > 1:
		return nil, usage(command, "give --suite one of %s", text.List(ids))
	}
	return settings.Suites[0], nil
}

// standsAlone reports whether a command that names no contract needs none from a suite.
func standsAlone(command *cli.Command) bool {
	hasAnswers := command.IsSet("url") || command.IsSet("runs") || command.Args().Present() && command.Name != "try" && command.Name != "history"
	return command.IsSet("domain") || command.IsSet("cases") && hasAnswers || command.Name == "try" && command.IsSet("url")
}

// chosenSuite returns the listed suite with the flags laid over it. It keeps its site only
// where that is asked for: by --url, or by naming no contract. A named contract works offline.
func chosenSuite(command *cli.Command, contract string) (*config.Suite, error) {
	listed, err := listedSuite(command, contract)
	if err != nil {
		return nil, err
	}
	s := new(*listed)
	s.Spec = specOf(command, cmp.Or(contract, listed.Contract))
	if s.Cases == nil && s.Domain == "" {
		s.Cases = listed.Cases
	}
	s.Domain, s.State = cmp.Or(s.Domain, listed.Domain), cmp.Or(s.State, listed.State)
	s.Live, s.Site = listed.Site != nil || command.IsSet("url"), nil
	if command.IsSet("url") && command.Bool("offline") {
		return nil, usage(command, "give --url or --offline, not both")
	}
	if command.IsSet("url") || listed.Site != nil && contract == "" && !command.Bool("offline") {
		s.Site, err = siteSettings(command, command.String("url"), listed.Site)
	}
	return s, err
}

// loadSuite loads a suite, and refuses it if any case does not fit.
func (a *app) loadSuite(ctx context.Context, command *cli.Command, spec load.Spec) (*suite.Suite, error) {
	s, err := suite.Load(a.loader(ctx, command), spec)
	if err != nil {
		return nil, err
	}
	return s, s.Err()
}

// loadChosenCases loads the chosen suite, with only the cases of --case, if there are any.
func (a *app) loadChosenCases(ctx context.Context, command *cli.Command) (*config.Suite, *suite.Suite, error) {
	chosen, err := chosenSuite(command, command.String("contract"))
	if err != nil {
		return nil, nil, err
	} else if chosen.Cases == nil {
		return nil, nil, usage(command, `there are no cases; give --cases, or list them in toolpact.yaml`)
	}
	s, err := a.loadSuite(ctx, command, chosen.Spec)
	if err == nil && command.IsSet("case") {
		err = s.Keep(command.StringSlice("case"))
	}
	return chosen, s, err
}
