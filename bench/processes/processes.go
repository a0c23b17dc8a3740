//go:build linux

// Package processes finds, measures and kills what a program has started, through /proc.
package processes

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// Descendants lists the living processes below pid, parents first.
func Descendants(pid int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		child, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The state and the parent follow the program's name, which is in parentheses and may hold anything.
		stat := procFile(child, "stat")
		var state string
		var parent int
		if _, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent); err == nil && state != "Z" {
			children[parent] = append(children[parent], child)
		}
	}
	found := children[pid]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// procFile is empty for a process that has ended.
func procFile(pid int, name string) []byte {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return text
}

// Megabytes returns the sum of the processes' proportional set sizes.
func Megabytes(pids []int) (sum float64) {
	for _, pid := range pids {
		_, rest, _ := bytes.Cut(procFile(pid, "smaps_rollup"), []byte("\nPss:"))
		var kibibytes float64
		if _, err := fmt.Sscan(string(rest), &kibibytes); err == nil {
			sum += kibibytes * 1024 / 1e6
		}
	}
	return sum
}

// KillBrowser kills the main process of the crawler's browser, and reports whether there was one.
func KillBrowser(crawler int) (killed bool) {
	for _, pid := range Descendants(crawler) {
		line := procFile(pid, "cmdline")
		if bytes.Contains(line, []byte("--remote-debugging-")) && !bytes.Contains(line, []byte("--type=")) && !bytes.Contains(line, []byte("sh\x00-c\x00")) {
			killed = syscall.Kill(pid, syscall.SIGKILL) == nil || killed
		}
	}
	return killed
}
