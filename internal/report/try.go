package report

import "toolpact/internal/analysis/try"

// Try is the view of some steps that were tried, and of an expression's value.
func Try(r *try.Report) View {
	return View{json: asJSON(r), describe: func(d *Doc) {
		d.steps(r.Steps)
		if last := len(r.Steps) - 1; r.Value == nil && last >= 0 && len(r.Steps[last].Result.String()) > valueWidth {
			d.out.code("json", r.Steps[last].Result.Indented())
		} else if r.Value != nil {
			d.out.code("json", r.Value.Indented())
		}
	}}
}
