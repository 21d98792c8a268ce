package snapshot

import (
	"context"
	"slices"
	"time"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/spec/snapfile"
)

// Report is the outcome of a replay.
type Report struct {
	Passed    bool `json:"passed"`
	Scenarios int  `json:"scenarios"`
	Steps     int  `json:"steps"`
	// Failed counts the scenarios that went otherwise.
	Failed int `json:"failed"`
	// Differences has each change once, with the fewest steps that showed it.
	Differences []Difference `json:"differences"`
	// Uncovered names the contract's tools that no scenario calls with success.
	Uncovered  []string `json:"uncovered"`
	ShapesOnly bool     `json:"shapesOnly,omitzero"`
	// Clock is the time at which the site was found to want the page's clock.
	Clock time.Time `json:"-"`
}

// Difference is one way in which a site has left its snapshot.
type Difference struct {
	Kind     Kind   `json:"kind"`
	Scenario string `json:"scenario"`
	Tool     string `json:"tool"`
	// Path leads into the result, with * for each index.
	Path    string       `json:"path,omitempty"`
	Message string       `json:"message"`
	Old     *value.Value `json:"old,omitzero"`
	New     *value.Value `json:"new,omitzero"`
	// Varies is set if a second play gave yet another value.
	Varies bool `json:"varies,omitzero"`
	// Route is where the steps start, if not at the site's address. They leave out the reads and refusals on the way.
	Route string      `json:"route,omitempty"`
	Steps []runs.Step `json:"steps"`
	// Held is the step's place in the snapshot. Location is that too, or else the tool's in the project's source.
	Held source.Location `json:"held"`
	source.Location
	// Picture is a JPEG of the page after the steps, if one was taken.
	Picture []byte `json:"-"`

	scenario        *snapfile.Scenario
	step            int
	subject         string
	isOfInvalidCall bool
}

// isPlainerThan prefers a call that an agent should make, and then the fewest steps.
func (d *Difference) isPlainerThan(other *Difference) bool {
	if d.isOfInvalidCall != other.isOfInvalidCall {
		return other.isOfInvalidCall
	}
	return len(d.Steps) < len(other.Steps)
}

// mostPictures bounds the plays that are only for a screenshot.
const mostPictures = 12

// Replay holds the site to a snapshot.
func (p *Player) Replay(ctx context.Context, file *snapfile.File, tools *contract.Contract) (*Report, error) {
	r := &Report{ShapesOnly: file.ShapesOnly, Clock: file.Now, Uncovered: Uncovered(file, tools)}
	for _, script := range p.Scripts {
		if script.IsOnlyCheck && !slices.ContainsFunc(file.Scenarios, script.isHeldBy) {
			const why = "it expects nothing, and the snapshot does not have its script as it is now"
			r.Differences = append(r.Differences, Difference{Kind: Unheld, Scenario: script.Name(), Message: why, Location: script.Location})
		}
	}
	for _, s := range file.Scenarios {
		if script := p.script(s.Case); s.Case != "" && (script == nil || !script.isHeldBy(s)) {
			continue
		}
		v, err := p.judge(ctx, file, s)
		if err != nil {
			return nil, err
		}
		r.Scenarios, r.Steps = r.Scenarios+1, r.Steps+len(s.Steps)
		if v.isLate {
			r.Clock = Morning(p.Now())
		}
		if v.changes != nil {
			r.Failed++
			r.add(s, v, tools)
		}
	}
	for i := range r.Differences {
		d := &r.Differences[i]
		d.Held = d.Location
		if d.scenario != nil && i < mostPictures {
			d.Picture = p.photograph(ctx, d.scenario, d.step+1)
		}
	}
	r.Passed = r.Differences == nil
	return r, nil
}

// verdict is how a scenario holds.
type verdict struct {
	// changes are those of the play that came closest, and again those of another.
	changes, again []change
	// isLate is set if it holds only as of today.
	isLate bool
}

