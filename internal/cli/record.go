package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"toolpact/internal/agent/chat"
	"toolpact/internal/agent/transcript"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

func (a *app) recordCommand() *cli.Command {
	count := func(name string, fallback int, usage string) cli.Flag {
		return &cli.IntFlag{Name: name, Value: fallback, Usage: usage, Validator: positive[int]}
	}
	return &cli.Command{
		Name: "record", Usage: "record runs of a model behind an OpenAI-compatible chat endpoint", Before: wantArgs(0, 0),
		Description: `The key, if the endpoint needs one, comes from the environment and is never written.

  toolpact record --contract contracts/ticket/v2.yaml --cases evals/ticket \
    --base-url http://localhost:8080/v1 --model NAME --trials 5 --out runs.jsonl`,
		Flags: suiteFlags(urlFlag("take the tools' results from the page or server at `ADDRESS`"), offlineFlag(),
			&cli.StringFlag{Name: "base-url", Required: true, Usage: "the endpoint's `URL`, before /chat/completions"},
			&cli.StringFlag{Name: "model", Required: true, Usage: "the model's `NAME`"}, outFlag(true),
			&cli.StringFlag{Name: "key-env", Value: "TOOLPACT_API_KEY", Usage: "the environment `VARIABLE` that holds the key"},
			&cli.StringSliceFlag{Name: "case", Usage: "record only the case `ID`"},
			&cli.StringFlag{Name: "system", Usage: "a system `PROMPT`"},
			count("trials", 1, "record `N` runs of each case"), count("concurrency", 4, "make `N` runs at a time"), count("max-steps", 20, "stop a run after `N` calls"),
			&cli.DurationFlag{Name: "timeout", Value: 2 * time.Minute, Validator: positive[time.Duration], Usage: "how long one request may take"},
			&cli.Uint8Flag{Name: "retries", Value: 3, Usage: "try a failed request `N` more times"}),
		Action: a.record,
	}
}

func (a *app) record(ctx context.Context, command *cli.Command) error {
	key := os.Getenv(command.String("key-env"))
	if key == "" && command.IsSet("key-env") {
		return errors.New("the variable that --key-env names is not set; give its name, not the key")
	}
	client, err := chat.NewClient(chat.Endpoint{
		BaseURL: command.String("base-url"), Model: command.String("model"), Key: key, Timeout: command.Duration("timeout"), Retries: int(command.Uint8("retries")),
	})
	if err != nil {
		return err
	}
	recorder := &chat.Recorder{Client: client, System: command.String("system"), MaxSteps: command.Int("max-steps"), Trials: command.Int("trials"), Concurrency: command.Int("concurrency")}
	chosen, s, err := a.loadChosenCases(ctx, command)
	if err != nil {
		return err
	}
	recorder.Suite = s
	if recorder.Site, err = a.answeringSite(ctx, command, chosen, s); err != nil {
		return err
	}
	if recorder.Site != nil && (chosen.Site.Reset != "" || source.IsServer(chosen.Site.Address)) {
		recorder.Concurrency = 1 // runs would share the server's state
	}
	return a.recording(ctx, command, func(ctx context.Context, log *runs.Log) error {
		step, stop := a.progress("runs recorded", recorder.Trials*len(recorder.Suite.Cases))
		var saved, failed int
		var lastFailure error
		recorder.Draft = log.Draft
		recorder.Save = func(run runs.Run, why error) error {
			step()
			if why != nil {
				failed, lastFailure = failed+1, why
			}
			if err := log.Append(run); err != nil {
				return err
			}
			saved++
			return nil
		}
		err := recorder.Record(ctx)
		stop()
		a.tell("recorded %s in %s", text.Count(saved, "run"), command.String("out"))
		switch {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return errInterrupted
		case failed > 0:
			return fmt.Errorf("the endpoint failed in %s, which will not count against the agent: %w", text.Count(failed, "run"), lastFailure)
		}
		return nil
	})
}

// answeringSite returns the site that answers an agent's calls, or nil where the domain or the cases' mocks do.
func (a *app) answeringSite(ctx context.Context, command *cli.Command, chosen *config.Suite, s *suite.Suite) (target.Site, error) {
	switch {
	case chosen.Site != nil && (s.Domain == nil || command.IsSet("url")):
		opened, err := a.openSite(ctx, chosen.Site)
		s.SignIn = a.secrets()
		return opened, err
	case s.Contract == nil:
		return nil, usage(command, "the agent needs tools; give --contract or --url")
	}
	return nil, nil
}

func (a *app) importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Usage: "turn other tools' transcripts into runs", ArgsUsage: "FILE...", Before: wantArgs(1, many),
		Description: `It reads OpenAI chat and Responses, Anthropic, Gemini, MCP JSON-RPC logs and webmcp-evals reports.

  toolpact import --case urgent-triage chat.json >> runs.jsonl`,
		Flags: []cli.Flag{&cli.StringFlag{Name: "case", Usage: "the `ID` of the case that the transcripts are of"}, outputFlag()},
		Action: func(_ context.Context, command *cli.Command) error {
			files, err := source.Expand(&a.disk, command.Args().Slice(), func(path string) bool { return runs.IsRunsFile(path) || isJSONFile(path) })
			var all []runs.Run
			for _, path := range files {
				content, readErr := source.ReadText(&a.disk, path)
				var read []runs.Run
				if readErr == nil {
					read, readErr = transcript.Read(path, content, command.String("case"))
				}
				all, err = append(all, read...), errors.Join(err, readErr)
			}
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
		},
	}
}
