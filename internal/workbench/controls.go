package workbench

import (
	"net/url"

	g "maragu.dev/gomponents"

	"toolpact/internal/data/value"
	"toolpact/internal/report/draw"
)

// control is a button or a form of the person's, which the page's script turns into a command.
type control struct {
	// id keeps the control, and what has been typed into it, from one drawing to the next.
	id, label, route string
	// body is sent with the command. A form adds its "value", and the "initial" one that it began with.
	body *value.Value
	// ask is a question to confirm first.
	ask string
	// isMain marks the likeliest thing to do.
	isMain bool
	// then is where the page goes once the command has been taken.
	then url.Values

	schema, initial *value.Value
	// preview is a route that says what the form would do, as it is filled in.
	preview string
}

func attribute(name, content string) g.Node { return g.If(content != "", g.Attr(name, content)) }

func (c control) attributes() g.Node {
	return g.Group{
		g.Attr("id", c.id), g.Attr("data-route", c.route), g.Attr("data-body", c.body.Or(value.EmptyObject).String()), attribute("data-ask", c.ask),
		g.If(c.then != nil, g.Attr("data-then", "?"+c.then.Encode())),
	}
}

func (c control) button() g.Node {
	spec := "button"
	if c.isMain {
		spec += ".main"
	}
	return draw.El(".control", g.Attr("id", "at-"+c.id), draw.El(spec, c.attributes(), draw.Text(c.label)))
}

func (c control) form() g.Node {
	form := draw.El("schema-form", c.attributes(), g.Attr("data-label", c.label), g.If(c.isMain, g.Attr("data-main")),
		g.Attr("data-schema", c.schema.String()), g.Attr("data-initial", c.initial.Or(value.EmptyObject).String()),
		attribute("data-preview", c.preview))
	return draw.El(".control.wide", g.Attr("id", "at-"+c.id), form)
}

func fields(key, content string) *value.Value { return value.Obj(value.Field(key, value.Str(content))) }

// link leads to another view of the page.
func link(id, label string, to url.Values) g.Node {
	return draw.El("a", attribute("id", id), g.Attr("href", "?"+to.Encode()), draw.Text(label))
}

func panel(id, title string, content ...g.Node) g.Node {
	return draw.El("section.panel", g.Attr("id", id), draw.Say("h2", title), g.Group(content))
}

func notice(s string) g.Node { return g.If(s != "", draw.Say("p.notice", s)) }

// drawPage draws one mode, never both.
func (w *Workbench) drawPage(query url.Values, tools []*value.Value, isPerson bool) g.Node {
	var bar, body g.Node
	if w.trial != nil {
		bar, body = w.drawLive(tools)
	} else {
		bar, body = w.drawDesign(query)
	}
	const noToken = "Your buttons are off. Paste the whole address that toolpact serve printed, with what follows its #."
	notices := draw.El("", g.Attr("id", "notices"), g.Attr("role", "status"), g.If(!isPerson, notice(noToken)), notice(w.left))
	return draw.El("fieldset", g.Attr("id", "page"), g.If(!isPerson, g.Attr("disabled")),
		draw.El("header", g.Attr("id", "bar"), draw.Say("strong", "toolpact"), bar),
		// A new id leaves nothing of the last mode's drafts.
		draw.El("main", g.Attr("id", "main-"+w.epoch), notices, body))
}
