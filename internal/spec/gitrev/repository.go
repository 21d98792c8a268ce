package gitrev

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Repository is a git repository.
type Repository struct{ top string }

// Find returns the repository that a folder is in.
func Find(folder string) (Repository, error) {
	top, err := git(folder, "rev-parse", "--show-toplevel")
	return Repository{filepath.FromSlash(top)}, err
}

// gitCommand finds the repository from folder alone. In a hook git sets variables that would
// make any folder the top of the work tree.
func gitCommand(folder string, args ...string) *exec.Cmd {
	command := exec.Command("git", append([]string{"-C", folder}, args...)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
	})
	return command
}

func git(folder string, args ...string) (string, error) {
	command := gitCommand(folder, args...)
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", errors.New(cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Resolve returns the commit that a revision names.
func (r Repository) Resolve(revision string) (string, error) {
	commit, err := git(r.top, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	switch {
	case err == nil:
		return commit, nil
	case r.IsShallow():
		return "", fmt.Errorf("git has no revision %q, and this clone is shallow; fetch it first, or check out with fetch-depth: 0", revision)
	}
	return "", fmt.Errorf("git has no revision %q; give a branch, tag or commit, such as origin/main", revision)
}

// IsShallow reports whether the clone lacks its older commits.
func (r Repository) IsShallow() bool {
	shallow, _ := git(r.top, "rev-parse", "--is-shallow-repository")
	return shallow == "true"
}

// mergeBase returns the commit to compare with, or "" before a repository's first commit.
func (r Repository) mergeBase(revision string) (string, error) {
	commit, err := r.Resolve(revision)
	if err != nil && revision == "HEAD" {
		return "", nil
	} else if err != nil {
		return "", err
	}
	args := []string{"merge-base", commit, "HEAD"}
	if merging, err := git(r.top, "rev-parse", "--verify", "--quiet", "MERGE_HEAD"); err == nil {
		args = append(args, merging)
	}
	// A shallow clone may show no common commit. The revision itself is then the safe choice.
	base, _ := git(r.top, args...)
	return cmp.Or(base, commit), nil
}

// Commit is one entry of a log.
type Commit struct {
	ID      string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	// Parent is its first, or "".
	Parent string `json:"-"`
}

// Short returns enough of the commit's id for people.
func (c Commit) Short() string { return c.ID[:min(len(c.ID), 7)] }

// Log returns the latest commits that changed any of the paths, which are spelt as git does.
// It follows first parents, so a merged branch is one change.
func (r Repository) Log(from string, most int, paths []string) (commits []Commit, err error) {
	args := []string{"--literal-pathspecs", "log", "--first-parent", "--no-show-signature", "--no-follow", "-z", "--format=%H%n%P%n%cs%n%s", "-n", strconv.Itoa(most)}
	listing, err := git(r.top, slices.Concat(args, []string{"--end-of-options", from, "--"}, paths)...)
	for entry := range strings.SplitSeq(listing, "\x00") {
		if fields := strings.SplitN(entry, "\n", 4); len(fields) == 4 {
			parent, _, _ := strings.Cut(fields[1], " ")
			commits = append(commits, Commit{ID: fields[0], Parent: parent, Date: fields[2], Subject: fields[3]})
		}
	}
	return commits, err
}

// Holding returns the tracked files of a folder's repository that hold one of some texts, by their paths from that folder.
func Holding(folder string, texts []string) []string {
	search := gitCommand(folder, "grep", "--files-with-matches", "-I", "-z", "--fixed-strings", "--no-full-name", "-f", "-", "--", ":/")
	search.Stdin = strings.NewReader(strings.Join(texts, "\n"))
	listing, err := search.Output()
	if err != nil || len(texts) == 0 { // none does, or there is no repository
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(listing), "\x00"), "\x00")
}
