// Package schemas holds the JSON Schemas of toolpact's own file formats, for editors and for loading.
package schemas

import "embed"

// FS holds one NAME.json for each format.
//
//go:embed *.json
var FS embed.FS
