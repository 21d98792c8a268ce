package workbench

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/weaken"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/report/draw"
	"toolpact/internal/spec/cases"
	"toolpact/lint"
)

// effect is what an edit would do. If err is set, it cannot be made.
type effect struct {
	edit
	rewrite       rewrite
	before, after *version
	diff          *diff.Report
	err           error
}

const findingsShown = 30

func (d *design) effectOf(e edit) *effect {
	f := &effect{edit: e, before: d.open}
	if f.rewrite, f.err = d.open.rewriteFor(e); f.err == nil {
		f.after, f.err = d.after(f.rewrite)
	}
	if f.err == nil {
		f.diff = diff.Contracts(d.open.Contract, f.after.Contract, diff.Options{Accept: d.settings.Accept})
		f.err = d.addLoosenings(f.diff, d.open.Written(), f.after)
	}
	return f
}

// addLoosenings adds to a diff each way in which a version's cases ask less than some earlier ones, as the gate does.
func (d *design) addLoosenings(changes *diff.Report, earlier []*cases.Case, now *version) error {
	lost, err := weaken.Cases(now.With(earlier).Cases, now.Cases, now.Contract, changes.Changes, source.Location{File: now.Contract.File.Path})
	changes.Add(lost, diff.Options{Accept: d.settings.Accept})
	return err
}

// findings returns those on the edited tool, and any other that is new.
func (f *effect) findings() (found []*lint.Finding) {
	type key struct{ rule, tool, message string }
	known := map[key]bool{}
	for _, old := range f.before.lint.Findings {
		known[key{old.Rule, old.Tool, old.Message}] = true
	}
	for i := range f.after.lint.Findings {
		finding := &f.after.lint.Findings[i]
		if f.part == aTool && finding.Tool == f.newName() || !known[key{finding.Rule, finding.Tool, finding.Message}] {
			found = append(found, finding)
		}
	}
	return found
}

// failing says, for each case whose script would fail and does not now, or that is the edited one, why.
func (f *effect) failing() (reasons []string) {
	for _, c := range f.after.Cases {
		was, is := f.before.scripts()[c.ID], f.after.scripts()[c.ID]
		if !is.Passed && (was == nil || was.Passed || f.part == aCase && c.ID == f.newName()) {
			reasons = append(reasons, c.ID+" fails: "+strings.TrimPrefix(is.FirstFailure(), c.ID+": "))
		}
	}
	return reasons
}

func (v *version) scriptsPassed() string {
	passed, played, scored, sum := 0, 0, 0, 0.0
	for _, r := range v.scripts() {
		if r.Unplayed != "" {
			continue
		}
		if played++; r.Passed {
			passed++
		}
		if r.Score != nil {
			scored, sum = scored+1, sum+*r.Score
		}
	}
	if scored == 0 {
		return fmt.Sprintf("%d/%d playable", passed, played)
	}
	return fmt.Sprintf("%d/%d, score %g", passed, played, math.Floor(10*sum/float64(scored))/10)
}

func (v *version) runsPassed() string {
	if v.recorded() == nil {
		return "not graded"
	}
	s := v.recorded().Summary
	return fmt.Sprintf("%d/%d, score %g", s.Passed, s.Runs, s.Score)
}

func (f *effect) figures(withRuns bool) (rows [][]string) {
	add := func(label, before, after string) {
		if before != after {
			after = before + " → " + after
		}
		rows = append(rows, []string{label, after})
	}
	was, is := f.before.lint.Counts, f.after.lint.Counts
	add("Errors", text.Number(was.Errors), text.Number(is.Errors))
	add("Warnings", text.Number(was.Warnings), text.Number(is.Warnings))
	rows = append(rows, []string{"Breaks", text.Number(f.diff.Summary.Breaking + f.diff.Summary.Unknown)})
	if weakened := f.diff.Summary.Weakened; weakened > 0 {
		rows = append(rows, []string{"Safeguards weakened", text.Number(weakened)})
	}
	if f.after.Cases != nil {
		add("Scripts", f.before.scriptsPassed(), f.after.scriptsPassed())
	}
	if withRuns && f.before.recorded() != nil {
		add("Recorded runs", f.before.runsPassed(), f.after.runsPassed())
	}
	return rows
}

func (f *effect) unified() g.Node {
	return draw.Diff(udiff.Unified(f.rewrite.path, f.rewrite.path, f.rewrite.before, f.rewrite.after))
}

func (f *effect) consequences(withRuns bool) g.Node {
	findings, failing := f.findings(), f.failing()
	return g.Group{
		draw.Blocks([]domain.Block{domain.Facts(f.figures(withRuns)...)}, nil),
		g.Map(findings[:min(len(findings), findingsShown)], func(found *lint.Finding) g.Node { return report.Finding(found, found.Message) }),
		g.Map(failing[:min(len(failing), findingsShown)], func(reason string) g.Node { return draw.Say("p.finding.bad", reason) }),
		g.Iff(f.diff.Changes != nil, func() g.Node { return report.Diff(f.diff).HTML(report.Options{}) }),
	}
}

func (f *effect) trouble() g.Node { return draw.Say("pre.bad", source.RedactedIn(f.err.Error())) }

func (f *effect) drawWhileTyped() g.Node {
	if f.err != nil {
		return f.trouble()
	}
	var trace g.Node
	if r := f.after.scripts()[f.newName()]; f.part == aCase && r != nil {
		trace = g.Group{draw.El("h3", draw.Text("Its script "+draw.Score(r)+" "), draw.Verdict(r)), draw.Trace(r, f.after.Domain)}
	}
	return g.Group{f.consequences(false), g.Iff(f.rewrite.after != f.rewrite.before, f.unified), trace}
}

func (f *effect) drawStaged() g.Node {
	if f.err != nil {
		return g.Group{draw.Say("p.bad", "It can no longer be accepted:"), f.trouble()}
	}
	return draw.El(".sides", draw.El("", f.unified()), draw.El("", f.consequences(true)))
}

// told is the effect for an agent.
func (f *effect) told() *value.Value {
	var figures []value.Member
	for _, row := range f.figures(true) {
		figures = append(figures, value.Field(row[0], value.Str(row[1])))
	}
	breaks := slices.DeleteFunc(slices.Clone(f.diff.Changes), func(c diff.Change) bool { return !c.Fails })
	return value.Obj(value.Field("figures", value.Obj(figures...)), value.Field("findings", value.From(f.findings())),
		value.Field("breaks", value.From(breaks)), value.Field("failingScripts", value.Strings(f.failing())))
}
