package draw

import (
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"
)

// Series is one figure at each of some points. It is nil where it has no value.
type Series struct {
	Name   string
	Values []*float64
	// Top is the least that the scale reaches.
	Top float64
}

// The size of one chart, and the room around its plot.
const (
	chartWidth, chartHeight = 320.0, 120.0
	chartLeft, chartMargin  = 34.0, 16.0
)

// Charts draws each series as a small line chart of its own, since lines that are all near 100 would hide each other.
func Charts(points []string, all []Series) g.Node {
	return El(".charts", g.Map(all, func(s Series) g.Node { return El("figure", Say("figcaption", s.Name), chart(points, s)) }))
}

func chart(points []string, s Series) g.Node {
	top := s.Top
	for _, v := range s.Values {
		if v != nil {
			top = max(top, *v)
		}
	}
	x := func(i int) float64 {
		return chartLeft + (chartWidth-chartLeft-chartMargin)*float64(i)/float64(max(len(points)-1, 1))
	}
	y := func(v float64) float64 { return chartMargin + (chartHeight-2*chartMargin)*(1-v/top) }
	var line string
	var dots g.Group
	pen := "M"
	for i, v := range s.Values {
		if v == nil {
			pen = "M"
			continue
		}
		line, pen = line+fmt.Sprintf("%s%.1f %.1f", pen, x(i), y(*v)), "L"
		dots = append(dots, El("circle", at("cx", x(i)), at("cy", y(*v)), at("r", 3), Say("title", fmt.Sprintf("%s: %g", points[i], *v))))
	}
	rule := func(v float64) g.Node {
		return g.Group{
			El("path.rule", g.Attr("d", fmt.Sprintf("M%g %gH%g", chartLeft, y(v), chartWidth-chartMargin))),
			El("text.end", at("x", chartLeft-6), at("y", y(v)+3), Text(fmt.Sprint(v))),
		}
	}
	last := len(points) - 1
	return El("svg", g.Attr("viewBox", fmt.Sprintf("0 0 %g %g", chartWidth, chartHeight)), g.Attr("role", "img"), g.Attr("aria-label", s.Name),
		rule(0), rule(top), El("path.line", g.Attr("d", line)), dots,
		El("text", at("x", x(0)), at("y", chartHeight-2), Text(points[0])),
		g.If(last > 0, El("text.end", at("x", x(last)), at("y", chartHeight-2), Text(points[last]))))
}

func at(name string, n float64) g.Node { return g.Attr(name, strconv.FormatFloat(n, 'f', 1, 64)) }
