package usage

import (
	"errors"
	"fmt"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

// Run runs the command and measures it.
func Run(cmd *exec.Cmd) (Usage, error) {
	// A browser's processes often outlive their parent by a moment. If init adopted them, their CPU time would be lost.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return Usage{}, fmt.Errorf("adopting orphans: %w", err)
	}
	before, err := childrenCPU()
	if err != nil {
		return Usage{}, err
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Usage{}, err
	}
	exited, peak := make(chan struct{}), make(chan int64)
	go func() { peak <- peakMemory(exited) }()
	runErr := cmd.Wait()
	used := Usage{Wall: time.Since(start)}
	close(exited)
	used.PeakMemory = <-peak
	reapOrphans()
	after, err := childrenCPU()
	used.CPU = after - before
	return used, errors.Join(runErr, err)
}

// childrenCPU returns the time used by all descendants that have ended and been waited for.
func childrenCPU() (time.Duration, error) {
	var used unix.Rusage
	err := unix.Getrusage(unix.RUSAGE_CHILDREN, &used)
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), err
}

// reapOrphans waits for the processes that the command left, and kills those that linger.
func reapOrphans() {
	deadline := time.Now().Add(3 * time.Second)
	for {
		pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if errors.Is(err, unix.ECHILD) {
			return
		}
		if pid > 0 {
			continue
		}
		if time.Now().After(deadline) {
			for _, pid := range descendants() {
				_ = unix.Kill(pid, unix.SIGKILL) // It may have just ended.
			}
		}
		time.Sleep(5 * time.Millisecond)
	}
}
