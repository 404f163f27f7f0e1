//go:build unix

package tool

import (
	"os/exec"
	"syscall"
)

// killDescendantsToo gives the command a process group, so that cancelling a wrapper script
// also ends the program that it started.
func killDescendantsToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
