package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"toolpact/internal/agent/mcpserve"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/run/live"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/workbench"
)

func outFlag(required bool) cli.Flag {
	return &cli.StringFlag{Name: "out", Required: required, TakesFile: true, Usage: "add each run to the file `RUNS`", Validator: func(path string) error {
		if path == "" || path == "-" {
			return errors.New("it must name a file")
		}
		return nil
	}}
}

// recording runs record with the runs file of --out, if there is one. A signal then
// waits for it, so that the run is saved. The command must have read its inputs.
func (a *app) recording(ctx context.Context, command *cli.Command, record func(context.Context, *runs.Log) error) error {
	a.tidy.expect()
	if !command.IsSet("out") {
		return record(ctx, nil)
	}
	if err := a.spare(command, "out", moreRuns); err != nil {
		return err
	}
	log, err := runs.OpenLog(command.String("out"))
	if err != nil {
		return err
	}
	log.Warn = func(err error) { a.tell("a run under way will be lost if toolpact is killed: %v", err) }
	return errors.Join(record(ctx, log), log.Close())
}

func (a *app) serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "offer a contract to a real agent, on a web page or over MCP, and record the run", Before: wantArgs(0, 0),
		Description: `Without --case, the workbench opens in design mode.

  toolpact serve --contract contracts/ticket/v2.yaml --against contracts/ticket/v1.yaml
  toolpact serve --contract contracts/clause/v1.yaml --cases evals/clause --case walkthrough --out runs.jsonl
  toolpact serve --mcp --contract contracts/ticket/v2.yaml --cases evals/ticket --case urgent-triage --out runs.jsonl`,
		Flags: suiteFlags(
			urlFlag("pass the calls on to the page or server at `ADDRESS`"), offlineFlag(),
			&cli.StringFlag{Name: "case", Usage: "start a live eval of the case `ID`"}, outFlag(false),
			&cli.BoolFlag{Name: "mcp", Usage: "serve one MCP client on standard input and output, in place of the page"},
			&cli.BoolFlag{Name: "save-empty", Usage: "with --mcp, also save the run of a client that listed the tools and called none"},
			&cli.StringFlag{Name: "agent", Usage: "the `NAME` of the model, for the recording"},
			&cli.StringFlag{Name: "against", TakesFile: true, Usage: "in design mode, compare with `OTHER`, a contract or a git revision"},
			&cli.Uint16Flag{Name: "port", Usage: "the `PORT` on 127.0.0.1 (default: that of the last time, or any free one)", HideDefault: true},
		),
		Action: func(ctx context.Context, command *cli.Command) error {
			if !command.Bool("mcp") {
				return a.serveWorkbench(ctx, command)
			}
			if !command.IsSet("case") || !command.IsSet("out") {
				return usage(command, "--mcp needs --case and --out")
			}
			return a.serveMCP(ctx, command)
		},
	}
}

func (a *app) save(command *cli.Command, log *runs.Log, run runs.Run) error {
	err := log.Append(run)
	if err == nil {
		a.tell("recorded %s of %s in %s (%s)", text.Count(len(run.Steps), "step"), run.Case, command.String("out"), run.End)
	}
	return err
}

func (a *app) serveWorkbench(ctx context.Context, command *cli.Command) error {
	opts := workbench.Options{Loader: a.loader(ctx, command), Against: command.String("against"), Case: command.String("case"), Agent: cmp.Or(command.String("agent"), "browser")}
	chosen, err := chosenSuite(command, command.String("contract"))
	switch {
	case err != nil:
		return err
	case chosen.Contract == "":
		return usage(command, "the workbench needs --contract")
	}
	opts.Spec, opts.Site = chosen.Spec, a.answeringVisit(ctx, command, chosen)
	opts.Settings = func(store source.Store) (*config.Suite, error) {
		settings, err := projectIn(store, command)
		if err != nil {
			return nil, err
		}
		listed := *cmp.Or(settings.Suite(chosen.ID), settings.SuiteOf(chosen.Contract))
		listed.Lint, err = config.WithBaseline(store, listed.Lint)
		return &listed, err
	}
	var log *runs.Log // opened once the workbench has read its files
	if command.IsSet("out") {
		opts.Out = command.String("out")
		opts.Save = func(run runs.Run) error { return a.save(command, log, run) }
		opts.Draft = func(run runs.Run) { log.Draft(run) }
	}
	bench, err := workbench.New(opts)
	if err != nil {
		return err
	}
	return a.recording(ctx, command, func(ctx context.Context, opened *runs.Log) error {
		log = opened
		listener, err := bench.Listen(command.Uint16("port"))
		if err != nil {
			return err
		}
		a.tell("The workbench is at %s", bench.URL())
		a.tell("The address holds your token: open it yourself, and do not give it to the agent. Ctrl-C stops.")
		kept, err := bench.Serve(ctx, listener)
		if kept != "" {
			a.tell("%s", kept)
		}
		return err
	})
}

// answeringVisit is answeringSite for one run after another. The site is opened when it is first needed.
func (a *app) answeringVisit(ctx context.Context, command *cli.Command, chosen *config.Suite) func(*suite.Suite) (target.Target, error) {
	var visit target.Target
	return func(s *suite.Suite) (target.Target, error) {
		if s.SignIn = a.secrets(); visit != nil {
			return visit, nil
		}
		opened, err := a.answeringSite(ctx, command, chosen, s)
		if err != nil || opened == nil {
			return nil, err
		}
		visit, err = opened.Open(ctx)
		return visit, err
	}
}

func (a *app) serveMCP(ctx context.Context, command *cli.Command) error {
	chosen, err := chosenSuite(command, command.String("contract"))
	if err != nil {
		return err
	}
	s, err := a.loadSuite(ctx, command, chosen.Spec)
	if err != nil {
		return err
	}
	c, err := s.Case(command.String("case"))
	if err != nil {
		return err
	}
	if c.Expect.Said != nil || c.Expect.GradesTurns() && !slices.ContainsFunc(c.Person, func(cue cases.Cue) bool { return cue.Say != "" && cue.When != "" }) {
		return fmt.Errorf("%s grades what is said, which MCP does not carry; use toolpact record, or import the client's own log", c.ID)
	}
	on, err := a.answeringVisit(ctx, command, chosen)(s)
	if err != nil {
		return err
	}
	return a.recording(ctx, command, func(ctx context.Context, log *runs.Log) error {
		session, err := live.Start(ctx, s, c, on)
		if err != nil {
			return err
		}
		session.Unattended = true
		session.Draft = log.Draft
		a.tell("Give the agent this prompt: %s", c.Prompt)
		opts := mcpserve.Options{Version: versionString(), Agent: command.String("agent"), In: a.stdin, Out: a.stdout, Stop: a.tidy.onTerminate()}
		visit, err := mcpserve.Serve(ctx, session, opts)
		if !visit.Engaged && (!visit.Listed || !command.Bool("save-empty")) {
			a.tell("The client made no call, so no run was saved; --save-empty saves such a run.")
			return err
		}
		end := runs.Interrupted
		if visit.Finished {
			end = runs.Done
			session.LastWord(ctx)
		}
		run, lookErr := session.Finish(ctx, end)
		return errors.Join(err, lookErr, a.save(command, log, run))
	})
}
