package report

import (
	"fmt"

	"toolpact/internal/data/text"
	"toolpact/lint"
)

// Doc is a report for people. Every string in it is plain text: a renderer
// escapes it, so that what users wrote can never become markup.
type Doc struct {
	Options
	out renderer
	// page is out again, where that is HTML, which can also draw runs and pictures.
	page *page
}

type tone int

const (
	plain tone = iota
	good
	bad
	warn
	faint
)

type renderer interface {
	heading(level int, s string)
	line(t tone, s string)
	item(depth int, t tone, s string)
	// table's first row is its header.
	table(rows [][]string)
	code(language, s string)
	findings([]lint.Finding)
	// fold holds detail that a reader may skip.
	fold(title string, inside func())
	// verdict places the outcome, before the body or after it, where it is seen first.
	verdict(passed bool, s string, body func())
	diagram(mermaid string)
}

func (d *Doc) say(t tone, format string, args ...any) { d.out.line(t, fmt.Sprintf(format, args...)) }

// shown returns how many of count things to show, which is all for a verbose reader.
func (d *Doc) shown(count, limit int) int {
	if d.Verbose {
		return count
	} else if d.page != nil {
		limit *= roomOnAPage
	}
	return min(count, limit)
}

// roomOnAPage is how many times more a page shows, as its reader can filter it.
const roomOnAPage = 50

// isFull reports whether the reader gets what is uneventful too.
func (d *Doc) isFull() bool { return d.Verbose || d.page != nil }

// more owns up to what shown left out.
func (d *Doc) more(count, limit int, noun string) {
	if hidden := count - d.shown(count, limit); hidden > 0 {
		d.say(faint, "%s not shown; --verbose lists all.", text.Count(hidden, "more "+noun))
	}
}

func passFail(passed bool) string {
	if passed {
		return "pass"
	}
	return "FAIL"
}
