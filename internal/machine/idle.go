package machine

import (
	"time"

	"github.com/prometheus/procfs"
)

// A span must be long enough for the kernel's coarse counts to say something, and a longer one says little of the present.
const shortestSpan, longestSpan = 100 * time.Millisecond, time.Second

// An IdleMeter measures how much of the cores' time goes unused. The zero value works. It is not for concurrent use.
type IdleMeter struct {
	at    time.Time
	times procfs.CPUStat
}

// Read returns the idle share since the last reading, if the span was fit to measure. Outside Linux it is always 1.
func (m *IdleMeter) Read() (share float64, measured bool) {
	span := time.Since(m.at)
	if span < shortestSpan {
		return 0, false
	}
	var stat procfs.Stat
	if proc, err := procfs.NewDefaultFS(); err == nil {
		stat, _ = proc.Stat() // without counts, no time has been used
	}
	now, last := stat.CPUTotal, m.times
	m.at, m.times = time.Now(), now
	idle := now.Idle + now.Iowait - last.Idle - last.Iowait
	used := now.User + now.Nice + now.System + now.SoftIRQ - last.User - last.Nice - last.System - last.SoftIRQ
	if used <= 0 {
		return 1, span <= longestSpan
	}
	return idle / (idle + used), span <= longestSpan
}
