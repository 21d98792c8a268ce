package report

import (
	"cmp"
	"fmt"
	"slices"

	"toolpact/grade"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/history"
	"toolpact/internal/data/text"
	"toolpact/internal/report/draw"
)

// History is the view of a suite's scores at each revision.
func History(r *history.Report) View {
	return View{json: asJSON(r), isPage: true, describe: func(d *Doc) {
		d.out.heading(1, r.Suite+": "+text.Count(len(r.Revisions), "revision"))
		d.revisions(r.Revisions)
		for _, caveat := range r.Caveats {
			d.say(faint, "%s.", caveat)
		}
		d.scoresOver(r.Revisions, "The cases' scripts", func(v *history.Revision) *eval.Totals { return v.Scripts })
		d.scoresOver(r.Revisions, "The recorded agent runs", func(v *history.Revision) *eval.Totals { return v.Agent })
	}}
}

func revisionName(v *history.Revision) string { return cmp.Or(v.Short(), "work tree") }

func (d *Doc) revisions(all []*history.Revision) {
	rows := [][]string{{"revision", "date", "subject", "tools", "errors", "warnings", "changes", "breaks", "weakened", "stale runs"}}
	charts := []draw.Series{{Name: "errors", Top: 1}, {Name: "warnings", Top: 1}, {Name: "breaks", Top: 1}}
	for _, v := range all {
		row, points := []string{revisionName(v), v.Date, text.Clip(v.Subject, 40), "", "", "", "", "", "", text.Number(v.Stale)}, make([]*float64, len(charts))
		if v.Lint != nil {
			row[3], row[4], row[5] = text.Number(v.Tools), text.Number(v.Lint.Errors), text.Number(v.Lint.Warnings)
			points[0], points[1] = new(float64(v.Lint.Errors)), new(float64(v.Lint.Warnings))
		}
		if s := v.Diff; s != nil {
			row[6], row[7] = text.Number(s.Breaking+s.Unknown+s.Review+s.Safe), text.Number(s.Breaking+s.Unknown)
			row[8] = text.Number(s.Weakened)
			points[2] = new(float64(s.Breaking + s.Unknown))
			if s.Accepted > 0 {
				row[6] += fmt.Sprintf(" (%d accepted)", s.Accepted)
			}
		}
		for i := range charts {
			charts[i].Values = append(charts[i].Values, points[i])
		}
		rows = append(rows, row)
	}
	d.charts(all, charts)
	d.out.table(rows)
	for _, v := range all {
		if v.Problem != "" {
			d.out.item(0, bad, revisionName(v)+" is not scored in full: "+v.Problem)
		}
	}
}

func (d *Doc) scoresOver(all []*history.Revision, title string, of func(*history.Revision) *eval.Totals) {
	if !slices.ContainsFunc(all, func(v *history.Revision) bool { return of(v) != nil }) {
		return
	}
	rows := [][]string{matrixHeader("revision")}
	charts := []draw.Series{{Name: "pass rate", Top: 100}, {Name: "score", Top: 100}}
	for dimension := range grade.Dimensions {
		charts = append(charts, draw.Series{Name: dimension.String(), Top: 100})
	}
	for _, v := range all {
		cells, points := make([]string, len(charts)), make([]*float64, len(charts))
		if totals := of(v); totals != nil {
			cells, points = figures(*totals), levels(*totals)
		}
		for i := range charts {
			charts[i].Values = append(charts[i].Values, points[i])
		}
		rows = append(rows, append([]string{revisionName(v)}, cells...))
	}
	d.out.heading(1, title)
	d.charts(all, charts)
	d.out.table(rows)
}

func (d *Doc) charts(all []*history.Revision, series []draw.Series) {
	if d.page == nil {
		return
	}
	names := make([]string, len(all))
	for i, v := range all {
		names[i] = revisionName(v)
	}
	d.page.add(draw.Charts(names, series))
}
