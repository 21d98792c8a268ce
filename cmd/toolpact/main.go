// Toolpact lints the tools that a web page offers to AI agents, replays agent
// runs against them, and gates their changes in CI.
package main

import (
	"os"

	"toolpact/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args, os.Stdin, os.Stdout, os.Stderr)) }
