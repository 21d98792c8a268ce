package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"toolpact/internal/agent/chat"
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
			&cli.StringSliceFlag{Name: "endpoint-header", Usage: "send the endpoint `NAME: VALUE`, in which ${VARIABLE} comes from the environment"},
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
	written, err := withHeaders(nil, command, "endpoint-header")
	if err != nil {
		return err
	}
	headers, err := config.HeaderValues(written)
	if err != nil {
		return err
	}
	client, err := chat.NewClient(chat.Endpoint{
		BaseURL: command.String("base-url"), Model: command.String("model"), Key: key, Headers: headers,
		Timeout: command.Duration("timeout"), Retries: int(command.Uint8("retries")),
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
