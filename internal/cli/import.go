package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v3"

	"toolpact/internal/agent/transcript"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
)

func (a *app) importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Usage: "turn other tools' transcripts into runs", ArgsUsage: "FILE...", Before: wantArgs(1, many),
		Description: "It reads " + strings.Join(transcript.Formats(), ", ") + `.
Without --case, each transcript goes with the case whose prompt it holds.

  toolpact import --case urgent-triage chat.json >> runs.jsonl
  toolpact import --cases evals --ignore-builtin logs/ >> runs.jsonl`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "case", Usage: "the `ID` of the case that the transcripts are of"}, casesFlag(false), suiteFlag(), configFlag(),
			&cli.StringFlag{Name: "agent", Usage: "the `NAME` of the model, in place of the transcripts' own"},
			&cli.BoolFlag{Name: "ignore-builtin", Usage: "leave out the calls of Claude Code's and Codex's own tools"},
			&cli.StringSliceFlag{Name: "ignore-tool", Usage: "leave out the calls of the tool `NAME`, in which * is any text"},
			outputFlag(),
		},
		Action: a.importRuns,
	}
}

func isTranscript(path string) bool {
	return runs.IsRunsFile(path) || isJSONFile(path) || slices.Contains([]string{".sse", ".eval"}, strings.ToLower(filepath.Ext(path)))
}

func (a *app) importRuns(ctx context.Context, command *cli.Command) error {
	opts := transcript.Options{
		Case: command.String("case"), Agent: command.String("agent"),
		IgnoreBuiltin: command.Bool("ignore-builtin"), Ignore: command.StringSlice("ignore-tool"),
		Cases: sync.OnceValues(func() ([]*cases.Case, error) { return a.casesToPair(ctx, command) }),
	}
	files, err := source.Expand(&a.disk, command.Args().Slice(), isTranscript)
	if err != nil {
		return err
	}
	all, err := transcript.ReadFiles(&a.disk, files, opts)
	if err != nil {
		return err
	} else if all == nil {
		return fmt.Errorf("no run in %s", text.List(files))
	}
	return a.write(command, func(w io.Writer) error {
		for _, run := range all {
			if _, err := w.Write(run.Line()); err != nil {
				return err
			}
		}
		return nil
	})
}

// casesToPair returns those of --cases, or else of the project's suite, if there is one.
func (a *app) casesToPair(ctx context.Context, command *cli.Command) ([]*cases.Case, error) {
	chosen, err := chosenSuite(command, "")
	if err != nil || chosen.Cases == nil {
		return nil, err
	}
	return a.loader(ctx, command).Cases(chosen.Cases)
}
