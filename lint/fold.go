package lint

import (
	"cmp"
	"slices"

	"toolpact/internal/data/text"
)

// fewRepeats is how many alike warnings of one file are each listed.
const fewRepeats = 3

// fold leaves one warning for each habit of a file, and makes info of the others, and of what only a browser asks where the tools are likely a server's.
// Rules that the settings name are let be.
func (r *contractRun) fold(findings []Finding) {
	type habit struct{ name, message string }
	habits := map[habit][]*Finding{}
	for i := range findings {
		f := &findings[i]
		if f.Severity != Warning || f.Tool == "" || r.Config.isConfigured(f.rule) {
			continue
		}
		if (f.rule.Habit == overBudget || f.rule == untrustedMissing) && r.mayBeAServers() && r.purpose.isBare {
			f.Severity, f.isFolded = Info, true
			continue
		}
		key := habit{cmp.Or(f.rule.Habit, f.Rule), f.Message}
		if f.rule.Habit != "" {
			key.message = ""
		}
		habits[key] = append(habits[key], f)
	}
	for _, alike := range habits {
		mayNotApply := r.mayBeAServers() && slices.Equal(alike[0].rule.Targets, inBrowsers)
		if len(alike) <= fewRepeats && !mayNotApply || len(alike) == 1 {
			continue
		}
		var tools []string
		for _, f := range alike[1:] {
			f.Severity, f.isFolded, tools = Info, true, append(tools, f.Tool)
		}
		alike[0].Alike = slices.Compact(tools)
	}
}

// Said is the message, with the tools of the findings that were folded into it.
func (f *Finding) Said() string {
	if f.Alike == nil {
		return f.Message
	}
	return f.Message + " (likewise " + text.List(f.Alike) + ")"
}
