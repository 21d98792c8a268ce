// Package contracts holds the example contracts and their declared domains.
package contracts

import "embed"

// FS holds a folder for each example.
//
//go:embed */*.yaml
var FS embed.FS
