package report

import (
	"io"
	"strings"
	"unicode"

	"toolpact/internal/data/text"
	"toolpact/lint"
)

// commentLimit keeps a report within the 65,536 characters of a GitHub comment.
const commentLimit = 60_000

// markdown renders a Doc as GitHub-flavoured Markdown.
type markdown struct {
	out    strings.Builder
	limit  int // 0 for none
	cut    bool
	inList bool
}

func writeMarkdown(w io.Writer, v View, opts Options) error {
	m := &markdown{}
	if !opts.Verbose {
		m.limit = commentLimit
	}
	v.describe(&Doc{Options: opts, out: m})
	if m.cut {
		m.out.WriteString("\nThe rest does not fit in a comment; --verbose shows all.\n")
	}
	_, err := io.WriteString(w, strings.TrimLeft(m.out.String(), "\n"))
	return err
}

// escape keeps s from becoming markup, a link or a mention.
func escape(s string) string {
	runes := []rune(text.Printable(s))
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var b strings.Builder
	for i, r := range runes {
		switch {
		case r == '<':
			b.WriteString("&lt;")
		case r == '&':
			b.WriteString("&amp;")
		case (r == '@' || r == '#') && isWord(i+1):
			b.WriteString(string(r) + "&#8203;")
		case strings.ContainsRune("\\`*[]|~$", r),
			r == '_' && (!isWord(i-1) || !isWord(i+1)),
			r == ':' && i+1 < len(runes) && runes[i+1] == '/',
			r == '.' && i >= 3 && string(runes[i-3:i]) == "www",
			i == 0 && strings.ContainsRune("#>-+=", r),
			(r == '.' || r == ')') && i > 0 && i < 10 && !isWord(i+1) && strings.Trim(string(runes[:i]), "0123456789") == "":
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func (m *markdown) write(s string) {
	m.cut = m.cut || m.limit > 0 && m.out.Len()+len(s) > m.limit
	if !m.cut {
		m.out.WriteString(s)
	}
}

func (m *markdown) block(s string) {
	m.write("\n" + s + "\n")
	m.inList = false
}

func (m *markdown) heading(level int, s string) {
	m.block(strings.Repeat("#", level+2) + " " + escape(s))
}
func (m *markdown) line(_ tone, s string) { m.block(escape(s)) }

func (m *markdown) item(depth int, _ tone, s string) {
	if !m.inList {
		m.write("\n")
		depth = 0
	}
	m.write(strings.Repeat("  ", depth) + "- " + escape(s) + "\n")
	m.inList = true
}

func (m *markdown) table(rows [][]string) {
	m.write("\n")
	for i, row := range rows {
		line := "|"
		for _, cell := range row {
			line += " " + escape(cell) + " |"
		}
		if i == 0 {
			line += "\n|" + strings.Repeat(" --- |", len(row))
		}
		m.write(line + "\n")
	}
	m.inList = false
}

func (m *markdown) code(language, s string) {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = text.Printable(line)
	}
	m.block(fence + language + "\n" + strings.Join(lines, "\n") + "\n" + fence)
}

func (m *markdown) findings(findings []lint.Finding) {
	rows := [][]string{{"level", "where", "finding", "rule"}}
	for i := range findings {
		f := &findings[i]
		rows = append(rows, []string{string(f.Severity), f.Location.String(), about(f), f.Rule})
	}
	if len(findings) > 0 {
		m.table(rows)
	}
}

func (m *markdown) fold(title string, inside func()) {
	// Markdown is not read inside the summary, so it takes HTML's escapes.
	title = strings.NewReplacer("&", "&amp;", "<", "&lt;", "@", "@&#8203;").Replace(text.Printable(title))
	m.block("<details><summary>" + title + "</summary>")
	if !m.cut {
		inside()
		m.out.WriteString("\n</details>\n")
		m.inList = false
	}
}

func (m *markdown) verdict(passed bool, s string, body func()) {
	if passed {
		m.block("## ✅ Pass: " + escape(s))
	} else {
		m.block("## ❌ Fail: " + escape(s))
	}
	body()
}

func (m *markdown) diagram(mermaid string) { m.code("mermaid", mermaid) }
