//go:build unix

package cluster

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestAWorkerServesOneNamedCrawlAfterAnother(t *testing.T) {
	t.Parallel()
	url := server.Database(t)
	worker := start(t, "worker", "--checkpoint", url, "--stay", "--cookies", WriteFile(t, "cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\twho\tworker\n"))
	withHeader := start(t, "worker", "--checkpoint", url, "--stay", "--header", "X-Token: secret")
	crawled := map[string][]string{}
	for _, name := range []string{"shop-2026.12", "Docs"} {
		// No product is answered until the worker has asked for one.
		var joined atomic.Bool
		site := New(t, Pages{"/": Links(Numbered("/p/", 30)...), "/robots.txt": "", "*": By(func(r *http.Request) any {
			if r.Header.Get("X-Token") != "" {
				t.Error("a worker's header went to a crawl that it was not named for")
			}
			if r.Header.Get("Cookie") != "" {
				joined.Store(true)
			}
			for !joined.Load() && r.Context().Err() == nil {
				time.Sleep(10 * time.Millisecond)
			}
			return "product"
		})})
		crawled[name] = finish(t, start(t, "crawl", site.URL, "--checkpoint", url, "--name", name, "-c", "2", "--render", "never", "-f", "urls"))
		if len(crawled[name]) != 31 || !joined.Load() {
			t.Fatalf("%s has %d pages, and the worker joined: %t", name, len(crawled[name]), joined.Load())
		}
	}
	must(t, worker.Process.Signal(syscall.SIGTERM))
	must(t, withHeader.Process.Signal(syscall.SIGTERM))
	_, _ = worker.Wait(), withHeader.Wait()
	for name, urls := range crawled {
		if !slices.Equal(finish(t, start(t, "export", url, "--name", name, "-f", "urls")), urls) {
			t.Errorf("export gave other pages for %s", name)
		}
	}
	unnamed := start(t, "stats", url)
	if err := unnamed.Wait(); err == nil || !strings.Contains(fmt.Sprint(unnamed.Stderr), "--name: it has shop-2026.12, Docs") {
		t.Errorf("stats with no name ended with %v: %s", err, unnamed.Stderr)
	}
}

func TestMaxTimeEndsTheWholeFleet(t *testing.T) {
	t.Parallel()
	url := server.Database(t)
	site := New(t, Pages{"*": By(func(r *http.Request) any {
		var n int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &n)
		return After(20*time.Millisecond, Links(fmt.Sprint("/", 2*n+1), fmt.Sprint("/", 2*n+2)))
	})})
	worker := start(t, "worker", "--checkpoint", url)
	crawl := start(t, "crawl", site.URL+"/0", "--checkpoint", url, "-n", "0", "--max-time", "3s", "--render", "never", "-f", "urls")
	urls := finish(t, crawl)
	finish(t, worker)
	if !slices.Equal(finish(t, start(t, "export", url, "-f", "urls")), urls) || !strings.Contains(fmt.Sprint(crawl.Stderr), "stopped at --max-time 3s") {
		t.Errorf("the output should have every stored page, and the reason for the stop: %s", crawl.Stderr)
	}
}

func TestAnOutageCostsAFleetNoPage(t *testing.T) {
	t.Parallel()
	const pages = 120
	url := server.Database(t)
	var served atomic.Int32
	var downUntil atomic.Int64
	site := New(t, Pages{"*": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if served.Add(1) == pages/3 {
			downUntil.Store(time.Now().Add(4 * time.Second).UnixNano())
		}
		if time.Now().UnixNano() < downUntil.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		time.Sleep(50 * time.Millisecond)
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, Links(Numbered("/p/", pages)...))
	})})
	first, second := start(t, "worker", "--checkpoint", url, "-c", "2"), start(t, "worker", "--checkpoint", url, "-c", "2")
	urls := finish(t, start(t, "crawl", site.URL, "--checkpoint", url, "-c", "2", "--retries", "0", "--strict", "--render", "never", "-f", "urls"))
	finish(t, first)
	finish(t, second)
	// Each process may fill its slots once, and then it only probes.
	if extra := int(served.Load()) - len(urls); len(urls) != pages+1 || extra > 50 {
		t.Errorf("%d pages, and %d further requests", len(urls), extra)
	}
}
