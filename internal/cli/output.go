package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/atomicfile"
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

// sparingInputs refuses to run an action that would write over a file that it was given to read.
func sparingInputs(action cli.ActionFunc) cli.ActionFunc {
	return func(ctx context.Context, command *cli.Command) error {
		inputs := command.Args().Slice()
		for _, name := range []string{"contract", "domain", "state", "config", "against"} {
			inputs = append(inputs, command.String(name))
		}
		for _, name := range []string{"cases", "runs", "old-runs", "new-runs"} {
			inputs = append(inputs, command.StringSlice(name)...)
		}
		for _, name := range []string{"output", "out", "write-baseline"} {
			output, err := os.Stat(command.String(name))
			if err == nil && output.Mode().IsRegular() && slices.ContainsFunc(inputs, func(path string) bool {
				input, err := os.Stat(path)
				return err == nil && os.SameFile(input, output)
			}) {
				return fmt.Errorf("%s is an input too; give --%s another file", command.String(name), name)
			}
		}
		return action(ctx, command)
	}
}

// write sends a command's result to its --output, or else to standard output.
func (a *app) write(command *cli.Command, fill func(io.Writer) error) error {
	if path := command.String("output"); path != "" && path != "-" && path != "/dev/stdout" {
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
	if err := a.write(command, func(w io.Writer) error { return view.Write(w, command.String("format"), opts) }); err != nil || passed {
		return err
	}
	return errGate
}

// detail says how much of each run the chosen report needs.
func detail(command *cli.Command) eval.Detail {
	switch {
	case command.String("format") == "json":
		return eval.AllAsJSON
	case command.Bool("verbose"):
		return eval.AllInMemory
	}
	return eval.SummaryOnly
}
