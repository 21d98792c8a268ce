package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"toolpact/internal/analysis/surface"
	"toolpact/internal/data/text"
)

// Surface is the view of what an agent and a person can do.
func Surface(r *surface.Report) View {
	return View{json: asJSON(r), describe: func(d *Doc) {
		rows, totals := [][]string{{"tool", "does"}}, []string{"tools offered", ""}
		hasRoutes := slices.ContainsFunc(r.Tools, func(t surface.Tool) bool { return t.Routes != nil })
		if hasRoutes {
			rows[0], totals = append(rows[0], "routes"), append(totals, "")
		}
		offered := map[[2]string]string{}
		for _, s := range r.Situations {
			rows[0], totals = append(rows[0], s.Name), append(totals, strconv.Itoa(len(s.Tools)))
			for _, tool := range s.Tools {
				offered[[2]string{tool, s.Name}] = "yes"
			}
			for _, tool := range s.Refused {
				offered[[2]string{tool, s.Name}] = "refused"
			}
		}
		for _, t := range r.Tools[:d.shown(len(r.Tools), findingsShown)] {
			row := []string{t.Name, t.Does}
			if hasRoutes {
				row = append(row, cmp.Or(strings.Join(t.Routes, ", "), "all"))
			}
			for _, s := range r.Situations {
				row = append(row, offered[[2]string{t.Name, s.Name}])
			}
			rows = append(rows, row)
		}
		d.out.heading(2, "What an agent can do")
		d.out.table(append(rows, totals))
		d.more(len(r.Tools), findingsShown, "tool")
		if r.PersonOnly != nil {
			rows = [][]string{{"action", "when", "what it does"}}
			for _, a := range r.PersonOnly {
				rows = append(rows, []string{a.Name, cmp.Or(text.List(a.When), "always"), a.Summary})
			}
			d.out.heading(2, "What only a person can do")
			d.out.table(rows)
		}
		if r.Transitions != nil {
			d.out.diagram(phaseDiagram(r))
		}
	}}
}

func phaseDiagram(r *surface.Report) string {
	// Names reach Mermaid only as labels, with all but letters and digits spelt as entities.
	label := func(s string) string {
		var b strings.Builder
		for _, c := range s {
			if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' {
				b.WriteRune(c)
			} else {
				fmt.Fprintf(&b, "#%d;", c)
			}
		}
		return b.String()
	}
	lines := []string{"stateDiagram-v2"}
	var phases []string
	id := func(phase string) string {
		if !slices.Contains(phases, phase) {
			phases = append(phases, phase)
			lines = append(lines, fmt.Sprintf(`    state "%s" as s%d`, label(phase), len(phases)))
		}
		return "s" + strconv.Itoa(slices.Index(phases, phase)+1)
	}
	arrows := []string{"    [*] --> " + id(cmp.Or(r.Start, r.Transitions[0].From))}
	for _, t := range r.Transitions {
		arrows = append(arrows, fmt.Sprintf("    %s --> %s: %s (%s)", id(t.From), id(t.To), label(t.Step), t.Actor))
	}
	return strings.Join(append(lines, arrows...), "\n")
}
