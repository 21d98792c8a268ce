package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

var ignoreUnused = &Rule{
	ID: "ignore-unused", Severity: Warning,
	Summary: "An ignore matches no finding, or gives no reason.",
	Reason:  "An ignore that has outlived its finding will hide the next one.",
	Bad:     "name: list_orders\ndescription: Lists the visitor's open orders. # toolpact-ignore name-too-long: kept for old agents",
	Good:    "name: list_orders\ndescription: Lists the visitor's open orders.",
}

// Ignore leaves out a rule's findings: on one tool, on one line, or everywhere.
type Ignore struct {
	rule, tool string
	line       int
	file       *source.File
	pos        value.Pos
	// fault is why the ignore is void.
	fault string
	used  bool
	// relevant is set once its tool has been linted, so that disuse means something.
	relevant bool
}

func (ig *Ignore) covers(f *Finding) bool {
	if ig.rule != f.Rule || ig.fault != "" {
		return false
	}
	if ig.line != 0 { // on a tool's first line, it covers the tool
		return ig.line == f.Line || f.node != nil && ig.line == f.Source.Locate(f.node.Pos()).Line
	}
	return ig.tool == "" || ig.tool == f.Tool
}

// UnusedIgnores returns a finding for each ignore of the settings that has
// matched nothing. Unless everything was linted, only those count whose tool was.
func (c Config) UnusedIgnores(lintedEverything bool) (findings []Finding) {
	for _, ig := range c.Ignore {
		if (ig.relevant || lintedEverything) && !IsOther(ig.rule) {
			findings = c.appendIfUnused(findings, ig)
		}
	}
	return findings
}

func (c Config) appendIfUnused(findings []Finding, ig *Ignore) []Finding {
	level := c.level(ignoreUnused)
	if rule, err := Find(ig.rule); ig.used || level == Off || ig.fault == "" && err == nil && c.level(rule) == Off {
		return findings
	}
	message := ig.fault
	if message == "" {
		message = fmt.Sprintf("this ignore of %s matches no finding; remove it", ig.rule)
	}
	ig.used = true // report it once, however many suites share it
	return append(findings, Finding{Rule: ignoreUnused.ID, Severity: level, Message: message, Tool: ig.tool,
		Location: ig.file.Locate(ig.pos), Source: ig.file, Pos: ig.pos, rule: ignoreUnused})
}

const directive = "toolpact-ignore"

var ignoreComment = text.Regexp(`(?:^|\s)(#\s*` + directive + `\b\s*([\w-]*)[\s:—–-]*(.*))$`)

// commentIgnores reads each "# toolpact-ignore RULE: reason". It applies to its
// own line, or, if it stands alone, to the next that is not a comment.
func commentIgnores(f *source.File) (ignores []*Ignore) {
	if f.IsJSON() || !strings.Contains(f.Text, directive) {
		return nil
	}
	// A description must not be able to silence the rules that read it.
	content, number, offset := f.Root.String(), 0, 0
	for line := range strings.Lines(f.Text) {
		number, offset = number+1, offset+len(line)
		match := ignoreComment().FindStringSubmatch(strings.TrimRight(line, " \r\n"))
		if match == nil || quotesIgnore(content, match[2]) {
			continue
		}
		ig := &Ignore{rule: match[2], line: number, file: f, pos: value.Pos(offset - len(line) + strings.Index(line, match[1]) + 1)}
		for strings.HasPrefix(strings.TrimSpace(f.Line(ig.line)), "#") {
			ig.line++
		}
		if _, err := Find(ig.rule); err != nil {
			ig.fault = err.Error()
		} else if match[3] == "" {
			ig.fault = fmt.Sprintf("this ignore has no effect without a reason; write \"# %s %s: why\"", directive, ig.rule)
		}
		ignores = append(ignores, ig)
	}
	return ignores
}

// quotesIgnore reports whether some string of a file's JSON holds an ignore of the rule, however it is spaced.
func quotesIgnore(content, rule string) bool {
	return regexp.MustCompile(directive + `(?:\s|\\[a-z]|\\u\w{4})*` + regexp.QuoteMeta(rule)).MatchString(content)
}

// suppress drops the findings that are ignored or in the baseline, and counts them in report.
func (r *contractRun) suppress(findings []Finding, baseline *standing, report *Report) []Finding {
	comments := commentIgnores(r.File)
	ignores := slices.Concat(comments, r.Config.Ignore)
	for _, ig := range r.Config.Ignore {
		ig.relevant = ig.relevant || ig.tool != "" && r.Tool(ig.tool) != nil
	}
	kept := findings[:0]
	for i := range findings {
		f, ignored := &findings[i], false
		for _, ig := range ignores {
			if ig.covers(f) {
				ig.used, ignored = true, true
			}
		}
		switch {
		case ignored:
			report.Ignored++
		case len(baseline.remaining) > 0 && baseline.take(f.known()):
			report.Baselined++
		default:
			kept = append(kept, *f)
		}
	}
	for _, ig := range comments {
		kept = r.Config.appendIfUnused(kept, ig)
	}
	return kept
}
