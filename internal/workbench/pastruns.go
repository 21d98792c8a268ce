package workbench

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/text"
	"toolpact/internal/report/draw"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

const runsOnAPage = 100

// pastRun is one line of the list of runs.
type pastRun struct {
	id, caseID, by, at, score string
	steps                     int
	verdict                   g.Node
}

// runsFiles returns the suite's, and the one that this server adds to.
func (d *design) runsFiles(out string) runs.Files {
	files := runs.Files{Store: d.loader.Store, Paths: d.settings.Runs}
	if file, err := d.loader.Store.Open(out); err == nil { // opening it has it watched
		_ = file.Close()
	}
	if info, err := os.Stat(out); err == nil && info.Size() > 0 {
		files.Paths = append(slices.Clip(files.Paths), out)
	}
	return files
}

func (d *design) grade(run *runs.Run) (*suite.Result, error) {
	return eval.Breaks{Accepted: d.settings.Accept}.Grade(d.open.Suite, run)
}

// listRuns returns the newest first.
func (d *design) listRuns(out string) (all []pastRun, err error) {
	err = runs.Each(unhurried, d.runsFiles(out), func(run *runs.Run) (pastRun, error) {
		// The strings are slices of a block of the file, which should not be kept alive.
		past := pastRun{
			id: strings.Clone(run.ID), caseID: strings.Clone(run.Case), by: strings.Clone(cmp.Or(run.Agent, string(run.Source))),
			at: strings.Clone(run.RecordedAt), steps: len(run.Steps), verdict: draw.Tag(domain.Warn, "cannot be graded"),
		}
		if result, err := d.grade(run); err == nil {
			past.score, past.verdict = draw.Score(result), draw.Verdict(result)
		}
		return past, nil
	}, func(past pastRun) { all = append(all, past) })
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b pastRun) int { return strings.Compare(b.at, a.at) })
	return all, err
}

func (w *Workbench) drawRuns(query url.Values) g.Node {
	all, err := w.design.pastRuns()
	shown, more := paged(all, runsOnAPage, query)
	rows := g.Map(shown, func(r pastRun) g.Node {
		open := link("", r.id, url.Values{"view": {"run"}, "case": {r.caseID}, "name": {r.id}})
		return draw.El("tr", draw.El("td", open), draw.Say("td", r.caseID), draw.El("td", r.verdict),
			g.Map([]string{r.score, strconv.Itoa(r.steps), r.by, r.at}, func(cell string) g.Node { return draw.Say("td", cell) }))
	})
	return g.Group{
		g.Iff(err != nil, func() g.Node { return problem(err) }),
		panel("runs", text.Count(len(all), "run")+", graded under the files as they are now",
			g.If(all == nil, draw.Say("p.faint", "List runs files under the suite's runs in toolpact.yaml, or start toolpact serve with --out.")),
			g.If(all != nil, draw.TableOf([]string{"run", "case", "verdict", "score", "steps", "by", "recorded"}, rows)),
			more),
	}
}

// drawRun draws each run of an id and a case, since two files may have one.
func (w *Workbench) drawRun(query url.Values) g.Node {
	d := w.design
	files := d.runsFiles(w.opts.Out)
	files.KeepValues = true
	var traces g.Group
	err := runs.Each(unhurried, files, func(run *runs.Run) (*suite.Result, error) {
		if run.ID != query.Get("name") || run.Case != query.Get("case") {
			return nil, nil
		}
		return d.grade(run)
	}, func(r *suite.Result) {
		if r != nil && len(traces) < runsOnAPage {
			traces = append(traces, draw.El("p.score", draw.Text(draw.Score(r)+" "), draw.Verdict(r)), draw.Trace(r, d.open.Domain))
		}
	})
	if traces == nil {
		return problem(cmp.Or(err, errors.New("there is no such run")))
	}
	return panel("run", query.Get("case")+", run "+query.Get("name"), traces)
}
