package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"slices"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
	"toolpact/internal/report/draw"
	"toolpact/lint"
)

//go:embed filter.js
var filterScript string

// page renders a Doc as HTML.
type page struct {
	// panels are done, and nodes are those of the panel or fold at hand.
	panels, nodes g.Group
	title         string
	// isPart is set for a part of another page, which has its own panels.
	isPart bool
	// secrets are hidden in all of the page.
	secrets secret.Set
	// anchors numbers the groups of runs that matrices link to.
	anchors map[anchor]int
}

// HTML renders v as a part of a page.
func (v View) HTML(opts Options) g.Node {
	p := &page{isPart: true}
	v.describe(&Doc{Options: opts, out: p, page: p})
	return p.concealed(p.nodes)
}

func (p *page) concealed(content g.Group) g.Node {
	secrets := slices.DeleteFunc(p.secrets, func(v *value.Value) bool { return len(v.Text()) < secret.ShortestInProse })
	if len(secrets) == 0 {
		return content
	}
	return g.Raw(secrets.Mask(content.String()))
}

func writeHTML(w io.Writer, v View, opts Options) error {
	p := &page{title: "toolpact"}
	v.describe(&Doc{Options: opts, out: p, page: p})
	p.endPanel()
	policy := fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s", hashSource(draw.Style), hashSource(filterScript))
	head := draw.El("head",
		draw.El("meta", g.Attr("charset", "utf-8")),
		draw.El("meta", g.Attr("name", "viewport"), g.Attr("content", "width=device-width, initial-scale=1")),
		draw.El("meta", g.Attr("http-equiv", "Content-Security-Policy"), g.Attr("content", policy)),
		draw.El("link", g.Attr("rel", "icon"), g.Attr("href", "data:,")),
		draw.Say("title", p.secrets.Text(p.title)), draw.El("style", g.Raw(draw.Style)))
	body := draw.El("body", draw.El("main", p.concealed(p.panels[:1]), filters(), p.concealed(p.panels[1:])), draw.El("script", g.Raw(filterScript)))
	return g.Group{g.Raw("<!doctype html>\n"), draw.El("html", g.Attr("lang", "en"), head, body), g.Raw("\n")}.Render(w)
}

// hashSource lets a page's policy admit one style sheet or script, and nothing else.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func filters() g.Node {
	option := func(value, label string) g.Node { return draw.El("option", g.Attr("value", value), draw.Text(label)) }
	options := g.Group{option("", "Show all"), option("any", "Only what fails")}
	for d := range grade.Dimensions {
		options = append(options, option(d.String(), "Fails on "+d.String()))
	}
	return draw.El(".panel.filters", g.Attr("hidden"),
		draw.El("input", g.Attr("id", "words"), g.Attr("type", "search"), g.Attr("placeholder", "Case, tool or rule"), g.Attr("aria-label", "Filter by name")),
		draw.El("select", g.Attr("id", "failing"), g.Attr("aria-label", "Filter by outcome"), options))
}

var toneNames = map[tone]domain.Tone{good: domain.Good, bad: domain.Bad, warn: domain.Warn, faint: domain.Faint}

// add ends each piece with a line end, since secrets are masked a line at a time.
func (p *page) add(node g.Node) { p.nodes = append(p.nodes, node, g.Raw("\n")) }

// within returns what inside adds, which is not added to the page.
func (p *page) within(inside func()) g.Group {
	outer, wasPart := p.nodes, p.isPart
	p.nodes, p.isPart = nil, true
	inside()
	inner := p.nodes
	p.nodes, p.isPart = outer, wasPart
	return inner
}

func (p *page) endPanel() {
	if p.nodes != nil || p.panels == nil {
		p.panels, p.nodes = append(p.panels, draw.El("section.panel", p.nodes)), nil
	}
}

func (p *page) heading(level int, s string) {
	if level > 1 || p.isPart {
		p.add(draw.Say("h3", s))
		return
	}
	if p.nodes != nil {
		p.endPanel()
	}
	p.add(draw.Say("h2", s))
}

func (p *page) line(t tone, s string) { p.add(draw.Say("p."+string(toneNames[t]), s)) }

func (p *page) item(depth int, t tone, s string) {
	spec := "p.item."
	if depth > 0 {
		spec += "deeper."
	}
	p.add(draw.Say(spec+string(toneNames[t]), s))
}

func (p *page) table(rows [][]string) { p.add(draw.Table(rows)) }
func (p *page) code(_, s string)      { p.add(draw.Say("pre", s)) }
func (p *page) diagram(string)        {}

func (p *page) findings(findings []lint.Finding) {
	for i := range findings {
		f := &findings[i]
		p.add(draw.El("", draw.Entry(f.Tool+" "+f.Rule, f.Fails), Finding(f, about(f))))
	}
}

// Finding draws one of the linter's findings, in the given words.
func Finding(f *lint.Finding, message string) g.Node {
	return draw.El("p.finding."+string(toneNames[severityTones[f.Severity]]),
		draw.Say("span.ink", message), draw.Say("span.faint", fmt.Sprintf("%s, %s, at %s", f.Severity, f.Rule, f.Location)))
}

func (p *page) fold(title string, inside func()) { p.add(draw.Fold(title, p.within(inside))) }

func (p *page) verdict(passed bool, s string, body func()) {
	word, t := "Fail", domain.Bad
	if passed {
		word, t = "Pass", domain.Good
	}
	if p.isPart {
		p.add(draw.El("p", draw.Tag(t, word), draw.Text(" "+s)))
	} else {
		p.title = word + ": " + s
		p.panels = append(p.panels, draw.El("section.panel.verdict."+string(t), draw.El("h1", draw.Text(word+": "), draw.Say("span", s))))
	}
	body()
}

// entry draws something that the filters can hide. In other formats it is only its content.
func (d *Doc) entry(name string, isFailing bool, inside func()) {
	if d.page == nil {
		inside()
		return
	}
	d.page.add(draw.El("", draw.Entry(name, isFailing), d.page.within(inside)))
}

// conceal has a page hide some secrets. Other formats do not draw the states and prompts that could hold them.
func (d *Doc) conceal(secrets secret.Set) {
	if d.page != nil {
		d.page.secrets = append(d.page.secrets, secrets...)
	}
}

// picture shows a page's screenshot, in the format that can.
func (d *Doc) picture(jpeg []byte) {
	if d.page != nil && jpeg != nil {
		d.page.add(draw.Picture(jpeg, "The page after these steps"))
	}
}
