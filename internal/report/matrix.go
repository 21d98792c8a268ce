package report

import (
	"cmp"
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/text"
	"toolpact/internal/report/draw"
	"toolpact/internal/run/suite"
)

// scoreRow is one case, or all of them, by dimension. Was is set where two versions are compared.
type scoreRow struct {
	name string
	was  *eval.Totals
	is   eval.Totals
	// runs names the traces that the row leads to.
	runs anchor
}

// anchor is the runs of one case within a list of traces, which is identified by its first.
type anchor struct {
	first  *suite.Result
	caseID string
}

func figures(t eval.Totals) []string {
	cells := []string{passed(t.Trials), score(t.Score)}
	for _, f := range t.Dimensions {
		cells = append(cells, share(f))
	}
	return cells
}

// levels are the numbers behind figures, from 0 to 100, or nil where there is none.
func levels(t eval.Totals) []*float64 {
	return append([]*float64{new(100 * t.PassRate), &t.Score}, t.Dimensions[:]...)
}

func (r scoreRow) cells() []string {
	cells := figures(r.is)
	if r.was != nil {
		for i, before := range figures(*r.was) {
			cells[i] = moved(before, cells[i])
		}
	}
	return cells
}

// tone says how a cell stands: against the old version if there is one, and else against a perfect score.
func (r scoreRow) tone(column int) domain.Tone {
	is := levels(r.is)[column]
	switch {
	case is == nil:
		return domain.Faint
	case r.was == nil && *is == 100:
		return domain.Good
	case r.was == nil:
		return domain.Bad
	}
	was := cmp.Or(levels(*r.was)[column], is)
	return map[int]domain.Tone{-1: domain.Bad, 1: domain.Good}[cmp.Compare(*is, *was)]
}

func matrixHeader(first string) []string {
	header := []string{first, "passed", "score"}
	for dimension := range grade.Dimensions {
		header = append(header, dimension.String())
	}
	return header
}

// matrix shows cases by dimension.
func (d *Doc) matrix(rows []scoreRow) {
	if d.page != nil {
		d.page.add(draw.TableOf(matrixHeader("case"), g.Map(rows, d.page.matrixRow)))
		return
	}
	table := [][]string{matrixHeader("case")}
	for _, r := range rows {
		table = append(table, append([]string{text.Clip(r.name, 40)}, r.cells()...))
	}
	d.out.table(table)
}

func (p *page) matrixRow(r scoreRow) g.Node {
	name := draw.Text(r.name)
	if r.runs.first != nil && !p.isPart {
		name = draw.El("a", g.Attr("href", "#"+p.idOf(r.runs)), name)
	}
	cells := g.Group{draw.El("td", name)}
	for i, cell := range r.cells() {
		cells = append(cells, draw.Say("td."+string(r.tone(i)), cell))
	}
	var failing []string
	for dimension, f := range r.is.Dimensions {
		if f != nil && *f < 100 {
			failing = append(failing, grade.Dimension(dimension).String())
		}
	}
	return draw.El("tr", g.If(r.runs.caseID != "", draw.Entry(r.name, r.is.Passed < r.is.Runs, failing...)), cells)
}

func (p *page) idOf(a anchor) string {
	if p.anchors == nil {
		p.anchors = map[anchor]int{}
	}
	if p.anchors[a] == 0 {
		p.anchors[a] = len(p.anchors) + 1
	}
	return "runs-" + strconv.Itoa(p.anchors[a])
}

// trace is one run that can be opened, or one under two versions.
type trace struct {
	was, is              *suite.Result
	oldDomain, newDomain domain.Domain
}

// anchorsOf returns, for each case that has a trace, where the first is.
func anchorsOf(traces []trace) func(caseID string) anchor {
	has := map[string]bool{}
	for _, t := range traces {
		has[t.is.Case] = true
	}
	return func(caseID string) anchor {
		if !has[caseID] {
			return anchor{caseID: caseID}
		}
		return anchor{traces[0].is, caseID}
	}
}

// traces shows runs, in the format that can fold them.
func (d *Doc) traces(all []trace) {
	if d.page == nil || all == nil {
		return
	}
	d.out.heading(3, "The runs")
	placed := map[string]bool{}
	for _, t := range all {
		var id g.Node
		if !placed[t.is.Case] && !d.page.isPart {
			placed[t.is.Case], id = true, g.Attr("id", d.page.idOf(anchor{all[0].is, t.is.Case}))
		}
		d.page.add(draw.El("details.run", id, t.entry(), t.summary(), t.body()))
	}
}

func (t trace) entry() g.Node {
	var failing []string
	for dimension, mark := range t.is.Dimensions {
		if mark.Failed > 0 {
			failing = append(failing, grade.Dimension(dimension).String())
		}
	}
	name, called := t.is.Case+" "+t.is.ID+" "+t.is.Agent, map[string]bool{}
	for i := range t.is.Steps {
		if step := t.is.Steps[i].Name(); !called[step] {
			name, called[step] = name+" "+step, true
		}
	}
	return draw.Entry(name, !t.is.Passed, failing...)
}

func (t trace) summary() g.Node {
	verdict, figure := draw.Verdict(t.is), draw.Score(t.is)
	if t.was != nil {
		verdict, figure = g.Group{draw.Verdict(t.was), draw.Text(" → "), verdict}, moved(draw.Score(t.was), figure)
	}
	detail := fmt.Sprintf(" %s, %s", t.is.ID, text.Count(len(t.is.Steps), "step"))
	if figure != "" {
		detail += ", score " + figure
	}
	if t.is.Agent != "" {
		detail += ", by " + t.is.Agent
	}
	return draw.El("summary", verdict, draw.Text(" "+t.is.Case), draw.Say("span.faint", detail))
}

func (t trace) body() g.Node {
	if t.was == nil {
		return draw.Trace(t.is, t.newDomain)
	}
	return draw.El(".sides",
		draw.El("", draw.Say("h3", "Old"), draw.Trace(t.was, t.oldDomain)),
		draw.El("", draw.Say("h3", "New"), draw.Trace(t.is, t.newDomain)))
}
