package check

import (
	"cmp"
	"slices"

	"toolpact/internal/analysis/diff"
	"toolpact/internal/analysis/origin"
)

// pointAtSource moves what was found about a site's tools to where the project declares them, since that is what a person edits.
func (c *suiteCheck) pointAtSource() {
	own := []string{c.project.File.Path, c.lint.BaselinePath}
	for _, s := range c.project.Suites {
		own = append(own, s.Contract, s.Snapshot)
	}
	for _, written := range c.loaded.Cases {
		own = append(own, written.File.Path)
	}
	finder := origin.New(slices.Concat(c.onSite, c.loaded.Contract.Tools), own)
	for i := range c.report.Lint.Findings {
		finder.MoveFinding(&c.report.Lint.Findings[i])
	}
	moveChanges := func(r *diff.Report) {
		for i := 0; r != nil && i < len(r.Changes); i++ {
			if change := &r.Changes[i]; change.File == c.loaded.Contract.File.Path {
				finder.Move(&change.Location, cmp.Or(change.NewTool, change.Tool))
			}
		}
	}
	moveChanges(c.report.Diff)
	site := c.report.Site
	if site == nil {
		return
	}
	moveChanges(site.Drift)
	for i := 0; site.Probe != nil && i < len(site.Probe.Findings); i++ {
		finder.Move(&site.Probe.Findings[i].Location, site.Probe.Findings[i].Tool)
	}
	for i := 0; site.Snapshot != nil && i < len(site.Snapshot.Differences); i++ {
		finder.Move(&site.Snapshot.Differences[i].Location, site.Snapshot.Differences[i].Tool)
	}
}
