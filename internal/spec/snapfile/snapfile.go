// Package snapfile reads and writes a snapshot: the file of what a site did.
package snapfile

import (
	"cmp"
	"slices"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// File is a snapshot.
type File struct {
	// Now is the time at which the page's clock starts.
	Now time.Time
	// ShapesOnly is set where writes outlived a fresh start, so that results are held by their types, and the tools on offer not at all.
	ShapesOnly bool
	// Findings are those of probe that stood when it was written.
	Findings  lint.Baseline
	Scenarios []*Scenario
}

// Scenario is some steps from a fresh start. One of Covers and Case is set.
type Scenario struct {
	// Covers is the tool or route that toolpact picked the steps for, and Case the case that spells them out.
	Covers, Case string
	// URL is where it starts, if not at the site's address.
	URL string
	Now time.Time
	// Page is the one that it starts on.
	Page     Page
	Steps    []Step
	Location source.Location
}

// Name returns what the scenario is known by.
func (s *Scenario) Name() string { return cmp.Or(s.Covers, "the case "+s.Case) }

// Page is a route, and the tools that are on offer there, sorted.
type Page struct {
	Route string
	Tools []string
}

// Equal reports whether two pages are the same.
func (p Page) Equal(other Page) bool {
	return p.Route == other.Route && slices.Equal(p.Tools, other.Tools)
}

// Step is a call or a person's step, and what came of it.
type Step struct {
	// Step has no outcome. Its arguments may refer to earlier results.
	runs.Step
	// As names its result for those references.
	As string
	// Invalid marks arguments that the schema forbids.
	Invalid bool
	// Said has the keys Result, Content and Refused, as far as they apply.
	Said *value.Value
	// Page is how things stand afterwards.
	Page     Page
	Location source.Location
}

// The keys of what a step said.
const (
	Result  = "result"
	Content = "content"
	Refused = "refused"
)

// IsRefused reports whether the step failed.
func (s *Step) IsRefused() bool { return s.Said.Get(Refused) != nil }

// Key is the same for steps that ask the same.
func (s *Step) Key() string { return s.Name() + " " + s.Args.Digest() }

// asAbove stands for the result of the nearest step above with the same key.
const asAbove = "<as above>"
