// Package cli is toolpact's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/lint"
)

// The exit statuses.
const (
	exitPassed   = 0
	exitFailed   = 1 // the gate does not hold
	exitUnusable = 2 // bad usage, or input that could not be read or checked
)

// errGate ends a command whose report has already said why it fails.
var errGate = errors.New("the gate does not hold")

// version is set by make dist.
var version = ""

// app holds the streams and the sites of one invocation.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// disk is where inputs are read from, so that no output replaces one.
	disk source.Tracked
	// signIn holds the secrets of the sites opened so far.
	signIn atomic.Pointer[secret.Set]

	tidy tidier
}

// Main runs toolpact and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	tuneCollector()
	lint.Others = probeRules()
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	switch err := a.untilSignal(func(ctx context.Context) error { return a.root().Run(ctx, args) }); {
	case err == nil:
		return exitPassed
	case errors.Is(err, errGate):
		return exitFailed
	case errors.Is(err, syscall.EPIPE):
		return exitUnusable // whoever read the output has left
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			a.tell("%s", withoutCredentials(line, args))
		}
		return exitUnusable
	}
}

// withoutCredentials redacts the URLs in a line of an error, whichever library worded it.
func withoutCredentials(line string, args []string) string {
	if strings.HasPrefix(line, "{") { // a run that could not be saved, to be copied as it is
		return line
	}
	// In running text, the end of a URL with a space or a quote in it cannot be found.
	for _, arg := range args {
		if _, given, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			arg = given
		}
		if source.IsAddress(arg) {
			line = strings.ReplaceAll(line, strconv.Quote(arg), strconv.Quote(source.Redacted(arg)))
			line = strings.ReplaceAll(line, arg, source.Redacted(arg))
		}
	}
	return source.RedactedIn(line)
}

// tell writes a line for the person at the terminal.
func (a *app) tell(format string, args ...any) {
	line := a.secrets().Mask(fmt.Sprintf(format, args...))
	_, _ = fmt.Fprintln(a.stderr, text.Printable(line)) // there is nowhere left to report to
}

// secrets returns what no output may repeat.
func (a *app) secrets() secret.Set {
	if known := a.signIn.Load(); known != nil {
		return *known
	}
	return nil
}

func (a *app) root() *cli.Command {
	root := &cli.Command{
		Name:    "toolpact",
		Usage:   "lint, replay and gate the tools that a web page offers to AI agents",
		Version: versionString(),
		Description: `Start with:  toolpact init && toolpact check

Exit status: 0 if the gate holds, 1 if it does not, 2 for bad usage or unusable input.`,
		Commands: []*cli.Command{
			a.initCommand(), a.checkCommand(), a.probeCommand(), a.lintCommand(), a.explainCommand(), a.evalCommand(), a.auditCommand(),
			a.diffCommand(), a.compareCommand(), a.historyCommand(), a.surfaceCommand(), a.tryCommand(),
			a.captureCommand(), a.exportCommand(), a.serveCommand(), a.recordCommand(), a.importCommand(),
		},
		Reader: a.stdin, Writer: a.stdout, ErrWriter: a.stderr,
		EnableShellCompletion:           true,
		ConfigureShellCompletionCommand: func(completion *cli.Command) { completion.Hidden = false },
		ExitErrHandler:                  func(context.Context, *cli.Command, error) {}, // Main decides
		Action: func(_ context.Context, root *cli.Command) error {
			if !root.Args().Present() {
				return cli.ShowRootCommandHelp(root)
			}
			var names []string
			for _, command := range root.VisibleCommands() {
				names = append(names, command.Name)
			}
			return fmt.Errorf("unknown command %q; %s", root.Args().First(), text.Suggest(root.Args().First(), names))
		},
	}
	root.OnUsageError = usageError
	for _, command := range root.Commands {
		// Paths may hold commas, and a file may be called "help".
		command.OnUsageError, command.DisableSliceFlagSeparator, command.HideHelpCommand = usageError, true, true
	}
	return root
}

func usageError(_ context.Context, command *cli.Command, err error, _ bool) error {
	if _, unknown, ok := strings.Cut(err.Error(), "flag provided but not defined: -"); ok {
		var names []string
		for _, flag := range command.VisibleFlags() {
			names = append(names, "--"+flag.Names()[0])
		}
		return fmt.Errorf("unknown flag --%s; %s", unknown, text.Suggest(unknown, names))
	}
	return usage(command, "%v", err)
}

func usage(command *cli.Command, format string, args ...any) error {
	return fmt.Errorf("%s; see %s --help", fmt.Sprintf(format, args...), command.FullName())
}

// many stands for any number of arguments.
const many = 1 << 30

// wantArgs returns a check that a command has between least and most arguments.
func wantArgs(least, most int) cli.BeforeFunc {
	return func(ctx context.Context, command *cli.Command) (context.Context, error) {
		if count := command.NArg(); count > most {
			return ctx, usage(command, "unexpected argument %q", command.Args().Get(most))
		} else if count < least {
			return ctx, usage(command, "%s needs %s", command.Name, command.ArgsUsage)
		}
		return ctx, nil
	}
}

func versionString() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	} else if version == "" {
		return "devel"
	}
	return version
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}
