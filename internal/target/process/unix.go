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

// Stop ends the command and its process group, giving them a moment to end by themselves.
func (p *Process) Stop() {
	const grace, pause = 2 * time.Second, 5 * time.Millisecond
	group := -p.Process.Pid
	_ = syscall.Kill(group, syscall.SIGTERM) // it may have ended
	for deadline := time.Now().Add(grace); time.Now().Before(deadline) && syscall.Kill(group, 0) == nil; {
		time.Sleep(pause)
	}
	_ = syscall.Kill(group, syscall.SIGKILL)
	<-p.Ended
}
