package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/finding"
	"toolpact/internal/analysis/search"
	"toolpact/internal/data/text"
)

func (a *app) probeDomain(ctx context.Context, command *cli.Command) (*finding.Report, error) {
	chosen, err := chosenSuite(command, command.Args().First())
	if err != nil {
		return nil, err
	}
	s, err := a.loadSuite(ctx, command, chosen.Spec)
	if err != nil {
		return nil, err
	} else if s.Domain == nil {
		return nil, fmt.Errorf("%s has no domain to search; name one with --domain, or probe the site's address", chosen.Contract)
	}
	settings, err := lintSettings(command, a.loader(ctx, command), chosen.Lint)
	if err != nil {
		return nil, err
	}
	budget := cmp.Or(command.Int("budget"), search.DefaultBudget)
	result, err := search.Run(ctx, s, budget, settings)
	if err == nil && !result.Search.Complete && result.Search.Steps == budget {
		result.Caveats = append(result.Caveats, "It stopped at "+text.Count(budget, "step")+"; --budget allows more")
	}
	return result, err
}
