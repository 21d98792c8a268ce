package workbench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	g "maragu.dev/gomponents"

	"toolpact/internal/analysis/compare"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/report/draw"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/gitrev"
	"toolpact/internal/spec/load"
)

// otherName names another version of the contract: a file, or a git revision.
type otherName struct {
	name string
	// mayBeLive is set for the command line's, since an address can be a command to run.
	mayBeLive bool
}

// comparison is the open contract against another. Its parts are nil as far as err kept them from being worked out.
type comparison struct {
	*version
	diff   *diff.Report
	scores *compare.Report
	err    error
}

// runsSideBySide is how many runs of each kind a comparison shows.
const runsSideBySide = 20

// loadOther also returns the cases of a revision, where they load.
func (d *design) loadOther(other otherName) (*contract.Contract, []*cases.Case, error) {
	if source.IsAddress(other.name) && !other.mayBeLive {
		return nil, nil, errors.New("give a file or a git revision; only --against can name a site")
	}
	if _, err := os.Stat(other.name); err == nil || source.IsAddress(other.name) || source.IsDocument(other.name) {
		c, err := d.loader.Contract(other.name, d.spec.Domain)
		return c, nil, err
	}
	repository, err := gitrev.Find(filepath.Dir(d.spec.Contract))
	if err != nil {
		return nil, nil, fmt.Errorf("there is no file %s, and no git repository to have such a revision", other.name)
	}
	commit, err := repository.Resolve(other.name)
	if err != nil {
		return nil, nil, fmt.Errorf("there is no file %s, and %w", other.name, err)
	}
	store, err := repository.At(commit)
	if err != nil {
		return nil, nil, err
	}
	then := load.Loader{Store: store}
	c, err := then.Contract(d.spec.Contract, d.spec.Domain)
	earlier, casesErr := then.Cases(d.spec.Cases)
	if casesErr != nil {
		earlier = nil // the suite had none yet
	}
	return c, earlier, err
}

// compareWith returns nil where there is nothing to compare.
func (d *design) compareWith(other otherName) *comparison {
	if other.name == "" || d.open == nil {
		return nil
	}
	before, earlier, err := d.loadOther(other)
	if err != nil {
		return &comparison{err: err}
	}
	c := &comparison{diff: diff.Contracts(before, d.open.Contract, diff.Options{Accept: d.settings.Accept})}
	if c.err = d.addLoosenings(c.diff, earlier, d.open); c.err != nil {
		return c
	}
	if c.version, c.err = d.versionOf(before, d.loader); c.err != nil || d.open.Cases == nil {
		return c
	}
	c.scores, c.err = compare.Run(unhurried, compare.Input{
		Old: compare.Side{Suite: c.Suite, Lint: c.lint.Counts}, New: compare.Side{Suite: d.open.Suite, Lint: d.open.lint.Counts},
		Diff: c.diff, Shared: d.settings.Runs, SharedStore: d.loader.Store, Keep: runsSideBySide,
		Replays: eval.Breaks{Accepted: d.settings.Accept, Before: c.Suite}.Unexcused,
	})
	return c
}

func (w *Workbench) chooseOther(body *value.Value) (g.Node, error) {
	other := otherName{name: body.At("value", "other").Str()}
	if other.name != "" {
		if _, _, err := w.design.loadOther(other); err != nil {
			return nil, err
		}
	}
	w.against = other
	w.reload()
	return nil, nil
}

// likelyOthers returns the files beside the contract, and the commits that changed it.
func (d *design) likelyOthers() (names []string, commits []gitrev.Commit) {
	const most = 20
	folder := filepath.Dir(d.spec.Contract)
	entries, _ := os.ReadDir(folder) // a page has no folder
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); source.IsDocument(path) && path != filepath.Clean(d.spec.Contract) && len(names) < most {
			names = append(names, path)
		}
	}
	if repository, err := gitrev.Find(folder); err == nil {
		nowhere, _ := repository.At("")
		commits, _ = repository.Log("HEAD", most, []string{nowhere.Spelt(d.spec.Contract)}) // it may have no commit
	}
	return names, commits
}

var otherSchema = value.MustParse(`{"type": "object", "properties": {
	"other": {"type": "string", "title": "A file, or a git revision", "description": "Such as HEAD, a branch or a tag."}}}`)

func (w *Workbench) drawComparison() g.Node {
	files, commits := w.design.likelyOthers()
	form := control{id: "against", label: "Compare", route: "against", isMain: true, initial: fields("other", source.Redacted(w.against.name))}
	form.schema = otherSchema.Set(value.Path{"properties", "other", "examples"}, value.Strings(files))
	recent := g.Map(commits, func(c gitrev.Commit) g.Node {
		pick := control{id: "against-" + c.Short(), label: c.Short(), route: "against", body: value.Obj(value.Field("value", fields("other", c.Short())))}
		return draw.El("tr", draw.El("td", pick.button()), draw.Say("td", c.Date), draw.Say("td", c.Subject))
	})
	chooser := panel("chooser", "Compare with", form.form(),
		g.If(commits != nil, draw.Fold("Commits that changed the contract", draw.TableOf([]string{"commit", "date", "subject"}, recent))))
	c := w.design.other()
	if c == nil {
		return chooser
	}
	all, name := report.Options{Verbose: true}, source.Redacted(w.against.name)
	return g.Group{
		chooser,
		g.Iff(c.err != nil, func() g.Node { return problem(c.err) }),
		g.Iff(c.scores != nil, func() g.Node {
			return panel("scores", "Scores against "+name, report.Compare(c.scores).HTML(report.Options{}))
		}),
		g.Iff(c.diff != nil, func() g.Node { return panel("changes", "Changes from "+name, report.Diff(c.diff).HTML(all)) }),
	}
}
