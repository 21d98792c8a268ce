// Package target says what answers a call: a domain's model, a recording, a page or an MCP server.
package target

import (
	"context"
	"errors"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Target takes the steps of one run at a time. An error means that the target
// could not be asked at all; a step that fails has an outcome.
type Target interface {
	// Senses says what Observe can tell.
	Senses() Senses
	// Start begins a run afresh. Nothing of the last one is left.
	Start(context.Context, Start) error
	// Tools returns the tools on offer now.
	Tools(context.Context) ([]*contract.Tool, error)
	// Find returns the tool of that name as the target declares it, or nil if it is not on offer.
	Find(ctx context.Context, name string) (*contract.Tool, error)
	// Take takes an agent's call or a person's step.
	Take(context.Context, Request) (Reply, error)
	// Observe tells how things stand, with what each CSS selector finds.
	Observe(ctx context.Context, selectors []string) (Observation, error)
}

// ErrTooLarge is what Take says of a result that no further call should ask for again.
var ErrTooLarge = errors.New("have the tool return less")

// ErrNoPage is what Start says of a route that the site does not have.
var ErrNoPage = errors.New("there is no such page")

// Senses says which parts of an observation a target can give.
type Senses struct {
	State, View, Tools, Route, Page bool
	// Live targets answer for themselves, and may go on changing after they have.
	Live bool
}

// Start is where a run begins.
type Start struct {
	// World is the model's. A page takes only its clock.
	World domain.World
	// Route is the page to open, relative to the site's address.
	Route string
}

// Request is a step that has passed the executor's checks.
type Request struct {
	// Step has an outcome where it comes from a recording.
	runs.Step
	// Number is the step's place in its run.
	Number int
	// Effect and Input are the step in a domain's terms, if there is one.
	Effect *domain.Effect
	Input  *value.Value
	// Silent calls change no view.
	Silent bool
	// Dialogs answer the dialogs that the step opens, in order. Any other is dismissed.
	Dialogs []runs.Step
}

// Reply is what came of a request.
type Reply struct {
	runs.Outcome
	// World is what the target can observe afterwards.
	World     domain.World
	Agreement runs.Agreement
	// Settled holds, by their numbers, the outcomes of earlier calls that waited for this step.
	Settled map[int]runs.Outcome
}

// Observation is how things stand.
type Observation struct {
	domain.World
	Route string
	// Page has one object for each selector, with its "count", "text" and so on.
	Page *value.Value
}

// Site is a running page or server.
type Site interface {
	// Open returns a target that shares nothing with another but the server behind it. Close ends it.
	Open(context.Context) (Visit, error)
	// Sightings returns each different offer of tools that any visit has seen.
	Sightings() []Sighting
	// Close stops all that was started for the site.
	Close()
}

// Visit is a target on a site.
type Visit interface {
	Target
	// Route returns the route after the last step, or "" on a server.
	Route() string
	Close()
}

// Names returns the tools' names, sorted.
func Names(tools []*contract.Tool) []string {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}
