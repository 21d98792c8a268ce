//go:build !windows

package process

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// groupsUnder returns the process group that a command leads, and those that its descendants have made for themselves.
func groupsUnder(leader int) []int {
	type entry struct{ id, parent, group int }
	var table []entry
	listed, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=").Output() // without ps, the command's own group is all
	for line := range strings.Lines(string(listed)) {
		var e entry
		if _, err := fmt.Sscan(line, &e.id, &e.parent, &e.group); err == nil {
			table = append(table, e)
		}
	}
	groups := []int{leader}
	for i := 0; i < len(groups); i++ { // the list grows
		members := map[int]bool{}
		for _, e := range table {
			members[e.id] = e.group == groups[i]
		}
		for _, e := range table {
			// Only a group that the child leads is its own making.
			if members[e.parent] && e.group == e.id && !slices.Contains(groups, e.group) {
				groups = append(groups, e.group)
			}
		}
	}
	return groups
}
