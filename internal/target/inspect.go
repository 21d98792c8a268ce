package target

import (
	"context"
	"time"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// Inspector is a visit that can tell more than an agent sees, and take steps in ways that an agent only might. A page is one.
type Inspector interface {
	// Guard says whether toolpact picks the calls from the next start on. While it does, nothing is
	// written to a host that the user did not name, and what cannot come is not waited for.
	Guard(ctx context.Context, on bool) error
	// Behave sets the manner of the next start and steps.
	Behave(Manner)
	// Trace tells what happened during the last step.
	Trace(context.Context) (Trace, error)
	// Inspect tells what the page holds.
	Inspect(context.Context) (Inspection, error)
	// Pass lets go of what a hasty step held back, and lets some time go by.
	Pass(context.Context, time.Duration) error
	// Together makes calls so that each begins before any goes on.
	Together(context.Context, []runs.Step) ([]runs.Outcome, error)
	// Refused returns why the browser has refused each registration that still stands.
	Refused() map[string]string
	// Secrets returns the session's cookies, tokens and headers, each under a name for it.
	Secrets(context.Context) (map[string]string, error)
}

// Manner is how a step is taken.
type Manner struct {
	// Watch notes which arguments the handler reads.
	Watch bool
	// Hasty holds back the page's slow work, from its first tool or from a call's answer on, as if the next call came at once.
	Hasty bool
}

// Trace is what happened during a step.
type Trace struct {
	// Read names the arguments that a watched handler looked at, and Strays those that it looked for and was not given.
	Read   []string `json:"read"`
	Strays []string `json:"strays"`
	// Lost says what of the result does not survive as JSON.
	Lost string `json:"lost"`
	// Waited is set if the handler let other work run before it answered.
	Waited bool `json:"waited"`
	// LeftWork is set if a timer or a request of the page was still to end when the handler answered.
	LeftWork bool `json:"leftWork"`
	// Held counts the timers and requests that haste holds back.
	Held int `json:"held"`
	// Stack is that of what was thrown, or else of the tool's registration.
	Stack    string     `json:"stack"`
	Requests []Exchange `json:"-"`
	// Sent is set if the page wrote to a WebSocket.
	Sent bool `json:"sent"`
	// Blocked names the hosts that the guard kept the page from.
	Blocked []string `json:"blocked"`
	// Dialogs counts those that were dismissed.
	Dialogs int `json:"-"`
}

// Exchange is a request of a page's script.
type Exchange struct {
	Method, Path string
	// Sent is its query and body.
	Sent string
	// Failure is the status or error that it failed with, or "".
	Failure string
}

// Analytics fits the addresses of requests that only report on a page.
var Analytics = text.Regexp(`(?i)analytic|telemetr|track|metric|beacon|collect\b|\bping\b|heartbeat|/(logs?|stats?|rum)\b|` +
	`sentry|segment\.(io|com)|posthog|mixpanel|amplitude|plausible|datadog|hotjar`)

// LongToken fits what could be one of a page's Secrets. They need not be read for a text that has none.
var LongToken = text.Regexp(`[\w.+/=%~:-]{12,}`)

// Inspection is what a page holds.
type Inspection struct {
	// Text has each piece of visible text, and Looks each element's attributes and value.
	Text  []string `json:"text"`
	Looks []string `json:"looks"`
	// Storage has the local and the session storage.
	Storage *value.Value `json:"storage"`
	Links   []Link       `json:"links"`
	// IDs are the values of attributes such as data-id.
	IDs *value.Value `json:"ids"`
	// Markup names the elements that only an argument can have made.
	Markup []string `json:"markup"`
	// Buttons counts the visible ones.
	Buttons int `json:"buttons"`
	// Opaque pages show things that cannot be inspected, as on a canvas.
	Opaque bool   `json:"opaque"`
	URL    string `json:"url"`
}

// Link leads to another page of the site.
type Link struct {
	// Href is as written, and URL where it leads.
	Href string `json:"href"`
	URL  string `json:"url"`
	Text string `json:"text"`
}

// MarkupPrefix starts the name of an element that Inspect reports.
const MarkupPrefix = "x-tp"
