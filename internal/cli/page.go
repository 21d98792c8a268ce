package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"toolpact/domain"
	"toolpact/internal/analysis/capture"
	"toolpact/internal/analysis/export"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/run/live"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/load"
	"toolpact/internal/target/browser"
)

func browserFlag() cli.Flag {
	return &cli.StringFlag{Name: "browser", TakesFile: true, Sources: cli.EnvVars("TOOLPACT_BROWSER"), Usage: "open URLs with the Chromium at `PATH` (default: found on PATH)"}
}

// browser starts Chromium the first time that it is needed. Main closes it.
func (a *app) browser(ctx context.Context, command *cli.Command) (*browser.Browser, error) {
	a.launch.Do(func() { a.chromium, a.launchErr = browser.Launch(ctx, command.String("browser")) })
	return a.chromium, a.launchErr
}

func (a *app) capturePages(ctx context.Context, command *cli.Command, urls []string, earlier *contract.Contract) (capture.Result, error) {
	for _, address := range urls {
		if err := checkURL(address); err != nil {
			return capture.Result{}, err
		}
	}
	b, err := a.browser(ctx, command)
	if err != nil {
		return capture.Result{}, err
	}
	return capture.Pages(b, urls, earlier)
}

// checkURL repeats no part of what it is given that may be a password or a token.
func checkURL(given string) error {
	switch _, err := url.Parse(given); {
	case !source.IsURL(given) && strings.ContainsAny(given, "@?#"):
		return errors.New("the address is no URL; start it with http:// or https://")
	case !source.IsURL(given):
		return fmt.Errorf("%q is no URL; start it with http:// or https://", given)
	case err != nil:
		return fmt.Errorf("%s is no valid URL; check its port, and percent-encode any password", source.Redacted(given))
	}
	return nil
}

func (a *app) loader(ctx context.Context, command *cli.Command) load.Loader {
	return load.Loader{Store: &a.disk, Capture: func(address string) (*source.File, error) {
		captured, err := a.capturePages(ctx, command, []string{address}, nil)
		if err != nil {
			return nil, err
		}
		// Findings point into the text that capture would print.
		return source.Parse(source.Redacted(address), source.YAML(captured.Document, ""))
	}}
}

func siteFlags(usage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "url", Usage: usage},
		&cli.DurationFlag{Name: "call-timeout", Value: 30 * time.Second, Validator: positive[time.Duration], Usage: "how long a call on the page may take"},
	}
}

func positive[N int | time.Duration](given N) error {
	if given <= 0 {
		return errors.New("it must be above 0")
	}
	return nil
}

func (a *app) site(ctx context.Context, command *cli.Command) (*live.Site, error) {
	if err := checkURL(command.String("url")); err != nil {
		return nil, err
	}
	b, err := a.browser(ctx, command)
	return &live.Site{Browser: b, URL: command.String("url"), CallTimeout: command.Duration("call-timeout")}, err
}

func (a *app) captureCommand() *cli.Command {
	return reporting(report.Contract(nil, ""), &cli.Command{
		Name: "capture", Usage: "write the tools of live pages as one contract", ArgsUsage: "URL...", Before: wantArgs(1, many),
		Description: `If --output is a contract already, its bindings and comments are kept.

  toolpact capture http://localhost:3000/ http://localhost:3000/cart --output contracts/shop.yaml`,
		Flags: []cli.Flag{browserFlag()},
		Action: func(ctx context.Context, command *cli.Command) error {
			earlier, err := earlierContract(command)
			if err != nil {
				return err
			}
			captured, err := a.capturePages(ctx, command, command.Args().Slice(), earlier)
			if err != nil {
				return err
			}
			if captured.Gone != nil {
				a.tell("no longer registered, and so left out: %s", text.List(captured.Gone))
			}
			comments := ""
			if earlier != nil && value.Equal(earlier.File.Root, captured.Document) {
				a.tell("%s is up to date", earlier.File.Path)
				return nil
			} else if earlier != nil && !earlier.File.IsJSON() {
				comments = earlier.File.Text
			}
			if !command.IsSet("format") && hasExtension(command.String("output"), ".json") {
				_ = command.Set("format", "json")
			}
			return a.report(command, report.Contract(captured.Document, comments), true)
		},
	})
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// earlierContract returns the contract that --output would replace, or nil.
func earlierContract(command *cli.Command) (*contract.Contract, error) {
	path := command.String("output")
	if !source.IsDocument(path) {
		return nil, nil
	}
	content, err := source.ReadText(source.Disk{}, path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(content) == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	f, err := source.Parse(path, content)
	var earlier *contract.Contract
	if err == nil {
		earlier, err = contract.Read(f)
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s was left as it is; mend or remove it, and capture again", err, path)
	}
	return earlier, nil
}

func (a *app) exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "write a contract as registerTool code, or as a plain tools list", ArgsUsage: "CONTRACT", Before: wantArgs(1, 1),
		Description: "  toolpact export contracts/ticket/v2.yaml --output tools.js\n  toolpact export contracts/ticket/v2.yaml --format json",
		Flags:       []cli.Flag{choiceFlag("format", "the `FORMAT` (default: js, or json for such an --output)", "js", "json"), outputFlag(), browserFlag()},
		Action: func(ctx context.Context, command *cli.Command) error {
			c, err := a.loader(ctx, command).Contract(command.Args().First(), "")
			if err != nil {
				return err
			}
			for _, t := range c.Tools {
				if effect := c.EffectOf(t); effect != nil && !effect.Allows(domain.Agent) {
					return c.File.Problem(t.Node.Pos(), "%s would let an agent %s, which only a person may; remove the tool", t.Name, effect.Name)
				}
			}
			if hasExtension("."+cmp.Or(command.String("format"), command.String("output")), ".json") {
				return a.writeString(command, export.List(c))
			}
			return a.writeString(command, export.Module(c))
		},
	}
}
