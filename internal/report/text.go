package report

import (
	"bufio"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"

	"toolpact/internal/data/text"
	"toolpact/lint"
)

// terminal renders a Doc as text. Its writer keeps the first error for Flush.
type terminal struct {
	w      *bufio.Writer
	colour bool
	// started and inList decide where blank lines go.
	started, inList bool
}

func writeText(w io.Writer, v View, opts Options) error {
	if v.text != nil {
		_, err := io.WriteString(w, v.text())
		return err
	}
	t := &terminal{w: bufio.NewWriter(w), colour: opts.Colour}
	v.describe(&Doc{Options: opts, out: t})
	return t.w.Flush()
}

var (
	toneCodes     = map[tone]string{good: "32", bad: "31", warn: "33", faint: "2"}
	severityTones = map[lint.Severity]tone{lint.Error: bad, lint.Warning: warn, lint.Info: faint}
)

const bold = "1"

func (t *terminal) paint(code, s string) string {
	s = text.Printable(s)
	if !t.colour || code == "" {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

func (t *terminal) print(parts ...string) {
	for _, part := range parts {
		_, _ = t.w.WriteString(part)
	}
	_ = t.w.WriteByte('\n')
}

func (t *terminal) gap() {
	if t.started {
		t.print()
	}
	t.started, t.inList = true, false
}

func (t *terminal) heading(level int, s string) {
	t.gap()
	if level == 1 {
		s = "== " + s + " =="
	}
	t.print(t.paint(bold, s))
	t.inList = true
}

func (t *terminal) line(tone tone, s string) {
	t.gap()
	t.print(t.paint(toneCodes[tone], s))
	t.inList = true
}

func (t *terminal) item(depth int, tone tone, s string) {
	if !t.inList {
		t.gap()
	}
	t.print(strings.Repeat("  ", depth+1), t.paint(toneCodes[tone], s))
	t.inList = true
}

func (t *terminal) table(rows [][]string) {
	const widestCell = 48
	t.gap()
	table := tablewriter.NewTable(t.w, tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithRowAutoWrap(tw.WrapNormal), tablewriter.WithRowMaxWidth(widestCell))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = text.Printable(cell)
		}
		if i == 0 {
			table.Header(cells)
		} else {
			_ = table.Append(cells) // only writing can fail, and Flush reports that
		}
	}
	_ = table.Render()
}

func (t *terminal) code(_, s string) {
	t.gap()
	for line := range strings.SplitSeq(s, "\n") {
		t.print("    ", text.Printable(line))
	}
}

func (t *terminal) findings(findings []lint.Finding) {
	for i := range findings {
		f := &findings[i]
		t.gap()
		code := toneCodes[severityTones[f.Severity]]
		t.print(t.paint(bold, f.Location.String()+":"), " ", t.paint(code, string(f.Severity)+":"), " ", text.Printable(about(f)), " ", t.paint(toneCodes[faint], "["+f.Rule+"]"))
		before, after := f.Source.Excerpt(f.Pos)
		before = text.Printable(before)
		t.print("    ", before, text.Printable(after))
		t.print("    ", strings.Repeat(" ", twwidth.Width(before)), t.paint(code, "^"))
	}
}

func (t *terminal) fold(title string, inside func()) {
	t.heading(3, title)
	inside()
}

func (t *terminal) verdict(passed bool, s string, body func()) {
	body()
	t.gap()
	if passed {
		t.print(t.paint(bold+";"+toneCodes[good], "PASS"), " ", text.Printable(s))
	} else {
		t.print(t.paint(bold+";"+toneCodes[bad], "FAIL"), " ", text.Printable(s))
	}
}

func (t *terminal) diagram(string) {}
