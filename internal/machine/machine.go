// Package machine sizes the work to the machine or container.
package machine

import (
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"
)

const (
	// pagesPerCore keeps a core busy while most pages wait for the network.
	pagesPerCore = 8
	// A heavy page's tab takes about bytesPerPage, and the browser and we take bytesBeside.
	bytesPerPage, bytesBeside = 150 << 20, 300 << 20
	mostPages                 = 32
)

// Concurrency returns how many pages to load at once. GOMAXPROCS heeds a container's share of the cores.
func Concurrency() int {
	return concurrency(runtime.GOMAXPROCS(0), availableMemory())
}

// concurrency takes 0 for memory of unknown size.
func concurrency(cores int, bytes uint64) int {
	pages := min(cores*pagesPerCore, mostPages)
	if bytes > 0 {
		pages = min(pages, int((max(bytes, bytesBeside)-bytesBeside)/bytesPerPage))
	}
	return max(1, pages)
}

func availableMemory() uint64 {
	bytes := memory.TotalMemory()
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path) // with no such file there is no limit
		if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
			bytes = min(bytes, limit)
		}
	}
	return bytes
}
