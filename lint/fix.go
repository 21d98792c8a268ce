package lint

import (
	"strings"

	"toolpact/internal/data/source"
)

// Fixable returns the findings that have a fix, by file.
func (r *Report) Fixable() map[*source.File][]Finding {
	byFile := map[*source.File][]Finding{}
	for _, f := range r.Findings {
		if f.Fix != nil {
			byFile[f.Source] = append(byFile[f.Source], f)
		}
	}
	return byFile
}

// Fixed returns the text of f with the fixes of its findings made, and how many
// there were. All other bytes stay as they are. Findings must be in file order.
func Fixed(f *source.File, findings []Finding) (string, int) {
	var out strings.Builder
	copied, count := 0, 0
	for _, finding := range findings {
		start := int(finding.Pos) - 1
		if start < copied {
			continue
		}
		quote := ""
		if c := f.Text[start]; c == '"' || c == '\'' {
			quote = string(c)
		}
		old, replacement := quote+finding.Fix.Old+quote, quote+finding.Fix.New+quote
		if finding.Fix.Unquote {
			replacement = finding.Fix.New
		}
		// An anchor, a tag or an escape makes the spelling differ from the value. Leave those be.
		if strings.HasPrefix(f.Text[start:], old) {
			out.WriteString(f.Text[copied:start] + replacement)
			copied, count = start+len(old), count+1
		}
	}
	fixed := out.String() + f.Text[copied:]
	// Two misspellings of one key would collide.
	if _, err := source.Parse(f.Path, fixed); count == 0 || err != nil {
		return f.Text, 0
	}
	return fixed, count
}
