// Package draw makes the HTML that reports and the workbench share.
// Users' text goes in only through Text and attributes, so it never becomes markup.
package draw

import (
	_ "embed"
	"encoding/base64"
	"strings"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/internal/data/text"
)

// Style is the style sheet of all that this package draws.
//
//go:embed style.css
var Style string

// El returns an element. Its spec is a tag and classes, as in "p.faint"; the tag defaults to div.
func El(spec string, children ...g.Node) g.Node {
	tag, classes, _ := strings.Cut(spec, ".")
	if tag == "" {
		tag = "div"
	}
	if classes = strings.Trim(classes, "."); classes == "" {
		return g.El(tag, children...)
	}
	return g.El(tag, g.Attr("class", strings.ReplaceAll(classes, ".", " ")), g.Group(children))
}

// Text returns text with its invisible characters spelt out, so that nothing hides in what a person decides on.
func Text(s string) g.Node { return g.Text(text.PrintableLines(s)) }

// Say returns an element that holds only text.
func Say(spec, s string) g.Node { return El(spec, Text(s)) }

// Tag returns a short label.
func Tag(tone domain.Tone, s string) g.Node { return Say("span.tag."+string(tone), s) }

// Fold returns detail that is closed at first.
func Fold(title string, inside ...g.Node) g.Node {
	return El("details", Say("summary", title), g.Group(inside))
}

// Table returns a table whose first row is its header.
func Table(rows [][]string) g.Node {
	return TableOf(rows[0], g.Map(rows[1:], func(cells []string) g.Node {
		return El("tr", g.Map(cells, func(cell string) g.Node { return Say("td", cell) }))
	}))
}

// TableOf returns a table of rows that have been drawn.
func TableOf(header []string, rows ...g.Node) g.Node {
	head := El("tr", g.Map(header, func(cell string) g.Node { return Say("th", cell) }))
	return El(".scroll", El("table", El("thead", head), El("tbody", rows...)))
}

// Entry marks an element as one that a report's filters can hide.
func Entry(name string, isFailing bool, dimensions ...string) g.Node {
	return g.Group{
		g.Attr("data-entry", name),
		g.If(isFailing, g.Attr("data-failing", strings.Join(dimensions, " "))),
	}
}

// Picture returns a JPEG as an image that needs no other file, or nothing for none.
func Picture(jpeg []byte, caption string) g.Node {
	if jpeg == nil {
		return nil
	}
	image := El("img", g.Attr("alt", caption), g.Attr("src", "data:image/jpeg;base64,"+base64.StdEncoding.EncodeToString(jpeg)))
	return El("figure", image, Say("figcaption.faint", caption))
}
