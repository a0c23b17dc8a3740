//go:build !linux

package usage

import (
	"os/exec"
	"time"
)

// Run runs the command and measures it.
func Run(cmd *exec.Cmd) (Usage, error) {
	start := time.Now()
	err := cmd.Run()
	return Usage{Wall: time.Since(start)}, err
}
