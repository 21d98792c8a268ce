package workbench

import (
	"context"
	"errors"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/surface"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/load"
	"toolpact/lint"
)

// design is all that was loaded and worked out from the files at one time.
type design struct {
	open, other *version
	scores      *eval.Report
	diff        *diff.Report
	comparison  *compare.Report
	// err is why a part is missing.
	err error
	// view is what the page shows, encoded once.
	view *value.Value
}

type version struct {
	*suite.Suite
	lint *lint.Report
}

func loadVersion(loader load.Loader, spec load.Spec, settings lint.Config) (*version, error) {
	c, err := loader.Contract(spec.Contract, spec.Domain)
	if err != nil {
		return nil, err
	}
	v := &version{lint: lint.Run(lint.Subject{Contract: c, Config: settings})}
	v.Suite, err = suite.LoadFor(loader, c, spec)
	return v, err
}

func loadDesign(loader load.Loader, opts Options) *design {
	d := &design{}
	defer func() { d.view = value.From(d.describe(opts)) }()
	var settings lint.Config
	if settings, d.err = opts.Lint(loader.Store); d.err != nil {
		return d
	}
	if d.open, d.err = loadVersion(loader, opts.Spec, settings); d.err != nil {
		d.open = nil
		return d
	}
	if d.err = d.open.Err(); d.err == nil && d.open.Cases != nil {
		d.scores, d.err = eval.Run(context.Background(), d.open.Suite, eval.Options{Script: (*suite.Case).PlayScript})
	}
	if opts.Against == "" {
		return d
	}
	spec := opts.Spec
	spec.Contract = opts.Against
	other, err := loadVersion(loader, spec, settings)
	if err == nil {
		d.other, d.diff = other, diff.Contracts(other.Contract, d.open.Contract, diff.Options{})
	}
	if err == nil && d.open.Cases != nil {
		d.comparison, err = compare.Run(context.Background(), compare.Input{
			Old: compare.Side{Suite: other.Suite, Lint: other.lint.Counts}, New: compare.Side{Suite: d.open.Suite, Lint: d.open.lint.Counts}, Diff: d.diff,
		})
	}
	d.err = errors.Join(d.err, err)
	return d
}

type designView struct {
	Contract string `json:"contract"`
	Problem  string `json:"problem,omitempty"`
	Cards    []card `json:"cards"`
	// MoreTools is how many tools have no card.
	MoreTools int       `json:"moreTools"`
	Findings  []finding `json:"findings"`
	Sections  []section `json:"sections"`
	Cases     []string  `json:"cases"`
}

type card struct {
	Name     string       `json:"name"`
	Tool     *value.Value `json:"tool"`
	Findings []finding    `json:"findings"`
}

type finding struct {
	Severity lint.Severity `json:"severity"`
	Message  string        `json:"message"`
	Rule     string        `json:"rule"`
	Line     int           `json:"line"`
}

type section struct {
	Title  string         `json:"title"`
	Blocks []report.Block `json:"blocks"`
}

// maxCards keeps the page quick on a huge contract. Tools with findings come first there.
const maxCards = 200

func (d *design) describe(opts Options) designView {
	v := designView{Contract: source.Redacted(opts.Spec.Contract)}
	if d.err != nil {
		v.Problem = source.RedactedIn(d.err.Error())
	}
	if d.open == nil {
		return v
	}
	findings := loudFindings(d.open.lint)
	tools := d.open.Contract.Tools
	for _, withFindings := range []bool{true, false} {
		for _, t := range tools {
			if first := len(tools) <= maxCards || findings[t.Name] != nil; first == withFindings && len(v.Cards) < maxCards {
				v.Cards = append(v.Cards, card{t.Name, t.Declaration().Merge(t.Node.Pick("effect", "availableWhen")), findings[t.Name]})
			}
		}
	}
	v.MoreTools, v.Findings = len(tools)-len(v.Cards), findings[""]
	v.Sections = []section{{"Surface", report.Surface(surface.Of(d.open.Suite)).Blocks()}}
	if d.scores != nil {
		v.Sections = append(v.Sections, section{"Scores", report.Eval(d.scores).Blocks()})
	}
	if d.diff != nil {
		v.Sections = append(v.Sections, section{"Changes from " + source.Redacted(opts.Against), report.Diff(d.diff).Blocks()})
	}
	if d.comparison != nil {
		v.Sections = append(v.Sections, section{"Scores against " + source.Redacted(opts.Against), report.Compare(d.comparison).Blocks()})
	}
	for _, c := range d.open.Cases {
		v.Cases = append(v.Cases, c.ID)
	}
	return v
}

func loudFindings(r *lint.Report) map[string][]finding {
	byTool := map[string][]finding{}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Loud() {
			byTool[f.Tool] = append(byTool[f.Tool], finding{f.Severity, f.Message, f.Rule, f.Line})
		}
	}
	return byTool
}
