// Command hosts measures what many hosts cost: the CPU of 1,500 plain pages, from 16,000 start URLs on 4 hosts or on one each.
// One server on loopback plays every host, as a proxy.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/bench/workspace"
)

const starts, pages, runs = 16_000, 1500, 5

func main() {
	binary := flag.String("binary", "", "the yoink-browser `program` (default: built from this checkout)")
	flag.Parse()
	if err := run(context.Background(), *binary); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, binary string) error {
	dir, err := os.MkdirTemp("", "hosts")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if binary == "" {
		checkout, err := workspace.Find(ctx)
		if err != nil {
			return err
		}
		if binary, err = checkout.BuildCommand(ctx, dir); err != nil {
			return err
		}
	}
	fmt.Println("| Hosts | Cookies | CPU s | With `--ignore-robots` |\n|---|---|---|---|")
	for _, cookies := range []bool{false, true} {
		for _, hosts := range []int{4, starts} {
			with, err := measure(binary, dir, hosts, cookies)
			if err != nil {
				return err
			}
			without, err := measure(binary, dir, hosts, cookies, "--ignore-robots")
			if err != nil {
				return err
			}
			fmt.Printf("| %d | %v | %.2f | %.2f |\n", hosts, cookies, with.Seconds(), without.Seconds())
		}
	}
	return nil
}

// measure returns the median CPU time of a crawl.
func measure(binary, dir string, hosts int, cookies bool, flags ...string) (time.Duration, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		if cookies {
			w.Header().Set("Set-Cookie", "visitor=1; Path=/")
		}
		_, _ = w.Write([]byte("<html><title>Page</title><p>Text")) // the crawl may have ended
	}))
	defer server.Close()
	var list []byte
	for i := range starts {
		list = fmt.Appendf(list, "http://site%d.test/%d\n", i%hosts, i)
	}
	path := filepath.Join(dir, "starts.txt")
	if err := os.WriteFile(path, list, 0o600); err != nil {
		return 0, err
	}
	var times []time.Duration
	for range runs {
		command := exec.Command(binary, append([]string{"crawl", "--urls-from", path, "-n", fmt.Sprint(pages), "--proxy", server.URL, "-o", os.DevNull}, flags...)...)
		if printed, err := command.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%w: %s", err, printed)
		}
		times = append(times, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
	}
	slices.Sort(times)
	return times[runs/2], nil
}
