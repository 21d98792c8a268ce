package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/atomicfile"
	"toolpact/internal/data/source"
	"toolpact/internal/report"
)

// reporting adds the flags that choose a report's form. The view is one of the
// command's kind, and says which formats it has.
func reporting(kind report.View, command *cli.Command) *cli.Command {
	command.Flags = append(command.Flags,
		&cli.StringFlag{Name: "format", Value: "text", Usage: "the report's `FORMAT`: " + strings.Join(kind.Formats(), ", ")},
		outputFlag(),
		&cli.BoolFlag{Name: "verbose", Usage: "show everything, not a summary"})
	action := command.Action
	command.Action = func(ctx context.Context, command *cli.Command) error {
		if err := kind.CheckFormat(command.String("format")); err != nil {
			return err
		}
		return action(ctx, command)
	}
	return command
}

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write to `FILE`, not to standard output"}
}

// outputPath returns "" for standard output.
func outputPath(command *cli.Command) string {
	if path := command.String("output"); path != "-" && path != "/dev/stdout" {
		return path
	}
	return ""
}

func (a *app) spareOutput(command *cli.Command) error {
	switch path := outputPath(command); {
	case path == "":
		return nil
	case command.Name == "capture" && source.IsDocument(path):
		return a.spare(command, "output", aContract)
	case command.Name == "export":
		return a.spare(command, "output", anExport)
	}
	return a.spare(command, "output", aReport)
}

// write sends a command's result to its --output, or else to standard output.
func (a *app) write(command *cli.Command, fill func(io.Writer) error) error {
	if err := a.spareOutput(command); err != nil {
		return err
	}
	if command.Name != "capture" && command.Name != "export" { // a contract must say what the site declares
		fill = a.secrets().Masking(fill)
	}
	if path := outputPath(command); path != "" {
		return atomicfile.Write(path, fill)
	}
	w := bufio.NewWriterSize(a.stdout, 64<<10)
	err := fill(w)
	if err == nil {
		err = w.Flush()
	}
	if err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return nil
}

func (a *app) writeString(command *cli.Command, content string) error {
	return a.write(command, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

// report writes a view, and returns errGate unless it passed.
func (a *app) report(command *cli.Command, view report.View, passed bool) error {
	opts := report.Options{
		Verbose: command.Bool("verbose"),
		Colour:  command.String("output") == "" && os.Getenv("NO_COLOR") == "" && isTerminal(a.stdout),
	}
	if err := a.write(command, func(w io.Writer) error { return view.Write(w, cmp.Or(command.String("format"), "text"), opts) }); err != nil || passed {
		return err
	}
	return errGate
}

func wants(command *cli.Command, format string) bool {
	return command.String("format") == format || command.String("also") == format
}

// tracesInHTML is how many passing runs a page shows, and how many others.
const tracesInHTML = 500

// detail says how much of each run the chosen reports need.
func detail(command *cli.Command) eval.Detail {
	d := eval.Detail{JSON: wants(command, "json")}
	if command.Bool("verbose") && (!d.JSON || command.IsSet("also")) {
		d.Runs = math.MaxInt
	} else if wants(command, "html") {
		d.Runs = tracesInHTML
	}
	return d
}
