package page

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/contract"
)

const howToSignIn = "give the site a storageState or headers that are signed in"

var signInPath = text.Regexp(`(?i)(^|[/#._-])(log-?[io]n|sign[_-]?(in|on)|auth([nz0]|enticat\w+|ori[sz]\w+)?|oauth2?|sso)($|[/._-])`)

// arrive waits for the page, and makes sure that it is the one that was asked for.
func (p *Page) arrive(ctx context.Context, asked *url.URL) (err error) {
	if p.view, err = p.tab.settle(ctx, 0); err != nil {
		return err
	}
	if err := p.strayed(ctx, asked); err != nil {
		return err
	}
	if wanted, route := routeOf(asked.String()), routeOf(p.view.url); !contract.RouteFits(wanted, route) {
		p.site.noteRedirect(wanted, route)
	}
	if !p.view.supported {
		return errors.New("document.modelContext is absent; WebMCP needs https or localhost, and a current Chromium or Chrome")
	}
	p.noteBackground()
	p.sight(ctx)
	return nil
}

// strayed says whether the page that was asked for has led to a sign-in, or to another site.
func (p *Page) strayed(ctx context.Context, asked *url.URL) error {
	wanted, route := routeOf(asked.String()), routeOf(p.view.url)
	isElsewhere := !p.isOn(asked)
	if !isElsewhere && contract.RouteFits(wanted, route) {
		return nil
	}
	asksForPassword, _ := p.tab.top.ask(ctx, "asksForPassword") // if it cannot say, the path still can
	if !signInPath().MatchString(wanted) && (signInPath().MatchString(route) || asksForPassword.IsTrue()) {
		return fmt.Errorf("it redirects to a sign-in page, %s; %s", source.Redacted(p.view.url), howToSignIn)
	} else if isElsewhere {
		return fmt.Errorf("it redirects to another site, %s; give that address, or, if it is a sign-in, %s", source.Redacted(p.view.url), howToSignIn)
	}
	return nil
}

// isOn reports whether the page has the origin of an address.
func (p *Page) isOn(address *url.URL) bool {
	landed, err := url.Parse(p.view.url)
	return err == nil && originOf(landed) == originOf(address)
}

// errorPage returns the status of the error page that the step has led to, or 0.
func (p *Page) errorPage() (status int) {
	p.tab.read(func() {
		if answer := p.tab.status; answer != nil && answer.Status >= http.StatusBadRequest {
			status = int(answer.Status)
		}
	})
	return status
}
