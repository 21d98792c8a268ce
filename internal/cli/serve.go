package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v3"

	"toolpact/internal/agent/mcpserve"
	"toolpact/internal/analysis/project"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/run/live"
	"toolpact/internal/spec/runs"
	"toolpact/internal/workbench"
	"toolpact/lint"
)

func outFlag(required bool) cli.Flag {
	return &cli.StringFlag{Name: "out", Required: required, TakesFile: true, Usage: "add each run to the file `RUNS`", Validator: func(path string) error {
		if path == "" || path == "-" {
			return errors.New("it must name a file")
		}
		return nil
	}}
}

// recording runs record with the runs file open, and with signals that would
// kill the process ending its context instead, so that no call is lost.
func recording(ctx context.Context, path string, record func(context.Context, *runs.Log) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	if path == "" {
		return record(ctx, nil)
	}
	log, err := runs.OpenLog(path)
	if err != nil {
		return err
	}
	return errors.Join(record(ctx, log), log.Close())
}

func (a *app) serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "offer a contract to a real agent, on a web page or over MCP, and record the run", Before: wantArgs(0, 0),
		Description: `Without --case, the workbench opens in design mode.

  toolpact serve --contract contracts/ticket/v2.yaml --against contracts/ticket/v1.yaml
  toolpact serve --contract contracts/clause/v1.yaml --cases evals/clause --case walkthrough --out runs.jsonl
  toolpact serve --mcp --contract contracts/ticket/v2.yaml --cases evals/ticket --case urgent-triage --out runs.jsonl`,
		Flags: []cli.Flag{
			contractFlag(true), casesFlag(false), &cli.StringFlag{Name: "case", Usage: "start a live eval of the case `ID`"}, outFlag(false),
			&cli.BoolFlag{Name: "mcp", Usage: "serve one MCP client on standard input and output, in place of the page"},
			&cli.StringFlag{Name: "agent", Usage: "the `NAME` of the model, for the recording"},
			&cli.StringFlag{Name: "against", TakesFile: true, Usage: "in design mode, compare with this other `CONTRACT`"},
			&cli.Uint16Flag{Name: "port", Usage: "the `PORT` on 127.0.0.1 (default: any free one)", HideDefault: true},
			domainFlag(), stateFlag(), configFlag(), browserFlag(),
		},
		Action: func(ctx context.Context, command *cli.Command) error {
			serve := a.serveWorkbench
			if command.Bool("mcp") {
				serve = a.serveMCP
				if !command.IsSet("case") || !command.IsSet("out") {
					return usage(command, "--mcp needs --case and --out")
				}
			}
			return recording(ctx, command.String("out"), func(ctx context.Context, log *runs.Log) error { return serve(ctx, command, log) })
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

func (a *app) serveWorkbench(ctx context.Context, command *cli.Command, log *runs.Log) error {
	opts := workbench.Options{Loader: a.loader(ctx, command), Against: command.String("against"), Case: command.String("case"), Agent: cmp.Or(command.String("agent"), "browser")}
	var err error
	if opts.Spec, err = specInProject(command, command.String("contract")); err != nil {
		return err
	}
	opts.Lint = func(store source.Store) (lint.Config, error) {
		settings, err := configIn(store, command)
		if err != nil {
			return lint.Config{}, err
		}
		return project.WithBaseline(store, settings.SuiteOf(command.String("contract")).Lint)
	}
	if log != nil {
		opts.Save = func(run runs.Run) error { return a.save(command, log, run) }
	}
	bench, err := workbench.New(opts)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", command.Uint16("port")))
	if err != nil {
		return err
	}
	a.tell("The workbench is at %s", bench.URL(listener))
	a.tell("The address holds your token: open it yourself, and do not give it to the agent. Ctrl-C stops.")
	return bench.Serve(ctx, listener)
}

func (a *app) serveMCP(ctx context.Context, command *cli.Command, log *runs.Log) error {
	spec, err := specInProject(command, command.String("contract"))
	if err != nil {
		return err
	}
	s, err := a.loadSuite(ctx, command, spec)
	if err != nil {
		return err
	}
	c, err := s.Case(command.String("case"))
	if err != nil {
		return err
	}
	session := live.Start(s, c, nil)
	session.Unattended = true
	a.tell("Give the agent this prompt: %s", c.Prompt)
	visit, err := mcpserve.Serve(ctx, session, versionString(), a.stdin, a.stdout)
	if !visit.Engaged {
		return err
	}
	end := runs.Interrupted
	if ctx.Err() == nil && err == nil {
		end = runs.Done
		for range c.Person { // the person has the last word
			session.Hear(true)
		}
	}
	return errors.Join(err, a.save(command, log, session.Run(cmp.Or(command.String("agent"), visit.Client), end)))
}
