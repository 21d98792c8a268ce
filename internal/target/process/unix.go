//go:build !windows

package process

import (
	"os/exec"
	"syscall"
	"time"
)

func shell(command string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// Stop ends the command and all that it started, giving them a moment to end by themselves.
func (p *Process) Stop() {
	const grace, pause = 2 * time.Second, 5 * time.Millisecond
	groups := groupsUnder(p.Process.Pid)
	signal := func(with syscall.Signal) (reached bool) {
		for _, group := range groups {
			reached = syscall.Kill(-group, with) == nil || reached
		}
		return reached
	}
	signal(syscall.SIGTERM)
	for deadline := time.Now().Add(grace); time.Now().Before(deadline) && signal(0); {
		time.Sleep(pause)
	}
	signal(syscall.SIGKILL)
	<-p.Ended
}
