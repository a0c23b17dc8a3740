package machine

import (
	"sync"
	"time"

	"github.com/prometheus/procfs"
)

const (
	// busyWindow is long enough for the kernel's coarse counts to say something.
	busyWindow = 200 * time.Millisecond
	// leastIdle is the share of the cores' time below which more work at once gains nothing.
	leastIdle = 0.15
)

var load struct {
	sync.Mutex
	at    time.Time
	times procfs.CPUStat
	busy  bool
}

// IsBusy reports whether the cores have had next to no idle time since the last call. Outside Linux it is false.
func IsBusy() bool {
	load.Lock()
	defer load.Unlock()
	if time.Since(load.at) < busyWindow {
		return load.busy
	}
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return false
	}
	stat, _ := proc.Stat() // without counts, no time has been used
	now, last := stat.CPUTotal, load.times
	idle, used := now.Idle+now.Iowait-last.Idle-last.Iowait, now.User+now.System-last.User-last.System
	load.at, load.times, load.busy = time.Now(), now, idle < leastIdle*(idle+used)
	return load.busy
}
