package report

import (
	"fmt"
	"slices"
	"strconv"

	"toolpact/internal/analysis/audit"
	"toolpact/internal/data/text"
)

// Audit is the view of an audit of cases.
func Audit(r *audit.Report) View {
	return View{json: asJSON(r), describe: func(d *Doc) {
		cases, harmful := slices.Clone(r.Cases), 0
		slices.SortStableFunc(cases, func(a, b audit.Case) int { return b.Survived - a.Survived })
		rows := [][]string{{"case", "caught", "survived", "harmless"}}
		for i, c := range cases {
			harmful += c.Caught + c.Survived
			if i < d.shown(len(cases), casesShown) {
				rows = append(rows, []string{c.ID, strconv.Itoa(c.Caught), strconv.Itoa(c.Survived), strconv.Itoa(c.Harmless)})
			}
		}
		summary := fmt.Sprintf("the cases catch %s of %s that end differently", text.Number(harmful-len(r.Survivors)), text.Count(harmful, "spoilt run"))
		d.out.verdict(r.Passed, summary, func() {
			d.out.table(rows)
			d.more(len(cases), casesShown, "case")
			for _, c := range cases[:d.shown(len(cases), casesShown)] {
				if c.Unaudited != "" {
					d.say(warn, "%s was not audited: %s.", c.ID, c.Unaudited)
				}
			}
			for _, s := range r.Survivors[:d.shown(len(r.Survivors), changesListed)] {
				d.say(bad, "%s still passes if %s", s.Case, s.Message)
				d.out.item(0, plain, s.Outcome)
				d.out.item(0, plain, "to catch it: "+s.Check)
			}
			d.more(len(r.Survivors), changesListed, "survivor")
		})
	}}
}
