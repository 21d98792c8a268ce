package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/finding"
)

func (a *app) probeSite(context.Context, *cli.Command) (*finding.Report, error) {
	return nil, errors.ErrUnsupported
}