// judge plays a scenario as it was recorded. One that goes otherwise is played again, and then as of today.
func (p *Player) judge(ctx context.Context, file *snapfile.File, s *snapfile.Scenario) (v verdict, err error) {
	c := comparer{changing: p.Site.Changing, known: knownTools(file)}
	timings := []timing{{}}
	if script := p.script(s.Case); script == nil || script.Now.IsZero() {
		timings = append(timings, laterTimings(s, p.Now())...)
	}
	for i, when := range append(timings, timing{}) {
		got, err := p.play(ctx, s, when)
		if err != nil {
			return v, err
		}
		c.timing = when
		changes := c.compare(s, got)
		switch {
		case changes == nil:
			return verdict{isLate: when.moves != nil}, nil
		case i == 0:
			v.changes, c.doubted = changes, changes
		case when.moves == nil:
			v.again = changes
		case changes[0].step > v.changes[0].step:
			v.changes = changes
		}
	}
	return v, nil
}

func knownTools(file *snapfile.File) map[string]bool {
	known := map[string]bool{}
	for _, page := range pagesOf(file.Scenarios) {
		for _, tool := range page.Tools {
			known[tool] = true
		}
	}
	return known
}

func pagesOf(scenarios []*snapfile.Scenario) (pages []snapfile.Page) {
	for _, s := range scenarios {
		pages = append(pages, s.Page)
		for _, step := range s.Steps {
			if !step.Page.Equal(pages[len(pages)-1]) {
				pages = append(pages, step.Page)
			}
		}
	}
	return pages
}

// add tells of a scenario's first step that changed, since the rest is likely to come of that. After an invalid call, it looks on for a valid one.
func (r *Report) add(s *snapfile.Scenario, v verdict, tools *contract.Contract) {
	first := v.changes[0].step
	for _, c := range v.changes {
		if c.step != first && (first < 0 || !s.Steps[first].Invalid || s.Steps[c.step].Tool != s.Steps[first].Tool) {
			break
		} else if c.step >= 0 {
			first = c.step
		}
		d := Difference{
			Kind: c.kind, Scenario: s.Name(), Path: generalised(inResult(c.path)), Message: c.message(), Old: c.old, New: c.new,
			Route: s.URL, Location: s.Location, subject: c.subject, scenario: s, step: c.step,
		}
		if c.step >= 0 {
			d.isOfInvalidCall = s.Steps[c.step].Invalid
			d.Tool, d.Location, d.Steps = s.Steps[c.step].Tool, s.Steps[c.step].Location, stepsTo(s, c.step, tools)
		}
		if c.kind == ToolGone || c.kind == ToolOffered {
			d.Tool = c.subject
		}
		d.Varies = c.kind == ValueChanged && slices.ContainsFunc(v.again, func(other change) bool {
			return other.step == c.step && slices.Equal(other.path, c.path) && !value.Equal(other.new, c.new)
		})
		i := slices.IndexFunc(r.Differences, func(told Difference) bool {
			return told.Kind == d.Kind && told.Tool == d.Tool && told.Path == d.Path && told.subject == d.subject
		})
		if i < 0 {
			r.Differences = append(r.Differences, d)
		} else if d.isPlainerThan(&r.Differences[i]) {
			r.Differences[i] = d
		}
	}
}

// stepsTo returns a step, after those that may have a part in it.
func stepsTo(s *snapfile.Scenario, last int, tools *contract.Contract) (steps []runs.Step) {
	for i, step := range s.Steps[:last+1] {
		if i == last || step.As != "" || !step.IsRefused() && !isReadOnly(tools, step.Tool) {
			steps = append(steps, step.Step)
		}
	}
	return steps
}

func isReadOnly(tools *contract.Contract, name string) bool {
	t := tools.Tool(name)
	return t != nil && t.Hint(contract.ReadOnlyHint)
}
