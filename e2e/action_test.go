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

	// With no browser on PATH, one is installed only for a suite that has a site.
	withoutBrowser := `command() { return 1; }; apt-get() { echo "apt-get $*"; }; ` + steps["Browser"]
	holds(bash(0, "echo 'suites: [{id: a, site: {}}]' > toolpact.yaml\n"+withoutBrowser), "install -y -qq --no-install-recommends chromium")
	same(t, "what is installed for no site", bash(0, "echo 'suites: [{id: site}]' > toolpact.yaml\n"+withoutBrowser), "")
	bash(0, "rm toolpact.yaml")

	base := strings.TrimSpace(bash(0, `toolpact init origin >/dev/null 2>&1; cd origin
		git init -q; git add .; git commit -qm base; git rev-parse HEAD
		sed -i.bak 's/high, urgent/high/' contracts/ticket/v2.yaml; git commit -qam narrow; git branch -m main
		git clone -q --depth 1 "file://$PWD" ../clone`))
	check := "cd clone\n" + steps["Check"]
	holds(bash(1, check, "AGAINST="+base), "::error file=contracts/ticket/v2.yaml")
	holds(readFile(t, summary), "Fail", "1 breaking")
	holds(bash(0, mockGH+steps["Comment"], "EARLIER="), "POST repos/shop/site/issues/7/comments", "<!-- mark -->\n## ", "1 breaking")
	holds(bash(0, "gh() { return 1; }; "+steps["Comment"]), "::warning::toolpact could not comment")

	// A branch that left main long ago, and one whose history is its own.
	bash(0, `cd origin; git checkout -qb topic
		sed -i.bak 's/low, normal/normal/' contracts/ticket/v2.yaml; git commit -qam narrower
		for i in $(seq 55); do git commit -q --allow-empty -m more; done
		git checkout -q main; git commit -q --allow-empty -m ahead
		git checkout -q --orphan apart; git commit -qm apart`)
	onTopic := "rm -rf topic; git clone -q --depth 1 -b topic file://$PWD/origin topic; cd topic\n" + steps["Check"]
	zeros, gone := strings.Repeat("0", 40), strings.Repeat("1", 40)
	for _, before := range []string{zeros, gone, "apart"} {
		printed := bash(1, onTopic, "AGAINST="+before, "BEFORE_PUSH="+before, "DEFAULT_BRANCH=main")
		holds(printed, "compares with main", `not "low"`)
	}
	holds(bash(2, onTopic, "AGAINST="+gone, "BEFORE_PUSH=", "DEFAULT_BRANCH=main"), "cannot be fetched")

	bash(0, "git -C clone checkout -q "+base+"\n"+check, "AGAINST=")
	holds(bash(0, mockGH+steps["Comment"], "EARLIER=42"), "PATCH repos/shop/site/issues/comments/42", "Pass")

	bash(2, "echo 'suites: 1' > clone/toolpact.yaml\n"+check, "AGAINST=")
	holds(bash(0, mockGH+steps["Comment"], "EARLIER=42"), "could not check")
}

func TestTheActionAndTheHookMissNoEvent(t *testing.T) {
	action, err := source.Load(source.Disk{}, filepath.Join(repo, "action.yml"))
	must(t, err)
	against := action.Root.At("inputs", "against", "default").Str()
	for _, field := range []string{"pull_request.base.sha", "merge_group.base_sha", "before"} {
		same(t, "it compares with "+field, strings.Contains(against, "github.event."+field), true)
	}
	hooks, err := source.Load(source.Disk{}, filepath.Join(repo, ".pre-commit-hooks.yaml"))
	must(t, err)
	same(t, "the hook runs when no file is added or changed", hooks.Root.At("0", "always_run").IsTrue(), true)
}
