package usage

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// peakMemory samples the descendants' memory until exited is closed.
// Reading PSS walks page tables, so the pauses grow to keep the sampler to about 5% of one core.
func peakMemory(exited <-chan struct{}) int64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var peak int64
	for pause := 10 * time.Millisecond; ; {
		select {
		case <-exited:
			return peak
		case <-time.After(pause):
		}
		before := threadCPU()
		var sum int64
		for _, pid := range descendants() {
			sum += proportionalSetSize(pid)
		}
		peak = max(peak, sum)
		pause = min(max(20*(threadCPU()-before), 10*time.Millisecond), 2*time.Second)
	}
}

func threadCPU() time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used) // It fails only for an unknown clock.
	return time.Duration(used.Nano())
}

// proportionalSetSize returns 0 for a process that has ended.
func proportionalSetSize(pid int) int64 {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, rest, _ := strings.Cut(string(rollup), "\nPss:")
	var kibibytes int64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10
}

// descendants lists the processes below this one.
func descendants() []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent := parentOf(pid)
			children[parent] = append(children[parent], pid)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// parentOf returns 0 for a process that has ended.
func parentOf(pid int) int {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The state and the parent follow the program's name, which is in parentheses and may hold anything.
	afterName := string(stat[strings.LastIndexByte(string(stat), ')')+1:])
	var state string
	var parent int
	_, _ = fmt.Sscan(afterName, &state, &parent)
	return parent
}
