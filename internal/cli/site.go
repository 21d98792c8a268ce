package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v3"

	"toolpact/internal/analysis/capture"
	"toolpact/internal/data/source"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/load"
	"toolpact/internal/target"
	"toolpact/internal/target/site"
)

func browserFlag() cli.Flag {
	return &cli.StringFlag{Name: "browser", TakesFile: true, Sources: cli.EnvVars("TOOLPACT_BROWSER"), Usage: "open URLs with the Chromium at `PATH` (default: found on PATH)"}
}

// siteFlags stand for the keys of a site in toolpact.yaml, and replace them.
func siteFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "start", Usage: "if the address does not answer, run `COMMAND` to serve it"},
		&cli.StringFlag{Name: "storage-state", TakesFile: true, Usage: "sign in with Playwright's `FILE` of cookies and storage"},
		&cli.StringSliceFlag{Name: "header", Usage: "send the site `NAME: VALUE`, in which ${VARIABLE} comes from the environment"},
		&cli.DurationFlag{Name: "call-timeout", Validator: positive[time.Duration], HideDefault: true, Usage: "how long a call on the site may take (default: 30s)"},
		browserFlag(),
	}
}

func urlFlag(usage string) cli.Flag { return &cli.StringFlag{Name: "url", Usage: usage} }

func positive[N int | time.Duration](given N) error {
	if given <= 0 {
		return errors.New("it must be above 0")
	}
	return nil
}

// siteSettings returns the settings for an address, with the flags laid over them. They are
// those listed, which may be nil, or else those of the project's site at that address.
func siteSettings(command *cli.Command, address string, listed *config.Site) (*config.Site, error) {
	if listed == nil {
		settings, err := project(command)
		if err != nil {
			return nil, err
		}
		listed = settings.SiteAt(address)
	}
	s := config.NewSite(address)
	if listed != nil {
		s = new(*listed)
		s.Address = cmp.Or(address, listed.Address)
		if !config.SameSite(s.Address, listed.Address) {
			s.Start = "" // it would serve the other address
		}
	}
	s.Start, s.StorageState = cmp.Or(command.String("start"), s.Start), cmp.Or(command.String("storage-state"), s.StorageState)
	s.CallTimeout, s.Browser = cmp.Or(command.Duration("call-timeout"), s.CallTimeout), command.String("browser")
	s.Calls = cmp.Or(config.Calls(command.String("calls")), s.Calls)
	var err error
	s.Pictures = wants(command, "html")
	s.Headers, err = withHeaders(s.Headers, command, "header")
	return s, err
}

// withHeaders returns some headers with those of a flag laid over them.
func withHeaders(listed map[string]string, command *cli.Command, flag string) (map[string]string, error) {
	headers := map[string]string{}
	maps.Copy(headers, listed)
	for _, header := range command.StringSlice(flag) {
		name, given, ok := strings.Cut(header, ":")
		if !ok {
			return nil, usage(command, "--%s takes NAME: VALUE", flag)
		}
		headers[strings.TrimSpace(name)] = strings.TrimSpace(given)
	}
	return headers, nil
}

// openSite brings a site up. Main takes it down, if the command has not.
func (a *app) openSite(ctx context.Context, settings *config.Site) (target.Site, error) {
	a.tidy.expect()
	if settings.StorageState != "" {
		a.disk.Note(settings.StorageState)
	}
	a.signIn.Store(new(slices.Concat(a.secrets(), site.Secrets(settings))))
	settings.SignIn = a.secrets()
	opened, err := site.Open(ctx, settings)
	if err != nil {
		return nil, err
	}
	closing := closingSite{opened, sync.OnceFunc(opened.Close)}
	a.tidy.add(closing.close)
	return closing, nil
}

// closingSite may be closed twice.
type closingSite struct {
	target.Site
	close func()
}

func (s closingSite) Close() { s.close() }

// visit opens a site, and one target on it.
func (a *app) visit(ctx context.Context, settings *config.Site) (target.Site, target.Visit, error) {
	opened, err := a.openSite(ctx, settings)
	if err != nil {
		return nil, nil, err
	}
	visit, err := opened.Open(ctx)
	return opened, visit, err
}

func (a *app) loader(ctx context.Context, command *cli.Command) load.Loader {
	return load.Loader{Store: &a.disk, Capture: func(address string) (*source.File, error) {
		captured, err := a.captureAddresses(ctx, command, []string{address}, nil)
		if err != nil {
			return nil, err
		}
		// Findings point into the text that capture would print.
		return source.Parse(source.Redacted(address), captured.Text(nil))
	}}
}

// captureAddresses opens each address once. Those of one site share a browser.
func (a *app) captureAddresses(ctx context.Context, command *cli.Command, addresses []string, earlier *contract.Contract) (capture.Result, error) {
	in := capture.Input{Earlier: earlier}
	for todo := slices.Clone(addresses); len(todo) > 0; {
		settings, err := siteSettings(command, todo[0], nil)
		if err != nil {
			return capture.Result{}, err
		}
		opened, visit, err := a.visit(ctx, settings)
		for ; err == nil && len(todo) > 0 && config.SameSite(todo[0], settings.Address); todo = todo[1:] {
			err = visit.Start(ctx, target.Start{Route: todo[0]})
		}
		if err != nil {
			return capture.Result{}, err
		}
		in.Sightings, in.Routes = append(in.Sightings, opened.Sightings()...), append(in.Routes, settings.Routes...)
		visit.Close()
		opened.Close()
	}
	captured := capture.Of(in)
	return captured, captured.Usable(source.Redacted(addresses[0]))
}
