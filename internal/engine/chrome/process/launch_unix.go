//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// ownProcessGroup lets one signal end Chromium's whole tree, also when a wrapper script started it,
// and keeps the terminal's Ctrl-C from reaching it before us. If we are killed, Chromium sees its
// protocol pipe close, and exits.
func ownProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
