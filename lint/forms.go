package lint

import (
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// noAdvice is the OnForms of a rule whose advice no form can follow.
const noAdvice = "-"

// adviseForm words a finding about a form in terms of HTML. It reports whether the finding still stands.
func (r *Rule) adviseForm(f *Finding) bool {
	if cut := strings.LastIndex(f.Message, "; "); cut >= 0 && r.OnForms != "" {
		f.Message = f.Message[:cut] + "; " + r.OnForms
	}
	return r.OnForms != noAdvice
}

// waitsForPerson reports whether a person confirms each call, by submitting the form.
func (t *Tool) waitsForPerson() bool { return t.Form == contract.ManualForm }

// isEmptySelect reports whether a node is a form's select whose options are yet to come.
func (t *Tool) isEmptySelect(n *schema.Node) bool {
	return t.Form != "" && n.Get("enum").Kind() == value.Array && n.Get("enum").Len() == 0
}
