package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"toolpact/internal/data/source"
)

// mockGH lists $EARLIER as the comment to update, and logs what it is asked to write.
const mockGH = `gh() { case "$*" in *--paginate*) echo "$EARLIER" ;; *) echo "$*"; cat ;; esac; }; `

func TestTheActionGatesAShallowCloneAndKeepsOneComment(t *testing.T) {
	action, err := source.Load(source.Disk{}, filepath.Join(repo, "action.yml"))
	must(t, err)
	steps := map[string]string{}
	for _, step := range action.Root.At("runs", "steps").Items() {
		steps[step.Get("name").Str()] = step.Get("run").Str()
	}
	temp := t.TempDir()
	summary := filepath.Join(temp, "summary.md")
	bash := func(wantStatus int, script string, env ...string) string {
		t.Helper()
		shell := exec.Command("bash", "-eo", "pipefail", "-c", script) // as GitHub runs it
		shell.Dir = temp
		shell.Env = append(append(os.Environ(), gitEnv...), append(env, "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+summary,
			"CONFIG=toolpact.yaml", "GITHUB_REPOSITORY=shop/site", "NUMBER=7", "MARK=<!-- mark -->")...)
		printed, err := shell.CombinedOutput()
		if status := statusOf(err); status != wantStatus {
			t.Fatalf("exit status %d, want %d\n%s", status, wantStatus, printed)
		}
		return string(printed)
	}
	holds := func(printed string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(printed, part) {
				t.Errorf("%q is not in:\n%s", part, printed)
			}
		}
	}

	base := strings.TrimSpace(bash(0, `toolpact init origin >/dev/null 2>&1; cd origin
		git init -q; git add .; git commit -qm base; git rev-parse HEAD
		sed -i.bak 's/high, urgent/high/' contracts/ticket/v2.yaml; git commit -qam narrow
		git clone -q --depth 1 "file://$PWD" ../clone`))
	check := "cd clone\n" + steps["Check"]
	holds(bash(1, check, "AGAINST="+base), "::error file=contracts/ticket/v2.yaml")
	holds(readFile(t, summary), "Fail", "1 breaking")
	holds(bash(0, mockGH+steps["Comment"], "EARLIER="), "POST repos/shop/site/issues/7/comments", "<!-- mark -->\n## ", "1 breaking")

	bash(0, "git -C clone checkout -q "+base+"\n"+check, "AGAINST=")
	holds(bash(0, mockGH+steps["Comment"], "EARLIER=42"), "PATCH repos/shop/site/issues/comments/42", "Pass")

	bash(2, "echo 'suites: 1' > clone/toolpact.yaml\n"+check, "AGAINST=")
	holds(bash(0, mockGH+steps["Comment"], "EARLIER=42"), "could not check")
}
