package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var fence = regexp.MustCompile("(?ms)^```(\\w+)(?: title=\"([^\"]+)\")?\n(.*?)^```$")

// TestDocs follows each page in a copy of the examples. A block with a title is
// written as that file, and each command of a console block must print what the
// page says. With -update, the page is made to say what is printed.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(repo, "docs/*.md"))
	for _, page := range append(pages, filepath.Join(repo, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			reader := docReader{t, t.TempDir()}
			if filepath.Base(page) == "guide.md" {
				needBrowser(t)
			}
			for _, folder := range []string{"contracts", "evals", "docs/example"} {
				must(t, os.CopyFS(filepath.Join(reader.folder, folder), os.DirFS(filepath.Join(repo, folder))))
			}
			reader.write("toolpact.yaml", readFile(t, filepath.Join(repo, "toolpact.yaml")))
			written := readFile(t, page)
			expectFile(t, page, fence.ReplaceAllStringFunc(written, reader.block))
			checkLinks(t, page, written)
		})
	}
}

func TestRuleDocsAreCurrent(t *testing.T) {
	const intro = "# Lint rules\n\nThis page is the output of `toolpact explain --verbose --format markdown`. " +
		"[Linting](lint.md) says how to set levels and limits.\n\n"
	rules, _ := toolpact(t, 0, "explain", "--verbose", "--format", "markdown")
	expectFile(t, filepath.Join(repo, "docs/rules.md"), intro+rules)
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	page := "# Commands\n\nThis page is the output of `--help`, for toolpact and for each of its commands.\n\n"
	overview, _ := toolpact(t, 0, "--help")
	page += "```text\n" + overview + "```\n"
	_, listed, _ := strings.Cut(overview, "COMMANDS:\n")
	listed, _, _ = strings.Cut(listed, "\n\n")
	for line := range strings.Lines(listed) {
		if name := strings.Fields(line)[0]; name != "help," {
			help, _ := toolpact(t, 0, name, "--help")
			page += "\n## " + name + "\n\n```text\n" + help + "```\n"
		}
	}
	expectFile(t, filepath.Join(repo, "docs/commands.md"), page)
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(path, []byte(want), 0o666))
	}
	got := strings.Split(readFile(t, path), "\n")
	for i, line := range strings.Split(want, "\n") {
		if i >= len(got) || got[i] != line {
			t.Fatalf("%s:%d should read %q; make docs rewrites it", path, i+1, line)
		}
	}
}

var link = regexp.MustCompile(`\]\(([^):#]+)[^):]*\)`)

func checkLinks(t *testing.T, page, content string) {
	for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(content, ""), -1) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
			t.Errorf("a link is broken: %v", err)
		}
	}
}

type docReader struct {
	t      *testing.T
	folder string
}

func (r *docReader) write(name, content string) {
	path := filepath.Join(r.folder, name)
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(r.t, os.WriteFile(path, []byte(content), 0o666))
}

// block returns a fenced block as it should read.
func (r *docReader) block(written string) string {
	match := fence.FindStringSubmatch(written)
	language, title, body := match[1], match[2], strings.ReplaceAll(match[3], "\\\n", "\\\x00")
	if title != "" {
		r.write(title, match[3])
	}
	if language == "sh" {
		r.checkFlags(body)
	}
	if language != "console" {
		return written
	}
	transcript := "```console\n"
	for line := range strings.Lines(body) {
		if command, ok := strings.CutPrefix(strings.ReplaceAll(line, "\x00", "\n"), "$ "); ok {
			transcript += "$ " + command + r.run(command)
		}
	}
	return transcript + "```"
}

func (r *docReader) run(command string) string {
	const mark = "\x01"
	shell := exec.Command("sh", "-c", strings.TrimSpace(command)+"\nprintf '"+mark+"%s' \"$PWD\"")
	shell.Dir, shell.Env = r.folder, append(os.Environ(), gitEnv...)
	printed, err := shell.CombinedOutput()
	must(r.t, err)
	output, folder, _ := strings.Cut(string(printed), mark)
	r.folder = folder
	return output
}

var (
	invocation = regexp.MustCompile(`(?m)^toolpact (\w+)(.*)`)
	flagName   = regexp.MustCompile(` --[a-z-]+`)
)

// checkFlags holds to their help the commands that need a page, an agent or an endpoint.
func (r *docReader) checkFlags(commands string) {
	for _, match := range invocation.FindAllStringSubmatch(commands, -1) {
		help, _ := toolpact(r.t, 0, match[1], "--help")
		for _, name := range flagName.FindAllString(match[2], -1) {
			if !strings.Contains(help, name+" ") {
				r.t.Errorf("toolpact %s has no flag%s", match[1], name)
			}
		}
	}
}
