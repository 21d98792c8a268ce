package page

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Guard implements target.Inspector.
func (p *Page) Guard(ctx context.Context, on bool) error {
	p.guarded = on
	return p.site.gate.guard(ctx, on)
}

// Refused implements target.Inspector.
func (p *Page) Refused() map[string]string {
	refused := map[string]string{}
	for _, tool := range p.view.tools {
		if why := tool.declaration.Get(contract.RefusedKey); why != nil {
			refused[tool.declaration.Get("name").Text()] = why.Str()
		}
	}
	return refused
}

// Behave implements target.Inspector.
func (p *Page) Behave(manner target.Manner) { p.manner = manner }

// Trace implements target.Inspector.
func (p *Page) Trace(ctx context.Context) (trace target.Trace, err error) {
	seen, _ := cmp.Or(p.called, p.tab.top).ask(ctx, "trace") // the frame may have gone
	if trace, err = value.To[target.Trace](seen.Or(value.EmptyObject)); err != nil {
		return trace, err
	}
	trace.Blocked = append(trace.Blocked, p.site.gate.takeBlocked()...)
	p.tab.read(func() {
		trace.Dialogs = p.tab.dialogs.dismissed
		for _, x := range p.tab.traffic.made {
			if x.kind != network.ResourceTypeScript {
				trace.Requests = append(trace.Requests, x.told())
			}
		}
	})
	return trace, ctx.Err()
}

func (x *exchange) told() target.Exchange {
	_, query, _ := strings.Cut(x.address, "?")
	told := target.Exchange{Method: x.method, Path: source.Redacted(x.path()), Sent: query + " " + x.body, Failure: x.failure}
	if x.status >= http.StatusBadRequest {
		told.Failure = strconv.Itoa(x.status)
	}
	return told
}

// Inspect implements target.Inspector.
func (p *Page) Inspect(ctx context.Context) (target.Inspection, error) {
	seen, err := p.tab.top.ask(ctx, "inspect")
	if err != nil {
		return target.Inspection{}, err
	}
	return value.To[target.Inspection](seen)
}

// Pass implements target.Inspector.
func (p *Page) Pass(ctx context.Context, duration time.Duration) error {
	if _, err := p.tab.top.ask(ctx, "pass", value.Int(duration.Milliseconds())); err != nil {
		return err
	}
	return p.refresh(ctx)
}

// Together implements target.Inspector.
func (p *Page) Together(ctx context.Context, steps []runs.Step) ([]runs.Outcome, error) {
	if err := p.beginStep(ctx, nil); err != nil {
		return nil, err
	}
	if _, err := p.tab.top.ask(ctx, "gather", value.Int(len(steps))); err != nil {
		return nil, err
	}
	var calls []*invocation
	for _, step := range steps {
		calls = append(calls, p.invoke(ctx, step))
	}
	var outcomes []runs.Outcome
	for _, call := range calls {
		outcomes = append(outcomes, p.awaitAnswer(ctx, call, p.site.settings.CallTimeout))
	}
	return outcomes, p.refresh(ctx)
}

var (
	secretName = text.Regexp(`(?i)token|secret|jwt|bearer|csrf|xsrf|password|credential|api[_-]?key|(^|[._:-])(auth|session|sess|sid)([_-]?(id|key))?$`)
	// A token has no space, and is too long to be guessed or met by chance.
	tokenShape = text.Regexp(`^[\w.+/=%~:-]{12,}$`)
)

// Secrets implements target.Inspector.
func (p *Page) Secrets(ctx context.Context) (map[string]string, error) {
	secrets := map[string]string{}
	note := func(name, secret string) {
		if secret = strings.TrimPrefix(secret, "Bearer "); tokenShape().MatchString(secret) {
			secrets[name] = secret
		}
	}
	var search func(kind, key string, v *value.Value)
	search = func(kind, key string, v *value.Value) {
		if parsed, err := value.ParseJSON(v.Str()); err == nil {
			v = parsed
		}
		if secretName().MatchString(key) {
			note(kind+" "+key, v.Str())
		}
		for _, m := range v.Members() {
			search(kind, m.Key, m.Value)
		}
	}
	seen, err := p.Inspect(ctx)
	search("the stored value", "", seen.Storage)
	jar, jarErr := send(ctx, p.tab.top.session, network.GetCookies, network.GetCookiesParams{})
	for _, cookie := range jar.Cookies {
		if cookie.HTTPOnly || secretName().MatchString(cookie.Name) {
			note("the cookie "+cookie.Name, cookie.Value)
		}
	}
	for name, given := range p.site.gate.headers {
		note("the header "+name, given)
	}
	return secrets, errors.Join(err, jarErr)
}
