// Package evals holds the cases of the example contracts.
package evals

import "embed"

// FS holds a folder for each example. Recorded runs are left out.
//
//go:embed */*.yaml
var FS embed.FS
