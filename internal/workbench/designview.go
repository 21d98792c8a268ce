package workbench

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/internal/analysis/surface"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/report"
	"toolpact/internal/report/draw"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/contract"
	"toolpact/lint"
)

// cardsOnAPage keeps the page quick on a huge suite.
const cardsOnAPage = 100

func (w *Workbench) drawDesign(query url.Values) (bar, body g.Node) {
	view := cmp.Or(query.Get("view"), "tools")
	tabs := g.Map([]string{"tools", "cases", "compare", "runs"}, func(tab string) g.Node {
		isOpen := strings.TrimSuffix(tab, "s") == strings.TrimSuffix(view, "s")
		return draw.El("span", g.If(isOpen, g.Attr("aria-current", "page")), link("tab-"+tab, domain.Label(tab), url.Values{"view": {tab}}))
	})
	title := g.Group{draw.Say("span.tag", "Design"), draw.Say("code.grow", source.Redacted(w.opts.Spec.Contract))}
	open := w.design.open
	if open == nil {
		return title, g.Group{w.drawEdits(), problem(w.design.err)}
	}
	return g.Group{title, counts(open.lint.Counts), draw.El("nav", tabs)}, g.Group{w.drawEdits(), w.drawView(view, query)}
}

func (w *Workbench) drawView(view string, query url.Values) g.Node {
	switch open := w.design.open; view {
	case "tool", "case":
		return open.drawEditor(part(view), query.Get("name"))
	case "cases":
		return open.drawCases(query)
	case "compare":
		return w.drawComparison()
	case "runs":
		return w.drawRuns(query)
	case "run":
		return w.drawRun(query)
	default:
		return open.drawTools(query)
	}
}

func problem(err error) g.Node {
	return panel("problem", "A problem", draw.Say("pre.bad", source.RedactedIn(err.Error())))
}

func counts(c lint.Counts) g.Node {
	count := func(n int, label string, tone domain.Tone) g.Node {
		if n == 0 {
			tone = domain.Faint
		}
		return draw.Tag(tone, label)
	}
	return draw.El("span.tags", g.Attr("id", "counts"), count(c.Errors, text.Count(c.Errors, "error"), domain.Bad), draw.Text(" "),
		count(c.Warnings, text.Count(c.Warnings, "warning"), domain.Warn), draw.Text(" "), count(c.Infos, text.Number(c.Infos)+" info", domain.Faint))
}

// paged returns the items from the one that the query names, and a link to the next ones.
func paged[T any](all []T, size int, query url.Values) ([]T, g.Node) {
	from, _ := strconv.Atoi(query.Get("from"))
	from = min(max(from, 0), len(all))
	to := min(from+size, len(all))
	next := url.Values{"view": {query.Get("view")}, "from": {strconv.Itoa(to)}}
	return all[from:to], g.If(to < len(all), draw.El("p", link("more", "Next: "+text.Number(len(all)-to)+" more", next)))
}

func drawFindings(all []*lint.Finding) g.Node {
	var loud, quiet g.Group
	for _, f := range all[:min(len(all), findingsShown)] {
		if f.Loud() {
			loud = append(loud, report.Finding(f, f.Said()))
		} else {
			quiet = append(quiet, report.Finding(f, f.Message))
		}
	}
	return g.Group{
		loud, g.If(quiet != nil, draw.Fold(text.Number(len(quiet))+" info", quiet)),
		g.If(len(all) > findingsShown, draw.Say("p.faint", "And "+text.Number(len(all)-findingsShown)+" more; toolpact lint lists all.")),
	}
}

func (v *version) drawTools(query url.Values) g.Node {
	findings, tools := v.findingsByTool(), v.Contract.Tools
	if len(tools) > cardsOnAPage {
		isClean := func(t *contract.Tool) bool { return !slices.ContainsFunc(findings[t.Name], (*lint.Finding).Loud) }
		tools = append(slices.DeleteFunc(slices.Clone(tools), isClean), slices.DeleteFunc(slices.Clone(tools), func(t *contract.Tool) bool { return !isClean(t) })...)
	}
	tools, more := paged(tools, cardsOnAPage, query)
	cards := g.Map(tools, func(t *contract.Tool) g.Node { return v.toolCard(t, findings[t.Name]) })
	return g.Group{
		panel("tools", text.Count(len(v.Contract.Tools), "tool"), link("new-tool", "Add a tool", url.Values{"view": {"tool"}}),
			drawFindings(findings[""]), draw.El(".cards", cards), more),
		panel("surface", "Who can do what", report.Surface(surface.Of(v.Suite)).HTML(report.Options{})),
	}
}

func (v *version) toolCard(t *contract.Tool, findings []*lint.Finding) g.Node {
	var tags g.Group
	for i, label := range []string{"read-only", "untrusted content", "consequential"} {
		tags = append(tags, g.If(t.Hint(editedHints[i]), draw.Tag(domain.Plain, label)))
	}
	tags = append(tags, g.If(t.AvailableWhen != nil, draw.Tag(domain.Plain, "when "+strings.Join(t.AvailableWhen, " or "))))
	all := t.Params().Members()
	parameters := g.Map(all[:min(len(all), findingsShown)], func(m value.Member) g.Node {
		kind := cmp.Or(strings.Join(m.Value.Get("enum").Or(m.Value.Get("type")).Texts(), " | "), "any")
		if !slices.Contains(t.Schema.Root.Get("required").Texts(), m.Key) {
			kind += ", optional"
		}
		return draw.El("li", draw.Say("code", m.Key), draw.Say("span.faint", " "+text.Clip(kind, 200)))
	})
	isFirst := v.Contract.Tool(t.Name) == t && t.Name != ""
	return draw.El("article.card",
		draw.El(".head", draw.El("h3.grow", draw.Say("code", t.Name)), g.If(isFirst, link("open-"+t.Name, "Edit", url.Values{"view": {"tool"}, "name": {t.Name}}))),
		draw.El(".tags", tags), draw.Say("p.prose", text.Clip(t.Description, 2000)), draw.El("ul", parameters), drawFindings(findings))
}

func (v *version) drawCases(query url.Values) g.Node {
	if v.Cases == nil {
		return panel("cases", "No cases", draw.Say("p.faint", "Start toolpact serve with --cases, or list them in toolpact.yaml."))
	}
	shown, more := paged(v.Cases, cardsOnAPage, query)
	return panel("cases", text.Count(len(v.Cases), "case")+". Their scripts: "+v.scriptsPassed(),
		link("new-case", "Add a case", url.Values{"view": {"case"}}), g.Map(shown, v.caseCard), more)
}

func (v *version) caseCard(c *suite.Case) g.Node {
	r := v.scripts()[c.ID]
	start := control{id: "start-" + c.ID, label: "Start a live eval", route: "mode", body: fields("case", c.ID), isMain: true}
	return draw.El("article.card", g.Attr("id", "case-"+c.ID),
		draw.El(".head", draw.El("h3", draw.Say("code", c.ID)), draw.Verdict(r), draw.Say("span.grow.faint", draw.Score(r)),
			link("open-"+c.ID, "Edit", url.Values{"view": {"case"}, "name": {c.ID}}), start.button()),
		draw.Say("p.prose", c.Conceal(c.Prompt)), g.If(!r.Passed, draw.Say("p.finding.bad", r.FirstFailure())),
		draw.Fold("Its script", draw.Trace(r, v.Domain)))
}
