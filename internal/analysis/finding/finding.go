// Package finding holds what probing a site, or searching a domain, has found.
package finding

import (
	"cmp"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// Finding is a fault, with the steps that show it.
type Finding struct {
	Rule     string        `json:"rule"`
	Severity lint.Severity `json:"severity"`
	Tool     string        `json:"tool"`
	// Subject tells apart the findings of one rule on one tool: a parameter, or an invariant.
	Subject string `json:"subject,omitempty"`
	// Message says what happened, and Advice why that hurts an agent and what to change.
	Message string `json:"message"`
	Advice  string `json:"advice,omitempty"`
	// Route is where the steps start, if not at the site's address.
	Route string      `json:"route,omitempty"`
	Steps []runs.Step `json:"steps"`
	// Start holds the "state" and "now" that a domain's steps start from, if not its own.
	Start *value.Value `json:"start,omitzero"`
	// Location is the line that is at fault, where that is known.
	source.Location
	Fails bool `json:"fails"`
	// Script and Expect, if set, spell the finding as a case: the steps with ids passed on, and what a mended site would do.
	Script []*value.Value `json:"-"`
	Expect *value.Value   `json:"-"`
	// Picture is a JPEG of the page after the steps, if one was taken.
	Picture []byte `json:"-"`
}

// Known identifies the finding from run to run.
func (f *Finding) Known() lint.Known { return lint.Known{Rule: f.Rule, Tool: f.Tool, At: f.Subject} }

// Tool says how far one tool was reached.
type Tool struct {
	Name      string `json:"name"`
	Calls     int    `json:"calls"`
	Succeeded int    `json:"succeeded"`
	// Untested says why no call succeeded: none was allowed, or the commonest refusal.
	Untested string `json:"untested,omitempty"`
}

// Search says how much of a domain was searched.
type Search struct {
	States int `json:"states"`
	Depth  int `json:"depth"`
	Steps  int `json:"steps"`
	// Complete is set if every state that the values lead to was reached.
	Complete bool `json:"complete"`
	// Values holds, for each tool and action, the arguments that were tried.
	Values map[string][]*value.Value `json:"values"`
}

// Report is the outcome of a probe.
type Report struct {
	Passed bool   `json:"passed"`
	Tools  []Tool `json:"tools"`
	lint.Counts
	// Ignored and Baselined findings are not among Findings.
	Ignored   int       `json:"ignored"`
	Baselined int       `json:"baselined"`
	Findings  []Finding `json:"findings"`
	// Caveats say what was left undone, and how to have it done.
	Caveats []string `json:"caveats"`
	Search  *Search  `json:"search,omitzero"`
}

// Judge gives the report its findings, under the linter's levels, ignores and baseline.
func (r *Report) Judge(found []Finding, settings lint.Config) {
	judge := lint.NewJudge(settings)
	counts := map[lint.Severity]*int{lint.Error: &r.Errors, lint.Warning: &r.Warnings, lint.Info: &r.Infos}
	r.Passed = true
	for _, f := range found {
		rule, _ := lint.Find(f.Rule) // only listed rules make findings
		f.Severity, f.Advice = settings.Level(rule), cmp.Or(f.Advice, rule.Reason)
		switch {
		case f.Severity == lint.Off:
		case judge.Ignores(f.Known()):
			r.Ignored++
		case judge.LetsStand(f.Known()):
			r.Baselined++
		default:
			*counts[f.Severity]++
			f.Fails = settings.Fails(f.Severity)
			r.Passed = r.Passed && !f.Fails
			r.Findings = append(r.Findings, f)
		}
	}
}

// Baseline returns the findings above info.
func (r *Report) Baseline() (known lint.Baseline) {
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Severity != lint.Info {
			known = append(known, f.Known())
		}
	}
	return known
}
