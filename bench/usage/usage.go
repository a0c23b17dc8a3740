// Package usage measures what a command and all of its descendants use.
//
// It takes every descendant of the calling process for the command's, so the caller must run nothing else meanwhile.
package usage

import "time"

// Usage is the cost of one run, from the command's start to its exit.
type Usage struct {
	Wall time.Duration
	// CPU is user and system time. It is measured only on Linux.
	CPU time.Duration
	// PeakMemory is the highest sampled sum of proportional set sizes (PSS), in bytes. It is measured only on Linux.
	PeakMemory int64
}
