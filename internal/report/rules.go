package report

import (
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/lint"
)

type ruleData struct {
	ID       string        `json:"id"`
	Severity lint.Severity `json:"severity"`
	Summary  string        `json:"summary"`
	Reason   string        `json:"reason"`
	Source   string        `json:"source,omitempty"`
	Targets  []lint.Target `json:"targets"`
	Max      int           `json:"max,omitzero"`
	Bad      string        `json:"bad"`
	Good     string        `json:"good"`
}

// Rules is the view of the rules' documentation. One rule, or a verbose reader, gets the whole of each.
func Rules(rules []*lint.Rule) View {
	var data struct {
		Rules []ruleData `json:"rules"`
	}
	for _, r := range rules {
		data.Rules = append(data.Rules, ruleData{r.ID, r.Severity, r.Summary, r.Reason, r.Source, r.Targets, r.Max, r.Bad, r.Good})
	}
	return View{json: asJSON(&data), describe: func(d *Doc) {
		if len(rules) > 1 {
			rows := [][]string{{"rule", "level", "finds"}}
			for _, r := range rules {
				rows = append(rows, []string{r.ID, string(r.Severity), prose(r.Summary)})
			}
			d.out.table(rows)
		}
		for i := 0; i < len(rules) && (len(rules) == 1 || d.Verbose); i++ {
			d.rule(rules[i])
		}
	}}
}

func prose(s string) string { return strings.ReplaceAll(s, "`", `"`) }

func (d *Doc) rule(r *lint.Rule) {
	d.out.heading(1, r.ID)
	d.out.line(plain, prose(r.Summary+" "+r.Reason))
	d.out.item(0, plain, "Level: "+string(r.Severity))
	if r.Targets != nil {
		d.out.item(0, plain, "Targets: "+text.List(value.From(r.Targets).Texts()))
	}
	if r.Max != 0 {
		d.out.item(0, plain, "Limit: "+text.Number(r.Max)+`, which the option "max" sets`)
	}
	if r.Source != "" {
		d.out.item(0, plain, "Source: "+r.Source)
	}
	if strings.Contains(r.Bad, "tool(\"") { // a page's script
		d.out.code("js", "// Bad\n"+r.Bad+"\n\n// Good\n"+r.Good)
		return
	}
	d.out.code("yaml", "# Bad\n"+abridged(r.Bad)+"\n\n# Good\n"+abridged(r.Good))
}

// abridged shortens the examples that are long only to pass a limit.
func abridged(example string) string {
	lines := strings.Split(example, "\n")
	for i, line := range lines {
		lines[i] = text.Clip(line, 120)
	}
	if len(lines) > 12 {
		lines = []string{lines[0], "# …", lines[len(lines)-1]}
	}
	return strings.Join(lines, "\n")
}
