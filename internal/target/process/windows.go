//go:build windows

package process

import (
	"os/exec"
	"strconv"
	"syscall"
)

func shell(command string) *exec.Cmd {
	cmd := exec.Command("cmd")
	// cmd does not undo the quoting that Go would add.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + command + `"`}
	return cmd
}

// Stop ends the command and all that it started.
func (p *Process) Stop() {
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(p.Process.Pid)).Run() // it may have ended
	<-p.Ended
}
