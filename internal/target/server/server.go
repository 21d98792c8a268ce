// Package server calls the tools of an MCP server.
package server

import (
	"context"
	"errors"

	"toolpact/internal/spec/config"
	"toolpact/internal/target"
)

// Open connects to the server that some settings name. Reset is called before each fresh start.
func Open(context.Context, *config.Site, func(context.Context) error) (target.Site, error) {
	return nil, errors.ErrUnsupported
}
